package worker

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/google/go-github/v93/github"

	"github.com/branchwise/branchwise/internal/comment"
	"github.com/branchwise/branchwise/internal/dialogue"
	"github.com/branchwise/branchwise/internal/ghapp"
)

// readIssue fetches our issue and tells the dialogue if a person closed, reopened or removed it.
func (v *visit) readIssue(ctx context.Context) (err error) {
	if !v.repo.GetHasIssues() {
		return nil // then every issue reads as gone, and comes back with the setting
	}
	if v.issue.Number == 0 && !v.issue.CreatingSince.IsZero() {
		if err := v.findCreated(ctx); err != nil {
			return err
		}
	}
	if v.issue.Number == 0 {
		return nil
	}
	if v.live, err = v.fetchIssue(ctx, v.issue.Number); err != nil {
		return err
	}
	if v.live == nil {
		v.log.Info("our issue is gone", "issue", v.issue.Number)
		v.issue.Former, v.issue.Number, v.issue.Open, v.issue.Replies = v.issue.Number, 0, false, nil
		v.apply(dialogue.Closed{Stamp: dialogue.Stamp{At: v.noLaterThanEvent(time.Now())}})
		return nil
	}
	open := isOpen(v.live)
	// If the dialogue wants what GitHub shows, the change was ours and its reply was lost.
	byPerson := open != v.issue.Open && open != v.state.Open
	v.issue.Open = open
	switch {
	case byPerson && open:
		v.apply(dialogue.Reopened{Stamp: dialogue.Stamp{At: v.noLaterThanEvent(v.live.GetUpdatedAt().Time)}})
	case byPerson:
		v.apply(dialogue.Closed{Stamp: dialogue.Stamp{At: v.live.GetClosedAt().Time}})
	}
	return nil
}

// noLaterThanEvent dates a change whose own time is unknown, so that it cannot outrank the event in hand.
func (v *visit) noLaterThanEvent(latest time.Time) time.Time {
	if !v.request.At.IsZero() && v.request.At.Before(latest) && (v.request.Edit != nil || v.request.Comment != nil) {
		return v.request.At
	}
	return latest
}

// fetchIssue returns nil for an issue that was deleted, transferred or made a discussion.
func (v *visit) fetchIssue(ctx context.Context, number int) (*github.Issue, error) {
	issue, _, err := v.client.REST.Issues.Get(ctx, v.owner, v.name, number)
	switch ghapp.Status(err) {
	case http.StatusMovedPermanently, http.StatusNotFound, http.StatusGone:
		// A repository renamed, removed or closed to issues this instant answers the same.
		before := v.repo.GetFullName()
		if err := v.fetchRepository(ctx, v.installation.ID); err != nil {
			return nil, err
		}
		if v.repo.GetFullName() == before && v.repo.GetHasIssues() {
			return nil, nil
		}
	}
	if err != nil {
		return nil, fmt.Errorf("read the issue: %w", err)
	}
	return issue, nil
}

// updateIssue makes the issue match the dialogue, and writes nothing when it does.
// A tick that it overwrites is not lost: that tick's own delivery carries it.
func (v *visit) updateIssue(ctx context.Context) error {
	if v.live == nil || !v.takesIssues() || !v.state.Started() {
		return nil
	}
	want := v.render()
	var change github.UpdateIssueRequest
	if !comment.Same(v.live.GetBody(), want.Body) {
		change.Body = &want.Body
	}
	if v.live.GetTitle() == v.issue.Title && want.Title != v.issue.Title {
		change.Title = &want.Title
	}
	if v.state.Open != v.issue.Open {
		change.State = new("open")
		if !v.state.Open {
			change.State, change.StateReason = new("closed"), new("completed")
		}
	}
	if change.Body != nil || change.Title != nil || change.State != nil {
		updated, _, err := v.client.REST.Issues.Update(ctx, v.owner, v.name, v.issue.Number, change)
		if v.isFinal(err) {
			v.refused("update the issue", err)
			return nil
		} else if err != nil {
			return fmt.Errorf("update the issue: %w", err)
		}
		v.live, v.issue.Open = updated, v.state.Open
	}
	if v.issue.Refusal = ""; v.live.GetTitle() == want.Title {
		v.issue.Title = want.Title
	}
	return nil
}

// isFinal believes a refusal once it has outlasted the few seconds for which GitHub may refuse a new token.
func (v *visit) isFinal(err error) bool {
	const attemptsToOutlast = 4
	return isRefusal(err) && (v.attempt > attemptsToOutlast || v.issue.Refusal != "")
}

func (v *visit) refused(action string, err error) {
	v.issue.Refusal = fmt.Sprintf("GitHub refused to %s (%d)", action, ghapp.Status(err))
	v.log.Warn("GitHub refused to "+action, "error", err)
}

func (v *visit) render() comment.Issue {
	about := comment.Repository{
		WebURL:              v.App.Host.Web + "/" + v.repo.GetFullName(),
		DefaultBranch:       v.repo.GetDefaultBranch(),
		CanOpenPullRequests: v.installation.CanPublish,
		HasConfigFile:       v.issue.File != "",
		FileProblem:         v.issue.FileProblem,
	}
	if v.PublicURL != "" {
		about.ConfigURL = v.PublicURL + "/api/v1/repos/" + v.repo.GetFullName() + "/config"
	}
	return comment.Render(v.state, about)
}

func isOpen(issue *github.Issue) bool { return issue.GetState() == "open" }
