package dialogue_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/dialogue"
	dt "github.com/branchwise/branchwise/internal/dialogue/dialoguetest"
	"github.com/branchwise/branchwise/internal/dialogue/screen"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// committed is the event of a config being written to the file and read back.
func committed(t *testing.T, d *dt.Driver, c vcsconfig.Config) dialogue.FileRead {
	read, err := vcsconfig.Parse(c.YAML())
	require.NoError(t, err)
	stamp := d.Stamp()
	stamp.By = "dev-1"
	return dialogue.FileRead{Stamp: stamp, Config: read}
}

func TestFileConfirmsWithoutAnIssue(t *testing.T) {
	d, config := new(dt.Driver), *gitflow().Tick("confirm").Config
	d.Deliver(committed(t, d, config))
	require.NotNil(t, d.Outcome.Answer)
	assert.Nil(t, d.Outcome.Answer.Proposal)
	assert.False(t, d.Detect(asGitFlow).Started())
	assert.Nil(t, d.Deliver(committed(t, d, config)).Outcome.Answer)
	assert.True(t, d.Detect(asGitHubFlow).Started(), "drift is worth an issue")
}

func TestFileClosesAnUnansweredIssue(t *testing.T) {
	d := gitflow()
	file := committed(t, d, *gitflow().Say("/workflow trunk").Config)
	d.Tick("other").Deliver(file)
	assert.False(t, d.Open)
	assert.Contains(t, d.View().Question, "trunk-based")
	assert.Contains(t, d.View().Question, vcsconfig.Path)
}

func TestFileThatRepeatsAnOldAnswerIsOld(t *testing.T) {
	d := gitflow().Tick("confirm")
	old := *d.Config
	d.Say("/workflow trunk").Deliver(committed(t, d, old))
	assert.Equal(t, workflow.TrunkBased, d.Config.Workflow)
	assert.Nil(t, d.Outcome.Answer)
	assert.False(t, d.FileAgrees())
	assert.True(t, d.Deliver(committed(t, d, *d.Config)).FileAgrees())
}

func TestFileEditedByHandIsAsNewAsItsCommit(t *testing.T) {
	d := gitflow().Tick("confirm")
	edited := *d.Config
	edited.Conventions.MergeMethod = "rebase"
	d.Say("/workflow set sign_off true")
	file := committed(t, d, edited)
	d.Deliver(file)
	assert.Equal(t, edited.Conventions, d.Config.Conventions)
	assert.Equal(
		t,
		[]any{vcsconfig.Hybrid, "dev-1", file.At},
		[]any{d.Config.DetectionMethod, d.Config.ConfirmedBy, d.Config.ConfirmedAt},
	)

	d.Say("/workflow trunk").Deliver(committed(t, d, edited))
	assert.Equal(t, workflow.TrunkBased, d.Config.Workflow, "the same file again is no news")
}

func TestOlderFileLosesToATick(t *testing.T) {
	d := gitflow()
	file := committed(t, d, *gitflow().Say("/workflow trunk").Config)
	assert.Equal(t, workflow.GitFlow, d.Tick("confirm").Deliver(file).Config.Workflow)
}

func TestAnotherRepositorysFileIsNoAnswer(t *testing.T) {
	for _, mark := range []func(*dialogue.FileRead){
		func(file *dialogue.FileRead) { file.Inherited = true },
		func(file *dialogue.FileRead) { file.Missing = []string{"develop"} },
	} {
		d := new(dt.Driver)
		file := committed(t, d, *gitflow().Tick("confirm").Config)
		mark(&file)
		d.Deliver(file).Detect(asGitHubFlow)
		require.Nil(t, d.Config)
		assert.True(t, d.Open)
		assert.Contains(t, d.Text(), "seems to come from another repository")
		assert.Equal(t, "main", d.Tick("confirm").Config.Base())
		assert.NotContains(t, d.Deliver(committed(t, d, *d.Config)).Text(), "another repository")
	}
}

func TestHandEditLastsThroughANewAnswer(t *testing.T) {
	d := gitflow().Tick("confirm")
	edited := *d.Config
	edited.Conventions.MergeMethod, edited.Conventions.WorkBranch = "", "next"
	d.Deliver(committed(t, d, edited)).Say("/redetect").Detect(asGitFlow).Tick("confirm")
	assert.Equal(t, edited.Conventions, d.Config.Conventions)
}

func TestRecoveryTakesOnlyANewerAnswer(t *testing.T) {
	d := gitflow().Tick("confirm")
	backup, older := *d, *d.Config
	newer := *d.Say("/workflow trunk").Say("/workflow set sign_off yes").Config
	assert.Nil(t, d.Deliver(dialogue.Recovered{Config: older}).Outcome.Answer)
	assert.Equal(t, newer, *d.Config)

	for _, restored := range []*dt.Driver{&backup, new(dt.Driver)} {
		require.NotNil(t, restored.Deliver(dialogue.Recovered{Config: newer}).Outcome.Answer)
		assert.Equal(t, newer, *restored.Config)
		assert.Equal(t, screen.Done, restored.View().Step)
		assert.Nil(t, restored.Deliver(dialogue.Recovered{Config: newer}).Outcome.Answer)
	}
}
