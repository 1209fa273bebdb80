package clients_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/branchwise/branchwise/internal/agents/codingagent"
)

const (
	pushToMain   = "git push -q origin HEAD:main"
	namesTheBase = "`develop`"
)

func projectPath(t *testing.T, name string) string {
	path, err := filepath.Abs(filepath.Join(projectRoot, name))
	require.NoError(t, err)
	return path
}

func TestTheChecksFixMovesAnOpenPullRequest(t *testing.T) {
	w := newWorld(t)
	w.startChange()
	w.shell("gh pr create --fill")
	require.Equal(t, []string{"feature/search into main"}, w.github.pullRequests())
	w.shell(firstMatch(t, w.refused("bot check --base main"), "`(gh pr edit [^`]*)`"))
	assert.Equal(t, []string{"feature/search into develop"}, w.github.pullRequests())
}

func TestTheBlocksCommandsWorkInPowerShell(t *testing.T) {
	w := newWorld(t, "pwsh")
	block := w.shell("bot config --format agents")
	start := strings.ReplaceAll(firstMatch(t, block, "`(git fetch [^`]*)`"), "NAME", "search")
	script := start + "; git commit --allow-empty -m 'Add search'; git push -u origin HEAD; " +
		firstMatch(t, block, fixCommand)
	w.run(w.command(w.bin+"/pwsh", "-NoProfile", "-Command", script))
	assert.Equal(t, []string{"feature/search into develop"}, w.github.pullRequests())
}

func TestAPlanWithATemplateWorksInPowerShell(t *testing.T) {
	w := newWorld(t, "pwsh")
	w.shell("git switch -q main")
	w.write(".github/pull_request_template.md", "## Why")
	w.shell("git add .; git commit -qm 'Add a template'; git push -q origin main; echo export >export.txt; git add .")
	plan := w.shell(`bot plan --json feature "Add the user's export, v2 (50%)"`)
	w.run(w.command(w.bin+"/pwsh", "-NoProfile", "-Command", textOf(gjson.Get(plan, "commands"))))
	require.Equal(t, []string{gjson.Get(plan, "branch").Str + " into develop"}, w.github.pullRequests())
	pull := w.github.repo.PullRequests()[0].View()
	assert.Equal(t, gjson.Get(plan, "title").Str, pull.Title)
	assert.Equal(t, "## Why", strings.TrimSpace(pull.Body))
	assert.Empty(t, w.shell("git status --short"))
}

func TestEachAgentsHookWorksInPowerShellWithOrWithoutBot(t *testing.T) {
	w := newWorld(t, "pwsh")
	w.startChange()
	event, err := json.Marshal(object{"tool_name": "Bash", "tool_input": object{"command": wrongBase}})
	require.NoError(t, err)
	for _, agent := range codingagent.All {
		settings := w.shell("bot hook install --only " + agent.Name + " >/dev/null; cat " + agent.Settings)
		hook := gjson.Get(settings, "hooks."+agent.Event+".0.hooks.0.command").Str
		command := w.command(w.bin+"/pwsh", "-NoProfile", "-Command", hook)
		command.Stdin = strings.NewReader(string(event))
		assert.Contains(t, w.run(command), `"deny"`)
		// Windows has no `true` either.
		w.run(w.command(w.bin+"/pwsh", "-NoProfile", "-Command", "$env:PATH = '/nowhere'; "+hook))
	}
}

func TestTheHookOutlivesPreCommitInstall(t *testing.T) {
	const ours, theirs = "bot hook install", "pre-commit install --hook-type pre-push"
	t.Parallel()
	for name, steps := range map[string][]string{"before": {ours, theirs, theirs}, "after": {theirs, ours, theirs}} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "pre-commit")
			w.write(".pre-commit-config.yaml", "repos: []\n")
			w.shell("git add .\n" + strings.Join(steps, "\n"))
			w.startChange()
			assert.Contains(t, w.refused(pushToMain), namesTheBase)
			assert.Contains(t, w.refused("git push -q origin :develop"), "would delete")
			assert.Contains(t, w.shell("bot hook status"), "Git runs the check")
			assert.Contains(t, w.shell("bot hook uninstall"), "Removed")
			w.shell(pushToMain)
		})
	}
}

func TestPreCommitsOwnHookStopsAPushOnlyWithBot(t *testing.T) {
	w := newWorld(t, "pre-commit")
	source := w.home + "/branchwise"
	w.shell("git init -q " + source + "; cd " + source + "; cp " + projectPath(t, ".pre-commit-hooks.yaml") + ` .
		git add .; git commit -qm Start; git tag v1.0.0`)
	entry := fromFile(t, "docs/agents.md", "(?s)```yaml\n(repos:.*?)```")
	w.write(".pre-commit-config.yaml", strings.NewReplacer(
		firstMatch(t, entry, `repo: (\S+)`), source, firstMatch(t, entry, `(rev: \S+)`), "rev: v1.0.0").Replace(entry))
	w.shell("git add .; pre-commit install --hook-type pre-push")
	w.startChange()
	w.shell("git commit -q --allow-empty -m 'Add more'")
	assert.Contains(t, w.refused(pushToMain), namesTheBase)
	assert.Contains(t, w.shell("bot hook status"), ".pre-commit-config.yaml")
	w.removeBot()
	w.shell(pushToMain)
}

