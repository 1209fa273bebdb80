package detect_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/audit/source"
	"github.com/branchwise/branchwise/internal/githistory"
	"github.com/branchwise/branchwise/internal/sandbox/gitdata"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
	"github.com/branchwise/branchwise/internal/snapshot"
)

const day = sample.Day

var start = time.Date(2025, 1, 6, 9, 0, 0, 0, time.UTC)

// team builds a history out of the things that teams do, one change every two days.
type team struct {
	*sample.Builder
	defaultBranch string
	changes       int
}

func newTeam(defaultBranch string) *team {
	b := sample.New(defaultBranch, start)
	b.Commit(defaultBranch, "dev-1", "Start")
	return &team{Builder: b, defaultBranch: defaultBranch}
}

func (t *team) next() (author string) {
	t.changes++
	t.Wait(2 * day)
	return fmt.Sprintf("dev-%d", 1+t.changes%3)
}

// pulls merges n pull requests like the given one.
func (t *team) pulls(n int, like sample.Pull) {
	for range n {
		pull, author := like, t.next()
		if pull.Author == "" {
			pull.Author = author
		}
		if pull.Title == "" {
			pull.Title = "Improve the search"
		}
		pull.Head = fmt.Sprintf("%s%d-search", like.Head, t.changes)
		if like.Head == "" {
			pull.Head = "search" + pull.Head
		}
		t.Pull(pull)
	}
}

func (t *team) pushes(n int, branch, message string) {
	for range n {
		t.Commit(branch, t.next(), message)
	}
}

func (t *team) write(test *testing.T) string {
	test.Helper()
	dir := test.TempDir()
	require.NoError(test, t.Write(dir))
	return dir
}

func (t *team) clone(test *testing.T) *snapshot.Snapshot {
	test.Helper()
	s, err := githistory.Read(test.Context(), t.write(test))
	require.NoError(test, err)
	return s
}

func (t *team) api(test *testing.T) *snapshot.Snapshot {
	test.Helper()
	git, err := gitdata.Open(t.write(test))
	require.NoError(test, err)
	s, err := source.Serve(test.Context(), "octocat/sample", git)
	require.NoError(test, err)
	return s
}

// bothWays checks the history as each reader sees it.
func (t *team) bothWays(test *testing.T, check func(*testing.T, *snapshot.Snapshot)) {
	test.Helper()
	test.Run("api", func(test *testing.T) { check(test, t.api(test)) })
	test.Run("clone", func(test *testing.T) { check(test, t.clone(test)) })
}
