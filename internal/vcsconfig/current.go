package vcsconfig

import (
	"fmt"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/phrase"
)

// WithoutGoneBranches is the config to serve: each named branch that does not exist moves from Conventions
// to Gone, so that consumers are told, and nobody is sent there. exists must be true where it cannot tell.
// The result is for serving only: the stored answer changes only by a person.
func (c Config) WithoutGoneBranches(exists func(branch string) bool) Config {
	if c.Type != Git && c.Type != "" || !slices.ContainsFunc(c.Conventions.Branches(), not(exists)) {
		return c
	}
	// An implied work branch is written out first, or it would fall to another branch.
	if c.Gone.WorkBranch == "" {
		c.Conventions.WorkBranch = c.Base()
	}
	for _, convention := range AllConventions {
		if named := convention.get(&c.Conventions); convention.NamesBranches() {
			convention.store(&c.Conventions, slices.DeleteFunc(slices.Clone(named), not(exists)))
			convention.store(&c.Gone, append(convention.get(&c.Gone), slices.DeleteFunc(named, exists)...))
		}
	}
	return c
}

func not(holds func(string) bool) func(string) bool {
	return func(text string) bool { return !holds(text) }
}

// GoneNotice says which of the confirmed branches are gone, in inline Markdown. It is empty if none is.
func (c Config) GoneNotice() string {
	gone := c.Gone.Branches()
	if len(gone) == 0 {
		return ""
	}
	var keys []string
	for _, entry := range c.Gone.Entries() {
		keys = append(keys, entry.Key)
	}
	return fmt.Sprintf("The confirmed rules name %s, which %s. Do not use or create %s: "+
		"ask the user what to use instead, and have %s corrected.",
		phrase.FirstCodes(gone, "and"), phrase.Plural(len(gone), "does not exist now", "do not exist now"),
		phrase.Plural(len(gone), "it", "them"), phrase.FirstCodes(keys, "and"))
}

// UncertainNotice tells an agent which rules are not settled, in inline Markdown. It is empty if all are.
func (c Config) UncertainNotice() string {
	var rules []string
	for _, key := range c.Uncertain {
		if key != DetailsKey {
			rules = append(rules, "the "+strings.ToLower(Describe(key).Label))
		}
	}
	if len(rules) == 0 {
		return ""
	}
	notice := fmt.Sprintf("The %s for %s %s uncertain: if your change depends on that, ask the user first.",
		phrase.Plural(len(rules), "rule", "rules"), phrase.List(rules, "and"), phrase.Plural(len(rules), "is", "are"))
	return strings.TrimSpace(c.Outdated + " " + notice)
}

// WithNewVersionLines adds to release_branches each of these branches that IsNewVersionLine accepts.
// Callers leave out those that they know were there at confirmation: a person chose not to list them.
func (c Config) WithNewVersionLines(branches []string) Config {
	added := slices.DeleteFunc(slices.Clone(branches), not(c.IsNewVersionLine))
	if len(added) == 0 {
		return c
	}
	slices.SortFunc(added, func(a, b string) int { return gitnames.CompareLines(b, a) })
	added = distinct(added)
	room := max(0, maxListed-len(c.Conventions.ReleaseBranches))
	c.Conventions.ReleaseBranches = slices.Concat(added[:min(len(added), room)], c.Conventions.ReleaseBranches)
	return c
}

// IsNewVersionLine reports whether a branch is named like a confirmed version line, and is newer than all
// that are named so. One that is ahead of a numbered work branch, or level with the breaking branch,
// is no maintained version: it may be a new base, which a person must confirm.
func (c Config) IsNewVersionLine(branch string) bool {
	v, family := c.Conventions, gitnames.Family(branch)
	alike := slices.DeleteFunc(slices.Concat(v.ReleaseBranches, c.Gone.ReleaseBranches), func(line string) bool {
		return gitnames.Family(line) != family
	})
	return len(alike) > 0 && hasNumber(branch) &&
		gitnames.CompareLines(branch, slices.MaxFunc(alike, gitnames.CompareLines)) > 0 &&
		gitnames.CompareLines(branch, c.Base()) < 0 && gitnames.CompareLines(branch, v.BreakingBranch) < 0 &&
		!slices.Contains(v.Branches(), branch) && CheckBranchName(branch) == nil
}

func hasNumber(branch string) bool { return len(gitnames.VersionIn(branch)) > 0 }
