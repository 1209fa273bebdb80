package guard

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/google/go-github/v93/github"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/github/failure"
	"github.com/branchwise/branchwise/internal/github/ghapp"
	"github.com/branchwise/branchwise/internal/github/pacing"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// site is a place, and the client that reaches it.
type site struct {
	*Guard
	place
	client      *ghapp.Installation
	owner, name string
}

func (g *Guard) open(ctx context.Context, repositoryID int64) (s site, err error) {
	s.Guard = g
	if s.place, err = g.load(ctx, repositoryID); err != nil || !s.canCheck() {
		return s, err
	}
	s.owner, s.name, _ = strings.Cut(s.repository.FullName, "/")
	if s.client, err = g.App.Installation(s.installation.ID); err == nil {
		s.client.DropTokenFrom(s.installation.ListedAt.Time()) // another replica may have found new permissions
	}
	return s, err
}

// findName asks for the repository by its id. A stored name may have passed to another repository.
func (s *site) findName(ctx context.Context) error {
	live, _, err := s.client.REST.Repositories.GetByID(ctx, s.repository.ID)
	s.owner, s.name = live.GetOwner().GetLogin(), live.GetName()
	return err
}

// check brings one pull request's run up to date. It returns when to check again, or 0.
func (g *Guard) check(ctx context.Context, row db.PullRequest) (again db.Time, err error) {
	s, err := g.open(ctx, row.RepositoryID)
	if err != nil || !s.canCheck() {
		return 0, err
	}
	before, err := verdictOf(row)
	if err != nil || !s.isGuarded() && !mayShowAMiss(row, before) {
		return 0, err
	}
	var lines []string
	if s.isGuarded() {
		lines = linesOf(*s.config)
	}
	f, err := s.read(ctx, row, lines)
	if err == nil {
		return s.report(ctx, row, f, before)
	}
	if pacing.IsWait(err) || row.Failures < failuresBeforeLightRead {
		return 0, err
	}
	f, lightErr := s.read(ctx, row, nil)
	if lightErr == nil {
		_, lightErr = s.report(ctx, row, f, before)
	}
	if lightErr != nil || row.Failures >= finalFullRead {
		return 0, lightErr
	}
	return 0, err
}

// mayShowAMiss reports whether the run on a pull request could be one that must go with the guard.
func mayShowAMiss(row db.PullRequest, last verdict) bool {
	if row.HeadSha == "" { // It was closed, and has its last run again if it is reopened.
		return row.Caught
	}
	return last.Conclusion != passed || row.Shown == ""
}

// report stores and shows the verdict on what was read.
func (s *site) report(ctx context.Context, row db.PullRequest, f *facts, before verdict) (again db.Time, err error) {
	if !f.isOpen() {
		return 0, s.close(ctx, row, before, f.pull)
	}
	now := switchedOff
	if s.isGuarded() {
		if now, again, err = s.judgeAndMove(ctx, &row, f, before.Move); err != nil {
			return 0, err
		}
	}
	if err := s.save(ctx, &row, f.pull.HeadRefOid, now); err != nil {
		return 0, err
	}
	if err := s.requestSiblings(ctx, row, f); err != nil {
		return 0, err
	}
	return again, s.show(ctx, row.HeadSha)
}

// read makes two queries at most. An outsider is charged for the first, and for each list in the second.
func (s *site) read(ctx context.Context, row db.PullRequest, lines []string) (_ *facts, err error) {
	cost := 1
	defer func() {
		if !pacing.IsWait(err) {
			err = cmp.Or(err, s.Access.ChargeCheck(ctx, s.accessRepository(), row.Outsider, cost))
		}
	}()
	head := fmt.Sprintf("refs/pull/%d/head", row.Number)
	r := reader{s.client.GraphQL(s.owner, s.name), s.repository.ID, row.Number, head}
	f, err := r.readPullRequest(ctx, lines)
	if errors.Is(err, errOtherRepository) {
		if err := s.findName(ctx); err != nil {
			return nil, err
		}
		r.api.Owner, r.api.Name = s.owner, s.name
		f, err = r.readPullRequest(ctx, lines)
	}
	if err != nil || len(lines) == 0 || !f.isOpen() {
		return f, err
	}
	comparisons, histories := f.wanted(*s.config)
	cost += len(comparisons) + len(histories)
	return f, r.readMore(ctx, f, comparisons, histories)
}

