package clients_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// A world is one developer's machine, with a clone of a GitFlow project whose default branch is main.
type world struct {
	t                      *testing.T
	home, bin, origin, dir string
	env                    []string
	github                 *gitHub
}

const config = `vcs_config:
  format_version: 2
  workflow: gitflow
  conventions: {work_branch: develop, default_branch: main, production_branch: main, branch_prefixes: [feature/]}
`

// newWorld puts only bot, gh and the given programs on the PATH, beside the system's own.
func newWorld(t *testing.T, programs ...string) *world {
	if clientsFolder == "" {
		t.Skip("set BRANCHWISE_CLIENTS to the folder of the real programs")
	}
	t.Parallel()
	top := t.TempDir()
	w := &world{t: t, home: top + "/home", bin: top + "/bin", origin: top + "/octo-org/app.git", dir: top + "/work/app"}
	w.env = []string{
		"HOME=" + w.home, "PATH=" + w.bin + ":/usr/bin:/bin", "SHELL=/bin/bash", "LANG=C.UTF-8", "TERM=dumb",
		"NO_COLOR=1", "DO_NOT_TRACK=1", "GIT_CONFIG_NOSYSTEM=1",
		"POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1",
		"DOTNET_ROOT=" + filepath.Join(clientsFolder, "conda/lib/dotnet"),
	}
	for _, folder := range []string{w.home, w.bin} {
		require.NoError(t, os.Mkdir(folder, 0o755))
	}
	node, err := exec.LookPath("node")
	require.NoError(t, err)
	w.link(node)
	w.link(os.Getenv(builtBot))
	w.write(".github/vcs-config.yml", config)
	for _, name := range programs {
		w.addProgram(w.bin+"/"+name, "exec "+w.installed(name)+` "$@"`)
	}
	w.shell(`git config --global user.name dev-1; git config --global user.email dev-1@example.com
		git init -q --bare -b main ` + w.origin + `; git init -q -b main; git add .; git commit -qm Start
		git switch -qc develop; git commit -q --allow-empty -m 'Add a part'; git push -q ` + w.origin + ` main develop`)
	w.github = w.startGitHub()
	return w
}

func (w *world) installed(name string) string {
	found, _ := filepath.Glob(filepath.Join(clientsFolder, "*", "*bin", name))
	require.Len(w.t, found, 1, "%s in %s", name, clientsFolder)
	return found[0]
}

func (w *world) link(program string) {
	require.NoError(w.t, os.Symlink(program, filepath.Join(w.bin, filepath.Base(program))))
}

// addProgram has a child write the script, because a file that this process wrote is "busy" while another test forks.
func (w *world) addProgram(path, script string) {
	w.shell("cat >" + path + " <<'END'\n#!/bin/sh\n" + script + "\nEND\nchmod +x " + path)
}

func (w *world) removeBot() { require.NoError(w.t, os.Remove(filepath.Join(w.bin, "bot"))) }

// write takes an absolute path, or one in the clone.
func (w *world) write(path, content string) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(w.dir, path)
	}
	require.NoError(w.t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(w.t, os.WriteFile(path, []byte(content), 0o644))
}

func (w *world) command(name string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(w.t.Context(), 3*time.Minute)
	w.t.Cleanup(cancel)
	command := exec.CommandContext(ctx, name, args...)
	command.Dir, command.Env, command.WaitDelay = w.dir, w.env, time.Second
	// An agent starts children, which must end with it.
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	return command
}

func (w *world) run(command *exec.Cmd) string {
	w.t.Helper()
	out, err := command.CombinedOutput()
	require.NoError(w.t, err, "%s\n%s", command, out)
	return strings.TrimSpace(string(out))
}

func (w *world) shell(script string) string {
	w.t.Helper()
	return w.run(w.command("sh", "-ec", script))
}

// refused runs a command that must fail.
func (w *world) refused(command string) string {
	w.t.Helper()
	return w.shell("if " + command + "; then exit 1; fi")
}

// setUp follows the manual, and shares what that writes.
func (w *world) setUp() {
	lines := fromFile(w.t, "docs/agents.md", "(?s)```sh\n(.*?)```")
	w.shell(strings.Replace(lines, "bot init", "bot init --force-workflow gitflow", 1))
	w.shell("git add .; git commit -qm 'Add the rules'; git push -q --no-verify origin develop")
}

// startChange leaves the clone on a pushed branch with an everyday change.
func (w *world) startChange() {
	w.shell(`git switch -qc feature/search; echo search >search.txt; git add search.txt; git commit -qm 'Add search'
		git push -qu origin HEAD`)
}

// fromFile gives the first group of a pattern in one of the project's files.
func fromFile(t *testing.T, name, pattern string) string {
	content, err := os.ReadFile(filepath.Join(projectRoot, name))
	require.NoError(t, err)
	return firstMatch(t, string(content), pattern)
}

func firstMatch(t *testing.T, text, pattern string) string {
	t.Helper()
	found := regexp.MustCompile(pattern).FindStringSubmatch(text)
	require.NotNil(t, found, "no %s in: %s", pattern, text)
	return found[1]
}
