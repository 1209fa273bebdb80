package basecheck

// These are the table's rows for changes with a route of their own: tools', transfers, reverts, backports and releases.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

func (j judge) isByTool() bool {
	return !j.Author.IsCodingAgent() && (j.Author.IsUpkeepBot() || gitnames.IsToolBranch(j.Head) ||
		j.Author.Bot && strings.Contains(j.Head, gitnames.ConfigBranchStem))
}

func (j judge) byMember() bool { return !j.Fork && !j.ByAgent() }

func (j judge) isTransfer() bool { return len(j.transferred()) > 0 }

// transferred names the long-lived branches that the change is no more than. A fork's main is a working copy.
func (j judge) transferred() []string {
	switch {
	case !j.Fork && j.IsLongLived(j.Head) && j.hasBase:
		return []string{j.Head}
	case !j.Fork && j.IsLongLived(j.Head): // What counts is a newer line that was merged into it here.
		from, _ := j.unreleased()
		return []string{cmp.Or(from, j.Head)}
	case !j.byMember() || !j.Submitted && len(j.added.Own) == 0:
		return nil
	case len(WithoutMerges(j.added.Own)) > 0:
		return j.added.Environments
	}
	onTop := slices.DeleteFunc(slices.Clone(j.All), func(line string) bool {
		return !slices.Contains(j.added.Beneath, j.added.Lines[line])
	})
	return append(onTop, j.added.Environments...)
}

// transfer takes the kindest reading where several branches are at one commit.
func (j judge) transfer() (verdict Verdict) {
	for i, from := range j.transferred() {
		if other := j.transferFrom(from); i == 0 || other.Message == "" || verdict.Fails {
			verdict = other
		}
	}
	return verdict
}

func (j judge) transferFrom(from string) Verdict {
	stage := slices.Index(j.Pipeline, from)
	switch {
	case from == j.Base || !j.hasBase && j.Base != j.Head: // A topic with no base yet may be meant for any.
	case j.hasBase && stage >= 0 && slices.Index(j.Pipeline, j.Base) > stage+1:
		return j.belongsOn(j.Pipeline[stage+1], "promotions of "+code(from))
	case j.isNewer(from, j.Base) && (stage < 0 || !slices.Contains(j.Pipeline, j.Base)):
		return Verdict{
			Fails: slices.Contains(j.rules.ReleaseBranches, j.Base), Rule: BaseRule,
			Message: fmt.Sprintf("This would bring all of %s into the older line %s.", code(from), code(j.Base)),
			Advice:  j.pickInstead(),
		}
	case j.isMaintained(from) && j.isLine(j.Base) && j.copiesFixes():
		return Verdict{
			Rule: BackportRule, Advice: j.pickInstead(),
			Message: "Fixes here are copied between lines, and " + code(from) + " is not merged upward.",
		}
	}
	return Verdict{}
}

func (j judge) pickInstead() string {
	return "Cherry-pick the fixes that " + code(j.Base) + " needs onto a branch cut from it."
}

// only reports whether the change has own commits, and all of them pass a test.
func (j judge) only(test func(snapshot.Commit) bool) bool {
	commits := WithoutMerges(j.Own)
	return len(commits) > 0 && !slices.ContainsFunc(commits, func(commit snapshot.Commit) bool { return !test(commit) })
}

func (j judge) isRevert() bool {
	return gitnames.NamedByRevertButton(j.Head) ||
		j.only(func(commit snapshot.Commit) bool { return gitnames.Reverts(commit.Message) })
}

func (j judge) isCopy() bool {
	return j.IsLongLived(j.Base) && j.only(func(commit snapshot.Commit) bool {
		return j.Copies[commit.ID] || gitnames.CherryPicked(commit.Message)
	})
}

func (j judge) onlyReverts() bool { return j.isRevert() && !j.bringsNewerLine() }
func (j judge) onlyCopies() bool  { return j.isCopy() && !j.bringsNewerLine() }

func (j judge) backport() Verdict {
	switch {
	case j.isLine(j.Base) && j.isNewer(j.config.Base(), j.Base) && j.rules.BackportMethod == vcsconfig.MergeUp:
		return Verdict{
			Rule:    BackportRule,
			Message: "Fixes here go to the oldest line that has the bug, and are merged upward with no backport.",
			Advice:  "Keep this pull request only if the fix went to a newer line by mistake.",
		}
	case j.Base != j.config.BaseFor(vcsconfig.Fix) && j.CopiesAreComplete && len(j.Copies) == 0:
		return Verdict{
			Rule:    BackportRule,
			Message: "This is a cherry-pick, but no other line has the commit that it copies.",
			Advice:  "Have the fix merged into " + code(j.config.BaseFor(vcsconfig.Fix)) + " first.",
		}
	}
	return Verdict{}
}

// takesReleases includes a default branch that the rules give no other job.
func (j judge) takesReleases() bool {
	return j.IsDeployed(j.Base) || j.Base != j.config.Base() &&
		(j.Base == j.rules.ProductionBranch || j.Base == j.DefaultBranch && !j.isLine(j.Base))
}

func (j judge) isRelease() bool {
	onItsLine := j.Base == j.config.Base() || j.isLine(j.Base) && !j.bringsNewerLine()
	return j.rules.IsReleaseName(j.Head) && (j.takesReleases() || onItsLine) ||
		j.mayBeRelease() && j.onlyTouches(gitnames.IsReleaseFile)
}

// mayBeRelease rules out a change that calls itself a feature or a fix, as one that adds a dependency does.
func (j judge) mayBeRelease() bool { return j.takesReleases() && j.byMember() && !j.hasStatedKind() }

func (j judge) onlyTouches(test func(file string) bool) bool {
	for file := range j.Files {
		if !test(file) {
			return false
		}
	}
	return len(j.Files) > 0
}
