package checkout

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/branchwise/branchwise/internal/check"
	"github.com/branchwise/branchwise/internal/githistory/gitdir"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

const maxCommits = 250

// Complete adds to what is known of a change what the repository can tell. With no
// head it is the current branch; with no tip, the commit that the head points to.
func (c *Checkout) Complete(config vcsconfig.Config, change check.Change, tip string) (check.Change, error) {
	for _, branch := range []*string{&change.Head, &change.Base} {
		if *branch = strings.TrimSpace(*branch); tip == "" && *branch != "" {
			if err := vcsconfig.CheckBranchName(*branch); err != nil {
				return change, err
			}
			*branch = c.shortName(*branch)
		}
	}
	if c.dir == nil {
		change.Gaps = append(change.Gaps, "Commits were not checked: this folder is not in a Git repository.")
		return change, nil
	}
	if change.Head == "" {
		var err error
		if change.Head, tip, err = c.head(); err != nil {
			return change, err
		}
	}
	for _, branch := range c.dir.Config().Section("branch").Subsections {
		if branch.Name == change.Head {
			change.Base = cmp.Or(change.Base, branch.Option("gh-merge-base"))
		}
	}
	change.Remote = c.refs.Remote
	if tip = cmp.Or(tip, c.localTip(change.Head), c.refs.Branches[change.Head]); tip == "" {
		change.Gaps = append(change.Gaps, "Commits were not checked: there are none on a branch of that name.")
		return change, nil
	}
	c.addCommits(config, &change, tip)
	return change, nil
}

// shortName takes origin/main and refs/heads/main for main.
func (c *Checkout) shortName(branch string) string {
	if c.refs.Branches[branch] != "" {
		return branch
	}
	for _, prefix := range []string{"refs/heads/", "refs/remotes/", cmp.Or(c.refs.Remote, "origin") + "/", "origin/"} {
		branch = strings.TrimPrefix(branch, prefix)
	}
	return branch
}

func (c *Checkout) addCommits(config vcsconfig.Config, change *check.Change, tip string) {
	shared := append(config.Conventions.Branches(), change.Base)
	for branch := range c.refs.Branches {
		// Without a remote, the head itself is among these.
		if branch != change.Head && snapshot.KindOf(branch).LongLived() {
			shared = append(shared, branch)
		}
	}
	if snapshot.KindOf(change.Head).LongLived() {
		shared = append(shared, change.Head)
	}
	walk := walker{graph: c.dir.Graph(nil), shallow: c.dir.Shallow()}
	var tips []string
	for _, branch := range shared {
		if id := c.refs.Branches[branch]; id != "" {
			tips = append(tips, id)
		}
	}
	commits, gap := walk.ahead(tip, tips)
	if gap != "" {
		change.Gaps = append(change.Gaps, "Commits were not checked: "+gap+".")
		return
	}
	change.Commits = commits

	work, production := c.refs.Branches[config.Base()], c.refs.Branches[config.Conventions.ProductionBranch]
	if work == "" || production == "" || work == production {
		return
	}
	// Merges alone are harmless, and production has one for every release.
	beyondWork, _ := walk.ahead(tip, []string{work})
	beyondBoth, gap := walk.ahead(tip, []string{work, production})
	if gap == "" && countChanges(beyondWork) > countChanges(beyondBoth) {
		change.StartedFrom = config.Conventions.ProductionBranch
	}
}

func countChanges(commits []snapshot.Commit) int {
	return len(slices.DeleteFunc(commits, func(c snapshot.Commit) bool { return len(c.Parents) > 1 }))
}

type walker struct {
	graph   gitdir.Graph
	shallow []string
}

// ahead lists the commits of tip that none of the others has, children first, or says why it cannot.
// It reads the others' history only as far back as the commits of tip go.
func (w walker) ahead(tip string, others []string) (commits []snapshot.Commit, gap string) {
	const notFetched = "their history is not here; run `git fetch --unshallow`, or in GitHub Actions check out with `fetch-depth: 0`"
	has, stop := w.history(others)
	defer stop()
	seen := map[string]bool{}
	for waiting := []string{tip}; len(waiting) > 0; waiting = waiting[1:] {
		id := waiting[0]
		if seen[id] {
			continue
		}
		seen[id] = true
		switch commit := w.graph(id); {
		case commit != nil && has(commit):
		case commit == nil || slices.Contains(w.shallow, id):
			return nil, notFetched
		case len(commits) == maxCommits:
			return commits, fmt.Sprintf("over %d are on no long-lived branch; run `git fetch`", maxCommits)
		default:
			commits = append(commits, commit.Commit)
			waiting = append(waiting, commit.Parents...)
		}
	}
	return commits, ""
}

// history tells whether a commit is in the history of any of the tips.
func (w walker) history(tips []string) (has func(*gitdir.Commit) bool, stop func()) {
	const clockSkew = 24 * time.Hour
	all := &gitdir.Commit{Commit: snapshot.Commit{Parents: tips}}
	joined := gitdir.Graph(func(id string) *gitdir.Commit {
		if id == "" {
			return all
		}
		return w.graph(id)
	})
	next, stop := iter.Pull(joined.Log(""))
	last, more := next()
	seen := map[string]bool{}
	return func(commit *gitdir.Commit) bool {
		for more && !seen[commit.ID] && (last == all || last.CommittedAt.After(commit.CommittedAt.Add(-clockSkew))) {
			if last, more = next(); more {
				seen[last.ID] = true
			}
		}
		return seen[commit.ID]
	}, stop
}
