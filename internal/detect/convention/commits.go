package convention

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/detect/stated"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// commitStyle finds how subjects are written, and the types that a linter allows.
func (e Evidence) commitStyle() []Found {
	types := Found{Key: stated.CommitTypes, Of: "changes", Source: e.claim(stated.CommitTypes)}
	if types.Source != nil {
		types.Values = types.Source.Values
	}
	conventional := hasType(slices.Concat(gitnames.UsualTypes, types.Values))
	style := e.weigh(stated.CommitStyle, vcsconfig.ConventionalCommits, conventional, "are Conventional Commits")
	if style.Values == nil {
		// Conventional Commits that are kept only loosely are no style of the team's own.
		own := WrittenIn(vcsconfig.TeamSpecificCommits).Count(e.Everyday)
		if own.Firm() && conventional.Count(e.Everyday).Share() <= majority {
			style.Key, style.Values = stated.CommitStyle, []string{vcsconfig.TeamSpecificCommits}
			style.Tally, style.Of = own, "changes"
		}
		return []Found{style}
	}
	// A list that leaves out types in daily use is not the one that is enforced.
	types.Tally = Rule(func(change history.Landing) (bool, bool) {
		allowed, _ := hasType(types.Values)(change)
		typed, _ := conventional(change)
		return allowed, typed
	}).Count(e.Everyday)
	if types.Tally.Total >= fewestToJudge && !types.Tally.Habitual() {
		return []Found{style}
	}
	return []Found{style, types}
}

// labelFirst matches a subject that starts with a label of the team's own: a ticket, a component or an emoji.
var labelFirst = regexp.MustCompile(`^(\[[^\]]+\]|\([^)]+\)|[A-Z][A-Z0-9]+-\d+|\S+(, \S+)*: |:\w+:|\p{So})`)

// WrittenIn is the rule that a change's commit subjects have a style.
func WrittenIn(style string) Rule {
	if style == vcsconfig.ConventionalCommits {
		return hasType(gitnames.UsualTypes)
	}
	return mostCommits(labelFirst.MatchString)
}

// hasType needs a list of types, for any "package: summary" has the form of a Conventional Commit.
func hasType(types []string) Rule {
	return mostCommits(func(message string) bool {
		subject, ok := gitnames.ParseConventional(message)
		return ok && slices.ContainsFunc(types, func(name string) bool { return strings.EqualFold(name, subject.Type) })
	})
}

// SignedOff is the rule that a change's commits are signed off.
var SignedOff = mostCommits(gitnames.SignedOff)

func (e Evidence) signOff() Found {
	// A check can exempt the team, and a squash can drop the trailers that it saw. So any trailer shows it in use.
	if claim, tally := e.claim(stated.SignOff), SignedOff.Count(e.Everyday); claim != nil && claim.Enforced &&
		tally.Count > 0 {
		return Found{Key: claim.Key, Values: claim.Values, Tally: tally, Of: "changes", Source: claim}
	}
	found := e.weigh(stated.SignOff, "yes", SignedOff, "are signed off")
	found.Contradicted = nil // A guide may take the sign-off in a comment, and a squash may drop it.
	return found
}

// mostCommits lets a change follow a rule in spite of a hasty commit or two made during review.
func mostCommits(follows func(message string) bool) Rule {
	return func(change history.Landing) (followed, applies bool) {
		var commits Tally
		for _, commit := range change.Commits {
			if !gitnames.WrittenByGit(commit.Message) {
				commits.Add(follows(commit.Message))
			}
		}
		return commits.Share() > majority, commits.Total > 0
	}
}

func firstCommit(change history.Landing) snapshot.Commit {
	return change.Commits[len(change.Commits)-1]
}

// housekeepingWords mark a change that users will not notice, which needs no ticket and no changelog entry.
var housekeepingWords = strings.Fields(`chore ci doc docs documentation readme typo typos test tests testing refactor
	style lint linting linter cleanup build workflow workflows actions release version changelog merge revert
	comment comments cs format formatting prepare`)

func isHousekeeping(change history.Landing) bool {
	subject, ok := gitnames.ParseConventional(change.Title)
	if ok && slices.Contains(gitnames.UsualTypes, subject.Type) {
		return !slices.Contains([]string{"feat", "fix", "perf"}, subject.Type)
	}
	words := strings.FieldsFunc(strings.ToLower(change.Title), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(housekeepingWords, word) })
}
