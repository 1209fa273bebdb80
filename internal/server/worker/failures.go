package worker

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/github/failure"
	"github.com/branchwise/branchwise/internal/github/pacing"
	"github.com/branchwise/branchwise/internal/server/queue"
)

const (
	// How many attempts an answer waits for something that it can do without.
	patientAttempts = 3
	// After this many attempts, about ten seconds, a refusal is final, and so is any failure to
	// read a history that a person is waiting for.
	finalAttempt = 5
	// A history that nobody is waiting for gets about three minutes.
	finalBackgroundAttempt = 10
	// How long a repository is left alone after a final refusal, unless permissions change.
	restAfterRefusal = 12 * time.Hour
)

// lastingFailure is why we stopped trying to read a repository, and until when.
type lastingFailure struct {
	Problem string  `json:"problem"`
	Until   db.Time `json:"until"`
}

// stepError says what was being done when an error happened.
type stepError struct {
	action string
	err    error
}

func (e stepError) Error() string { return e.action + ": " + e.err.Error() }
func (e stepError) Unwrap() error { return e.err }

// while wraps an error, if there is one, in a stepError.
func while(action string, err error) error {
	if err == nil {
		return nil
	}
	return stepError{action, err}
}

// explain words a failure for the issue and the report: what went wrong, and what to do.
func explain(err error) string {
	action := "work on the repository"
	if step, ok := errors.AsType[stepError](err); ok {
		action = step.action
	}
	return fmt.Sprintf("Branchwise could not %s. %s", action, advice(err))
}

func advice(err error) string {
	switch {
	case failure.TokenRefused(err):
		return "GitHub gives the App no token. An owner should check that the installation is not suspended or blocked."
	case failure.Refused(err):
		return "GitHub refused. An owner should check that the installation has accepted the App's permissions; " +
			"bot doctor lists what is missing."
	case failure.KindOf(err) == failure.Timeout:
		return "GitHub timed out. Try again later."
	}
	return "Whoever runs the App finds the cause in its log, or with bot doctor."
}

// isWaiting reports an error that means "not yet", and is no failure.
func isWaiting(err error) bool {
	_, later := errors.AsType[queue.RetryAfter](err)
	return later || pacing.IsWait(err) || errors.Is(err, db.ErrLocked) || errors.Is(err, context.Canceled)
}

// isFinal reports whether to give up on a write. That takes a second refusal, and a token that is not brand new,
// because GitHub may refuse a token for its first seconds.
func (v *visit) isFinal(err error) bool {
	return failure.Refused(err) && v.github.RefusedOnce && v.client.HasWarmToken()
}

// isLastTry says whether to stop after a failed read. A repository that was given up on before gets one try.
func (v *visit) isLastTry(err error) bool {
	switch {
	case v.attempt == 0:
		return v.github.GaveUp.Problem != ""
	case v.request.ForPerson() || failure.Denied(err):
		return v.attempt >= finalAttempt
	}
	return v.attempt >= finalBackgroundAttempt
}

// settleFailure ends a job that GitHub keeps refusing. Anything else is retried, since the job
// may carry an answer, and shows in the report meanwhile.
func (v *visit) settleFailure(err error) error {
	switch refused := failure.Denied(err); {
	case refused && v.isLastTry(err) && (v.github.RefusedOnce || v.row.ID == 0):
		v.log.Error("gave up: GitHub keeps refusing", "error", v.withoutNames(err))
		v.giveUp(err, time.Now())
		return nil
	case refused:
		v.github.RefusedOnce = true
	case v.attempt >= patientAttempts:
		v.row.Problem = explain(err)
	}
	return err
}

func (s *repoState) giveUp(err error, now time.Time) {
	rest := setAsideFor
	if failure.Denied(err) {
		rest = restAfterRefusal
	}
	s.github.GaveUp = lastingFailure{Problem: explain(err), Until: db.At(now.Add(rest))}
	s.row.Problem, s.row.SetAsideAt = s.github.GaveUp.Problem, s.github.GaveUp.Until.Add(-setAsideFor)
}

// withoutNames takes the repository's name out of an error, where URLs and GitHub's own words put it.
// A URL loses the rest of its path too, which names branches and people.
func (s *repoState) withoutNames(err error) error {
	if err == nil {
		return nil
	}
	pattern := `repos/[^\s"]*[^\s":]`
	if s.row.FullName != "" {
		pattern += `|(?:` + regexp.QuoteMeta(s.owner()) + `(?:/|%2F)|['"])` + regexp.QuoteMeta(s.name())
	}
	return failure.Reworded(err, regexp.MustCompile(`(?i)`+pattern).ReplaceAllString(err.Error(), "[repository]"))
}
