package guidance

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// unknownNumber stands in a file's name until the pull request has a number.
const unknownNumber = "NUMBER"

// changelogFile is the file to add or edit. It is empty where the change needs none, or the rules do not name it.
func (p planner) changelogFile() string {
	rules := p.config.Conventions
	name, folder := vcsconfig.Shape(rules.ChangelogName), rules.ChangelogPath
	if rules.Changelog == vcsconfig.Changeset {
		name, folder = cmp.Or(name, "{summary}.md"), cmp.Or(folder, ".changeset")
	}
	types := name.Types()
	if len(types) == 0 {
		types = []string{"feature", "bugfix", "doc"}
	}
	switch {
	case p.kind == Backport || p.kind == Release, // One brings its entry with it, and the other gathers them.
		p.kind == Docs && (!name.Has(vcsconfig.TypeSlot) || nameFor(Docs, types) == ""):
		return ""
	case rules.Changelog == vcsconfig.ChangelogEdit && !strings.HasSuffix(folder, "/"):
		return folder
	case rules.Changelog == vcsconfig.ChangelogEdit || name == "" || folder == "":
		return ""
	}
	ticket := p.ticket
	if !isNumber(ticket) && rules.TicketPattern == "" { // The project knows only GitHub's issues.
		ticket = ""
	}
	return path.Join(folder, strings.NewReplacer(
		vcsconfig.TypeSlot, p.typeAmong(types),
		vcsconfig.NumberSlot, unknownNumber, vcsconfig.TicketSlot, cmp.Or(ticket, unknownNumber),
		vcsconfig.SummarySlot, slug(strings.ToLower(p.change.Description)),
	).Replace(name.Plain()))
}

// labels are those that ask for the backports, and a required one if one fits the kind of change.
func (p planner) labels() (labels []string) {
	rules := p.config.Conventions
	for _, line := range p.backportLines() {
		if p.backportsByLabel(line) {
			labels = append(labels, rules.BackportLabelFor(line))
		}
	}
	whole := slices.DeleteFunc(slices.Clone(rules.RequiredLabels), func(label string) bool {
		return strings.HasSuffix(label, "*")
	})
	switch {
	case p.hasRequiredLabel(labels):
	case len(rules.RequiredLabels) == 1:
		labels = append(labels, whole...)
	default:
		labels = append(labels, nameFor(p.kind, whole))
	}
	return withoutEmpty(slices.Compact(labels))
}

func (p planner) hasRequiredLabel(labels []string) bool {
	for _, required := range p.config.Conventions.RequiredLabels {
		start, anyEnding := strings.CutSuffix(required, "*")
		for _, label := range labels {
			if label == required || anyEnding && strings.HasPrefix(label, start) {
				return true
			}
		}
	}
	return len(p.config.Conventions.RequiredLabels) == 0
}
