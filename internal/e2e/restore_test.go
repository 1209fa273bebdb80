package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/riverqueue/river"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/sandbox"
	"github.com/branchwise/branchwise/internal/server"
	"github.com/branchwise/branchwise/internal/server/job"
	"github.com/branchwise/branchwise/internal/server/rollout"
	"github.com/branchwise/branchwise/internal/workflow"
)

// backUp copies our tables, on either engine. Call restore while no server runs.
func (w *world) backUp() (restore func()) {
	each := func(statement string) {
		for _, table := range db.Tables {
			_, err := w.store.SQL.Exec(fmt.Sprintf(statement, table))
			require.NoError(w.t, err)
		}
	}
	each("CREATE TABLE backup_%s AS SELECT * FROM %[1]s")
	return func() {
		w.loseDatabase()
		each("INSERT INTO %s SELECT * FROM backup_%[1]s")
	}
}

func (w *world) loseDatabase() {
	for _, table := range slices.Backward(append([]string{"river_job"}, db.Tables...)) {
		_, err := w.store.SQL.Exec("DELETE FROM " + table)
		require.NoError(w.t, err)
	}
}

func TestAnAnswerThatTheDatabaseLostComesBackFromTheIssue(t *testing.T) {
	t.Parallel()
	nothing := func(installed) {}
	confirm := func(i installed) { i.tick("confirm") }
	correct := func(i installed) { i.say("/workflow trunk\n/workflow set merge_method rebase") }
	for name, c := range map[string]struct {
		beforeBackup, afterBackup func(installed)
		lostWhole                 bool
	}{
		"a backup from before the answer":  {nothing, confirm, false},
		"a backup with an older answer":    {confirm, correct, false},
		"an answer that is being reviewed": {confirm, func(i installed) { correct(i); i.say("/workflow") }, false},
		"a lost database":                  {confirm, correct, true},
		"a lost database, and not now": {
			nothing, func(i installed) { i.issue.Close(maintainer); i.settle() }, true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			i := newInstalled(t)
			c.beforeBackup(i)
			restore := i.backUp()
			i.Advance(time.Minute)
			c.afterBackup(i)
			want, open := i.config(i.repo), i.issue.IsOpen()

			i.stop()
			if restore(); c.lostWhole {
				i.loseDatabase()
			}
			i.restart()
			require.Equal(t, want, i.config(i.repo))
			require.Equal(t, open, i.onlyIssue(i.repo).IsOpen())
			require.NotContains(t, i.issue.Body(), "[!WARNING]")

			i.Advance(time.Minute)
			i.say("/workflow github-flow")
			require.Equal(t, workflow.GitHubFlow, i.answer())
			if want.Conventions.MergeMethod == "rebase" {
				require.Equal(t, "rebase", i.config(i.repo).Conventions.MergeMethod, "the correction lasts")
			}
		})
	}
}

func TestRecoveryWaitsForNoPlaceInTheDailyCap(t *testing.T) {
	t.Parallel()
	for name, lostWhole := range map[string]bool{"a lost database": true, "a backup from before the issue": false} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, policy(rollout.Policy{}))
			repo := w.addRepo("acme/widgets", workflow.GitFlow)
			w.InstallAll("acme")
			w.settle()
			restore := w.backUp()
			w.Advance(time.Minute)
			repo.OpenIssue(maintainer, "Notes", "").Comment(maintainer, "/workflow gitflow")
			w.settle()
			w.stop()
			if restore(); lostWhole {
				w.loseDatabase()
			}
			w.restart()
			require.Equal(t, workflow.GitFlow, w.config(repo).Workflow)
			w.onlyIssue(repo)
		})
	}
}

func TestRecoveryTrustsOnlyWhatTheAppWrote(t *testing.T) {
	i := newInstalled(t)
	i.tick("confirm")
	other := i.addRepo("acme/gadgets", workflow.TrunkBased)
	i.installation.Add(other)
	i.settle()
	i.Advance(time.Minute)
	require.NoError(t, i.onlyIssue(other).Tick(maintainer, "confirm"))
	i.settle()
	forged := i.onlyIssue(other).Body()

	i.issue.Edit("triager", func(string) string { return forged })
	i.settle()
	require.Equal(t, workflow.GitFlow, i.answer())

	i.stop()
	i.issue.Edit("triager", func(string) string { return forged })
	i.loseDatabase()
	i.restart()
	require.Equal(t, workflow.GitFlow, i.answer())
}

func TestAnIssueIsNotOverwrittenWhileItsHistoryCannotBeRead(t *testing.T) {
	i := newInstalled(t)
	restore := i.backUp()
	i.Advance(time.Minute)
	i.say("/workflow trunk")
	i.stop()
	restore()
	i.ClearLog()
	i.FailNext("POST /graphql", slices.Repeat([]sandbox.Fault{sandbox.GraphQLError}, 3)...)
	i.BeforeNext("PATCH /repos/*/*/issues/*", func() { assert.Equal(t, workflow.TrunkBased, i.answer()) })
	i.restart()
	require.Equal(t, workflow.TrunkBased, i.answer())
}

func TestAWriteQueuedInTheBackupErasesNoAnswer(t *testing.T) {
	i := newInstalled(t, func(_ *sandbox.Options, s *server.Options) { s.Timing.ReadingLasts = 0 })
	restore := i.backUp()
	i.Advance(time.Minute)
	i.say("/workflow trunk")
	i.stop()
	restore()
	i.FailNext("POST /graphql", slices.Repeat([]sandbox.Fault{sandbox.GraphQLError}, 4)...)
	i.start()
	i.await("a visit that saw the issue and not its history", func() bool {
		return strings.Contains(i.log.String(), "edit history")
	})
	jobs, err := river.NewClient(i.store.QueueDriver(), &river.Config{})
	require.NoError(t, err)
	_, err = jobs.Insert(t.Context(), job.Write{InstallationID: i.installation.ID, RepositoryID: i.repo.ID}, nil)
	require.NoError(t, err)
	i.settle()
	require.Equal(t, workflow.TrunkBased, i.answer())
}
