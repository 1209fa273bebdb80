// Package queue runs durable jobs with River, on the same database as the data.
package queue

import (
	"context"
	"crypto/rand"
	"database/sql"
	"log/slog"
	"math"
	mathrand "math/rand/v2"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/branchwise/branchwise/db"
)

// The lanes. However much work there is in one, it takes no worker from another.
const (
	People     = "people"
	Checks     = "checks"
	Background = "background"
)

const (
	jobTimeout  = 5 * time.Minute
	maxAttempts = 120 // over three days
	keepJobsFor = 24 * time.Hour
	stopGrace   = 5 * time.Second
)

// Queue stores jobs and, once started, works them.
type Queue struct {
	store  *db.Store
	locks  *db.Locks
	log    *slog.Logger
	client *river.Client[*sql.Tx]

	inserts chan insert
	stop    context.CancelFunc
	stopped <-chan struct{}
	loops   sync.WaitGroup
}

// New prepares a queue for the given workers and periodic jobs. A job that fails is retried after about firstRetry.
func New(
	store *db.Store, locks *db.Locks, workers *river.Workers, periodic []*river.PeriodicJob,
	firstRetry time.Duration, log *slog.Logger,
) (*Queue, error) {
	client, err := river.NewClient(store.QueueDriver(), &river.Config{
		ID:           rand.Text(),
		Workers:      workers,
		PeriodicJobs: periodic,
		Queues: map[string]river.QueueConfig{
			People: {MaxWorkers: 64}, Checks: {MaxWorkers: 32}, Background: {MaxWorkers: 16},
		},
		Logger: slog.New(warningsOnly{log.Handler()}),

		// Jobs added by this process are fetched at once; polling finds the rest.
		PollOnly:          true,
		FetchCooldown:     10 * time.Millisecond,
		FetchPollInterval: 200 * time.Millisecond,

		JobTimeout:           jobTimeout,
		RescueStuckJobsAfter: 2 * jobTimeout,
		MaxAttempts:          maxAttempts,
		RetryPolicy:          backoff{firstRetry},
		SoftStopTimeout:      stopGrace,

		CompletedJobRetentionPeriod: keepJobsFor,
		CancelledJobRetentionPeriod: keepJobsFor,
		DiscardedJobRetentionPeriod: keepJobsFor,
	})
	return &Queue{store: store, locks: locks, log: log, client: client, inserts: make(chan insert)}, err
}

// Start begins working. Only Stop ends it.
func (q *Queue) Start(ctx context.Context) error {
	ctx, q.stop = context.WithCancel(context.WithoutCancel(ctx))
	q.stopped = ctx.Done()
	presence, _, err := q.locks.TryLock(ctx, presenceLock(q.client.ID()))
	if err != nil {
		return err
	}
	if err := q.rescue(ctx); err != nil {
		return err
	}
	q.loops.Go(func() { q.insertInBatches(ctx) })
	q.loops.Go(func() { q.keepWatch(ctx, presence) })
	return q.client.Start(ctx)
}

// Stop gives running jobs a few seconds to finish; the rest stay queued.
func (q *Queue) Stop() error {
	err := q.client.Stop(context.Background())
	q.stop()
	q.loops.Wait()
	return err
}

// backoff retries ever more slowly: at last every 5 minutes in the first hour, and hourly after that.
type backoff struct{ first time.Duration }

func (b backoff) NextRetry(job *rivertype.JobRow) time.Time {
	longestWait := 5 * time.Minute
	if time.Since(job.CreatedAt) > time.Hour {
		longestWait = time.Hour
	}
	seconds := min(b.first.Seconds()*math.Pow(1.6, float64(len(job.Errors))), longestWait.Seconds())
	jitter := 0.6 + 0.3*mathrand.Float64()
	return time.Now().Add(time.Duration(seconds * jitter * float64(time.Second)))
}

// warningsOnly drops River's routine chatter.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
