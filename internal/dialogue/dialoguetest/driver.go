package dialoguetest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/dialogue"
	"github.com/branchwise/branchwise/internal/dialogue/command"
	"github.com/branchwise/branchwise/internal/dialogue/screen"
)

// Start is when a Driver's clock begins.
var Start = time.Date(2027, 1, 4, 10, 30, 0, 0, time.UTC)

// Driver plays a maintainer. Each of its events comes a minute after the last.
type Driver struct {
	dialogue.State
	Outcome dialogue.Outcome // of the last event
	events  int
}

// Stamp stamps a new event.
func (d *Driver) Stamp() dialogue.Stamp {
	d.events++
	return dialogue.Stamp{ID: fmt.Sprint(d.events), By: "octocat", At: Start.Add(time.Duration(d.events) * time.Minute)}
}

// Deliver applies events in the given order.
func (d *Driver) Deliver(events ...dialogue.Event) *Driver {
	for _, event := range events {
		d.State, d.Outcome = d.Apply(event)
	}
	return d
}

// Detect delivers a detection.
func (d *Driver) Detect(r detect.Result) *Driver {
	return d.Deliver(dialogue.Detected{Stamp: d.Stamp(), Result: r})
}

// Ticked is an edit of the screen that is showing, not yet delivered.
func (d *Driver) Ticked(ids ...string) dialogue.Chose {
	return dialogue.Chose{Stamp: d.Stamp(), Screen: d.View().Screen, Options: ids}
}

// Tick ticks one box on each screen in turn. It panics if one is not on offer.
func (d *Driver) Tick(ids ...string) *Driver {
	for _, id := range ids {
		if !slices.Contains(d.Offered(), id) {
			panic(fmt.Sprintf("%s offers %v, not %s", d.View().Step, d.Offered(), id))
		}
		d.Deliver(d.Ticked(id))
	}
	return d
}

// Offered lists the ids of the options that are showing.
func (d *Driver) Offered() []string {
	var ids []string
	for _, option := range d.View().Options {
		ids = append(ids, option.ID)
	}
	return ids
}

// Text is what the screen says, apart from its options and its evidence.
func (d *Driver) Text() string {
	v := d.View()
	lines := slices.Concat([]string{v.Notice, v.Question}, v.Lines, v.Remarks)
	if v.Sheet != nil {
		lines = append(lines, v.Sheet.Told(screen.SourceName)...)
	}
	return strings.Join(lines, "\n")
}

// Typed is a command, not yet delivered. Every branch exists but "missing".
func (d *Driver) Typed(text string) dialogue.Commanded {
	typed, ok := command.Parse(text)
	if !ok {
		panic(text + " is not a command")
	}
	branches := map[string]bool{}
	for _, branch := range typed.Branches() {
		branches[branch] = branch != "missing"
	}
	return dialogue.Commanded{Stamp: d.Stamp(), Command: typed, Branches: branches}
}

// Say delivers a command.
func (d *Driver) Say(text string) *Driver { return d.Deliver(d.Typed(text)) }

// Close closes the issue.
func (d *Driver) Close() *Driver { return d.Deliver(dialogue.Closed{Stamp: d.Stamp()}) }

// Reopen reopens the issue.
func (d *Driver) Reopen() *Driver { return d.Deliver(dialogue.Reopened{Stamp: d.Stamp()}) }

// Proposed is a dialogue whose issue has just been opened on r.
func Proposed(r detect.Result) *Driver { return new(Driver).Detect(r) }
