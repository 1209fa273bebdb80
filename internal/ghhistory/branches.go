package ghhistory

import (
	"context"
	"fmt"
	"slices"

	"github.com/branchwise/branchwise/internal/github/graphql"
	"github.com/branchwise/branchwise/internal/snapshot"
)

const branchFields = `{name target{` + datedCommitFields + `}}`

type branchNode struct {
	Name   string
	Target datedCommit
}

type branchPage struct {
	TotalCount int
	PageInfo   struct{ StartCursor, EndCursor *string }
	Nodes      []branchNode
}

// branchList gathers branches. GitHub gives them only in name order,
// so they are paged from both ends at once.
type branchList struct {
	found         map[string]snapshot.Branch
	total         int
	after, before *string
	cutShort      bool
}

// releaseLineSearches are substrings of the names of release lines. Their last page holds the highest versions.
var releaseLineSearches = []string{"release", "stable", "maint", "support", "rel_", ".x", "."}

// ask adds to q the next page from each end, some branches by name, and some searches.
// The function that it returns keeps the answers.
func (l *branchList) ask(q *graphql.Query, size int, names, searches []string) func() error {
	count := q.Number(size)
	page := func(arguments ...any) **branchPage {
		const fields = `{totalCount pageInfo{startCursor endCursor} nodes` + branchFields + `}`
		return graphql.Select[*branchPage](q, `refs(refPrefix:"refs/heads/",`+fmt.Sprint(arguments...)+")"+fields)
	}
	pages := []**branchPage{
		page("first:", count, ",after:", q.Cursor(l.after)),
		page("last:", count, ",before:", q.Cursor(l.before)),
	}
	for _, text := range searches {
		pages = append(pages, page("last:", count, ",query:", q.Text(text)))
	}
	var named []*branchNode
	for _, name := range names {
		named = append(named, graphql.Select[branchNode](q, q.Branch(name)+branchFields))
	}
	return func() error {
		for _, page := range pages {
			if *page == nil {
				return q.Incomplete()
			}
			l.keep((*page).Nodes...)
		}
		for _, node := range named {
			l.keep(*node)
		}
		first, last := *pages[0], *pages[1]
		l.total, l.after, l.before = first.TotalCount, first.PageInfo.EndCursor, last.PageInfo.StartCursor
		return nil
	}
}

func (l *branchList) keep(nodes ...branchNode) {
	for _, node := range nodes {
		if tip := node.Target; tip.Oid != "" {
			l.found[node.Name] = snapshot.Branch{Name: node.Name, Tip: tip.Oid, CommittedAt: tip.CommittedDate}
		}
	}
}

func (l *branchList) complete() bool { return len(l.found) >= l.total }

// searchBranches looks for the branches that matter among too many to list.
func (r *reader) searchBranches(ctx context.Context) error {
	const maxNames = 20
	names := slices.DeleteFunc(r.PullBases(), func(name string) bool { return r.Branch(name) != nil })
	return shrinking(new(fullPage), func(size int) error {
		searches := releaseLineSearches
		if r.branches.total-len(r.branches.found) <= 2*size {
			searches = nil // the two pages will meet
		}
		q := &graphql.Query{}
		keep := r.branches.ask(q, size, names[:min(len(names), maxNames)], searches)
		if err := r.api.Run(ctx, q); err != nil {
			return err
		}
		return keep()
	})
}
