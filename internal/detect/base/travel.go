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

// methodRows has a row for each way in which fixes can travel, if there is any line for them to travel to.
func (f Facts) methodRows(bases Rankings) []Row {
	rows := []Row{{Evidence: Evidence{Usual: 1, "production": is(f.hasProduction())}}}
	upward := max(f.Merges(bases.Best(stated.FixBranch), f.Work, history.Year),
		f.Merges(f.Work, bases.Best(stated.WorkBranch), history.Year),
		f.Merges(f.Work, bases.Best(stated.BreakingBranch), history.Year))
	if upward == 0 && !slices.ContainsFunc(f.Sides, func(s history.Side) bool { return s.State != 0 }) {
		return rows
	}
	copied, mergedUp := f.Travel()
	byBot := history.Count(copied, history.Landing.PickedByBot)
	copies, shareOfCopies := history.Saturating(len(copied), 2), share(f.Weigh(copied), f.Weigh(mergedUp))
	return append(rows,
		Row{Value: vcsconfig.CherryPick, Evidence: Evidence{
			"copies":           copies,
			"share of copies":  shareOfCopies,
			"picked by people": share(len(copied)-byBot, byBot),
		}},
		Row{Value: vcsconfig.BackportBot, Evidence: Evidence{
			"copies":          copies,
			"share of copies": shareOfCopies,
			"picked by a bot": share(byBot, len(copied)-byBot),
			"needs a bot":     -1,
			"a bot is stated": f.states(stated.BackportMethod, vcsconfig.BackportBot),
		}},
		Row{Value: vcsconfig.MergeUp, Evidence: Evidence{
			"merged changes":     history.Saturating(len(mergedUp), history.Several),
			"share of merges":    share(f.Weigh(mergedUp), f.Weigh(copied)),
			"bases are merged":   history.Saturating(upward, 1),
			"beside integration": -is(f.Role(f.Work) == history.Integration && upward == 0),
			"merging is stated":  f.states(stated.BackportMethod, vcsconfig.MergeUp),
		}})
}
