package access

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/branchwise/branchwise/db"
)

// Each installation has three hourly allowances, so that one kind of outsider cannot use up another's.
const (
	strangers  = "strangers"  // questions about people with no tie to the repository or its owner
	colleagues = "colleagues" // questions about members and contributors
	checks     = "checks"     // checks of outsiders' pull requests
)

// A question is asking GitHub whether someone has write access. Only a no is counted.
const (
	questionsPerPerson = 3
	questionsForAll    = 100
	// With an allowance used up, this many more calls go on listing who does have write access.
	writerListCalls = 50
	// A colleague who was refused may be given access, and so is asked about again after this long.
	askAgainAfter = 5 * time.Minute
)

// A unit of a check is about one GraphQL point, of 5,000 or more.
const (
	unitsPerPerson = 60
	unitsForAll    = 600
)

// step is what to do about someone who claims write access.
type step int

const (
	askGitHub   step = iota
	listWriters      // and then ask only if they are among them
	ignore           // at no cost
)

// claimant is what is known, without a call, of someone who gave a command or pressed a button.
type claimant struct {
	login        string
	repositoryID int64
	associated   bool    // GitHub calls them a member, collaborator or contributor
	wroteIn      []int64 // the installation's repositories where they had write access
}

func (c claimant) allowance() string {
	if c.associated || len(c.wroteIn) > 0 {
		return colleagues
	}
	return strangers
}

func (c claimant) nextStep(lastHour []db.Outsider, now time.Time) step {
	var own, all int
	var listed, justAsked bool
	isStranger := c.allowance() == strangers
	for _, charge := range lastHour {
		here := charge.RepositoryID == c.repositoryID
		listed = listed || here && charge.Login == ""
		if charge.Allowance != c.allowance() {
			continue
		}
		// A colleague who lacks access to some repositories may well have it to this one.
		if all++; charge.Login == c.login && (here || isStranger) {
			own++
			justAsked = justAsked || charge.CheckedAt > db.At(now.Add(-askAgainAfter))
		}
	}
	switch {
	case slices.Contains(c.wroteIn, c.repositoryID):
		return askGitHub
	case own >= questionsPerPerson && (justAsked || isStranger):
		return ignore
	case all < questionsForAll:
		return askGitHub
	case all < questionsForAll+writerListCalls && !listed:
		return listWriters
	}
	return ignore
}

// NextCheck is when an outsider's pull request may next be checked. It is 0 for now, and for no outsider.
func (g Gate) NextCheck(ctx context.Context, installationID int64, outsider string) (db.Time, error) {
	if outsider == "" {
		return 0, nil
	}
	// GitHub shows a private member as an outsider.
	if wroteIn, err := g.Store.RepositoriesOfWriter(ctx, outsider, installationID); err != nil || len(wroteIn) > 0 {
		return 0, err
	}
	lastHour, err := g.Store.OutsidersSince(ctx, installationID, db.Now().Add(-time.Hour))
	own := 0
	for i, charge := range slices.DeleteFunc(lastHour, func(c db.Outsider) bool { return c.Allowance != checks }) {
		if charge.Login == outsider {
			own++
		}
		if own == unitsPerPerson || i+1 == unitsForAll {
			return charge.CheckedAt.Add(time.Hour), err
		}
	}
	return 0, err
}

// ChargeCheck counts what a check cost against the pull request's author, if that is an outsider.
func (g Gate) ChargeCheck(ctx context.Context, at Repository, outsider string, units int) error {
	if outsider == "" {
		return nil
	}
	return g.charge(ctx, at, checks, outsider, units)
}

func (g Gate) charge(ctx context.Context, at Repository, allowance, login string, units int) error {
	return g.Store.Transact(ctx, func(q *db.Queries) (err error) {
		for range units {
			err = cmp.Or(err, q.AddOutsider(ctx, db.AddOutsiderParams{
				InstallationID: at.InstallationID, RepositoryID: at.ID,
				Login: login, Allowance: allowance, CheckedAt: db.Now(),
			}))
		}
		return err
	})
}
