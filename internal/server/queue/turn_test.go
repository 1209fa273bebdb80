package queue_test

import (
	"context"
	"log/slog"
	"testing"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/db/dbtest"
	"github.com/branchwise/branchwise/internal/server/job"
	"github.com/branchwise/branchwise/internal/server/queue"
)

func TestATurnReplacesOnlyOlderJobsOfItsKindAndInstallation(t *testing.T) {
	store := dbtest.Open(t, dbtest.URL(t))
	locks, err := store.Locks()
	require.NoError(t, err)
	defer locks.Close()
	jobs, err := queue.New(store, locks, river.NewWorkers(), nil, time.Second, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	client, err := river.NewClient(store.QueueDriver(), &river.Config{})
	require.NoError(t, err)
	add := func(args river.JobArgs) *rivertype.JobRow {
		added, err := client.Insert(t.Context(), args, &river.InsertOpts{Queue: queue.Checks})
		require.NoError(t, err)
		return added.Job
	}
	older := add(job.Checks{InstallationID: 1})
	add(job.Checks{InstallationID: 2})
	add(job.VisitDue{InstallationID: 1})
	current := add(job.Checks{InstallationID: 1})
	add(job.Checks{InstallationID: 1})

	steps := 0
	require.NoError(t, jobs.TakeTurn(t.Context(), current, 1, func(context.Context) (bool, error) {
		steps++
		return steps < 3, nil
	}))
	require.Equal(t, 3, steps)
	_, err = client.JobGet(t.Context(), older.ID)
	require.ErrorIs(t, err, river.ErrNotFound)
	left, err := queue.Backlog(t.Context(), store)
	require.NoError(t, err)
	require.Equal(t, 4, left)
}
