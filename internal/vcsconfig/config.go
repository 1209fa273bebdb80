// Package vcsconfig is the confirmed answer: the record that is stored, served,
// and written to vcs-config.yml.
package vcsconfig

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/branchwise/branchwise/internal/workflow"
)

//go:generate go test -run TestGenerated -update .

// Path is where a Git repository keeps its config.
const Path = ".github/vcs-config.yml"

// DetailsKey stands for the team's words in Config.Uncertain, where they were given for an earlier answer.
const DetailsKey = "details"

// Document is a config as files and the HTTP API hold it.
type Document struct {
	Config Config `json:"vcs_config" yaml:"vcs_config"`
}

// Config is how a team branches, merges and releases, as a person confirmed it. Make a new one with New.
// Details are the team's own words, and Notes are ours.
// Corrected has the keys of the conventions that a person set or cleared, which no detection may replace.
// Uncertain has the keys of the conventions that are not settled: see IsUncertain.
// Outdated says which release made them so. It is set only in a served config: see WithOutdatedBases.
// Gone is set only in a config that is being served: see WithoutGoneBranches.
// DefaultForAccount marks the file in an account's .github repository. InheritedFrom is set in the
// configs that come from it, and names that repository, or just the account if the repository is private.
type Config struct {
	FormatVersion     int           `json:"format_version,omitempty" yaml:"format_version,omitempty"`
	DefaultForAccount bool          `json:"default_for_account,omitempty" yaml:"default_for_account,omitempty"`
	InheritedFrom     string        `json:"inherited_from,omitempty" yaml:"inherited_from,omitempty"`
	Type              System        `json:"type" yaml:"type"`
	Workflow          workflow.Name `json:"workflow" yaml:"workflow"`
	Details           string        `json:"details" yaml:"details"`
	Notes             []string      `json:"notes,omitempty" yaml:"notes,omitempty"`
	DetectionMethod   Method        `json:"detection_method" yaml:"detection_method"`
	ConfidenceScore   float64       `json:"confidence_score" yaml:"confidence_score"`
	DetectionEvidence []string      `json:"detection_evidence" yaml:"detection_evidence"`
	Conventions       Conventions   `json:"conventions" yaml:"conventions"`
	Corrected         []string      `json:"corrected,omitempty" yaml:"corrected,omitempty"`
	Uncertain         []string      `json:"uncertain_rules,omitempty" yaml:"uncertain_rules,omitempty"`
	Outdated          string        `json:"-" yaml:"-"`
	Gone              Conventions   `json:"gone_branches,omitzero" yaml:"gone_branches,omitempty"`
	Adaptations       Adaptations   `json:"adaptations" yaml:"adaptations"`
	ConfirmedBy       string        `json:"confirmed_by" yaml:"confirmed_by"`
	ConfirmedAt       time.Time     `json:"confirmed_at,omitzero" yaml:"confirmed_at,omitempty"`
	Cache             Cache         `json:"cache,omitzero" yaml:"cache,omitempty"`
}

// New is a new answer for a Git repository.
func New(name workflow.Name, conventions Conventions) Config {
	return Config{FormatVersion: FormatVersion, Type: Git, Workflow: name, Conventions: conventions}
}

// Content is what a config says, without who confirmed it, when and why. Stored states hold
// digests of it, so a field that is added later counts only where it is set.
func (c Config) Content() []any {
	content := []any{c.Type, c.Workflow, c.Details, c.Conventions, c.Adaptations}
	if len(c.Notes)+len(c.Uncertain) > 0 {
		content = append(content, strings.Join(c.Notes, "\n"), strings.Join(c.Uncertain, " "))
	}
	return content
}

// IsUncertain reports whether a convention is not settled: a question about it is open, a person was
// not sure, or a release has outdated it. Agents are told so, and the check fails nothing on it.
func (c Config) IsUncertain(key string) bool { return slices.Contains(c.Uncertain, key) }

// System is a version control system.
type System string

// The values of Config.Type.
const (
	Git          System = "git"
	Subversion   System = "svn"
	Perforce     System = "perforce"
	Mercurial    System = "mercurial"
	TFS          System = "tfs"
	NoSystem     System = "none"
	CustomSystem System = "custom"
)

var systemTitles = map[System]string{
	Git: "Git", Subversion: "Subversion", Perforce: "Perforce", Mercurial: "Mercurial", TFS: "TFS",
	NoSystem: "no version control", CustomSystem: "a custom set-up",
}

// Title is the system's name as it reads in the middle of a sentence.
func (s System) Title() string { return systemTitles[s] }

// Method says where an answer came from.
type Method string

// The values of Config.DetectionMethod.
const (
	AutoDetected Method = "auto-detected" // detected, and confirmed as it was
	UserSelected Method = "user-selected" // chosen by a person
	Hybrid       Method = "hybrid"        // detection and a person's answers together
)

// Adaptations tell an agent how to shape its output.
type Adaptations struct {
	ArtifactFormat string `json:"artifact_format" yaml:"artifact_format"`
	Terminology    string `json:"terminology" yaml:"terminology"`
	CommitStyle    string `json:"commit_style" yaml:"commit_style"`
}

// Cache dates the detection behind a config.
type Cache struct {
	DetectedAt time.Time `json:"detected_at" yaml:"detected_at"`
	ValidUntil time.Time `json:"valid_until" yaml:"valid_until"`
}

// AdaptationsFor derives the adaptations from a config's system and conventions.
func AdaptationsFor(c Config) Adaptations {
	style := cmp.Or(c.Conventions.CommitStyle, NoCommitStyle)
	switch c.Type {
	case Git, "":
		return Adaptations{ArtifactFormat: "branches", Terminology: "git", CommitStyle: style}
	case NoSystem:
		return Adaptations{ArtifactFormat: "monolithic", Terminology: "generic", CommitStyle: NoCommitStyle}
	case CustomSystem:
		return Adaptations{ArtifactFormat: "monolithic", Terminology: "generic", CommitStyle: style}
	default:
		return Adaptations{ArtifactFormat: "platform-specific", Terminology: "platform-specific", CommitStyle: style}
	}
}
