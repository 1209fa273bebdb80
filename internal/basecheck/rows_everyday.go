package basecheck

// These are the table's rows for everyday changes.

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

func (j judge) bringsNewerLine() bool {
	_, count := j.unreleased()
	return count > 0
}

// unreleased finds the newer line of which the change would bring the most commits into its base.
// What an older line has too is on its way there anyway.
func (j judge) unreleased() (from string, count int) {
	if !j.IsLongLived(j.Base) && !j.rules.IsReleaseName(j.Base) {
		return "", 0
	}
	due := map[string]bool{}
	for line, commits := range j.added.Carried {
		for _, commit := range commits {
			due[commit.ID] = due[commit.ID] || j.isNewer(j.Base, line)
		}
	}
	for _, line := range slices.Backward(j.All) {
		commits := slices.DeleteFunc(slices.Clone(j.added.Carried[line]), func(c snapshot.Commit) bool {
			return due[c.ID]
		})
		if j.isNewer(line, j.Base) && len(commits) > 0 && (len(commits) > count || len(commits) == count &&
			j.isNewer(from, line)) {
			from, count = line, len(commits)
		}
	}
	return from, count
}

// newerLine keeps a change on a base that its stated kind asks for, and otherwise sends it where it passes as it is.
func (j judge) newerLine() Verdict {
	from, count := j.unreleased()
	verdict := j.startsOn(from, count)
	switch {
	case !j.IsLongLived(j.Base): // Only its name says that a release is prepared there.
		return verdict
	case j.hasStatedKind() && j.takesKindFirst(j.Base) || j.Base == j.rightBase && !j.suitsKind(from):
	case (j.isRevert() || j.isCopy()) && j.Base != j.DefaultBranch: // It would be of no use on another base.
	case !j.suitsKind(j.Base) && (j.nobodyChoseTheBase() || !j.isLine(j.Base)):
		verdict = j.wrongBase()
	case j.hasStatedKind() || !j.suitsKind(from):
		verdict.BelongsOn = j.rightBase
	default:
		verdict.BelongsOn = from
	}
	if j.byWorkflow() {
		return verdict
	}
	return failing(verdict)
}

func (j judge) startsOn(line string, count int) Verdict {
	counted := phrase.Counted(count, "commit")
	if j.added.Partial {
		counted = "at least " + counted
	}
	return Verdict{
		Rule: StartRule, BelongsOn: j.Base, Advice: "Ask a maintainer which base to use.",
		Message: fmt.Sprintf("The branch has %s of %s that %s lacks.", counted, code(line), code(j.Base)),
	}
}

func (j judge) hasStatedKind() bool { return slices.Contains(vcsconfig.Kinds, j.kind) }

// takesKindFirst reports whether a change of this kind starts on a branch, with no other to pass through.
func (j judge) takesKindFirst(branch string) bool {
	isFix := j.kind == vcsconfig.Fix || j.kind == vcsconfig.Hotfix
	return branch == j.rightBase || isFix && j.isMaintained(branch) && !j.copiesFixes()
}

// suitsKind reports whether a change may go to a branch. One of no stated kind may go to any line,
// a fix to any but the next major version, and a feature to any that is newer than its base.
func (j judge) suitsKind(branch string) bool {
	switch j.kind {
	case vcsconfig.Feature, vcsconfig.Breaking:
		return branch == j.rightBase || j.isLine(branch) && j.isNewer(branch, j.rightBase)
	case vcsconfig.Hotfix, vcsconfig.Fix:
		return branch == j.rightBase || j.isLine(branch)
	}
	return j.isLine(branch)
}

// goesToItsBase takes any branch that the rules do not name for another change's. The exception is a leftover
// master or develop, which people and agents pick out of habit.
func (j judge) goesToItsBase() bool {
	return j.suitsKind(j.Base) || !j.IsLongLived(j.Base) && !gitnames.IsUsualBase(j.Base) ||
		j.rightBase == "" && (j.config.GoneNotice() == "" || !j.IsDeployed(j.Base))
}

// onItsBase warns where the base does no harm, but is not the team's way.
func (j judge) onItsBase() Verdict {
	for _, line := range j.All {
		if count := len(j.added.Carried[line]); count > 0 && j.isLine(j.Base) &&
			(j.IsTrial(line) || j.isMaintained(line) && j.copiesFixes()) {
			return j.startsOn(line, count)
		}
	}
	// A change that merges the base of its kind in, or that has landed there, is on its way up or back.
	travels := len(j.Copies) > 0 || len(j.added.Carried) > 0 && slices.ContainsFunc(j.Own, IsMerge)
	if !travels && j.hasStatedKind() && j.isLine(j.Base) && !j.isMaintained(j.Base) && j.Base != j.rightBase &&
		j.rightBase != "" && j.hasBase && (j.kind != vcsconfig.Hotfix || len(j.Own) > 0) {
		return j.wrongBase()
	}
	return Verdict{}
}

// onlyTakesEffectThere goes by the typed prefix only where the files are not known, as for a squashed pull request.
func (j judge) onlyTakesEffectThere() bool {
	return j.IsLongLived(j.Base) && len(j.added.Carried) == 0 && (j.Files == nil && j.kind == vcsconfig.Docs ||
		j.onlyTouches(func(file string) bool { return gitnames.IsDocs(file) || strings.HasPrefix(file, ".github/") }))
}

// mayBeUrgent fits where the rules cannot tell an urgent fix: they name no route for one, or no name for its branch.
func (j judge) mayBeUrgent() bool {
	if j.rules.HotfixBase == "" {
		return j.kind == vcsconfig.Hotfix && j.IsDeployed(j.Base)
	}
	return j.kind == vcsconfig.Fix && j.Base == j.rules.HotfixBase && j.rules.HotfixName == "" && j.byMember()
}

func (j judge) nobodyChoseTheBase() bool {
	return !j.byWorkflow() && (j.Base == j.DefaultBranch || !j.byMember() || j.AgentChoseBase)
}

func (j judge) wrongBase() Verdict {
	changes := map[vcsconfig.Kind]string{vcsconfig.Hotfix: "urgent fixes"}
	if j.isLine(j.Base) || j.rightBase != j.config.Base() {
		maps.Copy(changes, map[vcsconfig.Kind]string{
			vcsconfig.Feature: "features", vcsconfig.Fix: "fixes to released code",
			vcsconfig.Breaking: "incompatible changes",
		})
	}
	return j.belongsOn(j.rightBase, cmp.Or(changes[j.kind], "everyday changes"))
}

func (j judge) belongsOn(branch, changes string) Verdict {
	if branch == "" {
		return Verdict{
			Rule: BaseRule, Message: "The base is " + code(j.Base) + ", which takes no " + changes + ".",
			Advice: "Ask a maintainer which base to use.",
		}
	}
	return Verdict{Rule: BaseRule, BelongsOn: branch, Message: fmt.Sprintf(
		"The base is %s, but %s go to %s.", code(j.Base), changes, code(branch))}
}
