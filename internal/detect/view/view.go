// Package view shows a detection in a terminal.
package view

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"charm.land/lipgloss/v2"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/phrase"
)

var (
	bold  = lipgloss.NewStyle().Bold(true)
	faint = lipgloss.NewStyle().Faint(true)
	sure  = bold.Foreground(lipgloss.Green)
	wary  = bold.Foreground(lipgloss.Yellow)
)

// Write prints a result, in colour where w is a terminal and NO_COLOR is not set.
func Write(w io.Writer, name string, r detect.Result) error {
	var page strings.Builder
	section := func(title string, lines []string) {
		if len(lines) > 0 {
			fmt.Fprintf(&page, "\n%s\n  %s\n", bold.Render(title), strings.Join(lines, "\n  "))
		}
	}
	fmt.Fprintln(&page, headline(harmless(name), r))
	if r.Fit.Total > 0 {
		pulls := phrase.Counted(r.Fit.Total, "pull request")
		fmt.Fprintf(&page, "The rules below fit %d of the last %s.\n", r.Fit.Count, pulls)
	}
	section("Warnings", bullets(r.Warnings))
	if m := r.Migration; m != nil {
		section(fmt.Sprintf("It seems to have moved from %s to %s", m.From.Title(), m.To.Title()),
			bullets([]string{m.Before, m.Lately}))
	}
	if r.Confidence >= detect.Likely {
		section("Flow", flow(r.Flow))
	}
	section("Conventions", conventions(r.Reading))
	section("Close calls", bullets(questions(r.Questions)))
	section("Written rules that history contradicts", bullets(findings(r.Findings)))
	section("Evidence", bullets(r.Evidence))
	section("Against it", bullets(r.Doubts))
	if !r.Fresh {
		section("Candidates", candidates(r.Candidates))
	}
	fmt.Fprintf(&page, "\n%s\n", faint.Render("This is a hint. Confirm or correct it with `bot init`."))
	_, err := lipgloss.Fprint(w, page.String())
	return err
}

func headline(name string, r detect.Result) string {
	switch {
	case r.Confidence >= detect.Confident:
		return fmt.Sprintf("%s looks like %s (%s confident).", name, sure.Render(r.Best().Title()),
			percent(r.Confidence))
	case r.Confidence >= detect.Likely:
		return fmt.Sprintf("The workflow of %s is unclear. It may be %s (%s confident).", name,
			wary.Render(r.Best().Title()), percent(r.Confidence))
	case r.Suggestion != "":
		return fmt.Sprintf("The workflow of %s is %s so far. %s is a good one to start with.", name,
			wary.Render("unclear"), r.Suggestion.Title())
	}
	return fmt.Sprintf("The workflow of %s is %s.", name, wary.Render("unclear"))
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

func bullets(sentences []string) (lines []string) {
	for _, sentence := range sentences {
		lines = append(lines, "- "+harmless(sentence))
	}
	return lines
}

func flow(steps []detect.Step) (lines []string) {
	for _, step := range steps {
		lines = append(lines, noted(harmless(step.From+" → "+step.To), step.Label))
	}
	return lines
}

func conventions(r detect.Reading) (lines []string) {
	entries, width := r.Conventions.Entries(), 0
	for _, entry := range entries {
		width = max(width, len(entry.Label))
	}
	for _, entry := range entries {
		var notes []string
		if s, ok := r.Support[entry.Key]; ok {
			notes = append(notes, fmt.Sprintf("%d of %d %s", s.Count, s.Total, s.Of))
		}
		if source, ok := r.Sources[entry.Key]; ok {
			notes = append(notes, harmless(place(source)))
		}
		values := harmless(strings.Join(entry.Values, ", "))
		lines = append(lines, noted(fmt.Sprintf("%-*s  %s", width, entry.Label, values), strings.Join(notes, "; ")))
	}
	return lines
}

func questions(open []detect.Question) (lines []string) {
	for _, question := range open {
		lines = append(lines, question.Key+": "+phrase.List(question.Choices, "or"))
	}
	return lines
}

func place(source detect.Source) string {
	switch {
	case source.Path == "":
		return "a setting on GitHub"
	case source.Line == 0:
		return source.Path
	}
	return fmt.Sprintf("%s:%d", source.Path, source.Line)
}

func findings(found []detect.Finding) (lines []string) {
	for _, f := range found {
		lines = append(lines, fmt.Sprintf("%s %s. %s.", place(f.Source), f.Claim(), f.Practised))
	}
	return lines
}

func candidates(ranked []detect.Candidate) (lines []string) {
	for _, c := range ranked {
		if c.Confidence > 0 {
			lines = append(lines, fmt.Sprintf("%4s  %s", percent(c.Confidence), c.Workflow.Title()))
		}
	}
	return lines
}

func noted(text, note string) string {
	if note == "" {
		return text
	}
	return text + "  " + faint.Render("("+note+")")
}

// harmless replaces what could move the cursor or reorder a line.
func harmless(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
