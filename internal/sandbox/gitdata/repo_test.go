package gitdata_test

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/sandbox/gitdata"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
	"github.com/branchwise/branchwise/internal/workflow"
)

var now = time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)

func open(t *testing.T, w workflow.Name) *gitdata.Repo {
	dir := t.TempDir()
	require.NoError(t, sample.Write(dir, w, now))
	repo, err := gitdata.Open(dir)
	require.NoError(t, err)
	return repo
}

func TestWritesLieOverAFork(t *testing.T) {
	original := open(t, workflow.Unclear)
	repo := original.Fork()
	tip, _ := repo.Branch("main")
	first := repo.Commit(tip, "Add the config", "octocat", now, map[string]string{".github/vcs-config.yml": "a"})
	repo.SetBranch("main", repo.Commit(first, "Other work", "octocat", now.Add(time.Hour),
		map[string]string{"README.md": "b"}))

	for file, want := range map[string]string{
		".github/vcs-config.yml": "a", "README.md": "b", ".github/workflows/test.yml": "name: test\n",
	} {
		content, _ := repo.File("main", file)
		assert.Equal(t, want, string(content))
	}
	assert.Len(t, repo.List("main", ".github"), 2)
	assert.Equal(t, now.Add(time.Hour), repo.PushedAt())

	_, ok := original.File("main", ".github/vcs-config.yml")
	assert.False(t, ok)
	repo.DeleteBranch("main")
	assert.True(t, repo.Empty())
	assert.False(t, original.Empty())
}

func TestUntil(t *testing.T) {
	repo := open(t, workflow.ReleaseBranches)
	then := now.Add(-70 * sample.Day)
	past := repo.Until(then)

	assert.Equal(t, []string{"main", "release/1.1"}, slices.Sorted(maps.Keys(past.Branches())),
		"later lines were not cut yet")
	assert.WithinRange(t, past.PushedAt(), then.Add(-2*sample.Day), then)
	assert.WithinRange(t, past.Pulls()[0].MergedAt, then.Add(-2*sample.Day), then)
	assert.Contains(t, past.Tags(), "v1.1.0")
	assert.NotContains(t, past.Tags(), "v1.2.0")
	assert.Len(t, repo.Branches(), 4)
	assert.True(t, repo.Until(now.AddDate(-1, 0, 0)).Empty())
}
