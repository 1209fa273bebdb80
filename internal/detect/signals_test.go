package detect_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/workflow"
)

// promoting merges pull requests into work, and moves the others up after every ten.
func promoting(work string, byPull bool, others ...string) func(*team) {
	return func(t *team) {
		for _, name := range append([]string{work}, others...) {
			t.Branch(name, t.defaultBranch)
		}
		for release := range 4 {
			t.pulls(10, sample.Pull{Base: work, Method: sample.Squash})
			from := work
			for _, to := range others {
				if byPull {
					t.Pull(sample.Pull{Base: to, Head: from, Title: "Ship it"})
				} else {
					t.Branch(to, from)
				}
				from = to
			}
			t.Tag(fmt.Sprintf("v1.%d.0", release), from)
		}
		t.pulls(3, sample.Pull{Base: work, Method: sample.Squash})
	}
}

// maintaining cuts a branch with each of the names, and then fixes all of them.
func maintaining(forward bool, lines ...string) func(*team) {
	return func(t *team) {
		for i, line := range lines {
			t.pulls(10, sample.Pull{Method: sample.Squash})
			t.Tag(fmt.Sprintf("v1.%d.0", i), "main")
			t.Branch(line, "main")
		}
		for patch := 1; patch <= 4; patch++ {
			t.pulls(2, sample.Pull{Method: sample.Squash})
			for i, line := range lines {
				t.Tag(fmt.Sprintf("v1.%d.%d", i, patch),
					t.Commit(line, "dev-2", "Stop the crash\n\n(cherry picked from commit 0123abc)"))
				if forward {
					t.Merge("main", line, "dev-2")
				}
			}
		}
	}
}

func pullsOnly(t *team) { t.pulls(40, sample.Pull{Method: sample.Squash}) }

func leftBehind(name string, changesSince int) func(*team) {
	return func(t *team) {
		t.pulls(10, sample.Pull{})
		t.Branch(name, "main")
		t.pulls(changesSince, sample.Pull{Method: sample.Squash})
	}
}

