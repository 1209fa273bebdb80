package vcsconfig

import (
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/branchwise/branchwise/internal/phrase"
)

// Limits on what a config holds, in characters or items.
const (
	MaxDetails  = 2000
	maxName     = 255
	maxPattern  = 100
	maxListed   = 30
	maxEvidence = 500
)

// CheckBranchName refuses what Git refuses, and names too long or invisible to review.
func CheckBranchName(name string) error {
	if utf8.RuneCountInString(name) > maxName {
		return fmt.Errorf("a branch name has at most %d characters", maxName)
	}
	// Outside refs/heads, since a leading dash is legal in a ref and only awkward in a command.
	ref := plumbing.ReferenceName("refs/any/" + name)
	if ref.Validate() != nil || !phrase.Visible(name) || strings.ContainsFunc(name, unicode.IsSpace) {
		return fmt.Errorf("%s is not a branch name: give one such as `main`, with no spaces and none of `~^:?*[\\`",
			quote(name))
	}
	return nil
}

func branchName(typed string) (string, error) { return typed, CheckBranchName(typed) }

func branchPrefix(typed string) (string, error) {
	prefix := strings.TrimRight(typed, "*")
	if last, _ := utf8.DecodeLastRuneInString(prefix); unicode.IsLetter(last) || unicode.IsDigit(last) {
		prefix += "/"
	}
	if prefix == "" || prefix[0] == '-' || len(prefix) > maxPattern || CheckBranchName(prefix+"x") != nil {
		return "", fmt.Errorf("%s cannot start a branch name: write a prefix like `feature/`", quote(typed))
	}
	return prefix, nil
}

func ticketPattern(typed string) (string, error) {
	if _, err := regexp.Compile(typed); err != nil || !shortLine(typed) {
		return "", fmt.Errorf("%s is not a regular expression of at most %d characters: write one like `PROJ-[0-9]+`",
			quote(typed), maxPattern)
	}
	return typed, nil
}

func shortText(typed string) (string, error) {
	if !shortLine(typed) {
		return "", fmt.Errorf("give one line of at most %d characters", maxPattern)
	}
	return typed, nil
}

// nameShape takes a branch name with one * at most. It reads "hotfix/" as "hotfix/*".
func nameShape(typed string) (string, error) {
	name := typed
	if strings.TrimRight(name, "/-_") != name && !strings.Contains(name, "*") {
		name += "*"
	}
	if name == "*" || strings.HasPrefix(name, "-") || len(name) > maxPattern ||
		CheckBranchName(strings.Replace(name, "*", "x", 1)) != nil {
		return "", fmt.Errorf("%s cannot name a branch: write a name like `hotfix/*`, with one `*` at most",
			quote(typed))
	}
	return name, nil
}

var typeWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\pL[\pL\d_-]{0,29}$`) })

func commitType(typed string) (string, error) {
	if word := strings.TrimSuffix(typed, ":"); typeWord().MatchString(word) {
		return word, nil
	}
	return "", fmt.Errorf("%s is not a commit type: write a word like `feat`", quote(typed))
}

// projectPath takes a file or folder inside the project, in either kind of slashes.
func projectPath(typed string) (string, error) {
	name := strings.TrimPrefix(strings.ReplaceAll(typed, `\`, "/"), "./")
	if !fs.ValidPath(strings.TrimSuffix(name, "/")) || !shortLine(name) || strings.ContainsAny(name[:1], "~$") {
		return "", fmt.Errorf("%s is not a path from the top of the project: write one like `changes/`", quote(typed))
	}
	return name, nil
}

func shortLine(text string) bool {
	return text == phrase.Paragraphs(text, maxPattern) && phrase.Visible(text)
}

// quote shows what a person typed inside a message.
func quote(typed string) string {
	if shown := phrase.ShortCode(typed, 60); shown != "" {
		return shown
	}
	return "an empty value"
}
