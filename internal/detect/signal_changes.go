package detect

import (
	"math"

	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/workflow"
)

// How changes arrive tells only the two single-branch workflows apart, so these shares fade where other branches are in use.
var changeSignals = []Signal{
	{"pull_requests", "On a single branch, the share of people's recent changes that arrived by pull request or topic branch",
		speaksFor(workflow.GitHubFlow), pullRequests},
	{"direct_pushes", "The share that was pushed straight to it",
		speaksFor(workflow.TrunkBased), directPushes},
	{"rebased_commits", "In a clone, the share that was committed later than it was written, as rebase-merged pull requests are",
		speaksFor(workflow.GitHubFlow), rebasedCommits},
	{"reviewed_elsewhere", "The share that was mirrored from Gerrit or from an internal repository",
		speaksFor(workflow.TrunkBased), reviewedElsewhere},
	{"long_topics", "The median topic branch lives over 14 days",
		speaksFor(workflow.GitFlow), topicsLive(14*day, math.MaxInt64)},
}

// routed counts the recent changes that took a route.
func (l *layout) routed(route history.Route) int {
	return countIf(l.recent, func(c history.Change) bool { return c.Route == route })
}

// share is a finding on n of the recent changes. Two imagined others keep a few from saying much.
func (l *layout) share(n int, weight float64, did string) finding {
	if n == 0 {
		return absent
	}
	return found(l.alone()*weight/float64(len(l.recent)+2), "%s %s", ofLast(n, len(l.recent), "change"), did)
}

func pullRequests(l *layout) finding {
	pulls, merges := l.routed(history.PullRequest), l.routed(history.Merged)
	did := "arrived by pull request"
	if merges > 0 {
		did = "arrived by pull request or merged branch"
	}
	return l.share(pulls+merges, float64(pulls+merges), did)
}

func directPushes(l *layout) finding {
	pushed, replayed := l.routed(history.Pushed), 0
	if l.Snapshot.PullsRead {
		replayed = l.routed(history.Replayed)
	}
	// A replayed commit may be a pull request that was rebased by hand, which GitHub shows as closed.
	return l.share(pushed+replayed, float64(pushed)+float64(replayed)/2, "went straight to "+code(l.Work))
}

func rebasedCommits(l *layout) finding {
	if l.Snapshot.PullsRead {
		return absent
	}
	n := l.routed(history.Replayed)
	return l.share(n, float64(n), plural(n, "was", "were")+" rebased onto "+code(l.Work)+", as when pull requests are merged by rebase")
}

func reviewedElsewhere(l *layout) finding {
	n := l.routed(history.Exported)
	return l.share(n, float64(n), "went straight to "+code(l.Work)+" from a review system outside GitHub")
}
