package history

import (
	"cmp"
	"slices"
	"time"

	"github.com/branchwise/branchwise/internal/gitnames"
)

// LatestReleases is how many releases show where releases are tagged.
const LatestReleases = 5

// State is where a version line stands. A branch that is no line has none.
type State int

// The states of a line.
const (
	Ahead      State = iota + 1 // a later version than the work branch's, or one that has had no release yet
	Maintained                  // an earlier version that still takes something
	Ended
)

// Side is a long-lived branch beside the work branch. Its counts cover the last year.
type Side struct {
	Name  string
	Role  Role
	State State
	// Idle is how long before the end it last moved.
	Idle time.Duration
	// Own are the landings on it that are no transfers, and Promotions counts those that are.
	Own        []Landing
	Promotions int
	// Giver is the branch that was merged into it most often, and Given is how often.
	Giver string
	Given int
	// TakesWork counts the merges that brought it the work branch's commits in the last half year.
	TakesWork int
	// Contained means that the work branch holds all of its commits.
	Contained bool
	// Behind counts the work branch's commits that it lacks, as far as they were read.
	Behind int
	// Releases counts those of the LatestReleases that are tagged on it, or on a version line, all its own.
	Releases int
	// Previews means that it makes the pre-releases of the next major version, while the work branch makes releases.
	Previews bool
}

func (h *History) describeSides() {
	work := h.branch(h.Work)
	h.Sides = nil
	for _, b := range h.branches {
		if work != nil && b != work && !h.Snapshot.BelongsToALine(b.Name) {
			side := h.describeSide(b, work)
			side.State = h.stateOf(side)
			h.Sides = append(h.Sides, side)
		}
	}
	slices.SortStableFunc(h.Sides, func(a, b Side) int {
		return cmp.Or(gitnames.CompareLines(b.Name, a.Name), cmp.Compare(a.Idle, b.Idle))
	})
}

func (h *History) describeSide(b, work *branch) Side {
	side := Side{Name: b.Name, Role: b.role, Idle: h.Age(b.CommittedAt), Contained: work.holds(b.Tip)}
	side.TakesWork, side.Previews = h.Merges(work.Name, b.Name, HalfYear), h.previewsNextMajor(b, work)
	side.Own = Where(h.On(b.Name, Year, h.Landings), func(l Landing) bool { return !l.IsTransfer() })
	given := map[string]int{}
	for _, transfer := range h.On(b.Name, Year, h.Transfers) {
		from := transfer.From
		if h.branch(from) == nil || gitnames.IsReleaseBranch(from) {
			from = work.Name // A release's branch is cut from there.
		}
		side.Promotions++
		if given[from]++; given[from] > side.Given {
			side.Giver, side.Given = from, given[from]
		}
	}
	for side.Behind < len(work.tips) && !b.holds(work.tips[side.Behind].ID) {
		side.Behind++
	}
	if d := b.Distance; d != nil && work.Name == h.Snapshot.DefaultBranch {
		side.Behind, side.Contained = d.Behind, side.Contained || d.Ahead == 0 && !d.AtLeast
	}
	if b.role == Versioned {
		side.Releases = Count(h.Releases, func(r Release) bool {
			return r.Suffix == "" && slices.ContainsFunc(side.Own, func(l Landing) bool { return l.landed == r.Commit })
		})
	} else {
		latest := h.Releases[:min(LatestReleases, len(h.Releases))]
		side.Releases = Count(latest, func(r Release) bool { return b.wasTip[r.Commit] || b.Tip == r.Commit })
	}
	return side
}

func (h *History) stateOf(side Side) State {
	mergedBack := h.Merges(side.Name, h.Work, HalfYear)
	// A branch such as stable is a line if work only ever leaves it.
	isLine := side.Role == Versioned ||
		side.Role == Stable && h.Role(h.Work) != Integration && mergedBack > 1 && side.Promotions == 0
	switch {
	case side.Idle <= Year && h.isAhead(side, mergedBack > 0):
		return Ahead
	case !isLine:
		return 0
	case side.Idle > Year || h.wasForOneRelease(side):
		return Ended
	}
	return Maintained
}

func (h *History) isAhead(side Side, mergedBack bool) bool {
	work, takesWork := h.Role(h.Work), side.TakesWork > 0
	switch {
	case side.Previews:
		return true
	case mergedBack && (side.Contained || !takesWork && h.Merges(side.Name, h.Work, HalfYear) >= Several):
		return false
	case side.Role == Versioned && work == Versioned && len(gitnames.VersionIn(side.Name)) > 0:
		return gitnames.CompareLines(side.Name, h.Work) > 0 && (takesWork || h.IsUnreleased(side.Name))
	case side.Role == Versioned: // One that takes copies was cut for a release, and the work branch has gone on.
		return h.IsUnreleased(side.Name) && (takesWork || side.Releases == 0) && 2*Count(side.Own, Landing.IsCopy) <= len(side.Own)
	case side.Role == Mainline && side.Name != h.Snapshot.DefaultBranch:
		return work == Stable && takesWork || work == Versioned && (takesWork || len(side.Own) >= Several)
	case side.Role == Integration:
		return takesWork && !mergedBack && len(side.Own) >= Several &&
			(work == Versioned || gitnames.NamesLaterVersion(side.Name))
	}
	return takesWork && slices.Contains([]string{"feature", "breaking"}, gitnames.NamedFor(side.Name))
}

// wasForOneRelease recognises a branch on which a release was prepared, and that was then merged or left.
func (h *History) wasForOneRelease(line Side) bool {
	brief := len(line.Own) == 0 || line.Own[0].At.Sub(line.Own[len(line.Own)-1].At) < Lately
	released := h.FirstReleaseOf(line.Name)
	switch {
	case !IsSeries(line.Name):
		return line.Contained || brief && line.Releases < 2
	case !line.Contained || line.Role != Versioned || gitnames.Family(line.Name) == gitnames.Family(h.Work):
		return false
	case released.IsZero(): // One that took the work branch's merges was ahead of it, until it was merged itself.
		return brief || line.Giver == h.Work
	}
	return len(line.Own) == 0 || line.Own[0].At.Sub(released) < Day
}

// IsSeries reports whether a name covers a series of releases, as 2.x does and 2.1.4 or a date does not.
func IsSeries(name string) bool {
	const smallestDate = 10000
	version := gitnames.VersionIn(name)
	return len(version) < 3 && slices.Max(append(version, 0)) < smallestDate
}

// SidesIn lists the lines in one state, highest version first.
func (h *History) SidesIn(state State) []Side {
	return Where(h.Sides, func(side Side) bool { return side.State == state })
}
