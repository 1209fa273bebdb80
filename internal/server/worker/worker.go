// Package worker does the queued work: it reads GitHub, moves each repository's
// dialogue along, stores it, and makes the issue match.
//
// A visit to a repository reads facts (read_*.go), decides from them without any I/O
// (decide_*.go, on a repoState), stores the result, and then writes (write.go).
// Every job can run again from the start without harm.
package worker

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/riverqueue/river"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/github/failure"
	"github.com/branchwise/branchwise/internal/github/ghapp"
	"github.com/branchwise/branchwise/internal/github/pacing"
	"github.com/branchwise/branchwise/internal/server/access"
	"github.com/branchwise/branchwise/internal/server/guard"
	"github.com/branchwise/branchwise/internal/server/job"
	"github.com/branchwise/branchwise/internal/server/queue"
	"github.com/branchwise/branchwise/internal/server/rollout"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/webhook"
)

// Worker holds what the jobs need.
type Worker struct {
	Store       *db.Store
	Locks       *db.Locks
	Queue       *queue.Queue
	Pacer       *pacing.Pacer
	App         *ghapp.App
	Guard       *guard.Guard
	Access      access.Gate
	Pack        *detect.Pack
	Rollout     rollout.Policy
	PublicURL   string
	Timing      Timing
	Log         *slog.Logger
	ReadHistory HistoryReader
	// OnDetection is told of each detection.
	OnDetection func(detect.Result)
}

// A HistoryReader reads a repository, as ghhistory.Read does.
type HistoryReader func(
	ctx context.Context, client *http.Client, graphQLURL, owner, name string,
) (*snapshot.Snapshot, error)

// Timing is how long the worker waits for things.
type Timing struct {
	ListLag        time.Duration // how late a new issue or comment may show in GitHub's lists
	ReadingLasts   time.Duration // how long a write that had to wait trusts what was read before
	RankFor        time.Duration // how long the day's first issue waits for the repositories to be ranked
	HeadLag        time.Duration // how late a push may show in its pull request
	FirstRetry     time.Duration // after a failure; later retries wait ever longer
	RedeliverEvery time.Duration
	ReconcileEvery time.Duration
}

// DefaultTiming suits GitHub.
var DefaultTiming = Timing{
	ListLag: 45 * time.Second, ReadingLasts: time.Minute, RankFor: 15 * time.Second,
	HeadLag: 10 * time.Minute, FirstRetry: time.Second,
	RedeliverEvery: 5 * time.Minute, ReconcileEvery: time.Hour,
}

// Jobs returns the workers and the schedule for the queue.
func (w *Worker) Jobs() (*river.Workers, []*river.PeriodicJob) {
	workers := river.NewWorkers()
	register(w, workers, w.workVisit)
	register(w, workers, w.workWrite)
	register(w, workers, w.workListing)
	register(w, workers, w.workVisitDue)
	register(w, workers, w.workReconcile)
	register(w, workers, w.workRedeliver)
	register(w, workers, w.Guard.WorkChecks)
	register(w, workers, w.Guard.WorkButton)
	register(w, workers, w.Guard.WorkMergeGroup)
	register(w, workers, w.Guard.WorkStopSuites)
	every := func(interval time.Duration, args river.JobArgs) *river.PeriodicJob {
		build := func() (river.JobArgs, *river.InsertOpts) { return args, nil }
		return river.NewPeriodicJob(river.PeriodicInterval(interval), build, nil)
	}
	return workers, []*river.PeriodicJob{
		every(w.Timing.RedeliverEvery, job.Redeliver{}),
		every(w.Timing.ReconcileEvery, job.Reconcile{}),
	}
}

// CatchUp queues the search for whatever happened while no server was running.
func (w *Worker) CatchUp(ctx context.Context) error {
	return errors.Join(
		w.Queue.Add(ctx, job.Redeliver{AfterStart: true}),
		w.Queue.Add(ctx, job.Reconcile{AfterStart: true}),
	)
}

// Accept stores a delivery's work. Withdrawn data stops being served before it
// returns; should the delivery be out of date, its job brings the data back.
func (w *Worker) Accept(ctx context.Context, work webhook.Work) error {
	if work.Pull != nil {
		if err := w.Guard.Accept(ctx, *work.Pull); err != nil || work.Repository == nil {
			return err
		}
	}
	if work.Repository != nil {
		return w.Queue.Add(ctx, job.Visit(*work.Repository))
	}
	ctx = context.WithoutCancel(ctx) // Access must not be withdrawn without the listing that can restore it.
	var err error
	event := work.Installation
	switch {
	case event.Uninstalled:
		err = w.Store.RemoveInstallation(ctx, event.InstallationID)
	case event.Suspended:
		err = w.Store.SuspendInstallation(ctx, event.InstallationID)
	default:
		err = w.Store.RemoveEach(ctx, event.InstallationID, event.RemovedIDs)
	}
	if err != nil {
		return err
	}
	listing := job.Listing{Delivery: event.Delivery, InstallationID: event.InstallationID, Recheck: event.Whole}
	return w.Queue.Add(ctx, listing)
}

// register tells waiting, which costs a job no attempt, from failing.
func register[T river.JobArgs](w *Worker, workers *river.Workers, work func(context.Context, *river.Job[T]) error) {
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, j *river.Job[T]) error {
		err := work(ctx, j)
		if err == nil {
			return nil
		}
		if pause, ok := errors.AsType[queue.RetryAfter](err); ok {
			return river.JobSnooze(time.Duration(pause))
		}
		log := w.Log.With("job", j.Kind).With(job.Subject(j.Args)...)
		if wait, ok := errors.AsType[*pacing.Wait](err); ok {
			log.Info("postponed", "until", wait.Until, "reason", wait.Reason)
			return river.JobSnooze(max(time.Until(wait.Until), 0) + spread(time.Since(j.CreatedAt)))
		}
		if errors.Is(err, db.ErrLocked) {
			return river.JobSnooze(spread(time.Since(j.CreatedAt)))
		}
		// A visit settles its own refusals. The other jobs come round again within the hour.
		_, isVisit := any(j.Args).(job.Visit)
		if !isVisit && j.Attempt > finalAttempt && failure.Denied(err) {
			log.Error("gave up: GitHub keeps refusing; `bot doctor` finds the usual causes", "error", err)
			return river.JobCancel(err)
		}
		log.Error("job failed and will be retried", "attempt", j.Attempt, "error", err)
		return err
	}))
}

// spread keeps jobs that wait for the same thing from all coming back at once.
func spread(age time.Duration) time.Duration {
	return rand.N(min(max(age/4, 50*time.Millisecond), 4*time.Second))
}
