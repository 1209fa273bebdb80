package check_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/agents/check"
	"github.com/branchwise/branchwise/internal/agents/checkout"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// In every project here, "ahead" takes the work and has two commits that "behind" lacks, which has one of its own.
const makeProject = `git init -q -b behind project && cd project && add first && add second && git branch ahead
	add urgent && git switch -q ahead && add unreleased-1 && add unreleased-2`

var workflows = map[string]vcsconfig.Config{
	"gitflow": vcsconfig.New(workflow.GitFlow, vcsconfig.Conventions{
		WorkBranch: "ahead", DefaultBranch: "behind", ProductionBranch: "behind", HotfixBase: "behind", SignOff: true,
		BranchPrefixes: []string{"feature/"},
	}),
	"release-branches": vcsconfig.New(workflow.ReleaseBranches, vcsconfig.Conventions{
		WorkBranch: "ahead", ReleaseBranches: []string{"behind"}, SignOff: true,
	}),
}

// A shape makes the clone, with $R for the prefix of the project's branches. After the work, it may leave it somehow.
var shapes = map[string]struct{ before, after string }{
	"full":          {before: `git clone -q project clone; R=origin/`},
	"single branch": {before: `git clone -q --single-branch project clone; R=origin/`},
	"shallow":       {before: `git clone -q --depth 1 "file://$PWD/project" clone; R=origin/`},
	"other remote":  {before: `git clone -q -o company project clone; R=company/`},
	"no remote":     {before: `cp -R project clone; R=`},
	"fork": {before: `git clone -q --bare --single-branch project fork; git clone -q fork clone
		git -C clone remote add -f upstream ../project; R=upstream/`},
	"dirty":          {before: `git clone -q project clone; R=origin/`, after: `echo unsaved >>first`},
	"other branch":   {before: `git clone -q project clone; R=origin/`, after: `git switch -q ahead`},
	"other worktree": {before: `git clone -q project clone; R=origin/`, after: elsewhere},
	"only fetched": {before: `git clone -q project clone; R=origin/`,
		after: `B=$(git branch --show-current); git push -q origin HEAD; git switch -q ahead; git branch -qD "$B"`},
}

const elsewhere = `B=$(git branch --show-current); git switch -q --detach; git worktree add -q "../a folder" "$B"`

const mergeWithEdit = `git merge -q --no-ff --no-commit ${R}ahead; echo edited >mine; git commit -qsam Merge`

func aimed(head, base string) (change check.Change) {
	change.Head, change.Base = head, base
	return change
}

type clone struct {
	t      *testing.T
	root   string
	config vcsconfig.Config
}

// newClone runs work in a clone of the given shape. A narrow clone first gets the other branch, as an agent would.
func newClone(t *testing.T, config vcsconfig.Config, shape, work string) clone {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	c := clone{t, t.TempDir(), config}
	c.run("", "sh", "-ec", `add() { echo "$1" >"$1"; git add "$1"; git commit -qm "$@"; }
		(`+makeProject+`); `+shapes[shape].before+`; cd clone
		git rev-parse -q --verify ${R}behind || git fetch -q origin behind:refs/remotes/origin/behind
		`+work+"\n"+shapes[shape].after)
	return c
}

func (c clone) run(folder string, words ...string) string {
	c.t.Helper()
	command := exec.Command(words[0], words[1:]...)
	command.Dir = filepath.Join(c.root, folder)
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + c.root, "GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=false",
		"GIT_AUTHOR_NAME=dev-1", "GIT_AUTHOR_EMAIL=dev-1@example.com", "POWERSHELL_TELEMETRY_OPTOUT=1",
		"GIT_COMMITTER_NAME=dev-1", "GIT_COMMITTER_EMAIL=dev-1@example.com", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1",
		"DOTNET_ROOT=" + os.Getenv("DOTNET_ROOT"),
	}
	out, err := command.CombinedOutput()
	require.NoError(c.t, err, "%s\n%s", words, out)
	return strings.Join(strings.Fields(string(out)), " ")
}

func (c clone) git(arguments string) string { return c.run("clone", "sh", "-ec", "git "+arguments) }

// follow runs the Git commands in a text. With BRANCHWISE_POWERSHELL set to that program, it runs them there.
func (c clone) follow(text string) {
	c.t.Helper()
	for _, span := range regexp.MustCompile("`(git [^`]+)`").FindAllStringSubmatch(text, -1) {
		if powerShell := os.Getenv("BRANCHWISE_POWERSHELL"); powerShell != "" {
			c.run("clone", powerShell, "-NoProfile", "-Command", span[1]+"; exit $LASTEXITCODE")
		} else {
			c.run("clone", "sh", "-ec", span[1])
		}
	}
}

