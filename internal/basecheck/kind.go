package basecheck

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// kindOfType gives the kind for each type of a typed prefix, such as feat: or fix/.
var kindOfType = map[string]vcsconfig.Kind{
	"feat": vcsconfig.Feature, "feature": vcsconfig.Feature, "features": vcsconfig.Feature,
	"fix": vcsconfig.Fix, "fixes": vcsconfig.Fix, "bugfix": vcsconfig.Fix, "bug": vcsconfig.Fix,
	"hotfix": vcsconfig.Hotfix, "hotfixes": vcsconfig.Hotfix, "breaking": vcsconfig.Breaking,
	"docs": vcsconfig.Docs, "doc": vcsconfig.Docs, "ci": vcsconfig.Docs,
	"chore": vcsconfig.Chore, "test": vcsconfig.Chore, "tests": vcsconfig.Chore, "build": vcsconfig.Chore,
	"style": vcsconfig.Chore, "refactor": vcsconfig.Chore,
}

// kindOf is the kind that the caller states, or else that a typed prefix does. It is empty if nothing does.
// A title counts before a branch's name, because it is written later and can be edited.
func kindOf(rules vcsconfig.Conventions, change Change) vcsconfig.Kind {
	byName, byTitle := kindOfName(rules, change.Head), kindOfSubject(change.Title)
	isBreaking := func(commit snapshot.Commit) bool { return gitnames.SaysBreaking(commit.Message) }
	switch {
	case change.Kind != "":
		return change.Kind
	case byName == vcsconfig.Hotfix || byTitle == vcsconfig.Hotfix:
		return vcsconfig.Hotfix
	case gitnames.SaysBreaking(change.Title) || slices.ContainsFunc(change.Own, isBreaking):
		return vcsconfig.Breaking
	case change.Title == "": // gh and GitHub then take one from the commits.
		return cmp.Or(byName, kindOfCommits(change.Own))
	}
	return cmp.Or(byTitle, byName)
}

func kindOfName(rules vcsconfig.Conventions, branch string) vcsconfig.Kind {
	if rules.IsHotfixName(branch) {
		return vcsconfig.Hotfix
	}
	prefix, kind := typedPrefix(branch)
	listed := slices.Contains(rules.BranchPrefixes, prefix)
	isForFixes := func(other string) bool { _, kind := typedPrefix(other); return kind == vcsconfig.Fix }
	switch {
	case !strings.HasSuffix(prefix, "/") && !listed && kind != vcsconfig.Hotfix:
		return "" // The first word of feature-flag-crash is only a word.
	case kind == vcsconfig.Feature && listed && !slices.ContainsFunc(rules.BranchPrefixes, isForFixes):
		return "" // The team puts this prefix on its fixes too.
	}
	return kind
}

// typedPrefix gives a branch's first word with its separator, and the kind that it is the type of.
func typedPrefix(branch string) (string, vcsconfig.Kind) {
	end := strings.IndexAny(branch, "/_-")
	return branch[:end+1], kindOfType[strings.ToLower(branch[:max(end, 0)])]
}

func kindOfSubject(message string) vcsconfig.Kind {
	subject, _ := gitnames.ParseConventional(message)
	return kindOfType[strings.ToLower(subject.Type)]
}

// kindOfCommits is the kind that all the subjects share.
func kindOfCommits(commits []snapshot.Commit) (shared vcsconfig.Kind) {
	for i, commit := range WithoutMerges(commits) {
		kind := kindOfSubject(commit.Message)
		if i > 0 && kind != shared {
			return ""
		}
		shared = kind
	}
	return shared
}

// ParseKind reads the kind that a caller states. A release and a backport are known by their facts instead,
// as the guard knows them.
func ParseKind(text string) (vcsconfig.Kind, error) {
	switch text = strings.ToLower(strings.TrimSpace(text)); text {
	case "", "release", "backport":
		return "", nil
	}
	if kind := kindOfType[text]; kind != "" {
		return kind, nil
	}
	return "", fmt.Errorf("%s is no kind of change: use feature, fix, breaking, hotfix, docs, release or backport",
		code(text))
}
