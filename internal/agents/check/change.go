package check

import (
	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/basecheck"
)

// Change is what the table judges, with the facts that the other rules and the remedies need.
type Change struct {
	basecheck.Change
	Number   int    // of the pull request
	CloneURL string // of the repository that holds the base
	// SquashKeepsLoneSubject means that squashing a single commit keeps its subject and drops the title.
	SquashKeepsLoneSubject bool
	BaseMissing            bool // no branch has the base's name
	// Settled has the ids of own commits that must not be rewritten: a tag or another published branch has them.
	Settled map[string]bool
	Push    *Push
	Local   Local
	Gaps    []string // what could not be read, and how to get it
}

// Push is set for a `git push`. The branch that it changes is Base, or Head if there is no base.
type Push struct {
	Updates  bool // the remote has that branch already
	Deletes  bool
	Rewrites bool // the remote's branch has commits that the pushed one lacks
}

// Local is where the change is in the clone that will run a fix. The zero value suits a pull request.
type Local struct {
	guidance.Clone
	Branch     string // if it is not called Head there
	Detached   string // the commit, if no branch holds it
	Elsewhere  bool   // another branch is checked out here
	RemoteOnly bool   // Head was fetched, and has no local branch
	Worktree   string // if the branch is checked out in another folder
}
