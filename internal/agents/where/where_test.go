package where_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/agents/checkout"
	"github.com/branchwise/branchwise/internal/agents/where"
	"github.com/branchwise/branchwise/internal/githistory/gitdir"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

const (
	gitFlow  = "workflow: gitflow\nconventions: {work_branch: develop, production_branch: main}"
	picking  = "workflow: release-branches\nconventions: {work_branch: main, release_branches: [2.x, 1.x]}"
	mergedUp = "workflow: release-branches\n" +
		"conventions: {work_branch: main, release_branches: [2.x, 1.x], backport_method: merge-up}"

	// begun makes a project, and defines `save MESSAGE`, which commits all files an hour after the last commit.
	begun = `clock=1700000000
		tick() { clock=$((clock + 3600)); export GIT_AUTHOR_DATE="@$clock +0000" GIT_COMMITTER_DATE="@$clock +0000"; }
		save() { git add -A; tick; git commit -qm "$1"; }
		on() { git switch -q "$@"; tick; }
		git init -q -b main; git config uploadpack.allowFilter true
		echo 'floor(tax)' >tax.go; echo 'v := "1.0.0"' >app.go; echo old >old.go; save Begin
		git branch develop; git branch 1.x; git branch 2.x; `
	taxFix = "echo 'round(tax)' >tax.go; save 'Round the tax (#12)'; git branch fix; "
)

var begin = time.Unix(1700000000, 0)

func shell(t testing.TB, dir, script string) string {
	command := exec.Command("sh", "-ec", script)
	command.Dir = dir
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=maintenance.auto", "GIT_CONFIG_VALUE_0=false",
		"GIT_AUTHOR_NAME=dev-1", "GIT_AUTHOR_EMAIL=dev-1@example.com",
		"GIT_COMMITTER_NAME=dev-1", "GIT_COMMITTER_EMAIL=dev-1@example.com",
	}
	out, err := command.CombinedOutput()
	require.NoError(t, err, "%s", out)
	return strings.TrimSpace(string(out))
}

func project(t *testing.T, script string) string {
	t.Parallel()
	dir := t.TempDir()
	shell(t, dir, begun+script)
	return dir
}

func ask(t testing.TB, path, rules, change string, now time.Time) (where.Report, error) {
	config, err := vcsconfig.Parse([]byte(rules))
	require.NoError(t, err)
	dir, err := gitdir.Open(path)
	require.NoError(t, err)
	finder, err := where.NewFinder(dir, checkout.Of(path, dir).Clone(), config)
	if err != nil {
		return where.Report{}, err
	}
	return finder.Report(change, now)
}

// states gives each branch's state and release.
func states(t *testing.T, path, rules, change string) map[string]string {
	report, err := ask(t, path, rules, change, begin)
	require.NoError(t, err)
	states := map[string]string{}
	for _, b := range report.Branches {
		states[b.Name] = strings.TrimSpace(b.State + " " + b.ReleasedIn)
	}
	return states
}

// listed gives the list of what is due as a person sees it, without ids and dates.
func listed(t *testing.T, path, rules string, now time.Time) string {
	report, err := ask(t, path, rules, "", now)
	require.NoError(t, err)
	var text strings.Builder
	require.NoError(t, report.Write(&text))
	return regexp.MustCompile(`\w{7}  [\d-]{10}  |(?m)^  Next: .*\n.*\n`).ReplaceAllString(text.String(), "")
}

