// Package history turns a snapshot's commits, branches and pull requests into
// what people did: which changes landed where, and what became of them.
package history

import (
	"math"
	"time"

	"github.com/branchwise/branchwise/internal/snapshot"
)

// Day is the unit of every window.
const Day = 24 * time.Hour

// History is a snapshot, interpreted.
type History struct {
	Snapshot *snapshot.Snapshot
	// End is when a person last landed a change. Every window ends there, so a quiet repository is still read.
	End time.Time
	// Work is the branch that everyday changes land on.
	Work string

	// Changes are people's changes to long-lived branches, newest first, without routine updates.
	Changes []Change
	// Transfers are merges of one long-lived branch into another, newest first.
	Transfers []Transfer
	// Sides are the long-lived branches other than Work and the versioned ones, freshest first.
	Sides []Side
	// Lines are the versioned branches other than Work, highest version first.
	Lines []Line
	// Releases are the tags that name a version, newest first.
	Releases []Release

	branches []*branch
}

// Of interprets a snapshot.
func Of(s *snapshot.Snapshot) *History {
	h := &History{Snapshot: s, branches: longLived(s)}
	h.collectChanges()
	h.End = h.lastActivity()
	weights := h.weighBranches()
	h.Work = h.findWork(weights)
	h.creditShared()
	h.Releases = releases(s.Tags)
	h.describeBranches(weights)
	return h
}

// lastActivity passes over a stray change or two, or a wrong date, long after everything else.
func (h *History) lastActivity() (end time.Time) {
	const strays, plenty = 2, 10
	for i := min(strays, len(h.Changes)-plenty); i > 0; i-- {
		if h.Changes[i-1].At.Sub(h.Changes[i].At) > 365*Day {
			return h.Changes[i].At
		}
	}
	if len(h.Changes) > 0 {
		return h.Changes[0].At
	}
	for _, b := range h.branches {
		if b.CommittedAt.After(end) {
			end = b.CommittedAt
		}
	}
	return end
}

// Age is how long before End something happened.
func (h *History) Age(at time.Time) time.Duration { return max(0, h.End.Sub(at)) }

// Fade is 1 for what is new, and halves with each halfLife of age.
func Fade(age, halfLife time.Duration) float64 {
	return math.Exp2(-float64(max(0, age)) / float64(halfLife))
}
