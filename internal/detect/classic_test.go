package detect_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/workflow"
)

func cleanGitFlow(t *team) {
	t.Branch("develop", "main")
	for minor := range 4 {
		t.pulls(8, sample.Pull{Base: "develop", Head: "feature/", Commits: 2})
		release := fmt.Sprintf("release/1.%d.0", minor)
		t.Branch(release, "develop")
		t.Commit(release, "dev-1", "Write the release notes")
		t.Tag(fmt.Sprintf("v1.%d.0", minor), t.Merge("main", release, "dev-1"))
		t.Merge("develop", release, "dev-1")
		t.Delete(release)

		hotfix := fmt.Sprintf("hotfix/1.%d.1", minor)
		t.Branch(hotfix, "main")
		t.Commit(hotfix, "dev-2", "Stop the crash")
		t.Tag(fmt.Sprintf("v1.%d.1", minor), t.Merge("main", hotfix, "dev-2"))
		t.Merge("develop", hotfix, "dev-2")
		t.Delete(hotfix)
	}
}

func TestClassic(t *testing.T) {
	for _, c := range []struct {
		name       string
		build      func(*team)
		want       workflow.Name
		confidence float64
	}{
		{"clean GitFlow", cleanGitFlow, workflow.GitFlow, 1},
		{"steady pull request merges, none squashed", func(t *team) {
			t.pulls(30, sample.Pull{Lifetime: 2 * day})
		}, workflow.GitHubFlow, 0.8},
		{"direct commits with flags and no branches", func(t *team) {
			t.pushes(30, "main", "Tidy up")
			t.pushes(2, "main", "Put the new search behind a feature flag")
		}, workflow.TrunkBased, 0.7},
		{"mixed patterns", func(t *team) {
			t.Branch("develop", "main")
			for range 6 {
				t.pushes(2, "main", "Tidy up")
				t.pulls(1, sample.Pull{Lifetime: 10 * day})
			}
			t.Tag("v1.0.0", "main")
		}, workflow.Unclear, 0.5},
		{"a fresh repository", func(t *team) { t.pushes(2, "main", "Add a feature flag") }, workflow.Unclear, 0.3},
		{"squashed pull requests", func(t *team) {
			t.pulls(15, sample.Pull{Method: sample.Squash})
			t.pulls(15, sample.Pull{})
		}, workflow.GitHubFlow, 1},
		{"a monorepo costs 0.1", func(t *team) {
			for _, part := range []string{"api", "cli", "web"} {
				t.File("packages/"+part+"/package.json", "{}")
			}
			t.pulls(30, sample.Pull{})
		}, workflow.GitHubFlow, 0.7},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			history := newTeam("main")
			c.build(history)
			history.bothWays(t, func(t *testing.T, s *snapshot.Snapshot) {
				result := detect.Classic().Detect(s)
				assert.Equal(t, c.want, result.Workflow)
				assert.Equal(t, c.confidence, result.Confidence)
				assert.NotEmpty(t, result.Evidence)
			})
		})
	}
}
