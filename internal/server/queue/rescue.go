package queue

import (
	"context"
	"errors"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/branchwise/branchwise/db"
)

const watchInterval = 2 * time.Second

// presenceLock is held by a server for as long as it lives.
func presenceLock(clientID string) string { return "server " + clientID }

// keepWatch holds this server's presence lock, and takes over the work of servers that died.
func (q *Queue) keepWatch(ctx, presence context.Context) {
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		q.locks.Check()
		if presence.Err() != nil {
			if regained, _, err := q.locks.TryLock(ctx, presenceLock(q.client.ID())); err == nil {
				presence = regained
			}
		}
		if err := q.rescue(ctx); err != nil && ctx.Err() == nil {
			q.log.Error("could not look for abandoned jobs", "error", err)
		}
	}
}

// rescue frees the jobs and the leadership of dead servers. River would too,
// but only after a job's whole timeout, and it has no call to do so sooner.
func (q *Queue) rescue(ctx context.Context) error {
	running, err := q.client.JobList(ctx, river.NewJobListParams().States(rivertype.JobStateRunning).First(1000))
	if err != nil {
		return err
	}
	for _, job := range running.Jobs {
		owner := job.AttemptedBy[len(job.AttemptedBy)-1]
		const free = "UPDATE river_job SET state = 'available' WHERE id = $1 AND attempt = $2 AND state = 'running'"
		if err := q.ifDead(ctx, owner, free, job.ID, job.Attempt); err != nil {
			return err
		}
	}
	var leader string
	err = q.store.SQL.QueryRowContext(ctx, "SELECT coalesce(max(leader_id), '') FROM river_leader").Scan(&leader)
	if err != nil || leader == "" {
		return err
	}
	return q.ifDead(ctx, leader, "DELETE FROM river_leader WHERE leader_id = $1", leader)
}

func (q *Queue) ifDead(ctx context.Context, clientID, statement string, args ...any) error {
	_, unlock, err := q.locks.TryLock(ctx, presenceLock(clientID))
	if errors.Is(err, db.ErrLocked) {
		return nil
	} else if err != nil {
		return err
	}
	defer unlock()
	_, err = q.store.SQL.ExecContext(ctx, statement, args...)
	return err
}
