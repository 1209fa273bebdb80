package dialogue_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/dialogue"
	dt "github.com/branchwise/branchwise/internal/dialogue/dialoguetest"
	"github.com/branchwise/branchwise/internal/dialogue/screen"
	"github.com/branchwise/branchwise/internal/workflow"
)

var (
	asVersions = dt.Result(workflow.ReleaseBranches, 0.95)
	asMergeUp  = mergeUp("2.x", "2.x", "1.x")
)

func mergeUp(fixBranch string, lines ...string) detect.Result {
	return dt.Edited(asVersions, func(r *detect.Reading) {
		c := &r.Conventions
		c.FixBranch, c.BackportMethod, c.ReleaseBranches = fixBranch, "merge-up", lines
	})
}

func withLines(lines ...string) detect.Result {
	return dt.Edited(asVersions, func(r *detect.Reading) { r.Conventions.ReleaseBranches = lines })
}

func gone(branches ...string) dialogue.BranchesChecked {
	return dialogue.BranchesChecked{Missing: branches}
}

func TestGoneBranchIsAskedAboutOnceWithItsSuccessor(t *testing.T) {
	renamed := dt.Edited(asGitFlow, func(r *detect.Reading) {
		r.Conventions.DefaultBranch, r.Conventions.ProductionBranch, r.Conventions.HotfixBase = "live", "live", ""
	})
	asked := func() *dt.Driver { return correctedGitFlow().Detect(renamed).Deliver(gone("main")) }
	d := asked()
	require.True(t, d.Open)
	assert.Equal(t, []string{"main"}, d.Gone)
	assert.Equal(t, "main", d.Config.Conventions.ProductionBranch, "only a person changes the answer")
	assert.Contains(t, d.Text(), "`main` no longer exists")
	assert.Contains(t, d.Text(), "Production branch: `live`, in place of `main`.")

	c := d.Tick("confirm", "keep-details").Config.Conventions
	assert.Equal(t, []string{"develop", "live", "live", "live"},
		[]string{c.WorkBranch, c.DefaultBranch, c.ProductionBranch, c.HotfixBase})
	assert.Empty(t, d.Gone)
	requireStillCorrected(t, d)
	assert.False(t, d.Detect(renamed).Deliver(gone()).Open)

	for _, d := range []*dt.Driver{asked().Close(), asked().Tick("keep")} {
		assert.False(t, d.Detect(renamed).Deliver(gone("main")).Open)
		assert.Equal(t, []string{"main"}, d.Gone)
		assert.Contains(t, d.Text(), "`main` no longer exists")
	}
}

func TestGoneBranchThatComesBackClosesTheQuestion(t *testing.T) {
	d := gitflow().Tick("confirm").Deliver(gone("develop"))
	require.True(t, d.Open)
	assert.False(t, d.Deliver(gone()).Open)
	assert.Empty(t, d.Gone)
}

func TestGoneBranchWithNoSuccessor(t *testing.T) {
	d := dt.Proposed(asVersions).Tick("confirm").Deliver(gone("1.x")).Tick("confirm")
	assert.Equal(t, []string{"2.x"}, d.Config.Conventions.ReleaseBranches)

	d = gitflow().Say("/workflow set work_branch next").Tick("confirm").Deliver(gone("next")).Tick("confirm")
	assert.Equal(t, "develop", d.Config.Base(), "a corrected branch can go too")

	d = gitflow().Tick("confirm").Deliver(gone("develop")).Tick("confirm")
	assert.Contains(t, d.Text(), "Which is its work branch?")
}

func TestNewVersionLineJoinsByItself(t *testing.T) {
	for _, d := range []*dt.Driver{
		dt.Proposed(asVersions).Tick("confirm"),
		dt.Proposed(asVersions).Tick("confirm").Say("/workflow set release_branches 2.x, 1.x"),
	} {
		require.Contains(t, d.Text(), "and new ones named like that")
		confirmed := d.Config.ConfirmedAt
		d.Detect(withLines("3.x", "release/9", "2.x", "0.x"))
		assert.Equal(t, []string{"3.x", "2.x", "1.x"}, d.Config.Conventions.ReleaseBranches)
		assert.Equal(t, []any{false, confirmed}, []any{d.Open, d.Config.ConfirmedAt})
		assert.Contains(t, d.Say("/workflow set sign_off yes").Config.Conventions.ReleaseBranches, "3.x")

		d.Say("/workflow set release_branches 1.x").Detect(withLines("3.x", "2.x", "1.x"))
		assert.Equal(t, []string{"1.x"}, d.Config.Conventions.ReleaseBranches, "a person took them out")
	}
}

