// Package guard checks pull requests against the confirmed answer, and reports in a check run.
//
// Every open pull request comes to have a run that matches its head, its base and the answer. A delivery only marks
// a pull request as due, and a listing marks those whose deliveries never came (reconcile.go). One job at a time for
// each installation then reads each due pull request as it is now (read.go), turns that into the facts of package
// check (facts.go), judges it (verdict.go) and writes the run (run.go).
package guard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"time"

	"github.com/riverqueue/river"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/github/failure"
	"github.com/branchwise/branchwise/internal/github/ghapp"
	"github.com/branchwise/branchwise/internal/github/pacing"
	"github.com/branchwise/branchwise/internal/server/access"
	"github.com/branchwise/branchwise/internal/server/job"
	"github.com/branchwise/branchwise/internal/server/queue"
	"github.com/branchwise/branchwise/internal/webhook"
)

// After this many refusals in a row, about half a minute, or this many failures, about an hour, a check is left to
// the next hourly listing.
const (
	finalRefusal = 6
	finalFailure = 13
)

// Guard holds what the guard's jobs need.
type Guard struct {
	Store  *db.Store
	Access access.Gate
	Queue  *queue.Queue
	App    *ghapp.App
	Log    *slog.Logger
	// HeadLag is how long after a push GitHub may still show a pull request's former head.
	HeadLag time.Duration
	// FirstRetry is the wait after a failure. It doubles with each further one.
	FirstRetry time.Duration
}

// Accept stores what a delivery calls for. It asks GitHub nothing.
func (g *Guard) Accept(ctx context.Context, event webhook.PullEvent) error {
	s, err := g.load(ctx, event.RepositoryID)
	switch {
	case err != nil || !s.canCheck():
		return err
	case event.NewSuite:
		return g.Queue.Add(ctx, job.StopSuites{RepositoryID: event.RepositoryID})
	case event.MergeGroup: // even with the guard off, or the queue would wait for it
		return g.Queue.Add(ctx, job.MergeGroup(event))
	case event.Button != "":
		return g.Queue.Add(ctx, job.Button(event))
	case event.Rerun:
		if _, err := g.Store.RecheckCommit(ctx, db.Now(), event.RepositoryID, event.Commit); err != nil {
			return err
		}
	}
	if event.Number != 0 {
		known, err := db.Optional(g.Store.PullRequest(ctx, event.RepositoryID, event.Number))
		if err != nil || !s.wantsRun(known) || event.Closed && known.Number == 0 {
			return err
		}
		if err := g.Store.RequestCheck(ctx, db.RequestCheckParams{
			RepositoryID: event.RepositoryID, Number: event.Number, DueAt: db.Now(), Outsider: event.Outsider,
			ExpectedSha: event.Head, PushedAt: min(db.At(event.PushedAt), db.Now()),
		}); err != nil {
			return err
		}
	}
	return g.Queue.Add(context.WithoutCancel(ctx), job.Checks{InstallationID: s.installation.ID})
}

// Resume queues the installation's due checks and listings, if it has any.
func (g *Guard) Resume(ctx context.Context, installationID int64) error {
	if next, err := db.Optional(g.Store.NextCheck(ctx, installationID, db.Now())); next.DueAt == 0 {
		return err
	}
	return g.Queue.Add(ctx, job.Checks{InstallationID: installationID})
}

// WorkChecks checks an installation's due pull requests. GitHub takes one write a second, so
// working on several at once would gain nothing.
func (g *Guard) WorkChecks(ctx context.Context, j *river.Job[job.Checks]) error {
	step := func(ctx context.Context) (bool, error) { return g.checkNext(ctx, j.Args.InstallationID) }
	return g.Queue.TakeTurn(pacing.Background(ctx), j.JobRow, j.Args.InstallationID, step)
}

// checkNext does the first check or listing in line.
func (g *Guard) checkNext(ctx context.Context, installationID int64) (more bool, err error) {
	row, err := db.Optional(g.Store.NextCheck(ctx, installationID, db.Now()))
	switch {
	case err != nil || row.DueAt == 0:
		return false, err
	case row.DueAt > db.Now():
		return true, queue.RetryAfter(time.Until(row.DueAt.Time()))
	case row.Number == listingNumber:
		return true, g.reconcile(ctx, installationID, row)
	}
	again, err := g.Access.NextCheck(ctx, installationID, row.Outsider)
	if err == nil && again == 0 {
		again, err = g.check(ctx, row)
	}
	return true, g.schedule(ctx, row, again, err)
}

// schedule stores when a row is due again. One that failed goes back in line, and so holds up no other.
func (g *Guard) schedule(ctx context.Context, row db.PullRequest, again db.Time, failed error) error {
	next := db.ScheduleCheckParams{
		RepositoryID: row.RepositoryID, Number: row.Number, Requests: row.Requests, DueAt: again,
	}
	if pacing.IsWait(failed) || ctx.Err() != nil {
		return withoutNames(cmp.Or(failed, ctx.Err()))
	} else if failed != nil {
		log := g.Log.With("repository", row.RepositoryID, "pull_request", row.Number, "error", withoutNames(failed))
		failures := row.Failures + 1
		if failures >= finalFailure || failures >= finalRefusal && failure.Denied(failed) {
			log.Error("gave up checking until the next hourly look")
		} else {
			log.Warn("could not check; will retry")
			next.Failures, next.DueAt = failures, db.Now().Add(g.FirstRetry<<row.Failures)
		}
	}
	if next.DueAt != 0 {
		next.ExpectedSha = row.ExpectedSha
	}
	return g.Store.ScheduleCheck(ctx, next)
}

// withoutNames drops addresses and GitHub's own words, which name repositories, branches and people.
func withoutNames(err error) error {
	if _, fromGitHub := errors.AsType[*failure.Error](err); fromGitHub || failure.Status(err) != 0 {
		return failure.Reworded(err, fmt.Sprint("GitHub failed the request, under status ", failure.Status(err)))
	}
	for text := err; ; {
		request, isRequest := errors.AsType[*url.Error](text)
		switch {
		case isRequest:
			text = request.Err
		case text == nil:
			return nil
		default:
			return failure.Reworded(err, text.Error())
		}
	}
}
