// Package access finds out who has write access, and rations the calls that people without it can cause.
// Anyone can comment on a public repository, or open pull requests there and push to them without end.
package access

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/google/go-github/v93/github"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/github/failure"
	"github.com/branchwise/branchwise/internal/webhook"
)

// Gate holds what the questions and the rations need.
type Gate struct {
	Store *db.Store
	Locks *db.Locks
	Log   *slog.Logger
}

// Repository is where a person acted. Its name is empty while the repository is unknown.
type Repository struct {
	InstallationID, ID int64
	Owner, Name        string
	REST               *github.Client
}

// Admit is HasWriteAccess within the ration: it makes no call once outsiders have had their share.
// A stored name may have passed to another repository, so the question goes to the one that refresh gives.
func (g Gate) Admit(
	ctx context.Context, stored Repository, person webhook.Person, associated bool, refresh func() (Repository, error),
) (allowed bool, err error) {
	who := claimant{login: person.Login, repositoryID: stored.ID, associated: associated}
	if who.wroteIn, err = g.Store.RepositoriesOfWriter(ctx, who.login, stored.InstallationID); err != nil {
		return false, err
	}
	if who.allowance() == strangers { // One question at a time, or comments in many repositories would all pass.
		_, unlock, err := g.Locks.LockSoon(ctx, fmt.Sprint("commenter ", stored.InstallationID, who.login))
		if err != nil {
			return false, err
		}
		defer unlock()
	}
	lastHour, err := g.Store.OutsidersSince(ctx, stored.InstallationID, db.Now().Add(-time.Hour))
	if err != nil {
		return false, err
	}
	next := who.nextStep(lastHour, time.Now())
	if next == listWriters && stored.Name != "" {
		if writers, err := g.readWriters(ctx, stored, who.allowance()); err != nil {
			return false, fmt.Errorf("list the collaborators: %w", err)
		} else if slices.Contains(writers, who.login) {
			next = askGitHub
		}
	}
	if next != askGitHub {
		g.Log.Info("ignored someone unchecked: outsiders have had their share of this hour's calls")
		return false, nil
	}
	live, err := refresh()
	if err != nil {
		return false, err
	}
	if allowed, err = g.HasWriteAccess(ctx, live, person); allowed || err != nil {
		return allowed, err
	}
	return false, g.charge(ctx, stored, who.allowance(), who.login, 1)
}

// readWriters notes who has write access, so that they are served however many outsiders there are.
func (g Gate) readWriters(ctx context.Context, at Repository, allowance string) (logins []string, err error) {
	const maxPages = 5
	options := &github.ListCollaboratorsOptions{ListOptions: github.ListOptions{Page: 1, PerPage: 100}}
	for options.Page != 0 && options.Page <= maxPages {
		people, response, err := at.REST.Repositories.ListCollaborators(ctx, at.Owner, at.Name, options)
		if err != nil && !failure.Refused(err) {
			return nil, err
		}
		for _, person := range people {
			if person.GetPermissions().GetPush() {
				logins = append(logins, person.GetLogin())
			}
		}
		if err := g.charge(ctx, at, allowance, "", 1); err != nil {
			return nil, err
		}
		options.Page = response.NextPage
	}
	return logins, g.Store.Transact(ctx, func(q *db.Queries) (err error) {
		for _, login := range logins {
			err = cmp.Or(err, q.AddWriter(ctx, at.ID, login))
		}
		return err
	})
}

// HasWriteAccess asks GitHub, as being able to edit an issue or being a member proves no write access.
func (g Gate) HasWriteAccess(ctx context.Context, at Repository, person webhook.Person) (bool, error) {
	if person.Bot || person.Login == "" {
		return false, nil
	}
	level, _, err := at.REST.Repositories.GetPermissionLevel(ctx, at.Owner, at.Name, person.Login)
	if err != nil && failure.KindOf(err) != failure.Gone {
		return false, err
	}
	if level.GetPermission() == "admin" || level.GetPermission() == "write" {
		return true, g.Store.AddWriter(ctx, at.ID, person.Login)
	}
	g.Log.Info("ignored someone without write access")
	return false, g.Store.RemoveWriter(ctx, at.ID, person.Login)
}
