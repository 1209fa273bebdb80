package report

import "slices"

// column is one of the page's table, after the repository's name.
type column struct {
	Title, Class string
	Cell         func(Entry) string // plain text
}

var pageColumns = []column{
	{"Workflow", "wide", Entry.WorkflowTitle},
	{"Work branch", "wide branch", func(e Entry) string { return e.config().Conventions.WorkBranch }},
	{"Status", "wide", func(e Entry) string { return e.Status }},
	{"Last active", "wide number", Entry.lastActive},
	{"Wrong base", "wide number", Entry.wrongBases},
	{"Caught", "wide number", func(e Entry) string {
		return cellIf(e.Guard.Checked > 0, "%d of %d", e.Guard.Caught, e.Guard.Checked)
	}},
	{"Findings", "number", func(e Entry) string {
		return cellIf(len(e.Attention.Reasons) > 0 || e.Workflow != "", "%d", len(e.Attention.Reasons))
	}},
}

// filledColumns leaves out those that are empty in every row.
func filledColumns(rows []Entry) []column {
	return slices.DeleteFunc(slices.Clone(pageColumns), func(c column) bool {
		return !slices.ContainsFunc(rows, func(e Entry) bool { return c.Cell(e) != "" })
	})
}
