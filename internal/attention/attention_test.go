package attention_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/attention"
	"github.com/branchwise/branchwise/internal/audit/source"
	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

var now = time.Date(2026, time.June, 1, 0, 0, 0, 0, time.UTC)

// assess reads a sample through the API, after something has happened in it and work has gone on for a while.
func assess(t *testing.T, name workflow.Name, happen func(*sample.Builder)) (attention.Assessment, detect.Result) {
	b, err := sample.Of(name, now)
	require.NoError(t, err)
	b.At(now)
	happen(b)
	work := map[workflow.Name]string{workflow.GitFlow: "develop"}[name]
	for i := range 4 {
		b.Wait(3 * sample.Day)
		b.Pull(sample.Pull{Base: work, Head: fmt.Sprint("feature/page-", i), Title: fmt.Sprint("feat: add page ", i)})
	}
	return assessNow(t, b)
}

func assessNow(t *testing.T, b *sample.Builder) (attention.Assessment, detect.Result) {
	git := b.Repo()
	read, err := source.Serve(t.Context(), "acme/shop", git)
	require.NoError(t, err)
	result := detect.Default().Detect(read)
	return attention.Assess(read, result, now), result
}

func ofKind(a attention.Assessment, kind attention.Kind) (sentences []string) {
	for _, reason := range a.Reasons {
		if reason.Kind == kind {
			sentences = append(sentences, reason.Sentence)
		}
	}
	return sentences
}

func TestHealthyRepositoriesAreAccusedOfNothing(t *testing.T) {
	for _, name := range []workflow.Name{workflow.GitHubFlow, workflow.ReleaseBranches, workflow.GitLabFlow} {
		a, _ := assess(t, name, func(*sample.Builder) {})
		require.Empty(t, a.Reasons, name)
		require.Equal(t, name != workflow.GitHubFlow, a.Score > 0, name)
	}
}

func TestThePullRequestsThatTheCheckFailsWentToAWrongBase(t *testing.T) {
	a, result := assess(t, workflow.GitFlow, func(b *sample.Builder) {
		for _, pull := range []sample.Pull{
			{Head: "feature/wishlist", Title: "feat: add a wishlist"},
			{Head: "copilot/coupons", Title: "Coupons at checkout", Author: "copilot-swe-agent[bot]"},
			{Head: "fix/crash", Title: "fix: stop a crash"},
			{Head: "logo", Title: "docs: add the new logo"},
			{Head: "patch-1", Title: "Update README.md"}, // its files, which are not read, may excuse it
			{Head: "ci/cache", Title: "ci: cache modules"},
			{Head: "dependabot/npm/left-pad", Title: "Bump left-pad", Author: "dependabot[bot]"},
			{Head: "feature/both", Title: "feat: go to both", Base: "develop"},
			{Head: "revert-3-feature/old", Title: "Undo it"},
		} {
			b.Wait(time.Hour)
			b.Pull(pull)
		}
	})
	require.Equal(t, []string{"3 recent pull requests went to `main`, but everyday changes go to `develop`."},
		ofKind(a, attention.WrongBase))
	require.Equal(t, 3, a.WrongBases)
	require.Len(t, a.Reasons[0].Links, 3)
	require.Equal(t, "pull/"+a.Reasons[0].Links[0].Text[1:], a.Reasons[0].Links[0].Path)
	require.Contains(t, ofKind(a, attention.WrongStart)[0], "`main`, but everyday changes go to `develop`")

	stored, err := json.Marshal(a)
	require.NoError(t, err)
	require.Less(t, len(stored), 250*len(a.Reasons))

	answer := vcsconfig.New(result.Best(), vcsconfig.Conventions{WorkBranch: "develop"})
	answer.ConfirmedAt = now
	left := a.Given(&answer, now)
	require.Empty(t, ofKind(left, attention.WrongStart))
	require.Len(t, ofKind(left, attention.WrongBase), 1, "they came after the answer")
	answer.ConfirmedAt = now.Add(sample.Day)
	require.Empty(t, ofKind(a.Given(&answer, now), attention.WrongBase))
	corrected := a.Given(new(vcsconfig.New(workflow.GitHubFlow, vcsconfig.Conventions{WorkBranch: "main"})), now)
	require.Empty(t, corrected.Reasons)
	require.Zero(t, corrected.WrongBases)
}

func TestPullRequestsFromBeforeAChangeOfBaseWereRight(t *testing.T) {
	b, err := sample.Of(workflow.GitHubFlow, now)
	require.NoError(t, err)
	b.At(now)
	b.Branch("develop", "main")
	for i := range 160 {
		b.Wait(12 * time.Hour)
		b.Pull(sample.Pull{Base: "develop", Head: fmt.Sprint("feature/", i), Title: fmt.Sprint("feat: add ", i)})
		if i%20 == 19 {
			b.Pull(sample.Pull{Base: "main", Head: "develop", Title: "Release"})
		}
	}
	a, result := assessNow(t, b)
	require.Equal(t, "develop", result.Conventions.WorkBranch)
	require.Greater(t, a.PullsChecked, 168, "some from before the change were checked")
	require.Empty(t, ofKind(a, attention.WrongBase))
}

