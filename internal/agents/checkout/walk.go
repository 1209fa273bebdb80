package checkout

import (
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/branchwise/branchwise/internal/githistory/gitdir"
	"github.com/branchwise/branchwise/internal/snapshot"
)

type walker struct {
	graph   gitdir.Graph
	shallow []string
}

// ahead lists the commits of tip that none of the others has, children first, or says why it cannot.
// It reads the others' history only as far back as the commits of tip go.
func (w walker) ahead(tip string, others []string, limit int) (commits []snapshot.Commit, gap string) {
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
		case len(commits) == limit:
			return commits, fmt.Sprintf("over %d are on no long-lived branch; run `git fetch`", limit)
		default:
			commits = append(commits, commit.Commit)
			waiting = append(waiting, commit.Parents...)
		}
	}
	return commits, ""
}

// borrows reports whether tip, beneath its own commits, has recent changes of source that target lacks.
func (w walker) borrows(tip string, own int, source, target string) bool {
	// Production may hold one merge for every release ever made, and those are harmless.
	const recent = 4
	commits, _ := w.ahead(tip, []string{target}, own+recent)
	inSource, stop := w.history([]string{source})
	defer stop()
	return len(commits) > own && slices.ContainsFunc(commits, func(c snapshot.Commit) bool { return len(c.Parents) == 1 && inSource(w.graph(c.ID)) })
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
