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
			// Fixes made on production prove no route for hotfixes, but they are a reason to ask.
			isClose := row.Chance >= worthAsking || row.Evidence[base.DirectFixes] >= 0.5
			if isClose && value != "" && !slices.Contains(choices, value) && len(choices) < mostChoices {
				choices, doubt[key] = append(choices, value), doubt[key]+row.Chance
			}
		}
		if len(choices) > 1 && choices[0] != "" {
			questions = append(questions, Question{key, choices})
		}
	}
	// While this one is open the check fails nothing, so a rival must be in use or be much likelier.
	rivals := slices.Concat(l.rankings[stated.WorkBranch], l.rankings[base.Trunk][1:])
	ask(stated.WorkBranch, c.WorkBranch, l.Work, history.Where(rivals, func(row base.Row) bool {
		inUse := len(l.ChangesOn(cmp.Or(row.Value, l.Work), history.Recently)) >= history.Several
		return inUse || row.Chance >= 3*worthAsking
	}))
	ask(stated.FixBranch, cmp.Or(c.FixBranch, c.WorkBranch), l.Work, l.rankings[stated.FixBranch])
	ask(stated.BreakingBranch, c.BreakingBranch, c.WorkBranch, l.rankings[stated.BreakingBranch])
	ask(stated.HotfixBase, c.HotfixBase, cmp.Or(c.FixBranch, c.WorkBranch),
		history.Where(l.rankings[stated.HotfixBase], func(row base.Row) bool {
			return row.Value == "" || slices.Contains(releasedOn(c), row.Value)
		}))
	// A wrong method costs less than a wrong base, so it takes twice the doubt.
	ask(stated.BackportMethod, c.BackportMethod, "",
		history.Where(l.rankings[stated.BackportMethod], func(r base.Row) bool { return r.Chance >= 2*worthAsking }))
	slices.SortStableFunc(questions, func(a, b Question) int { return cmp.Compare(doubt[b.Key], doubt[a.Key]) })
	return questions[:min(len(questions), mostQuestions)]
}

// releasedOn lists the branches that work is promoted to.
func releasedOn(c vcsconfig.Conventions) []string {
	return append([]string{c.ProductionBranch}, c.Environments...)
}
