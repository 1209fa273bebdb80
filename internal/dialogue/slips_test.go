package dialogue_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	dt "github.com/branchwise/branchwise/internal/dialogue/dialoguetest"
	"github.com/branchwise/branchwise/internal/dialogue/screen"
)

func withWords() *dt.Driver { return gitflow().Say("/workflow gitflow: Docs are exempt.") }

func TestASecondClickBringsADroppedRuleBackAndDropsNoOther(t *testing.T) {
	rows := withWords().Offered()
	for row := 2; row < len(rows); row++ {
		d := withWords().Tick(rows[row])
		require.Len(t, d.Offered(), len(rows))
		require.NotEqual(t, asGitFlow.Conventions, d.Config.Conventions)
		assert.Equal(t, asGitFlow.Conventions, d.Tick(d.Offered()[row]).Config.Conventions, rows[row])
		assert.Equal(t, rows, d.Offered())
	}
}

func TestADroppedBranchIsAskedForOnlyByALaterAnswer(t *testing.T) {
	d := withWords().Tick("drop-production_branch", "all-hold")
	assert.False(t, d.Open)
	assert.Contains(t, d.Offered(), "rule-production_branch")
	assert.Equal(t, screen.Rule, d.Say("/workflow gitflow").View().Step)
}

func TestKeepAndRemoveTogetherStoreNothing(t *testing.T) {
	d := withWords().Say("/workflow trunk")
	d.Deliver(d.Ticked("keep-details", "remove-details"))
	assert.Equal(t, []any{"Docs are exempt.", screen.Earlier}, []any{d.Config.Details, d.View().Step})
	assert.Contains(t, d.Text(), "More than one box")
}

func TestATickOnAnOldScreenLeavesNewerWordsAlone(t *testing.T) {
	for box, d := range map[string]*dt.Driver{
		"remove-details":    withWords().Say("/workflow trunk"),
		"clear":             withWords().Tick("all-hold", "rule-details"),
		"all-hold":          withWords(),
		"drop-merge_method": withWords(),
	} {
		old := d.View().Screen
		want := *d.Say("/workflow set details We freeze on Fridays.").Config
		tick := d.Ticked(box)
		tick.Screen = old
		assert.Equal(t, want, *d.Deliver(tick).Config, box)
		assert.Contains(t, d.Text(), "out of date", box)
	}
}

func TestGoingBackTakesBackTheNoToARecommendation(t *testing.T) {
	d := gitflow().Tick("not-sure", "skip", "skip", "skip", "skip")
	want := d.View().Question
	assert.Equal(t, want, d.Tick("other", "back").View().Question)
	assert.Equal(t, want, d.Tick("other", "workflow-custom", "back", "back").View().Question)
}
