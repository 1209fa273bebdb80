package guard

import (
	"context"
	"strings"
	"time"

	"github.com/riverqueue/river"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/dialogue"
	"github.com/branchwise/branchwise/internal/server/access"
	"github.com/branchwise/branchwise/internal/server/job"
	"github.com/branchwise/branchwise/internal/webhook"
)

// A rule is asked about once this many pull requests have overridden it within overridesLast.
const (
	overridesToAsk = 3
	overridesLast  = 90 * 24 * time.Hour
)

// WorkButton stores what a press asks for, if the person may ask it. The next check does the rest.
func (g *Guard) WorkButton(ctx context.Context, j *river.Job[job.Button]) error {
	press := j.Args
	c, err := g.open(ctx, press.RepositoryID)
	if err != nil || !c.canCheck() || !IsOn(c.config) {
		return err
	}
	row, err := db.Optional(g.Store.PullRequest(ctx, press.RepositoryID, press.Number))
	if err != nil || row.Verdict == "" {
		return err
	}
	last, err := verdictOf(row)
	if err != nil || last.externalID(row.Number) != press.RunID {
		return err // The run spoke of another base, rule or fault than those that stand now.
	}
	if press.Button != moveButton || press.Sender.Login != last.Author {
		if allowed, err := c.hasWriteAccess(ctx, press.Sender); err != nil || !allowed {
			return withoutNames(err)
		}
		row.Outsider = ""
	}
	switch press.Button {
	case moveButton:
		err = g.Store.SetMoveAsked(ctx, press.RunID, row.RepositoryID, row.Number)
	case acceptButton:
		err = c.accept(ctx, row, last, press.Sender.Login)
	}
	if err != nil {
		return err
	}
	if err := g.Store.RequestCheck(ctx, db.RequestCheckParams{
		RepositoryID: row.RepositoryID, Number: row.Number, DueAt: db.Now(), Outsider: row.Outsider,
	}); err != nil {
		return err
	}
	return g.Queue.Add(ctx, job.Checks{InstallationID: c.installation.ID})
}

// hasWriteAccess is rationed as for a colleague, since GitHub shows the buttons to nobody else.
func (c *repoClient) hasWriteAccess(ctx context.Context, person webhook.Person) (bool, error) {
	return c.Access.Admit(ctx, c.accessRepository(), person, true, func() (access.Repository, error) {
		err := c.findName(ctx)
		return c.accessRepository(), err
	})
}

func (c *repoClient) accept(ctx context.Context, row db.PullRequest, last verdict, by string) error {
	err := c.Store.AcceptPullRequest(ctx, db.AcceptPullRequestParams{
		RepositoryID: row.RepositoryID, Number: row.Number, AcceptedBase: last.Base, AcceptedBy: by,
		AcceptedFaults: strings.Join(last.Faults, " "),
	})
	if err != nil {
		return err
	}
	return c.noteOverride(ctx, row, last)
}

// noteOverride has the dialogue told when maintainers keep going against one rule. The dialogue asks only once.
func (c *repoClient) noteOverride(ctx context.Context, row db.PullRequest, last verdict) error {
	err := c.Store.SetOverridden(ctx, db.SetOverriddenParams{
		RepositoryID: row.RepositoryID, Number: row.Number, Overridden: last.rule(), OverriddenAt: db.Now(),
	})
	if err != nil {
		return err
	}
	count, err := c.Store.CountOverridden(ctx, row.RepositoryID, last.rule(), db.Now().Add(-overridesLast))
	if err != nil || count < overridesToAsk {
		return err
	}
	visit := job.Visit{InstallationID: c.installation.ID, RepositoryID: row.RepositoryID}
	visit.Overridden = &dialogue.Override{Base: last.Base, RightBase: last.RightBase, Count: int(count)}
	return c.Queue.Add(ctx, visit)
}
