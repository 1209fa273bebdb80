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
	"github.com/branchwise/branchwise/internal/github/pacing"
	"github.com/branchwise/branchwise/internal/server/job"
	"github.com/branchwise/branchwise/internal/server/rollout"
)

const (
	pageSize = 100
	// Open issues are looked at this often, for a tick whose delivery was never made.
	recheckEvery = 12 * time.Hour
	// How far replicas' clocks may differ.
	clockSlack = time.Second
)

// workListing asks GitHub rather than trusting the delivery, whose list may be partial or out of date.
func (w *Worker) workListing(ctx context.Context, j *river.Job[job.Listing]) error {
	id := j.Args.InstallationID
	if j.Args.Delivery == "" {
		ctx = pacing.Background(ctx)
	}
	ctx, unlock, err := w.Locks.TryLock(ctx, fmt.Sprint("listing ", id))
	if err != nil {
		return err
	}
	defer unlock()

	known, err := db.Optional(w.Store.Installation(ctx, id))
	if err != nil {
		return err
	}
	// A burst of deliveries needs one listing, not one each.
	if known.ListedAt < db.At(j.CreatedAt).Add(clockSlack) {
		if active, err := w.list(ctx, id, j.CreatedAt); err != nil || !active {
			return err
		}
	}
	recheckAt := db.Now().Add(-recheckEvery)
	if j.Args.Recheck {
		recheckAt = db.At(j.CreatedAt)
		if err := w.Store.EndSetAside(ctx, id); err != nil { // permissions may be new
			return err
		}
	}
	if err := w.Store.RequestRecheck(ctx, recheckAt, id); err != nil {
		return err
	}
	return errors.Join(w.Queue.Add(ctx, job.VisitDue{InstallationID: id}), w.Guard.Resume(ctx, id))
}

func (w *Worker) list(ctx context.Context, id int64, askedAt time.Time) (active bool, err error) {
	began := db.Now()
	live, _, err := w.App.Client().Apps.GetInstallation(ctx, id)
	if failure.KindOf(err) == failure.Gone {
		return false, w.Store.RemoveInstallation(ctx, id)
	} else if err != nil {
		return false, fmt.Errorf("read the installation: %w", err)
	}
	installation, err := w.saveInstallation(ctx, live)
	if err != nil || installation.Suspended {
		return false, err
	}
	// The known repositories are read first, so that one that a command adds meanwhile isn't taken for removed.
	known, err := w.Store.RepositoryIDs(ctx, id)
	if err != nil {
		return false, err
	}
	listed, err := w.listRepositories(ctx, installation, askedAt)
	if err != nil {
		return false, fmt.Errorf("list repositories: %w", err)
	}
	removed := slices.DeleteFunc(known, func(id int64) bool { return listed[id] != "" })
	if err := w.Store.RemoveEach(ctx, id, removed); err != nil {
		return false, err
	}
	var holder int64
	for repositoryID, name := range listed {
		if mayHoldDefault(name) {
			holder = repositoryID
		}
	}
	switch isFirst, err := w.refreshAccountDefault(ctx, id, holder); {
	case err != nil:
		return false, err
	case isFirst: // With a default, more repositories are worth reading.
		return w.list(ctx, id, askedAt)
	}
	return true, w.Store.MarkListed(ctx, began, id)
}

// listRepositories stores the installation's repositories, and returns their names by id.
func (w *Worker) listRepositories(
	ctx context.Context, installation db.Installation, askedAt time.Time,
) (map[int64]string, error) {
	client, err := w.App.Installation(installation.ID)
	if err != nil {
		return nil, err
	}
	client.DropTokenFrom(askedAt)
	listed := map[int64]string{}
	for options, total := (github.ListOptions{PerPage: pageSize}), 0; ; {
		page, response, err := client.REST.Apps.ListRepos(ctx, &options)
		if err != nil {
			return nil, err
		}
		if page.GetTotalCount() < total {
			// A removal shifts the pages, so another repository could be missed and taken for removed.
			return nil, errors.New("the list changed while it was read")
		}
		total = page.GetTotalCount()
		err = w.Store.Transact(ctx, func(q *db.Queries) error {
			for _, repository := range page.Repositories {
				listed[repository.GetID()] = repository.GetName()
				if err := q.SaveRepository(ctx, w.rowFor(installation, repository)); err != nil {
					return err
				}
				// The count includes pull requests, so with none open the guard has nothing to list.
				if repository.OpenIssuesCount == nil || *repository.OpenIssuesCount > 0 {
					if err := q.RequestListing(ctx, db.Now(), repository.GetID()); err != nil {
						return err
					}
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		if options.Page = response.NextPage; options.Page == 0 {
			return listed, nil
		}
	}
}

func (w *Worker) saveInstallation(ctx context.Context, live *github.Installation) (db.Installation, error) {
	permissions := live.GetPermissions()
	return w.Store.SaveInstallation(ctx, db.SaveInstallationParams{
		ID:         live.GetID(),
		Account:    live.GetAccount().GetLogin(),
		HandPicked: live.GetRepositorySelection() == "selected",
		Suspended:  live.SuspendedAt != nil,
		CanPublish: permissions.GetContents() == "write" && permissions.GetPullRequests() == "write",
		CanCheck:   permissions.GetChecks() == "write",
		CanMove:    permissions.GetPullRequests() == "write",
	})
}

// rowFor is the row for a repository as GitHub describes it now.
func (w *Worker) rowFor(installation db.Installation, live *github.Repository) db.SaveRepositoryParams {
	stored := defaultOf(installation)
	skipReason, watched := w.Rollout.Judge(rollout.Repository{
		FullName: live.GetFullName(), Archived: live.GetArchived(), Fork: live.GetFork(),
		HasIssues: live.GetHasIssues(), PushedAt: live.GetPushedAt().Time, HandPicked: installation.HandPicked,
		HoldsDefault:      mayHoldDefault(live.GetName()) && stored.RepositoryID == live.GetID(),
		AccountHasDefault: stored.Answer != nil,
	}, time.Now())
	return db.SaveRepositoryParams{
		ID: live.GetID(), InstallationID: installation.ID, FullName: live.GetFullName(),
		PushedAt: db.At(live.GetPushedAt().Time), SkipReason: skipReason, Watched: watched,
	}
}
