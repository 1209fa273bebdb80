package detect

import (
	"math"

	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/workflow"
)

var changeSignals = []Signal{
	{"pull_requests", "The share of people's recent changes that arrived by pull request",
		speaksFor(workflow.GitHubFlow), routeShare("arrived by pull request", history.PullRequest, history.Merged)},
	{"direct_pushes", "The share that was pushed straight to the work branch",
		speaksFor(workflow.TrunkBased), routeShare("went straight to the work branch", history.Pushed, history.Exported)},
	{"long_topics", "The median topic branch lives over 14 days",
		speaksFor(workflow.GitFlow), topicsLive(14*history.Day, math.MaxInt64)},
}

func routeShare(did string, routes ...history.Route) func(*history.History) finding {
	return func(h *history.History) finding {
		recent := h.Recent()
		n := countIf(recent, func(c history.Change) bool { return c.Route == routes[0] || c.Route == routes[1] })
		if n == 0 {
			return absent
		}
		return found(float64(n)/float64(len(recent)), "%s %s", ofLast(n, len(recent), "change"), did)
	}
}
