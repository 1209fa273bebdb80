package dialogue_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/dialogue"
	dt "github.com/branchwise/branchwise/internal/dialogue/dialoguetest"
	"github.com/branchwise/branchwise/internal/dialogue/screen"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

func gitflow() *dt.Driver { return dt.Proposed(dt.Result(workflow.GitFlow, 0.96)) }

func TestOneTickStoresTheProposal(t *testing.T) {
	d := gitflow()
	require.True(t, d.Open)
	require.Nil(t, d.Config)
	assert.Equal(t, []string{"confirm", "other", "correct", "changed", "complex", "not-sure"}, d.Offered())

	tick := d.Ticked("confirm")
	d.Deliver(tick)
	assert.False(t, d.Open)
	assert.Equal(t, *d.Config, d.Outcome.Answer.Config)
	assert.Equal(t, d.Latest(), d.Outcome.Answer.Proposal)
	assert.Equal(t, d.Latest().Conventions, d.Config.Conventions)
	assert.Equal(t, d.Latest().Evidence, d.Config.DetectionEvidence)
	assert.Equal(t, 0.96, d.Config.ConfidenceScore)
	assert.Equal(t, "octocat", d.Config.ConfirmedBy)
	assert.Equal(t, tick.At, d.Config.ConfirmedAt)
	assert.Equal(t, dialogue.Validity, d.Config.Cache.ValidUntil.Sub(d.Config.Cache.DetectedAt))
}

func TestFirstScreenFollowsTheConfidence(t *testing.T) {
	type first struct{ proposes, unsure bool }
	for confidence, want := range map[float64]first{
		0.70: {true, false}, 0.699: {true, true}, 0.40: {true, true}, 0.399: {},
	} {
		d := dt.Proposed(dt.Result(workflow.GitFlow, confidence))
		assert.Equal(t, want, first{slices.Contains(d.Offered(), "confirm"), d.View().Unsure}, "%v", confidence)
		assert.Contains(t, d.Offered(), "not-sure")
		assert.Contains(t, d.View().Introduction, "Branchwise is asking")
	}
	assert.Contains(t, dt.Proposed(dt.Result(workflow.GitFlow, 0.699)).View().Question, "69%")
}

func TestEveryWayToAnAnswer(t *testing.T) {
	changed := func(id string) *dt.Driver { return dt.Proposed(dt.Migrating()).Tick("changed", id) }
	systems := func(ids ...string) *dt.Driver { return gitflow().Tick("complex", "version-control").Tick(ids...) }
	const toGitHubFlow = "In transition from GitFlow to GitHub Flow. New work follows GitHub Flow."
	for name, c := range map[string]struct {
		d             *dt.Driver
		system        vcsconfig.System
		workflow      workflow.Name
		method        vcsconfig.Method
		work, details string
	}{
		"confirm": {gitflow().Tick("confirm"), "git", "gitflow", "auto-detected", "develop", ""},
		"menu":    {gitflow().Tick("other", "workflow-github-flow"), "git", "github-flow", "user-selected", "main", ""},
		"command": {
			gitflow().Say("/workflow trunk: behind flags").Tick("all-hold"),
			"git", "trunk-based", "user-selected", "main", "behind flags",
		},
		"custom": {gitflow().Say("/workflow custom by email"), "git", "custom", "user-selected", "", "by email"},
		"questions": {
			gitflow().Tick("not-sure", "skip", "skip", "skip", "skip", "confirm"),
			"git", "gitflow", "hybrid", "develop", "",
		},
		"new way": {changed("new-way"), "git", "github-flow", "hybrid", "main", ""},
		"old way": {changed("old-way"), "git", "gitflow", "hybrid", "develop", ""},
		"both":    {changed("both"), "git", "github-flow", "hybrid", "main", toGitHubFlow},
		"unseen move": {
			gitflow().Tick("changed", "both", "workflow-gitlab-flow", "from-gitflow"),
			"git", "gitlab-flow", "user-selected", "develop",
			"In transition from GitFlow to GitLab Flow. New work follows GitLab Flow.",
		},
		"after drift": {
			gitflow().Tick("confirm").Detect(asGitHubFlow).Tick("changed", "workflow-github-flow", "from-gitflow"),
			"git", "github-flow", "user-selected", "main", toGitHubFlow,
		},
		"company": {
			systems("company-git", "workflow-gitflow"),
			"git", "gitflow", "user-selected", "develop", "Git runs on a company server.",
		},
		"not company": {
			systems("company-git", "back", "hosted-git", "workflow-gitflow"),
			"git", "gitflow", "user-selected", "develop", "",
		},
		"subversion": {systems("other-system", "system-svn"), "svn", "custom", "user-selected", "", ""},
		"prototype": {
			systems("no-system", "prototype"), "none", "none", "user-selected", "", "A prototype or a one-off.",
		},
		"own set-up": {
			gitflow().Say("/workflow system a shared drive"), "custom", "custom", "user-selected", "", "a shared drive",
		},
		"no detection": {new(dt.Driver).Say("/workflow gitflow"), "git", "gitflow", "user-selected", "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			got := c.d.Config
			require.NotNil(t, got)
			assert.Equal(t, []any{c.system, c.workflow, c.method, c.work, c.details},
				[]any{got.Type, got.Workflow, got.DetectionMethod, got.Conventions.WorkBranch,
					got.Details + strings.Join(got.Notes, "")})
			assert.False(t, c.d.Open)
			assert.True(t, c.d.Started())
			_, err := vcsconfig.Parse(got.YAML())
			assert.NoError(t, err)
		})
	}
}

