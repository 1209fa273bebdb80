package where

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/branchwise/branchwise/internal/phrase"
)

// Report follows one change through the branches, or else lists what is due.
type Report struct {
	Change   *Commit  `json:"change,omitempty"`
	Branches []Branch `json:"branches,omitzero"`
	Due      []Gap    `json:"due,omitzero"`
}

// Report follows the change with this name. With no name, it lists what is due.
func (f Finder) Report(name string, now time.Time) (Report, error) {
	if strings.TrimSpace(name) == "" {
		gaps, err := f.due(now)
		return Report{Due: gaps}, err
	}
	return f.follow(strings.TrimSpace(name))
}

// Write prints the report for a person.
func (r Report) Write(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if r.Change != nil {
		fmt.Fprintf(w, "%.7s %s (%s)\n", r.Change.ID, r.Change.Title, r.Change.Date)
	} else if len(r.Due) == 0 {
		fmt.Fprintln(w, "Nothing can be due: this workflow has no branch that is merged back or upward.")
	}
	for _, b := range r.Branches {
		fmt.Fprintf(w, "  %s\t%s\n", phrase.OneLine(b.Name, longestText), b.detail())
	}
	for _, gap := range r.Due {
		gap.write(w)
	}
	return w.Flush()
}

func (b Branch) detail() string {
	detail := b.State
	if b.State == Copied {
		detail += fmt.Sprintf(" as %.7s", b.Commit)
	}
	if b.ReleasedIn != "" {
		detail += ", released in " + phrase.OneLine(b.ReleasedIn, longestText)
	}
	if b.RevertedBy != "" {
		detail += fmt.Sprintf(", reverted by %.7s", b.RevertedBy)
	}
	return strings.Join(append([]string{detail}, b.Next...), "\n\t")
}

func (g Gap) write(w io.Writer) {
	from, to := phrase.OneLine(g.From, longestText), phrase.OneLine(g.To, longestText)
	if len(g.Changes) == 0 {
		fmt.Fprintf(w, "Nothing from %s is due on %s.\n", from, to)
	} else {
		fmt.Fprintf(w, "%s lacks %s from %s:\n", to, phrase.Counted(len(g.Changes), "change"), from)
	}
	for _, c := range g.Changes {
		fmt.Fprintf(w, "  %.7s  %s  %s\n", c.ID, c.Date, c.Title)
	}
	var counted []string
	for _, kind := range []struct {
		count int
		name  string
	}{
		{g.Upkeep, "to versions or changelogs"}, {g.Outdated, "undone or outdated"},
		{g.Waiting, "too recent to be late"},
	} {
		if kind.count > 0 {
			counted = append(counted, phrase.Counted(kind.count, "change")+" "+kind.name)
		}
	}
	if len(counted) > 0 {
		fmt.Fprintf(w, "  Not listed: %s.\n", phrase.List(counted, "and"))
	}
	if len(g.Next) > 0 {
		fmt.Fprintf(w, "  Next: %s\n", strings.Join(g.Next, "\n        "))
	}
}
