package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// miss is what is wrong with a base. The zero value is nothing.
type miss struct {
	fails   bool
	message string
	better  string // the base to use; empty if that is not known
}

func (c checker) base() *Finding {
	wrong := c.baseMiss(c.Base)
	if c.BaseMissing && wrong.message == "" {
		wrong = miss{message: code(c.Base) + " is no long-lived branch, and no other fetched branch has that name."}
		wrong.better = c.rightBase
	}
	if wrong.message == "" {
		return nil
	}
	finding := &Finding{Rule: BaseRule, Fails: wrong.fails && !c.baseMayBeMeant(), Message: wrong.message}
	if wrong.better == "" {
		finding.Fix = "Ask a maintainer which base to use."
		return finding
	}
	finding.RightBase = wrong.better
	var rebase repair
	if foreign, found := c.foreignTo(wrong.better); found {
		finding.NeedsRebase = true
		rebase = c.moveOnto(wrong.better, foreign)
	}
	finding.Fix = strings.Join(slices.DeleteFunc(
		[]string{rebase.sentence(), c.retarget(wrong.better), c.exception()},
		func(sentence string) bool { return sentence == "" }), " ")
	return finding
}

func (c checker) baseMiss(base string) miss {
	switch {
	case base == "" || base == c.Head && !c.Fork:
		return miss{}
	case c.promotion():
		return c.promotionMiss(base)
	case c.kind == vcsconfig.Hotfix:
		return c.hotfixMiss(base)
	case !c.everyday() || base == c.rightBase:
		return miss{}
	case base == c.config.Base() || base == c.rules.BreakingBranch || c.isVersionLine(base):
		return c.lineMiss(base)
	case !c.confirmed(base) && !gitnames.IsUsualBase(base): // A stacked pull request, or a release being prepared.
		return miss{}
	case c.rightBase == "" && c.config.GoneNotice() != "" && c.deployed(base):
		return miss{message: "The base is " + code(base) + ", which takes no everyday changes."}
	case c.rightBase == "":
		return miss{}
	}
	// Where urgent fixes have no name of their own, any fix may be one.
	mayBeUrgent := c.kind == vcsconfig.Fix && base == c.rules.HotfixBase && c.rules.HotfixName == ""
	// The config leaves this branch out, but it is no leftover: someone still works on it.
	inUse := !c.confirmed(base) && base == c.Base && c.BaseIsNewer
	return c.belongsOn(c.rightBase, base, "everyday changes", !mayBeUrgent && !inUse)
}

func (c checker) belongsOn(better, base, changes string, fails bool) miss {
	if better == "" {
		return miss{}
	}
	return miss{fails, fmt.Sprintf("The base is %s, but %s go to %s.", code(base), changes, code(better)), better}
}

// deployed reports whether a branch is production or an environment.
func (c checker) deployed(branch string) bool {
	return branch != "" && branch != c.config.Base() &&
		(branch == c.rules.ProductionBranch || slices.Contains(c.rules.Environments, branch))
}

// lineMiss judges an everyday change that is aimed at a line of development other than that of its kind.
// Names and titles only hint at the kind, so this fails just where the change states it.
func (c checker) lineMiss(base string) miss {
	switch {
	case c.isVersionLine(base) && c.marksBackport(base):
		return miss{}
	case c.kind == vcsconfig.Breaking && c.rules.BreakingBranch != "":
		return c.belongsOn(c.rightBase, base, "incompatible changes", gitnames.SaysBreaking(c.Title) || c.Title == "")
	case base == c.rules.BreakingBranch:
		return c.belongsOn(c.rightBase, base, "changes that break nothing", false)
	case base == c.config.Base(): // The bug may be in code that only the work branch has.
		return c.belongsOn(c.rightBase, base, "fixes to released code", false)
	case c.rightBase == "":
		return miss{}
	case c.purpose == gitnames.ForFeature || c.kind == vcsconfig.Breaking:
		message := fmt.Sprintf("This looks like a feature, but %s is a maintained version, and features go to %s.",
			code(base), code(c.rightBase))
		return miss{base == c.rules.FixBranch, message, c.rightBase}
	case base != c.rules.FixBranch && c.copiesFixes() && c.purpose != gitnames.ForChore:
		message := fmt.Sprintf("This is not marked as a backport, and changes reach %s by way of %s.",
			code(base), code(c.rightBase))
		return miss{message: message, better: c.rightBase}
	}
	return miss{}
}

func (c checker) copiesFixes() bool {
	return c.rules.BackportMethod == vcsconfig.CherryPick || c.rules.BackportMethod == vcsconfig.BackportBot
}

// marksBackport reports whether the change names the version that it is for, or the change that it copies.
func (c checker) marksBackport(base string) bool {
	if base == c.rules.FixBranch {
		return false
	}
	version := base[max(0, strings.IndexAny(base, "0123456789")):]
	return len(version) > 1 && strings.Contains(c.Head+" "+c.Title, version) || gitnames.NamesPullRequest(c.Title) ||
		slices.ContainsFunc(c.Commits, func(commit snapshot.Commit) bool {
			return gitnames.CherryPicked(commit.Message) || landedPullRequest(commit)
		})
}