func TestOverrulingDropsWhatBelongedToTheProposal(t *testing.T) {
	d := gitflow().Tick("other", "workflow-github-flow")
	assert.Empty(t, d.Config.Conventions.ProductionBranch)
	assert.Empty(t, d.Config.DetectionEvidence)
	assert.Len(t, d.View().Sheet.Flow, 1)
	assert.Equal(t, workflow.GitFlow, d.Outcome.Answer.Proposal.Best())
}

func TestAWorkflowThatAPersonNamedCarriesNoDoubt(t *testing.T) {
	for name, d := range map[string]*dt.Driver{
		"overruled":      gitflow().Tick("other", "workflow-trunk-based"),
		"picked anyway":  gitflow().Tick("other", "workflow-gitflow"),
		"custom":         gitflow().Say("/workflow custom by email"),
		"another system": gitflow().Say("/workflow svn"),
		"the old way":    dt.Proposed(dt.Migrating()).Tick("changed", "old-way"),
	} {
		assert.Equal(t, 1.0, d.Config.ConfidenceScore, name)
	}
}

func TestRecommendationWithoutHistory(t *testing.T) {
	for replies, want := range map[string]workflow.Name{
		"team-1 releases-monthly tests-no versions-one":      workflow.TrunkBased,
		"team-1 releases-daily tests-yes versions-several":   workflow.GitFlow,
		"team-6 releases-daily tests-yes versions-one":       workflow.TrunkBased,
		"team-6 releases-daily tests-no versions-one":        workflow.GitFlow,
		"team-2-5 releases-weekly tests-yes versions-one":    workflow.GitHubFlow,
		"team-2-5 releases-monthly tests-no versions-one":    workflow.GitHubFlow,
		"team-2-5 releases-weekly tests-no versions-several": workflow.GitFlow,
		"skip skip skip skip":                                workflow.GitHubFlow,
	} {
		d := dt.Proposed(dt.Fresh()).Tick("not-sure").Tick(strings.Fields(replies)...)
		require.Nil(t, d.Config, "a recommendation is only a proposal")
		assert.Equal(t, want, d.Tick("confirm").Config.Workflow, replies)
		assert.Equal(t, vcsconfig.UserSelected, d.Config.DetectionMethod)
	}
}