func TestACopyIsFoundHoweverItWasMade(t *testing.T) {
	for name, c := range map[string]struct{ script, want string }{
		"picked":         {"git cherry-pick fix", "copied"},
		"adapted":        {"echo 'ROUND tax' >tax.go; save '[2.x] Round the tax (#12) (#15)'", "copied"},
		"retitled":       {"echo '  round( tax )' >tax.go; save 'Cents'", "copied"},
		"squashed":       {"echo 'round(tax)' >tax.go; seq 50 >more.go; save 'Many fixes'", "copied"},
		"merged":         {"git merge -q --no-ff --no-edit fix", "merged"},
		"only mentioned": {"echo 'see()' >app.go; save 'Prepare for #12'", "absent"},
		"same title":     {"echo 'see()' >app.go; save 'Round the tax'", "absent"},
		"picked, undone": {"git cherry-pick fix; tick; git revert --no-edit HEAD", "absent"},
		"released":       {"git tag v2.0.0; git cherry-pick fix; git tag nightly; git tag v2.0.1-rc1", "copied v2.0.1-rc1"},
		"released at last": {`git cherry-pick fix; git tag v2.0.1-rc1; echo a >a; save A; git tag -am note v2.0.1
			echo b >a; save B; git tag v2.0.2`, "copied v2.0.1"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := project(t, taxFix+"on 2.x; "+c.script)
			want := map[string]string{"main": "merged", "2.x": c.want, "1.x": "absent"}
			assert.Equal(t, want, states(t, dir, picking, "fix"))
		})
	}
}

func TestAPullRequestIsFollowedByItsNumber(t *testing.T) {
	dir := project(t, `on -c topic; echo 'round(tax)' >tax.go; save Round; echo 'test()' >test.go; save Test
		on main; git merge -q --no-ff topic -m 'Merge pull request #12 from team/topic' -m 'Round the tax'
		on 2.x; git cherry-pick topic~1 topic; on 1.x; git cherry-pick topic~1; mkdir sub`)
	for _, name := range []string{"#12", " 12 ", "https://github.com/acme/shop/pull/12", "main"} {
		assert.Equal(t, map[string]string{"main": "merged", "2.x": "copied", "1.x": "absent"},
			states(t, filepath.Join(dir, "sub"), picking, name), name)
	}
	for _, name := range []string{"#1", "--all", "main\n2.x", "main:tax.go", "main..2.x"} {
		_, err := ask(t, dir, picking, name, begin)
		assert.ErrorContains(t, err, "no commit", name)
	}
}

func TestARevertIsToldOf(t *testing.T) {
	dir := project(t, taxFix+"tick; git revert --no-edit fix")
	report, err := ask(t, dir, gitFlow, "fix", begin)
	require.NoError(t, err)
	assert.ElementsMatch(t, []where.Branch{{Name: "develop", State: where.Absent}, {
		Name: "main", State: where.Merged,
		Commit: shell(t, dir, "git rev-parse fix"), RevertedBy: shell(t, dir, "git rev-parse main"),
	}}, report.Branches)
}

func TestOnlyWhatIsReallyMissingIsListed(t *testing.T) {
	dir := project(t, taxFix+`echo 'v := "1.0.1"' >app.go; echo Fixed >CHANGELOG.md; save 'Ship it'
		echo 'debug()' >debug.go; save 'Add logging'; rm debug.go; save 'Enough'
		echo new >old.go; save 'Mend what develop has dropped'
		echo 'picked()' >picked.go; save 'Picked'
		printf '\0logo' >'é "logo".png'; save 'Change the logo'
		on develop; git cherry-pick main~1; rm old.go; save 'Drop old code'`)
	assert.Equal(t, `develop lacks 2 changes from main:
  Round the tax (#12)
  Change the logo
  Not listed: 1 change to versions or changelogs and 3 changes undone or outdated.
`, listed(t, dir, gitFlow, begin))
	assert.Equal(t, "due", states(t, dir, gitFlow, "fix")["develop"])
	assert.Equal(t, "absent", states(t, dir, gitFlow, "main~5")["develop"], "a version bump")

	shell(t, dir, "git merge -q --squash main || git add -A; git commit -qm 'Catch up'")
	assert.Contains(t, listed(t, dir, gitFlow, begin), "Nothing from main is due on develop.")
	assert.Equal(t, "copied", states(t, dir, gitFlow, "fix")["develop"])
}

