package vcsconfig

import (
	"fmt"
	"time"

	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/workflow"
)

// The notes that the dialogue leaves in a config.
const (
	CompanyServerNote = "Git runs on a company server."
	PrototypeNote     = "A prototype or a one-off."
	LastingNote       = "A lasting project."
)

// TransitionNote is the note on a move that is under way. Where it started may not be known.
func TransitionNote(from, to workflow.Name) string {
	if from == "" {
		return fmt.Sprintf("In transition to %s. New work follows it.", to.Title())
	}
	return fmt.Sprintf("In transition from %s to %s. New work follows %[2]s.", from.Title(), to.Title())
}

// Texts gives the team's words and then the notes, as sentences of inline Markdown.
func (c Config) Texts() (texts []string) {
	if c.Details != "" {
		texts = append(texts, "The team's own words come first, over any other rule here: "+
			phrase.ShortCode(c.Details, MaxDetails))
		if c.IsUncertain(DetailsKey) {
			texts[0] += " They were given for an earlier answer, so ask the user where they go against a rule."
		}
	}
	for _, note := range c.Notes {
		texts = append(texts, "Note: "+phrase.ShortCode(note, maxEvidence))
	}
	return texts
}

// Title names an answer as it reads in the middle of a sentence.
func (c Config) Title() string {
	if c.Type != Git {
		return c.Type.Title()
	}
	if c.Workflow == workflow.None {
		return "no set workflow"
	}
	return c.Workflow.Title()
}

// Gist is an answer in a few words.
func (c Config) Gist() string {
	return c.Title() + with(", with work landing on %s", phrase.OneLine(c.Conventions.WorkBranch, phrase.MaxEcho))
}

// Credit says who confirmed a config and when, as the end of a sentence.
func (c Config) Credit() string {
	if c.InheritedFrom != "" {
		return ", inherited from the default of " + phrase.Echo(c.InheritedFrom)
	}
	credit := with(" by %s", phrase.OneLine(c.ConfirmedBy, phrase.MaxEcho))
	if !c.ConfirmedAt.IsZero() {
		credit += " on " + c.ConfirmedAt.UTC().Format(time.DateOnly)
	}
	if credit == "" {
		return ""
	}
	return ", confirmed" + credit
}
