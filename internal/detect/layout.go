package detect

import (
	"cmp"
	"slices"

	"github.com/branchwise/branchwise/internal/detect/history"
)

// productionOf is the branch that holds what is released, if that is not the work branch.
func productionOf(h *history.History) *history.Side {
	for i, side := range h.Sides {
		if side.Role >= history.Mainline && side.Idle < 730*history.Day {
			return &h.Sides[i]
		}
	}
	return nil
}

// environments are the branches in use that work is promoted through, in that order.
func environments(h *history.History) []history.Side {
	stages := slices.DeleteFunc(slices.Clone(h.Sides), func(side history.Side) bool { return side.Idle > 240*history.Day })
	slices.SortStableFunc(stages, func(a, b history.Side) int { return cmp.Compare(a.Role, b.Role) })
	return stages
}

// maintained names the versioned branches that are still kept up, highest first.
func maintained(h *history.History) (names []string) {
	for _, line := range h.Lines {
		if line.Idle < 150*history.Day && line.Own > 0 && line.Series {
			names = append(names, line.Name)
		}
	}
	return names
}