func TestAFixMadeOnAReleaseBranchIsDue(t *testing.T) {
	dir := project(t, `on develop; seq 99 >feature.go; save Feature; on -c release/1.1; `+taxFix+
		`on main; git merge -q --no-ff --no-edit release/1.1`)
	assert.Equal(t, "develop lacks 1 change from main:\n  Round the tax (#12)\n", listed(t, dir, gitFlow, begin))

	report, err := ask(t, dir, gitFlow, "", begin)
	require.NoError(t, err)
	shell(t, dir, strings.Join(report.Due[0].Next, "\n"))
	assert.Equal(t, "merged", states(t, dir, gitFlow, "fix")["develop"])
}

func TestAFixIsLateOnceItHasWaitedLongerThanIsUsual(t *testing.T) {
	dir := project(t, `for i in 1 2 3 4 5; do on 1.x; echo "fix$i()" >$i.go; save "Fix $i"
		clock=$((clock + 20 * 86400)); on 2.x; git merge -q --no-ff --no-edit 1.x; done; on main; git merge -q 2.x
		on 1.x; `+taxFix)
	assert.Equal(t, map[string]string{"1.x": "merged", "2.x": "due", "main": "due"}, states(t, dir, mergedUp, "fix"))
	assert.Contains(t, listed(t, dir, mergedUp, begin.AddDate(0, 0, 115)), "1 change too recent to be late")
	assert.Equal(t, "2.x lacks 1 change from 1.x:\n  Round the tax (#12)\nNothing from 2.x is due on main.\n",
		listed(t, dir, mergedUp, begin.AddDate(0, 0, 125)))
	assert.Contains(t, listed(t, dir, picking, begin), "Nothing can be due")
}

func TestAnIncompleteCloneAnswersOrSaysWhatToFetch(t *testing.T) {
	origin := project(t, "echo a >a; save A; git branch -f develop; on develop; echo b >b; save B; on main; "+taxFix)
	for flags, mustFetch := range map[string]bool{
		"--depth 1": true, "--depth 1 --no-single-branch": true, "--single-branch": true,
		"--depth 2 --no-single-branch": false, "--filter=blob:none": false, "--filter=tree:0": false,
	} {
		dir := t.TempDir()
		shell(t, dir, "git clone -q "+flags+" file://"+origin+" .")
		_, listErr := ask(t, dir, gitFlow, "", begin)
		_, err := ask(t, dir, gitFlow, "#12", begin)
		require.Equal(t, []bool{mustFetch, mustFetch}, []bool{err != nil, listErr != nil}, "%s: %v", flags, err)
		if mustFetch {
			shell(t, dir, strings.Split(err.Error(), "`")[strings.Count(err.Error(), "`")-1])
		}
		assert.Equal(t, "due", states(t, dir, gitFlow, "#12")["develop"], flags)
		assert.Contains(t, listed(t, dir, gitFlow, begin), "lacks 1 change", flags)
	}
}

func TestTheRepositorysConfigRunsNoProgram(t *testing.T) {
	dir := project(t, taxFix+`printf '#!/bin/sh\ntouch "%s/ran"\n' "$PWD" >mark; chmod +x mark
		echo '* diff=own' >.git/info/attributes; git config diff.noprefix true; git config color.diff always
		for key in diff.external diff.own.textconv diff.own.command core.fsmonitor core.pager
		do git config $key "$PWD/mark"; done`)
	assert.Equal(t, "due", states(t, dir, gitFlow, "fix")["develop"])
	assert.NoFileExists(t, filepath.Join(dir, "ran"))
}

func BenchmarkWhere(b *testing.B) {
	for _, commits := range []int{10_000, 100_000} {
		history := sample.Huge(sample.Size{Commits: commits, Branches: 500, Pulls: commits / 2}, begin)
		history.File("tax.go", "round(tax)")
		dir, fix := b.TempDir(), history.Commit("main", "dev-1", "Round the tax")
		require.NoError(b, history.Write(dir))
		for name, change := range map[string]string{"one": fix, "list": ""} {
			b.Run(fmt.Sprintf("commits=%d/%s", commits, name), func(b *testing.B) {
				for b.Loop() {
					_, err := ask(b, dir, gitFlow, change, begin)
					require.NoError(b, err)
				}
			})
		}
	}
}
