package attention_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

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
	return attention.Assess(read, result), result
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
	for name, score := range map[workflow.Name]int{
		workflow.GitHubFlow: 0, workflow.ReleaseBranches: 15, workflow.GitLabFlow: 15,
	} {
		a, _ := assess(t, name, func(*sample.Builder) {})
		require.Empty(t, a.Reasons, name)
		require.Equal(t, score, a.Score, name)
	}
}

func TestThePullRequestsThatTheCheckFailsWentToAWrongBase(t *testing.T) {
	a, result := assess(t, workflow.GitFlow, func(b *sample.Builder) {
		for _, pull := range []sample.Pull{
			{Head: "feature/wishlist", Title: "feat: add a wishlist"},
			{Head: "copilot/coupons", Title: "Coupons at checkout", Author: "copilot-swe-agent[bot]"},
			{Head: "fix/crash", Title: "fix: stop a crash"},
			{Head: "logo", Title: "docs: add the new logo"},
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
	require.Less(t, len(stored), 1000)

	require.Equal(t, a, a.Given(new(vcsconfig.New(result.Best(), result.Conventions))))
	require.Equal(t, a, a.Given(new(vcsconfig.New(result.Best(), vcsconfig.Conventions{WorkBranch: "develop"}))))
	corrected := a.Given(new(vcsconfig.New(workflow.GitHubFlow, vcsconfig.Conventions{WorkBranch: "main"})))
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
		"`develop` has not moved since June 2026, but its name still invites pull requests. Work lands on `main`.",
	}, ofKind(a, attention.DeadDevelop))
	require.Contains(t, a.Reasons[0].Sentence, "`CONTRIBUTING.md`, line 3, says `develop`. ")
	require.Equal(t, "blob/HEAD/CONTRIBUTING.md?plain=1#L3", a.Reasons[0].Links[0].Path)
	require.False(t, a.SeveralBranches)
}
