package detect_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// routes are the base for each kind of change, and how fixes travel.
type routes struct{ feature, fix, breaking, hotfix, hotfixName, backports string }

func routesIn(result detect.Result) routes {
	c := result.Conventions
	return routes{c.WorkBranch, c.FixBranch, c.BreakingBranch, c.HotfixBase, c.HotfixName, c.BackportMethod}
}

// mergingUp gives the first branch fixes and the second features, and merges each branch into the next.
func mergingUp(chain ...string) func(*team) {
	return func(t *team) {
		t.pulls(10, sample.Pull{Method: sample.Squash})
		t.Tag(fmt.Sprintf("v%d.4.0", append(gitnames.VersionIn(chain[0]), 4)[0]), t.defaultBranch)
		for _, name := range chain {
			t.Branch(name, t.defaultBranch)
		}
		titles := []string{"Fix crash %d", "Add export %d", "Drop option %d"}
		for round := range 6 {
			for i, name := range chain {
				t.pulls(1, sample.Pull{Base: name, Method: sample.Squash, Title: fmt.Sprintf(titles[i], round)})
				if i > 0 {
					t.Merge(name, chain[i-1], "dev-1")
				}
			}
		}
	}
}

// backporting copies every other fix to a version line, as the pull request that copy describes.
func backporting(copy func(title string, n int) sample.Pull) func(*team) {
	return func(t *team) {
		t.pulls(10, sample.Pull{Method: sample.Squash})
		t.Tag("v1.4.0", "main")
		t.Branch("1.4.x", "main")
		for n := range 6 {
			title := fmt.Sprint("Fix crash ", n)
			t.pulls(2, sample.Pull{Method: sample.Squash})
			t.Pull(sample.Pull{Head: fmt.Sprint("crash-", n), Author: "dev-1", Title: title, Method: sample.Squash})
			t.Wait(day)
			t.Pull(copy(title, n))
		}
	}
}

// previewing gives most of the work to a branch that makes pre-releases of version 3, while main may go on with 2.
func previewing(branch string, mainGoesOn bool) func(*team) {
	return func(t *team) {
		t.pulls(10, sample.Pull{Method: sample.Squash})
		t.Tag("v2.0.0", "main")
		t.Branch(branch, "main")
		for n := 1; n < 5; n++ {
			t.pulls(6, sample.Pull{Base: branch, Method: sample.Squash, Title: "Drop an option"})
			t.Tag(fmt.Sprint("v3.0.0-alpha.", n), branch)
			if mainGoesOn {
				t.pulls(1, sample.Pull{Method: sample.Squash})
				t.Tag(fmt.Sprint("v2.0.", n), "main")
			}
		}
	}
}

// nextMajor opens 3.x after version 2, and never merges main into it.
func nextMajor(work func(*team)) func(*team) {
	return func(t *team) {
		pullsOnly(t)
		t.Tag("v2.0.0", "main")
		t.Branch("3.x", "main")
		work(t)
		t.pulls(3, sample.Pull{Method: sample.Squash})
	}
}

func guided(text string, build func(*team)) func(*team) {
	return func(t *team) {
		t.File("CONTRIBUTING.md", "# Contributing\n\n"+text+"\n")
		t.Commit(t.defaultBranch, "dev-1", "Write a guide")
		build(t)
	}
}

