package guidance

import (
	"regexp"
	"strings"

	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// Every command that Branchwise suggests reads the same in a POSIX shell and in PowerShell,
// as long as its words are Portable.

var plainWord = regexp.MustCompile(`^[A-Za-z0-9_./+-][A-Za-z0-9_./+@:-]*$`)

// Portable reports whether PowerShell reads Quote(text) as a POSIX shell does. It takes curly quotes
// for straight ones, and Windows drops a double quote from a program's argument.
func Portable(text string) bool {
	if strings.Contains(text, "'") {
		return !strings.ContainsAny(text, "$`\\!\"“”„")
	}
	return !strings.ContainsAny(text, "\"‘’‚‛") && !strings.HasSuffix(text, `\`)
}

// Quote makes text one word of a command.
func Quote(text string) string {
	switch {
	case plainWord.MatchString(text):
		return text
	case strings.Contains(text, "'") && Portable(text):
		return `"` + text + `"`
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// UsableName reports whether Git takes a word for the name of a branch or a remote, and not for an option.
func UsableName(name string) bool {
	return !strings.HasPrefix(name, "-") && vcsconfig.CheckBranchName(name) == nil
}

// BaseOption is gh's --base, written so that a name with a leading dash is not read as an option.
func BaseOption(base string) string { return option("--base", base) }

func option(name, value string) string {
	if strings.HasPrefix(value, "-") {
		return name + "=" + Quote(value)
	}
	return name + " " + Quote(value)
}

func pullRequestCommand(base string) string { return "gh pr create " + BaseOption(base) }
