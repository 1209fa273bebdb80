package e2e

import (
	"database/sql"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/db/dbtest"
	"github.com/branchwise/branchwise/internal/sandbox"
	"github.com/branchwise/branchwise/internal/server"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// Each .sql file under testdata/stored is a dump of a database that a released version wrote: a confirmed GitFlow
// answer, and a queued `/workflow set merge_method rebase`. Never change one. When a format changes, add another.
func forEachDump(t *testing.T, pattern string, test func(t *testing.T, databaseURL string, dumped *sql.DB)) {
	t.Parallel()
	for folder, engine := range map[string]struct {
		driver string
		newURL func(testing.TB) string
	}{"testdata/stored": {"sqlite3", dbtest.SQLite}, "testdata/stored/postgres": {"pgx", dbtest.Postgres}} {
		dumps, err := filepath.Glob(filepath.Join(folder, pattern))
		require.NoError(t, err)
		require.NotEmpty(t, dumps)
		for _, dump := range dumps {
			t.Run(engine.driver+" "+filepath.Base(dump), func(t *testing.T) {
				t.Parallel()
				statements, err := os.ReadFile(dump)
				require.NoError(t, err)
				url := engine.newURL(t)
				dumped, err := sql.Open(engine.driver, url)
				require.NoError(t, err)
				defer dumped.Close()
				_, err = dumped.Exec(string(statements))
				require.NoError(t, err)
				test(t, url, dumped)
			})
		}
	}
}

// reopened is a stopped world on a dumped database, whose repository has the ids that the dump has.
func reopened(t *testing.T, databaseURL string) installed {
	w := newStoppedWorld(t, func(_ *sandbox.Options, s *server.Options) { s.DatabaseURL = databaseURL })
	w.SetDeliveryMode(sandbox.DeliveryMode{Drop: true})
	repo := w.addRepo("acme/widgets", workflow.GitFlow)
	return installed{world: w, repo: repo, installation: w.Install("acme", repo)}
}

func TestDatabasesOfEarlierVersionsOpenWhole(t *testing.T) {
	forEachDump(t, "*.sql", func(t *testing.T, databaseURL string, dumped *sql.DB) {
		var served string
		var answers int
		require.NoError(t, dumped.QueryRow("SELECT config, (SELECT count(*) FROM answers) FROM dialogues").
			Scan(&served, &answers))
		var want vcsconfig.Config
		require.NoError(t, json.Unmarshal([]byte(served), &want))

		i := reopened(t, databaseURL)
		stored, err := i.store.Config(t.Context(), i.repo.ID)
		require.NoError(t, err)
		require.Equal(t, &want, stored)

		i.start()
		i.await("the queued command", func() bool { return i.config(i.repo).Conventions.MergeMethod == "rebase" })
		want.Conventions.MergeMethod = "rebase"
		require.Equal(t, workflow.GitFlow, i.answer())
		require.Equal(t, want.Normal().Conventions, i.config(i.repo).Conventions)
		history, err := i.store.AnswerHistory(t.Context(), i.repo.ID)
		require.NoError(t, err)
		require.Len(t, history, answers+1)
		verdicts, err := i.store.Answers(t.Context())
		require.NoError(t, err)
		require.NotEmpty(t, verdicts[0].Signals)
	})
}

// That dump also has two pull requests from a fork on a wrong base, the first of them accepted.
func TestTheGuardOfTheSecondReleaseGoesOnWhereItWas(t *testing.T) {
	forEachDump(t, "717c8ad.sql", func(t *testing.T, databaseURL string, _ *sql.DB) {
		i := reopened(t, databaseURL)
		require.Equal(t, db.GuardCountsRow{Checked: 2, Caught: 2, Accepted: 1}, i.guardCounts())
		charges, err := i.store.OutsidersSince(t.Context(), i.installation.ID, 0)
		require.NoError(t, err)
		byAllowance := map[string]int{}
		for _, charge := range charges {
			byAllowance[charge.Allowance]++
		}
		require.Equal(t, map[string]int{"checks": 6, "strangers": 1}, byAllowance)

		i.repo.OpenIssue(maintainer, "It takes the first number", "")
		var pulls []*sandbox.Issue
		for _, head := range []string{"feature/accepted", "feature/failing", "feature/unheard-of"} {
			commit := i.commitOn("main", "feat: add "+head)
			pulls = append(pulls, i.repo.OpenFromFork("visitor", "feat: add search", head, "main", commit))
		}
		i.start()
		i.settle()
		require.Equal(t, "Accepted as it is", i.requireCheck("success", pulls[0]).Output.Title)
		i.requireCheck("failure", pulls[1])
		i.requireCheck("failure", pulls[2])
	})
}

var releases = []string{"4b7300f", "717c8ad"}

func TestConfigFilesOfEarlierVersionsOpenWhole(t *testing.T) {
	w := newWorld(t)
	files, repos := map[string]string{}, map[string]*sandbox.Repo{}
	for _, release := range releases {
		file, err := os.ReadFile("testdata/stored/" + release + "-vcs-config.yml")
		require.NoError(t, err)
		files[release], repos[release] = string(file), w.addRepo("acme/"+release, workflow.GitFlow)
		repos[release].Push(maintainer, "main", "Describe", map[string]string{vcsconfig.Path: string(file)})
	}
	w.InstallAll("acme")
	w.settle()
	files["4b7300f"] = strings.Replace(files["4b7300f"], "  type:", "  format_version: 2\n  type:", 1)
	for release, repo := range repos {
		require.Empty(t, repo.BotIssues())
		require.YAMLEq(t, files[release], string(w.config(repo).YAML()))
	}
}

func TestAnAnswerComesBackFromTheSummaryOfAnEarlierVersion(t *testing.T) {
	t.Parallel()
	for _, release := range releases {
		t.Run(release, func(t *testing.T) {
			i := newInstalled(t)
			summary, err := os.ReadFile("testdata/stored/" + release + "-issue.md")
			require.NoError(t, err)
			file, err := os.ReadFile("testdata/stored/" + release + "-vcs-config.yml")
			require.NoError(t, err)
			want, err := vcsconfig.Parse(file)
			require.NoError(t, err)
			i.stop()
			i.issue.Edit(i.App().Login(), func(string) string { return string(summary) })
			i.issue.Close(i.App().Login())
			i.loseDatabase()
			i.restart()
			require.Equal(t, workflow.GitFlow, i.answer())
			require.True(t, i.config(i.repo).Conventions.SignOff)
			require.Equal(t, want.Conventions, i.config(i.repo).Conventions)
			require.False(t, i.issue.IsOpen())
		})
	}
}
