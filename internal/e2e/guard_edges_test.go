package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/sandbox"
)

func TestALatePressDoesNotUndoAPersonsMove(t *testing.T) {
	i := newGuarded(t, mayMove)
	pull := i.pull("dev-1", "feature/a", "develop", "main")
	first := pull.Check()
	i.press(maintainer, pull, "move")
	pull.SetBase("dev-1", "main")
	i.settle()
	require.NoError(t, i.repo.Press(maintainer, first, "move"))
	i.settle()
	assert.Equal(t, "main", pull.View().Base)

	i.press(maintainer, pull, "move")
	assert.Equal(t, "develop", pull.View().Base)
}

func TestAPersonWithTheNameOfAnAppIsNotTheAuthor(t *testing.T) {
	i := newGuarded(t, mayMove)
	pull := i.pull("helper[bot]", "feature/a", "develop", "main")
	i.press("helper", pull, "move")
	assert.Equal(t, "main", pull.View().Base)
}

func TestGuardMoveLeavesABaseThatIsOnlyDoubtful(t *testing.T) {
	i := newGuarded(t, mayMove)
	i.repo.SetBranch(maintainer, "1.x", i.commitOn("main", "fix: keep it going"))
	i.repo.SetBranch(maintainer, "develop", i.commitOn("develop", "feat: add more"))
	i.say("/workflow set release_branches 1.x")
	i.say("/workflow set guard move")
	pull := i.pull("dev-1", "feature/a", "develop", "1.x")
	assert.Equal(t, "1.x", pull.View().Base)
	assert.Equal(t, "The branch has another line's commits", i.requireCheck("failure", pull).Output.Title)
}

func TestAPullRequestThatIsMovedAndMergedAtOnceOverridesNothing(t *testing.T) {
	i := newGuarded(t)
	for _, head := range []string{"feature/a", "feature/b", "feature/c"} {
		pull := i.pull("dev-1", head, "develop", "main")
		i.requireCheck("failure", pull)
		i.Hold()
		pull.SetBase(maintainer, "develop")
		pull.Merge(maintainer)
		i.Release()
		i.settle()
	}
	assert.False(t, i.issue.IsOpen())
}

func TestTheTeamsDoingsClearAFailureThoughItsAuthorIsRationed(t *testing.T) {
	i := newGuarded(t)
	fromFork := func(head string) *sandbox.Issue {
		pull := i.repo.OpenFromFork("visitor", "feat: add more", head, "main", i.commitOn("develop", "feat: "+head))
		i.settle()
		i.requireCheck("failure", pull)
		return pull
	}
	moved, left := fromFork("feature/a"), fromFork("feature/b")
	i.chargeChecks("visitor", 60)
	moved.SetBase(maintainer, "develop")
	i.await("the moved one to pass", func() bool { return moved.Check().Conclusion == "success" })
	i.issue.Comment(maintainer, "/workflow set guard off")
	i.await("the other's failure to go", func() bool { return left.Check().Conclusion == "neutral" })
}

func TestGuardOffClearsAFailureThatIsReopened(t *testing.T) {
	i := newGuarded(t)
	pull := i.pull("dev-1", "feature/a", "develop", "main")
	pull.Close("dev-1")
	i.settle()
	i.say("/workflow set guard off")
	pull.Reopen("dev-1")
	i.settle()
	i.requireCheck("neutral", pull)
}

func TestGuardOffClearsAFailureThatWasNotYetReplaced(t *testing.T) {
	i := newGuarded(t)
	pull := i.pull("dev-1", "feature/a", "develop", "main")
	i.BeforeNext(checkRuns, func() {
		_, err := i.store.SQL.Exec(
			`UPDATE dialogues SET state = replace(state, '"work_branch"', '"guard":"off","work_branch"')`)
		assert.NoError(t, err)
	})
	i.FailNext(checkRuns, sandbox.ServerError)
	pull.SetBase("dev-1", "develop")
	i.settle()
	i.requireCheck("neutral", pull)
}

func TestTheTeamMaySendSettingsToTheDefaultBranch(t *testing.T) {
	i := newGuarded(t, mayMove)
	i.say("/workflow set guard move")
	settings := map[string]string{".github/dependabot.yml": "version: 2"}
	i.repo.SetBranch(maintainer, "feature/updates", i.repo.Commit(maintainer, "main", "ci: update weekly", settings))
	pull := i.repo.OpenPullRequest(maintainer, "Update weekly", "feature/updates", "main")
	i.settle()
	assert.Equal(t, "main", pull.View().Base)
	assert.Equal(t, []string{"move"}, i.requireCheck("neutral", pull).Buttons())
}
