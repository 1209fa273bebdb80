package sample_test

import (
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/sandbox/gitdata"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
	"github.com/branchwise/branchwise/internal/workflow"
)

func TestSamplesAreSoundRepositories(t *testing.T) {
	now := time.Now()
	for _, w := range append(workflow.Standard, workflow.Unclear) {
		t.Run(string(w), func(t *testing.T) {
			dir := t.TempDir()
			require.NoError(t, sample.Write(dir, w, now))
			repo, err := gitdata.Open(dir)
			require.NoError(t, err)
			assert.WithinRange(t, repo.PushedAt(), now.Add(-3*sample.Day), now)

			if _, err := exec.LookPath("git"); err != nil {
				t.Skip("git is not installed")
			}
			out, err := exec.Command("git", "-C", dir, "fsck", "--strict", "--no-dangling").CombinedOutput()
			assert.NoError(t, err, "%s", out)
		})
	}
	assert.ErrorContains(t, sample.Write(t.TempDir(), workflow.Custom, now), "no sample")
}

func TestASampleOpensWithoutGit(t *testing.T) {
	b, err := sample.Of(workflow.GitFlow, time.Now())
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, b.Write(dir))
	want, err := gitdata.Open(dir)
	require.NoError(t, err)
	tip := want.Resolve("HEAD")

	t.Setenv("PATH", "")
	got := b.Repo()
	require.Equal(t, want.Branches(), got.Branches())
	require.Equal(t, want.Tags(), got.Tags())
	require.Equal(t, want.Pulls(), got.Pulls())
	require.Equal(t, tip, got.Resolve("HEAD"))
}
