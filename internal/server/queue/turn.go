package queue

import (
	"context"
	"fmt"
	"time"

	"github.com/riverqueue/river/rivertype"
)

// After this long a job goes to the back of its lane, so that installations take turns.
const longestTurn = 5 * time.Second

// RetryAfter is the error of a job that has not failed but must wait for something of its own.
type RetryAfter time.Duration

func (r RetryAfter) Error() string { return "waiting for " + time.Duration(r).String() }

// TakeTurn is the body of a job that works off what is due in one installation. It calls step until nothing is left,
// and only one job of a kind does so at a time. What is due is in the tables, so a job also replaces older ones like
// it that are waiting.
func (q *Queue) TakeTurn(
	ctx context.Context, job *rivertype.JobRow, installationID int64, step func(context.Context) (more bool, err error),
) error {
	// The || keeps the database from using the index of kinds, which lists a day of finished jobs too.
	const dropOlder = `DELETE FROM river_job WHERE state IN ('available', 'retryable', 'scheduled') AND queue = $1
		AND id < $2 AND (kind || '', args) = (SELECT kind, args FROM river_job WHERE id = $2)`
	if _, err := q.store.SQL.ExecContext(ctx, dropOlder, job.Queue, job.ID); err != nil {
		return err
	}
	ctx, unlock, err := q.locks.TryLock(ctx, fmt.Sprint(job.Kind, " ", installationID))
	if err != nil {
		return err
	}
	defer unlock()
	for began := time.Now(); time.Since(began) < longestTurn; {
		if more, err := step(ctx); err != nil || !more {
			return err
		}
	}
	return RetryAfter(0)
}
