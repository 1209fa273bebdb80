package e2e

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/db/dbtest"
	"github.com/branchwise/branchwise/internal/sandbox"
	"github.com/branchwise/branchwise/internal/server"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// Each file in testdata/stored is a dump of a database that a released schema
// wrote: a confirmed GitFlow answer, and a queued `/workflow set merge_method rebase`.
// Never change one. When a format changes, add another.
func TestDatabasesOfEarlierVersionsOpenWhole(t *testing.T) {
	t.Parallel()
	dumps, err := filepath.Glob("testdata/stored/*.sql")
	require.NoError(t, err)
	require.NotEmpty(t, dumps)
	for _, dump := range dumps {
		w := newStoppedWorld(t, func(_ *sandbox.Options, s *server.Options) { s.DatabaseURL = loadDump(t, dump) })
		w.SetDeliveryMode(sandbox.DeliveryMode{Drop: true})
		repo := w.addRepo("acme/widgets", workflow.GitFlow)
		w.Install("acme", repo)
		w.start()
		w.await("the queued command", func() bool { return w.config(repo).Conventions.MergeMethod == "rebase" })

		config := w.config(repo)
		require.Equal(t, workflow.GitFlow, config.Workflow)
		require.Equal(t, "develop", config.Conventions.WorkBranch)
		require.Equal(t, maintainer, config.ConfirmedBy)
		verdicts, err := w.store.Answers(t.Context())
		require.NoError(t, err)
		require.NotEmpty(t, verdicts[0].Signals)
	}
}

func TestAConfigFileOfTheFirstReleaseOpensWhole(t *testing.T) {
	w := newWorld(t)
	file, err := os.ReadFile("testdata/stored/4b7300f-vcs-config.yml")
	require.NoError(t, err)
	repo := w.addRepo("acme/widgets", workflow.GitFlow)
	repo.Push(maintainer, "main", "Describe", map[string]string{vcsconfig.Path: string(file)})
	w.Install("acme", repo)
	w.settle()
	require.Empty(t, repo.BotIssues())
	upgraded := strings.Replace(string(file), "  type:", "  format_version: 2\n  type:", 1)
	require.YAMLEq(t, upgraded, string(w.config(repo).YAML()))
}

func loadDump(t *testing.T, dump string) (path string) {
	statements, err := os.ReadFile(dump)
	require.NoError(t, err)
	path = dbtest.SQLite(t)
	database, err := sql.Open("sqlite3", path)
	require.NoError(t, err)
	defer database.Close()
	_, err = database.Exec(string(statements))
	require.NoError(t, err)
	return path
}
