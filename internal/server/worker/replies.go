package worker

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"
)

// maxReplies bounds what piles up where GitHub takes none.
const maxReplies = 10

// reply is a comment that we owe.
type reply struct {
	To           int64     `json:"to"` // the comment that it answers
	Body         string    `json:"body"`
	SendingSince time.Time `json:"sending_since,omitzero"` // set while its outcome is unknown
}

func (r reply) marker() string { return fmt.Sprintf("<!-- branchwise:reply %d -->", r.To) }

func (v *visit) queueReply(to int64, body string) {
	if len(v.issue.Replies) < maxReplies {
		v.issue.Replies = append(v.issue.Replies, reply{To: to, Body: body})
	}
}

// sendReplies posts each reply once, in the way that createIssue creates once.
func (v *visit) sendReplies(ctx context.Context) error {
	for v.live != nil && v.takesIssues() && len(v.issue.Replies) > 0 {
		if err := v.send(ctx, &v.issue.Replies[0]); err != nil {
			return err
		}
		v.issue.Replies = v.issue.Replies[1:]
	}
	return nil
}

func (v *visit) send(ctx context.Context, r *reply) error {
	if !r.SendingSince.IsZero() {
		searched := time.Now()
		if sent, err := v.wasSent(ctx, *r); sent || err != nil {
			return err
		}
		if err := v.awaitList(r.SendingSince, searched); err != nil {
			return err
		}
	}
	r.SendingSince = time.Now()
	if err := v.save(ctx); err != nil {
		return err
	}
	request := github.IssueCommentRequest{Body: r.Body + "\n\n" + r.marker()}
	_, _, err := v.client.REST.Issues.CreateComment(ctx, v.owner, v.name, v.issue.Number, request)
	if hadNoEffect(err) {
		r.SendingSince = time.Time{}
	}
	if v.isFinal(err) || (isRefusal(err) && v.live.GetLocked()) {
		v.log.Warn("GitHub refused a reply", "error", err)
	} else if err != nil {
		return fmt.Errorf("post a reply: %w", err)
	}
	return nil
}

func (v *visit) wasSent(ctx context.Context, r reply) (bool, error) {
	options := &github.IssueListCommentsOptions{Since: new(r.SendingSince.Add(-time.Hour)), ListOptions: github.ListOptions{PerPage: pageSize}}
	for posted, err := range v.client.REST.Issues.ListCommentsIter(ctx, v.owner, v.name, v.issue.Number, options) {
		if err != nil {
			return false, fmt.Errorf("look for our reply: %w", err)
		}
		if posted.GetUser().GetLogin() == v.live.GetUser().GetLogin() && strings.Contains(posted.GetBody(), r.marker()) {
			return true, nil
		}
	}
	return false, nil
}