// check gives the report, once any history that its notes ask for has been fetched.
func (c clone) check(change check.Change) check.Report {
	c.t.Helper()
	read := func() check.Report {
		project, err := checkout.Open(filepath.Join(c.root, "clone"))
		require.NoError(c.t, err)
		facts, err := project.Complete(c.config, change)
		require.NoError(c.t, err)
		return check.Run(c.config, facts, false)
	}
	report := read()
	if notes := strings.Join(report.Notes, " "); strings.Contains(notes, "`git fetch") {
		c.follow(notes)
		return read()
	}
	return report
}

// mend follows the fix for a rule, which must be the only one missed.
func (c clone) mend(change check.Change, rule string) check.Finding {
	c.t.Helper()
	report := c.check(change)
	require.Len(c.t, report.Findings, 1, "%+v", report)
	require.Equal(c.t, rule, report.Findings[0].Rule)
	c.follow(report.Findings[0].Fix)
	return report.Findings[0]
}

func (c clone) files(branch string) string { return c.git("ls-tree --name-only " + branch) }

func TestFixesWorkInEveryShapeOfClone(t *testing.T) {
	urgent, feature := aimed("hotfix/it's", "behind"), aimed("feature/a", "ahead")
	const urgentBranch = `"hotfix/it's"`
	for _, test := range []struct {
		name, workflow, work string
		mend                 func(clone)
	}{
		{"cut from a newer line", "release-branches", `git switch -qc ` + urgentBranch + ` ${R}ahead; add mine -s`,
			func(c clone) {
				assert.True(c.t, c.mend(urgent, "start").Fails)
				assert.Equal(c.t, "first mine second urgent", c.files(urgentBranch))
				assert.Empty(c.t, c.check(urgent).Findings)
			}},
		{"merged a newer line", "gitflow", `git fetch -q --unshallow || true
			git switch -qc ` + urgentBranch + ` ${R}behind; add mine -s; ` + mergeWithEdit,
			func(c clone) {
				old := c.git("log --all -1 --merges --format=%H")
				assert.True(c.t, c.mend(urgent, "start").Fails)
				assert.Equal(c.t, "first mine second urgent", c.files(urgentBranch))
				assert.Equal(c.t, "edited", c.git("show "+urgentBranch+":mine"))
				assert.Equal(c.t, old, c.git("rev-parse backup-"+old[:10]))
				assert.Empty(c.t, c.check(urgent).Findings)
			}},
		{"cut from production", "gitflow", `git switch -qc feature/a ${R}behind; add mine -s`,
			func(c clone) {
				assert.True(c.t, c.mend(aimed("feature/a", "behind"), "base").NeedsRebase)
				assert.Equal(c.t, "first mine second unreleased-1 unreleased-2", c.files("feature/a"))
				assert.Empty(c.t, c.check(feature).Findings)
			}},
		{"not signed off", "release-branches", `git switch -qc feature/a ${R}ahead; add mine; add more -s`,
			func(c clone) {
				c.mend(feature, "sign-off")
				assert.Equal(c.t, "more mine unreleased-2", c.git("log -3 --format=%s feature/a"))
				assert.Empty(c.t, c.check(feature).Findings)
			}},
		{"not signed off, under a merge", "gitflow", `git fetch -q --unshallow || true
			git switch -qc feature/a ${R}ahead~1; add mine; ` + mergeWithEdit,
			func(c clone) {
				c.mend(feature, "sign-off")
				assert.Equal(c.t, "edited", c.git("show feature/a:mine"))
				assert.Equal(c.t, "mine unreleased-2", c.git("log -2 --format=%s feature/a"))
				assert.Empty(c.t, c.check(feature).Findings)
			}},
	} {
		for shape := range shapes {
			t.Run(test.name+"/"+shape, func(t *testing.T) {
				t.Parallel()
				c := newClone(t, workflows[test.workflow], shape, test.work)
				test.mend(c)
				if shape == "dirty" {
					assert.Equal(t, "first unsaved", c.run("clone", "cat", "first"))
				}
			})
		}
	}
}

func TestRenamingTakesAFreeName(t *testing.T) {
	freeBeside := map[string]string{"other": "feature/a", "feature/a": "feature/a-2", "feature": "feature-a"}
	for taken, want := range freeBeside {
		c := newClone(t, workflows["gitflow"], "other worktree", "git branch "+taken+"; git switch -qc a; add mine -s")
		c.mend(aimed("a", ""), "branch-name")
		assert.Contains(t, c.files(want), "mine")
		assert.NotContains(t, c.files(taken), "mine")
		assert.Empty(t, c.check(aimed(want, "")).Findings)
	}
}

