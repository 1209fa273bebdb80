package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/operator/report"
	"github.com/branchwise/branchwise/internal/server/rollout"
	"github.com/branchwise/branchwise/internal/workflow"
)

func (w *world) reportPage() string {
	rows, err := report.Rows(w.t.Context(), w.store, "", w.Host().Web)
	require.NoError(w.t, err)
	var html strings.Builder
	require.NoError(w.t, report.PageOf(rows).Write(&html))
	return html.String()
}

func TestTheReportPageFollowsTheAnswer(t *testing.T) {
	const wrongStart = "Tell agents where to start"
	i := newInstalled(t)
	require.Contains(t, i.reportPage(), wrongStart)
	require.Contains(t, i.reportPage(), "Nobody has confirmed it.")
	require.Contains(t, i.reportPage(), i.Host().Web+"/"+i.repo.FullName()+"/issues/")

	i.tick("confirm")
	require.NotContains(t, i.reportPage(), wrongStart)
	require.Contains(t, i.reportPage(), "This is its answer, confirmed by <code>"+maintainer)

	i.say("/workflow github-flow")
	i.say("/workflow set work_branch main")
	require.NotContains(t, i.reportPage(), wrongStart)
	require.NotContains(t, i.reportPage(), `<svg class="flowchart"`, "it would show the flow that was rejected")
}

func TestTheReportTellsOfTheAccountsDefault(t *testing.T) {
	a := newWorld(t, policy(rollout.Policy{IssuesPerDay: 1})).addAccount()
	a.addRepo("acme/web", workflow.GitHubFlow)
	a.setDefault(githubFlowByDefault)
	a.installAll()
	require.Contains(t, a.reportPage(), "This is its answer, inherited from")

	a.setDefault("default_for_account: true\nworkflow: gitflop\n")
	require.Contains(t, a.report()["acme/.github"].Reason, "gitflop")
}

func TestTheReportHasTheGuardsCounts(t *testing.T) {
	i := newGuarded(t)
	i.pull("dev-1", "feature/good", "develop", "develop")
	i.pull("dev-1", "feature/bad", "main", "main")
	require.Equal(t, report.Guard{Checked: 2, Caught: 1}, i.report()[i.repo.FullName()].Guard)
	require.Contains(t, i.reportPage(), "caught by the guard, of 2 pull requests</dt><dd>1<")
}