func (c checker) hotfixMiss(base string) miss {
	stated := c.rules.HotfixBase
	switch {
	case base == c.rightBase:
	case c.deployed(base):
		// It fails where the team has said that even urgent fixes take the usual route.
		return c.belongsOn(c.rightBase, base, "urgent fixes", stated != "" && !c.deployed(stated))
	case base == c.config.Base() && stated != "" && len(withoutMerges(c.Commits)) > 0:
		// It has not landed where it is needed. This may still be the second of two pull requests.
		return c.belongsOn(c.rightBase, base, "urgent fixes", false)
	}
	return miss{}
}

// promotionMiss judges a pull request from one long-lived branch into another.
func (c checker) promotionMiss(base string) miss {
	if !c.confirmed(c.Head) {
		return miss{}
	}
	pipeline := c.pipeline()
	if from, to := slices.Index(pipeline, c.Head), slices.Index(pipeline, base); from >= 0 && to > from+1 {
		return c.belongsOn(pipeline[from+1], base, "promotions of "+code(c.Head), false)
	}
	lines := c.lines()
	if from, to := slices.Index(lines, c.Head), slices.Index(lines, base); from >= 0 && to > from {
		// The next line down is brought up to date like this while its release is prepared.
		return miss{fails: to > from+1, message: fmt.Sprintf("This would bring all of %s into the older line %s.",
			code(c.Head), code(base))}
	}
	return miss{}
}

// pipeline lists the branches that work is promoted through, from the work branch on.
func (c checker) pipeline() []string {
	return distinct(slices.Concat([]string{c.config.Base()}, c.rules.Environments, []string{c.rules.ProductionBranch}))
}

// lines lists the lines of development, newest first.
func (c checker) lines() []string {
	lines := slices.Concat([]string{c.rules.BreakingBranch, c.config.Base()}, c.rules.ReleaseBranches)
	if c.rules.FixBranch != "" && !slices.Contains(lines, c.rules.FixBranch) {
		lines = slices.Insert(lines, 2, c.rules.FixBranch)
	}
	return distinct(lines)
}

func distinct(branches []string) (once []string) {
	for _, branch := range branches {
		if branch != "" && !slices.Contains(once, branch) {
			once = append(once, branch)
		}
	}
	return once
}

func (c checker) retarget(base string) string {
	switch {
	case c.Number > 0:
		return fmt.Sprintf("Run %s, or pick %s beside the pull request's title.",
			phrase.Code(fmt.Sprint("gh pr edit ", c.Number, " ", guidance.BaseOption(base))), code(base))
	case c.Push != nil:
		return "Push the branch under its own name, and open a pull request with " +
			phrase.Code(createCommand(base)) + "."
	}
	return fmt.Sprintf("Open the pull request with %s, or move an open one with %s.",
		phrase.Code(createCommand(base)), phrase.Code("gh pr edit "+guidance.BaseOption(base)))
}

// exception tells the author how to say that this base is meant.
func (c checker) exception() string {
	switch {
	case c.everyday() && c.Base == c.config.HotfixBase() && c.deployed(c.Base) && !c.Fork:
		return "An urgent fix to a release goes on a branch named " + code(c.hotfixName()) + "."
	case c.everyday() && c.Base == c.rules.BreakingBranch:
		return "If it is incompatible, say so with `feat!:` in the title, or `BREAKING CHANGE:` in a commit."
	case c.everyday() && c.isVersionLine(c.Base) && c.Base != c.rules.FixBranch:
		return "If it is a backport, start its title with " + code("["+c.Base+"]") + "."
	}
	return ""
}

func (c checker) hotfixName() string {
	return cmp.Or(strings.Replace(c.rules.HotfixName, "*", "NAME", 1),
		guidance.FreeName(guidance.Prefix(c.config, guidance.Hotfix)+"NAME", c.takenNames()))
}

// backportMethod finds a backport, or a merge of one line into another, that goes against the team's way.
func (c checker) backportMethod() *Finding {
	if c.Base == "" || c.Push != nil {
		return nil
	}
	lines := c.lines()
	from, to := slices.Index(lines, c.Head), slices.Index(lines, c.Base)
	switch {
	case c.rules.BackportMethod == vcsconfig.MergeUp && c.purpose == gitnames.ForBackport && c.isVersionLine(c.Base):
		return &Finding{
			Rule:    "backport",
			Message: "Fixes here go to the oldest line that has the bug, and are merged upward with no backport.",
			Fix:     "Keep this pull request only if the fix went to a newer line by mistake.",
		}
	case c.copiesFixes() && c.promotion() && slices.Contains(c.rules.ReleaseBranches, c.Head) && to >= 0 && from > to:
		return &Finding{
			Rule:    "backport",
			Message: "Fixes here are copied between lines, and " + code(c.Head) + " is not merged upward.",
			Fix:     "Cherry-pick the fixes that " + code(c.Base) + " lacks onto a branch cut from it.",
		}
	}
	return nil
}
