package worker

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/comment"
)

// claimIssueOfTheDay comes before any request, so that a failing one doesn't cost the repository its place.
func (v *visit) claimIssueOfTheDay(context.Context) error {
	status := v.status()
	// One that keeps failing to be read would otherwise use up a place every day.
	hopeful := status == StatusWaiting || status == StatusRefused || status == "" && v.row.Problem == ""
	if v.admit && hopeful && v.row.SkipReason == "" && !v.admitted() {
		v.row.AdmittedAt = db.Now()
	}
	return nil
}

func (v *visit) admitted() bool { return v.row.AdmittedAt > db.Now().Add(-day) }

func (v *visit) needsIssue() bool {
	unprompted := v.state.Open && v.row.SkipReason == "" && (v.admitted() || v.installation.HandPicked)
	return v.issue.Number == 0 && v.state.Started() && v.takesIssues() && (v.issue.Prompted || unprompted)
}

// createIssue opens the repository's one issue. GitHub cannot create
// idempotently, so the attempt is recorded first, and an unknown outcome is
// looked for until the list has had time to show it.
func (v *visit) createIssue(ctx context.Context) error {
	if !v.needsIssue() {
		return nil
	}
	if since := v.issue.CreatingSince; since.IsZero() {
		if found, err := v.adoptOldIssue(ctx); found || err != nil {
			return err
		}
	} else if err := v.awaitList(since, v.searched); err != nil {
		return err
	}
	v.issue.CreatingSince = time.Now()
	if !v.issue.Prompted {
		v.row.AdmittedAt = db.Now()
	}
	want := v.render()
	v.issue.Title = want.Title
	if err := v.save(ctx); err != nil {
		return err
	}
	created, _, err := v.client.REST.Issues.Create(ctx, v.owner, v.name, github.CreateIssueRequest{Title: want.Title, Body: &want.Body})
	if hadNoEffect(err) {
		v.issue.CreatingSince = time.Time{}
	}
	if v.isFinal(err) {
		v.refused("create the issue", err)
		return nil
	} else if err != nil {
		return fmt.Errorf("create the issue: %w", err)
	}
	v.adopt(created, true)
	v.log.Info("opened the issue", "issue", v.issue.Number)
	return nil
}

// awaitList postpones a second attempt until a search would have found the first.
func (v *visit) awaitList(attempted, searched time.Time) error {
	const searchEvery = 5 * time.Second
	if caughtUp := attempted.Add(v.Timing.ListLag); searched.Before(caughtUp) {
		return later(min(max(time.Until(caughtUp), 0), searchEvery))
	}
	return nil
}

// findCreated looks for the issue of an attempt whose outcome is unknown.
func (v *visit) findCreated(ctx context.Context) error {
	found, err := v.issueOfEvent(ctx)
	if found == nil && err == nil {
		found, err = v.searchIssue(ctx)
	}
	if found != nil {
		v.adopt(found, true)
	}
	return err
}

// adoptOldIssue takes up an issue from before our data was erased or lost.
func (v *visit) adoptOldIssue(ctx context.Context) (bool, error) {
	found, err := v.searchIssue(ctx)
	if found == nil {
		return false, err
	}
	v.adopt(found, isOpen(found))
	v.issue.Title = found.GetTitle()
	return true, nil
}

func (v *visit) adopt(issue *github.Issue, open bool) {
	v.live = issue
	v.issue.Number, v.issue.Open = issue.GetNumber(), open
	v.issue.CreatingSince, v.issue.Prompted, v.issue.Refusal = time.Time{}, false, ""
}

func (v *visit) issueOfEvent(ctx context.Context) (*github.Issue, error) {
	if v.request.Issue == 0 {
		return nil, nil
	}
	login, err := v.App.Login(ctx)
	if err != nil {
		return nil, err
	}
	issue, err := v.fetchIssue(ctx, v.request.Issue)
	if err != nil || !v.isOurs(issue, login) {
		return nil, err
	}
	return issue, nil
}

// searchIssue goes by author, since anyone can copy a title or a marker.
func (v *visit) searchIssue(ctx context.Context) (*github.Issue, error) {
	login, err := v.App.Login(ctx)
	if err != nil {
		return nil, err
	}
	began := time.Now()
	options := &github.IssueListByRepoOptions{Creator: login, State: "all", ListOptions: github.ListOptions{PerPage: pageSize}}
	for issue, err := range v.client.REST.Issues.ListByRepoIter(ctx, v.owner, v.name, options) {
		if err != nil {
			return nil, fmt.Errorf("look for our issue: %w", err)
		}
		// An edit may have removed the marker from the one that we are looking for.
		awaited := !v.issue.CreatingSince.IsZero() && issue.GetCreatedAt().After(v.issue.CreatingSince.Add(-time.Minute))
		if v.isOurs(issue, login) && (awaited || strings.Contains(issue.GetBody(), comment.Marker)) {
			return issue, nil
		}
	}
	v.searched = began
	return nil, nil
}

func (v *visit) isOurs(issue *github.Issue, login string) bool {
	return issue != nil && strings.EqualFold(issue.GetUser().GetLogin(), login) && !issue.IsPullRequest() && issue.GetNumber() != v.issue.Former
}
