package vcsconfig

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestTitlesAreHeldToTheirShape(t *testing.T) {
	for shape, titles := range map[Shape]map[string]bool{
		"{scope}: {summary}":              {"net/http: retry": true, "a, b: retry": true, "Retry": false, "a:b": false},
		"{type}({scope}): {summary}":      {"fix(api)!: retry": true, "fix: retry": false},
		"{type}: {Summary}":               {"fix(api): Retry": true, "fix: retry": false},
		"[{ticket}] {summary}":            {"[AB-1] Retry": true, "AB-1: Retry": false, "Retry": true},
		"{type}: {summary} ({ticket})":    {"fix: a (AB-1)": true, "fix: a": true, "fix: AB-1 a": false, "A": false},
		"{type=🐛,:book:} {summary}":       {"⚠️ Drop it": true, ":bug: Retry": true, "Retry it": false},
		"[{type=FIX}] {scope}: {summary}": {"[IMP] mail: retry": true, "[mail] a: retry": false},
		"{summary}.":                      {"Retry.": true, "Retry": false},
	} {
		for title, want := range titles {
			fits, _ := shape.TitleTest()(title)
			assert.Equal(t, want, fits, "%s: %s", shape, title)
		}
	}
}

func TestAShapeLosesItsTicketWithTheMarksAroundIt(t *testing.T) {
	for shape, want := range map[Shape]Shape{
		"[{ticket}] {summary}": "{summary}", "{ticket} - {summary}": "{summary}", "a/b#{ticket} {summary}": "{summary}",
		"{type}({ticket}): {summary}": "{type}: {summary}", "{type}: {summary} (#{ticket})": "{type}: {summary}",
		"{type}: {ticket} {summary}": "{type}: {summary}", "[{ticket}][{scope}] {summary}": "[{scope}] {summary}",
		"(#{ticket}) {summary}": "{summary}", "{type}: [{ticket}] {summary}": "{type}: {summary}",
	} {
		assert.Equal(t, want, shape.WithoutTicket())
	}
}

func TestShapesAndLabelsAreSetAsPeopleTypeThem(t *testing.T) {
	var c Conventions
	require.NoError(t, c.Set("title", "format `[{ticket}] {summary}`"))
	require.NoError(t, c.Set("changelog_name", "{number}.{type=added, fixed}"))
	require.NoError(t, c.Set("required_labels", "`type: bug`, good first issue,"))
	assert.Equal(t, Conventions{
		TitleFormat: "[{ticket}] {summary}", ChangelogName: "{number}.{type=added, fixed}",
		RequiredLabels: []string{"type: bug", "good first issue"},
	}, c)
	for _, typed := range []string{"{scope}: ", "{a}: {summary}", "{summary}{summary}", "{{summary}", "a\n{summary}"} {
		assert.ErrorContains(t, c.Set("title_format", typed), "is not a title format", typed)
	}
	for _, typed := range []string{"news.md", "../{number}", "{scope}.md", "{type=../../a}"} {
		assert.ErrorContains(t, c.Set("changelog_name", typed), "cannot name a changelog file", typed)
	}
}

func TestEveryAcceptedFormatCanBeMatched(t *testing.T) {
	parts := rapid.SampledFrom([]string{
		"{type}", "{type=a,B,🐛}", "{scope}", "{ticket}", "{", "}", "(", ")", "[", "]", `\`, ": ", " ", "*", "#",
		"\xff",
	})
	rapid.Check(t, func(t *rapid.T) {
		format := SummarySlot
		for _, part := range rapid.SliceOfN(parts, 0, 6).Draw(t, "parts") {
			if rapid.Bool().Draw(t, "before") {
				format = part + format
			} else {
				format += part
			}
		}
		if _, err := titleFormat(format); err == nil {
			Shape(format).TitleTest()("a title")
			require.Contains(t, Shape(format).WithoutTicket(), SummarySlot)
		}
	})
}
