package hookinstall

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/moby/sys/atomicwriter"
)

const (
	shebang = "#!/bin/sh\n"
	// earlierHook names a hook that could not take lines of shell, and is called from ours instead.
	earlierHook = "pre-push.before-branchwise"
	// callEarlier does not go by the script's own name, which pre-commit changes.
	callEarlier = `[ ! -x "${0%pre-push*}` + earlierHook + `" ] || exec "${0%pre-push*}` + earlierHook + `" "$@"` + "\n"
)

func ownLines() *regexp.Regexp {
	return regexp.MustCompile(`(?ms)^# branchwise:start.*?^# branchwise:end\r?\n?`)
}

// preamble matches what must stay at the top of a script: its first line, and the line with which
// Husky 8 ends the script under HUSKY=0.
func preamble() *regexp.Regexp {
	return regexp.MustCompile(`\A(#!.*\n)?((\s*#.*\n)*\s*(\.|source) .*_/husky\.sh.*\n)?`)
}

// addLines puts our lines at the top of a hook, and keeps all that it did before.
func addLines(file, lines string) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return fmt.Errorf("core.hooksPath names no folder that can hold a hook: %w", err)
	}
	script, takesLines, err := readScript(file)
	earlier := filepath.Join(filepath.Dir(file), earlierHook)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		script = shebang
	case err != nil:
		return err
	case takesLines || ownLines().MatchString(script):
		script = ownLines().ReplaceAllString(script, "")
	case readsOwnName(file):
		return fmt.Errorf("%s was left as it is, because it goes by its own name and would stop working under "+
			"another. Have it run `bot hook pre-push` with its arguments and input, and fail on exit status %d",
			file, RefusalStatus)
	case exists(earlier):
		return fmt.Errorf("both %s and %s exist: remove the one that is unused", file, earlier)
	default:
		if err := os.Rename(file, earlier); err != nil {
			return err
		}
		script = shebang + callEarlier
	}
	if !strings.HasSuffix(script, "\n") && preamble().FindString(script+"\n") == script+"\n" {
		script += "\n"
	}
	top := preamble().FindString(script)
	return writeScript(file, top+lines+script[len(top):])
}

// removeLines leaves a hook as it was before addLines.
func removeLines(file string) error {
	script, _, err := readScript(file)
	if err != nil {
		return err
	}
	earlier := filepath.Join(filepath.Dir(file), earlierHook)
	switch rest := ownLines().ReplaceAllString(script, ""); {
	case rest == shebang:
		return os.Remove(file)
	case strings.Count(rest, "\n") == 2 && strings.Contains(rest, filepath.Ext(earlierHook)) && exists(earlier):
		return os.Rename(earlier, file)
	default:
		return writeScript(file, rest)
	}
}

func hasLines(file string) bool {
	script, _, _ := readScript(file)
	return ownLines().MatchString(script)
}

// readsOwnName recognises one script that serves several hooks, and tells them apart by the name it is run under.
func readsOwnName(file string) bool {
	script, _ := os.ReadFile(file)
	return regexp.MustCompile(`basename\W*(0|sys\.argv\[0|PROGRAM_NAME)|\$\{0##|\$\{?0\}?"?\.d\b`).Match(script)
}

// readScript reads a hook, and says whether it is a shell script of its own that is in use.
// A link may lead to a script that other hooks share, so it is not read.
func readScript(file string) (script string, takesLines bool, err error) {
	info, err := os.Lstat(file)
	if err != nil || !info.Mode().IsRegular() {
		return "", false, err
	}
	content, err := os.ReadFile(file)
	first, _, _ := strings.Cut(string(content), "\n")
	inShell := !bytes.ContainsRune(content, 0) && !strings.HasPrefix(first, "#!")
	for word := range strings.FieldsSeq(first) {
		isShell := slices.Contains([]string{"sh", "bash", "dash", "zsh", "ksh"}, path.Base(word))
		inShell = inShell || strings.HasPrefix(first, "#!") && isShell
	}
	return string(content), inShell && isRun(file), err
}

// isRun is false for a file that Git passes over because it is not executable. Husky runs its scripts regardless.
func isRun(file string) bool {
	info, err := os.Stat(file)
	isHuskys := managedByHusky(filepath.Join(file, "..", "_"))
	return err == nil && (info.Mode()&0o100 != 0 || os.PathSeparator != '/' || isHuskys)
}

func writeScript(file, script string) error {
	mode := fs.FileMode(0o755)
	if info, err := os.Stat(file); err == nil {
		mode = info.Mode().Perm()
	}
	return atomicwriter.WriteFile(file, []byte(script), mode)
}
