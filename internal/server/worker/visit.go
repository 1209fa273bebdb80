package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/google/go-github/v93/github"

	"github.com/riverqueue/river"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/github/failure"
	"github.com/branchwise/branchwise/internal/github/ghapp"
	"github.com/branchwise/branchwise/internal/github/pacing"
	"github.com/branchwise/branchwise/internal/server/job"
)

// How many histories of one installation are read at once for commands.
const historiesAtOnce = 4

var (
	// errNothingToDo ends a visit early and well: the App is not installed there, or the sender may not answer.
	errNothingToDo = errors.New("nothing to do")
	// errWritesQueued comes with the Wait that made a visit leave its writes to a job.Write.
	errWritesQueued = errors.New("the writes are queued")
)

// visit is one turn of work on one repository, under its lock. Its methods talk to GitHub
// and the database; every decision is a method of its repoState.
type visit struct {
	*Worker
	repoState
	saved      savedRows
	request    job.Visit
	attempt    int
	log        *slog.Logger
	client     *ghapp.Installation
	repository *github.Repository // as last read
	ticksRead  bool               // false in a job.Write that read nothing
	// mayReturnPlace lets the visit give back its place in the daily cap, if the full reading shows that an answer
	// is worth less here than the glance suggested. Another repository may then deserve the place more.
	mayReturnPlace, returnedPlace bool
}

func (w *Worker) workVisit(ctx context.Context, j *river.Job[job.Visit]) error {
	if !j.Args.ForPerson() {
		ctx = pacing.Background(ctx)
	}
	return w.visit(ctx, j.Args, j.Attempt, func(ctx context.Context, v *visit) error {
		if err := v.run(ctx); err != nil && !errors.Is(err, errWritesQueued) {
			return err
		}
		if j.Args.ForPerson() || v.status() != StatusWaiting || v.row.SkipReason != "" {
			return nil
		}
		return w.Queue.Add(ctx, job.VisitDue{InstallationID: v.row.InstallationID}) // it keeps the daily cap
	})
}

// workWrite goes on where a visit stopped. It reads again only if it failed or something has changed.
func (w *Worker) workWrite(ctx context.Context, j *river.Job[job.Write]) error {
	if !j.Args.ForPerson {
		ctx = pacing.Background(ctx)
	}
	request := job.Visit{InstallationID: j.Args.InstallationID, RepositoryID: j.Args.RepositoryID}
	return w.visit(ctx, request, j.Attempt, func(ctx context.Context, v *visit) error {
		if err := w.Pacer.JoinLine(ctx, request.InstallationID); err != nil {
			return err
		}
		fresh := j.Attempt == 1 && v.isInstalled(request.InstallationID) && v.unknownWriteSince().IsZero()
		if !fresh || time.Since(j.CreatedAt) > w.Timing.ReadingLasts && !v.issueIsUnchanged(ctx) {
			if err := v.readIssueAndTicks(ctx); err != nil {
				return err
			}
		}
		if err := v.write(ctx); err != nil {
			return err
		}
		v.finish()
		return nil
	})
}

// visit locks and loads a repository, runs work on it, and saves whatever work changed.
func (w *Worker) visit(
	ctx context.Context, request job.Visit, attempt int, work func(context.Context, *visit) error,
) error {
	ctx, unlock, err := w.Locks.LockSoon(ctx, fmt.Sprint("repository ", request.RepositoryID))
	if err != nil {
		return err
	}
	defer unlock()

	v := &visit{Worker: w, request: request, attempt: attempt, log: w.Log.With(job.Subject(request)...)}
	if v.client, err = w.App.Installation(request.InstallationID); err != nil {
		return err
	}
	if err := v.load(ctx); err != nil || v.ignores(request) {
		return err
	}
	err = work(pacing.Together(ctx), v)
	if failure.TokenRefused(err) { // a listing finds out whether it was removed or suspended
		err = errors.Join(err, w.Queue.Add(ctx, job.Listing{InstallationID: request.InstallationID}))
	}
	if errors.Is(err, errNothingToDo) {
		err = nil
	} else if err != nil && !isWaiting(err) {
		err = v.settleFailure(err)
	}
	return v.withoutNames(cmp.Or(v.save(ctx), err))
}

