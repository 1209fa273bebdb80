package guard

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"time"

	"github.com/google/go-github/v93/github"

	"github.com/branchwise/branchwise/internal/basecheck"
	"github.com/branchwise/branchwise/internal/github/graphql"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

const (
	// maxHistories is of how many lines the history is read at once, to tell their commits from the author's.
	maxHistories = 3
	// maxCompared is the most files that GitHub lists for a comparison.
	maxCompared = 300
)

// history is the basecheck.History of a pull request. It asks GitHub only for what the first query left out.
type history struct {
	reader
	*facts
	ctx  context.Context
	rest *github.Client
	work string
	// workFiles has the ids of the work branch's files at the top and in .github, where the config and the block are.
	workFiles map[string]string

	lists int   // how many were asked for
	err   error // the first, after which nothing more is asked
}

// gather adds the facts about the commits. It gives the number of lists that this took.
func (r reader) gather(ctx context.Context, rest *github.Client, config vcsconfig.Config, f *facts) (int, error) {
	h := &history{reader: r, facts: f, ctx: ctx, rest: rest, work: config.Base()}
	f.gathered = basecheck.Gather(config.Normal(), f.change(f.pull.BaseRefName).Change, h)
	return h.lists, h.err
}

func (h *history) ask(q *graphql.Query, asked []branchField) {
	if h.err != nil {
		return
	}
	var branches []*branch
	if branches, h.err = h.run(h.ctx, q, asked); h.err == nil {
		h.lists, h.err = h.lists+len(asked), h.add(asked, branches)
	}
}

func (h *history) Lacking(branch string) ([]snapshot.Commit, bool) {
	if h.lines[branch] == nil {
		return nil, false
	}
	if slices.ContainsFunc(slices.Collect(maps.Keys(h.lines[branch].lacks)), func(id string) bool {
		return h.commits[id].ID == ""
	}) {
		q := &graphql.Query{}
		h.ask(q, []branchField{{branch, h.comparison(q, wholeCommit)}})
	}
	lacking := map[string]snapshot.Commit{}
	for id := range h.lines[branch].lacks {
		lacking[id] = h.commits[id]
	}
	return basecheck.ChildrenFirst(lacking, h.pull.HeadRefOid, nil), h.lines[branch].isWhole() && h.err == nil
}

func (h *history) NewestTip(branch string, among []snapshot.Commit) (string, bool) {
	l := h.lines[branch]
	if l == nil {
		return "", true
	}
	var held, others []snapshot.Commit
	for _, c := range among {
		switch {
		case c.ID == l.tip.Oid:
			return c.ID, true
		case l.has(c.ID, c.CommittedAt):
			held = append(held, c)
		default:
			others = append(others, c)
		}
	}
	if len(held) == 0 {
		return "", true
	} else if l.history == nil {
		h.readHistories(branch)
	}
	if tip, known := basecheck.NewestFirstParent(l.tip.Oid, held, func(id string) (snapshot.Commit, bool) {
		c, read := h.commits[id]
		return c, read
	}); known {
		return tip, true
	}
	// The branch was cut before the history that was read.
	// Someone else's commit still shows that it came with the line.
	return held[0].ID, slices.ContainsFunc(held, func(c snapshot.Commit) bool {
		return !slices.ContainsFunc(others, func(own snapshot.Commit) bool { return basecheck.SameAuthor(c, own) })
	})
}

