package dialogue_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	dt "github.com/branchwise/branchwise/internal/dialogue/dialoguetest"
	"github.com/branchwise/branchwise/internal/dialogue/screen"
	"github.com/branchwise/branchwise/internal/workflow"
)

var (
	asGitFlow    = dt.Result(workflow.GitFlow, 0.96)
	asGitHubFlow = dt.Result(workflow.GitHubFlow, 0.97)
)

func TestRedetectShowsTheProposalEvenIfUnchanged(t *testing.T) {
	d := gitflow().Tick("confirm")
	stored := *d.Config
	require.True(t, d.Say("/redetect").WantsDetection)
	d.Detect(asGitFlow)
	assert.False(t, d.WantsDetection)
	assert.True(t, d.Open)
	assert.Equal(t, screen.Proposal, d.View().Step)
	assert.Equal(t, stored, *d.Config)
	assert.False(t, d.Tick("back").Open)
	assert.Equal(t, stored, *d.Config)
}

func TestQuietDetectionRewritesOnlyAWrongFirstScreen(t *testing.T) {
	d := gitflow()
	showing := d.View()
	assert.Equal(t, showing, d.Detect(dt.Result(workflow.GitFlow, 0.93)).View())
	assert.Equal(t, 0.93, d.Latest().Confidence)
	assert.Contains(t, d.Detect(asGitHubFlow).View().Question, "GitHub Flow")
	assert.Equal(t, screen.Menu, d.Tick("other").Detect(asGitFlow).View().Step)
}

func TestNotNow(t *testing.T) {
	d := gitflow().Close().Detect(asGitHubFlow)
	assert.False(t, d.Open)
	assert.False(t, d.Tick("other").Open)
	assert.True(t, d.Say("/workflow").Open)
	assert.Contains(t, d.Close().Reopen().View().Question, "GitHub Flow")
}

func TestDriftSpeaksOnce(t *testing.T) {
	for name, dismiss := range map[string]func(*dt.Driver) *dt.Driver{
		"closed": (*dt.Driver).Close,
		"kept":   func(d *dt.Driver) *dt.Driver { return d.Tick("keep") },
	} {
		t.Run(name, func(t *testing.T) {
			d := gitflow().Tick("confirm").Detect(asGitFlow)
			require.False(t, d.Open)
			require.True(t, d.Detect(asGitHubFlow).Open)
			assert.Equal(t, screen.Drift, d.View().Step)
			dismiss(d)
			assert.False(t, d.Detect(asGitHubFlow).Open)
			assert.False(t, d.Detect(asGitFlow).Detect(asGitHubFlow).Open)
			assert.Equal(t, workflow.GitFlow, d.Config.Workflow)
		})
	}
}

func TestDriftCanBeAccepted(t *testing.T) {
	d := gitflow().Tick("confirm").Detect(asGitHubFlow).Tick("confirm")
	assert.Equal(t, "main", d.Config.Conventions.WorkBranch)
	assert.True(t, d.Detect(asGitFlow).Open, "going back is a new change")
}

func TestDriftThatPassesClosesTheIssue(t *testing.T) {
	d := gitflow().Tick("confirm").Detect(asGitHubFlow).Detect(asGitFlow)
	assert.False(t, d.Open)
	assert.Equal(t, screen.Done, d.View().Step)
}

func TestNoArgumentWithSomeoneWhoOverruled(t *testing.T) {
	d := gitflow().Tick("other", "workflow-github-flow")
	assert.False(t, d.Detect(asGitFlow).Open)
	assert.False(t, d.Detect(asGitHubFlow).Open, "history has come round to the answer")
}

func TestDriftIsWatchedOnceAFreshHistoryHasBecomeClear(t *testing.T) {
	d := dt.Proposed(dt.Fresh()).Tick("workflow-github-flow")
	require.False(t, d.Detect(asGitHubFlow).Open)
	assert.True(t, d.Detect(asGitFlow).Open)
}
