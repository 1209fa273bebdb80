package convention

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/detect/history"
)

var (
	// Tools make these names, so they say nothing about the team's.
	generatedName = regexp.MustCompile(`^(pr-\d+|revert-\d+-.*|(.*-)?patch-\d+)$`)
	kindPrefix    = regexp.MustCompile(`^(feat|features?|fix|fixes|bug|bugfix|chore|docs?|refactor|tests?|ci|build|perf|style|task|story|issue|enhancement|improvement|maintenance)[/_-]`)
	ticketKey     = regexp.MustCompile(`\b([A-Z][A-Z0-9]{1,9})-\d+`)
)

// named says whether the team chose the name of a change's branch.
func named(change history.Change) bool {
	return change.Head != "" && !change.FromFork && !generatedName.MatchString(change.Head)
}

// Prefixes finds the prefixes that topic branches start with, the commonest first.
func Prefixes(changes []history.Change) ([]string, Tally) {
	uses := map[string]int{}
	seen := 0
	for _, change := range changes {
		if named(change) && seen < sampleSize {
			seen++
			uses[kindPrefix.FindString(change.Head)]++
		}
	}
	delete(uses, "")
	prefixes := slices.SortedFunc(maps.Keys(uses), func(a, b string) int { return cmp.Or(uses[b]-uses[a], strings.Compare(a, b)) })
	prefixes = slices.DeleteFunc(prefixes, func(prefix string) bool { return uses[prefix] < 2 && !strings.HasSuffix(prefix, "/") })
	if tally := HasPrefix(prefixes).Count(changes); tally.Firm() {
		return prefixes, tally
	}
	return nil, Tally{}
}

// HasPrefix is the rule that a topic branch starts with one of the prefixes.
func HasPrefix(prefixes []string) Rule {
	return func(change history.Change) (bool, bool) {
		return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(change.Head, p) }), named(change)
	}
}

// TicketPattern finds a regular expression for the ticket that topic branches name.
func TicketPattern(changes []history.Change) (string, Tally) {
	var patterns []string
	for _, change := range changes {
		if m := ticketKey.FindStringSubmatch(change.Head); m != nil && len(patterns) < 3 {
			patterns = append(patterns, m[1]+`-\d+`)
		}
	}
	return firstFirm(changes, NamesTicket, append(patterns, `[A-Z][A-Z0-9]+-\d+`, `(^|/)#?\d+[-_]`)...)
}

// NamesTicket is the rule that a topic branch matches a pattern from TicketPattern.
func NamesTicket(pattern string) Rule {
	ticket := regexp.MustCompile(pattern)
	return func(change history.Change) (bool, bool) { return ticket.MatchString(change.Head), named(change) }
}
