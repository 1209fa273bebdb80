package check_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// mistakes writes a script in which a branch is cut from any line, merges others in, and is tried on staging,
// while the lines move on. It gives the files that the branch's author made.
func mistakes(random *rand.Rand, head string) (script string, own []string) {
	pick := func(names ...string) string { return names[random.IntN(len(names))] }
	line := func() string { return pick("ahead", "ahead", "behind", "1.x") }
	script = `git push -q origin origin/behind~:refs/heads/1.x origin/behind:refs/heads/staging
		land() { git switch -q --detach "origin/$1"; add "$2" -s; git push -q origin "HEAD:refs/heads/$1" || true; }
		git -C ../project switch -q --detach; land 1.x old
		git switch -q --no-track -c ` + head + ` origin/` + line() + "\n"
	for step := range 2 + random.IntN(4) {
		file := fmt.Sprint("mine-", step)
		switch roll := random.IntN(7); {
		case step == 0 || roll < 2:
			own = append(own, file)
			script += fmt.Sprintf("echo a >%s; git add .; git commit -qm '%s' %s\n",
				file, pick("feat: a", "fix: a", "Rough"), pick("-s", "-s", "-m 'It has a body.'"))
		case roll < 4:
			script += fmt.Sprintf("land %s theirs-%d; git switch -q %s\n", line(), step, head)
		case roll < 6:
			script += "git merge -q --no-ff --no-edit origin/" + line() + "\n"
		default:
			script += pick("git push -qf origin HEAD:staging", "git push -q origin HEAD") + "\n"
		}
	}
	return script, own
}

var newBase = regexp.MustCompile("`gh pr edit --base (\\S+)`")

func TestEachReportHasOneRemedyThatPassesAndLosesNothing(t *testing.T) {
	for seed := range uint64(24) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 20))
			config := vcsconfig.New(workflow.GitFlow, vcsconfig.Conventions{
				WorkBranch: "ahead", DefaultBranch: "behind", ProductionBranch: "behind", HotfixBase: "behind",
				Environments: []string{"staging"}, ReleaseBranches: []string{"1.x"}, SignOff: seed%2 == 0,
				BackportMethod: []string{vcsconfig.MergeUp, vcsconfig.CherryPick}[random.IntN(2)],
				CommitStyle:    []string{vcsconfig.ConventionalCommits, ""}[random.IntN(2)],
			})
			head := []string{"feature/a", "fix/a", "hotfix/a", "a"}[random.IntN(4)]
			script, own := mistakes(random, head)
			c := newClone(t, config, "full", script)
			change := aimed(head, []string{"behind", "behind", "1.x", "staging", "ahead"}[random.IntN(5)])

			mended := map[string]bool{}
			for report := c.check(change); len(report.Findings) > 0; report = c.check(change) {
				finding, before := report.Findings[0], c.git("rev-parse "+head)
				if !strings.Contains(finding.Fix, "`g") { // A warning may only advise.
					require.True(t, report.Passed, "%s\n%+v", script, report)
					break
				}
				require.False(t, mended[finding.Rule], "the remedy did not pass: %s\n%+v", script, report)
				mended[finding.Rule] = true
				var fixes []string
				for _, other := range report.Findings {
					fixes = append(fixes, other.Fix)
				}
				rewrites := strings.Count(strings.Join(fixes, " "), "branch --no-track backup-")
				assert.LessOrEqual(t, rewrites, 1, "%+v", report)

				c.follow(finding.Fix)
				if found := newBase.FindStringSubmatch(finding.Fix); found != nil {
					change.Base = found[1]
				}
				if finding.Fails {
					require.True(t, c.check(change).Passed, "%s\n%+v", script, report)
				}
				require.Subset(t, strings.Fields(c.files(head)), own, "%s\n%+v", script, report)
				if c.git("rev-parse "+head) != before {
					// No commit that the remedy made holds a file of someone else's.
					made := c.git("log --no-merges --format= --name-only " + head +
						" --not origin/ahead origin/behind origin/1.x")
					require.Subset(t, own, strings.Fields(made), "%s\n%+v", script, report)
					require.Equal(t, before, c.git("rev-parse backup-"+before[:10]))
				}
			}
		})
	}
}

func TestRewordingKeepsBodiesAndOtherCommits(t *testing.T) {
	config := vcsconfig.New(workflow.GitHubFlow, vcsconfig.Conventions{
		WorkBranch: "ahead", CommitStyle: "conventional",
	})
	c := newClone(t, config, "dirty", `git switch -qc a; add one -m "It's why."; echo 2 >two; git add two
		git commit -qm 'fix: two'; add three`)
	c.mend(aimed("a", "ahead"), "commit-style")
	assert.Equal(t, "feat: SUMMARY fix: two feat: SUMMARY It's why.", c.git("log --format=%B origin/ahead..a"))
	assert.Equal(t, "first unsaved", c.run("clone", "cat", "first"))
}
