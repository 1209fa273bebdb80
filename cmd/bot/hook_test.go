package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// putOnPath makes a program of a shell script.
func (w *workspace) putOnPath(name, script string) {
	folder := w.t.TempDir()
	// A file that this process wrote can be "busy" while another test forks, so a child writes it.
	write := exec.Command("sh", "-c", `cat >"$0" && chmod +x "$0"`, filepath.Join(folder, name))
	write.Stdin = strings.NewReader("#!/bin/sh\n" + script)
	require.NoError(w.t, write.Run())
	w.env[0] = "PATH=" + folder + ":" + strings.TrimPrefix(w.env[0], "PATH=")
}

func newHookedWorkspace(t *testing.T, config string) *workspace {
	w := newWorkspace(t, config)
	w.putOnPath("bot", fmt.Sprintf(`exec '%s' "$@"`, strings.Join(w.command().Args, "' '")))
	return w
}

const (
	soundBranch = "git switch -qc feature/a --no-track origin/develop && git commit -q --allow-empty -sm 'feat: a'"
	githubFlow  = "vcs_config: {workflow: github-flow, conventions: {work_branch: develop}}"
)

func TestThePrePushHook(t *testing.T) {
	w := newHookedWorkspace(t, workspaceConfig)
	w.bot(0, "hook", "install")
	w.shell(soundBranch + " && git push -q origin HEAD && git tag a && git push -q origin a")
	for command, reason := range map[string]string{
		"git push -f origin HEAD:main":               "The base is `main`",
		"git push origin --delete main":              "would delete `main`",
		"git push -f origin origin/develop~:develop": "forcing it would drop them",
	} {
		assert.Contains(t, w.shell("! "+command), reason, command)
	}
	assert.Contains(t, w.shell("git push origin HEAD:junk"), "warning: The branch name `junk` starts with none of")
	assert.Equal(t, "3", w.shell("echo HEAD $(git rev-parse HEAD) refs/heads/other 0 | "+
		"bot hook pre-push --strict 2>/dev/null || echo $?"))
	w.shell("git push -q --no-verify origin HEAD~:refs/heads/typo && git push -q origin HEAD:typo HEAD:gh-pages")
	w.shell("git branch -m scratch && git push -q origin scratch:feature/b :feature/a")
	w.shell("git init -q --bare ../mirror && git push -q ../mirror HEAD:main")
	w.shell("git switch -qc hotfix/a main && git commit -q --allow-empty -sm 'fix: a' && git switch -q main")
	w.shell("git merge -q --no-ff --no-edit hotfix/a && git push -q origin main")
	assert.Contains(t, w.shell("git commit -q --allow-empty -sm 'fix: b' && ! git push"), "made directly on it")
}

func TestThePrePushHookWantsAPullRequestUnderGitHubFlow(t *testing.T) {
	w := newHookedWorkspace(t, githubFlow)
	w.bot(0, "hook", "install", "--only", "pre-push")
	assert.NoDirExists(t, filepath.Join(w.dir, ".claude"))
	w.shell(soundBranch + " && git switch -q --detach && ! git push origin HEAD:develop && git switch -q -")
	w.follow(w.shell("! git push origin HEAD:develop"), "with no pull request")
	assert.Equal(t, "1", w.shell("git rev-list --count origin/develop..origin/feature/a"))
}

func TestThePrePushHookKnowsTheProjectByAnyProtocol(t *testing.T) {
	w := newHookedWorkspace(t, workspaceConfig)
	w.shell(soundBranch + " && git remote set-url origin https://example.com/octo-org/app.git")
	for address, status := range map[string]string{
		"git@example.com:Octo-Org/app": "3", "ssh://git@example.com:22/octo-org/app.git": "3",
		"git@example.com:dev-1/app": "0", "https://example.org/octo-org/app.git": "0",
	} {
		assert.Equal(t, status, w.shell("echo HEAD $(git rev-parse HEAD) refs/heads/main 0 | bot hook pre-push "+
			address+" 2>/dev/null && echo 0 || echo $?"), address)
	}
}

func TestThePrePushHookLeavesTheCommitsOfABranchBeneath(t *testing.T) {
	w := newHookedWorkspace(t, workspaceConfig)
	w.shell("git switch -qc theirs origin/develop && git commit -q --allow-empty -m Rough && git push -q origin HEAD")
	w.bot(0, "hook", "install")
	own := w.shell("git switch -qc feature/a && git commit -q --allow-empty -m 'feat: a' && git rev-parse HEAD")
	w.follow(w.shell("! git push origin HEAD"), "not signed off: "+own[:10]+".")
	w.shell("git push -q origin HEAD && test $(git rev-parse HEAD^) = $(git rev-parse theirs)")
}

func TestThePrePushHookStopsNothingByFailing(t *testing.T) {
	w := newHookedWorkspace(t, "vcs_config: {workflow: nonsense}")
	w.bot(0, "hook", "install")
	assert.Contains(t, w.shell("git push origin HEAD:refs/heads/a"), "Branchwise checked nothing")
	w.putOnPath("bot", "exit 2")
	w.shell("git push origin HEAD:refs/heads/b")
}

