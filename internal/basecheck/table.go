package basecheck

import (
	"cmp"
	"slices"

	"github.com/branchwise/branchwise/internal/phrase"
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
	verdict.Fails = verdict.Fails && (j.hasBase || verdict.Sort == Transfer)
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
	if !j.hasBase && !j.Fork && j.IsLongLived(j.Head) { // Its new commits are for the branch of the same name.
		j.Base = j.Head
	} else if !j.hasBase {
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
