package worker

import (
	"context"
	"math"
	"time"

	"github.com/riverqueue/river"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/github/pacing"
	"github.com/branchwise/branchwise/internal/server/job"
	"github.com/branchwise/branchwise/internal/server/queue"
)

const (
	day = 24 * time.Hour
	// How long a repository is not due after it failed or got a job of its own.
	setAsideFor = time.Hour
	// With this many failures in a row the fault is not one repository's.
	failuresBeforeBackoff = 3
	// GitHub redelivers for three days; past that only the issue shows a missed tick.
	recheckClosedEvery = 3 * day
)

// workVisitDue visits an installation's due repositories one at a time, first those where an
// answer is worth most. One at a time keeps that order, the daily cap and GitHub's limits.
func (w *Worker) workVisitDue(ctx context.Context, j *river.Job[job.VisitDue]) error {
	s := dueVisits{
		Worker: w, installationID: j.Args.InstallationID, createdAt: j.CreatedAt, attempt: j.Attempt,
		visited: map[int64]bool{},
	}
	return w.Queue.TakeTurn(pacing.Background(ctx), j.JobRow, s.installationID, s.visitNext)
}

// dueVisits is one turn of a job.VisitDue.
type dueVisits struct {
	*Worker
	installationID int64
	createdAt      time.Time
	attempt        int

	due      []int64
	ranked   bool // due was listed after the ranking had finished
	visited  map[int64]bool
	failures int
}

func (s *dueVisits) visitNext(ctx context.Context) (more bool, err error) {
	installation, err := db.Optional(s.Store.Installation(ctx, s.installationID))
	if err != nil || !isActive(installation) {
		return false, err
	}
	room, err := s.room(ctx, installation)
	if err != nil {
		return false, err
	}
	hasRoom, mayRank := room > 0, s.mayRank(installation, room)
	if len(s.due) == 0 || mayRank && !s.ranked {
		if more, err = s.judgeAgain(ctx, installation); !more && err == nil && mayRank {
			more, err = s.rankNext(ctx, room)
		}
		if more || err != nil {
			return more, err
		}
		s.ranked = mayRank
		if s.due, err = s.findDue(ctx, installation, hasRoom); len(s.due) == 0 {
			return false, err
		}
	}
	id := s.due[0]
	s.due = s.due[1:]
	if s.visited[id] {
		return true, queue.RetryAfter(time.Second) // it changed meanwhile; the pause rules out a busy loop
	}
	s.visited[id] = true
	request := job.Visit{InstallationID: s.installationID, RepositoryID: id}
	return true, s.setAsideIfFailed(ctx, request, s.visit(ctx, request, 0, func(ctx context.Context, v *visit) error {
		if hasRoom {
			v.takePlaceInDailyCap(time.Now())
		}
		v.mayReturnPlace = mayRank
		err := v.run(ctx)
		if v.returnedPlace {
			s.due, s.visited[id] = nil, false
		}
		return err
	}))
}

// setAsideIfFailed gives a repository that failed a job of its own, so that it holds up no other.
func (s *dueVisits) setAsideIfFailed(ctx context.Context, request job.Visit, failed error) error {
	if failed == nil || pacing.IsWait(failed) || ctx.Err() != nil { // a Wait is the whole installation's
		s.failures = 0
		return failed
	}
	if err := s.Queue.Add(ctx, request); err != nil {
		return err
	}
	var problem string
	if !isWaiting(failed) {
		s.Log.Warn("could not visit a repository; will retry", append(job.Subject(request), "error", failed)...)
		problem = explain(failed)
		s.failures++
	}
	if err := s.Store.SetAside(ctx, db.Now(), problem, request.RepositoryID); err != nil {
		return err
	}
	if s.failures >= failuresBeforeBackoff {
		return failed
	}
	return nil
}

// room is how many more issues the daily cap allows.
func (s *dueVisits) room(ctx context.Context, installation db.Installation) (int64, error) {
	if installation.HandPicked {
		return math.MaxInt64, nil
	}
	admitted, err := s.Store.CountAdmitted(ctx, installation.ID, db.Now().Add(-day))
	return int64(s.Rollout.IssuesPerDay) - admitted, err
}

func (s *dueVisits) findDue(ctx context.Context, installation db.Installation, hasRoom bool) ([]int64, error) {
	now := db.Now()
	return s.Store.DueRepositories(ctx, db.DueRepositoriesParams{
		InstallationID: installation.ID, Now: now, HasRoom: hasRoom,
		SetAsideBefore:   now.Add(-setAsideFor),
		AdmittedAfter:    now.Add(-day),
		OpenSeenBefore:   installation.RecheckAt,
		ClosedSeenBefore: now.Add(-recheckClosedEvery),
	})
}

func isActive(installation db.Installation) bool {
	return installation.ID != 0 && installation.RemovedAt == 0 && !installation.Suspended
}
