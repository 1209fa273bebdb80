package dialogue_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/dialogue"
	dt "github.com/branchwise/branchwise/internal/dialogue/dialoguetest"
	"github.com/branchwise/branchwise/internal/dialogue/screen"
	"github.com/branchwise/branchwise/internal/workflow"
)

func TestTickAppliesToTheProposalThatWasSeen(t *testing.T) {
	d := gitflow()
	old := d.View().Screen
	d.Say("/redetect").Detect(dt.Result(workflow.TrunkBased, 0.9))
	d.Deliver(dialogue.Chose{Stamp: d.Stamp(), Screen: old, Options: []string{"confirm"}})
	assert.Equal(t, workflow.GitFlow, d.Config.Workflow)
	assert.Equal(t, workflow.GitFlow, d.Outcome.Answer.Proposal.Best())
}

func TestRefusedTicksStoreNothingAndSayWhy(t *testing.T) {
	for name, c := range map[string]struct {
		edit func(*dt.Driver, *dialogue.Chose)
		says string
	}{
		"two boxes": {
			func(_ *dt.Driver, c *dialogue.Chose) { c.Options = []string{"confirm", "other"} }, "More than one",
		},
		"not on offer": {
			func(_ *dt.Driver, c *dialogue.Chose) { c.Options = []string{"workflow-gitflow"} },
			"not one of the choices",
		},
		"forged": {func(_ *dt.Driver, c *dialogue.Chose) { c.Screen = "1.proposal.0" }, "out of date"},
		"another's": {
			func(_ *dt.Driver, c *dialogue.Chose) { c.Screen = dt.Proposed(dt.Migrating()).View().Screen },
			"out of date",
		},
		"long forgotten": {forget, "out of date"},
	} {
		t.Run(name, func(t *testing.T) {
			d := gitflow()
			tick := d.Ticked("confirm")
			c.edit(d, &tick)
			tick.Stamp = d.Stamp()
			d.Deliver(tick)
			assert.Nil(t, d.Config)
			assert.Nil(t, d.Outcome.Answer)
			assert.Equal(t, screen.Proposal, d.View().Step)
			assert.Contains(t, d.View().Notice, c.says)
			assert.Empty(t, d.Tick("confirm").View().Notice)
		})
	}
}

func forget(d *dt.Driver, _ *dialogue.Chose) {
	for range 10 {
		d.Say("/redetect").Detect(dt.Result(workflow.GitFlow, 0.96))
	}
}

func TestLateAnswerIsRecordedButDoesNotWin(t *testing.T) {
	d := gitflow()
	early, late := d.Ticked("confirm"), d.Typed("/workflow trunk")
	d.Deliver(late, early)
	assert.Equal(t, workflow.TrunkBased, d.Config.Workflow)
	assert.Equal(t, workflow.GitFlow, d.Outcome.Answer.Config.Workflow)
}

func TestWithinOneSecondTheLaterScreenWins(t *testing.T) {
	d := gitflow()
	first := d.Ticked("confirm")
	second := d.Tick("other").Ticked("workflow-trunk-based")
	first.At = second.At
	assert.Equal(t, workflow.TrunkBased, d.Deliver(second, first).Config.Workflow)
}

func TestRepeatIsNoNewAnswerButOutranksWhatCameBetween(t *testing.T) {
	d := gitflow().Tick("other")
	a, b, again := d.Ticked("workflow-gitflow"), d.Ticked("workflow-trunk-based"), d.Ticked("workflow-gitflow")
	stored := *d.Deliver(a).Config
	assert.Nil(t, d.Deliver(again).Outcome.Answer)
	assert.Equal(t, stored, *d.Deliver(b).Config)
}

func TestLateNavigationLeavesTheScreen(t *testing.T) {
	d := gitflow()
	other, closed := d.Ticked("other"), dialogue.Closed{Stamp: d.Stamp()}
	showing := d.Tick("complex").View().Screen
	d.Deliver(other, closed)
	assert.Equal(t, showing, d.View().Screen)
	assert.True(t, d.Open)
}

func TestReopenedBeforeItsClosed(t *testing.T) {
	d := gitflow()
	closed := dialogue.Closed{Stamp: d.Stamp()}
	assert.True(t, d.Reopen().Deliver(closed).Open)
}

func TestReopenWithCommentStillRedetects(t *testing.T) {
	assert.True(t, gitflow().Tick("confirm").Say("/redetect").Reopen().WantsDetection)
}

func TestQuietDetectionDoesNotMakeATickLate(t *testing.T) {
	d := gitflow()
	tick := d.Ticked("other")
	d.Detect(dt.Result(workflow.TrunkBased, 0.9)).Deliver(tick)
	assert.Equal(t, screen.Menu, d.View().Step)
}

func TestCorrectionsSurviveAnyOrder(t *testing.T) {
	for _, order := range [][]int{{0, 1, 2, 3}, {3, 2, 1, 0}, {0, 3, 2, 1}, {2, 0, 3, 1}} {
		d := gitflow()
		events := []dialogue.Event{
			d.Ticked("confirm"),
			d.Typed("/workflow set merge_method merge"),
			d.Typed("/workflow set sign_off true"),
			d.Typed("/workflow set merge_method rebase"),
		}
		for _, i := range order {
			d.Deliver(events[i])
		}
		require.NotNil(t, d.Config)
		assert.Equal(t, "rebase", d.Config.Conventions.MergeMethod, order)
		assert.True(t, d.Config.Conventions.SignOff, order)
		assert.False(t, d.Open, order)
	}
}
