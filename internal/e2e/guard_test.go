package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/sandbox"
	"github.com/branchwise/branchwise/internal/server"
	"github.com/branchwise/branchwise/internal/server/access"
	"github.com/branchwise/branchwise/internal/workflow"
)

const (
	agent     = "Copilot[bot]"
	checkRuns = "POST /repos/*/*/check-runs"
)

func permitted(permissions sandbox.Permissions) setting {
	return func(github *sandbox.Options, _ *server.Options) { github.Permissions = permissions }
}

var mayMove = permitted(sandbox.Permissions{"pull_requests": "write"})

// newGuarded is a GitFlow repository whose answer has been confirmed.
func newGuarded(t *testing.T, settings ...setting) installed {
	i := newInstalled(t, settings...)
	i.tick("confirm")
	i.ClearLog()
	return i
}

// commitOn makes a commit that no branch has.
func (i installed) commitOn(parent, subject string) string {
	return i.repo.Commit("dev-1", parent, subject, map[string]string{"src/" + subject: subject})
}

// pull opens a pull request of one commit from a new branch, and waits for the App.
func (i installed) pull(author, head, cutFrom, base string) *sandbox.Issue {
	i.repo.SetBranch(author, head, i.commitOn(cutFrom, "feat: add "+head))
	pull := i.repo.OpenPullRequest(author, "feat: add search", head, base)
	i.settle()
	return pull
}

func (i installed) push(pull *sandbox.Issue, subject string) {
	head := pull.View().Head
	i.repo.SetBranch("dev-1", head, i.commitOn(head, subject))
	i.settle()
}

func (i installed) press(login string, pull *sandbox.Issue, button string) {
	i.t.Helper()
	require.NoError(i.t, i.repo.Press(login, pull.Check(), button))
	i.settle()
}

func (i installed) requireCheck(conclusion string, pull *sandbox.Issue) sandbox.CheckRun {
	i.t.Helper()
	run := pull.Check()
	require.Equal(i.t, conclusion, run.Conclusion, "%s\n%s", run.Output.Title, run.Output.Summary)
	return run
}

func (i installed) chargeChecks(outsider string, units int) {
	at := access.Repository{InstallationID: i.installation.ID, ID: i.repo.ID}
	require.NoError(i.t, access.Gate{Store: i.store}.ChargeCheck(i.t.Context(), at, outsider, units))
}

func (i installed) guardCounts() db.GuardCountsRow {
	rows, err := i.store.GuardCounts(i.t.Context())
	require.NoError(i.t, err)
	require.Len(i.t, rows, 1)
	rows[0].RepositoryID = 0
	return rows[0]
}

