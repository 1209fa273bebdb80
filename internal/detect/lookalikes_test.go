package detect_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/workflow"
)

func withBranch(name string, commits int) func(*team) {
	return func(t *team) {
		pullsOnly(t)
		t.Branch(name, "main")
		for n := range commits {
			t.Commit(name, "dev-1", fmt.Sprint("Try it, take ", n))
		}
	}
}

func TestBranchesAreJudgedByWhatTheyDoAndNotByHowTheyLook(t *testing.T) {
	for name, c := range map[string]struct {
		defaultBranch string
		build         func(*team)
		want          workflow.Name
		work          string
	}{
		"a topic named for a version of Python": {"main", withBranch("python-3.12", 6), workflow.GitHubFlow, "main"},
		"a topic named for a version of Go":     {"main", withBranch("go1.22", 6), workflow.GitHubFlow, "main"},
		"a release being prepared":              {"main", withBranch("release/1.4.0", 5), workflow.GitHubFlow, "main"},
		"a develop that has taken nothing":      {"main", withBranch("develop", 0), workflow.GitHubFlow, "main"},
		"a new develop that is the default": {"develop", func(t *team) {
			pullsOnly(t)
			t.Branch("main", "develop")
		}, "", "develop"},
		"short release branches that are merged back": {"main", func(t *team) {
			for minor := range 4 {
				t.pulls(10, sample.Pull{Method: sample.Squash})
				release := fmt.Sprint("release/1.", minor)
				t.Branch(release, "main")
				t.Commit(release, "dev-1", fmt.Sprint("Write the notes, part ", minor))
				t.Tag(fmt.Sprintf("v1.%d.0", minor), release)
				t.Merge("main", release, "dev-1")
			}
		}, workflow.GitHubFlow, "main"},
		"branches that only mark releases": {"main", func(t *team) {
			for minor := range 5 {
				t.pulls(8, sample.Pull{Method: sample.Squash})
				t.Tag(fmt.Sprintf("v1.%d.0", minor), "main")
				t.Branch(fmt.Sprint("release/1.", minor), "main")
			}
		}, workflow.GitHubFlow, "main"},
		"a staging that nothing reaches any more": {"main", leftBehind("staging", 45), workflow.GitHubFlow, "main"},
		"lines with underscores": {"main", maintaining(false, "stable-2_0_0", "stable-2_1_0"),
			workflow.ReleaseBranches, "main"},
		"lines in a folder of the product's": {"main", maintaining(false, "acme-releases/40", "acme-releases/41"),
			workflow.ReleaseBranches, "main"},
		"lines named for the product": {"main", maintaining(true, "acme-1.0", "acme-1.1"),
			workflow.ReleaseBranches, "main"},
		"lines named for the product, with underscores": {"main", maintaining(true, "acme_1_0", "acme_1_1"),
			workflow.ReleaseBranches, "main"},
		"a versioned pair": {"v2-master", promoting("v2-dev", true, "v2-master"), workflow.GitFlow, "v2-dev"},
		"a versioned pair whose dev is the default": {"v2-dev", promoting("v2-dev", true, "v2"),
			workflow.GitFlow, "v2-dev"},
		"numbered scratch branches": {"main", func(t *team) {
			for n := 20; n < 23; n++ {
				t.pulls(10, sample.Pull{Method: sample.Squash})
				t.Branch(fmt.Sprint(n), "main")
				t.pushes(5, fmt.Sprint(n), "Tidy up")
				t.Merge("main", fmt.Sprint(n), "dev-1")
			}
		}, workflow.GitHubFlow, "main"},
		"a dev that is fast-forwarded after each merge": {"main", func(t *team) {
			t.Branch("dev", "main")
			for range 6 {
				t.pushes(4, "dev", "Tidy up")
				t.Pull(sample.Pull{Base: "main", Head: "dev"})
				t.Branch("dev", "main")
			}
		}, workflow.GitFlow, "dev"},
		"a develop that was renamed": {"main", func(t *team) {
			promoting("develop", true, "main")(t)
			t.Branch("dev", "develop")
			t.Delete("develop")
		}, workflow.GitFlow, "dev"},
		"environments in Portuguese": {"main", promoting("main", false, "homologacao", "producao"),
			workflow.GitLabFlow, "main"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			history := newTeam(c.defaultBranch)
			c.build(history)
			history.bothWays(t, func(t *testing.T, s *snapshot.Snapshot) {
				result := detect.Default().Detect(s)
				assert.Equal(t, c.work, result.Conventions.WorkBranch)
				if c.want != "" {
					assert.Equal(t, c.want, result.Workflow, result.Candidates)
				}
				if c.want == workflow.GitHubFlow {
					assert.GreaterOrEqual(t, result.Confidence, 0.8)
				}
			})
		})
	}
}

