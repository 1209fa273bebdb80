package detect

import (
	"cmp"
	"slices"

	"github.com/branchwise/branchwise/internal/detect/base"
	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/detect/stated"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

const (
	// worthAsking is the chance from which another answer makes a rule a close call.
	worthAsking                = 0.1
	mostQuestions, mostChoices = 2, 3
)

// questions are the close calls among a reading's conventions, the closest first.
func (l *layout) questions(c vcsconfig.Conventions) (questions []Question) {
	doubt := map[string]float64{}
	ask := func(key, proposed, fallback string, rows []base.Row) {
		choices := []string{cmp.Or(proposed, fallback)}
		for _, row := range rows {
			value := cmp.Or(row.Value, fallback)
			if row.Chance >= worthAsking && value != "" && !slices.Contains(choices, value) {
				choices, doubt[key] = append(choices, value), doubt[key]+row.Chance
			}
		}
		if len(choices) > 1 && choices[0] != "" {
			questions = append(questions, Question{key, choices[:min(len(choices), mostChoices)]})
		}
	}
	// While this one is open the check fails nothing, so a rival must be in use or be much likelier.
	rivals := slices.Concat(l.rankings[stated.WorkBranch], l.rankings[base.Trunk][1:])
	ask(stated.WorkBranch, c.WorkBranch, l.Work, history.Where(rivals, func(row base.Row) bool {
		inUse := len(l.ChangesOn(cmp.Or(row.Value, l.Work), history.Recently)) >= history.Several
		return inUse || row.Value == c.DefaultBranch || row.Chance >= 3*worthAsking
	}))
	ask(stated.FixBranch, cmp.Or(c.FixBranch, c.WorkBranch), l.Work, l.rankings[stated.FixBranch])
	ask(stated.BreakingBranch, c.BreakingBranch, c.WorkBranch, l.rankings[stated.BreakingBranch])
	ask(stated.HotfixBase, c.HotfixBase, cmp.Or(c.FixBranch, c.WorkBranch), l.hotfixRoutes(c))
	// A wrong method costs less than a wrong base, so it takes twice the doubt.
	ask(stated.BackportMethod, c.BackportMethod, "",
		history.Where(l.rankings[stated.BackportMethod], func(r base.Row) bool { return r.Chance >= 2*worthAsking }))
	slices.SortStableFunc(questions, func(a, b Question) int { return cmp.Compare(doubt[b.Key], doubt[a.Key]) })
	return questions[:min(len(questions), mostQuestions)]
}

// hotfixRoutes keeps the rows that a reading allows. Hotfixes are rare, so a route that none has taken is always
// in doubt, and fixes that were made on production are always a reason to ask.
func (l *layout) hotfixRoutes(c vcsconfig.Conventions) (routes []base.Row) {
	for _, row := range l.rankings[stated.HotfixBase] {
		if row.Value == "" && len(l.Hotfixes(c.HotfixBase)) == 0 || row.Evidence[base.DirectFixes] >= 0.5 {
			row.Chance = max(row.Chance, worthAsking)
		}
		if row.Value == "" || slices.Contains(releasedOn(c), row.Value) {
			routes = append(routes, row)
		}
	}
	return routes
}

// releasedOn lists the branches that work is promoted to.
func releasedOn(c vcsconfig.Conventions) []string {
	return append([]string{c.ProductionBranch}, c.Environments...)
}
