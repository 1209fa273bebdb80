package report

import (
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"
)

// printable keeps text on one line, and takes out what could move a cursor or reorder the line.
func printable(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
	}), " ")
}

// cells are the texts of one row, by the names of their columns.
type cells map[string]string

func (c cells) cells() cells { return c }

type row interface{ cells() cells }

// grid gives the printable text of each row in each column.
func grid[R row](columns []string, rows []R) [][]string {
	lines := make([][]string, len(rows))
	for i := range rows {
		cells := rows[i].cells()
		for _, column := range columns {
			lines[i] = append(lines[i], printable(cells[column]))
		}
	}
	return lines
}

// cellIf is empty for a value that is not known.
func cellIf(known bool, format string, values ...any) string {
	if !known {
		return ""
	}
	return fmt.Sprintf(format, values...)
}

// writeTable leaves out the columns that are empty in every row.
func writeTable[R row](out io.Writer, columns []string, of []R) error {
	rows := grid(columns, of)
	var aligned strings.Builder
	table := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	filled := make([]bool, len(columns))
	for i := range columns {
		filled[i] = len(rows) == 0 || slices.ContainsFunc(rows, func(cells []string) bool { return cells[i] != "" })
	}
	headings := strings.Split(strings.ToUpper(strings.Join(columns, "\t")), "\t")
	for _, cells := range append([][]string{headings}, rows...) {
		for i, cell := range cells {
			if filled[i] {
				fmt.Fprint(table, cell, "\t")
			}
		}
		fmt.Fprintln(table)
	}
	_ = table.Flush() // a builder takes every write
	for line := range strings.Lines(aligned.String()) {
		if _, err := fmt.Fprintln(out, strings.TrimRight(line, " \n")); err != nil {
			return err
		}
	}
	return nil
}

var (
	// Where lists are separated by semicolons, a spreadsheet starts a new cell at each.
	startOfFormula = regexp.MustCompile(`(^|;)([\s"]*[=+\-@＝＋－＠])`)
	// A spreadsheet would show the branch 4.10 as 4.1, and 1-2 as a date.
	numberOrDate  = regexp.MustCompile(`^\d[\d.,:/\-eE%]*$`)
	numberColumns = []string{
		"confidence", "issue", "attention", "wrong_bases", "pulls_checked", "checked", "caught", "moved", "accepted",
		"commits", "last_active",
	}
)

// writeCSV puts an apostrophe before any text that a spreadsheet would take for something else.
func writeCSV[R row](out io.Writer, columns []string, of []R) error {
	rows := grid(columns, of)
	for _, cells := range rows {
		for i, cell := range cells {
			cells[i] = startOfFormula.ReplaceAllString(cell, "$1'$2")
			if numberOrDate.MatchString(cells[i]) && !slices.Contains(numberColumns, columns[i]) {
				cells[i] = "'" + cells[i]
			}
		}
	}
	return csv.NewWriter(out).WriteAll(append([][]string{columns}, rows...))
}
