package gitnames

import (
	"regexp"
	"strings"
	"sync"
)

// NamesBackport reports whether a branch's name or a title has a word for a backport anywhere in it.
func NamesBackport(text string) bool {
	return containsAny(strings.ToLower(text), "backport", "cherry-pick", "cherry pick", "mergify/bp/")
}

// CherryPicked reports whether a message has the line that `git cherry-pick -x` adds.
func CherryPicked(message string) bool {
	return strings.Contains(message, "(cherry picked from commit ")
}

// botBackport matches the names that bots give: backport-12-to-1.4, backport/12/stable33, mergify/bp/1.4/pr-12.
var botBackport = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(auto-)?(backport|cherry-pick)[-/](of-pr-|backport-|pr-)?\d+(-to-|-on-|/)|` +
		`^(patchback|mergify)/|^backport/[^/]+/pr-\d+$`)
})

// NamedByBackportBot reports whether a backport bot chose a branch's name.
func NamedByBackportBot(branch string) bool { return botBackport().MatchString(branch) }

var (
	revertTrailer = anyOf(`(?m)^This reverts commit [0-9a-f]{7,}`)
	revertButton  = anyOf(`^revert-\d+-`)
)

// Reverts reports whether a message has the line that `git revert` adds.
func Reverts(message string) bool { return revertTrailer().MatchString(message) }

// NamedByRevertButton reports whether GitHub's Revert button chose a branch's name.
func NamedByRevertButton(branch string) bool { return revertButton().MatchString(branch) }