var scenarios = []struct {
	name          string
	defaultBranch string
	build         func(*team)
	want          workflow.Name
	work          string
	// signal is one that the scenario raises, and says is its sentence.
	signal, says string
}{
	{"pull requests", "main", pullsOnly, workflow.GitHubFlow, "main",
		"pull_requests", "40 of the last 41 changes arrived by pull request"},
	{"a lone branch called develop", "develop", pullsOnly, workflow.GitHubFlow, "develop",
		"single_branch", "`develop` is the only long-lived branch in use"},
	{"a dead develop", "main", leftBehind("develop", 58), workflow.GitHubFlow, "main",
		"single_branch", "`main` is the only long-lived branch in use: `develop` is 58 commits behind it with " +
			"nothing ahead, and has not moved for 3 months"},
	{"a develop that was only just left", "main", leftBehind("develop", 12), workflow.GitHubFlow, "main",
		"single_branch", "`main` is the only long-lived branch in use: `develop` is 12 commits behind it with " +
			"nothing ahead"},
	{"a dead production", "main", leftBehind("production", 400), workflow.GitHubFlow, "main", "", ""},
	{"the staging branch of bors", "main", func(t *team) {
		pullsOnly(t)
		t.Branch("staging", "main")
		t.Branch("trying", "main")
	}, workflow.GitHubFlow, "main", "", ""},
	{"a topic named after another product's version", "main", func(t *team) {
		pullsOnly(t)
		t.Tag("v1.0.0", "main")
		t.Branch("python-3.14", "main")
		t.pushes(4, "python-3.14", "Try it")
	}, workflow.GitHubFlow, "main", "", ""},
	{"direct pushes", "main", func(t *team) { t.pushes(30, "main", "Tidy up") }, workflow.TrunkBased, "main",
		"direct_pushes", "All of the last 31 changes went straight to `main`"},
	{"bots that drown out people", "main", func(t *team) {
		for range 15 {
			t.pushes(1, "main", "Tidy up")
			for range 5 {
				t.Pull(sample.Pull{Author: "dependabot[bot]", Head: "dependabot/x", Title: "Raise x",
					Method: sample.Squash})
			}
		}
	}, workflow.TrunkBased, "main", "", ""},
	{"a Gerrit mirror", "master", func(t *team) { t.pushes(30, "master", "Tidy up\n\nChange-Id: I0123") },
		workflow.TrunkBased, "master",
		"reviewed_elsewhere",
		"30 of the last 31 changes went straight to `master` from a review system outside GitHub"},
	{"develop merged into the default branch", "main", promoting("develop", true, "main"), workflow.GitFlow, "develop",
		"production_branch", "All of the last 43 changes landed on `develop`, and `main` receives the work from " +
			"`develop` (4 recent merges)"},
	{"production that is only fast-forwarded", "stable", promoting("unstable", false, "stable"), workflow.GitFlow,
		"unstable",
		"tagged_production", "All of the last 4 releases are tagged on `stable`"},
	{"long topics", "develop", func(t *team) {
		promoting("develop", true, "main")(t)
		t.pulls(30, sample.Pull{Lifetime: 20 * day})
	}, workflow.GitFlow, "develop", "long_topics", ""},
	{"main promoted to production", "main", promoting("main", true, "production"), workflow.GitLabFlow, "main",
		"deployment_branch", "`production` receives the work from `main` (4 recent merges)"},
	{"environments that are fast-forwarded", "main", promoting("main", false, "staging", "production"),
		workflow.GitLabFlow, "main",
		"staging_branches", "`staging` follows `main` at a distance of 3 commits"},
	{"dev as an environment", "main", promoting("main", false, "dev", "production"), workflow.GitLabFlow, "main", "",
		""},
	{"an environment with a name of the team's own", "main", promoting("main", true, "staging", "heroku"),
		workflow.GitLabFlow, "main",
		"deployment_branch", "`heroku` receives the work from `staging` (4 recent merges)"},
	{"numbered product lines that a bot backports to", "main", func(t *team) {
		pullsOnly(t)
		for _, line := range []string{"widget8", "widget9"} {
			t.Branch(line, "main")
			t.pulls(3, sample.Pull{})
			t.pushes(6, line, "Mend it (backport #7)")
		}
	}, workflow.ReleaseBranches, "main", "maintained_versions", ""},
	{"backports", "main", maintaining(false, "release-1.0", "release-1.1"), workflow.ReleaseBranches, "main",
		"maintained_versions",
		"`release-1.1` and `release-1.0` are kept up beside `main`, with 8 commits and 8 releases of their own lately"},
	{"release lines with nothing ahead", "main", maintaining(true, "1.0.x", "1.1.x", "1.2.x"),
		workflow.ReleaseBranches, "main",
		"branch_per_version", "Release series have branches of their own: `1.2.x`, `1.1.x` and `1.0.x`"},
	{"release lines with code names", "main", maintaining(false, "humble", "jazzy"), workflow.ReleaseBranches, "main",
		"maintained_versions", "Release series have branches of their own: `jazzy` and `humble`"},
	{"an environment with a compound name", "main", promoting("main", true, "staging", "prod-eu"),
		workflow.GitLabFlow, "main",
		"deployment_branch", "`prod-eu` receives the work from `staging` (4 recent merges)"},
	{"an integration branch with a name of the team's own", "main", promoting("workbench", true, "main"),
		workflow.GitFlow, "workbench", "", ""},
	{"a next that is kept up to date for a later version", "main", func(t *team) {
		t.Branch("next", "main")
		for range 6 {
			t.pulls(6, sample.Pull{Method: sample.Squash})
			t.pulls(2, sample.Pull{Base: "next", Method: sample.Squash})
			t.Merge("next", "main", "dev-1")
		}
	}, "", "main", "", ""},
	{"a develop that takes copies of hotfixes", "main", func(t *team) {
		promoting("develop", true, "main")(t)
		t.pushes(4, "develop", "Stop the crash\n\n(cherry picked from commit 0123abc)")
	}, workflow.GitFlow, "develop", "", ""},
	{"a release branch that has had nothing for over a year", "develop", func(t *team) {
		t.Branch("release", "develop")
		t.Wait(300 * day)
		pullsOnly(t)
	}, workflow.GitHubFlow, "develop", "", ""},
	{"one line called stable", "main", maintaining(true, "stable"), workflow.ReleaseBranches, "main", "", ""},
}

