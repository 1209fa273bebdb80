package gitdir_test

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/branchwise/branchwise/internal/githistory/gitdir"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/workflow"
)

func TestDistanceMatchesCountingAncestors(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		commits, at := map[string]*gitdir.Commit{}, time.Unix(1, 0)
		var ids []string
		for i := range rapid.IntRange(1, 25).Draw(t, "commits") {
			// A rebase gives many the same date.
			at = at.Add(time.Duration(rapid.IntRange(0, 1).Draw(t, "seconds")) * time.Second)
			c := snapshot.Commit{ID: fmt.Sprint(i), CommittedAt: at}
			if i > 0 {
				c.Parents = rapid.SliceOfN(rapid.SampledFrom(ids), 0, 3).Draw(t, "parents")
			}
			commits[c.ID], ids = &gitdir.Commit{Commit: c}, append(ids, c.ID)
		}
		graph := gitdir.Graph(func(id string) *gitdir.Commit { return commits[id] })
		only := func(tip, other string) int {
			shared := slices.Collect(graph.Log(other))
			return len(slices.DeleteFunc(slices.Collect(graph.Log(tip)), func(c *gitdir.Commit) bool {
				return slices.Contains(shared, c)
			}))
		}
		base, head := rapid.SampledFrom(ids).Draw(t, "base"), rapid.SampledFrom(ids).Draw(t, "head")
		require.Equal(t, snapshot.Distance{Ahead: only(head, base), Behind: only(base, head)},
			graph.Distance(base, head, math.MaxInt))
	})
}

func TestLogIsInGitsOrder(t *testing.T) {
	path := t.TempDir()
	require.NoError(t, sample.Write(path, workflow.GitFlow, time.Now()))
	want, err := exec.Command("git", "-C", path, "rev-list", "main").Output()
	require.NoError(t, err)
	dir, err := gitdir.Open(path)
	require.NoError(t, err)

	var got []string
	for c := range dir.Graph(nil).Log(string(want[:40])) {
		got = append(got, c.ID)
	}
	assert.Equal(t, strings.Fields(string(want)), got)
}

func TestADamagedPackGivesAnError(t *testing.T) {
	path := t.TempDir()
	require.NoError(t, sample.Write(path, workflow.Unclear, time.Unix(1e9, 0)))
	packs, err := filepath.Glob(filepath.Join(path, "objects/pack/*.pack"))
	require.NoError(t, err)
	pack, err := os.ReadFile(packs[0])
	require.NoError(t, err)
	clear(pack[12 : len(pack)-20]) // all but its header and checksum
	require.NoError(t, os.Remove(packs[0]))
	require.NoError(t, os.WriteFile(packs[0], pack, 0o644))

	dir, err := gitdir.Open(path)
	require.NoError(t, err)
	_, err = dir.Commit(dir.Refs.Branches["main"])
	assert.Error(t, err)
}
