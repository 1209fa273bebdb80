package detect

import (
	"fmt"
	"time"

	"github.com/branchwise/branchwise/internal/detect/convention"
	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/workflow"
)

// period is how people worked for a stretch of time.
type period struct {
	branch string
	landed convention.Tally // changes on that branch, of all
	pulls  convention.Tally // pull requests, of those changes
}

func periodOf(l *layout, newest, oldest time.Duration) (p period) {
	perBranch := map[string]*convention.Tally{}
	for _, change := range l.Changes {
		if age := l.Age(change.At); age < newest || age >= oldest || history.RoleOf(change.Branch) == history.Versioned {
			continue
		}
		if perBranch[change.Branch] == nil {
			perBranch[change.Branch] = &convention.Tally{}
		}
		pulls := perBranch[change.Branch]
		pulls.Add(change.Route == history.PullRequest)
		p.landed.Total++
		if pulls.Total > p.landed.Count || change.Branch == p.branch {
			p.branch, p.landed.Count, p.pulls = change.Branch, pulls.Total, *pulls
		}
	}
	return p
}

// workflow is what the period clearly shows, or Unclear.
func (p period) workflow() workflow.Name {
	switch {
	case p.landed.Count < 5 || p.landed.Share() < 0.7:
		return workflow.Unclear
	case history.RoleOf(p.branch) == history.Integration:
		return workflow.GitFlow
	case p.pulls.Share() >= 0.8:
		return workflow.GitHubFlow
	case p.pulls.Share() <= 0.2:
		return workflow.TrunkBased
	}
	return workflow.Unclear
}

func (p period) sentence(when string) string {
	return fmt.Sprintf("%s, %d of %s landed on %s, %d by pull request", when, p.landed.Count, counted(p.landed.Total, "change"), code(p.branch), p.pulls.Count)
}

// migration compares the last 30 days with the 60 before.
func migration(l *layout) *Migration {
	lately, before := periodOf(l, 0, 30*history.Day), periodOf(l, 30*history.Day, 90*history.Day)
	from, to := before.workflow(), lately.workflow()
	if from == to || from == workflow.Unclear || to == workflow.Unclear {
		return nil
	}
	return &Migration{From: from, To: to, Before: before.sentence("In the 60 days before"), Lately: lately.sentence("In the last 30 days")}
}
