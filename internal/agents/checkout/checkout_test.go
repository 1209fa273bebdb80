package checkout_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/agents/check"
	"github.com/branchwise/branchwise/internal/agents/checkout"
	"github.com/branchwise/branchwise/internal/basecheck"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

var gitFlow = vcsconfig.New(workflow.GitFlow, vcsconfig.Conventions{
	WorkBranch: "develop", DefaultBranch: "main", ProductionBranch: "main", HotfixBase: "main",
	Environments: []string{"staging"}, ReleaseBranches: []string{"1.x"}, SignOff: true,
})

// cloneAfter makes a project, in which develop has one commit that main lacks, and runs a script in a clone of it.
func cloneAfter(t *testing.T, script string) *checkout.Checkout {
	t.Parallel()
	root := t.TempDir()
	command := exec.Command("sh", "-ec", `add() { echo "$1" >"$1"; git add .; git commit -qm "$@"; }
		cut() { git switch -q --no-track -c "$1" "origin/$2"; }
		git init -q -b main project; cd project; add first; git branch 1.x; git branch staging
		git switch -qc develop; add unreleased; git switch -q main; git clone -q . ../clone; git switch -q --detach
		cd ../clone; `+script)
	command.Dir, command.Env = root, []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + root, "GIT_AUTHOR_NAME=dev-1", "GIT_AUTHOR_EMAIL=dev-1@example.com",
		"GIT_COMMITTER_NAME=dev-1", "GIT_COMMITTER_EMAIL=dev-1@example.com",
	}
	out, err := command.CombinedOutput()
	require.NoError(t, err, "%s", out)
	project, err := checkout.Open(filepath.Join(root, "clone"))
	require.NoError(t, err)
	return project
}

func TestWhichCommitsAreAChangesOwn(t *testing.T) {
	const landOnDevelop = "cut b develop; git merge -q --no-ff a; git push -q origin b:develop; "
	const theirsOnStaging = `cut b main; add theirs --author 'dev-2 <dev-2@example.com>'
		cut c staging; git merge -q --no-ff -m Merge b; git push -q origin c:staging; `
	for name, test := range map[string]struct {
		script, base, own string
		sort              basecheck.Sort
		fails             bool
	}{
		"cut from its base":     {script: "cut a develop; add one", base: "develop", own: "one"},
		"cut from a newer line": {script: "cut a develop; add one", base: "1.x", own: "one", fails: true},
		"tried on an environment": {
			script: "cut a develop; add one; git push -q origin HEAD:staging; add two", base: "develop", own: "two one",
		},
		"tried there, and aimed at production": {
			script: "cut a develop; add one; git push -q origin HEAD:staging", base: "main", own: "one", fails: true,
		},
		"promoted from an environment": {
			script: theirsOnStaging + "cut a staging", base: "main", own: "Merge theirs", sort: basecheck.Transfer,
		},
		"promoted from one that is level with the work branch": {
			script: "git push -q origin origin/develop:staging; cut a staging",
			base:   "main", sort: basecheck.Transfer,
		},
		"cut from an environment": {
			script: theirsOnStaging + "cut hotfix/a staging; add one", base: "main", own: "one Merge", fails: true,
		},
		"a release that merged production in": {
			script: "add urgent; git push -q origin main; cut a develop; add VERSION; git merge -qm Merge main",
			base:   "main", own: "Merge VERSION", sort: basecheck.Release,
		},
		"a newer line merged into an old one here": {
			script: "cut 1.x 1.x; git merge -q --no-ff -m Merge origin/develop", own: "Merge",
			sort: basecheck.Transfer, fails: true,
		},
		"merged into the work branch first": {
			script: "cut a main; add one; " + landOnDevelop + "git switch -q a", base: "main", own: "one",
			sort: basecheck.Backport,
		},
		"an urgent fix on its way back": {
			script: `cut hotfix/a main; add one; git switch -q main; git merge -q --no-ff hotfix/a
				git push -q origin main; git switch -q hotfix/a`, base: "develop", own: "one", sort: basecheck.Backport,
		},
		"picked with no trailer": {
			script: "cut a 1.x; GIT_COMMITTER_NAME=dev-2 git cherry-pick origin/develop",
			base:   "main", own: "unreleased", sort: basecheck.Backport,
		},
		"a release by any name": {
			script: "cut a develop; add VERSION", base: "main", own: "VERSION", sort: basecheck.Release,
		},
		"carries only what the base has too": {
			script: `cut b 1.x; echo unreleased >unreleased; git add .; git commit -qm Same; git push -q origin b:1.x
				cut a develop; add one`, base: "1.x", own: "one",
		},
	} {
		t.Run(name, func(t *testing.T) {
			given := check.Change{Change: basecheck.Change{Base: test.base, Submitted: true}}
			change, err := cloneAfter(t, test.script).Complete(gitFlow, given)
			require.NoError(t, err)
			var own []string
			for _, commit := range change.Own {
				own = append(own, gitnames.Subject(commit.Message))
			}
			verdict := basecheck.Judge(gitFlow, change.Change)
			if verdict.Sort == basecheck.Transfer && !test.fails {
				assert.Empty(t, verdict.Message)
			}
			assert.Equal(t, test.own, strings.Join(own, " "))
			assert.Equal(t, []any{test.sort, test.fails}, []any{verdict.Sort, verdict.Fails})
		})
	}
}

func TestEachBranchOfAPushAnswersForItsOwnNewCommits(t *testing.T) {
	project := cloneAfter(t, `cut signed develop; add one -s; cut unsigned main; add two
		cut theirs develop; add three; git push -q origin theirs; git switch -qc stacked; add four -s
		cut tagged develop; add five; git tag -a v1 -m v1`)
	pushes := project.Pushes(checkout.PushCommand{Refspecs: []string{"signed", "unsigned", "stacked", "tagged"}})
	var passed []bool
	for _, change := range project.ChangesOfPush(gitFlow, pushes) {
		passed = append(passed, check.Run(gitFlow, change, false).Passed)
	}
	assert.Equal(t, []bool{true, false, true, true}, passed)
}

func TestAReleaseMakesNumberedBasesUncertain(t *testing.T) {
	const config = `mkdir .github; echo 'workflow: release-branches
confirmed_at: %s
conventions: {work_branch: 4.3.x, fix_branch: 4.2.x, release_branches: [4.2.x]}' >` + vcsconfig.Path + `
		git push -q origin HEAD:refs/heads/4.2.x HEAD:refs/heads/4.3.x HEAD:refs/heads/4.4.x
		git tag v4.2.0; git tag %s`
	for name, test := range map[string]struct {
		confirmed, tag string
		uncertain      []string
	}{
		"released since":     {"2020-01-01", "v4.3.0", []string{"work_branch", "fix_branch"}},
		"only a candidate":   {"2020-01-01", "v4.3.0-rc1", nil},
		"confirmed after it": {"2099-01-01", "v4.3.0", nil},
	} {
		t.Run(name, func(t *testing.T) {
			project := cloneAfter(t, fmt.Sprintf(config, test.confirmed, test.tag))
			served, err := project.Config(t.Context(), checkout.Server{})
			require.NoError(t, err)
			assert.Equal(t, test.uncertain, served.Uncertain)
			if test.uncertain != nil {
				assert.Contains(t, served.UncertainNotice(),
					"Since the rules were confirmed, `4.3.x` has been released as `v4.3.0` and `4.4.x` has been cut.")
			}
		})
	}
}
