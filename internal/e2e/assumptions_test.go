package e2e

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/sandbox"
	"github.com/branchwise/branchwise/internal/sandbox/graph"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
	"github.com/branchwise/branchwise/internal/server"
	"github.com/branchwise/branchwise/internal/workflow"
)

// opposites turns each assumption of docs/code.md into its opposite, under the name that the page gives it.
func opposites() map[string]func(*world) {
	all := map[string]func(*world){
		"Twice":            func(w *world) { w.SetDeliveryMode(sandbox.DeliveryMode{Twice: true}) },
		"OmitRepositories": func(w *world) { w.SetDeliveryMode(sandbox.DeliveryMode{OmitRepositories: true}) },
		"SecondaryLimit":   func(w *world) { w.FailNext(checkRuns, sandbox.SecondaryLimit) },
	}
	for _, quirk := range []graph.Quirk{
		graph.LatePullRefs, graph.ForkCommitsUnknown, graph.StaleHeads, graph.UnrelatedNotFound,
		graph.ComparisonsKeepOld, graph.HistoryWithoutBodies,
		sandbox.BranchesNeedNoContents, sandbox.SuitesNeedAdmin, sandbox.ReactionsRefused,
	} {
		all[string(quirk)] = func(w *world) {
			w.SetQuirk(quirk, true)
			w.SetQuirk(sandbox.SuiteOnEachPush, quirk == sandbox.SuitesNeedAdmin)
		}
	}
	for field, refusal := range (graph.Refusals{
		"squashMergeCommitTitle": graph.Forbidden, "mergeCommitAllowed": graph.Forbidden,
		"rules": graph.OutOfScope, "stack": graph.OutOfScope,
	}) {
		all[field] = func(w *world) { w.RefuseFields(graph.Refusals{field: refusal}) }
	}
	return all
}

func TestTheWholeLoopWorksIfAnAssumptionIsWrong(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../docs/code.md")
	require.NoError(t, err)
	for name, opposite := range opposites() {
		t.Run(name, func(t *testing.T) {
			assert.Contains(t, string(page), "`"+name+"`")
			w := newWorld(t, mayMove, func(g *sandbox.Options, _ *server.Options) { g.Limits.FaultLasts = time.Second })
			opposite(w)
			i := w.install()
			i.tick("confirm")
			i.say("/workflow set merge_method rebase")
			require.Equal(t, "rebase", i.config(i.repo).Conventions.MergeMethod)

			right, wrong := i.pull(agent, "copilot/a", "develop", "develop"), i.forkPull("feature/b", "main", "main")
			i.requireCheck("success", right)
			i.requireCheck("failure", wrong)
			i.press(maintainer, wrong, "move")
			assert.Equal(t, "develop", wrong.View().Base)
			i.requireCheck("success", wrong)
			assert.Len(t, i.repo.BotIssues(), 1)
			assert.Empty(t, i.Violations())
		})
	}
}

func TestAHeadThatGitHubCannotCompareYetIsWaitedFor(t *testing.T) {
	i := newGuarded(t)
	i.SetQuirk(graph.LatePullRefs, true)
	i.SetQuirk(graph.ForkCommitsUnknown, true)
	pull := i.repo.OpenFromFork("visitor", "feat: add a", "feature/a", "main", i.commitOn("main", "feat: add a"))
	failures := func() int64 {
		row, _ := i.store.PullRequest(t.Context(), i.repo.ID, int64(pull.Number))
		return row.Failures
	}
	for seen := int64(0); seen < 5; seen = failures() { // Each retry is brought forward.
		i.await("another try", func() bool { return failures() > seen || pull.Check().Conclusion != "" })
		require.Zero(t, pull.Check(), "a neutral run would satisfy a required check")
		pull.Retitle("visitor", fmt.Sprint("feat: add a ", seen))
	}
	i.SetQuirk(graph.LatePullRefs, false)
	pull.Retitle("visitor", "feat: add a")
	i.await("the run", func() bool { return pull.Check().Conclusion != "" })
	i.requireCheck("failure", pull)
}

func TestAHeadThatLagsIsWaitedFor(t *testing.T) {
	i := newGuarded(t, func(_ *sandbox.Options, s *server.Options) { s.Timing.HeadLag = time.Minute })
	pull := i.pull(agent, "copilot/a", "main", "main")
	i.SetQuirk(graph.StaleHeads, true)
	i.ClearLog()
	i.repo.SetBranch(agent, "copilot/a", i.commitOn("copilot/a", "feat: go on"))
	i.await("a look at the old head", func() bool { return len(i.Requests().Matching("POST /graphql")) > 0 })
	i.SetQuirk(graph.StaleHeads, false)
	i.settle()
	i.requireCheck("failure", pull)
}

func TestALongLivedBranchWithAHistoryOfItsOwnHoldsUpNoCheck(t *testing.T) {
	w := newWorld(t)
	w.SetQuirk(graph.UnrelatedNotFound, true)
	history, err := sample.Of(workflow.GitFlow, time.Now())
	require.NoError(t, err)
	history.Commit("1.x", maintainer, "Import the old code")
	repo := w.addHistory("acme/widgets", built(t, history))
	installation := w.Install("acme", repo)
	w.settle()
	i := installed{w, installation, repo, w.onlyIssue(repo)}
	i.say("/workflow gitflow")
	i.say("/workflow set release_branches 1.x")
	i.requireCheck("failure", i.pull(agent, "copilot/a", "main", "main"))
}

func TestAComparisonThatIsCutShortMovesAndFailsNothingWrongly(t *testing.T) {
	i := newGuarded(t, mayMove)
	i.SetQuirk(graph.ComparisonsKeepOld, true)
	i.say("/workflow set guard move")
	tip := "develop"
	for n := range 260 {
		tip = i.repo.Commit("dev-1", tip, fmt.Sprint("feat: step ", n), nil)
	}
	assert.NotEqual(t, "failure", i.pull(agent, "copilot/a", tip, "develop").Check().Conclusion)
	wrong := i.pull(agent, "copilot/b", tip, "main")
	assert.NotEqual(t, "success", wrong.Check().Conclusion)
	assert.Equal(t, "main", wrong.View().Base)
}

func TestTheAppSwitchesOffTheSuitesThatWouldStayQueued(t *testing.T) {
	t.Parallel()
	for _, needsAdmin := range []bool{false, true} {
		t.Run(fmt.Sprint("needs an admin: ", needsAdmin), func(t *testing.T) {
			i := newInstalled(t)
			i.SetQuirk(sandbox.SuiteOnEachPush, true)
			i.SetQuirk(sandbox.SuitesNeedAdmin, needsAdmin)
			for n := range 3 {
				i.repo.SetBranch("dev-1", "feature/a", i.commitOn("develop", fmt.Sprint("feat: step ", n)))
				i.settle()
			}
			suites := 0
			for _, attempt := range i.Attempts() {
				if attempt.Event == "check_suite" {
					suites++
				}
			}
			assert.Equal(t, map[bool]int{false: 1, true: 3}[needsAdmin], suites)
			assert.Len(t, i.Requests().Matching("PATCH /repos/*/*/check-suites/preferences"), 1)
		})
	}
}
