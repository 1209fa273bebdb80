package history

import (
	"maps"
	"slices"

	"github.com/branchwise/branchwise/internal/copies"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/snapshot"
)

// isCopy reports whether a landing calls itself a copy, or repeats a commit that had landed upstream before.
func (h *History) isCopy(l Landing) bool {
	on := h.branch(l.Branch)
	return gitnames.NamesBackport(l.Head+" "+l.Title) || slices.ContainsFunc(l.Commits, func(c snapshot.Commit) bool {
		return gitnames.CherryPicked(c.Message) || on != nil && !l.Routine && h.repeats(c, on)
	})
}

func (h *History) repeats(commit snapshot.Commit, on *branch) bool {
	return slices.ContainsFunc(h.branches, func(other *branch) bool {
		upstream := other.Name == h.Snapshot.DefaultBranch || other.role == Integration || other.role == Mainline
		if !upstream || on.holds(other.Tip) || other.holds(commit.ID) ||
			other.CommittedAt.Before(commit.AuthoredAt.Add(-Lately)) {
			return false
		}
		if other.originals == nil {
			var held []snapshot.Commit
			for _, id := range slices.Sorted(maps.Keys(other.arrivedWith)) {
				held = append(held, h.Snapshot.Commits[id])
			}
			other.originals = new(copies.NewIndex(held))
		}
		original, found := other.originals.Find(commit, nil)
		return found && commit.CommittedAt.After(original.CommittedAt) && !on.holds(original.ID)
	})
}

// PickedByBot reports whether a bot made a copy.
func (l Landing) PickedByBot() bool {
	return l.ByBot || gitnames.NamedByBackportBot(l.Head) ||
		slices.ContainsFunc(l.Commits, func(commit snapshot.Commit) bool { return commit.Committer.Automated() })
}
