package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// EntryTable writes aligned columns for a terminal, and then what to do.
func EntryTable(out io.Writer, entries []Entry) error {
	var rows [][]string
	for _, e := range entries {
		config := e.config()
		rows = append(rows, []string{
			e.Repository, e.Status, string(config.Workflow), config.Conventions.WorkBranch, e.wrongBases(), e.Note,
		})
	}
	err := writeTable(out, []string{"repository", "status", "workflow", "work branch", "wrong base", "note"}, rows)
	return cmp.Or(err, adviceFor(entries).write(out))
}

// wrongBases is empty where no pull request was checked.
func (e Entry) wrongBases() string {
	if e.Attention.PullsChecked == 0 {
		return ""
	}
	return fmt.Sprintf("%d of %d", e.Attention.WrongBases, e.Attention.PullsChecked)
}

// EntryCSV writes a column for each convention, in cells that a spreadsheet leaves as they are.
func EntryCSV(out io.Writer, entries []Entry) error {
	keys := vcsconfig.Keys()
	var rows [][]string
	for _, e := range entries {
		config, a := e.config(), e.Attention
		var wrong, source string
		if e.Workflow != "" {
			source = "detected"
		}
		if e.Answer != nil {
			source = "answer"
		}
		if a.PullsChecked > 0 {
			wrong = strconv.Itoa(a.WrongBases)
		}
		cells := slices.Concat([]string{e.Repository, e.Status, e.Note}, e.findingCells(), []string{
			wrong, unlessZero(a.PullsChecked), string(config.Workflow), source,
			hundredths(source == "detected", e.Confidence),
		})
		for _, key := range keys {
			cells = append(cells, strings.Join(config.Conventions.Get(key), " "))
		}
		rows = append(rows, append(cells, e.adviceCells()...))
	}
	return writeCSV(out, slices.Concat([]string{
		"repository", "status", "note", "attention", "reasons", "links", "wrong_bases", "pulls_checked",
		"workflow", "source", "confidence",
	}, keys, adviceColumns), rows)
}