func TestDefaultPackSeesThroughTheUsualTraps(t *testing.T) {
	for _, c := range scenarios {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			history := newTeam(c.defaultBranch)
			c.build(history)
			history.bothWays(t, func(t *testing.T, s *snapshot.Snapshot) {
				result := detect.Default().Detect(s)
				if c.want != "" { // else only the work branch is beyond doubt
					assert.Equal(t, c.want, result.Workflow, result.Candidates)
				}
				assert.Equal(t, c.work, result.Conventions.WorkBranch)
				if c.signal != "" {
					assert.Greater(t, result.Signals[c.signal], 0.4)
				}
				if c.says != "" {
					assert.Contains(t, result.Evidence, c.says)
				}
				assertReadingsFit(t, s, result)
			})
		})
	}
}

func assertReadingsFit(t assert.TestingT, s *snapshot.Snapshot, result detect.Result) {
	for name, reading := range result.Readings {
		c := reading.Conventions
		assert.NotEmpty(t, c.WorkBranch, name)
		assert.NotEmpty(t, reading.Flow, name)
		for _, branch := range c.Branches() {
			assert.NotNil(t, s.Branch(branch), "%s names %s", name, branch)
		}
		assert.NotContains(t, slices.Concat(c.Environments, c.ReleaseBranches, []string{c.ProductionBranch}),
			c.WorkBranch, name)
		assert.True(t, c.ProductionBranch == "" || name == workflow.GitFlow || name == workflow.GitLabFlow, name)
		assert.True(t, len(c.Environments) == 0 || name == workflow.GitLabFlow, name)
		assert.True(t, len(c.ReleaseBranches) == 0 || name == workflow.ReleaseBranches || c.BackportMethod != "", name)
	}
}

func TestRebaseMergesAreNoDirectPushes(t *testing.T) {
	history := newTeam("main")
	history.pulls(30, sample.Pull{Method: sample.Rebase, Commits: 3})
	history.bothWays(t, func(t *testing.T, s *snapshot.Snapshot) {
		assert.Equal(t, workflow.GitHubFlow, detect.Default().Detect(s).Workflow)
	})
	assert.Contains(t, detect.Default().Detect(history.clone(t)).Evidence,
		"90 of the last 91 changes were rebased onto `main`, as when pull requests are merged by rebase")
}

func TestTooFewChangesByPeopleGetNoProposal(t *testing.T) {
	history := newTeam("main")
	history.pulls(40, sample.Pull{Author: "renovate[bot]", Method: sample.Squash})
	history.pulls(2, sample.Pull{Method: sample.Squash})
	history.bothWays(t, func(t *testing.T, s *snapshot.Snapshot) {
		result := detect.Default().Detect(s)
		assert.Equal(t, []workflow.Name{workflow.Unclear, workflow.GitHubFlow},
			[]workflow.Name{result.Workflow, result.Best()})
	})
}

func TestAMixedHistoryIsUnclearAndShowsBothSides(t *testing.T) {
	history := newTeam("main")
	for range 6 {
		history.pulls(4, sample.Pull{Method: sample.Squash})
		history.pushes(3, "main", "Tidy up")
	}
	result := detect.Default().Detect(history.api(t))
	assert.Equal(t, workflow.Unclear, result.Workflow)
	assert.Subset(t, slices.Concat(result.Evidence, result.Doubts),
		[]string{"24 of the last 43 changes arrived by pull request",
			"19 of the last 43 changes went straight to `main`"})
	assert.Len(t, result.Doubts, 1)
}

func TestOldPullRequestsLabelledYesterdayChangeNothing(t *testing.T) {
	history := newTeam("main")
	history.Branch("develop", "main")
	history.pulls(200, sample.Pull{Base: "develop", Method: sample.Squash, UpdatedAt: start.Add(1300 * day)})
	history.Merge("main", "develop", "dev-1")
	history.At(start.Add(1200 * day))
	pullsOnly(history)
	result := detect.Default().Detect(history.api(t))
	assert.Equal(t, workflow.GitHubFlow, result.Workflow)
	assert.Equal(t, "main", result.Conventions.WorkBranch)
}

func TestAStrayCommitYearsLaterChangesNothing(t *testing.T) {
	history := newTeam("main")
	promoting("main", true, "production")(history)
	history.Wait(1000 * day)
	history.Commit("main", "dev-1", "Fix a typo")
	history.bothWays(t, func(t *testing.T, s *snapshot.Snapshot) {
		assert.Equal(t, workflow.GitLabFlow, detect.Default().Detect(s).Workflow)
	})
}