func TestEachKindOfChangeGetsItsOwnBase(t *testing.T) {
	for name, c := range map[string]struct {
		defaultBranch string
		build         func(*team)
		want          routes
	}{
		"one branch": {"main", pullsOnly, routes{feature: "main"}},
		"a stable branch that is merged into main": {"main", mergingUp("stable", "main"),
			routes{feature: "main", fix: "stable", backports: vcsconfig.MergeUp}},
		"the patch line is the default": {"4.4.x", mergingUp("4.4.x", "4.5.x", "5.0.x"),
			routes{feature: "4.5.x", fix: "4.4.x", breaking: "5.0.x", backports: vcsconfig.MergeUp}},
		"the next minor line is the default": {"4.x", mergingUp("4.4", "4.x", "main"),
			routes{feature: "4.x", fix: "4.4", breaking: "main", backports: vcsconfig.MergeUp}},
		"branches named for their changes": {"stable", mergingUp("stable", "minor-next", "major-next"),
			routes{feature: "minor-next", fix: "stable", breaking: "major-next", backports: vcsconfig.MergeUp}},
		"copies with no trailer": {"main", backporting(func(title string, n int) sample.Pull {
			return sample.Pull{
				Base: "1.4.x", Head: fmt.Sprint("old-", n), Author: "dev-1", Title: "[1.4] " + title,
				Method: sample.Squash,
			}
		}), routes{feature: "main", backports: vcsconfig.CherryPick}},
		"copies by a bot": {"main", backporting(func(title string, n int) sample.Pull {
			return sample.Pull{
				Base: "1.4.x", Head: fmt.Sprintf("backport-%d-to-1.4.x", n), Author: "github-actions[bot]",
				Title: title,
			}
		}), routes{feature: "main", backports: vcsconfig.BackportBot}},
		"a rebased next that a guide keeps for breaking changes": {"main",
			guided("Open pull requests against `main`. Breaking changes go to `next`.", func(t *team) {
				pullsOnly(t)
				t.Branch("next", "main")
				t.pushes(12, "next", "Drop an option")
			}), routes{feature: "main", breaking: "next"}},
		"a next that makes pre-releases while main makes releases": {"main", previewing("next", true),
			routes{feature: "main", breaking: "next"}},
		"a next whose pre-releases are the only ones": {"main", previewing("next", false), routes{feature: "next"}},
		"a rebased branch for the next major version": {"main", nextMajor(func(t *team) {
			t.pulls(4, sample.Pull{Base: "3.x", Method: sample.Squash, Title: "Drop an option"})
		}), routes{feature: "main", breaking: "3.x"}},
		"one person's rewrite": {"main", nextMajor(func(t *team) { t.pushes(4, "3.x", "Start again") }),
			routes{feature: "main"}},
		"a busy older line whose fixes are not called so": {"main", func(t *team) {
			t.pulls(10, sample.Pull{Method: sample.Squash})
			t.Tag("v4.4.0", "main")
			t.Branch("4.4.x", "main")
			for n := range 6 {
				t.pulls(2, sample.Pull{Base: "4.4.x", Title: fmt.Sprint("Handle empty input ", n)})
				t.Merge("main", "4.4.x", "dev-1")
				t.pulls(1, sample.Pull{Title: fmt.Sprint("Fix the new export ", n)})
			}
		}, routes{feature: "main", fix: "4.4.x", backports: vcsconfig.MergeUp}},
		"a hotfix that only its title names": {"develop", func(t *team) {
			promoting("develop", true, "main")(t)
			t.Branch("login", "main")
			t.Commit("login", "dev-1", "Retry once")
			t.Pull(sample.Pull{Base: "main", Head: "login", Title: "Hotfix: let people log in"})
			t.pulls(3, sample.Pull{Method: sample.Squash})
		}, routes{feature: "develop", hotfix: "main"}},
		"hotfixes from before the latest hundreds of pull requests": {"develop", func(t *team) {
			promoting("develop", true, "main")(t)
			t.pulls(2, sample.Pull{Base: "main", Head: "hotfix/"})
			for n := range 450 {
				t.Wait(day / 4)
				t.Pull(sample.Pull{Method: sample.Squash})
				if n%150 == 149 {
					t.Pull(sample.Pull{Base: "main", Head: "develop"})
				}
			}
		}, routes{feature: "develop", hotfix: "main", hotfixName: "hotfix/*"}},
		"a line that was cut before what was read of main": {"main", func(t *team) {
			t.pushes(20, "main", "Tidy up")
			t.Tag("v1.4.0", "main")
			t.Branch("1.4.x", "main")
			t.Branch("slow", "main")
			for n := range 450 {
				t.Wait(day / 10)
				t.Commit("main", "dev-1", fmt.Sprint("Tidy part ", n))
			}
			t.Commit("slow", "dev-2", "Finish at last")
			t.Merge("main", "slow", "dev-1")
			t.Delete("slow")
			for n := range 3 {
				t.pulls(1, sample.Pull{Base: "1.4.x", Title: fmt.Sprint("[Backport] Fix crash ", n)})
			}
		}, routes{feature: "main", backports: vcsconfig.CherryPick}},
		"a GitFlow release branch that takes many fixes": {"develop", func(t *team) {
			promoting("develop", true, "main")(t)
			t.Branch("release/1.3", "develop")
			for n := range 12 {
				t.pulls(1, sample.Pull{Base: "release/1.3", Title: fmt.Sprint("Fix crash ", n)})
				t.Merge("develop", "release/1.3", "dev-1")
				t.pulls(1, sample.Pull{Method: sample.Squash})
			}
		}, routes{feature: "develop"}},
		"a released major version between the work and the next one": {"2.x", func(t *team) {
			mergingUp("2.x", "3.0", "4.0")(t)
			t.Tag("v3.0.1.Final", "3.0")
		}, routes{feature: "2.x", breaking: "4.0", backports: vcsconfig.MergeUp}},
		"an integration branch called release/current": {"master", promoting("release/current", true, "master"),
			routes{feature: "release/current"}},
		"a production branch that takes only copies of fixes": {"master",
			guided("Bug fixes go to `master`.", func(t *team) {
				promoting("dev", true, "master")(t)
				for n := range 5 {
					t.Commit("dev", "dev-1", fmt.Sprint("Fix crash ", n))
					t.Wait(day)
					t.Commit("master", "dev-1", fmt.Sprint("Fix crash ", n))
					t.pulls(2, sample.Pull{Base: "dev", Method: sample.Squash})
				}
			}), routes{feature: "dev"}},
		"every change through dev": {"master", promoting("dev", true, "master"), routes{feature: "dev"}},
		"a hotfix route that only a guide shows": {"master",
			guided("Urgent fixes start from `master`.",
				promoting("dev", true, "master")),
			routes{feature: "dev", hotfix: "master"}},
		"a hotfix route that history denies": {"master",
			guided("Hotfix branches start from `master`.", func(t *team) {
				promoting("dev", true, "master")(t)
				t.pulls(3, sample.Pull{Base: "dev", Head: "hotfix/"})
			}), routes{feature: "dev"}},
		"features under a name of the team's own, promoted twice": {"main",
			promoting("team-work-2", true, "staging", "main"), routes{feature: "team-work-2"}},
		"a long topic that takes most pull requests for a while": {"main", func(t *team) {
			pullsOnly(t)
			t.Branch("redesign", "main")
			for range 6 {
				t.pulls(3, sample.Pull{Base: "redesign"})
				t.pulls(1, sample.Pull{})
			}
		}, routes{feature: "main"}},
		"a guide that warns off the default branch": {"main",
			guided("Pull requests against `main` are ignored.", promoting("develop", true, "main")),
			routes{feature: "develop"}},
		"a nightly tag beside the next major version": {"main", nextMajor(func(t *team) {
			t.Tag("nightly-2024.01.01", "main")
			t.Tag("v2.0.1", "main")
			t.pulls(4, sample.Pull{Base: "3.x", Method: sample.Squash, Title: "Drop an option"})
		}), routes{feature: "main", breaking: "3.x"}},
		"a dated release branch": {"main", func(t *team) {
			pullsOnly(t)
			t.Tag("v2.0.0", "main")
			t.Branch("2025.04", "main")
			t.pulls(4, sample.Pull{Base: "2025.04", Method: sample.Squash, Title: "Write the notes"})
			t.pulls(6, sample.Pull{Method: sample.Squash})
		}, routes{feature: "main"}},
		"a guide that divides the changes between two level branches": {"maint",
			guided("Bug fixes go to `maint`, and new features to `master`.", func(t *team) {
				t.pulls(20, sample.Pull{Method: sample.Squash})
				t.Branch("master", "maint")
			}), routes{feature: "master", fix: "maint"}},
		"a branch that only takes a tool's updates": {"main", func(t *team) {
			t.File(".github/dependabot.yml", "updates:\n  - package-ecosystem: npm\n    target-branch: updates\n")
			t.Commit("main", "dev-1", "Set up updates")
			pullsOnly(t)
			t.Branch("updates", "main")
			t.pulls(8, sample.Pull{Base: "updates", Author: "dependabot[bot]", Title: "Bump a from 1 to 2"})
		}, routes{feature: "main"}},
		"a hotfix release of which only the merge back is seen": {"develop", func(t *team) {
			promoting("develop", true, "main")(t)
			t.Branch("hotfix/1.0.1", "main")
			t.Commit("hotfix/1.0.1", "dev-1", "Retry once")
			t.Merge("develop", "hotfix/1.0.1", "dev-1")
			t.Delete("hotfix/1.0.1")
		}, routes{feature: "develop", hotfix: "main"}},
		"a develop that a version line is merged into": {"1.4.x", func(t *team) {
			t.pulls(10, sample.Pull{Method: sample.Squash})
			t.Branch("develop", "1.4.x")
			for range 4 {
				t.pulls(3, sample.Pull{Method: sample.Squash, Title: "Add an export"})
				t.pulls(1, sample.Pull{Base: "develop", Method: sample.Squash, Title: "Drop an option"})
				t.Merge("develop", "1.4.x", "dev-1")
			}
		}, routes{feature: "1.4.x", breaking: "develop", backports: vcsconfig.MergeUp}},
		"work collected on a branch for each release": {"main", func(t *team) {
			for minor := range 4 {
				release := fmt.Sprintf("1.%d.0/release", minor)
				t.Branch(release, "main")
				if minor == 3 {
					t.pulls(1, sample.Pull{Base: release})
					break
				}
				t.pulls(10, sample.Pull{Base: release})
				t.Pull(sample.Pull{Base: "main", Head: release})
				t.Tag(fmt.Sprintf("v1.%d.0", minor), "main")
			}
		}, routes{feature: "1.3.0/release"}},
		"a guide tells which of two level branches takes the work": {"main",
			guided("Open pull requests against the `develop` branch.", func(t *team) {
				t.pushes(30, "main", "Tidy up")
				t.Branch("develop", "main")
			}), routes{feature: "develop"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			history := newTeam(c.defaultBranch)
			c.build(history)
			history.bothWays(t, func(t *testing.T, s *snapshot.Snapshot) {
				result := detect.Default().Detect(s)
				assert.Equal(t, c.want, routesIn(result))
				assert.NotContains(t, result.Conventions.ReleaseBranches, c.want.breaking)
				assertReadingsFit(t, s, result)
			})
		})
	}
}