func TestAWrongBaseFailsWithItsFixAndAButtonMovesIt(t *testing.T) {
	i := newInstalled(t, mayMove)
	assert.Contains(t, i.issue.Body(), "checks each pull request")
	early := i.pull("dev-1", "feature/early", "develop", "main")
	assert.Zero(t, early.Check(), "nothing is checked before there is an answer")
	i.tick("confirm")

	i.ClearLog()
	good := i.pull("dev-1", "feature/good", "develop", "develop")
	assert.Empty(t, i.requireCheck("success", good).Buttons())
	assert.Equal(t, []string{"POST /graphql", "POST /repos/acme/widgets/check-runs"}, i.Requests().Lines())

	i.ClearLog()
	pull := i.pull(agent, "copilot/add-search", "main", "main")
	run := i.requireCheck("failure", pull)
	assert.LessOrEqual(t, len(i.Requests()), 3)
	assert.Equal(t, "Wrong base: this belongs on develop", run.Output.Title)
	assert.Contains(t, run.Output.Summary, fmt.Sprintf("`gh pr edit %d --base develop`", pull.Number))
	assert.Contains(t, run.Output.Summary, "confirmed by `maintainer`")

	i.press("visitor", pull, "move")
	i.press("visitor", pull, "accept")
	assert.Equal(t, run, pull.Check(), "a visitor's presses do nothing")
	i.press(maintainer, pull, "move")
	assert.Equal(t, "develop", pull.View().Base)
	assert.Contains(t, i.requireCheck("success", pull).Output.Summary,
		"moved this pull request from `main` to `develop`")
	assert.Empty(t, pull.View().Comments)
	assert.Equal(t, db.GuardCountsRow{Checked: 2, Caught: 1, Moved: 1}, i.guardCounts())

	assert.EqualValues(t, 1, i.report()["acme/widgets"].Guard.Caught)
	scraped := httptest.NewRecorder()
	i.running.Load().Metrics.ServeHTTP(scraped, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	assert.Contains(t, scraped.Body.String(), `branchwise_pull_requests{outcome="checked"} 2`)
	assert.Contains(t, scraped.Body.String(), `branchwise_pull_requests{outcome="moved"} 1`)
}

func TestTheAuthorOfAForkMayMoveButNotAccept(t *testing.T) {
	i := newGuarded(t, mayMove)
	commit := i.commitOn("develop", "feat: add search")
	pull := i.repo.OpenFromFork("visitor", "feat: add search", "feature/search", "main", commit)
	i.settle()
	i.press("visitor", pull, "accept")
	i.requireCheck("failure", pull)
	pull.PushToFork("visitor", i.commitOn(commit, "feat: sort results"))
	i.settle()
	i.press("visitor", pull, "move")
	assert.Equal(t, "develop", pull.View().Base)
	i.requireCheck("success", pull)
}

func TestGuardMoveMovesOnceAndOnlyWhereTheDiffStaysTheAuthors(t *testing.T) {
	i := newGuarded(t, mayMove)
	i.say("/workflow set guard move")
	i.Hold()
	pull := i.pull(agent, "copilot/add-search", "main", "main")
	i.ClearLog()
	i.sendInOrder(i.TakeHeld())
	assert.LessOrEqual(t, len(i.Requests()), 4, "%s", i.Requests())
	assert.Equal(t, "develop", pull.View().Base)
	i.Release()
	i.settle()
	assert.Len(t, i.Writes().Matching(checkRuns), 1, "the echo of the move changes nothing")
	assert.Contains(t, i.requireCheck("success", pull).Output.Summary, "everyday changes go to `develop`")

	pull.SetBase("dev-1", "main")
	i.push(pull, "feat: sort results")
	assert.Equal(t, "main", pull.View().Base, "it never moves back what a person moved")
	i.requireCheck("failure", pull)

	movedByHand := i.pull("dev-1", "feature/by-hand", "develop", "develop")
	movedByHand.SetBase("dev-1", "main")
	i.settle()
	assert.Equal(t, "main", movedByHand.View().Base)

	i.repo.SetBranch("dev-1", "feature/twice", i.commitOn("develop", "feat: add more"))
	i.repo.OpenPullRequest("dev-1", "feat: add more", "feature/twice", "develop")
	second := i.repo.OpenPullRequest("dev-1", "feat: add more", "feature/twice", "main")
	i.settle()
	assert.Contains(t, i.requireCheck("failure", second).Output.Summary, "GitHub refused")

	i.repo.SetBranch(maintainer, "main", i.commitOn("main", "fix: stop the crash"))
	onHotfix := i.pull(agent, "copilot/add-filter", "main", "main")
	run := i.requireCheck("failure", onHotfix)
	assert.Equal(t, "main", onHotfix.View().Base)
	assert.Equal(t, []string{"accept"}, run.Buttons())
	assert.Contains(t, run.Output.Summary, "git rebase --autostash --onto origin/develop")
}

func TestAnotherLinesCommitsFailAtAnySize(t *testing.T) {
	i := newGuarded(t)
	hotfix := func(head, tip string) sandbox.CheckRun {
		i.repo.SetBranch("dev-1", head, tip)
		i.settle()
		i.ClearLog()
		pull := i.repo.OpenPullRequest("dev-1", "fix: stop the crash", head, "main")
		i.settle()
		assert.LessOrEqual(t, len(i.Requests()), 3, head)
		return pull.Check()
	}
	pile := func(tip string, commits int) string {
		for n := range commits {
			tip = i.repo.Commit("dev-1", tip, fmt.Sprint("fix: step ", n, " of ", commits), nil)
		}
		return tip
	}
	assert.Equal(t, "success", hotfix("hotfix/right", pile("main", 2)).Conclusion)
	i.repo.SetBranch(maintainer, "develop", pile("develop", 3))
	few := hotfix("hotfix/few", pile("develop", 1))
	assert.Equal(t, "failure", few.Conclusion)
	assert.Contains(t, few.Output.Summary,
		"commits of `develop` that `main` lacks")

	i.repo.SetBranch(maintainer, "develop", pile("develop", 300))
	many := hotfix("hotfix/many", pile("develop", 1))
	assert.Equal(t, "failure", many.Conclusion)
	assert.Contains(t, many.Output.Summary, "at least 99 commits of `develop`")

	huge := hotfix("hotfix/huge", pile("main", 400))
	assert.Equal(t, "success", huge.Conclusion)
	assert.Contains(t, huge.Output.Summary, "Commits were not checked")
}

func TestOnlyUpkeepAndTheTeamsOwnRoutesAreExempt(t *testing.T) {
	i := newGuarded(t)
	i.requireCheck("success", i.pull("dependabot[bot]", "dependabot/npm/left-pad-2", "main", "main"))
	release := i.repo.OpenPullRequest(maintainer, "Release", "develop", "main")
	i.settle()
	i.requireCheck("success", release)

	ownRules := map[string]string{
		".github/vcs-config.yml": "vcs_config: {type: git, workflow: github-flow}", "src/rules.go": "package rules",
	}
	i.repo.SetBranch(agent, "copilot/rules", i.repo.Commit(agent, "main", "feat: add rules", ownRules))
	pull := i.repo.OpenPullRequest(agent, "feat: add rules", "copilot/rules", "main")
	i.settle()
	assert.Equal(t, []string{"accept"}, i.requireCheck("failure", pull).Buttons(), "moving needs write access")

	i.say("/workflow set sign_off true")
	i.requireCheck("neutral", i.pull("dev-1", "feature/unsigned", "develop", "develop"))
}

func TestTheRunDescribesThePullRequestAsItIsNow(t *testing.T) {
	i := newGuarded(t)
	i.repo.SetBranch("dev-1", "feature/search", i.commitOn("develop", "feat: add search"))
	i.Hold()
	pull := i.repo.OpenPullRequest("dev-1", "feat: add search", "feature/search", "develop")
	pull.Close("dev-1")
	pull.Reopen("dev-1")
	i.push(pull, "feat: sort results")
	pull.SetBase("dev-1", "main")
	held := i.TakeHeld()
	i.Release()
	slices.Reverse(held)
	i.sendInOrder(slices.Concat(held, held))
	run := i.requireCheck("failure", pull)
	assert.Len(t, i.Writes().Matching(checkRuns), 1, "a run that stands is not written again")

	i.repo.Rerun(maintainer, run)
	i.settle()
	i.repo.RerunAll(maintainer, run.HeadSHA)
	i.settle()
	assert.Len(t, i.Writes().Matching(checkRuns), 3)

	i.BeforeNext(checkRuns, func() { pull.SetBase("dev-1", "develop") })
	i.push(pull, "feat: page results")
	i.requireCheck("success", pull)

	i.say("/workflow set commit_types feat")
	i.say("/workflow set merge_method squash")
	pull.Retitle("dev-1", "Search, at last")
	i.settle()
	i.requireCheck("neutral", pull)

	i.repo.Rename("gadgets")
	i.SetDeliveryMode(sandbox.DeliveryMode{Fail: true})
	pull.SetBase("dev-1", "main")
	i.SetDeliveryMode(sandbox.DeliveryMode{})
	i.restart()
	i.requireCheck("failure", pull)
}

func TestTwoPullRequestsFromOneCommitHideNoFailure(t *testing.T) {
	i := newInstalled(t)
	old := i.pull("dev-1", "feature/search", "develop", "main")
	i.tick("confirm")
	good := i.repo.OpenPullRequest("dev-1", "feat: add search", "feature/search", "develop")
	i.settle()
	assert.Contains(t, i.requireCheck("failure", good).Output.Title, fmt.Sprintf("#%d: Wrong base", old.Number))
	good.Retitle("dev-1", "feat: add a search")
	i.push(good, "feat: sort results")
	i.requireCheck("failure", old)
	old.Close("dev-1")
	i.settle()
	i.requireCheck("success", good)
}

func TestAChangedAnswerOrGuardOffLeavesNoStaleFailure(t *testing.T) {
	i := newGuarded(t)
	toMain := i.pull("dev-1", "feature/a", "main", "main")
	toDevelop := i.pull("dev-1", "feature/b", "develop", "develop")
	i.requireCheck("failure", toMain)
	i.say("/workflow set guard off")
	assert.Empty(t, i.requireCheck("neutral", toMain).Buttons())
	i.requireCheck("neutral", toDevelop)
	i.ClearLog()
	assert.Zero(t, i.pull("dev-1", "feature/c", "main", "main").Check())
	assert.Empty(t, i.Requests())

	i.say("/workflow set guard report")
	i.requireCheck("failure", toMain)
	i.say("/workflow github-flow")
	i.say("/workflow set work_branch main")
	i.requireCheck("success", toMain)
}

func TestAcceptingHoldsAcrossPushesAndAnOverriddenRuleIsAskedAboutOnce(t *testing.T) {
	i := newGuarded(t, mayMove)
	first := i.pull("dev-1", "feature/a", "main", "main")
	stale := first.Check()
	i.press(maintainer, first, "accept")
	i.push(first, "feat: go on")
	assert.Contains(t, i.requireCheck("success", first).Output.Summary, "`maintainer` accepted")
	require.NoError(t, i.repo.Press(maintainer, stale, "move"))
	i.settle()
	assert.Equal(t, "main", first.View().Base)

	i.press(maintainer, i.pull("dev-1", "feature/b", "main", "main"), "accept")
	assert.False(t, i.issue.IsOpen())
	i.pull("dev-1", "feature/c", "main", "main").Merge(maintainer)
	i.settle()
	require.True(t, i.issue.IsOpen())
	assert.Contains(t, i.issue.Body(),
		"let 3 pull requests into `main`, though the stored rules send them to `develop`")
	assert.Equal(t, "develop", i.config(i.repo).Conventions.WorkBranch)

	i.tick("keep")
	i.press(maintainer, i.pull("dev-1", "feature/d", "develop", "main"), "accept")
	assert.False(t, i.issue.IsOpen())
	assert.Equal(t, db.GuardCountsRow{Checked: 4, Caught: 4, Accepted: 3}, i.guardCounts())
}

func TestGitHubsFailuresFailNoPullRequest(t *testing.T) {
	i := newGuarded(t, mayMove)
	i.FailNext("POST /graphql", sandbox.PartialData)
	i.FailNext(checkRuns, sandbox.ServerError)
	i.requireCheck("success", i.pull("dev-1", "feature/a", "develop", "develop"))

	i.say("/workflow set guard move")
	i.FailNext("PATCH /repos/*/*/pulls/*", sandbox.LostReply)
	moved := i.pull("dev-1", "feature/b", "develop", "main")
	assert.Contains(t, i.requireCheck("success", moved).Output.Summary, "moved this pull request")
	assert.EqualValues(t, 1, i.guardCounts().Moved)

	_, err := i.store.SQL.Exec("UPDATE pull_requests SET failures = 3")
	require.NoError(t, err)
	i.FailNext("POST /graphql", sandbox.PartialData)
	moved.SetBase("dev-1", "main")
	i.await("a run without the commits", func() bool { return moved.Check().Conclusion != "success" })
	assert.Equal(t, "Not fully checked", i.requireCheck("neutral", moved).Output.Title)
	i.repo.Rerun(maintainer, moved.Check())
	i.await("the whole check", func() bool { return moved.Check().Conclusion == "failure" })
	assert.NotContains(t, i.log.String(), "widgets")
}

func TestAnInheritedAnswerIsGuardedOnlyWhereHistoryAgrees(t *testing.T) {
	a := newWorld(t).addAccount()
	a.setDefault(gitFlowByDefault)
	agrees := installed{world: a.world, repo: a.addRepo("acme/agrees", workflow.GitFlow)}
	differs := installed{world: a.world, repo: a.addRepo("acme/differs", workflow.GitHubFlow)}
	a.installAll()
	pull := agrees.pull(agent, "copilot/add-search", "main", "main")
	assert.Contains(t, agrees.requireCheck("failure", pull).Output.Summary, "inherited from")
	assert.Zero(t, differs.pull(agent, "copilot/add-search", "main", "main").Check())

	a.setDefault(githubFlowByDefault)
	agrees.requireCheck("neutral", pull)
}

func TestAMergeQueueIsAnswered(t *testing.T) {
	i := newGuarded(t, permitted(sandbox.Permissions{"merge_queues": "read"}))
	i.Subscribe(append(i.App().Events, "merge_group")...)
	commit := i.pull("dev-1", "feature/a", "develop", "develop").Enqueue(maintainer)
	i.settle()
	assert.Equal(t, "success", i.repo.CheckOn(commit).Conclusion)
}

func TestAnAppFromBeforeTheGuardKeepsWorking(t *testing.T) {
	i := newInstalled(t, permitted(sandbox.Permissions{"checks": ""}))
	assert.NotContains(t, i.issue.Body(), "checks each pull request")
	i.tick("confirm")
	i.ClearLog()
	pull := i.pull("dev-1", "feature/a", "main", "main")
	assert.Empty(t, i.Requests())

	i.RequestPermissions(sandbox.Permissions{"checks": "write"})
	i.installation.AcceptPermissions()
	i.settle()
	i.push(pull, "feat: go on")
	i.requireCheck("failure", pull)
}

func TestADeletedBranchIsNoticedAtOnceAndOtherBranchesCostNothing(t *testing.T) {
	i := newGuarded(t)
	pull := i.pull("dev-1", "feature/a", "main", "main")
	i.ClearLog()
	before := len(i.Attempts())
	i.repo.Push("dev-1", "fix-the-login", "fix: log in", map[string]string{"a": "1"})
	i.repo.DeleteBranch("fix-the-login")
	i.settle()
	require.Len(t, i.Attempts()[before:], 3)
	for _, attempt := range i.Attempts()[before:] {
		assert.Equal(t, http.StatusOK, attempt.Status, attempt.Event)
	}
	assert.Empty(t, i.Requests())

	i.repo.DeleteBranch("develop")
	i.settle()
	assert.Equal(t, "develop", i.config(i.repo).Gone.WorkBranch)
	i.requireCheck("neutral", pull)
}

func TestOutsidersAreRationedAndTheTeamIsNot(t *testing.T) {
	i := newGuarded(t)
	fromFork := func(login string, n int) *sandbox.Issue {
		commit := i.commitOn("main", fmt.Sprint("feat: add ", login, n))
		return i.repo.OpenFromFork(login, "feat: add more", fmt.Sprint("feature/", n), "main", commit)
	}
	var flood []*sandbox.Issue
	for n := range 25 {
		flood = append(flood, fromFork("flooder", n))
	}
	other := fromFork("newcomer", 0)
	i.await("another outsider's check", func() bool { return other.Check().Conclusion != "" })
	// Each costs three of 60 units: the first query, and two lists in the second.
	assert.Len(t, i.Requests().Matching(checkRuns), 20+1)

	i.chargeChecks("a crowd", 600)
	late, team := fromFork("latecomer", 0), fromFork(maintainer, 0)
	i.repo.SetBranch("dev-1", "feature/ours", i.commitOn("develop", "feat: add ours"))
	ours := i.repo.OpenPullRequest("dev-1", "feat: add ours", "feature/ours", "main")
	i.await("the team's checks", func() bool { return ours.Check().Conclusion != "" && team.Check().Conclusion != "" })
	assert.Zero(t, late.Check())

	i.stop()
	i.age(time.Hour, "outsiders", "checked_at")
	i.age(time.Hour, "pull_requests", "due_at")
	i.start()
	i.await("the checks that were put off", func() bool {
		return flood[24].Check().Conclusion != "" && late.Check().Conclusion != ""
	})
}
