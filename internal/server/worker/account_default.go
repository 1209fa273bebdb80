package worker

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/dialogue"
	"github.com/branchwise/branchwise/internal/github/failure"
	"github.com/branchwise/branchwise/internal/server/job"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// accountDefault is what an account's .github repository says. It is stored as JSON, so the names are a format.
type accountDefault struct {
	RepositoryID int64                    `json:"repository_id"`
	Answer       *dialogue.AccountDefault `json:"answer,omitempty"` // the last valid one
	Problem      string                   `json:"problem,omitempty"`
}

func defaultOf(installation db.Installation) (stored accountDefault) {
	_ = json.Unmarshal([]byte(installation.AccountDefault), &stored) // it is empty where there is none
	return stored
}

// defaultID tells one state of an account's default from another. It is empty for none.
func defaultID(installation db.Installation) string {
	if installation.AccountDefault == "" {
		return ""
	}
	return digest(installation.AccountDefault)
}

func mayHoldDefault(name string) bool { return strings.EqualFold(name, ".github") }

// refreshAccountDefault reads the default from the given repository, or with 0 finds that there is none.
// If it has changed, the account's repositories are judged again. isFirst means that there was none before.
func (w *Worker) refreshAccountDefault(
	ctx context.Context, installationID, repositoryID int64,
) (isFirst bool, _ error) {
	ctx, unlock, err := w.Locks.LockSoon(ctx, fmt.Sprint("account default ", installationID))
	if err != nil {
		return false, err
	}
	defer unlock()
	installation, err := db.Optional(w.Store.Installation(ctx, installationID))
	if err != nil {
		return false, err
	}
	var found accountDefault
	var readErr error
	if repositoryID != 0 {
		found, readErr = w.readAccountDefault(ctx, installation, repositoryID)
	}
	var text []byte
	if found != (accountDefault{}) {
		if text, err = json.Marshal(found); err != nil {
			return false, err
		}
	}
	readErr = new(repoState).withoutNames(while("read the account's default", readErr))
	if string(text) == installation.AccountDefault {
		return false, readErr
	}
	if err := w.Store.SaveAccountDefault(ctx, string(text), installationID); err != nil {
		return false, err
	}
	w.Log.Info("the account's default changed", "installation", installationID, "in_force", found.Answer != nil)
	isFirst = found.Answer != nil && defaultOf(installation).Answer == nil
	return isFirst, cmp.Or(w.Queue.Add(ctx, job.VisitDue{InstallationID: installationID}), readErr)
}

// readAccountDefault gives what is to be stored even when it fails. The last valid default stands
// while its file cannot be read or has a mistake, but it turns private with its repository.
func (w *Worker) readAccountDefault(
	ctx context.Context, installation db.Installation, repositoryID int64,
) (accountDefault, error) {
	kept := defaultOf(installation)
	client, err := w.App.Installation(installation.ID)
	if err != nil {
		return kept, err
	}
	live, _, err := client.REST.Repositories.GetByID(ctx, repositoryID)
	if failure.KindOf(err) == failure.Gone || err == nil && !mayHoldDefault(live.GetName()) {
		return accountDefault{}, nil
	} else if err != nil {
		return kept, err
	}
	if kept.RepositoryID != repositoryID {
		kept = accountDefault{}
	} else if kept.Answer != nil {
		kept.Answer.Repository, kept.Answer.Private = live.GetFullName(), live.GetPrivate()
	}
	for _, path := range []string{vcsconfig.Path, vcsconfig.PathWithoutGit} {
		config, err := readDefaultFile(ctx, client.REST, live, path)
		if invalid, ok := errors.AsType[*vcsconfig.Error](err); ok {
			return accountDefault{repositoryID, kept.Answer, path + ": " + invalid.Error()}, nil
		}
		switch {
		case failure.Refused(err):
			return kept, nil // A missing permission must not hold up the listing. The visits report it.
		case err != nil:
			return kept, err
		case config.DefaultForAccount:
			answer := dialogue.AccountDefault{
				Config: config, Repository: live.GetFullName(), Private: live.GetPrivate(),
			}
			if !answer.CanBeInherited() {
				problem := fmt.Sprint("history can only agree with one of ", workflow.Standard)
				return accountDefault{RepositoryID: repositoryID, Problem: problem}, nil
			}
			return accountDefault{RepositoryID: repositoryID, Answer: &answer}, nil
		}
	}
	return accountDefault{}, nil
}

// readDefaultFile gives the zero config for a file that is absent, is not meant as a default, or is another account's.
func readDefaultFile(
	ctx context.Context, rest *github.Client, repository *github.Repository, path string,
) (none vcsconfig.Config, _ error) {
	owner, name := repository.GetOwner().GetLogin(), repository.GetName()
	file, _, _, err := rest.Repositories.GetContents(ctx, owner, name, path, nil)
	if failure.KindOf(err) == failure.Gone || failure.Status(err) == http.StatusConflict || err == nil && file == nil {
		return none, nil
	} else if err != nil {
		return none, err
	}
	content, _ := file.GetContent() // One that is too large to be sent is no config.
	config, err := vcsconfig.Parse([]byte(content))
	if err != nil && !strings.Contains(workflow.Letters(content), "foraccount") {
		return none, nil
	}
	if !config.DefaultForAccount || !repository.GetFork() && repository.GetTemplateRepository() == nil {
		return config, err
	}
	last, err := lastChange(ctx, rest, repository, path)
	if err != nil || isInherited(config, last, repository) {
		return none, err
	}
	return config, nil
}

// refreshDefaultHeldHere follows a push to the .github repository, its renaming or its turning private.
func (v *visit) refreshDefaultHeldHere(ctx context.Context) error {
	if v.request.ForPerson() || !mayHoldDefault(v.repository.GetName()) && !v.holdsDefault() {
		return nil
	}
	isFirst, err := v.refreshAccountDefault(ctx, v.installation.ID, v.row.ID)
	if isFirst { // With a default, more repositories are worth reading.
		err = cmp.Or(err, v.Queue.Add(ctx, job.Listing{InstallationID: v.installation.ID}))
	}
	return cmp.Or(err, v.reloadInstallation(ctx))
}

func (v *visit) reloadInstallation(ctx context.Context) error {
	installation, err := v.Store.Installation(ctx, v.installation.ID)
	if err == nil {
		v.installation = installation
	}
	return err
}

// judgeAgain holds some repositories against a default that has changed. It calls GitHub for none,
// so what is served follows at once. The issues follow when their repositories come due.
func (s *dueVisits) judgeAgain(ctx context.Context, installation db.Installation) (more bool, err error) {
	ids, err := s.Store.UnjudgedRepositories(ctx, installation.ID, defaultID(installation))
	for _, id := range ids {
		request := job.Visit{InstallationID: installation.ID, RepositoryID: id}
		err = errors.Join(err, s.visit(ctx, request, 0, func(_ context.Context, v *visit) error {
			if v.judgeByDefault(time.Now()) {
				v.row.IssueSeenAt = 0
				v.returnUnusedPlace()
			}
			return nil
		}))
	}
	return len(ids) > 0, err
}
