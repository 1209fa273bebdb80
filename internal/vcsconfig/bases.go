package vcsconfig

import (
	"cmp"
	"slices"
	"strings"
)

// Kind is a kind of change.
type Kind string

// The kinds of change that have a base.
const (
	Feature  Kind = "feature"
	Fix      Kind = "fix"
	Breaking Kind = "breaking" // an incompatible change
	Hotfix   Kind = "hotfix"   // an urgent fix to what is released
)

// Kinds lists them all.
var Kinds = []Kind{Feature, Fix, Breaking, Hotfix}

// BaseFor is the branch that a change of this kind starts from and returns to.
// It is empty if that branch is not known, or is gone.
func (c Config) BaseFor(kind Kind) string {
	named, gone := c.Conventions, c.Gone
	switch {
	case kind == Hotfix && cmp.Or(named.HotfixBase, gone.HotfixBase) != "":
		return named.HotfixBase
	case (kind == Hotfix || kind == Fix) && cmp.Or(named.FixBranch, gone.FixBranch) != "":
		return named.FixBranch
	case kind == Breaking && cmp.Or(named.BreakingBranch, gone.BreakingBranch) != "":
		return named.BreakingBranch
	case cmp.Or(named.WorkBranch, gone.WorkBranch) != "":
		return named.WorkBranch
	case c.Workflow.Describe().WorksOnDefault: // Otherwise the default branch is as likely to be production.
		return named.DefaultBranch
	}
	return ""
}

// BaseKeys are the conventions that name the bases, in the order of Kinds.
var BaseKeys = []string{WorkBranchKey, FixBranchKey, BreakingBranchKey, HotfixBaseKey}

// InForce is the value of a convention that takes one. For a base that is not set, it is the base that stands in.
func (c Config) InForce(key string) string {
	if i := slices.Index(BaseKeys, key); i >= 0 {
		return c.BaseFor(Kinds[i])
	}
	return strings.Join(c.Conventions.Get(key), "")
}

// Base is the base for an everyday feature.
func (c Config) Base() string { return c.BaseFor(Feature) }

// HotfixBase is the base for an urgent fix.
func (c Config) HotfixBase() string { return c.BaseFor(Hotfix) }

// WithTextbookDefaults fills in the workflow's textbook rules, where the branches that they need are named.
// It is only for a workflow that a person picked with no history to go on.
func (c Config) WithTextbookDefaults() Config {
	textbook, v := c.Workflow.Describe().Textbook, &c.Conventions
	if textbook.HotfixName != "" && v.ProductionBranch != "" {
		v.HotfixBase, v.HotfixName = cmp.Or(v.HotfixBase, v.ProductionBranch), cmp.Or(v.HotfixName, textbook.HotfixName)
	}
	if len(v.ReleaseBranches) > 0 {
		v.BackportMethod = cmp.Or(v.BackportMethod, textbook.BackportMethod)
	}
	return c
}

// IsHotfixName reports whether a branch is called as hotfix_name asks.
func (c Conventions) IsHotfixName(branch string) bool { return hasShape(branch, c.HotfixName) }

// ReleaseShapes is release_names, or else release/* and release-*.
func (c Conventions) ReleaseShapes() []string {
	if len(c.ReleaseNames) == 0 {
		return []string{"release/*", "release-*"}
	}
	return c.ReleaseNames
}

// IsReleaseName reports whether a branch is called as a release is here.
func (c Conventions) IsReleaseName(branch string) bool {
	return slices.ContainsFunc(c.ReleaseShapes(), func(shape string) bool { return hasShape(branch, shape) })
}

// hasShape matches a whole name. A * in the shape stands for one character or more.
func hasShape(branch, shape string) bool {
	before, after, varies := strings.Cut(shape, "*")
	if !varies {
		return branch != "" && branch == shape
	}
	rest, starts := strings.CutPrefix(branch, before)
	return starts && len(rest) > len(after) && strings.HasSuffix(rest, after)
}

// IsConventional reports whether commits are Conventional Commits. A list of types implies it, unless a style is set.
func (c Config) IsConventional() bool {
	rules := c.Conventions
	return cmp.Or(rules.CommitStyle, c.Adaptations.CommitStyle) == ConventionalCommits ||
		rules.CommitStyle == "" && len(rules.CommitTypes) > 0
}

// TicketGoesIn reports whether a ticket is asked for in this place: InBranch, InTitle or InCommit.
func (c Conventions) TicketGoesIn(place string) bool {
	if len(c.TicketIn) == 0 {
		return place == InBranch && c.TicketPattern != ""
	}
	return slices.Contains(c.TicketIn, place)
}

// BackportLabelFor is the label that asks for a backport to a version's branch.
func (c Conventions) BackportLabelFor(branch string) string {
	return strings.ReplaceAll(c.BackportLabel, "{branch}", branch)
}

// GuardMode is GuardReport, GuardMove or GuardOff.
func (c Conventions) GuardMode() string { return cmp.Or(c.Guard, GuardReport) }
