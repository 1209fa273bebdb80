package dialogue_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/dialogue"
	dt "github.com/branchwise/branchwise/internal/dialogue/dialoguetest"
	"github.com/branchwise/branchwise/internal/dialogue/screen"
)

// The file stands for the states in people's databases: it is never regenerated.
func TestStoredStateStillWorks(t *testing.T) {
	stored, err := os.ReadFile("testdata/stored-state.json")
	require.NoError(t, err)
	var d dt.Driver
	require.NoError(t, json.Unmarshal(stored, &d.State))
	assert.Equal(t, screen.Drift, d.View().Step)

	tick := d.Ticked("keep")
	tick.ID, tick.At = "later", tick.At.AddDate(1, 0, 0)
	d.Deliver(tick)
	require.NotNil(t, d.Outcome.Answer)
	assert.Equal(
		t,
		[]any{"develop", "rebase", false},
		[]any{d.Config.Conventions.WorkBranch, d.Config.Conventions.MergeMethod, d.WantsPullRequest},
	)
}

// storedStates opens the states that the two releases wrote. The names of the second's start with "2:".
func storedStates(t *testing.T) (states map[string]dialogue.State) {
	for _, file := range []string{"testdata/stored-states.json", "testdata/stored-states-2.json"} {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(text, &states))
	}
	return states
}

// stored opens one of them, with a clock that is past all its events.
func stored(t *testing.T, name string) *dt.Driver {
	states := storedStates(t)
	d := &dt.Driver{State: states[name]}
	require.True(t, d.Started())
	for range 40 {
		d.Stamp()
	}
	return d
}

func TestStoredCorrectionsLast(t *testing.T) {
	for _, name := range []string{"corrected", "corrected, then still right"} {
		requireStillCorrected(t, stored(t, name).Say("/redetect").Detect(asGitFlow).Tick("confirm"))
		requireStillCorrected(t, stored(t, name).Say("/workflow trunk"))
	}
	assert.Equal(t, "rebase", stored(t, "noted").Tick("confirm").Config.Conventions.MergeMethod)
}

func TestStoredAnswerIsServedUnchanged(t *testing.T) {
	d := stored(t, "versions")
	before := *d.Config
	backported := dt.Edited(withLines("2.x"), func(r *detect.Reading) { r.Conventions.BackportMethod = "bot" })
	assert.False(t, d.Detect(backported).Detect(backported).Open)
	assert.Equal(t, before, *d.Config)
}

func TestANewDetectorReopensNoStoredAnswer(t *testing.T) {
	otherWork := dt.Edited(asVersions, func(r *detect.Reading) { r.Conventions.WorkBranch = "3.x" })
	noHotfixes := dt.Edited(asGitFlow, func(r *detect.Reading) { r.Conventions.HotfixBase = "" })
	for _, now := range []detect.Result{asMergeUp, otherWork, noHotfixes, asGitHubFlow} {
		for _, name := range []string{"versions", "github flow", "corrected", "2: words", "2: notes", "2: merge-up"} {
			d := stored(t, name)
			before := *d.Config
			assert.False(t, d.Detect(now).Detect(now).Open, name)
			assert.Equal(t, before, *d.Config, name)
		}
	}
}

func TestAStoredAnswerStillDrifts(t *testing.T) {
	assert.True(t, stored(t, "corrected").Detect(asGitFlow).Detect(asGitHubFlow).Open)
	d := stored(t, "2: merge-up").Detect(mergeUp("3.x", "3.x", "2.x", "1.x"))
	assert.Contains(t, d.Text(), "Fix branch: `3.x`, in place of `2.x`.", "that line was cut since")
}

func TestAStoredQuestionAboutUnseenHotfixesIsWithdrawn(t *testing.T) {
	d := stored(t, "2: asked about hotfixes")
	require.True(t, d.Open)
	assert.Equal(t, []any{false, "main"}, []any{d.Deliver(gone()).Open, d.Config.HotfixBase()})
}

func TestARuleThatWordsTookAwayComesBackByATick(t *testing.T) {
	d := stored(t, "2: words")
	require.Equal(t, "Keep your work branch short-lived. Never squash.", d.Config.Details)
	assert.Empty(t, d.Say("/workflow set sign_off yes").Config.Conventions.MergeMethod)
	c := d.Tick("keep-work_branch", "keep-merge_method").Config.Conventions
	assert.Equal(t, []string{"develop", "squash"}, []string{c.WorkBranch, c.MergeMethod})
}

func TestStoredNotesAreSeparatedFromWords(t *testing.T) {
	d := stored(t, "2: notes")
	assert.True(t, d.FileAgrees())
	notes := d.Config.Notes
	require.Len(t, notes, 2)
	assert.ElementsMatch(t, notes, d.Say("/workflow set sign_off yes").Config.Notes)
	assert.Equal(t, "Docs are exempt.", d.Config.Details)
}

func TestACorrectionChangesNothingElseInAStoredAnswer(t *testing.T) {
	for name, state := range storedStates(t) {
		if state.Config != nil {
			want := state.Config.Conventions
			want.Guard = "off"
			got := stored(t, name).Say("/workflow set guard off").Config
			assert.Equal(t, []any{want, state.Config.Details}, []any{got.Conventions, got.Details}, name)
		}
	}
}
