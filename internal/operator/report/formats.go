package report

import (
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
)

var columns = []string{"repository", "status", "detected", "confidence", "confirmed", "issue", "reason"}

func (r Row) cells() []string {
	var confidence, issue string
	if r.Detected != "" {
		confidence = strconv.FormatFloat(r.Confidence, 'f', 2, 64)
	}
	if r.Issue != 0 {
		issue = strconv.FormatInt(r.Issue, 10)
	}
	oneLine := strings.Join(strings.FieldsFunc(r.Reason, unicode.IsControl), " ")
	return []string{r.Repository, r.Status, r.Detected, confidence, r.Confirmed, issue, oneLine}
}

// Table writes aligned columns for a terminal.
func Table(out io.Writer, rows []Row) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, strings.ToUpper(strings.Join(columns, "\t")))
	for _, row := range rows {
		fmt.Fprintln(table, strings.Join(row.cells(), "\t"))
	}
	return table.Flush()
}

// CSV writes cells that no spreadsheet takes for a formula.
func CSV(out io.Writer, rows []Row) error {
	records := [][]string{columns}
	for _, row := range rows {
		cells := row.cells()
		for i, cell := range cells {
			if strings.IndexAny(strings.TrimSpace(cell), "=+-@") == 0 {
				cells[i] = "'" + cell
			}
		}
		records = append(records, cells)
	}
	return csv.NewWriter(out).WriteAll(records)
}
