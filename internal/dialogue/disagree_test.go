package dialogue_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/dialogue"
	dt "github.com/branchwise/branchwise/internal/dialogue/dialoguetest"
	"github.com/branchwise/branchwise/internal/dialogue/screen"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

func correctedGitFlow() *dt.Driver {
	return gitflow().Say("/workflow gitflow Docs are exempt.").Tick("all-hold").
		Say("/workflow set merge_method rebase").Say("/workflow set sign_off true").
		Say("/workflow set branch_prefixes none")
}

func requireStillCorrected(t *testing.T, d *dt.Driver) {
	t.Helper()
	c := d.Config.Conventions
	require.Equal(t, []any{"rebase", true, 0}, []any{c.MergeMethod, c.SignOff, len(c.BranchPrefixes)})
	require.Contains(t, d.Config.Details, "Docs are exempt.")
}

func TestCorrectionsOutlastEveryLaterAnswer(t *testing.T) {
	starts := map[string]func(*testing.T) *dt.Driver{
		"in the issue": func(*testing.T) *dt.Driver { return correctedGitFlow() },
		"through the file": func(t *testing.T) *dt.Driver {
			d := gitflow()
			return d.Deliver(committed(t, d, *correctedGitFlow().Config))
		},
		"after a lost database": func(*testing.T) *dt.Driver {
			d := gitflow().Close().Close().Close().Close().Close()
			return d.Deliver(dialogue.Recovered{Config: *correctedGitFlow().Config})
		},
	}
	for name, give := range map[string]func(*dt.Driver){
		"redetect":    func(d *dt.Driver) { d.Say("/redetect").Detect(asGitFlow).Tick("confirm") },
		"same name":   func(d *dt.Driver) { d.Say("/workflow gitflow") },
		"another":     func(d *dt.Driver) { d.Say("/workflow").Tick("workflow-trunk-based") },
		"still right": func(d *dt.Driver) { d.Reopen().Tick("confirm").Say("/workflow github") },
		"we switched": func(d *dt.Driver) { d.Reopen().Tick("changed").Detect(asGitHubFlow).Tick("confirm") },
		"drift":       func(d *dt.Driver) { d.Detect(asGitHubFlow).Tick("confirm") },
		"transition": func(d *dt.Driver) {
			d.Detect(asGitHubFlow).Tick("changed", "workflow-github-flow", "from-gitflow")
		},
		"via a system": func(d *dt.Driver) { d.Say("/workflow svn").Say("/workflow gitflow") },
	} {
		for where, start := range starts {
			t.Run(name+" "+where, func(t *testing.T) {
				d := start(t)
				give(d)
				require.NotNil(t, d.Outcome.Answer)
				requireStillCorrected(t, d)
				assert.Equal(t, d.Config.Workflow == workflow.GitFlow, d.Config.Base() == "develop")
			})
		}
	}
}

func TestAPersonCanUnsay(t *testing.T) {
	d := correctedGitFlow().Say("/workflow set merge_method detected").Say("/workflow set details none")
	assert.Equal(t, []any{"squash", ""}, []any{d.Config.Conventions.MergeMethod, d.Config.Details})
	d.Tick("correct", "rule-sign_off", "detected").Tick("correct", "missing", "rule-branch_prefixes", "detected")
	assert.Equal(t, asGitFlow.Conventions, d.Config.Conventions)
	assert.Empty(t, d.Config.Corrected)
	assert.Empty(t, correctedGitFlow().Tick("correct", "rule-details", "clear").Config.Details)
}

func TestSettingABranchBackRestoresTheAnswer(t *testing.T) {
	d := gitflow().Tick("confirm").Say("/workflow set work_branch main")
	require.Empty(t, d.Config.Conventions.ProductionBranch)
	assert.Equal(t, asGitFlow.Conventions, d.Say("/workflow set work_branch develop").Config.Conventions)
}

