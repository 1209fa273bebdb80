// Package screen makes what a maintainer sees at each step of the dialogue, and says what each box does.
// It changes nothing.
package screen

import (
	"fmt"
	"slices"

	"github.com/branchwise/branchwise/internal/dialogue/command"
	"github.com/branchwise/branchwise/internal/dialogue/drift"
	"github.com/branchwise/branchwise/internal/dialogue/immutable"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// Step is a kind of screen.
type Step string

// The steps of the dialogue.
const (
	Proposal       Step = "proposal"
	Menu           Step = "menu"
	Team           Step = "team"
	Releases       Step = "releases"
	Tests          Step = "tests"
	Versions       Step = "versions"
	Recommendation Step = "recommendation"
	Migration      Step = "migration"
	Transition     Step = "transition"      // which workflow is the team moving to?
	TransitionFrom Step = "transition-from" // and from which?
	Complex        Step = "complex"
	Exceptions     Step = "exceptions"
	Checkout       Step = "checkout"
	Systems        Step = "systems"
	OtherSystem    Step = "other-system"
	Prototype      Step = "prototype"
	Describe       Step = "describe"
	DescribeSystem Step = "describe-system"
	Known          Step = "known"
	Drift          Step = "drift"
	Detecting      Step = "detecting"
	Done           Step = "done"
	Rules          Step = "rules"      // which rule is wrong?
	MoreRules      Step = "more-rules" // which rule is missing?
	Rule           Step = "rule"       // what should one rule say?
	Position       Step = "position"   // where does a new environment go?
	Clarify        Step = "clarify"    // what did a command's words mean?
	Update         Step = "update"     // should the stored branches follow the repository?
	CloseCall      Step = "close-call" // which value of an uncertain rule is right?
	Review         Step = "review"     // do the rules still hold beside new words?
	Earlier        Step = "earlier"    // does what was said of an earlier answer still hold?
)

// Screen is everything needed to show a screen again, and so to understand a
// tick that was made on it after others have taken its place. It is stored as JSON.
type Screen struct {
	Turn     int     `json:"turn"`
	Step     Step    `json:"step"`
	Trail    []Step  `json:"trail,omitempty"` // the way back
	Proposal int     `json:"proposal,omitempty"`
	Subject  string  `json:"subject,omitempty"` // the edition of the config that stood
	Profile  profile `json:"profile,omitempty"`
	Company  bool    `json:"company,omitempty"` // Git runs on a company server
	Hosted   bool    `json:"hosted,omitempty"`  // it does not
	Notice   Notice  `json:"notice,omitempty"`

	Problem  string           `json:"problem,omitempty"`  // why the history could not be read
	Rejected []workflow.Name  `json:"rejected,omitempty"` // the workflows that the person said no to on the way
	Switched bool             `json:"switched,omitempty"` // the person said that the stored answer is out of date
	Key      string           `json:"key,omitempty"`      // the convention that the screen is about
	Picked   string           `json:"picked,omitempty"`   // the workflow or environment ticked on the screen before
	Passed   []string         `json:"passed,omitempty"`   // the conventions whose questions the person left open
	Unclear  *command.Command `json:"unclear,omitempty"`  // the command that Clarify is about
	Changes  drift.Changes    `json:"changes,omitempty"`  // what Update offers
	Override drift.Override   `json:"override,omitzero"`  // or the rule that it doubts
	// Declined are those of Rejected that the last "no" added. Going back past it takes them back.
	Declined []workflow.Name `json:"declined,omitempty"`
	// Listed are the rules that Review showed first. A dropped one keeps its row, so that no other slides
	// under a second click.
	Listed vcsconfig.Conventions `json:"listed,omitzero"`
	// TextLeftOut makes the summary say that the text under a command was not stored.
	TextLeftOut bool `json:"text_left_out,omitempty"`

	// Checksum ties the token to what was shown, so that it means nothing to another dialogue.
	Checksum string `json:"seal"`
}

// Notice is a remark at the top of a screen.
type Notice string

// The notices.
const (
	SeveralTicks  Notice = "several-ticks"
	StaleTick     Notice = "stale-tick"
	UnknownTick   Notice = "unknown-tick"
	UnreadHistory Notice = "unread-history"
)

var notices = map[Notice]string{
	SeveralTicks: "More than one box was ticked, so that edit stored nothing. Please tick just one.",
	StaleTick: "That tick was made on a version of this issue that is out of date or was edited, " +
		"so it stored nothing. Please tick again.",
	UnreadHistory: "The history could not be read, so there is no new proposal.",
	UnknownTick:   "The ticked box is not one of the choices, so it stored nothing. Please tick one of these.",
}

// Token names the screen in the body.
func (c Screen) Token() string { return fmt.Sprintf("%d.%s.%s", c.Turn, c.Step, c.Checksum) }

// Forward is the screen that follows. Coming round to an earlier step shortens the way back.
func (c Screen) Forward(step Step) Screen {
	c.Trail = slices.Concat(c.Trail, []Step{c.Step})
	if i := slices.Index(c.Trail, step); i >= 0 {
		c.Trail = c.Trail[:i]
	}
	if step == Systems {
		c.Company, c.Hosted = false, false
	}
	if len(c.Trail) == 0 {
		c.Rejected, c.Declined = nil, nil
	}
	c.Step, c.Notice, c.Problem = step, "", ""
	return c
}

// AsksForWords reports whether only a description answers the screen.
func (c Screen) AsksForWords() bool { return c.is(Describe, DescribeSystem, Exceptions) }

func (c Screen) is(steps ...Step) bool { return slices.Contains(steps, c.Step) }

// rejecting notes that the person said no to these workflows.
func (c Screen) rejecting(names ...workflow.Name) Screen {
	c.Declined = immutable.Except(names, c.Rejected...)
	c.Rejected = slices.Concat(c.Rejected, c.Declined)
	return c
}

// switching notes that the person said that the stored answer is out of date.
func (c Screen) switching() Screen {
	c.Switched = true
	return c
}
