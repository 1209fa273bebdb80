package convention

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/detect/stated"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/snapshot"
)

// generatedName matches the names that tools and coding agents choose, which say nothing about the team's.
var generatedName = regexp.MustCompile(
	`^(pr-\d+|revert-\d+-.*|(.*-)?patch-\d+|(copilot|claude|codex|cursor|devin)/.*)$`)

// NamedByTeam says whether the team chose the name of a change's branch.
func NamedByTeam(change history.Landing) bool {
	return change.Head != "" && !change.FromFork && !generatedName.MatchString(change.Head) &&
		!gitnames.IsHotfixBranch(change.Head)
}

// oldestOpenBranch keeps forgotten branches from speaking for today's habits.
const oldestOpenBranch = 180 * history.Day

// topicBranches lists the names of recent topic branches, newest first. A squash leaves no name in a clone,
// so where few are known, the branches that are still there are added.
func (e Evidence) topicBranches() (names []string) {
	for _, change := range e.Everyday {
		if NamedByTeam(change) && len(names) < sampleSize {
			names = append(names, change.Head)
		}
	}
	if len(names) >= fewestToJudge {
		return names
	}
	open := slices.DeleteFunc(slices.Clone(e.Snapshot.Branches), func(b snapshot.Branch) bool {
		return e.Age(b.CommittedAt) > oldestOpenBranch || b.Name == e.Work ||
			gitnames.KindOf(b.Name) != gitnames.Topic || generatedName.MatchString(b.Name) ||
			slices.Contains(names, b.Name)
	})
	slices.SortStableFunc(open, func(a, b snapshot.Branch) int { return b.CommittedAt.Compare(a.CommittedAt) })
	for _, branch := range open[:min(len(open), sampleSize-len(names))] {
		names = append(names, branch.Name)
	}
	return names
}

// prefixes finds what topic branches start with, the commonest first.
func (e Evidence) prefixes() Found {
	// One branch with a dash may be a sentence that starts with "fix", so it takes a second to make a prefix.
	const fewestUses = 2
	names, claim := e.topicBranches(), e.claim(stated.BranchPrefixes)
	uses := map[string]int{}
	for _, name := range names {
		prefix := gitnames.TopicPrefix(name)
		if folder := folderOf(name); folder != "" && (uses[folder] > 0 || e.isShared(folder)) {
			prefix = folder
		}
		uses[prefix]++
	}
	maps.DeleteFunc(uses, func(prefix string, n int) bool {
		return prefix == "" || n < fewestUses && !strings.HasSuffix(prefix, "/")
	})
	var written []string
	if claim != nil {
		written = claim.Values
	}
	for _, prefix := range written {
		uses[prefix] += 0
	}
	found := Found{Key: stated.BranchPrefixes, Values: commonestFirst(uses), Of: "branches", Source: claim}
	for _, name := range names {
		found.Tally.Add(startsWithAny(name, found.Values))
	}
	// A single prefix in a guide may be only an example, so history must bear it out.
	listed := len(written) > 1
	// Names such as fix-typo come about with no rule, so it takes more of them.
	slashed := len(found.Values) > 0 && strings.HasSuffix(found.Values[0], "/")
	switch tally := found.Tally; {
	case tally.Habitual() && (slashed || tally.Share() >= firmShare),
		claim != nil && tally.cautiousShare(2) >= majority, listed && !tally.Contradicts():
		return found
	case listed:
		return contradicted(claim, tally, "branches have such a prefix")
	}
	return Found{}
}

func folderOf(branch string) string { return branch[:strings.IndexByte(branch, '/')+1] }

// isShared recognises a prefix that a team has made up, such as tickets/. Unlike a person's initials,
// several people use it.
func (e Evidence) isShared(folder string) bool {
	return e.people(func(change history.Landing) (bool, bool) {
		return true, folderOf(change.Head) == folder && NamedByTeam(change)
	}) >= history.Several
}

func commonestFirst(uses map[string]int) []string {
	return slices.SortedFunc(maps.Keys(uses), func(a, b string) int {
		return cmp.Or(uses[b]-uses[a], cmp.Compare(a, b))
	})
}

func startsWithAny(name string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}