func TestCorrectionThatDoesNotFitThePickIsSetAsideInView(t *testing.T) {
	d := gitflow().Say("/workflow set production_branch stable").Tick("other")
	assert.Contains(t, d.Text(), "`production_branch stable`")
	d.Tick("workflow-github-flow")
	assert.Empty(t, d.Config.Conventions.ProductionBranch)
	assert.Contains(t, d.Text(), "**Set aside:** `production_branch stable`, since GitHub Flow has only one")
	assert.Equal(t, "stable", d.Say("/workflow gitflow").Config.Conventions.ProductionBranch)
}

func TestGitFlowWithoutDevelopAsksForTheWorkBranch(t *testing.T) {
	live := dt.OneBranch()
	live.LiveBranches = []string{"main", "next"}
	for name, pick := range map[string]func() *dt.Driver{
		"menu":    func() *dt.Driver { return dt.Proposed(live).Tick("other", "workflow-gitflow") },
		"command": func() *dt.Driver { return dt.Proposed(live).Say("/workflow gitflow") },
		"transition": func() *dt.Driver {
			return dt.Proposed(live).Tick("changed", "both", "workflow-gitflow", "from-other")
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := pick()
			c := d.Config.Conventions
			require.Equal(t, []string{"", "main", "hotfix/*"}, []string{c.WorkBranch, c.ProductionBranch, c.HotfixName})
			require.True(t, d.Open)
			require.Equal(t, []string{"set-next", "create-develop", "back"}, d.Offered())
			assert.Equal(t, "next", d.Tick("set-next").Config.Base())
			assert.False(t, d.Open)

			d = pick().Tick("create-develop").Deliver(dialogue.BranchesChecked{Missing: []string{"develop"}})
			assert.Equal(t, []any{"develop", false, 0}, []any{d.Config.Base(), d.Open, len(d.Gone)})
			assert.Contains(t, d.Text(), "Create `develop`")
			assert.NotContains(t, d.Deliver(dialogue.BranchesChecked{}).Text(), "Create `develop`")

			d = pick().Tick("back")
			assert.Empty(t, d.Say("/workflow set production_branch main").Outcome.Reply)
			typed := d.Typed("/workflow set work_branch develop")
			typed.Branches = nil
			assert.Equal(t, "develop", d.Deliver(typed).Config.Base())
		})
	}
}

func TestWorkBranchNamedForOneWorkflowIsAskedAboutUnderAnother(t *testing.T) {
	d := dt.Proposed(dt.OneBranch()).Say("/workflow gitflow").Tick("create-develop").Say("/workflow github-flow")
	assert.Equal(t, "main", d.Tick("remove-work_branch").Config.Base())
	assert.NotContains(t, d.Text(), "Create `develop`")

	d = dt.Proposed(asGitHubFlow).Tick("confirm").Say("/workflow set work_branch main").Say("/workflow gitflow")
	assert.Equal(t, asGitFlow.Conventions, d.Tick("remove-work_branch").Config.Conventions)
}

func TestBranchesStillToBeCreatedAreTakenWhereHistoryHasNone(t *testing.T) {
	for w, key := range map[string]string{"gitlab-flow": "environments", "release-branches": "release_branches"} {
		fresh := dt.OneBranch()
		fresh.Fresh, fresh.Confidence = true, 0.2
		for _, r := range []detect.Result{fresh, dt.OneBranch()} {
			d := dt.Proposed(r).Say("/workflow " + w).Tick("rule-" + key)
			typed := d.Typed(d.View().Prompt.Command.Opening() + " " + d.View().Prompt.Example)
			typed.Branches = nil
			require.Empty(t, d.Deliver(typed).Outcome.Reply)
			named := d.Config.Conventions.Get(key)
			require.Len(t, named, 2)
			assert.False(t, d.Deliver(gone(named...)).Open)
			assert.Contains(t, d.Text(), "Create `"+named[1])
		}
	}
}

