package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/sandbox"
	"github.com/branchwise/branchwise/internal/workflow"
)

// unannounced loses the deliveries of whatever people do.
func (w *world) unannounced(do func()) {
	w.SetDeliveryMode(sandbox.DeliveryMode{Drop: true})
	do()
	w.SetDeliveryMode(sandbox.DeliveryMode{})
}

// forkPull opens a pull request of one commit from a visitor's fork, and waits for the App.
func (i installed) forkPull(head, cutFrom, base string) *sandbox.Issue {
	pull := i.repo.OpenFromFork("visitor", "feat: add search", head, base, i.commitOn(cutFrom, "feat: add "+head))
	i.settle()
	return pull
}

func TestWhatHappenedWhileTheGuardWasAwayIsChecked(t *testing.T) {
	t.Parallel()
	for name, away := range map[string]func(i installed, meanwhile func()){
		"guard off": func(i installed, meanwhile func()) {
			i.say("/workflow set guard off")
			meanwhile()
			i.say("/workflow set guard report")
		},
		"a suspension": func(i installed, meanwhile func()) {
			i.installation.Suspend()
			i.settle()
			meanwhile()
			i.installation.Unsuspend()
			i.settle()
		},
		"lost deliveries": func(i installed, meanwhile func()) {
			i.unannounced(meanwhile)
			i.anHourPasses()
		},
	} {
		t.Run(name, func(t *testing.T) {
			i := newInstalled(t)
			early := i.pull(agent, "copilot/early", "develop", "main")
			i.tick("confirm")
			moved := i.pull(agent, "copilot/moved", "develop", "develop")
			pushed := i.pull(agent, "copilot/pushed", "develop", "develop")
			var opened *sandbox.Issue
			away(i, func() {
				opened = i.forkPull("feature/opened", "develop", "main")
				moved.SetBase("dev-1", "main")
				i.push(pushed, "feat: go on")
			})
			i.requireCheck("failure", opened)
			i.requireCheck("failure", moved)
			i.requireCheck("success", pushed)
			assert.Zero(t, early.Check(), "it was open before the first answer")
		})
	}
}

func TestAnEarlyPullRequestIsCheckedAfterAPushWhoseDeliveryWasLost(t *testing.T) {
	i := newInstalled(t)
	early := i.pull(agent, "copilot/early", "develop", "main")
	i.tick("confirm")
	i.say("/workflow set merge_method rebase")
	require.Zero(t, early.Check())
	i.unannounced(func() { i.push(early, "feat: go on") })
	i.anHourPasses()
	i.requireCheck("failure", early)
}

func TestAListingFindsARepositoryWhoseNameHasPassedToAnother(t *testing.T) {
	i := newGuarded(t)
	var pull *sandbox.Issue
	i.unannounced(func() { pull = i.pull(agent, "copilot/a", "develop", "main") })
	i.BeforeNext("GET /installation/repositories", func() {
		i.BeforeNext("POST /graphql", func() {
			i.unannounced(func() {
				i.repo.Rename("gadgets")
				i.installation.Add(i.addRepo("acme/widgets", workflow.GitFlow))
			})
		})
	})
	i.anHourPasses()
	i.requireCheck("failure", pull)
}

func TestUnderGuardOffNoRunSaysThatAWrongBaseFollowsTheRules(t *testing.T) {
	i := newGuarded(t)
	pull := i.pull(agent, "copilot/a", "develop", "develop")
	i.say("/workflow set guard off")
	pull.SetBase("dev-1", "main")
	i.settle()
	assert.Equal(t, "Not checked", i.requireCheck("neutral", pull).Output.Title)
}

func TestALostCloseDoesNotFailTheNextPullRequestFromThatHead(t *testing.T) {
	i := newGuarded(t)
	wrong := i.pull(agent, "copilot/a", "develop", "main")
	i.unannounced(func() { wrong.Close("dev-1") })
	i.ClearLog()
	right := i.repo.OpenPullRequest(agent, "feat: add search", "copilot/a", "develop")
	i.settle()
	i.requireCheck("success", right)
	assert.Len(t, i.Writes().Matching(checkRuns), 1, "it is never failed in between")
}

func TestADefaultThatStopsApplyingBlocksNothing(t *testing.T) {
	a := newWorld(t, permitted(sandbox.Permissions{"merge_queues": "read"})).addAccount()
	a.Subscribe(append(a.App().Events, "merge_group")...)
	a.setDefault(gitFlowByDefault)
	i := installed{world: a.world, repo: a.addRepo("acme/agrees", workflow.GitFlow)}
	a.installAll()
	pull := i.pull(agent, "copilot/a", "develop", "develop")

	a.setDefault(githubFlowByDefault)
	i.push(pull, "feat: go on")
	assert.Contains(t, i.requireCheck("neutral", pull).Output.Summary, "no confirmed rules")
	i.requireCheck("neutral", i.pull(agent, "copilot/b", "develop", "main"))
	group := pull.Enqueue(maintainer)
	i.settle()
	assert.Equal(t, "neutral", i.repo.CheckOn(group).Conclusion)
}

func TestTheHourlyLookSharesOneQueryAmongRepositoriesWhereNothingChanged(t *testing.T) {
	a := newWorld(t).addAccount()
	a.setDefault(gitFlowByDefault)
	var repos []installed
	for n := range 4 {
		repos = append(repos, installed{world: a.world, repo: a.addRepo(fmt.Sprint("acme/r", n), workflow.GitFlow)})
	}
	a.installAll()
	queriesInAnHour := func() int {
		a.anHourPasses() // It also looks at the branches that were pushed.
		a.ClearLog()
		a.anHourPasses()
		require.Empty(t, a.Writes())
		return len(a.Requests().Matching("POST /graphql"))
	}
	assert.Zero(t, queriesInAnHour(), "nothing is open")
	for _, i := range repos {
		i.pull(agent, "copilot/a", "develop", "main")
	}
	assert.Equal(t, 1, queriesInAnHour())
}

func TestTheHourlyLookReadsPastTheFirstHundredPullRequests(t *testing.T) {
	i := newInstalled(t)
	i.unannounced(func() {
		for n := range 101 {
			i.repo.OpenFromFork("visitor", "Early", fmt.Sprint("early-", n), "main", i.commitOn("main", fmt.Sprint(n)))
		}
	})
	i.tick("confirm")
	i.Advance(time.Minute)
	var late *sandbox.Issue
	i.unannounced(func() { late = i.pull(agent, "copilot/late", "develop", "main") })
	i.anHourPasses()
	i.requireCheck("failure", late)
	assert.Len(t, i.Writes().Matching(checkRuns), 1)
}