func TestACloseCallIsAQuestionAndAClearCaseIsNot(t *testing.T) {
	for name, c := range map[string]struct {
		build func(*team)
		want  []detect.Question
	}{
		"one branch":    {pullsOnly, nil},
		"clean GitFlow": {cleanGitFlow, nil},
		"fixes made on the deployed branch": {func(t *team) {
			promoting("main", true, "prod")(t)
			for n := range 3 {
				t.pulls(1, sample.Pull{Base: "prod", Title: fmt.Sprint("Fix outage ", n), Method: sample.Squash})
				t.pulls(3, sample.Pull{Method: sample.Squash})
			}
		}, []detect.Question{{Key: "hotfix_base", Choices: []string{"main", "prod"}}}},
		"a hotfix route that only a guide shows": {
			guided("Urgent fixes start from `main`.", promoting("dev", true, "main")),
			[]detect.Question{{Key: "hotfix_base", Choices: []string{"main", "dev"}}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			history := newTeam("main")
			c.build(history)
			history.bothWays(t, func(t *testing.T, s *snapshot.Snapshot) {
				assert.Equal(t, c.want, detect.Default().Detect(s).Questions)
			})
		})
	}
}

func TestTheDiagramShowsWhereEachKindGoesAndWhichWayMergesRun(t *testing.T) {
	history := newTeam("4.4.x")
	mergingUp("4.4.x", "4.5.x", "5.0.x")(history)
	assert.ElementsMatch(t, []detect.Step{
		{From: "fixes", To: "4.4.x", Label: "17 changes"},
		{From: "features", To: "4.5.x", Label: "6 changes"},
		{From: "breaking changes", To: "5.0.x", Label: "6 changes"},
		{From: "4.4.x", To: "4.5.x", Label: "merged upward"},
		{From: "4.5.x", To: "5.0.x", Label: "merged upward"},
	}, detect.Default().Detect(history.api(t)).Flow)
}

