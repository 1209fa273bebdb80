// Package workflow describes the branching workflows that Branchwise knows.
// Other code asks a workflow's description, and does not name workflows.
package workflow

import (
	"slices"
	"strings"
	"unicode"
)

// Name identifies a workflow in configs, JSON and checkbox ids.
type Name string

// Description is all that Branchwise knows of a workflow, apart from how to detect it.
type Description struct {
	Name      Name
	Title     string   // as it reads in the middle of a sentence
	LooksLike string   // as it reads after "looks like", where the title does not fit
	Suits     string   // what it is and whom it suits, for the menu
	spellings []string // other names that people type, as Letters gives them

	// Role is what its long-lived branches other than the work branch are for. It is empty if there are none.
	Role BranchRole
	// WorksOnDefault says that the work branch is the default branch unless another is named.
	WorksOnDefault bool
	// WorkBranchNames are the usual names of a work branch that need not be the default branch.
	WorkBranchNames []string
	// PullRequestsOnly says that nobody commits straight to the work branch, and DirectCommits that most people do.
	PullRequestsOnly, DirectCommits bool

	Textbook Textbook
	Advice   Advice
}

// BranchRole is what a long-lived branch is for. Its value is the key of the convention that names such branches.
type BranchRole string

// The roles beside that of the work branch.
const (
	ProductionRole  BranchRole = "production_branch"
	EnvironmentRole BranchRole = "environments"
	VersionRole     BranchRole = "release_branches"
)

// Textbook holds the rules that the workflow's authors give it. Many teams that use it have others.
type Textbook struct {
	HotfixName     string // where it is set, urgent fixes start from production
	BackportMethod string
}

// Advice is a sentence for an agent that designs or plans.
type Advice struct{ Architect, Planner string }

// Describe returns the workflow's description, which is empty for an unknown name.
func (n Name) Describe() Description {
	return find(func(d Description) bool { return d.Name == n })
}

// Title is the name as it reads in the middle of a sentence.
func (n Name) Title() string { return n.Describe().Title }

// OneBranch reports whether the work branch is the only long-lived one.
func (n Name) OneBranch() bool { return n.Describe().WorksOnDefault && n.Describe().Role == "" }

// Promotes reports whether work moves on from the work branch to production or an environment.
func (n Name) Promotes() bool {
	role := n.Describe().Role
	return role == ProductionRole || role == EnvironmentRole
}

// WithRole returns the workflow that has branches in this role.
func WithRole(role BranchRole) Name {
	return find(func(d Description) bool { return d.Role == role }).Name
}

// Parse reads a name as people type it: case, spaces and punctuation don't matter.
func Parse(typed string) (Name, bool) {
	letters := Letters(typed)
	found := find(func(d Description) bool {
		return d.Name != Unclear && Letters(string(d.Name)) == letters || slices.Contains(d.spellings, letters)
	})
	return found.Name, found.Name != ""
}

func find(matches func(Description) bool) Description {
	if i := slices.IndexFunc(descriptions, matches); i >= 0 {
		return descriptions[i]
	}
	return Description{}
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
