package pacing

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/branchwise/branchwise/db"
)

// GitHub allows 60 seconds of GraphQL time a minute, and cuts a query off at 10.
const (
	graphQLWindow            = 60
	longestQuery             = 10
	graphQLSeconds           = 58
	backgroundGraphQLSeconds = 45
)

// A minute counts the GraphQL time that was spent in the last one.
type minute interface {
	// book counts a query as under way, if it fits into the allowed time. If not, end is nil.
	book(ctx context.Context, installationID int64, allowed time.Duration) (end func(took time.Duration), err error)
}

// awaitTurnToQuery sleeps until a query fits into the installation's last minute, and books it.
// It sleeps and returns no Wait, because a reading that started again would spend that time twice.
func (g *guard) awaitTurnToQuery(ctx context.Context) (end func(took time.Duration), err error) {
	allowed := graphQLSeconds * g.second
	if isBackground(ctx) {
		allowed = backgroundGraphQLSeconds * g.second
	}
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		if end, err = g.minute.book(ctx, g.installationID, allowed); end != nil || err != nil {
			return end, err
		}
		if err := SleepUntil(ctx, time.Now().Add(pause)); err != nil {
			return nil, err
		}
	}
}

// sharedMinute is kept in the database. It counts a query at its longest until that has ended.
type sharedMinute struct {
	store  *db.Store
	second time.Duration
}

func (m sharedMinute) book(ctx context.Context, id int64, allowed time.Duration) (end func(time.Duration), err error) {
	err = m.store.Transact(ctx, func(q *db.Queries) error {
		if err := q.LockPacing(ctx, id); err != nil {
			return err
		}
		booking, now := rand.Text(), db.Now()
		spent, err := q.QueryTimeSince(ctx, id, now.Add(-graphQLWindow*m.second))
		if err != nil || time.Duration(spent)*time.Millisecond+longestQuery*m.second > allowed {
			return err
		}
		// A booking that cannot be ended only counts for too long.
		end = func(time.Duration) { _ = m.store.EndQuery(context.WithoutCancel(ctx), db.Now(), booking) }
		return q.BeginQuery(ctx, db.BeginQueryParams{
			ID: booking, InstallationID: id, BeganAt: now, EndsAt: now.Add(longestQuery * m.second),
		})
	})
	return end, err
}
