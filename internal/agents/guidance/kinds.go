package guidance

import (
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// Kind is a kind of change.
type Kind string

// The kinds of change. Chore is upkeep, such as adding the config itself.
const (
	Feature  Kind = "feature"
	Fix      Kind = "fix"
	Hotfix   Kind = "hotfix"
	Backport Kind = "backport"
	Chore    Kind = "chore"
)

// prefixWords are the words that suit each kind, best first.
var prefixWords = map[Kind][]string{
	Feature:  {"feature", "feat", "features", "enhancement", "story", "task", "topic"},
	Fix:      {"fix", "bugfix", "bug", "fixes", "issue", "feature", "feat", "features", "task", "topic"},
	Chore:    {"chore", "docs", "doc", "ci", "task", "maintenance", "feature", "feat", "features", "topic"},
	Hotfix:   {"hotfix", "hotfixes"},
	Backport: {"backport", "backports"},
}

// Prefix is what the name of a branch for this kind of change starts with. It may be empty.
func Prefix(c vcsconfig.Config, kind Kind) string {
	prefixes := c.Conventions.BranchPrefixes
	for _, word := range prefixWords[kind] {
		if i := slices.IndexFunc(prefixes, func(prefix string) bool { return prefixWord(prefix) == word }); i >= 0 {
			return prefixes[i]
		}
	}
	switch {
	case kind == Hotfix && c.HotfixBase() == c.Base():
		return Prefix(c, Fix)
	case kind == Hotfix || kind == Backport: // The name is what explains an unusual base.
		if slices.Contains(c.Conventions.Branches(), string(kind)) {
			return string(kind) + "-"
		}
		return string(kind) + "/"
	}
	for _, prefix := range prefixes {
		if word := prefixWord(prefix); !slices.Contains([]string{"hotfix", "hotfixes", "backport", "backports", "release", "releases"}, word) {
			return prefix
		}
	}
	return ""
}

func prefixWord(prefix string) string { return strings.ToLower(strings.TrimRight(prefix, "/-_")) }
