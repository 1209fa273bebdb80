package sandbox

import (
	"cmp"
	"maps"
	"slices"

	"github.com/branchwise/branchwise/internal/sandbox/graph"
)

// Commit makes a commit on top of a branch or another commit, and moves no branch.
func (r *Repo) Commit(login, parent, message string, files map[string]string) string {
	return read(r.gh, func() string { return r.commit(r.git.Resolve(parent).ID, message, login, files) })
}

// SetBranch pushes a commit to a branch, new or not, by force if need be.
func (r *Repo) SetBranch(login, branch, sha string) {
	r.gh.locked(func() { r.moveBranch(branch, sha, r.gh.account(login)) })
}

// OpenFromFork opens a pull request from a branch of someone's fork, which is at the given commit.
func (r *Repo) OpenFromFork(login, title, head, base, sha string) *Issue {
	return read(r.gh, func() *Issue {
		return r.open(r.gh.account(login), title, "", &pull{head: head, base: base, fork: true, sha: sha})
	})
}

// PushToFork moves the head of a pull request from a fork.
func (i *Issue) PushToFork(login, sha string) {
	i.as(login, func(by *account) { i.followHead(by, sha) })
}

// SetBase moves a pull request to another base.
func (i *Issue) SetBase(login, base string) { i.as(login, func(by *account) { i.setBase(by, base) }) }

// AddToStack makes a pull request part of a native stack, whose bases cannot be changed.
func (i *Issue) AddToStack() { i.repo.gh.locked(func() { i.pull.inStack = true }) }

func (i *Issue) setBase(by *account, base string) {
	if from := i.pull.base; from != base {
		sha, _ := i.repo.git.Branch(from)
		i.pull.base, i.pull.formerBases = base, append(i.pull.formerBases, from)
		change := object{"ref": object{"from": from}, "sha": object{"from": sha}}
		i.announce("edited", by, object{"changes": object{"base": change}})
	}
}

func (i *Issue) followHead(by *account, sha string) {
	if before := i.pull.sha; before != sha && i.isOpen() {
		i.pull.sha, i.pull.formerSHA = sha, before
		i.announce("synchronize", by, object{"before": before, "after": sha})
	}
}

// followBranch updates the open pull requests from a branch that has moved.
func (r *Repo) followBranch(by *account, branch, sha string) {
	for _, i := range r.issuesWhere(func(i *Issue) bool { return i.pull != nil && i.pull.isFrom(branch) }) {
		i.followHead(by, sha)
	}
}

func (p *pull) isFrom(branch string) bool { return !p.fork && p.head == branch }

// headSHA is the branch's tip while the pull request follows one, and otherwise the last that it had.
func (i *Issue) headSHA() string {
	if sha, exists := i.repo.git.Branch(i.pull.head); exists && !i.pull.fork && i.isOpen() {
		i.pull.sha = sha
	}
	return i.pull.sha
}

func (r *Repo) hasOpenPull(head, base string) bool {
	return len(r.issuesWhere(func(i *Issue) bool {
		return i.isOpen() && i.pull != nil && i.pull.isFrom(head) && i.pull.base == base
	})) > 0
}

func (r *Repo) livePulls() []graph.LivePull {
	return read(r.gh, func() []graph.LivePull {
		return each(r.issuesWhere(func(i *Issue) bool { return i.pull != nil }), func(i *Issue) graph.LivePull {
			state := "OPEN"
			if !i.pull.mergedAt.IsZero() {
				state = "MERGED"
			} else if !i.isOpen() {
				state = "CLOSED"
			}
			head := i.headSHA()
			if r.gh.faults.quirks[graph.StaleHeads] {
				head = cmp.Or(i.pull.formerSHA, head)
			}
			return graph.LivePull{
				Number: i.Number, Title: i.title, Author: i.author.login, Head: i.pull.head, Base: i.pull.base,
				State: state, HeadSHA: head, Fork: i.pull.fork, BaseChanges: slices.Clone(i.pull.formerBases),
				InStack: i.pull.inStack, CreatedAt: i.createdAt, Association: r.association(i.author),
				Files: func() []string { return slices.Sorted(maps.Keys(i.Files())) },
			}
		})
	})
}

// announceBranch sends create or delete.
func (r *Repo) announceBranch(event, branch string, by *account) {
	r.emit(event, "", by, object{"ref": branch, "ref_type": "branch", "pusher_type": "user"})
}
