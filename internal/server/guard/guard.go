// Package guard checks pull requests against the confirmed answer, and reports in a check run.
//
// A delivery only marks a pull request as due. One job at a time for each installation then reads
// each due pull request as it is now (read.go), turns that into the facts of package check (facts.go),
// judges it (verdict.go) and writes the run (run.go). So the order and number of deliveries do not matter.
package guard

import (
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
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/webhook"
)

const (
	// After this many failures in a row, a check does without the commits if GitHub still cannot deliver them.
	failuresBeforeLightRead = 3
	// It goes on asking for them for about a quarter of an hour.
	finalFullRead = 10
	// A check is given up after about half a minute of refusals, or three days of other failures.
	finalRefusal = 6
	finalFailure = 84
)

// Guard holds what the guard's jobs need.
type Guard struct {
	Store  *db.Store
	Access access.Gate
	Queue  *queue.Queue
	App    *ghapp.App
	Log    *slog.Logger
}

// place is a repository, with its answer and what the App may do there.
type place struct {
	installation db.Installation
	repository   db.Repository
	config       *vcsconfig.Config // nil without an answer
}

func (g *Guard) load(ctx context.Context, repositoryID int64) (p place, err error) {
	if p.repository, err = db.Optional(g.Store.Repository(ctx, repositoryID)); err != nil {
		return p, err
	}
	if p.installation, err = db.Optional(g.Store.Installation(ctx, p.repository.InstallationID)); err != nil {
		return p, err
	}
	p.config, err = g.Store.Config(ctx, repositoryID)
	return p, err
}

func (p place) canCheck() bool {
	return p.installation.CanCheck && !p.installation.Suspended && p.repository.RemovedAt == 0
}

func (p place) isGuarded() bool {
	return p.canCheck() && p.config != nil && p.config.Type == vcsconfig.Git &&
		p.config.Conventions.GuardMode() != vcsconfig.GuardOff
}

// Accept stores what a delivery calls for. It asks GitHub nothing.
func (g *Guard) Accept(ctx context.Context, event webhook.PullEvent) error {
	p, err := g.load(ctx, event.RepositoryID)
	switch {
	case err != nil || !p.canCheck():
		return err
	case event.MergeGroup: // even with the guard off, or the queue would wait for it
		return g.Queue.Add(ctx, job.MergeGroup(event))
	case !p.isGuarded(): // Only a failure from before is of concern, which a reopened pull request shows again.
		known, err := db.Optional(g.Store.PullRequest(ctx, event.RepositoryID, event.Number))
		if !known.Caught || known.HeadSha != "" && !event.Closed {
			return err
		}
		event.Outsider = ""
	case event.Button != "":
		return g.Queue.Add(ctx, job.Button(event))
	case event.Rerun:
		err = g.Store.RecheckCommit(ctx, db.Now(), event.RepositoryID, event.Commit)
	case event.Closed:
		if known, err := db.Optional(g.Store.PullRequest(ctx, event.RepositoryID, event.Number)); known.Number == 0 {
			return err
		}
	}
	if err == nil && event.Number != 0 {
		err = g.request(ctx, event.RepositoryID, event.Number, event.Outsider)
	}
	if err != nil {
		return err
	}
	return g.Queue.Add(context.WithoutCancel(ctx), job.Checks{InstallationID: p.installation.ID})
}

// Resume queues the installation's due checks, if it has any.
func (g *Guard) Resume(ctx context.Context, installationID int64) error {
	if next, err := db.Optional(g.Store.NextCheck(ctx, installationID, db.Now())); next.Number == 0 {
		return err
	}
	return g.Queue.Add(ctx, job.Checks{InstallationID: installationID})
}

func (g *Guard) request(ctx context.Context, repositoryID, number int64, outsider string) error {
	return g.Store.RequestCheck(ctx, db.RequestCheckParams{
		RepositoryID: repositoryID, Number: number, DueAt: db.Now(), Outsider: outsider,
	})
}

// WorkChecks checks an installation's due pull requests. GitHub takes one write a second, so
// working on several at once would gain nothing.
func (g *Guard) WorkChecks(ctx context.Context, j *river.Job[job.Checks]) error {
	step := func(ctx context.Context) (bool, error) { return g.checkNext(ctx, j.Args.InstallationID) }
	return g.Queue.TakeTurn(pacing.Background(ctx), j.JobRow, j.Args.InstallationID, step)
}

// checkNext checks the first pull request in line. One that fails goes back, and holds up no other.
func (g *Guard) checkNext(ctx context.Context, installationID int64) (more bool, err error) {
	row, err := db.Optional(g.Store.NextCheck(ctx, installationID, db.Now()))
	if err != nil || row.Number == 0 {
		return false, err
	} else if row.DueAt > db.Now() {
		return true, queue.RetryAfter(time.Until(row.DueAt.Time()))
	}
	next := db.ScheduleCheckParams{RepositoryID: row.RepositoryID, Number: row.Number, Requests: row.Requests}
	if next.DueAt, err = g.Access.NextCheck(ctx, installationID, row.Outsider); err != nil {
		return false, err
	}
	if next.DueAt == 0 {
		next.DueAt, err = g.check(ctx, row)
	}
	if err != nil && (pacing.IsWait(err) || ctx.Err() != nil) {
		return false, withoutNames(err)
	} else if err != nil {
		log := g.Log.With("installation", installationID, "repository", row.RepositoryID, "pull_request", row.Number,
			"error", withoutNames(err))
		if failures := row.Failures + 1; failures >= finalFailure || failures >= finalRefusal && failure.Denied(err) {
			log.Error("gave up checking a pull request")
		} else {
			log.Warn("could not check a pull request; will retry")
			next.Failures, next.DueAt = failures, db.Now().Add(min(time.Second<<min(row.Failures, 12), time.Hour))
		}
	}
	return true, g.Store.ScheduleCheck(ctx, next)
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
