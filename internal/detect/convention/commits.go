package convention

import (
	"regexp"
	"strings"

	"github.com/branchwise/branchwise/internal/detect/history"
)

// MergeMethod finds how pull requests are merged.
func MergeMethod(changes []history.Change) (string, Tally) {
	return firstFirm(changes, MergedBy, history.Squash, history.MergeCommit, history.Rebase)
}

// MergedBy is the rule that a pull request is merged by that method.
func MergedBy(method string) Rule {
	return func(change history.Change) (bool, bool) { return change.Method == method, change.Method != "" }
}

var styles = map[string]*regexp.Regexp{
	"conventional": regexp.MustCompile(`^(feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert|deps)(\([^)]*\))?!?: \S`),
	// A label of the team's own comes first: a ticket, a component or an emoji.
	"team-specific": regexp.MustCompile(`^(\[[^\]]+\]|\([^)]+\)|[A-Z][A-Z0-9]+-\d+|\S+(, \S+)*: |:\w+:|\p{So})`),
}

// CommitStyle finds how commit subjects are written.
func CommitStyle(changes []history.Change) (string, Tally) {
	if style, tally := firstFirm(changes, WrittenIn, "conventional"); style != "" {
		return style, tally
	}
	// Conventional Commits that are kept only loosely are no style of the team's own.
	if WrittenIn("conventional").Count(changes).Share() > 0.5 {
		return "", Tally{}
	}
	return firstFirm(changes, WrittenIn, "team-specific")
}

// WrittenIn is the rule that a change's commit subjects have a style from CommitStyle.
func WrittenIn(style string) Rule {
	return everyCommit(func(message string) bool { return styles[style].MatchString(message) })
}

// SignedOff is the rule that a change's commits are signed off.
var SignedOff = everyCommit(func(message string) bool { return strings.Contains(message, "\nSigned-off-by:") })

func everyCommit(follows func(message string) bool) Rule {
	return func(change history.Change) (followed, applies bool) {
		for _, commit := range change.Commits {
			if strings.HasPrefix(commit.Message, `Revert "`) {
				continue
			}
			if !follows(commit.Message) {
				return false, true
			}
			applies = true
		}
		return applies, applies
	}
}