func TestAddedBranchTakesItsPlaceInTheOrder(t *testing.T) {
	r := dt.Edited(dt.Result(workflow.GitLabFlow, 0.9), func(r *detect.Reading) {
		r.Conventions.Environments = []string{"production"}
	})
	r.LiveBranches = []string{"staging"}
	d := dt.Proposed(r).Tick("confirm", "correct", "rule-environments", "add-staging")
	require.Equal(t, []string{"position-1", "position-2", "back"}, d.Offered())
	assert.Contains(t, d.Tick("position-1").Text(), "promoted to `staging`, then `production`")

	d = dt.Proposed(asVersions).Tick("confirm").Say("/workflow set release_branches 1.x").
		Tick("correct", "rule-release_branches")
	assert.Equal(t, []string{"2.x", "1.x"}, d.Tick(d.Offered()[0]).Config.Conventions.ReleaseBranches)
}

func TestVersionsDetectedUnderGitHubFlowCanBeCorrected(t *testing.T) {
	versioned := dt.Edited(asGitHubFlow, func(r *detect.Reading) {
		r.Conventions.ReleaseBranches, r.Conventions.BackportMethod = []string{"stable", "old"}, "cherry-pick"
	})
	d := dt.Proposed(versioned).Tick("correct", "rule-release_branches", "remove-old", "confirm")
	assert.Equal(t, []string{"stable"}, d.Config.Conventions.ReleaseBranches)
	assert.Equal(t, "bot", d.Say("/workflow set backport_method bot").Config.Conventions.BackportMethod)
	d.Say("/workflow set release_branches none").Say("/workflow set release_branches old")
	assert.Equal(t, []string{"old"}, d.Config.Conventions.ReleaseBranches)
}

func TestPromotionMethodGoesWithTheProductionBranch(t *testing.T) {
	promoted := dt.Edited(asGitFlow, func(r *detect.Reading) { r.Conventions.PromotionMethod = "merge" })
	d := dt.Proposed(promoted).Tick("confirm").Say("/workflow set work_branch main")
	assert.Empty(t, d.Config.Conventions.PromotionMethod)
	assert.Equal(t, promoted.Conventions, d.Say("/workflow set work_branch develop").Config.Conventions)
}

func TestTextbookRulesAreOnlyForAPickWithNoHistory(t *testing.T) {
	assert.Empty(t, gitflow().Tick("confirm").Config.Conventions.HotfixName)
	assert.Empty(t, dt.Proposed(asGitHubFlow).Say("/workflow gitflow").Config.Conventions.HotfixName)
	d := dt.Proposed(dt.OneBranch()).Say("/workflow release-branches").Say("/workflow set release_branches 1.x")
	assert.Contains(t, d.Text(), "by cherry-pick. (usual in release branches)")
	assert.Empty(t, d.Say("/workflow set backport_method none").Config.Conventions.BackportMethod)
}

func TestDetectedRulesWaitForATickBesideACustomWorkflow(t *testing.T) {
	d := gitflow().Say("/workflow custom We commit straight to main. Never squash.")
	assert.NotRegexp(t, "squashed|pull request", strings.Join(guidance.Rules(*d.Config, guidance.Developer), " "))

	// The second tick is made before the page has caught up with the first.
	first, both := d.Ticked("keep-branch_prefixes"), d.Ticked("keep-branch_prefixes", "keep-work_branch")
	d.Deliver(first, both)
	want := vcsconfig.Conventions{
		WorkBranch:     "develop",
		DefaultBranch:  "main",
		BranchPrefixes: []string{"feature/", "fix/"},
	}
	assert.Equal(t, want, d.Config.Conventions)
	assert.Empty(t, d.View().Notice)
	assert.False(t, d.Open)
	assert.Empty(t, d.Tick("correct", "rule-branch_prefixes", "clear").Config.Conventions.BranchPrefixes)
	assert.Contains(t, d.Offered(), "keep-hotfix_base")
}

