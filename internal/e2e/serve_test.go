package e2e

import (
	"encoding/csv"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/db/dbtest"
	"github.com/branchwise/branchwise/internal/sandbox"
	"github.com/branchwise/branchwise/internal/server"
	"github.com/branchwise/branchwise/internal/workflow"
)

func onSQLite(t testing.TB) setting {
	return func(_ *sandbox.Options, s *server.Options) { s.DatabaseURL = dbtest.SQLite(t) }
}

func (w *world) run(args ...string) string {
	output, err := w.bot(args...).CombinedOutput()
	require.NoError(w.t, err, "%s", output)
	return string(output)
}

func TestServeRunsTheLoopReportsItAndStopsCleanly(t *testing.T) {
	t.Parallel()
	w := newStoppedWorld(t)
	metrics := fmt.Sprint("127.0.0.1:", freePort(t))
	serving := w.replicas(1, "METRICS_ADDR="+metrics)[0]
	i := w.install()
	i.tick("other", "workflow-trunk-based")

	rows, err := csv.NewReader(strings.NewReader(w.run("report", "ACME", "--format", "csv"))).ReadAll()
	require.NoError(t, err)
	require.Equal(t, []string{"acme/widgets", "confirmed", "gitflow", rows[1][3], "trunk-based", "1", ""}, rows[1][:7])
	require.Equal(t, []string{"", "", "", ""}, rows[1][7:11], "the guard has counted nothing")

	require.Equal(t, http.StatusNotFound, get(w.url+"/metrics"))
	response, err := http.Get("http://" + metrics + "/metrics")
	require.NoError(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	for _, line := range []string{
		"branchwise_correction_rate 1", `branchwise_proposals_total{workflow="gitflow"} 1`,
		"branchwise_queue_age_seconds{", "branchwise_api_budget_remaining{",
	} {
		require.Contains(t, string(text), line)
	}
	require.NotContains(t, string(text), "widgets")

	require.NoError(t, serving.signal(syscall.SIGTERM))
	require.NotContains(t, w.log.String(), `"level":"ERROR"`)
	require.Contains(t, w.log.String(), fmt.Sprint(`"repository":`, i.repo.ID))
}

func TestServeNamesABadSetting(t *testing.T) {
	t.Parallel()
	w := newStoppedWorld(t)
	for setting, cause := range map[string]string{
		"WEBHOOK_SECRET=":                      "WEBHOOK_SECRET is empty",
		"APP_ID=Iv1.abc":                       "APP_ID must be",
		"PRIVATE_KEY=hunter2":                  "not an RSA key",
		"DATABASE_URL=mysql://u:hunter2@db/x":  "postgres:// URL",
		"DATABASE_URL=postgres://u:hunter2@%/": "not a valid",
		"INCLUDE_REPOSITORIES=acme/[":          "not a repository pattern",
		"ISSUES_PER_DAY=-1":                    "ISSUES_PER_DAY",
	} {
		command := w.bot("serve", "--port=0")
		command.Env = append(command.Env, setting)
		output, err := command.CombinedOutput()
		require.Error(t, err, setting)
		require.Contains(t, string(output), cause)
		require.NotContains(t, string(output), "hunter2")
	}
}

func TestWorkInHandAtAKillResumes(t *testing.T) {
	t.Parallel()
	w := newStoppedWorld(t)
	serving := w.replicas(1)[0]
	repo := w.addRepo("acme/widgets", workflow.GitFlow)
	killed := make(chan error)
	kill := func() { killed <- serving.signal(syscall.SIGKILL) }

	// GitHub creates the issue, but the server never hears of it.
	w.BeforeNext(createIssue, kill)
	w.Install("acme", repo)
	require.Error(t, <-killed)
	serving.launch()
	w.settle()
	i := installed{world: w, repo: repo, issue: w.onlyIssue(repo)}

	w.BeforeNext("GET /repos/*/*/collaborators/*/permission", kill)
	i.issue.Comment(maintainer, "/workflow trunk")
	require.Error(t, <-killed)
	w.ExpireDeliveries() // so that only the queue has it
	serving.launch()
	w.settle()
	require.Equal(t, workflow.TrunkBased, i.answer())
}

func TestAnotherReplicaTakesOverFromAKilledOne(t *testing.T) {
	t.Parallel()
	w := newStoppedWorld(t, func(_ *sandbox.Options, s *server.Options) { s.DatabaseURL = dbtest.Postgres(t) })
	first := w.replicas(1)[0]
	i := w.install()
	inHand, released := make(chan struct{}), make(chan struct{})
	w.BeforeNext("GET /repos/*/*/collaborators/*/permission", func() { close(inHand); <-released })
	i.issue.Comment(maintainer, "/workflow trunk")
	<-inHand
	w.replicas(1)
	require.Error(t, first.signal(syscall.SIGKILL))
	close(released)
	w.settle()
	require.Equal(t, workflow.TrunkBased, i.answer())
}

func TestABackupOfALiveDatabaseServesTheSameAnswers(t *testing.T) {
	i := newInstalled(t, onSQLite(t))
	i.tick("confirm")
	backup := filepath.Join(t.TempDir(), "back up?.db")
	i.run("db", "backup", backup)
	require.Error(t, i.bot("db", "backup", backup).Run(), "a backup never overwrites")

	want := i.config(i.repo)
	i.stop()
	i.options.DatabaseURL = backup
	i.start()
	require.Equal(t, want, i.config(i.repo))
}

func TestMovingToPostgreSQLKeepsAnswersAndQueuedWork(t *testing.T) {
	target := dbtest.Postgres(t)
	i := newInstalled(t, onSQLite(t))
	i.tick("confirm")
	output, err := i.bot("db", "move", target).CombinedOutput()
	require.Error(t, err)
	require.Contains(t, string(output), "stop it first")

	i.SetOutage(true)
	i.issue.Comment(maintainer, "/workflow set merge_method rebase")
	i.Flush()
	i.stop()
	i.SetOutage(false)
	before := i.report()
	i.run("db", "move", target)
	require.Error(t, i.bot("db", "move", target).Run(), "the target must be empty")

	i.options.DatabaseURL, i.store = target, dbtest.Open(t, target)
	require.Equal(t, before, i.report())
	i.restart()
	require.Equal(t, "rebase", i.config(i.repo).Conventions.MergeMethod)
	answers, err := i.store.AnswerHistory(t.Context(), i.repo.ID)
	require.NoError(t, err)
	require.Len(t, answers, 2)
}
