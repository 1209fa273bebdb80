package queue

import (
	"context"
	"database/sql"
	"log/slog"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/branchwise/branchwise/db"
)

// Backlog counts the jobs that have not finished, including those that wait.
func Backlog(ctx context.Context, store *db.Store) (jobs int, err error) {
	err = store.SQL.QueryRowContext(ctx, "SELECT count(*) FROM river_job WHERE finalized_at IS NULL").Scan(&jobs)
	return jobs, err
}

// Age is how long ago a lane's oldest unfinished job was queued.
func (q *Queue) Age(ctx context.Context, lane string) (time.Duration, error) {
	oldest, err := q.client.JobList(ctx, unfinished().Queues(lane).First(1))
	if err != nil || len(oldest.Jobs) == 0 {
		return 0, err
	}
	return time.Since(oldest.Jobs[0].CreatedAt), nil
}

func unfinished() *river.JobListParams {
	return river.NewJobListParams().States(rivertype.JobStateAvailable, rivertype.JobStateRunning,
		rivertype.JobStateRetryable, rivertype.JobStateScheduled)
}

// CopyJobs queues every unfinished job of one database in another.
func CopyJobs(ctx context.Context, from, to *db.Store, tx *sql.Tx) error {
	config := &river.Config{MaxAttempts: maxAttempts, Logger: slog.New(slog.DiscardHandler)}
	source, err := river.NewClient(from.QueueDriver(), config)
	if err != nil {
		return err
	}
	target, err := river.NewClient(to.QueueDriver(), config)
	if err != nil {
		return err
	}
	for params := unfinished().First(largestBatch); ; {
		page, err := source.JobList(ctx, params)
		if err != nil || len(page.Jobs) == 0 {
			return err
		}
		for _, job := range page.Jobs {
			if _, err := target.InsertTx(ctx, tx, storedArgs{job}, &river.InsertOpts{Queue: job.Queue}); err != nil {
				return err
			}
		}
		params = params.After(page.LastCursor)
	}
}

type storedArgs struct{ job *rivertype.JobRow }

func (a storedArgs) Kind() string                 { return a.job.Kind }
func (a storedArgs) MarshalJSON() ([]byte, error) { return a.job.EncodedArgs, nil }