// readHistories reads a branch's newest commits. The same query takes what is likely to be wanted next:
// the work branch's commits and files, and the commits of the nearest lines that have part of the change.
func (h *history) readHistories(first string) {
	names := slices.SortedFunc(maps.Keys(h.lines), func(a, b string) int {
		return cmp.Or(h.lines[a].aheadBy-h.lines[b].aheadBy, cmp.Compare(a, b))
	})
	q, asked := &graphql.Query{}, []branchField{}
	for _, name := range slices.Concat([]string{first, h.work}, names) {
		l := h.lines[name]
		if l == nil || l.history != nil || len(asked) == maxHistories {
			continue
		}
		hasPart := func(c snapshot.Commit) bool { return l.has(c.ID, c.CommittedAt) && h.isLacked(c.ID) }
		if name == first || name == h.work || slices.ContainsFunc(slices.Collect(maps.Values(h.commits)), hasPart) {
			l.history = []commit{}
			asked = append(asked, branchField{name, fmt.Sprintf(
				"{target{...on Commit{%s history(first:%d){nodes{%s}}}}}", briefCommit, listed, pastCommit)})
		}
	}
	type tree struct{ Entries []struct{ Name, Oid string } }
	folders := map[string]*tree{}
	if work := h.lines[h.work]; work != nil && h.workFiles == nil {
		h.workFiles = map[string]string{}
		for _, folder := range []string{"", ".github"} {
			folders[folder] = graphql.Optional[tree](q,
				"object(expression:"+q.Text(work.tip.Oid+":"+folder)+"){...on Tree{entries{name oid}}}")
		}
	}
	h.ask(q, asked)
	for folder, tree := range folders {
		for _, entry := range tree.Entries {
			h.workFiles[path.Join(folder, entry.Name)] = entry.Oid
		}
	}
}

// isLacked reports whether the base or the work branch lacks a commit of the head.
func (h *history) isLacked(id string) bool {
	return slices.ContainsFunc([]string{h.pull.BaseRefName, h.work}, func(name string) bool {
		return h.lines[name] != nil && !h.lines[name].lacks[id].IsZero()
	})
}

func (h *history) Since(_ time.Time, branches []string) (commits []snapshot.Commit, whole bool) {
	if work := h.lines[h.work]; work != nil && work.history == nil {
		h.readHistories(h.work)
	}
	for _, name := range branches {
		if l := h.lines[name]; l != nil {
			for _, c := range l.history {
				commits = append(commits, h.commits[c.Oid])
			}
		}
	}
	return commits, false
}

// Files takes the pull request's own list where its diff is those commits alone.
func (h *history) Files(commits []snapshot.Commit) map[string]bool {
	files := map[string]bool{}
	if inDiff, _ := h.Lacking(h.pull.BaseRefName); len(basecheck.WithoutMerges(inDiff)) > len(commits) {
		for _, file := range h.compare(commits) {
			files[file.GetFilename()] = file.GetStatus() != "removed"
		}
	} else if listed := h.pull.Files; listed != nil && listed.TotalCount == len(listed.Nodes) {
		for _, file := range listed.Nodes {
			files[file.Path] = file.ChangeType != "DELETED"
		}
	}
	return files
}

func (h *history) ChangesNothing(branch string, commits []snapshot.Commit) bool {
	if branch != h.work {
		return false
	} else if h.workFiles == nil {
		h.readHistories(h.work)
	}
	files := h.compare(commits)
	return len(files) > 0 && !slices.ContainsFunc(files, func(file *github.CommitFile) bool {
		isEdit := file.GetStatus() == "added" || file.GetStatus() == "modified"
		return !isEdit || file.GetSHA() == "" || h.workFiles[file.GetFilename()] != file.GetSHA()
	})
}

// compare lists the files that changed from before the oldest of some commits to the newest, or none of too many.
func (h *history) compare(commits []snapshot.Commit) []*github.CommitFile {
	oldest := commits[len(commits)-1]
	if h.err != nil || len(oldest.Parents) == 0 {
		return nil
	}
	from, to := oldest.Parents[0], commits[0].ID
	var found *github.CommitsComparison
	found, _, h.err = h.rest.Repositories.CompareCommits(h.ctx, h.api.Owner, h.api.Name, from, to,
		&github.ListOptions{PerPage: 1})
	if h.lists++; h.err != nil || len(found.Files) >= maxCompared {
		return nil
	}
	return found.Files
}
