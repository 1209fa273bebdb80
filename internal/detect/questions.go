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
	// worthAsking is the chance of another answer from which a person is asked at all.
	// Once they are, one more choice or question costs little, and needs only worthAdding.
	worthAsking, worthAdding   = 0.15, 0.04
	mostQuestions, mostChoices = 2, 3
)

// questions are the close calls among a reading's conventions, the closest first.
func (l *layout) questions(c vcsconfig.Conventions) (questions []Question) {
	doubt := map[string]float64{}
	ask := func(key, proposed, fallback string, least float64, rows []base.Row) {
		choices := []string{cmp.Or(proposed, fallback)}
		for _, row := range rows {
			value := cmp.Or(row.Value, fallback)
			if row.Chance >= least && value != "" && !slices.Contains(choices, value) {
				choices, doubt[key] = append(choices, value), doubt[key]+row.Chance
			}
		}
		if len(choices) > 1 && choices[0] != "" {
			questions = append(questions, Question{key, choices[:min(len(choices), mostChoices)]})
		}
	}
	fix, rows := cmp.Or(c.FixBranch, c.WorkBranch), l.rankings
	// While this one is open the check fails nothing, so it is never added lightly.
	ask(stated.WorkBranch, c.WorkBranch, l.Work, worthAsking, slices.Concat(rows[stated.WorkBranch], rows[base.Trunk][1:]))
	ask(stated.FixBranch, fix, l.Work, worthAdding, rows[stated.FixBranch])
	ask(stated.BreakingBranch, c.BreakingBranch, c.WorkBranch, worthAdding, rows[stated.BreakingBranch])
	ask(stated.HotfixBase, c.HotfixBase, fix, worthAdding, l.hotfixRoutes(c))
	ask(stated.BackportMethod, c.BackportMethod, "", worthAsking, rows[stated.BackportMethod])
	slices.SortStableFunc(questions, func(a, b Question) int { return cmp.Compare(doubt[b.Key], doubt[a.Key]) })
	if len(questions) == 0 || doubt[questions[0].Key] < worthAsking {
		return nil
	}
	return questions[:min(len(questions), mostQuestions)]
}

// hotfixRoutes keeps the rows that a reading allows. Hotfixes are rare, so a route that none has taken is always
// in doubt, and fixes that were made on production are always a reason to ask.
func (l *layout) hotfixRoutes(c vcsconfig.Conventions) (routes []base.Row) {
	for _, row := range l.rankings[stated.HotfixBase] {
		fixes := history.Count(l.ChangesOn(row.Value, history.Year), func(change history.Landing) bool {
			return change.Route == history.PullRequest && change.IsFix() && !change.Copy && change.AlsoOn == ""
		})
		if row.Value == "" && len(l.Hotfixes(c.HotfixBase)) == 0 || fixes >= history.Several {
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
