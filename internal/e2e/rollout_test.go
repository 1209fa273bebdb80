package e2e

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/sandbox"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
	"github.com/branchwise/branchwise/internal/server"
	"github.com/branchwise/branchwise/internal/server/rollout"
	"github.com/branchwise/branchwise/internal/workflow"
)

func policy(p rollout.Policy) setting {
	return func(_ *sandbox.Options, s *server.Options) { s.Rollout = &p }
}

// addMany adds small repositories, the most recently pushed last.
func (w *world) addMany(owner string, count int) (repos []*sandbox.Repo) {
	for n := range count {
		pushed := sandbox.PushedAt(time.Now().Add(time.Duration(n-count) * time.Minute))
		repos = append(repos, w.addRepo(fmt.Sprintf("%s/repo-%d", owner, n), workflow.Unclear, pushed))
	}
	return repos
}

func withIssues(repos []*sandbox.Repo) (indexes []int) {
	for n, repo := range repos {
		for range repo.BotIssues() {
			indexes = append(indexes, n)
		}
	}
	return indexes
}

func (w *world) addAwkward() map[string]*sandbox.Repo {
	return map[string]*sandbox.Repo{
		rollout.Archived:  w.addRepo("acme/archived", workflow.GitFlow, sandbox.Archived),
		rollout.IssuesOff: w.addRepo("acme/quiet", workflow.GitFlow, sandbox.IssuesOff),
		rollout.Fork:      w.addRepo("acme/fork", workflow.GitFlow, sandbox.Fork),
		rollout.Dormant:   w.addRepo("acme/dormant", workflow.GitFlow, sandbox.PushedAt(time.Now().AddDate(-1, -1, 0))),
		rollout.Empty:     w.addHistory("acme/empty", built(w.t, sample.New("main", time.Now()))),
	}
}

func TestAnInstallOnEverythingAsksTheMostActiveFirstWithinTheDailyCap(t *testing.T) {
	w := newWorld(t, policy(rollout.Policy{IssuesPerDay: 3}))
	w.SetDeliveryMode(sandbox.DeliveryMode{OmitRepositories: true})
	repos := w.addMany("acme", 130)
	w.FailNext("GET /repositories/*", sandbox.ExpiredToken) // a failure doesn't cost the first its place
	w.InstallAll("acme")
	w.settle()
	require.Len(t, w.report(), 130)
	require.Equal(t, []int{127, 128, 129}, withIssues(repos))
	require.Equal(t, "waiting", w.report()["acme/repo-0"].Status)

	w.restart()
	require.Len(t, withIssues(repos), 3)

	repos[0].OpenIssue(maintainer, "Notes", "").Comment(maintainer, "/redetect")
	w.settle()
	w.age(25*time.Hour, "repositories", "admitted_at")
	w.restart()
	require.Equal(t, []int{0, 124, 125, 126, 127, 128, 129}, withIssues(repos))
}

func TestSkippedRepositoriesAreReportedAndLookedAtAgainAsTheyChange(t *testing.T) {
	w := newWorld(t)
	awkward := w.addAwkward()
	w.InstallAll("acme")
	w.settle()
	require.Empty(t, w.Writes())
	for reason, repo := range awkward {
		row := w.report()[repo.FullName()]
		require.Equal(t, []string{"skipped", reason}, []string{row.Status, row.Reason})
	}

	awkward[rollout.Archived].SetArchived(false)
	awkward[rollout.Fork].OpenIssue(maintainer, "Notes", "").Comment(maintainer, "/workflow")
	w.settle()
	w.onlyIssue(awkward[rollout.Archived])
	w.onlyIssue(awkward[rollout.Fork])

	w.Advance(time.Second)
	awkward[rollout.IssuesOff].SetIssues(true)
	awkward[rollout.Dormant].Push(maintainer, "main", "Wake up", map[string]string{"a": "a"})
	awkward[rollout.Empty].Push(maintainer, "main", "Begin", map[string]string{"a": "a"})
	w.restart()
	for _, repo := range awkward {
		w.onlyIssue(repo)
	}
}

func TestHandPickedRepositoriesAreAskedWhereverGitHubAllows(t *testing.T) {
	w := newWorld(t, policy(rollout.Policy{IssuesPerDay: 1}))
	awkward := w.addAwkward()
	w.Install("acme", slices.Collect(maps.Values(awkward))...)
	w.settle()
	for reason, repo := range awkward {
		allowed := reason != rollout.Archived && reason != rollout.IssuesOff
		require.Equal(t, allowed, len(repo.BotIssues()) == 1, reason)
	}
	require.Len(t, w.Requests().Matching(createIssue), 3)
}

func TestACapOfZeroIsASilentPreview(t *testing.T) {
	w := newWorld(t, policy(rollout.Policy{}))
	w.addRepo("acme/widgets", workflow.GitFlow)
	w.InstallAll("acme")
	w.settle()
	require.Empty(t, w.Writes())
	require.Equal(t, "gitflow", w.report()["acme/widgets"].Detected)
}

