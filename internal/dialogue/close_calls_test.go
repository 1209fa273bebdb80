package dialogue_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/detect"
	dt "github.com/branchwise/branchwise/internal/dialogue/dialoguetest"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

func withCloseCalls() detect.Result {
	r := asGitFlow
	r.Questions = []detect.Question{
		{Key: "hotfix_base", Choices: []string{"main", "develop"}},
		{Key: "fix_branch", Choices: []string{"develop", "stable"}},
	}
	return r
}

func TestEachCloseCallIsOneMoreTickAfterYes(t *testing.T) {
	d := dt.Proposed(withCloseCalls())
	assert.Contains(t, d.Text(), "The rules for the fix branch and the hotfix base are uncertain")
	d.Tick("confirm")
	require.Equal(t, []string{"fix_branch", "hotfix_base"}, d.Config.Uncertain)
	assert.Contains(t, told(d), "are uncertain")
	require.Equal(t, []string{"set-develop", "set-stable", "rule-fix_branch", "not-sure"}, d.Offered())

	assert.Equal(t, []string{"hotfix_base"}, d.Tick("set-develop").Config.Uncertain)
	assert.False(t, d.Tick("set-main").Open)
	assert.Equal(t, []any{asGitFlow.Conventions, vcsconfig.AutoDetected, 0},
		[]any{d.Config.Conventions, d.Config.DetectionMethod, len(d.Config.Uncertain)})
	assert.False(t, d.Say("/redetect").Detect(withCloseCalls()).Tick("confirm").Open, "nobody is asked twice")

	c := dt.Proposed(withCloseCalls()).Tick("confirm", "set-stable", "set-develop").Config
	assert.Equal(t, []string{"stable", "develop"}, []string{c.BaseFor(vcsconfig.Fix), c.HotfixBase()})
	assert.Empty(t,
		dt.Proposed(withCloseCalls()).Tick("confirm", "set-develop", "set-develop").Config.Conventions.HotfixBase)
	assert.Empty(t, dt.Proposed(withCloseCalls()).Say("/workflow trunk").Config.Uncertain)
}

func TestARuleStaysUncertainUntilSomebodySettlesIt(t *testing.T) {
	unsure := func() *dt.Driver { return dt.Proposed(withCloseCalls()).Tick("confirm", "not-sure", "set-main") }
	d := unsure()
	require.Equal(t, []any{false, []string{"fix_branch"}}, []any{d.Open, d.Config.Uncertain})
	assert.False(t, d.Detect(withCloseCalls()).Detect(asGitFlow).Say("/workflow set sign_off yes").Open)

	inFile := dt.Proposed(withCloseCalls())
	inFile.Deliver(committed(t, inFile, *d.Config))
	require.False(t, inFile.Open)
	for _, d := range []*dt.Driver{
		unsure().Tick("settle-fix_branch", "set-stable"),
		unsure().Say("/workflow set fix_branch stable"),
		unsure().Tick("settle-fix_branch", "rule-fix_branch").Say("/workflow set fix_branch stable"),
		inFile.Reopen().Tick("confirm", "set-stable"),
	} {
		assert.Equal(t, []any{false, "stable", 0},
			[]any{d.Open, d.Config.Conventions.FixBranch, len(d.Config.Uncertain)})
	}
}

func TestFirstScreenLeadsWithTheFit(t *testing.T) {
	r := asGitFlow
	r.Fit = detect.Fit{Count: 38, Total: 40, Stopped: []int{91, 72}}
	d := dt.Proposed(r)
	assert.Equal(t, "**The rules below fit 38 of your last 40 pull requests.** This repository looks like GitFlow. "+
		"Is that right?", d.View().Question)
	assert.Equal(t, r.Fit.Stopped, d.View().Detection.Fit.Stopped)
	assert.NotContains(t, d.Say("/workflow set work_branch next").Text(), "38 of your",
		"it was measured on other rules")
}
