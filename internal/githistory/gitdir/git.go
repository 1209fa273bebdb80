package gitdir

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// gitTimeout ends a git that waits for ever, as on a config file that is a pipe.
const gitTimeout = 20 * time.Second

// repositoryVariables tie Git to one repository. A hook or `git rebase --exec` sets some of them.
var repositoryVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES",
}

// fixedSettings keep a repository's config from starting a program, and anyone's from changing what git prints.
var fixedSettings = []string{
	"-c", "core.fsmonitor=false", "-c", "log.showSignature=false", "-c", "i18n.logOutputEncoding=UTF-8",
	"-c", "core.quotePath=false", "-c", "color.ui=false",
}

// ErrNo is exit status 1, which is Git's way to say that something is absent or untrue.
var ErrNo = errors.New("git answered no")

// Git runs git in the repository, with no network, and gives what it printed. Use it for plumbing, such as rev-list
// and diff-tree. The commands log, show and diff obey the user's config, and can start programs that it names.
func (d *Dir) Git(args ...string) (string, error) { return d.git.run("", args...) }

// GitWithInput is Git with a standard input.
func (d *Dir) GitWithInput(input string, args ...string) (string, error) {
	return d.git.run(input, args...)
}

// program runs git in one folder.
type program struct {
	folder string
	env    []string
}

func programIn(folder string) program {
	here, _ := os.Stat(".")
	there, _ := os.Stat(folder)
	isCurrent := os.SameFile(here, there)
	env := slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		// GIT_CONFIG would make `git config` read that one file, and no other command.
		return name == "GIT_CONFIG" || !isCurrent && slices.Contains(repositoryVariables, name)
	})
	return program{folder, append(env,
		"LC_ALL=C",           // its errors are matched as text
		"GIT_REF_PARANOIA=1", // list a ref without looking for its object
		"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_OPTIONAL_LOCKS=0",
		"GIT_NO_REPLACE_OBJECTS=1", "GIT_GRAFT_FILE=", // the history is the one that everybody else has
	)}
}

// with sets one more variable.
func (p program) with(name, value string) program {
	return program{p.folder, append(slices.Clip(p.env), name+"="+value)}
}

func (p program) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "git", slices.Concat(fixedSettings, args)...)
	command.Dir, command.Env, command.WaitDelay = p.folder, p.env, time.Second
	return command
}

func (p program) run(input string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), gitTimeout)
	defer cancel()
	command := p.command(ctx, args...)
	if input != "" {
		command.Stdin = strings.NewReader(input)
	}
	out, err := command.Output()
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return "", fmt.Errorf("`git %s` gave no answer in %v", args[0], gitTimeout)
	case !exited:
		return string(out), err
	case exit.ExitCode() == 1:
		return string(out), ErrNo
	}
	said := strings.TrimPrefix(strings.Join(strings.Fields(string(exit.Stderr)), " "), "fatal: ")
	if strings.HasPrefix(said, "not a git repository: ") || strings.HasPrefix(said, "gitfile does not point") {
		return "", fmt.Errorf("%w: it points to one which is gone (%s)", ErrNotARepository, said)
	} else if strings.Contains(said, "not a git repository") {
		return "", ErrNotARepository
	}
	return "", fmt.Errorf("git cannot read it (%w): %s", exit, said)
}
