package detect

import (
	"fmt"
	"math"

	"github.com/branchwise/branchwise/internal/detect/convention"
	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/workflow"
)

// What it takes to tell how people worked in a period.
const (
	// One branch must have taken this share of its changes.
	settledShare = 0.7
	// Routes vary from week to week, so it takes this many changes to compare them,
	fewestRoutes = 8
	// and the share of pull requests must differ by this much.
	clearRouteChange = 0.55
)

// period is how people worked for a stretch of time.
type period struct {
	branch string           // the one that took most changes
	landed convention.Tally // the changes on it, of all
	pulls  convention.Tally // the pull requests and merged branches, of those whose route is known
}

func (l *layout) periodOf(changes []history.Landing) (p period) {
	taken := map[string]int{}
	for _, change := range changes {
		if taken[change.Branch]++; taken[change.Branch] > taken[p.branch] {
			p.branch = change.Branch
		}
	}
	p.landed = convention.Tally{Count: taken[p.branch], Total: len(changes)}
	for _, change := range changes {
		if change.Branch == p.branch && (change.Route != history.Replayed || l.Snapshot.PullsRead) {
			p.pulls.Add(change.Route == history.PullRequest || change.Route == history.Merged)
		}
	}
	return p
}

func (p period) settled() bool {
	return p.landed.Count >= fewestChanges && p.landed.Share() >= settledShare
}

// onOneBranch is the workflow of a period that had a single long-lived branch.
func (p period) onOneBranch() workflow.Name {
	if p.pulls.Total > 0 && p.pulls.Share() < 0.5 {
		return workflow.TrunkBased
	}
	return workflow.GitHubFlow
}

func (p period) sentence(when string) string {
	count, did := p.pulls.Count, "reached %s by pull request"
	if p.onOneBranch() == workflow.TrunkBased {
		count, did = p.pulls.Total-p.pulls.Count, "went straight to %s"
	}
	// Where many routes are unknown, only the branch is worth saying.
	if 4*count < 3*p.landed.Count && p.landed.Count > p.pulls.Total {
		count, did = p.landed.Count, "landed on %s"
	}
	return fmt.Sprintf("%s, %d of %s "+did, when, count, phrase.Counted(p.landed.Total, "change"), code(p.branch))
}

// findMigration compares the last 30 days with the 60 before.
func (l *layout) findMigration() *Migration {
	var recent, earlier []history.Landing
	earlierName := "In the 60 days before"
	for _, change := range l.Changes {
		role := l.Role(change.Branch)
		if change.Branch != l.Work && (role == history.Topic || role == history.Versioned || role == history.Standing) {
			continue
		}
		if change.AlsoOn != "" && l.promotedOnlyLately(change.AlsoOn) {
			change.Branch = change.AlsoOn
		}
		switch age := l.Age(change.At); {
		case age < history.Lately:
			recent = append(recent, change)
		case age < history.Recently:
			earlier = append(earlier, change)
		// A few changes show a way of working only if those before them agree.
		case len(earlier) >= history.Several && len(earlier) < fewestRoutes:
			earlier, earlierName = append(earlier, change), "In the months before"
		}
	}
	before, after := l.periodOf(earlier), l.periodOf(recent)
	if !before.settled() || !after.settled() {
		return nil
	}
	from, to := l.branchMoved(before, after)
	if from == to {
		from, to = l.routeChanged(before, after)
	}
	if from == to {
		return nil
	}
	return &Migration{From: from, To: to, Before: before.sentence(earlierName),
		Lately: after.sentence("In the last 30 days")}
}

// promotedOnlyLately says that a branch has begun to take merges, so what it shares with the work branch landed on it.
func (l *layout) promotedOnlyLately(branch string) bool {
	into := l.On(branch, math.MaxInt64, l.Transfers)
	return !l.Snapshot.PullsRead && len(into) > 0 && l.Age(into[len(into)-1].At) < history.Lately
}

// branchMoved names the two workflows where work has moved between the mainline and a branch that is promoted to it.
// A team that only renames its one branch, or moves on to the next version's, has not changed its workflow.
func (l *layout) branchMoved(before, after period) (from, to workflow.Name) {
	switch {
	case l.Role(before.branch) == history.Mainline && l.Snapshot.Branch(before.branch) != nil:
		if to = l.workflowOnTopOf(before.branch, after.branch); to != "" {
			return before.onOneBranch(), to
		}
	case l.Role(after.branch) == history.Mainline:
		if from = l.workflowOnTopOf(after.branch, before.branch); from != "" {
			return from, after.onOneBranch()
		}
	}
	return "", ""
}

// workflowOnTopOf is the workflow in which work lands on a branch before it reaches the mainline, if that was so.
func (l *layout) workflowOnTopOf(mainline, work string) workflow.Name {
	role := l.Role(work)
	promotions := history.Count(l.Transfers, func(t history.Landing) bool {
		return t.Branch == mainline && (t.From == work || gitnames.IsReleaseBranch(t.From))
	})
	// A move ends with one last merge. A develop that is new, or only fast-forwarded, shows none.
	isNewOrFastForwarded := role == history.Integration && l.Snapshot.Branch(work) != nil
	switch {
	case role != history.Integration && role != history.Staging, promotions < 2 && !isNewOrFastForwarded:
		return ""
	case len(active(l.deployed)) > 0 || role == history.Integration && len(active(l.stages)) > 0:
		return workflow.GitLabFlow
	}
	return workflow.GitFlow
}

// routeChanged names the two workflows where a team on one branch has begun or ceased to use pull requests.
func (l *layout) routeChanged(before, after period) (from, to workflow.Name) {
	// Direct pushes in a stretch that was not read would go unseen.
	bothRead := l.ReadSince().IsZero() || l.Age(l.ReadSince()) > history.Recently/2 ||
		before.onOneBranch() == workflow.TrunkBased
	oneBranch := len(active(l.deployed, l.stages, l.versions)) == 0 &&
		(l.Role(after.branch) == history.Mainline || len(active(l.production)) == 0)
	if bothRead && oneBranch && min(before.pulls.Total, after.pulls.Total) >= fewestRoutes &&
		math.Abs(before.pulls.Share()-after.pulls.Share()) >= clearRouteChange {
		return before.onOneBranch(), after.onOneBranch()
	}
	return "", ""
}
