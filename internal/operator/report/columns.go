package report

import "slices"

// column is one of the page's table, after the repository's name.
type column struct {
	Title, Class string
	cell         func(entryView) string
}

var pageColumns = []column{
	{"Workflow", "wide", entryView.WorkflowTitle},
	{"Work branch", "wide branch", func(e entryView) string { return e.config().Conventions.WorkBranch }},
	{"Status", "wide", func(e entryView) string { return e.Status }},
	{"Last active", "wide number", entryView.lastActive},
	{"Wrong base", "wide number", entryView.wrongBases},
	{"Caught", "wide number", func(e entryView) string {
		return cellIf(e.Guard.Checked > 0, "%d of %d", e.Guard.Caught, e.Guard.Checked)
	}},
	{"Findings", "number", func(e entryView) string {
		return cellIf(len(e.Attention.Reasons) > 0 || e.Workflow != "", "%d", len(e.Attention.Reasons))
	}},
}

// Cell is plain text.
func (c column) Cell(e entryView) string { return c.cell(e) }

// filledColumns leaves out those that are empty in every row.
func filledColumns(rows []entryView) []column {
	return slices.DeleteFunc(slices.Clone(pageColumns), func(c column) bool {
		return !slices.ContainsFunc(rows, func(e entryView) bool { return c.cell(e) != "" })
	})
}
