// Package basecheck decides whether a change may go to its base. One table does that for `bot check`, the hooks,
// the guard and the scan. It goes by facts: the commit graph, the files, the author and the confirmed rules.
// The package is pure: callers give it a History to read the facts from.
package basecheck

import (
	"strings"

	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// Change is the facts about a branch, a push or a pull request. An empty field is not known.
type Change struct {
	Head, Base string
	Tip        string // the head's commit
	Title      string
	Kind       vcsconfig.Kind // as the caller states it
	Author     snapshot.Person
	Fork       bool
	// DefaultBranch is the repository's. It counts where the config names none.
	DefaultBranch string
	// Submitted marks a pull request or a push. Any other branch may still be waiting for its first commit.
	Submitted bool
	// AgentChoseBase is for a coding agent that works under a person's account.
	AgentChoseBase bool

	// Gather fills in the rest.

	// Own are the change's own commits, children first: those that did not come with a long-lived branch.
	Own []snapshot.Commit
	// Into says what the change would bring into its base, and into the branch where it belongs.
	Into map[string]Addition
	// Files has the paths that its own commits touch, with false for one that they delete.
	Files map[string]bool
	// Copies has the ids of the own commits whose original was found on a long-lived branch.
	Copies map[string]bool
	// CopiesAreComplete means that those branches were searched far enough back for a miss to count.
	CopiesAreComplete bool
	// Unread names the branches that the change could not be compared with.
	Unread []string
}

// Addition is what a change has that one branch lacks.
type Addition struct {
	Own []snapshot.Commit // children first
	// Carried has the rest, without merges, by the long-lived branch that it came with.
	// It leaves out a branch whose commits change nothing.
	Carried map[string][]snapshot.Commit
	// Lines has each long-lived branch that the change builds on, with the newest of its commits there.
	Lines map[string]string
	// Beneath are those commits of Lines that no other one contains.
	Beneath []string
	// Environments are those of which the change is only a copy, as a branch for a promotion is.
	Environments []string
	// Partial means that only the newest of the carried commits were read.
	Partial bool
}

// ByAgent reports whether a coding agent made the change. Some open pull requests under a workflow's token.
func (c Change) ByAgent() bool { return c.Author.IsCodingAgent() || gitnames.IsAgentBranch(c.Head) }

// byWorkflow reports whether one of the maintainers' own scripts opened the pull request, and so chose its base.
func (c Change) byWorkflow() bool {
	return strings.TrimSuffix(c.Author.Name, "[bot]") == "github-actions" && !c.ByAgent()
}
