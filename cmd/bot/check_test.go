package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/sandbox/sample"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// TestWorkspaceProcess is the bot when a workspace starts this binary again.
func TestWorkspaceProcess(t *testing.T) {
	at := slices.Index(os.Args, "--")
	if at < 0 {
		t.Skip("only a workspace runs this")
	}
	os.Args = os.Args[at:]
	main()
	os.Exit(0)
}

// A workspace is a clone of a GitFlow repository, in which git and the bot run as processes.
type workspace struct {
	t           *testing.T
	origin, dir string
	env         []string
}

const workspaceConfig = `vcs_config:
  workflow: gitflow
  conventions: {work_branch: develop, default_branch: main, production_branch: main,
    branch_prefixes: [feature/], commit_style: conventional, sign_off: true}
`

// newWorkspace puts the config, if any, on develop alone, and leaves main checked out with a fix that develop lacks.
func newWorkspace(t *testing.T, config string) *workspace {
	t.Parallel()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	top := t.TempDir()
	w := &workspace{t: t, origin: filepath.Join(top, "origin"), dir: filepath.Join(top, "clone")}
	w.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + filepath.Join(top, "home"), "GORACE=atexit_sleep_ms=0"}
	template := templateWith(t, config)
	require.NoError(t, os.CopyFS(top, os.DirFS(template)))
	settings := filepath.Join(w.dir, ".git", "config")
	text, err := os.ReadFile(settings)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(settings, bytes.ReplaceAll(text, []byte(template), []byte(top)), 0o644))
	return w
}

// quickGit spares each command the upkeep that it would start.
const quickGit = "[maintenance]\nauto = false\n[receive]\nautogc = false\n[core]\nfsync = none\n"

var (
	templates      sync.Map
	templateFolder = sync.OnceValues(func() (string, error) { return os.MkdirTemp("", "workspaces") })
)

func TestMain(m *testing.M) {
	m.Run()
	if folder, err := templateFolder(); err == nil {
		_ = os.RemoveAll(folder)
	}
}

// templateWith makes the folders of a workspace once for each config.
func templateWith(t *testing.T, config string) string {
	made, _ := templates.LoadOrStore(config, sync.OnceValue(func() string {
		history, err := sample.Of(workflow.GitFlow, time.Now())
		require.NoError(t, err)
		history.Commit("main", "dev-1", "Urgent")
		if config != "" {
			history.File(vcsconfig.Path, config)
			history.Commit("develop", "dev-1", "Record the workflow")
		}
		folder, err := templateFolder()
		require.NoError(t, err)
		top, err := os.MkdirTemp(folder, "")
		require.NoError(t, err)
		require.NoError(t, history.Write(filepath.Join(top, "origin")))
		w := &workspace{t: t, dir: top, env: []string{"PATH=" + os.Getenv("PATH"), "HOME=" + top + "/home"}}
		w.shell("mkdir home && echo '" + quickGit + "' >home/.gitconfig && git clone -q -b main " + top + `/origin clone
			cd clone && git config user.name dev-1 && git config user.email dev-1@example.com
			rm .git/hooks/*.sample # Fewer files are quicker to copy.`)
		return top
	}))
	return made.(func() string)()
}

func (w *workspace) shell(script string) string {
	command := exec.Command("sh", "-ec", script)
	command.Dir, command.Env = w.dir, w.env
	out, err := command.CombinedOutput()
	require.NoError(w.t, err, "%s\n%s", script, out)
	return strings.TrimSpace(string(out))
}

func (w *workspace) command(args ...string) *exec.Cmd {
	self, err := os.Executable()
	require.NoError(w.t, err)
	command := exec.Command(self, append([]string{"-test.run=^TestWorkspaceProcess$", "--"}, args...)...)
	command.Dir, command.Env = w.dir, w.env
	return command
}

func (w *workspace) bot(wantStatus int, args ...string) string {
	command := w.command(args...)
	out, _ := command.CombinedOutput()
	require.Equal(w.t, wantStatus, command.ProcessState.ExitCode(), "%s", out)
	return string(out)
}

func TestCheckFixesWorkAsPrinted(t *testing.T) {
	w := newWorkspace(t, workspaceConfig)
	w.shell("git switch -qc search && echo a >a && git add a && git commit -qm 'feat: add search'")
	assert.Contains(t, w.bot(1, "check", "--base", "origin/main"),
		"error: The base is `main`, but everyday changes go to `develop`.")
	w.bot(1, "check", "--strict")

	w.follow(w.bot(1, "check", "--base", "main"), "The base is")
	for _, miss := range []string{"not signed off", "starts with none of"} {
		w.follow(w.bot(0, "check", "--base", "develop"), miss)
	}
	assert.Equal(t, "No misses.\n", w.bot(0, "check", "--base", "develop", "--strict"))
	assert.Equal(t, "1", w.shell("git rev-list --count origin/develop..feature/search"))

	w.shell("git switch -q main && git commit -q --allow-empty -sm 'fix: a'")
	w.follow(w.bot(0, "check"), "`main` has commits made directly on it")
	assert.Equal(t, "0 1",
		w.shell("echo $(git rev-list --count origin/main..main) $(git rev-list --count origin/main..feature/NAME)"))
}

// follow runs the command that a report gives for a miss.
func (w *workspace) follow(report, miss string) {
	_, rest, found := strings.Cut(report, miss)
	require.True(w.t, found, "%s\n%s", miss, report)
	_, fix, _ := strings.Cut(rest, "fix: ")
	fix, _, _ = strings.Cut(fix, "\n")
	for _, span := range regexp.MustCompile("`(git [^`]+)`").FindAllStringSubmatch(fix, -1) {
		w.shell(span[1])
	}
}

