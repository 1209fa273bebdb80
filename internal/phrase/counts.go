package phrase

import (
	"fmt"
	"strings"
)

// Plural picks the word that goes with n.
func Plural(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// Counted is "1 commit" or "3 commits".
func Counted(n int, noun string) string { return fmt.Sprintf("%d %s", n, Plural(n, noun, noun+"s")) }

// List is "a, b and c", with the given conjunction.
func List(items []string, conjunction string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " " + conjunction + " " + items[len(items)-1]
}

// Codes puts each text in a code span.
func Codes[S ~string](texts []S) []string {
	spans := make([]string, len(texts))
	for i, text := range texts {
		spans[i] = Code(string(text))
	}
	return spans
}

// FirstCodes lists the first few texts in code spans, and counts the rest.
func FirstCodes(texts []string, conjunction string) string {
	const shown = 8
	if len(texts) > shown {
		return List(append(Codes(texts[:shown]), fmt.Sprintf("%d more", len(texts)-shown)), conjunction)
	}
	return List(Codes(texts), conjunction)
}
