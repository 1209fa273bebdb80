package report

import (
	"cmp"
	"io"
	"slices"
	"strconv"
)

var (
	columns      = []string{"repository", "status", "detected", "confidence", "confirmed", "issue", "reason"}
	guardColumns = []string{"checked", "caught", "moved", "accepted"}
)

func (r Row) cells() []string {
	return []string{
		r.Repository, r.Status, r.Detected, hundredths(r.Detected != "", r.Confidence), r.Confirmed,
		unlessZero(r.Issue), r.Reason,
	}
}

func (g Guard) cells() []string {
	cells := make([]string, len(guardColumns))
	for i, count := range []int64{g.Checked, g.Caught, g.Moved, g.Accepted} {
		if g.Checked > 0 {
			cells[i] = strconv.FormatInt(count, 10)
		}
	}
	return cells
}

// Table writes aligned columns for a terminal, with the long reason last, and then what to do.
func Table(out io.Writer, rows []Row) error {
	var lines [][]string
	for _, r := range rows {
		lines = append(lines, slices.Insert(r.cells(), len(columns)-1, r.Guard.cells()...))
	}
	err := writeTable(out, slices.Insert(slices.Clone(columns), len(columns)-1, guardColumns...), lines)
	return cmp.Or(err, adviceFor(entriesOf(rows)).write(out))
}

// CSV writes cells that a spreadsheet leaves as they are.
func CSV(out io.Writer, rows []Row) error {
	var lines [][]string
	for _, r := range rows {
		lines = append(lines, slices.Concat(r.cells(), r.Guard.cells(), r.entry.findingCells(), r.entry.adviceCells()))
	}
	findingColumns := []string{"attention", "reasons", "links"}
	return writeCSV(out, slices.Concat(columns, guardColumns, findingColumns, adviceColumns), lines)
}
