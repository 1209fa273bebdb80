package guard

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/go-github/v93/github"
	"github.com/riverqueue/river"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/github/failure"
	"github.com/branchwise/branchwise/internal/github/pacing"
	"github.com/branchwise/branchwise/internal/server/job"
	"github.com/branchwise/branchwise/internal/webhook"
)

// GitHub takes 65,535 characters in a summary. This leaves room for the last line.
const maxSummary = 60_000

// The identifiers of a run's buttons.
const (
	moveButton   = "move"
	acceptButton = "accept"
)

// show makes a commit's run say what is stored for the pull requests that end in it. It writes nothing if it does.
func (c *repoClient) show(ctx context.Context, commit string) error {
	rows, err := c.Store.PullRequestsAt(ctx, c.repository.ID, commit)
	if err != nil {
		return err
	}
	run, err := runFor(commit, rows)
	shown := digest(run)
	if err != nil || !slices.ContainsFunc(rows, func(row db.PullRequest) bool { return row.Shown != shown }) {
		return err
	}
	// If the reply is lost, it is not known which run stands.
	if err := c.Store.SetShown(ctx, "", c.repository.ID, commit); err != nil {
		return err
	}
	if _, _, err := c.client.REST.Checks.CreateCheckRun(ctx, c.owner, c.name, run); err != nil {
		return err
	}
	return c.Store.SetShown(ctx, shown, c.repository.ID, commit)
}

// runFor joins the verdicts on one commit. A run belongs to a commit, so pull requests from one head share it.
// It concludes as the worst of them does, and its buttons act on that one.
func runFor(commit string, rows []db.PullRequest) (github.CreateCheckRunOptions, error) {
	type numbered struct {
		verdict
		number int64
	}
	verdicts := make([]numbered, len(rows))
	for i, row := range rows {
		v, err := verdictOf(row)
		if err != nil {
			return github.CreateCheckRunOptions{}, err
		}
		verdicts[i] = numbered{v, row.Number}
	}
	rank := func(v numbered) int { return slices.Index([]string{failed, neutral, passed}, v.Conclusion) }
	slices.SortStableFunc(verdicts, func(a, b numbered) int { return rank(a) - rank(b) })
	worst := verdicts[0]
	title, summary := worst.Title, worst.Summary
	if len(verdicts) > 1 {
		title = fmt.Sprintf("#%d: %s", worst.number, title)
		summary = fmt.Sprintf("%d pull requests end in this commit, so they share this check. "+
			"Its buttons act on #%d.", len(verdicts), worst.number)
		for _, v := range verdicts {
			summary += fmt.Sprintf("\n\n### #%d\n\n%s", v.number, v.Summary)
		}
	}
	if len(summary) > maxSummary {
		summary = summary[:max(0, strings.LastIndex(summary[:maxSummary], "\n"))] + "\n\nThe rest is left out."
	}
	run := completedRun(commit, worst.externalID(worst.number), worst.Conclusion, title, summary)
	if worst.Movable {
		run.Actions = append(run.Actions, &github.CheckRunAction{
			Identifier: moveButton, Label: moveLabel(worst.RightBase), Description: "Change this pull request's base",
		})
	}
	if worst.Conclusion == failed {
		run.Actions = append(run.Actions, &github.CheckRunAction{
			Identifier: acceptButton, Label: "Accept as it is", Description: "For maintainers: let this one pass",
		})
	}
	return run, nil
}

func moveLabel(base string) string {
	const maxLabel = 20
	if label := "Move to " + base; len(label) <= maxLabel {
		return label
	}
	return "Move the base"
}

func completedRun(commit, externalID, conclusion, title, summary string) github.CreateCheckRunOptions {
	return github.CreateCheckRunOptions{
		Name: webhook.CheckName, HeadSHA: commit, ExternalID: &externalID, Conclusion: &conclusion,
		Output: &github.CheckRunOutput{Title: &title, Summary: &summary},
	}
}

// WorkMergeGroup passes a merge queue's commit. Where the check is required, each pull request
// has passed it before joining the queue, and merging them changes nothing that it looks at.
func (g *Guard) WorkMergeGroup(ctx context.Context, j *river.Job[job.MergeGroup]) error {
	c, err := g.open(ctx, j.Args.RepositoryID)
	if err != nil || !c.canCheck() || c.config == nil && !c.expectsRuns() {
		return err
	}
	v := verdict{
		Conclusion: passed, Title: "Nothing to check in a merge queue",
		Summary: "Branchwise checks each pull request, before it joins the queue.",
	}
	if c.config == nil {
		v = c.notChecked(&pullRequest{})
	}
	if err = c.findName(ctx); err == nil {
		run := completedRun(j.Args.Commit, webhook.MergeGroupID, v.Conclusion, v.Title, v.Summary)
		_, _, err = c.client.REST.Checks.CreateCheckRun(ctx, c.owner, c.name, run)
	}
	return withoutNames(err)
}

// WorkStopSuites asks GitHub to stop making a check suite for the App on every push. A suite that gets no run stays
// queued, and some merge tools wait for it. GitHub still makes a suite for each run.
func (g *Guard) WorkStopSuites(ctx context.Context, j *river.Job[job.StopSuites]) error {
	c, err := g.open(ctx, j.Args.RepositoryID)
	if err != nil || !c.canCheck() {
		return err
	}
	ctx = pacing.Background(ctx)
	if err = c.findName(ctx); err == nil {
		off := []*github.AutoTriggerCheck{{AppID: new(g.App.ID()), Setting: new(false)}}
		_, _, err = c.client.REST.Checks.SetCheckSuitePreferences(ctx, c.owner, c.name,
			github.CheckSuitePreferenceOptions{AutoTriggerChecks: off})
	}
	if failure.Refused(err) {
		g.Log.Warn("GitHub keeps making check suites, which only an admin can stop", "repository", c.repository.ID)
		return nil
	}
	return withoutNames(err)
}
