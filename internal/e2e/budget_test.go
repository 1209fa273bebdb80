package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/sandbox"
	"github.com/branchwise/branchwise/internal/server"
	"github.com/branchwise/branchwise/internal/server/job"
	"github.com/branchwise/branchwise/internal/workflow"
)

func TestABurstOfCommandsCostsAtMost15CallsEach(t *testing.T) {
	w := newWorld(t)
	repos := w.addMany("acme", 40)
	w.Install("acme", repos...)
	w.settle()
	w.stop()
	w.options.WriteGap = 100 * time.Millisecond
	w.restart()

	for _, command := range []string{"/workflow trunk", "/redetect"} {
		w.ClearLog()
		comments := map[*sandbox.Issue]int64{}
		for _, repo := range repos {
			comments[w.onlyIssue(repo)] = w.onlyIssue(repo).Comment(maintainer, command)
		}
		w.settle()
		t.Logf("%s: %d calls in %d repositories", command, len(w.Requests()), len(repos))
		require.LessOrEqual(t, len(w.Requests()), 15*len(repos))
		require.Len(t, w.Requests().Matching("GET /repositories/*"), len(repos), "waiting costs no second reading")
		for issue, id := range comments {
			require.Equal(t, command == "/redetect", issue.IsOpen())
			require.Equal(t, []string{"eyes"}, issue.Reactions(id))
		}
	}
}

func TestOneOutsidersCommandsCostUnder10Calls(t *testing.T) {
	t.Parallel()
	for _, spread := range []int{1, 25} {
		t.Run(fmt.Sprint("over ", spread, " repositories"), func(t *testing.T) {
			w := newWorld(t)
			repos := w.addMany("acme", spread)
			w.Install("acme", repos...)
			w.settle()
			w.ClearLog()
			for n := range 100 {
				w.onlyIssue(repos[n%spread]).Comment("stranger", "/redetect")
			}
			w.settle()
			require.Less(t, len(w.Requests()), 10)
		})
	}
}

func TestManyOutsidersGetABoundedShareAndWritersAreServed(t *testing.T) {
	i := newInstalled(t)
	for n := range 300 {
		i.issue.Comment(fmt.Sprint("stranger-", n), "/workflow trunk")
		if n == 0 {
			i.repo.GrantUnseen("newcomer", sandbox.Write)
		}
	}
	i.settle()
	require.LessOrEqual(t, len(i.Requests()), 210)
	require.Empty(t, i.answer())

	i.say("/workflow gitflow")
	require.Equal(t, workflow.GitFlow, i.answer())
	i.Advance(time.Second)
	i.issue.Comment("newcomer", "/workflow set merge_method rebase")
	i.settle()
	require.Equal(t, "rebase", i.config(i.repo).Conventions.MergeMethod, "though the event shows them as a stranger")
}

func TestHeavyQueriesStayWithinGitHubsGraphQLTime(t *testing.T) {
	const second = 25 * time.Millisecond
	w := newWorld(t, func(g *sandbox.Options, s *server.Options) {
		g.Limits.GraphQLMinute, s.WriteGap = 60*second, second
	})
	w.SetQueryTime(6 * second)
	repos := w.addMany("acme", 6)
	w.Install("acme", repos...)
	w.settle()
	rollOut := len(w.Requests().Matching("POST /graphql"))
	for _, repo := range repos {
		w.onlyIssue(repo).Comment(maintainer, "/redetect")
	}
	w.settle()
	require.Empty(t, w.Violations())
	require.Len(t, w.Requests().Matching("POST /graphql"), 2*rollOut, "waiting repeats no query")
}

func TestAWriteThatWaitedLongChecksOnceThatItGoesToTheRightPlace(t *testing.T) {
	withoutGuard := permitted(sandbox.Permissions{"checks": ""}) // Its queries would race the visit's.
	i := newInstalled(t, withoutGuard, func(_ *sandbox.Options, s *server.Options) { s.Timing.ReadingLasts = 0 })
	i.tickWhileWritesWait("other", func() {})
	require.Len(t, i.Requests().Matching("GET /repositories/*"), 1)
	require.LessOrEqual(t, len(i.Requests().Matching("GET /repos/*/*/issues/1")), 2)

	var notes *sandbox.Issue
	i.tickWhileWritesWait("workflow-gitflow", func() {
		i.SetDeliveryMode(sandbox.DeliveryMode{Drop: true})
		i.repo.Rename("gadgets")
		namesake := i.addRepo("acme/widgets", workflow.GitFlow)
		i.installation.Add(namesake)
		notes = namesake.OpenIssue(maintainer, "Notes", "Ours")
	})
	require.Equal(t, "Ours", notes.Body())
	require.False(t, i.issue.IsOpen())
}

// tickWhileWritesWait has the tick's write put off, calls meanwhile, and then lets the write go.
func (i installed) tickWhileWritesWait(option string, meanwhile func()) {
	ctx := i.t.Context()
	jobs, err := river.NewClient(i.store.QueueDriver(), &river.Config{})
	require.NoError(i.t, err)
	require.NoError(i.t, i.store.AddWrite(ctx, i.installation.ID, db.Now().Add(time.Hour), true))
	require.NoError(i.t, i.issue.Tick(maintainer, option))
	var waiting *river.JobListResult
	i.await("the write to be put off", func() bool {
		waiting, err = jobs.JobList(ctx,
			river.NewJobListParams().Kinds(job.Write{}.Kind()).States(rivertype.JobStateScheduled))
		require.NoError(i.t, err)
		return len(waiting.Jobs) > 0
	})
	meanwhile()
	require.NoError(i.t, i.store.PruneWrites(ctx, db.Now().Add(2*time.Hour)))
	_, err = jobs.JobRetry(ctx, waiting.Jobs[0].ID)
	require.NoError(i.t, err)
	i.settle()
}

func TestAColleagueWhoIsGivenAccessAfterTryingIsServedWithinMinutes(t *testing.T) {
	i := newInstalled(t)
	i.repo.Grant("colleague", sandbox.Read)
	for range 5 {
		i.issue.Comment("colleague", "/workflow trunk")
	}
	i.settle()
	require.Less(t, len(i.Requests()), 10)

	i.repo.Grant("colleague", sandbox.Write)
	i.age(5*time.Minute, "outsiders", "checked_at")
	i.issue.Comment("colleague", "/workflow trunk")
	i.settle()
	require.Equal(t, workflow.TrunkBased, i.answer())
}
