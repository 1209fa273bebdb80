package screen

import (
	"cmp"
	"strings"

	"github.com/branchwise/branchwise/internal/dialogue/answer"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// heading gives text a capital, for the start of a line. The text is ours, and starts with an ASCII letter.
func heading(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

func boldTitle(w workflow.Name) string { return "**" + heading(w.Title()) + "**" }

// looksLike names a workflow after "looks like".
func looksLike(w workflow.Name) string { return cmp.Or(w.Describe().LooksLike, w.Title()) }

// sentence ends text with a full stop.
func sentence(text string) string {
	if text == "" || strings.HasSuffix(text, ".") {
		return text
	}
	return text + "."
}

var textLabels = map[string]string{
	answer.WordsKey: "team's words", answer.ServerKey: "note on the server", answer.NoteKey: "note",
}

// labelOf names the key of any correction, as it reads after "the".
func labelOf(key string) string {
	return cmp.Or(textLabels[key], strings.ToLower(vcsconfig.Describe(key).Label))
}

// shownValues shows a convention's values.
func shownValues(values []string) string {
	shown := make([]string, len(values))
	for i, value := range values {
		shown[i] = phrase.OneLine(value, phrase.MaxEcho)
	}
	return cmp.Or(phrase.FirstCodes(shown, "and"), "none")
}

// shownText shows the team's words or a note whole.
func shownText(key string, values []string) string {
	return "The " + labelOf(key) + ": " + phrase.ShortCode(strings.Join(values, " "), vcsconfig.MaxDetails)
}

// shownCorrection shows any correction in a few words.
func shownCorrection(c answer.Correction) string {
	if answer.IsText(c.Key) {
		return phrase.Echo(strings.Join(c.Values, " "))
	}
	return phrase.Echo(c.Key + " " + cmp.Or(strings.Join(c.Values, ", "), "none"))
}
