package base

import (
	"slices"

	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/detect/stated"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// Travel divides the last year's changes to older lines by how they came to be on the trunk as well.
func (f Facts) Travel() (copied, mergedUp []history.Landing) {
	for _, line := range f.Sides {
		if line.State != history.Maintained && (line.State != history.Ended || line.Contained) {
			continue
		}
		for _, landing := range line.Own {
			switch {
			case landing.Routine:
			case landing.Copy: // Some projects merge a line after copying to it, only to record its releases.
				copied = append(copied, landing)
			case !landing.ByBot && f.Merged(landing, f.Work):
				mergedUp = append(mergedUp, landing)
			}
		}
	}
	return copied, mergedUp
}

// methodRows has a row for copying and one for merging, if there is any line for fixes to travel to.
func (f Facts) methodRows(bases Rankings) []Row {
	rows := []Row{{Evidence: Evidence{Usual: 1, "production": is(f.hasProduction())}}}
	upward := max(f.Merges(bases.Best(stated.FixBranch), f.Work, history.Year),
		f.Merges(f.Work, bases.Best(stated.WorkBranch), history.Year),
		f.Merges(f.Work, bases.Best(stated.BreakingBranch), history.Year))
	if upward == 0 && !slices.ContainsFunc(f.Sides, func(s history.Side) bool { return s.State != 0 }) {
		return rows
	}
	intoLater, fromEarlier, apart := 0, 0, 0.0
	for _, line := range f.Sides {
		if line.State == history.Ahead && !f.isOnTheWay(line) {
			intoLater = max(intoLater, line.TakesWork)
		} else if line.State == history.Maintained && !f.isOnTheWay(line) {
			merges := f.Merges(line.Name, f.Work, history.Year)
			fromEarlier = max(fromEarlier, merges)
			apart = max(apart, is(merges == 0 && isKeptSeries(line) && line.Releases > 0)*(1+stale(line)))
		}
	}
	copied, mergedUp := f.Travel()
	// People pick what a bot cannot, so their copies do not speak against a bot that is set up.
	copying, byBot := vcsconfig.CherryPick, history.Count(copied, history.Landing.PickedByBot)
	botStated := f.states(stated.BackportMethod, vcsconfig.BackportBot)
	if botStated > 0 || byBot >= history.Several && 2*byBot > len(copied) {
		copying = vcsconfig.BackportBot
	}
	return append(rows,
		Row{Value: copying, Evidence: Evidence{
			"copies":          history.Saturating(len(copied), 2),
			"released apart":  apart,
			"a bot is stated": botStated,
		}},
		Row{Value: vcsconfig.MergeUp, Evidence: Evidence{
			"share of merges":   share(f.Weigh(mergedUp), f.Weigh(copied)),
			"bases are merged":  history.Saturating(upward, 1),
			"into later lines":  history.Saturating(intoLater, 1),
			"from older lines":  history.Saturating(fromEarlier, 2),
			"merging is stated": f.states(stated.BackportMethod, vcsconfig.MergeUp),
		}})
}