func TestRepliesAddToTheScores(t *testing.T) {
	for replies, want := range map[string]struct {
		workflow workflow.Name
		score    float64
	}{
		"team-1 releases-daily skip versions-one":       {workflow.TrunkBased, 0.95},
		"team-2-5 releases-weekly skip versions-one":    {workflow.GitHubFlow, 0.85},
		"team-6 releases-quarterly skip versions-one":   {workflow.GitFlow, 0.65},
		"skip skip tests-yes versions-several":          {workflow.ReleaseBranches, 0.8},
		"team-6 releases-monthly skip versions-several": {workflow.GitFlow, 1},
	} {
		d := dt.Proposed(dt.Result(workflow.ReleaseBranches, 0.4)).
			Tick("not-sure").
			Tick(strings.Fields(replies)...).
			Tick("confirm")
		assert.Equal(t, want.workflow, d.Config.Workflow, replies)
		assert.InDelta(t, want.score, d.Config.ConfidenceScore, 1e-9, replies)
	}
}

func TestKnownAlready(t *testing.T) {
	known := func() *dt.Driver { return gitflow().Tick("confirm").Reopen() }
	first := known().Config.ConfirmedAt

	d := known().Tick("confirm")
	assert.False(t, d.Open)
	assert.True(t, d.Config.ConfirmedAt.After(first))
	assert.Nil(t, d.Outcome.Answer.Proposal)

	assert.Equal(t, screen.Menu, known().Tick("other").View().Step)
	assert.Equal(t, screen.Proposal, known().Tick("restart").View().Step)

	d = known().Tick("changed")
	require.True(t, d.WantsDetection)
	d.Detect(dt.Result(workflow.TrunkBased, 0.9))
	assert.Equal(t, workflow.GitFlow, d.Config.Workflow)
	assert.Equal(t, workflow.TrunkBased, d.Tick("confirm").Config.Workflow)
	assert.Equal(t, workflow.GitFlow, d.Earlier[0].Workflow)
}

func TestPullRequestFollowsTheAnswer(t *testing.T) {
	d := gitflow().Tick("confirm")
	require.False(t, d.WantsPullRequest)
	require.True(t, d.Tick(screen.OptionPullRequest).WantsPullRequest)
	assert.False(t, d.Open)
	require.False(
		t,
		d.Deliver(dialogue.Published{Stamp: d.Stamp(), URL: "https://github.com/o/r/pull/2"}).WantsPullRequest,
	)
	assert.True(t, d.Say("/workflow set merge_method rebase").WantsPullRequest)
}

func TestProposalNamesWhatItWouldTakeAway(t *testing.T) {
	d := gitflow().Tick("confirm").Say("/workflow set merge_method rebase").Say("/redetect").Detect(asGitHubFlow)
	assert.Contains(t, d.Text(), "rebased, so keep each commit clean and add no merge commits. "+
		"(your correction; the repository shows `squash`)")
	replaced := strings.Join(d.View().Sheet.Replaced, "\n")
	assert.Contains(t, replaced, "Start each change from `develop`")
	assert.NotContains(t, replaced, "rebased")
}

func TestSummaryAsksForMissingBranches(t *testing.T) {
	assert.Empty(t, gitflow().Tick("confirm").View().Remarks)
	d := new(dt.Driver).Say("/workflow gitflow")
	assert.Contains(t, d.Text(), "set work_branch")
	assert.Contains(t, d.Say("/workflow set work_branch develop").Text(), "set production_branch")
	assert.Empty(t, d.Say("/workflow set production_branch main").View().Remarks)
}

func TestOnlyItsOwnTickReopensAPullRequest(t *testing.T) {
	d := gitflow().Tick("confirm", screen.OptionPullRequest)
	require.True(t, d.MayReopenPullRequest)
	d.Deliver(dialogue.Published{URL: "https://github.com/o/r/pull/2"})
	assert.False(t, d.Tick("change", "confirm").WantsPullRequest, "still right changes nothing")
	d.Say("/workflow trunk")
	assert.Equal(t, []bool{true, false}, []bool{d.WantsPullRequest, d.MayReopenPullRequest})
}