func TestATeamThatHasAlreadyMovedCanSaySo(t *testing.T) {
	d := gitflow().Tick("changed", "both", "workflow-gitflow")
	require.NotContains(t, d.Offered(), "from-gitflow")
	assert.Equal(t, []string{"In transition from GitHub Flow to GitFlow. New work follows GitFlow."},
		d.Tick("from-github-flow").Config.Notes)
	assert.Equal(t, "from-gitflow", gitflow().Tick("changed", "both", "workflow-trunk-based").Offered()[0])
}

func TestSetLeavesAnOpenProposalOpen(t *testing.T) {
	d := dt.Proposed(asGitHubFlow).Tick("confirm").Say("/redetect").Detect(asGitFlow)
	d.Say("/workflow set sign_off true").Say("/workflow set production_branch stable")
	require.Equal(t, []any{true, screen.Proposal, ""}, []any{d.Open, d.View().Step, d.Outcome.Reply})
	assert.True(t, d.Config.Conventions.SignOff)
	assert.Equal(t, "stable", d.Tick("confirm").Config.Conventions.ProductionBranch)
}

// remarks follow /workflow, and answer nothing.
var remarks = []string{
	"GitHub is only a mirror", "release every friday from develop", "gitflow is not what we use", "gitflow?",
	"gitflow isn't it", "GitFlow was dropped last year", "gitflow died with our old CI", "gitflow, no way",
	"gitflow or trunk", "gitflow we don't use it", "trunk is our default branch", "gitlab hosts our CI",
	"GitHub Actions deploys main", "release branches are cut monthly", "release with goreleaser", "svn was before",
	"none, we merge to develop", "we merge everything to develop", "github flow doesn’t fit", "gitflow no",
	"svn we used to", "none really", "none fit us", "none - we merge to develop",
	"mercurial support was dropped", "tfs builds run nightly", "gitflow never worked for us", "GITFLOW WAS DROPPED",
	"gitflow makes no sense here", "gitflow - not really", "gitflow, I think", "gitflow, which we dropped",
	"github flow next year", "gitflow ist nicht unser Ablauf", "none We merge to develop",
}

func TestRemarkIsKeptAndAskedAbout(t *testing.T) {
	for _, remark := range remarks {
		d := gitflow().Say("/workflow " + remark)
		if assert.Nil(t, d.Config, remark) {
			assert.Equal(t, remark, d.Tick("own-words").Config.Details)
		}
	}
	d := gitflow().Say("/workflow none of these, we merge to develop")
	require.Nil(t, d.Config)
	assert.Equal(t, "we merge to develop", d.Tick("own-words").Config.Details)
	d = gitflow().Say("/workflow trunk is what we use").Tick("workflow-trunk-based")
	assert.Equal(t, []any{workflow.TrunkBased, "trunk is what we use"}, []any{d.Config.Workflow, d.Config.Details})
}

func TestClearAnswerWithADescriptionIsStored(t *testing.T) {
	for typed, details := range map[string]string{
		"gitflow Never squash.":           "Never squash.",
		"Git Flow. Änderungen zuerst":     "Änderungen zuerst",
		"gitflow: not for docs, though":   "not for docs, though",
		"release: one line a year":        "one line a year",
		"none: a shared drive":            "a shared drive",
		"system we mail zip files":        "we mail zip files",
		"gitflow please":                  "",
		"gitflow: we no longer tag betas": "we no longer tag betas",
	} {
		if config := gitflow().Say("/workflow " + typed).Config; assert.NotNil(t, config, typed) {
			assert.Equal(t, details, config.Details)
		}
	}
}

func TestDescriptionThatWasAskedForIsNoRemark(t *testing.T) {
	d := gitflow().Tick("complex", "version-control", "system-custom").Say("/workflow system files live on a drive")
	require.NotNil(t, d.Config)
	assert.Equal(t, "files live on a drive", d.Config.Details)
}