// judgeAndMove moves the base where a person or the answer asks for that, and judges the result.
// A move that must wait for its turn holds up no run: again says when to come back for it.
func (s *site) judgeAndMove(
	ctx context.Context, row *db.PullRequest, f *facts, last move,
) (v verdict, again db.Time, err error) {
	base := f.pull.BaseRefName
	row.Moved = row.Moved || last.To == base && last.Refused == "" // The reply to our move may have been lost.
	v, why := judge(s.place, *row, f, base, last)
	// A base that anyone has changed, the App included, is never moved again unasked.
	byItself := s.config.Conventions.GuardMode() == vcsconfig.GuardMove && v.baseFails &&
		!row.Moved && len(f.pull.BaseChanges.Nodes) == 0
	if v.Movable && (byItself || row.MoveAsked == v.externalID(row.Number)) {
		attempt := v
		attempt.Move = move{From: base, To: v.RightBase, Why: why}
		if err := s.save(ctx, row, f.pull.HeadRefOid, attempt); err != nil {
			return v, 0, err
		}
		change := &github.PullRequest{Base: &github.PullRequestBranch{Ref: &v.RightBase}}
		_, _, err := s.client.REST.PullRequests.Edit(ctx, s.owner, s.name, int(row.Number), change)
		if wait, waiting := errors.AsType[*pacing.Wait](err); waiting {
			return v, db.At(wait.Until), nil
		}
		switch {
		case err == nil:
			base, row.Moved = v.RightBase, true
			s.Log.Info("moved a pull request", "repository", row.RepositoryID, "pull_request", row.Number)
		case failure.Status(err) == http.StatusUnprocessableEntity, failure.Denied(err) && s.client.HasWarmToken():
			attempt.Move.Refused = f.pull.HeadRefOid
		default:
			return v, 0, err
		}
		v, _ = judge(s.place, *row, f, base, attempt.Move)
	}
	if row.MoveAsked != "" {
		err = s.Store.SetMoveAsked(ctx, "", row.RepositoryID, row.Number)
	}
	return v, 0, err
}

// save stores a verdict on a commit. Others that shared the run on the pull request's former commit are due again.
func (s *site) save(ctx context.Context, row *db.PullRequest, head string, v verdict) error {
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
	return s.Store.Transact(ctx, func(q *db.Queries) error {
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
		return q.RecheckCommit(ctx, db.Now(), row.RepositoryID, former)
	})
}

// close counts a pull request that was merged in spite of its failure as an override.
func (s *site) close(ctx context.Context, row db.PullRequest, last verdict, pull *pullRequest) error {
	// It may have been mended just before the merge, with no check in between.
	unchanged := pull.BaseRefName == last.Base && (last.RightBase != "" || pull.HeadRefOid == row.HeadSha)
	if pull.State == "MERGED" && last.Conclusion == failed && unchanged {
		if err := s.noteOverride(ctx, row, last); err != nil {
			return err
		}
	}
	return s.save(ctx, &row, "", verdict{})
}

// requestSiblings makes sure that a pull request from before the answer does not just inherit another's success.
func (s *site) requestSiblings(ctx context.Context, row db.PullRequest, f *facts) error {
	for _, number := range f.siblings(row.RepositoryID) {
		known, err := db.Optional(s.Store.PullRequest(ctx, row.RepositoryID, number))
		if err == nil && known.Number == 0 {
			err = s.request(ctx, row.RepositoryID, number, row.Outsider)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
