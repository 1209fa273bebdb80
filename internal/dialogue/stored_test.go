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
)

// The file stands for the states in people's databases: it is never regenerated.
func TestStoredStateStillWorks(t *testing.T) {
	stored, err := os.ReadFile("testdata/stored-state.json")
	require.NoError(t, err)
	var d dt.Driver
	require.NoError(t, json.Unmarshal(stored, &d.State))
	assert.Equal(t, dialogue.Drift, d.View().Step)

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

// stored opens one of the states that the first release wrote, with a clock that is past all its events.
func stored(t *testing.T, name string) *dt.Driver {
	text, err := os.ReadFile("testdata/stored-states.json")
	require.NoError(t, err)
	var states map[string]dialogue.State
	require.NoError(t, json.Unmarshal(text, &states))
	d := &dt.Driver{State: states[name]}
	require.True(t, d.Started())
	for range 20 {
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

func TestNewReadingThatContradictsAStoredAnswerIsAskedOnce(t *testing.T) {
	otherWork := dt.Edited(asVersions, func(r *detect.Reading) { r.Conventions.WorkBranch, r.Support = "3.x", nil })
	for name, now := range map[string]detect.Result{"fixes": asMergeUp, "work branch": otherWork} {
		for _, state := range []string{"versions", "github flow"} {
			t.Run(name+", "+state, func(t *testing.T) {
				d := stored(t, state)
				before := *d.Config
				require.True(t, d.Detect(now).Open)
				assert.Equal(t, before, *d.Config)
				assert.False(t, d.Close().Detect(now).Detect(now).Open)

				got := stored(t, state).Detect(now).Tick("confirm").Config.Conventions
				assert.Equal(t, []string{now.Conventions.WorkBranch, now.Conventions.FixBranch},
					[]string{got.WorkBranch, got.FixBranch})
			})
		}
	}
	clearly := dt.Edited(asVersions, func(r *detect.Reading) { r.Conventions.WorkBranch = "3.x" })
	assert.False(t, stored(t, "versions, work branch corrected").Detect(clearly).Detect(clearly).Open)
}

func TestStoredHotfixRouteThatHistoryDoesNotShowIsAskedAbout(t *testing.T) {
	assert.False(t, stored(t, "corrected").Detect(asGitFlow).Open)
	noRoute := dt.Edited(asGitFlow, func(r *detect.Reading) { r.Conventions.HotfixBase = "" })
	d := stored(t, "corrected").Detect(noRoute)
	require.Contains(t, d.Text(), "Hotfix base: none, in place of `main`.")
	assert.Equal(t, "develop", d.Tick("confirm").Config.HotfixBase())
	requireStillCorrected(t, d)
	assert.False(t, stored(t, "corrected").Detect(noRoute).Close().Detect(noRoute).Open)
}
