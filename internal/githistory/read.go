// Package githistory fills a snapshot from a local clone or bare repository.
// Every walk is bounded, so the time taken hardly depends on the length of the history.
package githistory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/branchwise/branchwise/internal/githistory/gitdir"
	"github.com/branchwise/branchwise/internal/snapshot"
)

// How much is read, in commits unless the name says otherwise.
const (
	mainHistory        = 400 // of the default and the likely work branch
	otherHistory       = 150
	deadHistory        = 20 // of a branch that last moved long ago
	firstParentHistory = 60
	distanceLimit      = 400
	// Well past a year, more commits would only be about other times.
	longAgo = 5 * snapshot.Window
)

// ErrNotARepository means that neither a folder nor any above it holds Git history.
var ErrNotARepository = gitdir.ErrNotARepository

type reader struct {
	dir     *gitdir.Dir
	refs    gitdir.Refs
	graph   gitdir.Graph
	tree    storedTree
	damaged atomic.Bool // a commit that should be there cannot be read
	*snapshot.Snapshot
}

// Read reads the repository that holds path. In a clone it reads the remote's
// branches as they were last fetched. It uses no network and changes nothing.
func Read(ctx context.Context, path string) (*snapshot.Snapshot, error) {
	dir, err := gitdir.Open(path)
	if err != nil {
		return nil, err
	}
	refs := dir.Refs
	if refs.RenamedFrom != "" {
		refs.Branches = maps.Clone(refs.Branches)
		delete(refs.Branches, refs.RenamedFrom)
	}
	r := &reader{dir: dir, refs: refs, Snapshot: &snapshot.Snapshot{
		Name: folderName(dir), DefaultBranch: refs.Default, BranchCount: len(refs.Branches),
		Commits: make(map[string]snapshot.Commit, mainHistory),
	}}
	if refs.Default == "" {
		// It is not empty if it is a clone of one tag or one branch, or a CI checkout.
		if len(dir.Shallow) > 0 || len(refs.Tags) > 0 || len(refs.Branches) > 0 {
			r.noteGaps()
		}
		return r.Snapshot, nil
	}
	// Reading objects is most of the time taken, so what does not need the history is read beside it.
	var tags []snapshot.Tag
	var beside errgroup.Group
	beside.Go(func() error {
		tags = r.highestTags()
		return nil
	})
	listed := r.listedBranches()
	r.graph = dir.Graph(r.noteDamage, r.readAhead(listed)...)
	tip := r.graph(refs.Branches[refs.Default])
	if tip == nil {
		_, err := dir.Commit(refs.Branches[refs.Default])
		return nil, fmt.Errorf("%s: cannot read the branch %q: %w", path, refs.Default, err)
	}
	for _, name := range listed {
		if c := r.graph(refs.Branches[name]); c != nil {
			r.Branches = append(r.Branches, snapshot.Branch{Name: name, Tip: c.ID, CommittedAt: c.CommittedAt})
		}
	}
	work := r.LikelyWorkBranch()
	followed := r.ChangelogBranches(work)
	beside.Go(func() error { return r.readFiles(tip.Tree, followed) })
	for _, name := range r.Focus() {
		if ctx.Err() != nil {
			break
		}
		limit := otherHistory
		if name == r.DefaultBranch || name == work {
			limit = mainHistory
		} else if tip.CommittedAt.Sub(r.Branch(name).CommittedAt) > longAgo {
			limit = deadHistory
		}
		r.readHistory(r.Branch(name), limit)
		r.measure(r.Branch(name), tip.ID)
	}
	if err := cmp.Or(beside.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	r.keepTags(tags)
	r.noteGaps()
	r.Sort()
	return r.Snapshot, nil
}

// readAhead reads in bulk the commits that are sure to be needed, which is twice as fast as asking for each.
// If it fails, the walks meet the cause.
func (r *reader) readAhead(branches []string) []gitdir.Commit {
	const worthAProcess = 60
	var tips []gitdir.Commit
	var beside sync.WaitGroup
	if len(branches) > worthAProcess {
		var ids strings.Builder
		for _, name := range branches {
			ids.WriteString(r.refs.Branches[name] + "\n")
		}
		beside.Go(func() { tips, _ = r.dir.Commits(ids.String(), "--no-walk") })
	}
	recent, _ := r.dir.Commits("", fmt.Sprint("--max-count=", mainHistory), r.refs.Branches[r.DefaultBranch])
	beside.Wait()
	// A commit at the edge of a shallow clone is listed without its parents.
	return slices.DeleteFunc(append(recent, tips...), func(c gitdir.Commit) bool { return len(c.Parents) == 0 })
}

func folderName(at *gitdir.Dir) string {
	if filepath.Base(at.Common) == ".git" {
		return filepath.Base(filepath.Dir(at.Common))
	}
	if at.Worktree != "" {
		return filepath.Base(at.Worktree)
	}
	return strings.TrimSuffix(filepath.Base(at.Common), ".git")
}

func (r *reader) noteDamage(err error) {
	expected := errors.Is(err, gitdir.ErrNotACommit) ||
		len(r.dir.Shallow) > 0 && errors.Is(err, gitdir.ErrNotFetched)
	if !expected {
		r.damaged.Store(true)
	}
}

func (r *reader) readHistory(b *snapshot.Branch, limit int) {
	count, byPeople := 0, 0
	for c := range r.graph.Log(b.Tip) {
		r.Commits[c.ID] = c.Commit
		if !c.Author.Automated() {
			byPeople++
		}
		if count++; count == limit || byPeople >= limit/4 && b.CommittedAt.Sub(c.CommittedAt) > longAgo {
			break
		}
	}
	// The log of a production branch is mostly the work that was merged in. Its own merges go much further back.
	for c, steps := r.graph(b.Tip), 0; c != nil && steps < min(limit, firstParentHistory); steps++ {
		if r.Commits[c.ID] = c.Commit; len(c.Parents) == 0 {
			break
		}
		c = r.graph(c.Parents[0])
	}
	b.HistoryRead = true
	if b.Name == r.DefaultBranch {
		r.CommitCount = count
	}
}

// measure leaves the distance unknown if the walk runs into history that the clone lacks.
func (r *reader) measure(b *snapshot.Branch, base string) {
	whole := true
	watched := gitdir.Graph(func(id string) *gitdir.Commit {
		c := r.graph(id)
		whole = whole && c != nil
		return c
	})
	if distance := watched.Distance(base, b.Tip, distanceLimit); whole {
		b.Distance = &distance
	}
}