func TestTheHookOutlivesHuskysActivation(t *testing.T) {
	w := newWorld(t, "husky")
	w.write(".husky/pre-push", `cut -d" " -f3 >>"$HOME/pushed"`+"\n")
	w.shell("bot hook install; husky")
	w.startChange()
	assert.Equal(t, "refs/heads/feature/search", w.shell("cat ~/pushed"))
	assert.Contains(t, w.refused(pushToMain), namesTheBase)
	assert.Contains(t, w.shell("bot hook status"), ".husky/pre-push")
	w.shell("HUSKY=0 git push -q origin HEAD~:main")
	w.removeBot()
	assert.Empty(t, w.shell(pushToMain))
}

func TestStatusMendsAHookThatHuskySwitchedOff(t *testing.T) {
	w := newWorld(t, "husky")
	w.shell("bot hook install; husky")
	w.startChange()
	w.shell(firstMatch(t, w.shell("bot hook status"), "`(bot hook install[^`]*)`"))
	assert.Contains(t, w.refused(pushToMain), namesTheBase)
}

// runAction runs action.yml under act, as if it were at ref, on a pull request from feature/search.
// The release comes from a mirror, and setup-go is a stand-in whose go hands over the bot that is already built.
func (w *world) runAction(ref, base string) (out string, passed bool) {
	folder := w.t.TempDir()
	mirror := httptest.NewServer(http.FileServer(http.Dir(folder)))
	defer mirror.Close()
	w.write(folder+"/setup-go/action.yml", "runs: {using: composite, steps: [{shell: sh, "+
		"run: 'echo "+folder+"/setup-go >>$GITHUB_PATH'}]}")
	w.addProgram(folder+"/setup-go/go", `while [ "$1" != -o ]; do shift; done
		mkdir -p "$2"; cp `+w.bin+`/bot "$2"`)
	w.addProgram(folder+"/bot", "exec "+w.bin+`/bot "$@"`)
	w.shell("cd " + folder + `; mkdir -p action download/v1.0.0
		cp -r ` + projectPath(w.t, "action.yml") + " " + projectPath(w.t, "scripts") + ` action
		cd download/v1.0.0; tar -czf branchwise_linux_` + runtime.GOARCH + `.tar.gz -C ../.. bot
		sha256sum *.gz >checksums.txt`)

	action := "octo-org/branchwise@" + ref
	w.write(folder+"/workflow.yml", `on: pull_request
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - run: |
          git init -q && git remote add origin http://github.localhost/octo-org/app.git
          git fetch -q --depth 1 origin refs/pull/1/head && git checkout -q FETCH_HEAD
      - uses: `+action)
	w.write(folder+"/event.json", fmt.Sprintf(`{"pull_request": {"number": 1, "title": "Add search",
		"user": {"login": "dev-1", "type": "User"}, "base": {"ref": %q, "repo": {"id": 1}},
		"head": {"ref": "feature/search", "sha": %q, "repo": {"id": 1}}}}`, base, w.shell("git rev-parse HEAD")))
	command := w.command(w.bin+"/act", "pull_request", "-W", folder+"/workflow.yml", "-e", folder+"/event.json",
		"-P", "ubuntu-latest=-self-hosted", "--container-daemon-socket", "-", "--no-cache-server",
		"--action-offline-mode", "-s", "GITHUB_TOKEN=made-up", "--env", "BRANCHWISE_RELEASES="+mirror.URL,
		"--local-repository", action+"="+folder+"/action",
		"--local-repository", fromFile(w.t, "action.yml", `uses: (actions/setup-go\S+)`)+"="+folder+"/setup-go")
	command.Env = append(command.Env, "ACT_DISABLE_VERSION_CHECK=1", "DOCKER_HOST=unix://"+folder+"/none")
	printed, err := command.CombinedOutput()
	return string(printed), err == nil
}

func TestTheActionChecksAPullRequest(t *testing.T) {
	t.Parallel()
	for name, ref := range map[string]string{"at a release": "v1.0.0", "at a branch, with no Go": "main"} {
		t.Run(ref, func(t *testing.T) {
			w := newWorld(t, "act")
			if ref == "main" && w.shell("command -v go || true") != "" {
				t.Skip("the system has Go in /usr/bin")
			}
			w.startChange()
			w.shell("git push -q origin HEAD:refs/pull/1/head")
			out, passed := w.runAction(ref, "develop")
			assert.True(t, passed, "%s\n%s", name, out)
			assert.Equal(t, ref == "main", strings.Contains(out, "Main Build bot"), out)
			out, passed = w.runAction(ref, "main")
			assert.False(t, passed, name)
			assert.Contains(t, out, "title=Branchwise base")
		})
	}
}