func TestAHotfixIsLostOnlyIfNothingBroughtItBack(t *testing.T) {
	for way, bringBack := range map[string]func(*sample.Builder){
		"none":        func(*sample.Builder) {},
		"merge":       func(b *sample.Builder) { b.Merge("develop", "main", "maintainer") },
		"cherry-pick": func(b *sample.Builder) { b.Commit("develop", "dev-2", "fix: round the tax") },
		"squashed back-merge": func(b *sample.Builder) {
			b.Pull(sample.Pull{Base: "develop", Head: "main", Title: "Catch up", Method: sample.Squash})
		},
	} {
		a, _ := assess(t, workflow.GitFlow, func(b *sample.Builder) {
			b.Wait(20 * sample.Day)
			b.Branch("patch", "main")
			b.Commit("patch", "dev-2", "fix: round the tax")
			b.Pull(sample.Pull{Base: "main", Head: "patch", Title: "Tax is a cent off"})
			b.Delete("patch")
			b.Wait(time.Hour)
			bringBack(b)
		})
		var want []string
		if way == "none" {
			want = []string{
				"`patch` was merged into `main` on 21 June 2026, and no merge or copy of it is on `develop`.",
			}
		}
		require.Equal(t, want, ofKind(a, attention.LostHotfix), way)
	}
}

func TestADeadDevelopAndTheGuideThatPointsToIt(t *testing.T) {
	a, _ := assess(t, workflow.GitHubFlow, func(b *sample.Builder) {
		b.File("CONTRIBUTING.md", "# Contributing\n\nOpen pull requests against the `develop` branch.\n")
		b.Commit("main", "maintainer", "docs: add a guide")
		b.Branch("develop", "main")
		for i := range 40 {
			b.Wait(6 * sample.Day)
			b.Pull(sample.Pull{Head: fmt.Sprint("feature/", i), Title: fmt.Sprint("feat: add ", i)})
		}
	})
	require.Equal(t, []string{
		"`develop` has not moved since June 2026. Work lands on `main`.",
	}, ofKind(a, attention.DeadDevelop))
	require.Contains(t, a.Reasons[0].Sentence, "`CONTRIBUTING.md`, line 3, sends changes to `develop`. ")
	require.Equal(t, "blob/HEAD/CONTRIBUTING.md?plain=1#L3", a.Reasons[0].Links[0].Path)
	require.False(t, a.SeveralBranches)
}

func TestAWrongStartEndsOnceAgentsAreTold(t *testing.T) {
	blockFor := func(work string) string {
		return guidance.Block(vcsconfig.New(workflow.GitHubFlow, vcsconfig.Conventions{WorkBranch: work}))
	}
	for _, c := range []struct {
		file, text string
		findings   int
	}{
		{"AGENTS.md", blockFor("develop"), 0},
		{"CLAUDE.md", "Base your work on `develop`.\n", 0},
		{"AGENTS.md", blockFor("main"), 1},
		{"README.md", blockFor("develop"), 1},
	} {
		a, _ := assess(t, workflow.GitFlow, func(b *sample.Builder) {
			b.File(c.file, c.text)
			b.Commit("main", "maintainer", "docs: guide agents")
		})
		require.Len(t, ofKind(a, attention.WrongStart), c.findings, c)
	}
}

func TestTheScoreFollowsWhatIsWrongAndHowMuchWorkGoesOn(t *testing.T) {
	score := func(reason attention.Reason, commits, idleDays int) int {
		activity := attention.Activity{Commits: commits, LastAt: now.AddDate(0, 0, -idleDays)}
		return attention.Assessment{Reasons: []attention.Reason{reason}, Activity: activity}.Given(nil, now).Score
	}
	start, dead := attention.Reason{Kind: attention.WrongStart}, attention.Reason{Kind: attention.DeadDevelop}
	require.Equal(t, 40, score(start, 30, 0))
	require.Equal(t, 40, score(start, 30, -9), "a clock that runs ahead adds nothing")
	require.Equal(t, 66, score(start, 300, 0))
	require.Equal(t, 10, score(start, 30, 365))
	require.Equal(t, 20, score(attention.Reason{Kind: attention.WrongStart, Minor: true}, 30, 0))
	require.Greater(t, score(dead, 30, 0), score(start, 300, 2*365))
	require.Equal(t, 1, score(dead, 1, 10*365))
}

func TestAnAssessmentOf717c8adIsShownInTodaysWords(t *testing.T) {
	var stored attention.Assessment
	require.NoError(t, json.Unmarshal([]byte(`{"score":75,"several_branches":true,"bases":["develop"],"reasons":[
		{"kind":"stale-docs","sentence":"says yes"},{"kind":"stale-docs","sentence":"says conventional"},
		{"kind":"wrong-start","sentence":"Coding agents start from the default branch."}]}`), &stored))
	guide := detect.Source{Path: "CONTRIBUTING.md", Line: 211}
	result := detect.Result{Findings: []detect.Finding{
		{Key: "sign_off", Source: guide, Written: "yes", Practised: "None are signed off"},
		{Key: "commit_style", Source: guide, Written: "conventional", Practised: "None follow them"},
	}}
	shown := stored.Upgraded(result, now).Given(nil, now)
	require.Equal(t, 75, shown.Score)
	require.Contains(t, shown.Reasons[0].NextStep, "bot init --agents")
	require.Equal(t, []string{"`CONTRIBUTING.md`, line 211, asks for Conventional Commits. None follow them."},
		ofKind(shown, attention.StaleDocs))
}

func TestOnlyAGuideThatPlainlyNamesAnotherBaseIsStale(t *testing.T) {
	for guide, findings := range map[string]int{
		"Open pull requests against `dev`.":                                 1,
		"During `dev` startup, the keys are created.":                       0,
		"Large pull requests target `dev`. All else belongs on `main` now.": 0,
	} {
		a, _ := assess(t, workflow.GitHubFlow, func(b *sample.Builder) {
			b.File("CONTRIBUTING.md", guide)
			b.Commit("main", "maintainer", "docs: add a guide")
		})
		require.Len(t, ofKind(a, attention.StaleDocs), findings, guide)
	}
}
