package worker

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"

	"github.com/branchwise/branchwise/internal/comment"
	"github.com/branchwise/branchwise/internal/github/failure"
	"github.com/branchwise/branchwise/internal/github/graphql"
	"github.com/branchwise/branchwise/internal/github/pacing"
	"github.com/branchwise/branchwise/internal/webhook"
)

// readIssue fetches our issue, and looks for any write whose outcome is unknown.
func (v *visit) readIssue(ctx context.Context) (found issueFacts, err error) {
	if v.github.IssuesOff {
		return found, nil // then every issue reads as gone, and comes back with the setting
	}
	found.readAt = time.Now()
	// One that seemed gone is asked for again, since a 404 can be wrong.
	if number := cmp.Or(v.github.Issue, v.github.FormerIssue); number != 0 {
		found.live, err = v.fetchIssue(ctx, number)
	}
	if found.live == nil && err == nil && v.mayHaveUnknownIssue(v.request, found.readAt) {
		found.live, err = v.findIssue(ctx)
	}
	if found.live != nil && len(v.github.Replies) > 0 && !v.github.Replies[0].SendingSince.IsZero() {
		found.replyPosted, err = v.findReply(ctx, found.live, v.github.Replies[0])
	}
	return found, err
}

// fetchIssue returns nil for an issue that was deleted, transferred or made a discussion.
func (v *visit) fetchIssue(ctx context.Context, number int) (*github.Issue, error) {
	issue, _, err := v.client.REST.Issues.Get(ctx, v.owner(), v.name(), number)
	if failure.KindOf(err) == failure.Gone || failure.Status(err) == http.StatusMovedPermanently {
		// A repository renamed, removed or closed to issues this instant answers the same.
		live, again := v.fetchRepository(ctx, v.installation.ID)
		if again != nil || live.GetFullName() == v.row.FullName && live.GetHasIssues() {
			return nil, again
		}
	}
	return issue, while("read the issue", err)
}

// issueIsUnchanged also proves that the stored name still leads to this repository.
func (v *visit) issueIsUnchanged(ctx context.Context) bool {
	if v.github.Issue == 0 {
		return false
	}
	live, _, err := v.client.REST.Issues.Get(ctx, v.owner(), v.name(), v.github.Issue)
	return err == nil && shown(live) == v.github.Shown && isOpen(live) == v.github.Open &&
		!v.mayHoldForgottenAnswer(live) // a visit may have seen it, and then failed to read its history
}

// findIssue goes by author, since anyone can copy a title or a marker.
func (v *visit) findIssue(ctx context.Context) (*github.Issue, error) {
	login, err := v.App.Login(ctx)
	if err != nil {
		return nil, err
	}
	isOurs := func(issue *github.Issue) bool {
		return strings.EqualFold(issue.GetUser().GetLogin(), login) && !issue.IsPullRequest()
	}
	if number := v.request.Issue; number != 0 && number != v.github.FormerIssue { // quicker than the list, which lags
		if issue, err := v.fetchIssue(ctx, number); err != nil || isOurs(issue) {
			return issue, err
		}
	}
	options := &github.IssueListByRepoOptions{Creator: login, State: "all"}
	options.ListOptions.PerPage = pageSize
	for issue, err := range v.client.REST.Issues.ListByRepoIter(ctx, v.owner(), v.name(), options) {
		if err != nil {
			return nil, while("look for our issue", err)
		}
		// An edit may have removed the marker from the one that we just created.
		since := v.github.CreatingSince
		justCreated := !since.IsZero() && issue.GetCreatedAt().After(since.Add(-time.Minute))
		marked := justCreated || strings.Contains(issue.GetBody(), comment.Marker)
		if isOurs(issue) && marked && issue.GetNumber() != v.github.FormerIssue {
			return issue, nil
		}
	}
	return nil, nil
}

