package worker

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/google/go-github/v93/github"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/comment"
	"github.com/branchwise/branchwise/internal/github/failure"
	"github.com/branchwise/branchwise/internal/github/pacing"
	"github.com/branchwise/branchwise/internal/server/queue"
)

// write makes GitHub match the stored state, and needs nothing but that state.
func (v *visit) write(ctx context.Context) error {
	if v.github.Archived {
		return nil
	}
	handoverErr := v.handOver(ctx) // if it fails, the issue still shows the answer
	if isWaiting(handoverErr) {
		return handoverErr
	}
	for _, step := range []func(context.Context) error{v.createIssue, v.updateIssue, v.sendReplies, v.react} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return handoverErr
}

func (v *visit) createIssue(ctx context.Context) error {
	if !v.needsIssue(time.Now()) {
		return nil
	}
	want := v.render()
	if v.github.Title = want.Title; !v.github.Prompted {
		v.row.AdmittedAt = db.Now()
	}
	var created *github.Issue
	err := v.createOnce(ctx, &v.github.CreatingSince, func() (err error) {
		request := github.CreateIssueRequest{Title: want.Title, Body: &want.Body}
		created, _, err = v.client.REST.Issues.Create(ctx, v.owner(), v.name(), request)
		return err
	})
	if v.isFinal(err) {
		v.github.Refusal = v.reportFailure("create the issue", err)
		return nil
	} else if err != nil {
		return while("create the issue", err)
	}
	v.adopt(created)
	v.github.TicksReadTo = created.GetUpdatedAt().Time
	v.log.Info("opened the issue", "issue", v.github.Issue)
	return v.save(ctx)
}

// updateIssue writes nothing when the issue matches. It may overwrite a new tick, but the tick's own
// delivery still brings that to the dialogue.
func (v *visit) updateIssue(ctx context.Context) error {
	if v.github.Issue == 0 || !v.takesIssues() || !v.dialogue.Started() {
		return nil
	}
	want := v.render()
	change, needed := v.issueChange(want)
	staysClosed := v.awaitsReopening() && !v.mayAskUnprompted(time.Now())
	if staysClosed {
		change.State, needed = nil, change.Body != nil || change.Title != nil
	}
	if needed {
		updated, _, err := v.client.REST.Issues.Update(ctx, v.owner(), v.name(), v.github.Issue, change)
		if v.isFinal(err) {
			v.github.Refusal = v.reportFailure("update the issue", err)
			return nil
		} else if err != nil {
			return while("update the issue", err)
		}
		v.github.Shown, v.github.Open = shown(updated), v.dialogue.Open && !staysClosed
		if v.ticksRead {
			v.github.TicksReadTo = updated.GetUpdatedAt().Time // our own edit needs no look at the history
		}
	}
	v.github.ReopenHeld = staysClosed
	if v.github.Refusal = ""; v.github.Shown.Title == want.Title {
		v.github.Title = want.Title
	}
	return nil
}

func (r reply) marker() string { return fmt.Sprintf("<!-- branchwise:reply %d -->", r.To) }

func (v *visit) sendReplies(ctx context.Context) error {
	for ; v.github.Issue != 0 && v.takesIssues() && len(v.github.Replies) > 0; v.github.Replies = v.github.Replies[1:] {
		r := &v.github.Replies[0]
		err := v.createOnce(ctx, &r.SendingSince, func() error {
			request := github.IssueCommentRequest{Body: r.Body + "\n\n" + r.marker()}
			_, _, err := v.client.REST.Issues.CreateComment(ctx, v.owner(), v.name(), v.github.Issue, request)
			return err
		})
		if v.isFinal(err) || failure.Refused(err) && v.github.Shown.Locked {
			v.reportFailure("post a reply", err)
		} else if err != nil {
			return while("post a reply", err)
		}
	}
	return nil
}

// react acknowledges commands. GitHub keeps one such reaction however often it is sent.
func (v *visit) react(ctx context.Context) error {
	for ; len(v.github.ReactTo) > 0; v.github.ReactTo = v.github.ReactTo[1:] {
		id := v.github.ReactTo[0]
		_, _, err := v.client.REST.Reactions.CreateIssueCommentReaction(ctx, v.owner(), v.name(), id, "eyes")
		if err != nil && !failure.Refused(err) { // the comment may be gone, or on a locked thread
			return while("react to a command", err)
		}
	}
	return nil
}

// createOnce creates an issue or a comment, which GitHub would duplicate if the request came twice. It stores the
// time of the attempt in since first. If no reply comes, the job waits until GitHub's lists would show the result.
func (v *visit) createOnce(ctx context.Context, since *time.Time, create func() error) error {
	if !since.IsZero() {
		return queue.RetryAfter(max(time.Until(since.Add(v.Timing.ListLag)), 0))
	}
	*since = time.Now()
	if err := v.save(ctx); err != nil {
		*since = time.Time{}
		return err
	}
	err := create()
	status := failure.Status(err)
	if pacing.IsWait(err) || failure.NeverSent(err) || status != 0 && status < http.StatusInternalServerError {
		*since = time.Time{} // it had no effect
	}
	return err
}

func (v *visit) render() comment.Issue {
	about := comment.Repository{
		WebURL:              v.App.Host.Web + "/" + v.row.FullName,
		DefaultBranch:       v.github.DefaultBranch,
		CanOpenPullRequests: v.installation.CanPublish,
		CanCheck:            v.installation.CanCheck,
		HasConfigFile:       v.github.File != "",
		FileProblem:         v.github.FileProblem,
		Handover:            v.github.Handover,
	}
	if v.PublicURL != "" {
		about.ConfigURL = v.PublicURL + "/api/v1/repos/" + v.row.FullName + "/config"
	}
	return comment.Render(v.dialogue, about)
}

// reportFailure logs a final failure, and words it for people.
func (v *visit) reportFailure(action string, err error) string {
	v.log.Warn("gave up", "action", action, "error", v.withoutNames(err))
	return explain(while(action, err))
}
