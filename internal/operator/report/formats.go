package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/attention"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// A format is a list of the names of cells.
var (
	rowColumns     = []string{"repository", "status", "detected", "confidence", "confirmed", "issue"}
	guardColumns   = []string{"checked", "caught", "moved", "accepted"}
	findingColumns = []string{"attention", "reasons", "links"}
	adviceColumns  = []string{"commits", "last_active", "kind", "harm", "next_step"}
)

// Table writes aligned columns for a terminal, with the long reason last, and then what to do.
func Table(out io.Writer, rows []Row) error {
	err := writeTable(out, slices.Concat(rowColumns, guardColumns, []string{"reason"}), rows)
	return cmp.Or(err, adviceFor(entriesOf(rows)).write(out))
}

// CSV writes cells that a spreadsheet leaves as they are.
func CSV(out io.Writer, rows []Row) error {
	columns := slices.Concat(rowColumns, []string{"reason"}, guardColumns, findingColumns, adviceColumns)
	return writeCSV(out, columns, rows)
}

// EntryTable is Table for a scan.
func EntryTable(out io.Writer, entries []Entry) error {
	err := writeTable(out, []string{"repository", "status", "workflow", "work branch", "wrong base", "note"}, entries)
	return cmp.Or(err, adviceFor(entries).write(out))
}

// EntryCSV is CSV for a scan, with a column for each convention.
func EntryCSV(out io.Writer, entries []Entry) error {
	columns := slices.Concat([]string{"repository", "status", "note"}, findingColumns,
		[]string{"wrong_bases", "pulls_checked", "workflow", "source", "confidence"}, vcsconfig.Keys(), adviceColumns)
	return writeCSV(out, columns, entries)
}

func (r Row) cells() cells {
	c, g := r.entry.findingCells(), r.Guard
	c["repository"], c["status"], c["reason"] = r.Repository, r.Status, r.Reason
	c["detected"], c["confidence"] = r.Detected, cellIf(r.Detected != "", "%.2f", r.Confidence)
	c["confirmed"], c["issue"] = r.Confirmed, cellIf(r.Issue != 0, "%d", r.Issue)
	for i, count := range []int64{g.Checked, g.Caught, g.Moved, g.Accepted} {
		c[guardColumns[i]] = cellIf(g.Checked > 0, "%d", count)
	}
	return c
}

func (e Entry) cells() cells {
	c, config, a := e.findingCells(), e.config(), e.Attention
	c["repository"], c["status"], c["note"] = e.Repository, e.Status, e.Note
	c["workflow"], c["work branch"] = string(config.Workflow), config.Conventions.WorkBranch
	if e.Answer != nil {
		c["source"] = "answer"
	} else if e.Workflow != "" {
		c["source"], c["confidence"] = "detected", fmt.Sprintf("%.2f", e.Confidence)
	}
	if c["wrong base"] = e.wrongBases(); a.PullsChecked > 0 {
		c["wrong_bases"], c["pulls_checked"] = fmt.Sprint(a.WrongBases), fmt.Sprint(a.PullsChecked)
	}
	for _, key := range vcsconfig.Keys() {
		c[key] = strings.Join(config.Conventions.Get(key), " ")
	}
	return c
}

// findingCells give the advice for the weightiest finding alone.
func (e Entry) findingCells() cells {
	var sentences, links []string
	for _, reason := range e.Attention.Reasons {
		sentences, links = append(sentences, reason.Sentence), append(links, e.links(reason)...)
	}
	first, commits := append(slices.Clip(e.Attention.Reasons), attention.Reason{})[0], e.Attention.Activity.Commits
	return cells{
		"attention": cellIf(e.Workflow != "", "%d", e.Attention.Score),
		"reasons":   strings.Join(sentences, " "), "links": strings.Join(links, " "),
		"commits": cellIf(commits > 0, "%d", commits), "last_active": e.lastActive(),
		"kind": string(first.Kind), "harm": first.Harm, "next_step": first.NextStep,
	}
}

func (e Entry) wrongBases() string {
	return cellIf(e.Attention.PullsChecked > 0, "%d of %d", e.Attention.WrongBases, e.Attention.PullsChecked)
}
