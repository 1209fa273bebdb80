package setup

import (
	"fmt"

	"go.yaml.in/yaml/v3"

	"github.com/branchwise/branchwise"
	"github.com/branchwise/branchwise/internal/github/ghhost"
	"github.com/branchwise/branchwise/internal/webhook"
)

const maxAppName = 34

// Manifest describes the App to GitHub.
type Manifest struct {
	Name        string            `json:"name"`
	Description string            `json:"description"`
	URL         string            `json:"url"`
	Public      bool              `json:"public"`
	Events      []string          `json:"default_events" yaml:"default_events"`
	Permissions map[string]string `json:"default_permissions" yaml:"default_permissions"`
	RedirectURL string            `json:"redirect_url"`
	Hook        struct {
		URL string `json:"url"`
	} `json:"hook_attributes"`
}

// DefaultManifest is app.yml.
func DefaultManifest() Manifest {
	var m Manifest
	if err := yaml.Unmarshal(branchwise.Manifest, &m); err != nil {
		panic(fmt.Errorf("the embedded app.yml: %w", err))
	}
	return m
}

// A Permission is one that the App needs, and why.
type Permission struct{ Name, Title, Level, Reason string }

// Permissions explains those of app.yml.
func Permissions() []Permission {
	levels := DefaultManifest().Permissions
	permissions := []Permission{
		{
			Name: "issues", Title: "Issues",
			Reason: "To open one issue per repository, and to see its ticks and commands.",
		},
		{
			Name: "contents", Title: "Contents",
			Reason: "To read branches, tags, recent commits and the files that state rules. Nothing is cloned.",
		},
		{
			Name: "pull_requests", Title: "Pull requests",
			Reason: "To see where merged pull requests landed and how, and to check open ones.",
		},
		{
			Name: "checks", Title: "Checks",
			Reason: "To fail a pull request that has a wrong base, once you have confirmed the rules.",
		},
		{
			Name: "statuses", Title: "Commit statuses",
			Reason: "So that a ruleset can require that check from this App. The App sets no status.",
		},
		{
			Name: "metadata", Title: "Metadata",
			Reason: "To list repositories, and to check that whoever answers has write access.",
		},
	}
	for i, p := range permissions {
		permissions[i].Level = levels[p.Name]
	}
	return permissions
}

// manifest describes the App that a valid form asks for.
func (f form) manifest(callback string) Manifest {
	m := DefaultManifest()
	m.RedirectURL, m.Hook.URL = callback, f.PublicURL.Value+webhook.Path
	if f.WriteAccess {
		m.Permissions["contents"], m.Permissions["pull_requests"] = "write", "write"
	}
	if f.Organization.Value != "" { // An App's name is unique on its GitHub.
		m.Name += " for " + f.Organization.Value
		m.Name = m.Name[:min(len(m.Name), maxAppName)]
	}
	return m
}

// registrationURL is the page on GitHub that takes the manifest.
func (f form) registrationURL(host ghhost.Host) string {
	if f.Organization.Value == "" {
		return host.Web + "/settings/apps/new"
	}
	return host.Web + "/organizations/" + f.Organization.Value + "/settings/apps/new"
}
