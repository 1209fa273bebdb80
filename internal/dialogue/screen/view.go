package screen

import (
	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/dialogue/answer"
	"github.com/branchwise/branchwise/internal/dialogue/command"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// View is a screen as both faces show it. Its text is inline Markdown in which
// all outside text sits in code spans.
type View struct {
	Screen string // the token that a tick names
	Step   Step
	Notice string
	// Introduction says who is asking and why, where this is the first that a maintainer sees of Branchwise.
	Introduction string
	Question     string
	Lines        []string // short paragraphs to read before choosing
	Options      []Option // the likely answer first, and the way back last
	Prompt       *Prompt
	Remarks      []string // short paragraphs that can wait until after the options
	Sheet        *Sheet
	Detection    detect.Result // whose evidence, findings and fit are shown
	Notes        []string      // warnings that can wait with the evidence
	Unsure       bool          // the evidence and doubts matter too much to be folded away
}

// Option is one choice on a screen.
type Option struct {
	ID    string
	Label string
	Hint  string

	Offer    *answer.Offer                                   // the answer that it stores,
	Corrects func(vcsconfig.Conventions) []answer.Correction // or its corrections to the conventions in view
	Combines bool                                            // it may be ticked together with others like it
	Opposite string                                          // the id of one that it may not be ticked with
	Plans    []string                                        // branches that it names, which are still to be created
	Next     Screen                                          // where it leads
}

// The options that a face may treat in its own way.
const (
	OptionBack        = "back"
	OptionPullRequest = "pull-request" // left out where none can be opened
)

// Stores reports whether choosing the option changes what is stored.
func (o Option) Stores() bool { return o.Offer != nil || o.Corrects != nil }

// Text is the label with its hint.
func (o Option) Text() string {
	if o.Hint == "" {
		return o.Label
	}
	return o.Label + " (" + o.Hint + ")"
}

func (o Option) hinted(hint string) Option {
	o.Hint = hint
	return o
}

func (o Option) combining() Option {
	o.Combines = true
	return o
}

func leads(id, label string, next Screen) Option { return Option{ID: id, Label: label, Next: next} }

func stores(id, label string, offer answer.Offer) Option {
	return Option{ID: id, Label: label, Offer: &offer}
}

func corrects(id, label string, next Screen, corrections ...answer.Correction) Option {
	option := leads(id, label, next)
	option.Corrects = func(vcsconfig.Conventions) []answer.Correction { return corrections }
	return option
}

// sets is an option that gives a key these values, or none.
func sets(id, label string, next Screen, key string, values ...string) Option {
	return corrects(id, label, next, answer.Correction{Key: key, Values: values})
}

// Prompt asks for free text, which becomes the Text of its Command.
type Prompt struct {
	Command  command.Command
	Example  string
	Optional bool // the screen's options answer its question too
}