func (v *visit) findReply(ctx context.Context, issue *github.Issue, r reply) (bool, error) {
	options := &github.IssueListCommentsOptions{Since: new(r.SendingSince.Add(-time.Hour))}
	options.PerPage = pageSize
	comments := v.client.REST.Issues.ListCommentsIter(ctx, v.owner(), v.name(), issue.GetNumber(), options)
	for posted, err := range comments {
		if err != nil {
			return false, while("look for our reply", err)
		}
		if posted.GetUser().GetID() == issue.GetUser().GetID() && strings.Contains(posted.GetBody(), r.marker()) {
			return true, nil
		}
	}
	return false, nil
}

// readTicks gathers the edits that may hold a choice, and which of their editors may answer.
func (v *visit) readTicks(ctx context.Context, live *github.Issue) (found tickFacts, err error) {
	var history []edit
	if v.needsEditHistory(v.request, live) {
		history, err = v.fetchEdits(ctx, live)
		// In the end a delivered tick counts without the history.
		doWithout := v.request.Edit != nil && v.attempt >= patientAttempts && !v.mayHoldForgottenAnswer(live)
		if err != nil && (pacing.IsWait(err) || !doWithout) {
			return found, err
		}
	}
	found = tickFacts{live: live, mayAnswer: map[webhook.Person]bool{}}
	found.recovered, history = v.forgottenAnswer(history)
	found.runs = v.newRuns(v.request, live, history)
	for _, e := range slices.Concat(found.runs...) {
		if _, asked := found.mayAnswer[e.by]; !asked && e.changesTicks() {
			if found.mayAnswer[e.by], err = v.Access.HasWriteAccess(ctx, v.accessRepository(), e.by); err != nil {
				return found, while("read a person's permission", err)
			}
		}
	}
	return found, nil
}

// fetchEdits lists the changes of our issue's body, oldest first.
func (v *visit) fetchEdits(ctx context.Context, live *github.Issue) (edits []edit, err error) {
	const fields = `issue(number:%d){userContentEdits(first:100){nodes{editedAt diff editor{type:__typename login}}}}`
	q := &graphql.Query{}
	found := graphql.Select[struct {
		UserContentEdits struct {
			Nodes []struct { // newest first
				EditedAt time.Time
				Diff     *string // the whole body after the edit
				Editor   struct{ Type, Login string }
			}
		}
	}](q, fmt.Sprintf(fields, v.github.Issue))
	if err := v.client.GraphQL(v.owner(), v.name()).RunWhole(ctx, q); err != nil {
		return nil, while("read the issue's edit history", err)
	}
	revisions := found.UserContentEdits.Nodes
	if len(revisions) == 0 {
		return unedited(live), nil
	}
	var before *webhook.Boxes // nil where the revision before is unknown, and a tick could be anyone's
	for _, revision := range slices.Backward(revisions) {
		if revision.Diff == nil {
			before = nil
			continue
		}
		e := edit{at: revision.EditedAt}
		e.After = webhook.BoxesOf(*revision.Diff)
		e.by = webhook.Person{Login: revision.Editor.Login, Bot: revision.Editor.Type == "Bot"}
		if e.by.Bot && e.by.Login+"[bot]" == live.GetUser().GetLogin() { // GraphQL leaves out the suffix
			e.by, e.body = theApp, *revision.Diff
			edits = append(edits, e)
		} else if before != nil {
			e.Before = *before
			edits = append(edits, e)
		}
		before = &e.After
	}
	return edits, nil
}

// unedited is the history of an issue that has none yet: the App's original. An answer younger than
// the issue cannot be in that, so it shows an edit that the history has yet to list.
func unedited(live *github.Issue) []edit {
	if config, _ := comment.StoredAnswer(live.GetBody()); config.ConfirmedAt.After(live.GetCreatedAt().Time) {
		return nil
	}
	original := webhook.Edit{After: webhook.BoxesOf(live.GetBody())}
	return []edit{{Edit: original, by: theApp, at: live.GetCreatedAt().Time, body: live.GetBody()}}
}
