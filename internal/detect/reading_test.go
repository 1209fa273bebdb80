package detect_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

func TestGitFlowIsReadWithItsConventionsAndSupport(t *testing.T) {
	history := newTeam("main")
	cleanGitFlow(history)
	history.bothWays(t, func(t *testing.T, s *snapshot.Snapshot) {
		result := detect.Default().Detect(s)
		assert.Equal(t, vcsconfig.Conventions{
			WorkBranch: "develop", DefaultBranch: "main", ProductionBranch: "main", HotfixBase: "main",
			HotfixName:     "hotfix/*",
			BranchPrefixes: []string{"feature/"}, TicketPattern: `(^|/)#?\d+[-_]`, MergeMethod: "merge",
			TagPattern: "vX.Y.Z",
		}, result.Conventions)
		assert.Equal(t, detect.Support{Count: 32, Total: 32, Of: "pull requests"}, result.Support["merge_method"])
		assert.Equal(t, []detect.Step{
			{From: "feature/*", To: "develop", Label: "32 pull requests"},
			{From: "develop", To: "main", Label: "4 merges"},
			{From: "urgent fixes", To: "main", Label: "4 changes"},
		}, result.Flow)
		assert.Equal(t, "main", result.Readings[workflow.GitHubFlow].Conventions.WorkBranch)
		assert.Equal(t, 3, result.Habits.People)
	})
}

func TestEnvironmentsAreInOrderOfPromotion(t *testing.T) {
	history := newTeam("main")
	promoting("main", true, "qa", "staging", "production")(history)
	c := detect.Default().Detect(history.api(t)).Conventions
	assert.Equal(t, []string{"qa", "staging", "production"}, c.Environments)
	assert.Equal(t, "production", c.ProductionBranch)
}

func TestASpareEnvironmentIsNoStepOnTheWay(t *testing.T) {
	history := newTeam("main")
	history.Branch("qa2", "main")
	promoting("main", true, "qa", "production")(history)
	history.pulls(1, sample.Pull{})
	history.Pull(sample.Pull{Base: "qa", Head: "main"})
	history.Merge("qa2", "main", "dev-1")
	history.bothWays(t, func(t *testing.T, s *snapshot.Snapshot) {
		assert.Equal(t, []string{"qa", "production"}, detect.Default().Detect(s).Conventions.Environments)
	})
}

func TestEachArrowHasItsOwnMergesAndASandboxIsNoStage(t *testing.T) {
	history := newTeam("main")
	for _, name := range []string{"stages/prod", "stages/dev-1", "stages/dev-2"} {
		history.Branch(name, "main")
	}
	for sprint := range 4 {
		history.pulls(8, sample.Pull{Method: sample.Squash})
		history.Branch("stages/dev-1", "main")
		history.Merge("stages/dev-2", "main", "dev-2")
		carrier := fmt.Sprint("sprint-", sprint)
		history.Branch(carrier, "main")
		history.Commit(carrier, "dev-1", "Write the notes")
		history.Pull(sample.Pull{Base: "stages/prod", Head: carrier})
	}
	history.bothWays(t, func(t *testing.T, s *snapshot.Snapshot) {
		result := detect.Default().Detect(s)
		assert.Equal(t, []string{"stages/prod"}, result.Conventions.Environments)
		assert.Equal(t, detect.Step{From: "main", To: "stages/prod", Label: "4 merges"}, result.Flow[1])
		assert.Equal(t, []string{"sprint-*", "release/*", "release-*"}, result.Conventions.ReleaseNames)
	})
}

func TestReleaseBranchesHoldNoUnreleasedSeriesAndNoPatchBranch(t *testing.T) {
	history := newTeam("main")
	maintaining(false, "1.0", "1.1")(history)
	history.Branch("1.1.5", "1.1")
	history.pushes(9, "1.1.5", "Stop the crash")
	history.Tag("v1.1.5", "1.1.5")
	history.Branch("1.2", "main")
	history.bothWays(t, func(t *testing.T, s *snapshot.Snapshot) {
		assert.Equal(t, []string{"1.1", "1.0"}, detect.Default().Detect(s).Conventions.ReleaseBranches)
	})
}

func TestTheFlowShowsDirectCommitsUnlessTheyAreStrays(t *testing.T) {
	flow := func(pushes int) []detect.Step {
		history := newTeam("main")
		for range 4 {
			history.pulls(7, sample.Pull{Method: sample.Squash})
			history.pushes(pushes, "main", "Tidy up")
		}
		return detect.Default().Detect(history.api(t)).Readings[workflow.GitHubFlow].Flow
	}
	topics := detect.Step{From: "topic branches", To: "main", Label: "28 pull requests"}
	assert.Equal(t, []detect.Step{topics}, flow(1))
	assert.Equal(t, []detect.Step{topics, {From: "direct commits", To: "main", Label: "13 changes"}}, flow(3))
}

