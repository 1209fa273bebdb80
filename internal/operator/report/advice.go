package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/branchwise/branchwise/internal/attention"
	"github.com/branchwise/branchwise/internal/phrase"
)

// namedFirst is how many repositories a reader is sent to first.
const namedFirst = 5

// advice is what a reader should do, and where.
type advice struct {
	Needy  []Entry // those with a finding, the most at stake first
	Groups []group
}

// group is one kind of finding. Its entries have only their reasons of that kind.
type group struct {
	attention.Description
	Entries []Entry
}

// adviceFor takes entries in the order of ByAttention.
func adviceFor(entries []Entry) (a advice) {
	for _, e := range entries {
		if len(e.Attention.Reasons) > 0 {
			a.Needy = append(a.Needy, e)
		}
	}
	for kind, description := range attention.Kinds {
		g := group{Description: description}
		for _, e := range a.Needy {
			e.Attention.Reasons = slices.DeleteFunc(slices.Clone(e.Attention.Reasons),
				func(r attention.Reason) bool { return r.Kind != kind })
			if len(e.Attention.Reasons) > 0 {
				g.Entries = append(g.Entries, e)
			}
		}
		if len(g.Entries) > 0 {
			a.Groups = append(a.Groups, g)
		}
	}
	slices.SortFunc(a.Groups, func(x, y group) int {
		return cmp.Or(y.Weight-x.Weight, strings.Compare(x.Task, y.Task))
	})
	return a
}

// First are the repositories to start with.
func (a advice) First() []Entry { return a.Needy[:min(len(a.Needy), namedFirst)] }

// write follows a table in a terminal. The repositories to start with come last, where the eye ends up.
func (a advice) write(out io.Writer) error {
	if len(a.Needy) == 0 {
		return nil
	}
	var text strings.Builder
	for _, g := range a.Groups {
		fmt.Fprintf(&text, "\n%s (%d)\n%s\nNext step: %s\n", g.Task, len(g.Entries), g.Harm, g.NextStep)
		for _, e := range g.Entries {
			for _, reason := range e.Attention.Reasons {
				fmt.Fprintf(&text, "  %s\n", printable(e.Repository+": "+reason.Sentence))
				for _, link := range e.links(reason) {
					fmt.Fprintf(&text, "    %s\n", printable(link))
				}
			}
		}
	}
	if _, err := fmt.Fprintf(out, "\nNEED ATTENTION\n%s\n", &text); err != nil {
		return err
	}
	var rows []cells
	for _, e := range a.First() {
		rows = append(rows, cells{"start with": e.Repository, "activity": e.Activity(), "to do": e.Task()})
	}
	return writeTable(out, []string{"start with", "activity", "to do"}, rows)
}

// Task names the remedy for the weightiest finding. There must be one.
func (e Entry) Task() string { return attention.Kinds[e.Attention.Reasons[0].Kind].Task }

// Activity says why a repository ranks where it does.
func (e Entry) Activity() string {
	if commits := e.Attention.Activity.Commits; commits > 0 {
		return phrase.Counted(commits, "commit") + " in the 90 days to " + e.lastActive()
	}
	return "last active " + cmp.Or(e.lastActive(), "at an unknown time")
}

func (e Entry) lastActive() string {
	at := e.Attention.Activity.LastAt
	return cellIf(!at.IsZero(), "%s", at.UTC().Format(time.DateOnly))
}

// links are empty for a repository with no web address.
func (e Entry) links(reason attention.Reason) (addresses []string) {
	for _, link := range reason.Links {
		if e.URL != "" {
			addresses = append(addresses, e.URL+"/"+link.Path)
		}
	}
	return addresses
}
