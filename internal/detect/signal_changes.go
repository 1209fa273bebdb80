package detect

import (
	"math"

	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/workflow"
)

// How changes arrive tells only the two single-branch workflows apart, so these shares fade where other branches are
// in use.
var changeSignals = []Signal{
	{"pull_requests", "On a single branch, the share of people's recent changes that arrived by pull request",
		speaksFor(workflow.GitHubFlow), pullRequests},
	{"direct_pushes", "The share that was pushed straight to it",
		speaksFor(workflow.TrunkBased), directPushes},
	{"rebased_commits", "In a clone, the share that was committed later than written, as in a merge by rebase",
		speaksFor(workflow.GitHubFlow), rebasedCommits},
	{"reviewed_elsewhere", "The share that was mirrored from Gerrit or from an internal repository",
		speaksFor(workflow.TrunkBased), exportedChanges},
	{"long_topics", "The median topic branch lives over 14 days",
		speaksFor(workflow.GitFlow), topicsLive(longTopic, math.MaxInt64, fewestChanges)},
}

// longTopic is the lifetime from which a topic branch is taken to wait for a release.
const longTopic = 14 * history.Day

// routed counts the recent changes that took a route.
func (l *layout) routed(route history.Route) int {
	return history.Count(l.recent, func(c history.Landing) bool { return c.Route == route })
}

// Imagined changes, split two to one as the two workflows are among the labels, keep a few real ones from saying much.
const imaginedPulls, imaginedPushes = 3.0, 1.5

// fewestChanges is how many real ones it takes to propose either workflow.
const fewestChanges = 5

// share is a measurement on n of the recent changes, which weigh as much as weight.
func (l *layout) share(n int, weight float64, did string) measurement {
	total := float64(len(l.recent)) + imaginedPulls + imaginedPushes
	f := found(l.alone()*weight/total, "%s %s", ofLast(n, len(l.recent), "change"), did)
	if n == 0 {
		f.sentence = ""
	}
	return f
}

// A topic branch merged without a pull request fits either workflow, and counts half for each.
func pullRequests(l *layout) measurement {
	pulls := l.routed(history.PullRequest)
	return l.share(pulls, float64(pulls)+float64(l.routed(history.Merged))/2+imaginedPulls, "arrived by pull request")
}

// judgeReplayed says what part of the replayed commits is taken for direct pushes. GitHub shows a pull request
// that was rebased by hand as closed, so even there some are not. In a clone they are taken for pull requests,
// unless one person wrote and committed most of them, and may only have rebased to tidy up.
func (l *layout) judgeReplayed() float64 {
	tidied, most := map[string]int{}, 0
	for _, change := range l.recent {
		if change.Route != history.Replayed || change.Commits[0].Committer.Name == change.Author {
			tidied[change.Author]++
			most = max(most, tidied[change.Author])
		}
	}
	if l.Snapshot.PullsRead || 4*most >= 3*len(l.recent) && !l.RebasesBotsPulls() {
		return 0.5
	}
	return 0
}

// routesUnclear says that too few changes show their route to tell GitHub Flow from trunk-based development.
// In a clone, one person's pull requests merged by rebase look just like their pushes, unless some are plainly pushed.
func (l *layout) routesUnclear() bool {
	const replayedPerPlainPush = 10
	return len(l.recent) < fewestChanges || !l.Snapshot.PullsRead && l.replayedAsPushes > 0 &&
		l.routed(history.Replayed) > replayedPerPlainPush*l.routed(history.Pushed)+l.routed(history.PullRequest)
}

func directPushes(l *layout) measurement {
	pushed, replayed, merged := l.routed(history.Pushed), l.routed(history.Replayed), l.routed(history.Merged)
	weight := float64(pushed) + float64(replayed)*l.replayedAsPushes + float64(merged)/2 + imaginedPushes
	if l.replayedAsPushes > 0 {
		pushed += replayed
	}
	if merged > 0 {
		return l.share(pushed+merged, weight, "reached "+code(l.Work)+" without a pull request")
	}
	return l.share(pushed, weight, "went straight to "+code(l.Work))
}

func rebasedCommits(l *layout) measurement {
	if l.Snapshot.PullsRead {
		return absent
	}
	n := l.routed(history.Replayed)
	return l.share(n, float64(n)*(1-l.replayedAsPushes),
		phrase.Plural(n, "was", "were")+" rebased onto "+code(l.Work)+", as when pull requests are merged by rebase")
}

func exportedChanges(l *layout) measurement {
	n := l.routed(history.Exported)
	return l.share(n, float64(n), "went straight to "+code(l.Work)+" from a review system outside GitHub")
}
