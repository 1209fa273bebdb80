package gitnames

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// wordsOf lists the runs of letters in a name, in lower case.
func wordsOf(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
}

// FirstWord is the first run of letters in a name or a title, in lower case.
func FirstWord(text string) string {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		return strings.ToLower(word)
	}
	return ""
}

// hasAny reports whether one of the words is wanted.
func hasAny(words, wanted []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}

func containsAny(text string, marks ...string) bool {
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(text, mark) })
}

func endsInAny(text string, endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(text, ending) })
}

// anyOf matches any of the patterns in any letter case. It compiles on first use,
// to keep the program's start quick.
func anyOf(patterns ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?i)" + strings.Join(patterns, "|")) })
}
