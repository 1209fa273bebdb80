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
	"github.com/branchwise/branchwise/internal/server/job"
)

// KeepRemovedFor is how long a reinstall brings a repository's data back.
const KeepRemovedFor = 30 * day

// workReconcile queues a listing of each installation that either side knows of.
func (w *Worker) workReconcile(ctx context.Context, j *river.Job[job.Reconcile]) error {
	w.App.ForgetLogin()
	ids, err := w.Store.InstallationIDs(ctx)
	if err := errors.Join(err, w.prune(ctx)); err != nil {
		return err
	}
	options := &github.ListOptions{PerPage: pageSize}
	for installation, err := range w.App.Client().Apps.ListInstallationsIter(ctx, options) {
		if err != nil {
			return fmt.Errorf("list installations: %w", err)
		}
		ids = append(ids, installation.GetID())
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		if err := w.Queue.Add(ctx, job.Listing{InstallationID: id, Recheck: j.Args.AfterStart}); err != nil {
			return err
		}
	}
	return nil
}

// prune comes first, as it needs no answer from GitHub. River prunes finished jobs itself.
func (w *Worker) prune(ctx context.Context) error {
	now := db.Now()
	erased, err := w.Store.EraseRepositories(ctx, now.Add(-KeepRemovedFor))
	if err != nil {
		return err
	}
	if erased > 0 {
		w.Log.Info("erased removed repositories", "count", erased)
	}
	anHourAgo := now.Add(-time.Hour)
	return errors.Join(w.Store.EraseInstallations(ctx, now.Add(-KeepRemovedFor)),
		w.Store.PrunePauses(ctx, anHourAgo), w.Store.PruneWrites(ctx, anHourAgo),
		w.Store.PruneQueries(ctx, anHourAgo), w.Store.PruneOutsiders(ctx, anHourAgo))
}