func TestChangeOfBaseIsAskedOnce(t *testing.T) {
	moved := mergeUp("3.x", "3.x", "2.x")
	asked := func() *dt.Driver { return dt.Proposed(asMergeUp).Tick("confirm").Detect(asMergeUp).Detect(moved) }
	d := asked()
	require.True(t, d.Open)
	assert.Equal(t, "2.x", d.Config.Conventions.FixBranch)
	assert.Contains(t, d.Text(), "Fix branch: `3.x`, in place of `2.x`.")
	assert.Equal(t, moved.Conventions, d.Tick("confirm").Config.Conventions)
	assert.False(t, d.Detect(moved).Open)
	assert.False(t, asked().Close().Detect(moved).Open)
	assert.False(t, asked().Tick("keep").Detect(moved).Open)

	d = dt.Proposed(asMergeUp).Tick("confirm").Say("/workflow set fix_branch 1.x")
	assert.False(t, d.Detect(asMergeUp).Open, "a person knew better")
	assert.Equal(t, "3.x", d.Detect(moved).Tick("confirm").Config.Conventions.FixBranch)
}

func TestMovedDefaultBranchIsNoMigration(t *testing.T) {
	moved := dt.Edited(dt.Result(workflow.GitFlow, 0.75), func(r *detect.Reading) { r.Conventions.WorkBranch = "2.x" })
	for w, r := range moved.Readings {
		r.Conventions.DefaultBranch = "2.x"
		moved.Readings[w] = r
	}
	moved.Reading, moved.Migration = moved.Readings[workflow.GitFlow], &detect.Migration{
		From: "github-flow",
		To:   "gitflow",
	}
	d := dt.Proposed(asGitHubFlow).Tick("confirm").Detect(moved)
	require.Equal(t, screen.Update, d.View().Step)
	assert.NotContains(t, d.Text(), "GitFlow")
	c := d.Tick("confirm").Config
	assert.Equal(t, []any{workflow.GitHubFlow, "2.x", "2.x"}, []any{c.Workflow, c.Base(), c.Conventions.DefaultBranch})
	assert.False(t, d.Detect(moved).Open)
}

// withWrittenBases has a base for each kind of change, from a guide.
func withWrittenBases() detect.Result {
	return dt.Edited(asVersions, func(r *detect.Reading) {
		c, guide := &r.Conventions, detect.Source{Path: "CONTRIBUTING.md", Line: 4}
		c.FixBranch, c.BreakingBranch = "2.x", "next"
		r.Sources = map[string]detect.Source{"fix_branch": guide, "breaking_branch": guide}
	})
}

func TestARuleThatIsNoLongerSeenStands(t *testing.T) {
	assert.False(t, dt.Proposed(withWrittenBases()).Tick("confirm").Detect(asVersions).Open)
	noHotfixes := dt.Edited(asGitFlow, func(r *detect.Reading) { r.Conventions.HotfixBase = "" })
	assert.False(t, gitflow().Tick("confirm").Detect(noHotfixes).Open)

	moved := dt.Edited(noHotfixes, func(r *detect.Reading) { r.Conventions.WorkBranch = "next" })
	c := gitflow().Tick("confirm").Detect(moved).Tick("confirm").Config
	assert.Equal(t, []string{"next", "main"}, []string{c.Base(), c.HotfixBase()})
}

func TestACloseCallIsNoEvidenceOfDrift(t *testing.T) {
	moved := mergeUp("3.x", "2.x", "1.x")
	moved.Questions = []detect.Question{{Key: "fix_branch", Choices: []string{"3.x", "2.x"}}}
	assert.False(t, dt.Proposed(asMergeUp).Tick("confirm").Detect(moved).Open)
}

func TestFileThatCouldNotBeReadRaisesNoQuestion(t *testing.T) {
	unread := mergeUp("1.x", "2.x", "1.x")
	unread.FilesMissed = true
	d := dt.Proposed(withWrittenBases()).Detect(unread).Tick("confirm")
	require.Equal(t, "2.x", d.Config.Conventions.FixBranch, "the first screen kept its written rules")
	assert.False(t, d.Detect(unread).Open)
	assert.True(t, d.Detect(mergeUp("1.x", "2.x", "1.x")).Open, "a whole read still asks")

	drifted := asGitHubFlow
	drifted.FilesMissed = true
	assert.True(t, gitflow().Tick("confirm").Detect(drifted).Open, "no branch came from a file")
}

func TestCorrectionSettlesTheChangeOnOffer(t *testing.T) {
	moved := mergeUp("3.x", "2.x", "1.x")
	d := dt.Proposed(asMergeUp).Tick("confirm").Detect(moved).Tick("correct", "rule-fix_branch", "set-main")
	assert.Equal(t, []any{"main", false}, []any{d.Config.Conventions.FixBranch, d.Open})
	assert.False(t, d.Detect(moved).Open)
}