func TestTagsWithUnderscores(t *testing.T) {
	history := newTeam("main")
	for _, tag := range []string{"REL_1_2_0", "REL_1_2_1", "REL_1_3_0_RC1", "REL_1_3_0", "backup_20250101_1200"} {
		history.pushes(3, "main", "Tidy up")
		history.Tag(tag, "main")
	}
	assert.Equal(t, "REL_X_Y_Z", detect.Default().Detect(history.clone(t)).Conventions.TagPattern)
}

func TestChoosingGitFlowBringsAnIdleDevelopBack(t *testing.T) {
	history := newTeam("main")
	leftBehind("develop", 58)(history)
	c := detect.Default().Detect(history.api(t)).Readings[workflow.GitFlow].Conventions
	assert.Equal(t, []string{"develop", "main"}, []string{c.WorkBranch, c.ProductionBranch})
}

func TestMergeMethod(t *testing.T) {
	for name, c := range map[string]struct {
		pulls []sample.Pull
		want  string
	}{
		"three commits rebased":    {[]sample.Pull{{Method: sample.Rebase, Commits: 3}}, "rebase"},
		"one commit tells neither": {[]sample.Pull{{Method: sample.Rebase, Commits: 1}}, ""},
		"one commit does not outvote": {[]sample.Pull{{Method: sample.Rebase, Commits: 1},
			{Method: sample.Rebase, Commits: 3}}, "rebase"},
		"squashed": {[]sample.Pull{{Method: sample.Squash, Commits: 3}}, "squash"},
		"split":    {[]sample.Pull{{Method: sample.Squash}, {Method: sample.Merge}}, ""},
		"bots' pull requests are not asked": {[]sample.Pull{{Method: sample.Squash, Author: "renovate[bot]"},
			{Method: sample.Merge}}, "merge"},
	} {
		t.Run(name, func(t *testing.T) {
			history := newTeam("main")
			for range 12 {
				for _, pull := range c.pulls {
					history.pulls(1, pull)
				}
			}
			assert.Equal(t, c.want, detect.Default().Detect(history.api(t)).Conventions.MergeMethod)
		})
	}
}

func TestCommitConventionsNeedEnoughCommits(t *testing.T) {
	conventions := func(n int, message string) vcsconfig.Conventions {
		history := newTeam("main")
		history.pushes(n, "main", message)
		return detect.Default().Detect(history.clone(t)).Conventions
	}
	signed := "fix(search): rank titles first\n\nSigned-off-by: dev-1 <dev-1@example.com>"
	assert.Equal(t, vcsconfig.Conventions{WorkBranch: "main", DefaultBranch: "main", CommitStyle: "conventional",
		SignOff: true, TitleFormat: "{type}({scope}): {summary}"}, conventions(30, signed))
	assert.Equal(t, vcsconfig.Conventions{WorkBranch: "main", DefaultBranch: "main"}, conventions(4, signed))
	assert.Equal(t, "team-specific", conventions(30, "[search] Rank titles first").CommitStyle)
}

func TestTicketsInBranchNames(t *testing.T) {
	history := newTeam("main")
	history.pulls(12, sample.Pull{Head: "SHOP-"})
	history.pulls(12, sample.Pull{Head: "whatever", Fork: true})
	assert.Equal(t, `SHOP-\d+`, detect.Default().Detect(history.api(t)).Conventions.TicketPattern)
}

func TestTheRulesAreTriedOnTheLatestPullRequests(t *testing.T) {
	history := newTeam("main")
	promoting("develop", true, "main")(history)
	history.pulls(1, sample.Pull{Base: "main", Head: "feature/", Title: "feat: search"})
	history.pulls(3, sample.Pull{Base: "develop"})
	history.bothWays(t, func(t *testing.T, s *snapshot.Snapshot) {
		result := detect.Default().Detect(s)
		assert.Equal(t, detect.Fit{Count: 39, Total: 40, Stopped: []int{48}}, result.Fit)
		assert.Equal(t, workflow.GitFlow, result.Workflow)
	})

	for range 12 {
		history.pulls(1, sample.Pull{Base: "main", Head: "feature/", Title: "feat: search"})
		history.pulls(2, sample.Pull{Base: "develop"})
	}
	history.Pull(sample.Pull{Base: "main", Head: "develop"})
	result := detect.Default().Detect(history.api(t))
	assert.Equal(t, workflow.GitFlow, result.Best())
	assert.Equal(t, workflow.Unclear, result.Workflow, "rules that do not fit are not proposed with confidence")
}

func TestResultIsSmallAndSurvivesStorage(t *testing.T) {
	history := newTeam("main")
	cleanGitFlow(history)
	result := detect.Default().Detect(history.api(t))
	stored, err := json.Marshal(result)
	require.NoError(t, err)
	assert.Less(t, len(stored), 6000)
	var again detect.Result
	require.NoError(t, json.Unmarshal(stored, &again))
	assert.Equal(t, result, again)
}
