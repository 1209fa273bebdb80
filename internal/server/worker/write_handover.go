package worker

import (
	"context"
	"time"

	"github.com/branchwise/branchwise/internal/dialogue"
	"github.com/branchwise/branchwise/internal/server/publish"
)

// handOver finds out what the long-lived branches hold of the answer, for the summary, and keeps up
// the pull requests if a maintainer has asked for them. It is the one write that reads for itself.
func (v *visit) handOver(ctx context.Context) error {
	if !v.github.HandoverDue || v.dialogue.Config == nil {
		return nil
	}
	asked := v.dialogue.PullRequest
	input := publish.Input{
		REST: v.client.REST, GraphQL: v.client.GraphQL(v.owner(), v.name()),
		Owner: v.owner(), Name: v.name(), DefaultBranch: v.github.DefaultBranch,
		Config: *v.dialogue.Config, Earlier: v.dialogue.Earlier, Known: v.github.Handover, EverAsked: asked != nil,
	}
	mayPropose := asked != nil && v.installation.CanPublish
	if asked != nil {
		input.FormerURL = asked.URL
	}
	if mayPropose {
		if err := v.Pacer.JoinLine(ctx, v.installation.ID); err != nil {
			return err
		}
	}
	publisher, err := publish.Read(ctx, input)
	if err == nil && mayPropose {
		err = publisher.Propose(ctx, v.dialogue.MayReopenPullRequest)
	}
	outcome := dialogue.Published{Stamp: dialogue.Stamp{At: time.Now()}}
	switch {
	case err == nil:
	case isWaiting(err), !v.isFinal(err) && v.attempt < finalBackgroundAttempt:
		return while("hand over the answer", err)
	case publisher != nil:
		publisher.GiveUp(v.reportFailure("open the pull request", err))
	default:
		outcome.URL, outcome.Problem = input.FormerURL, v.reportFailure("read the long-lived branches", err)
	}
	if v.github.HandoverDue = false; publisher != nil {
		v.github.Handover = publisher.Facts()
	}
	if asked != nil {
		v.apply(outcome)
	}
	return v.save(ctx)
}
