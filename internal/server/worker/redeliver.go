package worker

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/go-github/v93/github"
	"github.com/riverqueue/river"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/github/failure"
	"github.com/branchwise/branchwise/internal/server/job"
	"github.com/branchwise/branchwise/internal/server/queue"
	"github.com/branchwise/branchwise/internal/webhook"
)

const (
	deliveriesCheckpoint = "deliveries"
	// Deliveries can be logged minutes late, so each search overlaps the last.
	deliveryOverlap = 10 * time.Minute
	redeliveryTurn  = 2 * time.Minute
)

func (w *Worker) workRedeliver(ctx context.Context, j *river.Job[job.Redeliver]) error {
	began := time.Now()
	checked, err := db.Optional(w.Store.Checkpoint(ctx, deliveriesCheckpoint))
	if err != nil {
		return err
	}
	found, err := w.listDeliveries(ctx, checked)
	if err != nil {
		return fmt.Errorf("list deliveries: %w", err)
	}
	if j.Args.AfterStart {
		if err := w.revisit(ctx, found.issuesChangedIn); err != nil {
			return err
		}
	}
	// A busy account's pull requests must not keep an answer waiting, so they go last.
	rank := map[string]int{"pull_request": -1}
	slices.SortStableFunc(found.failed, func(a, b *github.HookDelivery) int {
		return rank[a.GetEvent()] - rank[b.GetEvent()]
	})
	var failures error
	for _, delivery := range slices.Backward(found.failed) {
		if time.Since(began) > redeliveryTurn {
			return queue.RetryAfter(0)
		}
		_, _, err := w.App.Client().Apps.RedeliverHookDelivery(ctx, delivery.GetID())
		_, accepted := errors.AsType[*github.AcceptedError](err)
		switch status := failure.Status(err); {
		case accepted || err == nil:
			w.Log.Info("asked for a delivery again", "delivery", delivery.GetGUID())
		case failure.Refused(err):
			w.Log.Warn("GitHub will not redeliver", "delivery", delivery.GetGUID(), "status", status)
		case status >= 500:
			failures = fmt.Errorf("ask for a redelivery: %w", err)
		default:
			return fmt.Errorf("ask for a redelivery: %w", err)
		}
	}
	if failures != nil {
		return failures
	}
	return w.Store.SaveCheckpoint(ctx, deliveriesCheckpoint, max(checked, found.newest))
}

// revisit looks at the issues that changed since the database last heard from GitHub. If it was
// restored from a backup, they hold answers whose deliveries will not come again.
func (w *Worker) revisit(ctx context.Context, repositoryIDs map[int64]bool) error {
	for id := range repositoryIDs {
		row, err := db.Optional(w.Store.Repository(ctx, id))
		if err == nil && row.ID != 0 && row.RemovedAt == 0 {
			err = w.Queue.Add(ctx, job.Visit{InstallationID: row.InstallationID, RepositoryID: id, AfterStart: true})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// deliveryLog is what GitHub's log of deliveries shows since a checkpoint.
type deliveryLog struct {
	failed          []*github.HookDelivery // useful ones that no attempt has brought to us, newest first
	issuesChangedIn map[int64]bool
	newest          db.Time
}

// listDeliveries reads every delivery, as GitHub's own filter for failures may miss timeouts.
func (w *Worker) listDeliveries(ctx context.Context, checkpoint db.Time) (deliveryLog, error) {
	found := deliveryLog{issuesChangedIn: map[int64]bool{}}
	arrived, listed := map[string]bool{}, map[string]bool{}
	options := &github.ListCursorOptions{PerPage: pageSize}
	for attempt, err := range w.App.Client().Apps.ListHookDeliveriesIter(ctx, options) {
		if err != nil {
			return found, err
		}
		guid, at := attempt.GetGUID(), db.At(attempt.GetDeliveredAt().Time)
		if at < checkpoint.Add(-deliveryOverlap) {
			break
		}
		found.newest = max(found.newest, at)
		useful := webhook.IsWorthRedelivering(attempt.GetEvent(), attempt.GetAction())
		switch {
		case attempt.GetStatusCode()/100 == 2:
			if arrived[guid] = true; useful && attempt.GetEvent() == "issues" && at >= checkpoint {
				found.issuesChangedIn[attempt.GetRepositoryID()] = true
			}
		case useful && !listed[guid]:
			listed[guid], found.failed = true, append(found.failed, attempt)
		}
	}
	found.failed = slices.DeleteFunc(found.failed, func(d *github.HookDelivery) bool { return arrived[d.GetGUID()] })
	return found, nil
}
