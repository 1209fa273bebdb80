package guard

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/github/graphql"
	"github.com/branchwise/branchwise/internal/webhook"
)

const (
	// listingNumber marks the row that stands for listing a repository's open pull requests.
	listingNumber = 0
	// How many repositories are listed in one query, which costs one point.
	listingsPerQuery = 20

	openPullFields = `{databaseId isArchived isPrivate pullRequests(states:OPEN,first:100,after:%s){` +
		`pageInfo{endCursor hasNextPage} nodes{number title baseRefName headRefOid createdAt isCrossRepository ` +
		`authorAssociation author{login}}}}`
)

type openPullPage struct {
	DatabaseID            int64
	IsArchived, IsPrivate bool
	PullRequests          struct {
		PageInfo struct {
			EndCursor   *string
			HasNextPage bool
		}
		Nodes []openPull
	}
}

type openPull struct {
	Number                         int64
	Title, BaseRefName, HeadRefOid string
	CreatedAt                      time.Time
	IsCrossRepository              bool
	AuthorAssociation              string
	Author                         struct{ Login string }
}

// listing is the reading of one repository's open pull requests.
type listing struct {
	repoClient
	row  db.PullRequest
	last openPullPage
	open []openPull
	err  error
}

// NoteAnswer makes a repository's pull requests due after its answer has changed. lapsed says that the guard was on,
// and there is no answer any more. Call Resume once the transaction has ended.
func NoteAnswer(ctx context.Context, q *db.Queries, repositoryID int64, lapsed bool) error {
	return cmp.Or(q.NoteAnswer(ctx, db.Now(), lapsed, repositoryID),
		q.RecheckRepository(ctx, db.Now(), repositoryID), q.RequestListing(ctx, db.Now(), repositoryID))
}

// reconcile lists the open pull requests of some repositories, and makes due each one whose run is missing or out of
// date. A repository that failed before is listed alone, so that it fails no other.
func (g *Guard) reconcile(ctx context.Context, installationID int64, first db.PullRequest) (err error) {
	rows := []db.PullRequest{first}
	if first.Failures == 0 {
		if rows, err = g.Store.DueListings(ctx, installationID, db.Now(), listingsPerQuery); err != nil {
			return err
		}
	}
	var listings []*listing
	for _, row := range rows {
		c, err := g.open(ctx, row.RepositoryID)
		if err != nil {
			return err
		}
		if c.canCheck() && row.Failures > 0 { // The stored name may be why it failed.
			err = c.findName(ctx)
		}
		if c.canCheck() && err == nil {
			listings = append(listings, &listing{repoClient: c, row: row})
		} else if err := g.schedule(ctx, row, 0, err); err != nil {
			return err
		}
	}
	readListings(ctx, slices.Clone(listings))
	for _, l := range listings {
		if l.err == nil && !l.last.IsArchived {
			l.err = g.Store.Transact(ctx, func(q *db.Queries) error { return l.requestOutdated(ctx, q) })
		}
		if err := g.schedule(ctx, l.row, 0, l.err); err != nil {
			return err
		}
	}
	return nil
}

// readListings asks for the next page of each unfinished listing in one query, until none is left.
func readListings(ctx context.Context, unfinished []*listing) {
	for len(unfinished) > 0 {
		q := &graphql.Query{}
		var pages []*openPullPage
		for _, l := range unfinished {
			fields := fmt.Sprintf(openPullFields, q.Cursor(l.last.PullRequests.PageInfo.EndCursor))
			pages = append(pages, graphql.Select[openPullPage](q, q.Repository(l.owner, l.name)+fields))
		}
		err := unfinished[0].api().Client.Run(ctx, q)
		for i, l := range unfinished {
			l.last, l.open, l.err = *pages[i], append(l.open, pages[i].PullRequests.Nodes...), err
			if err == nil && (q.FailedWithin(pages[i]) || l.last.DatabaseID != l.repository.ID) {
				l.err = q.Incomplete()
			}
		}
		unfinished = slices.DeleteFunc(unfinished, func(l *listing) bool {
			return l.err != nil || !l.last.PullRequests.PageInfo.HasNextPage
		})
	}
}

func (l *listing) requestOutdated(ctx context.Context, q *db.Queries) error {
	if err := l.noteEarlyPulls(ctx, q); err != nil {
		return err
	}
	for _, pull := range l.open {
		row, err := db.Optional(q.PullRequest(ctx, l.repository.ID, pull.Number))
		if err == nil && row.DueAt == 0 && l.wantsRun(row) && !l.isCurrent(row, pull) {
			err = q.RequestCheck(ctx, l.requestFor(pull))
		}
		if err != nil {
			return err
		}
	}
	believedOpen, err := q.OpenPullNumbers(ctx, l.repository.ID)
	for _, number := range believedOpen {
		if !slices.ContainsFunc(l.open, func(pull openPull) bool { return pull.Number == number }) {
			err = cmp.Or(err, q.RequestCheck(ctx, l.requestFor(openPull{Number: number})))
		}
	}
	return err
}

// noteEarlyPulls stores the heads of the pull requests that were open before the first answer. They are left alone
// until they change, or until another comes from the same head and would lend them its run. Only the first listing
// does this: GitHub's times have whole seconds, so a later one could mistake a pull request for an early one.
func (l *listing) noteEarlyPulls(ctx context.Context, q *db.Queries) (err error) {
	if l.repository.EarlyPullsKnown {
		return nil
	}
	for _, pull := range l.open {
		if db.At(pull.CreatedAt) <= l.repository.FirstAnswerAt {
			err = cmp.Or(err, q.AddEarlyPull(ctx, l.repository.ID, pull.Number, pull.HeadRefOid))
		}
	}
	return cmp.Or(err, q.SetEarlyPullsKnown(ctx, l.repository.ID))
}

func (l *listing) isCurrent(row db.PullRequest, pull openPull) bool {
	if row.Verdict == "" {
		return row.HeadSha == pull.HeadRefOid
	}
	last, _ := verdictOf(row) // A verdict that cannot be read matches nothing.
	return last.Basis == l.basis(pull.HeadRefOid, pull.BaseRefName, pull.Title) && row.Shown != ""
}

func (l *listing) requestFor(pull openPull) db.RequestCheckParams {
	request := db.RequestCheckParams{
		RepositoryID: l.repository.ID, Number: pull.Number, DueAt: db.Now(), ExpectedSha: pull.HeadRefOid,
	}
	if webhook.IsOutsider(pull.IsCrossRepository, l.last.IsPrivate, pull.AuthorAssociation) {
		request.Outsider = pull.Author.Login
	}
	return request
}