func TestATopicNamedAfterALineIsNoMaintainedVersion(t *testing.T) {
	history := newTeam("main")
	maintaining(true, "1.0", "1.1")(history)
	for _, topic := range []string{"1.1-faster", "SHOP-12-1.1", "1.1.9"} {
		history.Branch(topic, "1.1")
		history.pushes(3, topic, "Try it")
	}
	history.bothWays(t, func(t *testing.T, s *snapshot.Snapshot) {
		assert.Equal(t, []string{"1.1", "1.0"}, detect.Default().Detect(s).Conventions.ReleaseBranches)
	})
}

func TestEvidenceCreditsNoBranchWithCommitsThatItOnlyShares(t *testing.T) {
	history := newTeam("main")
	history.pushes(30, "main", "Tidy up")
	history.Branch("develop", "main")
	history.pushes(4, "develop", "Tidy up")
	history.bothWays(t, func(t *testing.T, s *snapshot.Snapshot) {
		result := detect.Default().Detect(s)
		assert.Contains(t, strings.Join(result.Evidence, "\n"), "All of the last 4 changes landed on `develop`")
		assert.Equal(t, detect.Support{Count: 4, Total: 4, Of: "changes"}, result.Support["work_branch"])
	})
}

func TestOnePersonsRebasedPullRequestsAreNeverConfidentlyCalledPushes(t *testing.T) {
	history := newTeam("main")
	history.pulls(30, sample.Pull{Method: sample.Rebase, Commits: 2, Author: "dev-1"})
	assert.Equal(t, workflow.GitHubFlow, detect.Default().Detect(history.api(t)).Workflow)
	assert.NotEqual(t, workflow.TrunkBased, detect.Default().Detect(history.clone(t)).Workflow)
}

func TestANewVersionLineInheritsTheMainlinesHabits(t *testing.T) {
	history := newTeam("2.x")
	history.Branch("main", "2.x")
	history.pulls(30, sample.Pull{Base: "main", Method: sample.Squash})
	history.Branch("2.x", "main")
	history.pushes(1, "2.x", "Start version 2")
	history.bothWays(t, func(t *testing.T, s *snapshot.Snapshot) {
		result := detect.Default().Detect(s)
		assert.Equal(t, workflow.GitHubFlow, result.Workflow)
		assert.Equal(t, "2.x", result.Conventions.WorkBranch)
	})
}

func TestMovingTheDefaultBranchIsNoMigration(t *testing.T) {
	for _, move := range [][2]string{{"master", "2.x"}, {"staging", "main"}, {"master", "main"}, {"1.x", "2.x"}} {
		t.Run(move[0]+" to "+move[1], func(t *testing.T) {
			t.Parallel()
			old, current := move[0], move[1]
			history := newTeam(current)
			history.Branch(old, current)
			history.pulls(40, sample.Pull{Base: old, Method: sample.Squash})
			history.Branch(current, old)
			history.pulls(15, sample.Pull{Base: current, Method: sample.Squash})
			history.bothWays(t, func(t *testing.T, s *snapshot.Snapshot) {
				result := detect.Default().Detect(s)
				assert.Nil(t, result.Migration)
				assert.Equal(t, current, result.Conventions.WorkBranch)
				assert.False(t, result.Workflow.Promotes(), result.Candidates)
			})
		})
	}
}
