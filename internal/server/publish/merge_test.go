package publish_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// clone repeats in a real Git repository what lands on the stand-in, whose own merges never conflict.
type clone struct {
	*world
	dir string
}

var mergedPaths = []string{vcsconfig.Path, "AGENTS.md", "CLAUDE.md"}

func (c clone) git(args ...string) {
	c.t.Helper()
	command := exec.Command("git", append([]string{"-c", "user.name=dev-1", "-c", "user.email=dev-1@example.com"},
		args...)...)
	command.Dir, command.Env = c.dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	output, err := command.CombinedOutput()
	if err != nil {
		conflicts, _ := exec.Command("git", "-C", c.dir, "diff").Output()
		c.t.Fatalf("git %v: %s%s", args, output, conflicts)
	}
}

// commit gives the checked-out branch the files that it has on the stand-in.
func (c clone) commit(branch string) {
	for _, path := range mergedPaths {
		if content := c.file(branch, path); content != "" {
			require.NoError(c.t, os.MkdirAll(filepath.Dir(filepath.Join(c.dir, path)), 0o755))
			require.NoError(c.t, os.WriteFile(filepath.Join(c.dir, path), []byte(content), 0o644))
		}
	}
	c.git("add", "--all")
	c.git("commit", "--allow-empty", "-m", "Record the workflow on "+branch)
}

// release merges develop into main, and main back into develop.
func (c clone) release() {
	c.git("switch", "main")
	c.commit("main")
	c.git("switch", "develop")
	c.commit("develop")
	c.git("merge", "--no-edit", "main")
	c.git("branch", "--force", "main", "develop")
	files := map[string]string{}
	for _, path := range mergedPaths {
		if content, err := os.ReadFile(filepath.Join(c.dir, path)); err == nil {
			files[path] = string(content)
		}
	}
	c.repo.Push("maintainer", "main", "Release", files)
	c.repo.Push("maintainer", "develop", "Merge the release", files)
}

func TestConfigCommitsMadeApartDoNotConflictInGit(t *testing.T) {
	t.Parallel()
	const guide = "# Widgets\n\nRun make.\n\n## Tests\n\nRun make test.\n"
	rebasing, commented := gitFlow, withDetails()
	rebasing.Conventions.MergeMethod, rebasing.Conventions.BranchPrefixes = "rebase", nil
	answers := []vcsconfig.Config{gitFlow, rebasing, commented}
	for seed := range uint64(9) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 21))
			files := []map[string]string{nil, {"AGENTS.md": guide}, {"AGENTS.md": guide, "CLAUDE.md": "Be brief.\n"}}
			c := clone{newWorld(t, files[seed%3]), t.TempDir()}
			c.git("init", "--initial-branch", "main")
			c.commit("main")
			c.git("branch", "develop")
			if seed%3 > 0 { // The guide has an edit that is not released yet.
				edited := "# Widgets\n\nRun make all.\n\n## Tests\n\nRun make test.\n"
				c.repo.Push("dev-1", "develop", "Edit the guide", map[string]string{"AGENTS.md": edited})
			}
			var answer vcsconfig.Config
			for round := range 2 {
				for n := range 1 + random.IntN(4) {
					answer = answers[random.IntN(len(answers))]
					answer.ConfirmedBy = fmt.Sprint("maintainer-", n)
					answer.ConfirmedAt = time.Date(2026, time.June, 1+round, n, 0, 0, 0, time.UTC)
					c.tick(answer)
					if pull := c.openPulls()[[]string{"main", "develop", ""}[random.IntN(3)]]; pull != nil {
						pull.Merge("maintainer")
					}
				}
				c.tick(answer)
				c.mergeAll()
				c.release()
				c.requireHolds("main", answer)
			}
		})
	}
}
