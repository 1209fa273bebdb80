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
		if c.canCheck() {
			listings = append(listings, &listing{repoClient: c, row: row})
		} else if err := g.schedule(ctx, row, 0, nil); err != nil {
			return err
		}
	}
	readListings(ctx, slices.Clone(listings))
	for _, l := range listings {
		if l.err == nil && !l.last.IsArchived {
			l.err = l.requestOutdated(ctx)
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

func (l *listing) requestOutdated(ctx context.Context) error {
	return l.Store.Transact(ctx, func(q *db.Queries) error {
		firstGuarded, err := l.firstGuardedNumber(ctx, q)
		if err != nil {
			return err
		}
		var open []int64
		for _, pull := range l.open {
			open = append(open, pull.Number)
			row, err := db.Optional(q.PullRequest(ctx, l.repository.ID, pull.Number))
			if err == nil && (row.RepositoryID != 0 || pull.Number >= firstGuarded) && l.isOutdated(row, pull) {
				err = q.RequestCheck(ctx, l.requestFor(pull))
			}
			if err != nil {
				return err
			}
		}
		believedOpen, err := q.OpenPullNumbers(ctx, l.repository.ID)
		for _, number := range believedOpen {
			if !slices.Contains(open, number) {
				err = cmp.Or(err, q.RequestCheck(ctx, l.requestFor(openPull{Number: number})))
			}
		}
		return err
	})
}

// firstGuardedNumber is fixed at the first listing. GitHub's times have whole seconds, so later listings could not
// tell by those whether a pull request came just before the first answer or just after it.
func (l *listing) firstGuardedNumber(ctx context.Context, q *db.Queries) (int64, error) {
	if known := l.repository.FirstGuardedNumber; known != 0 {
		return known, nil
	}
	first := int64(1)
	for _, pull := range l.open {
		if db.At(pull.CreatedAt) <= l.repository.FirstAnswerAt {
			first = max(first, pull.Number+1)
		}
	}
	return first, q.SetFirstGuardedNumber(ctx, first, l.repository.ID)
}

func (l *listing) isOutdated(row db.PullRequest, pull openPull) bool {
	last, _ := verdictOf(row) // A verdict that cannot be read matches nothing.
	isCurrent := last.Basis == l.basis(pull.HeadRefOid, pull.BaseRefName, pull.Title) && row.Shown != ""
	return !isCurrent && row.DueAt == 0 && l.wantsRun(row)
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
