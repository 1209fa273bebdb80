package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/dialogue/screen"
	"github.com/branchwise/branchwise/internal/sandbox/graph"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

func TestAMovedPullRequestStatesOnlyTodaysRule(t *testing.T) {
	i := newGuarded(t, mayMove)
	pull := i.pull(agent, "copilot/a", "main", "main")
	i.press(maintainer, pull, "move")
	require.Contains(t, pull.Check().Output.Summary, "It had found")
	i.say("/workflow github-flow")
	i.say("/workflow set work_branch main")
	assert.Contains(t, pull.Check().Output.Summary, "moved this pull request from `main` to `develop`")
	assert.NotContains(t, pull.Check().Output.Summary, "It had found")
}

func TestAnAcceptanceEndsWithAChangeOfBase(t *testing.T) {
	i := newGuarded(t)
	pull := i.pull(agent, "copilot/a", "main", "main")
	i.press(maintainer, pull, "accept")
	i.requireCheck("success", pull)
	pull.SetBase("dev-1", "develop")
	pull.SetBase("dev-1", "main")
	i.settle()
	i.requireCheck("failure", pull)
}

func TestAnAcceptanceHidesNoWorseFault(t *testing.T) {
	i := newGuarded(t)
	i.repo.SetBranch(maintainer, "develop", i.commitOn("develop", "feat: not released yet"))
	pull := i.pull(agent, "copilot/a", "main", "main")
	first := pull.Check()
	i.press(maintainer, pull, "accept")
	i.repo.SetBranch(agent, "copilot/a", i.commitOn("develop", "feat: start again"))
	i.settle()
	assert.Contains(t, i.requireCheck("failure", pull).Output.Summary, "`maintainer` accepted")

	require.NoError(t, i.repo.Press(maintainer, first, "accept"))
	i.settle()
	i.requireCheck("failure", pull)
	i.press(maintainer, pull, "accept")
	i.requireCheck("success", pull)
}

func TestARunThatDidNotCheckTheBaseDoesNotSayThatItFollowsTheRules(t *testing.T) {
	w := newWorld(t)
	i := installed{world: w, repo: w.addRepo("acme/widgets", workflow.GitHubFlow)}
	noBranches := vcsconfig.New(workflow.Custom, vcsconfig.Conventions{})
	noBranches.Details = "We take turns."
	i.repo.Push(maintainer, "main", "Describe", map[string]string{vcsconfig.Path: string(noBranches.YAML())})
	w.Install("acme", i.repo)
	w.settle()
	run := i.requireCheck("success", i.pull("dev-1", "feature/a", "main", "main"))
	assert.Contains(t, run.Output.Summary, "The base was not checked")
	assert.Equal(t, "The base was not checked", run.Output.Title)
}

func TestARunSaysThatTheRightBaseIsStillToBeCreated(t *testing.T) {
	w := newWorld(t, mayMove)
	repo := w.addRepo("acme/widgets", workflow.GitHubFlow)
	installation := w.Install("acme", repo)
	w.settle()
	i := installed{w, installation, repo, w.onlyIssue(repo)}
	i.say("/workflow gitflow")
	i.say("/workflow set work_branch develop")
	require.Equal(t, "develop", i.config(repo).Conventions.WorkBranch)
	pull := i.pull(agent, "copilot/a", "main", "main")
	assert.Contains(t, pull.Check().Output.Summary, "`develop` does not exist yet")
	assert.NotContains(t, pull.Check().Buttons(), "move")

	repo.SetBranch(maintainer, "develop", repo.Git().Resolve("main").ID)
	i.anHourPasses()
	assert.NotContains(t, pull.Check().Output.Summary, "does not exist")
	assert.Contains(t, pull.Check().Buttons(), "move")
}

func TestGuardMoveSaysWhyItDidNotMove(t *testing.T) {
	t.Parallel()
	t.Run("without the permission", func(t *testing.T) {
		i := newGuarded(t)
		i.say("/workflow set guard move")
		assert.Contains(t, i.pull(agent, "copilot/a", "main", "main").Check().Output.Summary, "Pull requests: write")
	})
	t.Run("with it", func(t *testing.T) {
		i := newGuarded(t, mayMove)
		i.say("/workflow set guard move")
		byHand := i.pull(agent, "copilot/a", "develop", "develop")
		byHand.SetBase("dev-1", "main")
		i.settle()
		assert.Contains(t, byHand.Check().Output.Summary, "its base has been changed before")

		i.repo.SetBranch(maintainer, "main", i.commitOn("main", "fix: stop the crash"))
		assert.Contains(t, i.pull(agent, "copilot/b", "main", "main").Check().Output.Summary, "needs a rebase")
	})
}

func TestAForksAuthorIsToldWhatTheyCanDoWithoutButtons(t *testing.T) {
	i := newGuarded(t, mayMove)
	summary := i.forkPull("feature/a", "main", "main").Check().Output.Summary
	assert.Contains(t, summary, "Only people with write access see")
	assert.Contains(t, summary, "**Edit**")
	assert.NotContains(t, i.pull(agent, "copilot/a", "main", "main").Check().Output.Summary, "write access")
}

func TestAStackIsNotOfferedAMoveThatGitHubRefuses(t *testing.T) {
	i := newGuarded(t, mayMove)
	pull := i.pull(agent, "copilot/a", "main", "main")
	pull.AddToStack()
	i.push(pull, "feat: go on")
	run := i.requireCheck("failure", pull)
	assert.Equal(t, []string{"accept"}, run.Buttons())
	assert.Contains(t, run.Output.Summary, "is part of a stack")

	i.RefuseFields(graph.Refusals{"stack": graph.OutOfScope})
	i.push(pull, "feat: go further")
	i.press(maintainer, pull, "move")
	assert.Regexp(t, "GitHub refused.*part of a stack", i.requireCheck("failure", pull).Output.Summary)
}

func TestTheIssueFollowsTheAppsOwnPullRequestToAnotherBase(t *testing.T) {
	i := newInstalled(t, mayOpenPullRequests)
	i.tick("confirm", screen.OptionPullRequest)
	i.repo.SetBranch(maintainer, "experiment", i.commitOn("develop", "feat: try"))
	pull := i.requireOpenPulls("develop", "main")["develop"]
	link := i.linkTo(pull)
	require.Contains(t, i.handOver(), link)
	pull.SetBase(maintainer, "experiment")
	i.settle()
	assert.NotContains(t, i.handOver(), link)
}