func TestRepliesThatDisagreeWithHistoryComeFirst(t *testing.T) {
	asked := func() *dt.Driver {
		return gitflow().Tick("not-sure", "team-1", "releases-daily", "tests-yes", "versions-one")
	}
	options := asked().View().Options
	assert.Contains(t, options[0].Text(), "**Trunk-based development** (it suits your answers: one person, daily")
	assert.Contains(t, options[1].Text(), "**GitFlow** (the history looks like it: 41 of 44")
	assert.Equal(t, workflow.TrunkBased, asked().Tick("confirm").Config.Workflow)
	assert.Equal(t, workflow.GitFlow, asked().Tick("history").Config.Workflow)
	assert.Contains(t, gitflow().Tick("not-sure", "team-6", "skip", "skip", "skip").Text(),
		"by your answers (6 or more people) and the history")
}

func TestNoRepliesBringBackARejectedWorkflow(t *testing.T) {
	var walk func(d dt.Driver, rejected workflow.Name)
	walk = func(d dt.Driver, rejected workflow.Name) {
		for _, option := range d.View().Options {
			next := d
			if option.Offer != nil {
				require.NotEqual(t, rejected, option.Offer.Config.Workflow)
			} else if d.View().Step != screen.Recommendation && option.ID != "back" {
				walk(*next.Tick(option.ID), rejected)
			}
		}
	}
	for _, w := range workflow.Standard {
		walk(*dt.Proposed(dt.Result(w, 0.96)).Tick("other", "not-sure"), w)
	}
	d := dt.Proposed(dt.Fresh())
	for range workflow.Standard {
		d.Tick("not-sure", "skip", "skip", "skip", "skip", "other")
	}
	assert.Contains(t, d.Offered(), "workflow-custom")
}

func TestOneRuleIsCorrectedByTicksAlone(t *testing.T) {
	d := gitflow().Tick("correct", "rule-merge_method", "set-rebase")
	require.Nil(t, d.Config)
	require.Equal(t, screen.Proposal, d.View().Step)
	d.Tick("correct", "missing", "rule-sign_off", "set-yes", "correct", "rule-hotfix_base", "clear", "confirm")
	want := asGitFlow.Conventions
	want.MergeMethod, want.SignOff, want.HotfixBase = "rebase", true, ""
	assert.Equal(t, want, d.Config.Conventions)
	assert.Equal(t, vcsconfig.Hybrid, d.Config.DetectionMethod)

	d.Tick("correct", "missing", "rule-ticket_in").Deliver(d.Ticked("add-branch", "add-title"))
	assert.Equal(t, []string{"branch", "title"}, d.Config.Conventions.TicketIn)
	assert.False(t, d.Open)
	assert.False(t, d.Tick("correct", "rule-work_branch").Say("/workflow set work_branch next").Open)
}

func TestBranchOfOneReleaseIsNotOfferedAsABase(t *testing.T) {
	live := asGitFlow
	live.LiveBranches = []string{"develop", "hotfix/1.6.1", "release/1.6.0", "4.4.x"}
	var labels string
	for _, option := range dt.Proposed(live).Tick("correct", "rule-work_branch").View().Options {
		labels += option.Label
	}
	assert.Contains(t, labels, "4.4.x")
	assert.NotContains(t, labels, "1.6")
}

func TestPlainCommentGetsOneHint(t *testing.T) {
	comment := func(d *dt.Driver) string { return d.Deliver(dialogue.Commented{Stamp: d.Stamp()}).Outcome.Reply }
	d := gitflow()
	assert.Empty(t, comment(d))
	assert.Contains(t, comment(d.Tick("other", "workflow-custom")), "`/workflow custom`")
	assert.Empty(t, comment(d))
	assert.Nil(t, d.Config)
}

func TestFailedDetectionIsToldToWhoeverWaits(t *testing.T) {
	failure := dialogue.DetectionFailed{Problem: "Give the App read access."}
	assert.False(t, gitflow().Tick("confirm").Deliver(failure).Open)
	d := gitflow().Tick("confirm").Say("/redetect").Deliver(failure)
	assert.Equal(t, []any{true, false}, []any{d.Open, d.WantsDetection})
	assert.Contains(t, d.View().Notice, failure.Problem)
}