func TestAGuideIsCitedWhereHistoryAgreesAndReportedWhereItDoesNot(t *testing.T) {
	const guide = "Open pull requests against the `develop` branch."
	source := detect.Source{Path: "CONTRIBUTING.md", Line: 3}

	followed := newTeam("main")
	guided(guide, promoting("develop", true, "main"))(followed)
	followed.bothWays(t, func(t *testing.T, s *snapshot.Snapshot) {
		result := detect.Default().Detect(s)
		assert.Equal(t, source, result.Sources["work_branch"])
		assert.Empty(t, result.Findings)
	})

	stale := newTeam("main")
	guided(guide, leftBehind("develop", 58))(stale)
	stale.bothWays(t, func(t *testing.T, s *snapshot.Snapshot) {
		result := detect.Default().Detect(s)
		assert.Equal(t, "main", result.Conventions.WorkBranch)
		require.Len(t, result.Findings, 1)
		assert.Equal(t, detect.Finding{
			Key: "work_branch", Source: source, Written: "develop",
			Practised: "All of the last 45 changes went to `main`",
		}, result.Findings[0])
	})
}

func TestPromotionsAreMergedWherePullRequestsAreSquashed(t *testing.T) {
	history := newTeam("main")
	promoting("develop", true, "main")(history)
	history.bothWays(t, func(t *testing.T, s *snapshot.Snapshot) {
		c := detect.Default().Detect(s).Conventions
		assert.Equal(t, []string{"squash", "merge"}, []string{c.MergeMethod, c.PromotionMethod})
	})
}
