package basecheck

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

// Sort is what a change has turned out to be.
type Sort int

// The sorts of change.
const (
	Everyday Sort = iota
	ToolsChange
	Transfer
	Revert
	Backport
	Release
)

// The rules that a verdict can name.
const (
	BaseRule     = "base"
	StartRule    = "start" // the change has another line's commits
	BackportRule = "backport"
)

// Verdict is the table's answer. With no Message the change passes, and with one it fails or gets a warning.
type Verdict struct {
	Sort    Sort
	Kind    vcsconfig.Kind // empty if nothing states it
	Fails   bool
	Rule    string
	Message string // inline Markdown, which never holds a title or a commit's message
	// BelongsOn is the base on which the change passes. It may be the present one, which then needs a rebase.
	BelongsOn string
	Advice    string // what to do where no base would help
}

// table is read from the top, and the first row that fits decides.
var table = []struct {
	fits   func(judge) bool
	sort   Sort
	decide func(judge) Verdict
}{
	{judge.isByTool, ToolsChange, pass},
	{judge.isTransfer, Transfer, judge.transfer},
	{judge.onlyReverts, Revert, pass},
	{judge.onlyCopies, Backport, judge.backport},
	{judge.isRelease, Release, pass},
	{judge.bringsNewerLine, Everyday, judge.newerLine},
	{judge.goesToItsBase, Everyday, judge.onItsBase},
	{judge.onlyTakesEffectThere, Everyday, judge.wrongBase},
	{judge.mayBeUrgent, Everyday, judge.wrongBase},
	{judge.nobodyChoseTheBase, Everyday, func(j judge) Verdict { return failing(j.wrongBase()) }},
	{func(judge) bool { return true }, Everyday, judge.wrongBase},
}

// Judge holds a change against the table. One with no base is judged on the base that suits it best, and cannot fail.
func Judge(config vcsconfig.Config, change Change) (verdict Verdict) {
	j := newJudge(config, change)
	for _, row := range table {
		if row.fits(j) {
			verdict = row.decide(j)
			verdict.Sort, verdict.Kind = row.sort, j.kind
			break
		}
	}
	if verdict.Fails && j.restsOnUncertainRule() {
		verdict.Fails = false
		verdict.Message += " That rule is uncertain, so this is only a warning."
	}
	verdict.Fails = verdict.Fails && change.Base != ""
	return verdict
}

// SuggestedBase is the base for a change that has none yet: the line that it was cut from if it may go there,
// or else the base of its kind. It is empty if the rules name none.
func SuggestedBase(config vcsconfig.Config, change Change) string {
	change.Base = ""
	return newJudge(config, change).Base
}

// judge is a change beside the rules. Its methods are the cells of the table.
type judge struct {
	Change
	Routes
	config    vcsconfig.Config
	kind      vcsconfig.Kind
	rightBase string   // for its kind; empty if the rules name none, or it is gone
	added     Addition // to the base
	hasBase   bool     // or else Base is the suggested one
}

func newJudge(config vcsconfig.Config, change Change) judge {
	j := judge{Change: change, Routes: RoutesOf(config), config: config, kind: kindOf(config.Conventions, change)}
	j.rightBase, j.hasBase = config.BaseFor(j.kind), change.Base != ""
	j.DefaultBranch = cmp.Or(j.rules.DefaultBranch, j.DefaultBranch)
	if !j.hasBase {
		j.Base = j.rightBase
		if i := slices.IndexFunc(j.Lines, func(line string) bool {
			return len(j.Into[j.rightBase].Carried[line]) > 0 && j.suitsKind(line) &&
				(j.kind != vcsconfig.Hotfix || j.isMaintained(line))
		}); i >= 0 {
			j.Base = j.Lines[i]
		}
	}
	j.added = j.Into[j.Base]
	return j
}

func pass(judge) Verdict { return Verdict{} }

func failing(verdict Verdict) Verdict {
	verdict.Fails = verdict.BelongsOn != "" // With no base to send it to, a failure would only block it.
	return verdict
}

func (j judge) isByTool() bool {
	return !j.Author.IsCodingAgent() && (j.Author.IsUpkeepBot() || gitnames.IsToolBranch(j.Head))
}

func (j judge) byMember() bool { return !j.Fork && !j.ByAgent() }

func (j judge) isTransfer() bool { return len(j.transferred()) > 0 }

// transferred names the long-lived branches that the change is no more than. A fork's main is a working copy.
func (j judge) transferred() []string {
	switch {
	case !j.Fork && j.IsLongLived(j.Head):
		return []string{j.Head}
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
	case !j.hasBase:
	case stage >= 0 && slices.Index(j.Pipeline, j.Base) > stage+1:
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

// only reports whether the change holds nothing but own commits that pass a test.
func (j judge) only(test func(snapshot.Commit) bool) bool {
	commits := WithoutMerges(j.Own)
	return len(commits) > 0 && !j.bringsNewerLine() &&
		!slices.ContainsFunc(commits, func(commit snapshot.Commit) bool { return !test(commit) })
}

func (j judge) onlyReverts() bool {
	return gitnames.NamedByRevertButton(j.Head) && !j.bringsNewerLine() || j.only(func(commit snapshot.Commit) bool {
		return gitnames.Reverts(commit.Message)
	})
}

func (j judge) onlyCopies() bool {
	return j.IsLongLived(j.Base) && j.only(func(commit snapshot.Commit) bool {
		return j.Copies[commit.ID] || gitnames.CherryPicked(commit.Message)
	})
}

func (j judge) backport() Verdict {
	switch {
	case j.isLine(j.Base) && j.isNewer(j.config.Base(), j.Base) && j.rules.BackportMethod == vcsconfig.MergeUp:
		return Verdict{
			Rule:    BackportRule,
			Message: "Fixes here go to the oldest line that has the bug, and are merged upward with no backport.",
			Advice:  "Keep this pull request only if the fix went to a newer line by mistake.",
		}
	case j.isMaintained(j.Base) && j.CopiesAreComplete && len(j.Copies) == 0:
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
		j.takesReleases() && j.byMember() && j.onlyTouches(gitnames.IsReleaseFile)
}

func (j judge) onlyTouches(test func(file string) bool) bool {
	return len(j.Files) > 0 && !slices.ContainsFunc(j.Files, func(file string) bool { return !test(file) })
}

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
		commits := slices.DeleteFunc(slices.Clone(j.added.Carried[line]), func(c snapshot.Commit) bool { return due[c.ID] })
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
	for _, line := range j.Lines {
		if count := len(j.added.Carried[line]); count > 0 && j.isMaintained(line) && j.copiesFixes() &&
			j.isLine(j.Base) {
			return j.startsOn(line, count)
		}
	}
	if j.hasStatedKind() && j.isLine(j.Base) && !j.isMaintained(j.Base) && j.Base != j.rightBase &&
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

// restsOnUncertainRule reports whether another answer to an open question could make the base right.
func (j judge) restsOnUncertainRule() bool {
	uncertain := j.config.IsUncertain
	return uncertain(vcsconfig.WorkBranchKey) ||
		uncertain(vcsconfig.FixBranchKey) && (j.kind == vcsconfig.Fix || j.Base == j.rules.FixBranch) ||
		uncertain(vcsconfig.BreakingBranchKey) && (j.kind == vcsconfig.Breaking || j.Base == j.config.Base()) ||
		uncertain(vcsconfig.HotfixBaseKey) && j.kind == vcsconfig.Hotfix && !j.bringsNewerLine()
}

// code keeps outside text on one line and inside a code span.
func code(text string) string { return phrase.ShortCode(text, 255) }