func TestDirectCommitsMoveToABranch(t *testing.T) {
	for shape := range shapes {
		if shape == "no remote" || shape == "only fetched" { // There the commits are shared already.
			continue
		}
		c := newClone(t, workflows["gitflow"], shape, "git switch -qc behind ${R}behind --no-track; add mine -s")
		c.mend(aimed("behind", ""), "direct-commit")
		assert.Equal(t, "first second urgent", c.files("behind"), shape)
		assert.Equal(t, "first mine second urgent", c.files("feature/NAME"), shape)
	}
}

func TestAForksDevelopIsNoPromotion(t *testing.T) {
	config := vcsconfig.New(workflow.GitFlow, vcsconfig.Conventions{WorkBranch: "ahead", ProductionBranch: "behind"})
	c := newClone(t, config, "fork", "git switch -q ahead; add mine")
	assert.False(t, c.check(aimed("", "behind")).Passed)
	c.git("reset -q --hard upstream/ahead")
	assert.True(t, c.check(aimed("ahead", "behind")).Passed)
}

func TestSoundBranchesAreLeftAlone(t *testing.T) {
	for name, work := range map[string]string{
		"merges a hotfix back":      "git switch -qc feature/a; git merge -q --no-edit origin/behind",
		"the same, with a change":   "git switch -qc feature/a; git merge -q --no-edit origin/behind; add mine -s",
		"is production, to merge":   "git switch -qc feature/a origin/behind",
		"was merged the other way":  "git switch -qc feature/a origin/behind; git merge -q --no-edit ahead",
		"was tried out on the side": triedOut,
	} {
		c := newClone(t, workflows["gitflow"], "full", work)
		assert.Empty(t, c.check(aimed("", "ahead")).Findings, name)
	}
}

const triedOut = `git switch -qc feature/a; add mine -s; git switch -q behind; git merge -q --no-edit feature/a
	git push -q origin behind; git switch -q feature/a; add more -s`

func TestTheProjectsHistoryIsNeverBlamed(t *testing.T) {
	for name, work := range map[string]string{
		"no shared branch": "git switch -qc feature/a; add mine -s; git branch -qD ahead behind",
		"only production":  "git switch -qc feature/a; add mine -s; git branch -qD ahead",
	} {
		report := newClone(t, workflows["gitflow"], "no remote", work).check(check.Change{})
		assert.Empty(t, report.Findings, name)
		assert.Contains(t, fmt.Sprint(report.Notes), "Commits were not checked", name)
	}
}

func TestHundredsOfForeignCommits(t *testing.T) {
	c := newClone(t, workflows["release-branches"], "full", `
		{ for i in $(seq 600); do
			printf 'commit refs/remotes/origin/ahead\ncommitter dev-1 <dev-1@example.com> now\ndata 0\n'
			[ $i != 1 ] || echo 'from refs/heads/ahead'
		done; } | git fast-import --quiet --date-format=now
		git switch -qc fix/a origin/ahead; add mine -s`)
	finding := c.mend(aimed("", "behind"), "start")
	assert.Contains(t, finding.Message, "at least 499 commits of `ahead`")
	assert.Equal(t, "1", c.git("rev-list --count origin/behind..fix/a"))
}

// The reader of a pull request's report has a clone that the check never saw.
func TestAPullRequestsFixWorksFromAForkWithNoUpstream(t *testing.T) {
	c := newClone(t, workflows["release-branches"], "fork",
		"git switch -qc fix/a; add mine -s; git push -qu origin HEAD")
	change := aimed("fix/a", "behind")
	change.Number, change.Fork, change.CloneURL = 7, true, filepath.Join(c.root, "project")
	fix := c.check(change).Findings[0].Fix
	c.git("remote remove upstream")
	c.follow(fix)
	assert.Equal(t, "first mine second urgent", c.run("fork", "git", "ls-tree", "--name-only", "fix/a"))
}

func TestChangedFilesAreTheBranchsOwn(t *testing.T) {
	config := workflows["gitflow"]
	config.Conventions.Changelog, config.Conventions.ChangelogPath = vcsconfig.ChangelogEdit, "unreleased-2"
	c := newClone(t, config, "full", "git switch -qc feature/a ahead~1; add mine -s; git merge -q --no-edit ahead")
	c.mend(check.Change{}, "changelog")
	c.run("clone", "sh", "-ec", "echo entry >>unreleased-2; git commit -qsam entry")
	assert.Empty(t, c.check(check.Change{}).Findings)
}
