// Package workflow names the branching workflows that Branchwise knows.
package workflow

import (
	"strings"
	"unicode"
)

// Name identifies a workflow in configs, JSON and checkbox ids.
type Name string

// The five standard workflows, and the answers that are none of them.
const (
	GitHubFlow      Name = "github-flow"
	GitFlow         Name = "gitflow"
	TrunkBased      Name = "trunk-based"
	ReleaseBranches Name = "release-branches"
	GitLabFlow      Name = "gitlab-flow"

	Custom  Name = "custom"  // described in the team's own words
	None    Name = "none"    // no version control
	Unclear Name = "unclear" // only a detection says this; it is never stored
)

// Standard lists the five workflows in menu order.
var Standard = []Name{GitHubFlow, GitFlow, TrunkBased, ReleaseBranches, GitLabFlow}

var titles = map[Name]string{
	GitHubFlow:      "GitHub Flow",
	GitFlow:         "GitFlow",
	TrunkBased:      "trunk-based development",
	ReleaseBranches: "release branches",
	GitLabFlow:      "GitLab Flow",
	Custom:          "a custom workflow",
	None:            "no version control",
	Unclear:         "unclear",
}

// Title is the name as it reads in the middle of a sentence.
func (n Name) Title() string { return titles[n] }

var spellings = map[string]Name{
	"githubflow": GitHubFlow, "github": GitHubFlow,
	"gitflow":    GitFlow,
	"trunkbased": TrunkBased, "trunk": TrunkBased, "trunkbaseddevelopment": TrunkBased, "tbd": TrunkBased,
	"releasebranches": ReleaseBranches, "releasebranch": ReleaseBranches, "release": ReleaseBranches,
	"gitlabflow": GitLabFlow, "gitlab": GitLabFlow,
	"custom": Custom,
	"none":   None,
}

// Parse reads a name as people type it: case, spaces and punctuation don't matter.
func Parse(typed string) (Name, bool) {
	name, ok := spellings[Letters(typed)]
	return name, ok
}

// Letters reduces a typed name to its letters and digits, in lower case.
func Letters(typed string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, typed)
}
