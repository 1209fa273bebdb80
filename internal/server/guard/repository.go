package guard

import (
	"context"
	"strings"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/github/ghapp"
	"github.com/branchwise/branchwise/internal/github/graphql"
	"github.com/branchwise/branchwise/internal/server/access"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// repoState is a repository, with its answer and what the App may do there.
type repoState struct {
	installation db.Installation
	repository   db.Repository
	config       *vcsconfig.Config // nil without an answer
}

func (g *Guard) load(ctx context.Context, repositoryID int64) (s repoState, err error) {
	if s.repository, err = db.Optional(g.Store.Repository(ctx, repositoryID)); err != nil {
		return s, err
	}
	if s.installation, err = db.Optional(g.Store.Installation(ctx, s.repository.InstallationID)); err != nil {
		return s, err
	}
	s.config, err = g.Store.Config(ctx, repositoryID)
	return s, err
}

// IsOn reports whether an answer, which may be nil, asks for pull requests to be checked.
func IsOn(config *vcsconfig.Config) bool {
	return config != nil && config.Type == vcsconfig.Git && config.Conventions.GuardMode() != vcsconfig.GuardOff
}

func (s repoState) canCheck() bool {
	return s.installation.CanCheck && !s.installation.Suspended && s.repository.RemovedAt == 0
}

// expectsRuns reports whether the check may be required here. That is still so after an answer that nobody here
// switched off has ended, as an account's default can.
func (s repoState) expectsRuns() bool { return IsOn(s.config) || s.repository.GuardLapsed }

// wantsRun includes, with the guard off, a pull request that has had a run, as that run would be out of date.
func (s repoState) wantsRun(row db.PullRequest) bool {
	return s.canCheck() && (s.expectsRuns() || row.Checked || row.Verdict != "")
}

// basis is a digest of all that a verdict depends on, and that a listing shows.
func (s repoState) basis(head, base, title string) string {
	return digest(s.config, s.installation.CanMove, head, base, title)
}

// repoClient is a repoState, and the client that reaches the repository.
type repoClient struct {
	*Guard
	repoState
	client      *ghapp.Installation
	owner, name string
}

func (g *Guard) open(ctx context.Context, repositoryID int64) (c repoClient, err error) {
	c.Guard = g
	if c.repoState, err = g.load(ctx, repositoryID); err != nil || !c.canCheck() {
		return c, err
	}
	c.owner, c.name, _ = strings.Cut(c.repository.FullName, "/")
	if c.client, err = g.App.Installation(c.installation.ID); err == nil {
		c.client.DropTokenFrom(c.installation.ListedAt.Time()) // Another replica may have found new permissions.
	}
	return c, err
}

// findName asks for the repository by its id. A stored name may have passed to another repository.
func (c *repoClient) findName(ctx context.Context) error {
	live, _, err := c.client.REST.Repositories.GetByID(ctx, c.repository.ID)
	c.owner, c.name = live.GetOwner().GetLogin(), live.GetName()
	return err
}

func (c *repoClient) api() graphql.Repository { return c.client.GraphQL(c.owner, c.name) }

func (c *repoClient) accessRepository() access.Repository {
	return access.Repository{
		InstallationID: c.installation.ID, ID: c.repository.ID, Owner: c.owner, Name: c.name, REST: c.client.REST,
	}
}
