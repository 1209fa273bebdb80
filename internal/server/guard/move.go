package guard

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/google/go-github/v93/github"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/agents/check"
	"github.com/branchwise/branchwise/internal/github/failure"
	"github.com/branchwise/branchwise/internal/github/pacing"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// move is the App's latest attempt to change the base. It is stored before it is sent.
type move struct {
	From    string `json:"from"`
	To      string `json:"to"`
	Why     string `json:"why"`
	Rules   string `json:"rules,omitempty"`   // a digest of the rules that Why speaks of
	Refused string `json:"refused,omitempty"` // the commit for which GitHub would not do it
}

func (m move) ledTo(base string) bool { return m.To == base && m.Refused == "" }

func (m move) describe(config vcsconfig.Config) string {
	text := fmt.Sprintf("**Branchwise moved this pull request from %s to %s.**", phrase.Code(m.From), phrase.Code(m.To))
	if m.Rules != digest(config.Conventions) {
		return text
	}
	return text + " It had found: " + m.Why +
		" The diff holds only the author's commits. If the old base was meant, move it back: it will stay there."
}

// moveOptions says how a pull request on a wrong base can be moved.
type moveOptions struct {
	byButton, unasked bool
	note              string // why not, where people need to know
}

func (s repoState) moveOptions(row db.PullRequest, f *facts, wrong check.Finding, last move) moveOptions {
	right := phrase.Code(wrong.RightBase)
	options, whyNot := moveOptions{}, ""
	switch {
	case wrong.RightBase == "":
		whyNot = "the rules name no base for it."
	case slices.Contains(f.pull.missingBranches, wrong.RightBase):
		return moveOptions{note: right + " does not exist yet. Ask a maintainer to create it first."}
	case f.pull.inStack:
		return moveOptions{note: "This pull request is part of a stack, so GitHub lets nobody change its base. " +
			"Take it out of the stack first."}
	case !wrong.NeedsRebase && f.startsOnEditedMerge(wrong.RightBase):
		return moveOptions{note: "The branch starts at a merge whose changes would show in its diff there, " +
			"so rebase it onto " + right + " first."}
	case last.To == wrong.RightBase && last.Refused == f.pull.HeadRefOid:
		return moveOptions{note: "GitHub refused to let Branchwise move it. There may be another pull request " +
			"from this branch to that base, or this one may be part of a stack."}
	case wrong.NeedsRebase || !f.staysOwnOn(wrong.RightBase):
		whyNot = "on " + right + " it might hold more than its author's commits, so it needs a rebase."
	case !s.installation.CanMove:
		whyNot = "the App lacks the permission Pull requests: write."
	case !wrong.Fails:
		options.byButton, whyNot = true, "its base is only a warning."
	case row.Moved || len(f.pull.BaseChanges.Nodes) > 0:
		options.byButton, whyNot = true, "its base has been changed before, and that may have been meant."
	default:
		options.byButton = true
	}
	if s.config.Conventions.GuardMode() == vcsconfig.GuardMove {
		if options.unasked = whyNot == ""; !options.unasked {
			options.note = "Branchwise did not move this pull request by itself: " + whyNot
		}
	}
	return options
}

// judgeAndMove moves the base where a person or the answer asks for that, and judges the result.
// A move that must wait for its turn holds up no run: again says when to come back for it.
func (c *repoClient) judgeAndMove(
	ctx context.Context, row *db.PullRequest, f *facts, last move,
) (v verdict, again db.Time, err error) {
	base := f.pull.BaseRefName
	row.Moved = row.Moved || last.ledTo(base) // The reply to our move may have been lost.
	v = c.judge(*row, f, base, last)
	if again = c.awaitHead(*row, f); again != 0 { // The commits that it would move with are not known yet.
		return v, again, nil
	}
	if v.Movable && (v.movesUnasked || row.MoveAsked == v.externalID(row.Number)) {
		attempt := v
		attempt.Basis = ""
		attempt.Move = move{From: base, To: v.RightBase, Why: v.whyWrong, Rules: digest(c.config.Conventions)}
		if err := c.save(ctx, row, f.pull.HeadRefOid, attempt); err != nil {
			return v, 0, err
		}
		change := &github.PullRequest{Base: &github.PullRequestBranch{Ref: &v.RightBase}}
		_, _, err := c.client.REST.PullRequests.Edit(ctx, c.owner, c.name, int(row.Number), change)
		if wait, waiting := errors.AsType[*pacing.Wait](err); waiting {
			return v, db.At(wait.Until), nil
		}
		switch {
		case err == nil:
			base, row.Moved = v.RightBase, true
			c.Log.Info("moved a pull request", "repository", row.RepositoryID, "pull_request", row.Number)
		case failure.Status(err) == http.StatusUnprocessableEntity, failure.Denied(err) && c.client.HasWarmToken():
			attempt.Move.Refused = f.pull.HeadRefOid
		default:
			return v, 0, err
		}
		v = c.judge(*row, f, base, attempt.Move)
	}
	if row.MoveAsked != "" {
		err = c.Store.SetMoveAsked(ctx, "", row.RepositoryID, row.Number)
	}
	return v, 0, err
}
