package ghhistory

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/branchwise/branchwise/internal/github/graphql"
	"github.com/branchwise/branchwise/internal/snapshot"
)

const commitFields = `oid message author{name email} committer{name email} authoredDate committedDate ` +
	`parents(first:8){nodes{oid}}`

type personNode struct{ Name, Email string }

type commitNode struct {
	Oid, Message                string
	Author, Committer           personNode
	AuthoredDate, CommittedDate time.Time
	Parents                     struct {
		Nodes []struct{ Oid string }
	}
}

func (n commitNode) commit() snapshot.Commit {
	c := snapshot.Commit{
		ID: n.Oid, Message: n.Message, AuthoredAt: n.AuthoredDate, CommittedAt: n.CommittedDate,
		Author:    snapshot.Person{Name: n.Author.Name, Email: n.Author.Email},
		Committer: snapshot.Person{Name: n.Committer.Name, Email: n.Committer.Email},
	}
	for _, parent := range n.Parents.Nodes {
		c.Parents = append(c.Parents, parent.Oid)
	}
	return c
}

const tracedCommitFields = commitFields +
	` associatedPullRequests(first:3){nodes{number baseRefName headRefName baseRepository{id} mergedAt}}`

// tracedCommitNode also asks how the commit arrived. Off the default branch, open pull requests are listed too.
type tracedCommitNode struct {
	commitNode
	AssociatedPullRequests *struct {
		Nodes []*struct {
			Number                   int
			BaseRefName, HeadRefName string
			BaseRepository           *struct{ ID string }
			MergedAt                 *time.Time
		}
	}
}

// commit takes only the pull requests of one repository. A commit that a fork has from its parent's pull request
// was not pushed directly either, so how it arrived stays unknown.
func (n tracedCommitNode) commit(repositoryID string) snapshot.Commit {
	c := n.commitNode.commit()
	if n.AssociatedPullRequests == nil {
		return c
	}
	var first time.Time
	unknown := false
	for _, p := range n.AssociatedPullRequests.Nodes {
		switch {
		case p != nil && p.MergedAt == nil:
		case p == nil || p.BaseRepository == nil || p.BaseRepository.ID != repositoryID:
			unknown = true
		case c.Via == nil || p.MergedAt.Before(first):
			c.Via, first = &snapshot.Via{Number: p.Number, Base: p.BaseRefName, Head: p.HeadRefName}, *p.MergedAt
		}
	}
	c.ViaRead = c.Via != nil || !unknown
	return c
}

// history is the log of a branch that is read far back, with how each commit arrived.
type history struct {
	pager
	tip     string // fixed after the first page, so that a push during the read changes nothing
	commits []snapshot.Commit
}

func (r *reader) moreHistory(ctx context.Context, h *history) error {
	type target struct {
		History *struct {
			PageInfo pageInfo
			Nodes    []*tracedCommitNode
		}
	}
	return h.advance(func(size int) (pageInfo, error) {
		q := &graphql.Query{}
		fields := fmt.Sprintf("{...on Commit{history(first:%s,after:%s){%s nodes{%s}}}}",
			q.Number(size), q.Cursor(h.cursor), pageFields, tracedCommitFields)
		var found *target
		if h.tip == "" {
			found = &graphql.Select[struct{ Target target }](q, "defaultBranchRef{target"+fields+"}").Target
		} else {
			found = graphql.Select[target](q, q.Object(h.tip)+fields)
		}
		repositoryID := graphql.Select[string](q, "id")
		if err := r.api.Run(ctx, q); err != nil {
			return pageInfo{}, err
		}
		page := found.History
		if page == nil && h.tip == "" && len(q.Failed) == 0 {
			return pageInfo{}, nil // an empty repository
		} else if page == nil || len(page.Nodes) == 0 || slices.Contains(page.Nodes, nil) {
			return pageInfo{}, q.Incomplete()
		}
		for _, node := range page.Nodes {
			h.commits = append(h.commits, node.commit(*repositoryID))
		}
		h.tip = h.commits[0].ID
		return page.PageInfo, nil
	})
}

// needsMore reports whether another page would tell more about what people have done lately.
func (h *history) needsMore() bool {
	if len(h.commits) == 0 {
		return h.open()
	}
	people := 0
	for _, c := range h.commits {
		if !c.Author.Automated() {
			people++
		}
	}
	return h.open() && !reachesFarEnough(h.commits[0].CommittedAt.Sub(h.commits[len(h.commits)-1].CommittedAt), people)
}
