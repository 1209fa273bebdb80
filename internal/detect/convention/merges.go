package convention

import (
	"slices"

	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/detect/stated"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// mergeMethod finds how pull requests are merged. GitHub's settings come first, as nobody can go against them.
func (e Evidence) mergeMethod() Found {
	allowed := e.allowedMethods()
	if len(allowed) == 1 {
		found := Found{Key: vcsconfig.MergeMethodKey, Values: allowed, Source: &stated.Claim{Enforced: true}}
		if tally := MergedBy(allowed[0]).Count(e.Everyday); tally.Firm() {
			found.Tally, found.Of = tally, "pull requests"
		}
		return found
	}
	for _, method := range allowed {
		if tally := MergedBy(method).Count(e.Everyday); tally.Firm() && !e.rebasesMayHide() {
			return Found{Key: vcsconfig.MergeMethodKey, Values: []string{method}, Tally: tally, Of: "pull requests"}
		}
	}
	return Found{}
}

// allowedMethods are those that both the repository and the work branch's rulesets leave open.
func (e Evidence) allowedMethods() []string {
	rules := e.Snapshot.Rulesets[e.Work]
	forbids := func(allowed []string, method string) bool {
		return len(allowed) > 0 && !slices.Contains(allowed, method)
	}
	methods := []string{vcsconfig.Squash, vcsconfig.MergeCommit, vcsconfig.Rebase}
	return slices.DeleteFunc(methods, func(method string) bool {
		return forbids(e.Snapshot.MergeMethods, method) || forbids(rules.MergeMethods, method) ||
			rules.LinearHistory && method == vcsconfig.MergeCommit
	})
}

// rebasesMayHide reports whether a clone has so many replayed commits, each maybe a pull request
// merged by rebase, that the pull requests which it shows do not tell the method.
func (e Evidence) rebasesMayHide() bool {
	const pullsPerReplay = 4
	routes := map[history.Route]int{}
	for _, change := range e.Recent() {
		routes[change.Route]++
	}
	return !e.Snapshot.PullsRead && pullsPerReplay*routes[history.Replayed] > routes[history.PullRequest]
}

// MergedBy is the rule that a pull request is merged by that method.
func MergedBy(method string) Rule {
	return func(change history.Landing) (bool, bool) { return change.Method == method, change.Method != "" }
}