// run reads, decides and writes. What people did is stored before anything slow is read,
// and everything is stored before it is shown.
func (v *visit) run(ctx context.Context) error {
	contentsErr, err := v.readAndDecide(ctx)
	if err != nil {
		return err
	}
	switch err = v.write(ctx); {
	case pacing.IsWait(err):
		err = v.queueWrites(ctx, err)
	case err == nil && contentsErr == nil:
		v.row.IssueSeenAt = db.Now()
		v.finish()
	}
	return cmp.Or(contentsErr, err)
}

// readAndDecide returns contentsErr for a failure that is worth a retry but holds up no write.
func (v *visit) readAndDecide(ctx context.Context) (contentsErr, err error) {
	if v.request.Comment != nil && v.readingDue(v.request, time.Now()).history {
		unlock, err := v.awaitTurnToReadHistory(ctx)
		if err != nil {
			return nil, err
		}
		defer unlock()
	}
	if err := v.readIssueAndTicks(ctx); err != nil {
		return nil, err
	}
	found, err := v.readContents(ctx, v.readingDue(v.request, time.Now()))
	if err != nil {
		return nil, err
	}
	// An answer takes its conventions from a detection, so the first is worth waiting for.
	needsFirstDetection := v.request.Comment != nil && v.dialogue.Latest() == nil
	if found.err != nil && needsFirstDetection && v.attempt <= patientAttempts {
		return nil, found.err
	}
	if err := v.reloadInstallation(ctx); err != nil { // the default may have changed during a long read
		return nil, err
	}
	seemedWorth := v.row.Worth
	v.takeContents(found, v.request, time.Now())
	if v.returnedPlace = v.mayReturnPlace && v.row.Worth < seemedWorth && v.github.Issue == 0; v.returnedPlace {
		v.row.AdmittedAt = 0
	}
	if found.err != nil && v.isLastTry(found.err) {
		v.log.Error("gave up reading the repository", "error", v.withoutNames(found.err))
		v.takeFailedReading(found.err, time.Now())
		found.err = nil
	}
	v.scheduleHandover(v.request, found)
	return found.err, v.save(ctx)
}

// awaitTurnToReadHistory makes a burst of commands wait before they have cost a call. Read all at
// once, their histories would share the installation's GraphQL time, and none would finish.
func (v *visit) awaitTurnToReadHistory(ctx context.Context) (unlock func(), err error) {
	for n := range historiesAtOnce {
		_, unlock, err = v.Locks.TryLock(ctx, fmt.Sprint("history ", v.request.InstallationID, n))
		if !errors.Is(err, db.ErrLocked) {
			break
		}
	}
	return unlock, err
}

func (v *visit) readIssueAndTicks(ctx context.Context) error {
	readRepository := v.readRepository
	if v.request.Comment != nil {
		readRepository = v.readRepositoryForCommenter
	}
	if err := readRepository(ctx); err != nil {
		return err
	}
	issue, err := v.readIssue(ctx)
	if err != nil {
		return err
	}
	v.takeIssue(issue, v.Timing.ListLag)
	ticks, err := v.readTicks(ctx, issue.live)
	if err != nil {
		return err
	}
	v.takeTicks(ticks)
	v.ticksRead = true
	return v.save(ctx)
}

func (v *visit) queueWrites(ctx context.Context, wait error) error {
	write := job.Write{InstallationID: v.installation.ID, RepositoryID: v.row.ID, ForPerson: v.request.ForPerson()}
	if err := cmp.Or(v.save(ctx), v.Queue.Add(ctx, write)); err != nil {
		return err
	}
	v.row.IssueSeenAt, v.row.SetAsideAt = db.Now(), db.Now()
	return errors.Join(errWritesQueued, wait)
}