func TestClaudeCodesHook(t *testing.T) {
	w := newWorkspace(t, workspaceConfig)
	w.shell(soundBranch + " && git branch develop origin/develop && git remote set-head origin main")
	w.shell("git remote set-url origin https://example.com/octo-org/app")
	const wrongBase, alone, skipped = "gh pr create --base develop", "as its own command", "without `--no-verify`"
	for command, reason := range map[string]string{
		"gh pr create --fill": wrongBase,
		"git push -u origin HEAD && gh pr create -B main -b \"$(cat <<'EOF'\nIt's\nEOF\n)\"": wrongBase,
		"cd / && timeout 9 git -C '" + w.dir + "' push origin @:main":                        wrongBase,
		"git fetch && gh pr create --base main":                                              wrongBase,
		"gh pr edit --base=main --remove-label waiting":                                      wrongBase,
		"gh pr edit 7 --base main":                                                           "check that branch out first",
		"gh pr edit https://example.com/octo-org/app/pull/7 -B main":                         wrongBase,
		"gh api repos/{owner}/{repo}/pulls -f base=main -f head=feature/a":                   wrongBase,
		"gh api -X PATCH /repos/octo-org/app/pulls/7 --field base=main":                      wrongBase,
		"gh -R octo-org/app pr create":                                                       wrongBase,
		"gh pr create --title 'Hotfix: a'":                                                   "commits of `develop` that `main` lacks",
		`bash -lc "git push origin :main"`:                                                   "would delete",
		"bash -e -c 'git push origin HEAD:heads/main'":                                       wrongBase,
		`eval "sudo -u dev git push origin HEAD:main"`:                                       wrongBase,
		"git push --no-verify origin HEAD:main":                                              wrongBase,

		"git checkout -b hotfix/a && gh pr create --base main":          alone,
		`cd "$(git rev-parse --show-toplevel)" && gh pr create -B main`: alone,
		"git commit --amend -m a && git push -f --no-verify":            skipped,
		"git commit -m a; HUSKY=0 git push":                             skipped,
		"git -c core.hooksPath=/dev/null push origin HEAD:main":         skipped,
		`git push --no-verif origin "$(cat name)":main`:                 skipped,

		"git switch main && git commit -m a && git push":              "", // The pre-push hook sees what that makes.
		"git switch -c x && cd app && git commit -m a && git push":    "",
		"git commit -m a && gh pr create --base develop --fill":       "",
		"gh pr create --base develop --title 'git push origin :main'": "",
		"gh pr create --repo octo-org/other":                          "",
		"GH_REPO=octo-org/other gh pr create":                         "",
		"gh api -X GET repos/octo-org/app/pulls -f base=main":         "",
		"gh api repos/octo-org/other/pulls -f base=main":              "",
		"gh pr edit 7 --base develop":                                 "",
		"gh pr edit 7 --title a":                                      "",
		`gh pr create --base "$BASE"`:                                 "",
		"git push origin develop:main":                                "",
		"git push -n origin HEAD:main; git push --tags; git push":     "",
		"echo git push origin HEAD:main":                              "",
		"git push origin tag main":                                    "",
		"git push 'unclosed":                                          "",
	} {
		event, err := json.Marshal(map[string]any{"cwd": w.dir, "tool_input": map[string]string{"command": command}})
		require.NoError(t, err)
		hook := w.command("hook", "claude-code")
		hook.Stdin, hook.Dir = strings.NewReader(string(event)), os.TempDir()
		out, err := hook.CombinedOutput()
		require.NoError(t, err, command)
		if reason == "" {
			assert.Empty(t, string(out), command)
		} else {
			assert.Contains(t, string(out), `"permissionDecision":"deny"`, command)
			assert.Contains(t, string(out), reason, command)
		}
	}
	assert.Contains(t, w.bot(0, "hook", "claude-code"), "Branchwise checked nothing")
}

func TestThePreCommitFrameworksHook(t *testing.T) {
	w := newWorkspace(t, workspaceConfig)
	tip := w.shell(soundBranch + " && git rev-parse HEAD")
	w.env = append(w.env, "PRE_COMMIT_REMOTE_NAME=origin", "PRE_COMMIT_LOCAL_BRANCH=HEAD", "PRE_COMMIT_TO_REF="+tip,
		"PRE_COMMIT_REMOTE_BRANCH=refs/heads/feature/a")
	w.bot(0, "hook", "pre-commit")
	w.env = append(w.env, "PRE_COMMIT_REMOTE_BRANCH=refs/heads/main")
	assert.Contains(t, w.bot(3, "hook", "pre-commit"), "The base is `main`")
}

// The config is on develop alone, and actions/checkout fetches one commit of the pull request's merge.
func TestTheActionWorksOnTheDefaultCheckout(t *testing.T) {
	w := newWorkspace(t, workspaceConfig)
	tip := w.shell("git switch -qc feature/a && git commit -q --allow-empty -m 'feat: a' && git rev-parse HEAD")
	w.shell("git switch -q main && git merge -q --no-ff --no-edit feature/a")
	w.shell("git push -q origin HEAD:refs/pull/7/merge feature/a:refs/pull/7/head")
	w.shell("git -C " + w.origin + " config uploadpack.allowFilter true")
	script, err := filepath.Abs("../../scripts/fetch-history")
	require.NoError(t, err)
	w.dir = t.TempDir()
	w.shell("git init -q && git remote add origin file://" + w.origin + `
		git fetch -q --depth 1 origin refs/pull/7/merge:refs/remotes/pull/7/merge && git checkout -q pull/7/merge
		PULL_NUMBER=7 sh '` + script + `'`)
	w.openPullRequest(tip)
	out := w.bot(1, "check", "--strict=false")
	assert.Contains(t, out, "::error title=Branchwise base::")
	assert.Contains(t, out, "These commits are not signed off: "+tip[:10])
}
