package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/sandbox/needs"
	"github.com/branchwise/branchwise/internal/workflow"
)

// TestTheLoopOnEveryCorpusRepository saves the issues for reading when BRANCHWISE_ISSUES names a folder.
func TestTheLoopOnEveryCorpusRepository(t *testing.T) {
	corpus := needs.Corpus(t)
	w := newWorld(t)
	w.patience = 15 * time.Minute
	repos := w.installCorpus(corpus)
	w.settle()
	for _, repo := range repos {
		issue := w.onlyIssue(repo)
		if folder := os.Getenv("BRANCHWISE_ISSUES"); folder != "" {
			require.NoError(t, os.WriteFile(filepath.Join(folder, strings.ReplaceAll(repo.FullName(), "/", "+")+".md"),
				[]byte(issue.Body()), 0o600))
		}
		if issue.Tick(maintainer, "confirm") != nil {
			issue.Comment(maintainer, "/workflow github-flow")
		}
	}
	for range 2 { // There are two close calls at most.
		w.settle()
		for _, repo := range repos {
			_ = w.onlyIssue(repo).Tick(maintainer, "not-sure") // Most have no such box.
		}
	}
	w.settle()
	for _, repo := range repos {
		config := w.config(repo)
		require.Contains(t, workflow.Standard, config.Workflow, repo.FullName())
		_, exists := repo.Git().Branch(config.Conventions.WorkBranch)
		require.True(t, exists, "%s: the work branch %q exists", repo.FullName(), config.Conventions.WorkBranch)
		require.False(t, w.onlyIssue(repo).IsOpen(), repo.FullName())
		w.onlyIssue(repo).Comment(maintainer, "/redetect")
	}
	w.settle()
	for _, repo := range repos {
		require.True(t, w.onlyIssue(repo).IsOpen(), repo.FullName())
	}
	require.NotContains(t, w.log.String(), "level=ERROR")
	require.NotContains(t, w.log.String(), "level=WARN")
	t.Logf("%d repositories", len(repos))
}
