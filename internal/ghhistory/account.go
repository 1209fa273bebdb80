package ghhistory

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/branchwise/branchwise/internal/github/failure"
	"github.com/branchwise/branchwise/internal/github/graphql"
	"github.com/branchwise/branchwise/internal/snapshot"
)

// List gives the repositories of an organisation or a user that the token can see, by name. A hundred cost a point.
func List(ctx context.Context, authorised *http.Client, graphQLURL, owner string) ([]snapshot.Listed, error) {
	const field = `repositoryOwner(login:%s){repositories(first:%s,after:%s,ownerAffiliations:[OWNER],` +
		`orderBy:{field:NAME,direction:ASC}){` + pageFields +
		` nodes{databaseId nameWithOwner isArchived isFork isEmpty pushedAt defaultBranchRef{name}}}}`
	type page struct {
		Repositories struct {
			PageInfo pageInfo
			Nodes    []*struct {
				DatabaseID         int64
				NameWithOwner      string
				IsArchived, IsFork bool
				IsEmpty            bool
				PushedAt           time.Time
				DefaultBranchRef   struct{ Name string }
			}
		}
	}
	c := graphql.Client{HTTP: authorised, URL: graphQLURL}
	var listed []snapshot.Listed
	for size, at := fullPage, (pageInfo{HasNextPage: true}); at.HasNextPage; {
		err := shrinking(&size, func(size int) error {
			q := &graphql.Query{}
			after := q.Cursor(at.EndCursor)
			answer := graphql.Select[*page](q, fmt.Sprintf(field, q.Text(owner), q.Number(size), after))
			switch err := c.Run(ctx, q); {
			case err != nil:
				return err
			case *answer == nil && len(q.Failed) == 0:
				return errors.New("there is no such account")
			case *answer == nil || slices.Contains((*answer).Repositories.Nodes, nil):
				return q.Incomplete()
			}
			for _, n := range (*answer).Repositories.Nodes {
				listed = append(listed, snapshot.Listed{
					ID: n.DatabaseID, FullName: n.NameWithOwner, DefaultBranch: n.DefaultBranchRef.Name,
					Archived: n.IsArchived, Fork: n.IsFork, Empty: n.IsEmpty, PushedAt: n.PushedAt,
				})
			}
			at = (*answer).Repositories.PageInfo
			return nil
		})
		if err != nil {
			return nil, fmt.Errorf("list the repositories of %s: %w", owner, err)
		}
	}
	return listed, nil
}

// GlancesPerQuery is how many repositories to pass to Glance at a time. They cost one point together.
const GlancesPerQuery = 20

// A glance has three connections, and so costs 0.03 points. Branches come in name order, so the usual
// long-lived ones are asked for by name too.
const (
	glanceFields = `{defaultBranchRef` + branchFields +
		` first:refs(refPrefix:"refs/heads/",first:30){totalCount nodes` + branchFields + `}` +
		` last:refs(refPrefix:"refs/heads/",last:50){nodes` + branchFields + `}` +
		` develop:ref(qualifiedName:"refs/heads/develop")` + branchFields +
		` development:ref(qualifiedName:"refs/heads/development")` + branchFields +
		` dev:ref(qualifiedName:"refs/heads/dev")` + branchFields +
		` main:ref(qualifiedName:"refs/heads/main")` + branchFields +
		` master:ref(qualifiedName:"refs/heads/master")` + branchFields +
		` production:ref(qualifiedName:"refs/heads/production")` + branchFields +
		` staging:ref(qualifiedName:"refs/heads/staging")` + branchFields +
		` config:object(expression:"HEAD:.github/vcs-config.yml")` + blobFields + `}`
	glancePullFields = `{pullRequests(states:MERGED,orderBy:{field:UPDATED_AT,direction:DESC},first:30)` +
		`{nodes{` + pullHeadingFields + `}}}`
)

type glanceNode struct {
	DefaultBranchRef, Develop, Development, Dev, Main, Master, Production, Staging branchNode

	First, Last branchPage
	Config      blobNode
}

type glancePulls struct {
	PullRequests struct{ Nodes []*pullHeading }
}

// Glance looks at several repositories, each written owner/name, in one query, or in smaller ones if GitHub times
// out or fails some of them. It gives one Glance for each, in order. A repository that fails alone has Glance.Err.
func Glance(
	ctx context.Context, authorised *http.Client, graphQLURL string, names []string,
) ([]snapshot.Glance, error) {
	if len(names) == 0 {
		return nil, nil
	}
	c := graphql.Client{HTTP: authorised, URL: graphQLURL}
	glances, err := glanceAtOnce(ctx, c, names)
	mayBeOneRepository := errors.Is(err, graphql.ErrTimeout) || errors.Is(err, graphql.ErrIncomplete) ||
		failure.KindOf(err) == failure.Gone ||
		failure.KindOf(err) != failure.RateLimit && failure.Status(err) == http.StatusOK
	switch {
	case !mayBeOneRepository:
		return glances, err
	case len(names) == 1:
		return []snapshot.Glance{{Err: err}}, nil
	}
	for half := range slices.Chunk(names, (len(names)+1)/2) {
		some, err := Glance(ctx, authorised, graphQLURL, half)
		if err != nil {
			return nil, err
		}
		glances = append(glances, some...)
	}
	return glances, nil
}

func glanceAtOnce(ctx context.Context, c graphql.Client, names []string) ([]snapshot.Glance, error) {
	q := &graphql.Query{}
	nodes, pulls := make([]**glanceNode, len(names)), make([]*glancePulls, len(names))
	for i, fullName := range names {
		owner, name, _ := strings.Cut(fullName, "/")
		repository := q.Repository(owner, name)
		// Without its pull requests a glance still tells something. Without its branches it would mislead.
		nodes[i] = graphql.Select[*glanceNode](q, repository+glanceFields)
		pulls[i] = graphql.Optional[glancePulls](q, repository+glancePullFields)
	}
	if err := c.Run(ctx, q); err != nil {
		return nil, err
	}
	glances := make([]snapshot.Glance, len(names))
	for i, name := range names {
		if *nodes[i] == nil || q.FailedWithin(nodes[i]) {
			glances[i].Err = q.Incomplete()
		} else {
			glances[i] = (*nodes[i]).glance(name, pulls[i].PullRequests.Nodes)
		}
	}
	return glances, nil
}

func (n *glanceNode) glance(name string, pulls []*pullHeading) snapshot.Glance {
	branches := branchList{found: map[string]snapshot.Branch{}}
	branches.keep(n.DefaultBranchRef, n.Develop, n.Development, n.Dev, n.Main, n.Master, n.Production, n.Staging)
	branches.keep(slices.Concat(n.First.Nodes, n.Last.Nodes)...)
	g := snapshot.Glance{ConfigFile: n.Config.Text}
	g.Name, g.DefaultBranch, g.BranchCount = name, n.DefaultBranchRef.Name, n.First.TotalCount
	for _, b := range branches.found {
		g.Branches = append(g.Branches, b)
	}
	g.Sort()
	for _, heading := range untilNull(pulls) {
		g.Pulls = append(g.Pulls, heading.pull())
	}
	slices.SortFunc(g.Pulls, newestMergeFirst)
	return g
}
