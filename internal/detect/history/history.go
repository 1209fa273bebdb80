// Package history turns a snapshot's commits, branches and pull requests into one table of landings:
// what landed, from which head, on which branch, when, by whom, and whether it copies another.
package history

import (
	"slices"
	"time"

	"github.com/branchwise/branchwise/internal/snapshot"
)

// History is a snapshot, interpreted.
type History struct {
	Snapshot *snapshot.Snapshot
	// Landings is everything that landed on a long-lived branch, newest first.
	Landings []Landing
	// Changes are the landings that are people's own work, without routine updates. Transfers are never among them.
	Changes, Transfers []Landing
	// End is when a person last landed a change. Every window ends there, so a quiet repository is still read.
	End time.Time
	// Releases are the tags that name a version, newest first.
	Releases []Release

	// Work is the branch that most changes land on: the default branch, until WorkingOn says otherwise.
	Work string
	// Sides are the other long-lived branches, seen from Work, highest version first.
	Sides []Side

	branches []*branch
	// finals are the final releases in the series of tags that the project uses.
	finals []Release
}

// Of interprets a snapshot. The nominated branches, which the repository's own files call bases,
// are taken for long-lived whatever their names.
func Of(s *snapshot.Snapshot, nominated ...string) *History {
	h := &History{Snapshot: s, Releases: releases(s.Tags), Work: s.DefaultBranch}
	h.finals = usualFinals(h.Releases)
	h.followBranches()
	h.collectLandings()
	// Only the table shows which branches are long-lived, and that decides which landings are transfers.
	if changed := h.assignRoles(nominated); changed {
		h.collectLandings()
	}
	h.Landings = slices.DeleteFunc(h.Landings, func(l Landing) bool { return l.onTopic && h.branch(l.Branch) == nil })
	h.divideLandings()
	h.End = h.lastActivity()
	h.describeSides()
	return h
}

// WorkingOn is the same history seen from another work branch, which is credited with the changes that it shares.
func (h *History) WorkingOn(name string) *History {
	seen, work := *h, h.branch(name)
	if work == nil {
		return h
	}
	seen.Work, seen.Landings = name, slices.Clone(h.Landings)
	for i, landing := range h.Landings {
		// A version line that carries on where the mainline stopped has inherited its past.
		inherited := work.role == Versioned && h.Role(landing.Branch) == Mainline && h.Follows(landing.Branch, name)
		if (landing.AlsoOn != "" || inherited) && landing.Branch != name && work.wasTip[landing.landed] {
			seen.Landings[i].Branch, seen.Landings[i].AlsoOn = name, landing.Branch
		}
	}
	seen.divideLandings()
	seen.describeSides()
	return &seen
}

func (h *History) divideLandings() {
	h.Transfers = Where(h.Landings, Landing.IsTransfer)
	h.Changes = Where(h.Landings, func(l Landing) bool { return !l.IsTransfer() && !l.ByBot && !l.Routine })
}

// lastActivity passes over a stray change or two, or a wrong date, long after everything else.
func (h *History) lastActivity() (end time.Time) {
	const strays, plenty = 2, 10
	for i := min(strays, len(h.Changes)-plenty); i > 0; i-- {
		if h.Changes[i-1].At.Sub(h.Changes[i].At) > Year {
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

// On keeps the landings on a branch in the last stretch of time.
func (h *History) On(branch string, within time.Duration, landings []Landing) (found []Landing) {
	for i := range landings {
		if landings[i].Branch == branch && h.Age(landings[i].At) <= within {
			found = append(found, landings[i])
		}
	}
	return found
}

// ChangesOn lists people's changes to a branch in the last stretch of time.
func (h *History) ChangesOn(branch string, within time.Duration) []Landing {
	return h.On(branch, within, h.Changes)
}

// Everyday is people's latest changes: the recent ones, and in a quiet repository older ones too. It leaves out
// the branches that take only copies or one kind of change, and the time before the work branch took its first.
func (h *History) Everyday() []Landing {
	// The further back it must go, the fewer changes will do.
	const wanted, wantedOfWhatWasRead = 30, 5
	var latest []Landing
	since, lastOnWork := h.ReadSince(), -1
	for _, change := range h.Changes {
		n := len(latest)
		if h.Age(change.At) > Recently && n >= wanted || change.At.Before(since) && n >= wantedOfWhatWasRead {
			break
		}
		if change.Branch == h.Work {
			lastOnWork = len(latest)
		} else if b := h.branch(change.Branch); b == nil || b.role == Versioned || b.role == Standing {
			continue
		}
		latest = append(latest, change)
	}
	return latest[:lastOnWork+1]
}

// Recent is those of Everyday that landed on the work branch.
func (h *History) Recent() []Landing {
	return Where(h.Everyday(), func(change Landing) bool { return change.Branch == h.Work })
}

// ReadSince is how far back the work branch's commits were read; zero if to the first.
// Before then only pull requests are known, so they would seem to be the only route.
func (h *History) ReadSince() time.Time {
	if work := h.branch(h.Work); work != nil {
		return work.readSince()
	}
	return time.Time{}
}

// Where keeps the items that match.
func Where[T any](items []T, matches func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !matches(item) })
}

// Count says how many of the items match.
func Count[T any](items []T, matches func(T) bool) (n int) {
	for _, item := range items {
		if matches(item) {
			n++
		}
	}
	return n
}
