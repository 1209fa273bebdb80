// Package phrase writes the parts of sentences in GitHub's Markdown: counts, lists, and outside text that stays text.
package phrase

import "strings"

// Code wraps text in a code span that it cannot break out of, where it makes
// no mention, reference, link or markup. Runs of white space become one space.
func Code(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	if text == "" {
		return ""
	}
	fence := Fence(text, 1)
	if text[0] == '`' || text[len(text)-1] == '`' {
		text = " " + text + " "
	}
	return fence + text + fence
}

// ShortCode is Code for outside text, of which it shows at most limit visible characters.
func ShortCode(text string, limit int) string { return Code(OneLine(text, limit)) }

// MaxEcho bounds the typed text that a sentence repeats.
const MaxEcho = 80

// Echo is Code for a name or a few words that a person typed.
func Echo(typed string) string { return ShortCode(typed, MaxEcho) }

// Fence returns at least atLeast backticks, and more than any run of them in text.
func Fence(text string, atLeast int) string {
	run := 0
	for _, r := range text {
		if r != '`' {
			run = 0
			continue
		}
		run++
		atLeast = max(atLeast, run+1)
	}
	return strings.Repeat("`", atLeast)
}
