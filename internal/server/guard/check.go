package guard

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/github/pacing"
)

// If GitHub keeps failing to deliver the commits, the run says so and blocks nothing. That takes this many failures
// in a row: a few seconds, or a quarter of an hour for a head that GitHub cannot compare yet.
const (
	failuresBeforeLightRead = 3
	failuresForALateHead    = 10
)

// check brings one pull request's run up to date. It returns when to check again, or 0.
func (g *Guard) check(ctx context.Context, row db.PullRequest) (again db.Time, err error) {
	c, err := g.open(ctx, row.RepositoryID)
	if err != nil || !c.wantsRun(row) {
		return 0, err
	}
	var lines []string
	if IsOn(c.config) {
		lines = linesOf(*c.config)
	}
	f, err := c.read(ctx, row, lines)
	switch {
	case err == nil:
		return c.report(ctx, row, f)
	case pacing.IsWait(err), row.Failures < failuresBeforeLightRead,
		errors.Is(err, errPushedMeanwhile) && row.Failures < failuresForALateHead:
		return 0, err
	}
	f, lightErr := c.read(ctx, row, nil)
	if lightErr == nil {
		_, lightErr = c.report(ctx, row, f)
	}
	return 0, cmp.Or(lightErr, err)
}

// report stores and shows the verdict on what was read.
func (c *repoClient) report(ctx context.Context, row db.PullRequest, f *facts) (again db.Time, err error) {
	before, err := verdictOf(row)
	if err != nil {
		return 0, err
	} else if !f.isOpen() {
		return 0, c.close(ctx, row, before, f.pull)
	}
	var others int64
	if row.HeadSha != f.pull.HeadRefOid { // Others with this head may have no verdict yet, or have closed unannounced.
		if others, err = c.Store.RecheckCommit(ctx, db.Now(), row.RepositoryID, f.pull.HeadRefOid); err != nil {
			return 0, err
		}
	}
	now, again := c.notChecked(f.pull), c.awaitHead(row, f)
	if IsOn(c.config) {
		if now, again, err = c.judgeAndMove(ctx, &row, f, before.Move); err != nil {
			return 0, err
		}
	}
	if err := c.save(ctx, &row, f.pull.HeadRefOid, now); err != nil {
		return 0, err
	}
	if others > 0 { // The run that they share is written once those have been checked.
		return db.Now() + 1, nil
	}
	return again, c.show(ctx, row.HeadSha)
}

// awaitHead says when to look again for a push that was delivered, and that the pull request does not show. It is 0
// if there is none, or if it is so long ago that a later push must have replaced it.
func (c *repoClient) awaitHead(row db.PullRequest, f *facts) db.Time {
	waited := time.Since(row.PushedAt.Time())
	if row.ExpectedSha == "" || row.ExpectedSha == f.pull.HeadRefOid || waited >= c.HeadLag {
		return 0
	}
	return db.Now().Add(max(waited, time.Second))
}

// read makes two queries at most, if the head is the expected one. An outsider is charged for the first, and for each
// list in the second.
func (c *repoClient) read(ctx context.Context, row db.PullRequest, lines []string) (_ *facts, err error) {
	cost := 1
	defer func() {
		if !pacing.IsWait(err) {
			err = cmp.Or(err, c.Access.ChargeCheck(ctx, c.accessRepository(), row.Outsider, cost))
		}
	}()
	pullRef := fmt.Sprintf("refs/pull/%d/head", row.Number)
	r := reader{c.api(), c.repository.ID, row.Number, cmp.Or(row.ExpectedSha, row.HeadSha, pullRef)}
	f, err := r.readPullRequest(ctx, lines)
	if errors.Is(err, errOtherRepository) {
		if err := c.findName(ctx); err != nil {
			return nil, err
		}
		r.api = c.api()
		f, err = r.readPullRequest(ctx, lines)
	}
	if errors.Is(err, errPushedMeanwhile) && r.head != f.pull.HeadRefOid {
		r.head = f.pull.HeadRefOid
		f, err = r.readPullRequest(ctx, lines)
	}
	if errors.Is(err, errPushedMeanwhile) && f.pull.IsCrossRepository {
		r.head = pullRef // A fork's commit may be known only by this ref.
		f, err = r.readPullRequest(ctx, lines)
	}
	if err != nil || len(lines) == 0 || !f.isOpen() {
		return f, err
	}
	lists, err := r.gather(ctx, c.client.REST, *c.config, f)
	cost += lists
	return f, err
}

// save stores a verdict on a commit. Others that shared the run on the pull request's former commit are due again.
func (c *repoClient) save(ctx context.Context, row *db.PullRequest, head string, v verdict) error {
	next := db.SaveVerdictParams{
		RepositoryID: row.RepositoryID, Number: row.Number, HeadSha: head,
		Checked: row.Checked || v.Base != "", Caught: row.Caught || v.Conclusion == failed, Moved: row.Moved,
	}
	if head != "" {
		encoded, _ := json.Marshal(v) // only text and flags
		next.Verdict = string(encoded)
	}
	former := row.HeadSha
	row.HeadSha, row.Checked, row.Caught = head, next.Checked, next.Caught
	return c.Store.Transact(ctx, func(q *db.Queries) error {
		if former == head {
			return q.SaveVerdict(ctx, next)
		}
		// Whatever was shown for it, it is not known what its new commit shows.
		if err := cmp.Or(q.SaveVerdict(ctx, next), q.ForgetShown(ctx, row.RepositoryID, row.Number)); err != nil {
			return err
		}
		if former == "" {
			return nil
		}
		_, err := q.RecheckCommit(ctx, db.Now(), row.RepositoryID, former)
		return err
	})
}

// close counts a pull request that was merged in spite of its failure as an override.
func (c *repoClient) close(ctx context.Context, row db.PullRequest, last verdict, pull *pullRequest) error {
	// It may have been mended just before the merge, with no check in between.
	unchanged := pull.BaseRefName == last.Base && (last.RightBase != "" || pull.HeadRefOid == row.HeadSha)
	if pull.State == "MERGED" && last.Conclusion == failed && unchanged {
		if err := c.noteOverride(ctx, row, last); err != nil {
			return err
		}
	}
	return c.save(ctx, &row, "", verdict{})
}
