package detect

import (
	"strings"

	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// mostDrawn keeps a diagram readable: no list in it shows more prefixes or version lines.
const mostDrawn = 3

// topicSteps draws how everyday changes reach the work branch.
func topicSteps(l *layout, name workflow.Name, c vcsconfig.Conventions) (steps []Step) {
	pulls, pushes := 0, 0
	for _, change := range l.everyday {
		switch {
		case change.Branch != c.WorkBranch || l.inDoubt(change):
		case change.Route == history.PullRequest:
			pulls++
		case change.Route != history.Replayed || l.replayedAsPushes > 0:
			pushes++
		}
	}
	from := "topic branches"
	if prefixes := c.BranchPrefixes; len(prefixes) > 0 {
		from = strings.Join(prefixes[:min(mostDrawn, len(prefixes))], "*, ") + "*"
	}
	// A stray push is no route; from a quarter of the changes on, the diagram would mislead without them.
	showDirect := name.Describe().DirectCommits ||
		pushes >= history.Several && 4*pushes >= l.landedOn(c.WorkBranch).Count
	if pulls > 0 || !showDirect {
		steps = append(steps, Step{from, c.WorkBranch, countLabel(pulls, "pull request")})
	}
	if showDirect {
		steps = append(steps, Step{"direct commits", c.WorkBranch, countLabel(pushes, "change")})
	}
	return steps
}

// baseSteps takes the place of topicSteps where each kind of change has its own base.
func baseSteps(l *layout, c vcsconfig.Conventions) (steps []Step) {
	features := "features"
	if c.FixBranch == "" {
		features = "features and fixes"
	}
	for _, step := range []Step{
		{From: "fixes", To: c.FixBranch}, {From: features, To: c.WorkBranch},
		{From: "breaking changes", To: c.BreakingBranch},
	} {
		if step.To != "" {
			step.Label = countLabel(len(l.ChangesOn(step.To, history.Recently)), "change")
			steps = append(steps, step)
		}
	}
	if l.Merges(c.WorkBranch, c.BreakingBranch, history.HalfYear) > 0 {
		steps = append(steps, Step{c.WorkBranch, c.BreakingBranch, "merged upward"})
	}
	return steps
}

// promotionStep counts only the merges between these two branches.
func promotionStep(from string, to placed) Step {
	if from != to.Giver {
		return Step{From: from, To: to.Name}
	}
	return Step{from, to.Name, countLabel(to.Given, "merge")}
}

// versionSteps draws how fixes travel between the work branch and the maintained versions.
func versionSteps(l *layout, c vcsconfig.Conventions) (steps []Step) {
	newer := c.WorkBranch
	for _, line := range c.ReleaseBranches {
		switch {
		case len(steps) >= mostDrawn && line != c.FixBranch:
		case c.BackportMethod == "":
			steps = append(steps, Step{From: c.WorkBranch, To: line})
		case c.BackportMethod != vcsconfig.MergeUp:
			steps = append(steps, Step{c.WorkBranch, line, "backports"})
		// An old major version may be kept up by hand, apart from the lines that are merged.
		case line == c.FixBranch || l.Merges(line, c.WorkBranch, history.HalfYear) > 0:
			steps, newer = append(steps, Step{line, newer, "merged upward"}), line
		}
	}
	return steps
}

func countLabel(n int, noun string) string {
	if n == 0 {
		return ""
	}
	return phrase.Counted(n, noun)
}
