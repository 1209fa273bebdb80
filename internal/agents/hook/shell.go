package hook

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/branchwise/branchwise/internal/agents/checkout"
)

// unknown stands for a word whose value only running the command would tell.
const unknown = "\x00"

// step is a push or a pull request in a command line.
type step struct {
	push   *checkout.PushCommand
	pull   *pullRequest
	folder string
	// unsure means that the branch, the commits or the folder may be others by the time that it runs.
	unsure    bool
	skipsHook bool
}

// harmless are the commands that are known to leave the branch, the commits and the folder as they are.
var harmless = []string{
	"echo", "printf", "cat", "ls", "pwd", "true", "sleep", "head", "tail", "grep", "set",
	"gh api", "gh auth", "gh pr list", "gh pr status", "gh pr view", "git branch --show-current",
	"git add", "git diff", "git fetch", "git log", "git push", "git rev-parse", "git show", "git status",
}

func isHarmless(command string) bool {
	return slices.ContainsFunc(harmless, func(start string) bool { return strings.HasPrefix(command+" ", start+" ") })
}

// stepsIn lists the pushes and pull requests in a shell command. It runs nothing.
func stepsIn(command, folder string) (steps []step) {
	calls, unsure, exported := callsIn(command), false, map[string]string{}
	for i, call := range calls {
		variables, onlyAssigns := maps.Clone(exported), !slices.ContainsFunc(call, func(word string) bool {
			return !strings.Contains(word, "=")
		})
		if onlyAssigns { // Before a program, a variable holds for that alone.
			variables = exported
		}
		for _, word := range call {
			if name, value, _ := strings.Cut(word, "="); slices.Contains([]string{"GH_REPO", "HUSKY", "SKIP"}, name) {
				variables[name] = value
			}
		}
		// Before the program stand variables, and programs that only start another, as in `timeout 60 git push`.
		words := call[max(0, slices.IndexFunc(call, func(word string) bool { return isProgram(word, "git", "gh") })):]
		if onlyAssigns || isHarmless(call[0]) {
			continue
		} else if i == 0 && len(call) == 2 && call[0] == "cd" && isFolder(inside(folder, call[1])) {
			folder = inside(folder, call[1])
			continue
		}
		next, name := step{folder: folder, unsure: unsure}, ""
		switch {
		case slices.Contains(words, "--help"):
			continue
		case isProgram(words[0], "git"):
			name = next.readGit(words[1:])
			next.skipsHook = next.skipsHook || variables["HUSKY"]+variables["SKIP"] != ""
		case isProgram(words[0], "gh") && len(words) > 1:
			name, next.pull = "gh "+strings.Join(words[1:], " "), pullRequestOf(words[1:])
			if next.pull != nil && next.pull.repository == "" {
				next.pull.repository = variables["GH_REPO"]
			}
		}
		if next.push != nil || next.pull != nil {
			steps = append(steps, next)
		} else if !isHarmless(name) {
			unsure = true
		}
	}
	return steps
}

// readGit reads the arguments of git, and gives the command without Git's own options.
func (s *step) readGit(words []string) string {
	for ; len(words) > 1 && strings.HasPrefix(words[0], "-"); words = words[1:] {
		switch option, value := words[0], words[1]; {
		case option == "-C" && value != unknown:
			s.folder, words = inside(s.folder, value), words[1:]
		case option == "-C" || option == "-c":
			s.unsure, words = true, words[1:]
			s.skipsHook = s.skipsHook || strings.HasPrefix(strings.ToLower(value), "core.hookspath")
		case strings.HasPrefix(option, "--git-dir"):
			s.unsure = true
		}
	}
	if len(words) == 0 {
		return ""
	} else if words[0] == "push" {
		s.push, s.unsure = pushOf(words[1:]), s.unsure || slices.Contains(words, unknown)
		// Git takes the start of an option for the whole.
		s.skipsHook = s.skipsHook || strings.Contains(strings.Join(words, " "), " --no-veri")
	}
	return "git " + strings.Join(words, " ")
}

// callsIn lists the words of each simple command, in the order of the text. A script for another shell is read too.
func callsIn(command string) (calls [][]string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil { // The shell will say what is wrong.
		return nil
	}
	for node := range syntax.Preorder(file) {
		var words []string
		assign := func(assigns []*syntax.Assign) {
			for _, a := range assigns {
				if a.Name != nil && a.Value != nil {
					words = append(words, a.Name.Value+"="+valueOf(a.Value))
				}
			}
		}
		switch node := node.(type) {
		case *syntax.Subshell: // What it does to the folder ends with it, so a cd there is no first step.
			words = []string{"true"}
		case *syntax.DeclClause:
			assign(node.Args)
		case *syntax.CallExpr:
			assign(node.Assigns)
			for _, word := range node.Args {
				words = append(words, valueOf(word))
			}
		}
		if len(words) > 1 && (words[0] == "eval" || isShell(words[0])) {
			calls = append(calls, callsIn(words[len(words)-1])...)
		}
		if len(words) > 0 {
			calls = append(calls, words)
		}
	}
	return calls
}

func valueOf(word *syntax.Word) string {
	for node := range syntax.Preorder(word) {
		switch node.(type) {
		case *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		default:
			return unknown
		}
	}
	home, _ := os.UserHomeDir()
	if fields, err := expand.Fields(&expand.Config{Env: expand.ListEnviron("HOME=" + home)}, word); len(fields) == 1 &&
		err == nil {
		return fields[0]
	}
	return unknown
}

func isShell(word string) bool { return isProgram(word, "sh", "bash", "dash", "zsh", "ksh") }

func isProgram(word string, names ...string) bool {
	return slices.Contains(names, strings.TrimSuffix(path.Base(word), ".exe"))
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

func inside(folder, step string) string {
	if filepath.IsAbs(step) {
		return step
	}
	return filepath.Join(folder, step)
}
