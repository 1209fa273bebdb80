package worker

import (
	"cmp"
	"context"
	"time"

	"github.com/google/go-github/v93/github"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/github/failure"
	"github.com/branchwise/branchwise/internal/server/access"
)

// readRepository finds the repository by its id. A stored name may have passed to another repository.
func (v *visit) readRepository(ctx context.Context) error {
	known := v.isInstalled(v.request.InstallationID)
	live, err := v.fetchRepository(ctx, v.request.InstallationID)
	if failure.TokenRefused(err) && v.row.ID != 0 && v.row.InstallationID != v.request.InstallationID {
		live, err = v.fetchRepository(ctx, v.row.InstallationID) // reinstalled since the event
	}
	if !known && err == nil {
		err = v.register(ctx, live)
	}
	switch gone := failure.KindOf(err) == failure.Gone; {
	case known && gone:
		return cmp.Or(v.Store.RemoveEach(ctx, v.installation.ID, []int64{v.row.ID}), errNothingToDo)
	case !known && (gone || failure.TokenRefused(err)):
		return errNothingToDo
	case err != nil:
		return err
	}
	v.repository = live
	if err := v.refreshDefaultHeldHere(ctx); err != nil {
		return err
	}
	before, now := v.row, v.rowFor(v.installation, live)
	v.row.FullName, v.row.PushedAt = now.FullName, now.PushedAt
	v.row.SkipReason, v.row.Watched = now.SkipReason, now.Watched
	v.github.DefaultBranch = live.GetDefaultBranch()
	v.github.Archived, v.github.IssuesOff = live.GetArchived(), !live.GetHasIssues()
	if v.row == before {
		return nil
	}
	return v.Store.UpdateRepository(ctx, db.UpdateRepositoryParams{
		ID: now.ID, FullName: now.FullName, PushedAt: now.PushedAt, SkipReason: now.SkipReason, Watched: now.Watched,
	})
}

// readRepositoryForCommenter is readRepository, but returns errNothingToDo unless the comment's author may answer.
func (v *visit) readRepositoryForCommenter(ctx context.Context) error {
	refresh := func() (access.Repository, error) {
		err := v.readRepository(ctx)
		return v.accessRepository(), err
	}
	allowed, err := v.Access.Admit(ctx, v.accessRepository(), v.request.Sender, v.request.Comment.Associated, refresh)
	if allowed || err != nil {
		return err
	}
	return errNothingToDo
}

func (v *visit) accessRepository() access.Repository {
	return access.Repository{
		InstallationID: v.request.InstallationID, ID: v.request.RepositoryID,
		Owner: v.owner(), Name: v.name(), REST: v.client.REST,
	}
}

// register stores a repository that no listing has brought us, or not under this installation.
// Being able to read a public one proves nothing, so GitHub is asked whose it is.
func (v *visit) register(ctx context.Context, repository *github.Repository) error {
	owner, name := repository.GetOwner().GetLogin(), repository.GetName()
	live, _, err := v.App.Client().Apps.GetRepositoryInstallation(ctx, owner, name)
	if err != nil || live.SuspendedAt != nil {
		return cmp.Or(err, errNothingToDo)
	}
	installation, err := v.saveInstallation(ctx, live)
	if err != nil {
		return err
	}
	if v.client, err = v.App.Installation(installation.ID); err != nil {
		return err
	}
	if err := v.Store.SaveRepository(ctx, v.rowFor(installation, repository)); err != nil {
		return err
	}
	return v.load(ctx)
}

func (v *visit) fetchRepository(ctx context.Context, installationID int64) (live *github.Repository, err error) {
	if v.client, err = v.App.Installation(installationID); err != nil {
		return nil, err
	}
	v.client.DropTokenFrom(v.installation.ListedAt.Time()) // another replica may have found new permissions
	live, _, err = v.client.REST.Repositories.GetByID(ctx, v.request.RepositoryID)
	if failure.KindOf(err) == failure.Gone {
		v.client.DropTokenFrom(time.Now()) // the token may be older than the repository
		live, _, err = v.client.REST.Repositories.GetByID(ctx, v.request.RepositoryID)
	}
	return live, while("read the repository", err)
}