func TestCheckFixesTouchOnlyTheCommitsOfTheBranchThatWasChecked(t *testing.T) {
	w := newWorkspace(t, workspaceConfig)
	w.shell("git switch -qc search origin/develop~1 && echo a >a && git add a && git commit -qm 'feat: a'")
	w.shell("git merge -q --no-edit origin/develop")
	w.shell("git switch -qc other origin/develop")
	before := w.shell("git commit -q --allow-empty -m Mine && git rev-parse other")
	for _, miss := range []string{"not signed off", "starts with none of"} {
		w.follow(w.bot(0, "check", "--head", "search"), miss)
		w.shell("git switch -q other")
	}
	assert.Equal(t, before, w.shell("git rev-parse other"))
	assert.Equal(t, "1", w.shell("git rev-list --count origin/develop..feature/search"))
	w.bot(0, "check", "--head", "feature/search", "--strict")
}

func TestCheckPointsAtMisspeltBranches(t *testing.T) {
	w := newWorkspace(t, workspaceConfig)
	w.shell("git switch -qc feature/a origin/develop")
	assert.Contains(t, w.bot(0, "check", "--base", "mian"), "`mian` is no long-lived branch")
	w.shell("echo 'workflow: gitflow\nconventions: {work_branch: develp}' >" + vcsconfig.Path)
	assert.Contains(t, w.bot(0, "check", "--base", "develop"), "name `develp`, which does not exist now")
}

// People copied this hook from the manual before there was `bot hook install`.
func TestTheHandWrittenPrePushHook(t *testing.T) {
	w := newWorkspace(t, workspaceConfig)
	hook := `while read -r from _ to _; do
		case $from in refs/heads/* | HEAD) bot check --strict --head "$from" --base "$to" || exit 1 ;; esac
	done`
	hook = fmt.Sprintf("#!/bin/sh\nbot() { '%s' \"$@\"; }\n%s", strings.Join(w.command().Args, "' '"), hook)
	require.NoError(t, os.WriteFile(filepath.Join(w.dir, ".git/hooks/pre-push"), []byte(hook), 0o755))

	w.shell(soundBranch + " && git push -q origin HEAD")
	assert.Contains(t, w.shell("! git push -f origin HEAD:main"), "The base is `main`")
	w.shell("git push -q origin :feature/a && git tag a && git push -q origin a")
	w.shell("git switch -qc hotfix/a main && git commit -q --allow-empty -sm 'fix: a' && git switch -q main")
	w.shell("git merge -q --no-ff --no-edit hotfix/a && git push -q origin main")
	assert.Contains(t, w.shell("git commit -q --allow-empty -sm 'fix: b' && ! git push origin main"),
		"made directly on it")
}

func TestCheckInGitHubActions(t *testing.T) {
	w := newWorkspace(t, workspaceConfig)
	w.shell("git switch -qc feature/a origin/develop && git commit -q --allow-empty -sm SECRET")
	tip := w.shell("git push -q origin feature/a && git rev-parse HEAD")
	w.shell("git switch -q --detach && git branch -qD feature/a")
	w.openPullRequest(tip)

	out := w.bot(1, "check")
	assert.Contains(t, out, "::error title=Branchwise base::The base is `main`, but everyday changes go to `develop`."+
		"%0ARun `gh pr edit 7 --base develop`")
	assert.Contains(t, out,
		"::warning title=Branchwise commit-style::These commits are not Conventional Commits: "+tip[:10]+".")
	assert.NotContains(t, out, "SECRET")

	w.dir = t.TempDir()
	w.shell("git clone -q --depth 1 -b feature/a file://" + w.origin + " .")
	out = w.bot(1, "check")
	assert.Contains(t, out, "::error title=Branchwise base::")
	assert.Contains(t, out, "fetch-depth: 0")
}

func TestAPullRequestCannotPassByEditingTheConfig(t *testing.T) {
	w := newWorkspace(t, workspaceConfig)
	w.shell("git switch -qc feature/a origin/develop && echo 'workflow: github-flow' >" + vcsconfig.Path +
		" && echo 'conventions: {work_branch: main}' >>" + vcsconfig.Path + " && git commit -qsam 'feat: a'")
	w.bot(0, "check", "--base", "main")
	w.openPullRequest(w.shell("git rev-parse HEAD"))
	assert.Contains(t, w.bot(1, "check"), "everyday changes go to `develop`")
}

func TestCheckTakesTheKindFromItsCaller(t *testing.T) {
	w := newWorkspace(t, workspaceConfig)
	w.shell("git switch -qc feature/a && git commit -q --allow-empty -sm 'feat: a'")
	w.bot(1, "check", "--base", "main")
	w.bot(0, "check", "--base", "main", "--kind", " Hotfix")
	assert.Contains(t, w.bot(1, "check", "--kind", "urgent"), "`urgent` is no kind of change")
}

// openPullRequest makes later checks run as in GitHub Actions, on a pull request from feature/a into main.
func (w *workspace) openPullRequest(tip string) {
	event := filepath.Join(w.t.TempDir(), "event.json")
	payload := fmt.Appendf(nil, `{"pull_request": {"number": 7, "title": "SECRET", "user": {"type": "User"},
		"head": {"ref": "feature/a", "sha": %q, "repo": {"id": 1}}, "base": {"ref": "main", "repo": {"id": 1}}}}`, tip)
	require.NoError(w.t, os.WriteFile(event, payload, 0o644))
	w.env = append(w.env, "GITHUB_ACTIONS=true", "GITHUB_EVENT_PATH="+event)
}