func TestPatternsRunAPilot(t *testing.T) {
	w := newWorld(t, policy(rollout.Policy{
		IssuesPerDay: 25, Include: []string{"ACME/repo-1*", " repo-3 "}, Exclude: []string{"*-11"},
	}))
	repos := w.addMany("acme", 13)
	w.InstallAll("acme")
	w.settle()
	require.Equal(t, []int{1, 3, 10, 12}, withIssues(repos))
	require.Equal(t, rollout.Excluded, w.report()["acme/repo-11"].Reason)
}

func TestALargeInstallationLeavesRoomForTicks(t *testing.T) {
	i := newInstalled(t)
	many := i.addMany("globex", 600)
	i.Install("globex", many...)
	i.await("the first issues", func() bool { return len(many[599].BotIssues()) == 1 })
	require.NoError(t, i.issue.Tick(maintainer, "confirm"))
	i.await("the other installation's tick", func() bool { return !i.issue.IsOpen() })

	i.await("the hourly limit", func() bool { return len(withIssues(many)) >= 360 })
	own := i.onlyIssue(many[599])
	own.Comment(maintainer, "/workflow trunk")
	i.await("its own tick", func() bool { return !own.IsOpen() })
	require.Len(t, withIssues(many), 360, "the rest wait for the next hour")
}

func TestDeletingIssuesDoesNotRefillTheDailyCap(t *testing.T) {
	w := newWorld(t, policy(rollout.Policy{IssuesPerDay: 2}))
	repos := w.addMany("acme", 6)
	w.InstallAll("acme")
	w.settle()
	for range 2 {
		for _, n := range withIssues(repos) {
			w.onlyIssue(repos[n]).Delete(maintainer)
		}
		w.settle()
		w.restart()
	}
	require.Len(t, w.Requests().Matching(createIssue), 2)
}

func TestARepositoryThatSlipsBetweenPagesIsNotRemoved(t *testing.T) {
	w := newWorld(t, policy(rollout.Policy{Include: []string{"repo-100"}}))
	repos := w.addMany("acme", 103)
	w.InstallAll("acme")
	w.settle()
	repos[100].OpenIssue(maintainer, "Notes", "").Comment(maintainer, "/workflow trunk")
	w.settle()
	require.Equal(t, workflow.TrunkBased, w.config(repos[100]).Workflow)
	const list = "GET /installation/repositories"
	w.BeforeNext(list, func() { w.BeforeNext(list, repos[0].Delete) })
	w.restart()
	require.Equal(t, "confirmed", w.report()["acme/repo-100"].Status)
	require.Equal(t, workflow.TrunkBased, w.config(repos[100]).Workflow)
}

// A refusal is final only once the token is some seconds old, which the quick retries of other tests would not reach.
func outlastingTheTokensWarmUp(_ *sandbox.Options, s *server.Options) {
	s.Timing.FirstRetry = time.Second
}

func TestARefusedIssueIsOpenedOnceGitHubAllowsIt(t *testing.T) {
	w := newWorld(t, outlastingTheTokensWarmUp, func(g *sandbox.Options, _ *server.Options) {
		g.Permissions = sandbox.Permissions{"issues": "read"}
	})
	repo := w.addRepo("acme/widgets", workflow.GitFlow)
	installation := w.InstallAll("acme")
	w.settle()
	require.Equal(t, "refused", w.report()["acme/widgets"].Status)
	w.RequestPermissions(sandbox.Permissions{"issues": "write"})
	installation.AcceptPermissions()
	w.settle()
	w.Advance(time.Minute)
	repo.Push(maintainer, "main", "Tidy", map[string]string{"a": "a"})
	w.age(30*24*time.Hour, "repositories", "refresh_at", "admitted_at", "set_aside_at")
	w.restart()
	require.Len(t, repo.BotIssues(), 1)
}

func TestAnUnreadableRepositoryDoesNotTakeEveryDaysIssue(t *testing.T) {
	w := newWorld(t, policy(rollout.Policy{IssuesPerDay: 1}), unreadable(func(name string) bool {
		return name == "repo-2"
	}))
	repos := w.addMany("acme", 3)
	w.InstallAll("acme")
	w.await("the others to be read", func() bool { return w.report()["acme/repo-0"].Status == "waiting" })
	w.stop()
	w.age(25*time.Hour, "repositories", "admitted_at", "set_aside_at")
	w.start()
	w.await("the next day's issue", func() bool { return len(withIssues(repos)) > 0 })
	require.Equal(t, []int{1}, withIssues(repos))
}

func TestAtGitHubsOwnLimitsWritesAreASecondApart(t *testing.T) {
	w := newWorld(t, policy(rollout.Policy{IssuesPerDay: 4}), func(g *sandbox.Options, s *server.Options) {
		g.Limits, s.WriteGap = sandbox.Limits{}, 0
	})
	repos := w.addMany("acme", 1000)
	w.InstallAll("acme")
	w.await("the day's issues, and the next repositories", func() bool {
		return w.report()["acme/repo-990"].Status == "waiting"
	})
	require.Len(t, w.report(), 1000)
	require.Equal(t, []int{996, 997, 998, 999}, withIssues(repos))
	require.Empty(t, w.Violations())
	booked, err := w.store.WritesSince(t.Context(), w.report()["acme/repo-999"].Installation, 0)
	require.NoError(t, err)
	require.GreaterOrEqual(t, booked[0], booked[3].Add(3*time.Second))
}
