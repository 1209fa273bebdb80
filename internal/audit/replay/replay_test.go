package replay_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/audit"
	"github.com/branchwise/branchwise/internal/audit/replay"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
	"github.com/branchwise/branchwise/internal/workflow"
)

func TestAReplayCountsFalseAlarmsAndCatches(t *testing.T) {
	now := time.Date(2026, time.June, 1, 0, 0, 0, 0, time.UTC)
	b, err := sample.Of(workflow.GitFlow, now)
	require.NoError(t, err)
	b.At(now.Add(70 * sample.Day)) // The sample's own pull requests are then too old to be replayed.
	for i, base := range []string{"develop", "develop", "main", "develop", "develop"} {
		b.Wait(sample.Day)
		b.Pull(sample.Pull{Base: base, Head: fmt.Sprint("feature/", i), Title: fmt.Sprint("feat: add ", i)})
	}
	project, clone := t.TempDir(), filepath.Join(t.TempDir(), "clone")
	require.NoError(t, b.Write(project))
	require.NoError(t, exec.Command("git", "clone", "-q", "--no-checkout", project, clone).Run())

	result, err := replay.Run(t.Context(), "octo-org/shop", clone)
	require.NoError(t, err)
	assert.Equal(t, audit.Rate{Count: 1, Total: 5}, result.Failed)
	assert.Equal(t, audit.Rate{Count: 1, Total: 1}, result.FailedOffWork)
	assert.Equal(t, audit.Rate{Count: 0, Total: 5}, result.Stopped)
	assert.Equal(t, audit.Rate{Count: 4, Total: 4}, result.Caught)
	require.Len(t, result.Misses, 1)
	assert.Contains(t, result.Misses[0], "`feature/2` into `main`")

	_, err = replay.Run(t.Context(), "acme/gone", filepath.Join(clone, "gone"))
	assert.ErrorContains(t, err, "does not exist")
}
