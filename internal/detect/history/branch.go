package history

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/branchwise/branchwise/internal/copies"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/snapshot"
)

// branch is a long-lived branch with as much of its past as was read.
type branch struct {
	snapshot.Branch
	role Role
	// tips are the commits that were once the branch's tip, newest first: its first parents.
	tips   []snapshot.Commit
	wasTip map[string]bool
	// arrivedWith gives, for every commit that the branch contains, the tip that brought it in.
	arrivedWith map[string]string
	// numbersPulls means that nearly all of its latest commits end in a number, as those of a merging tool do.
	numbersPulls bool
	// originals finds copies of its commits. It is made on first use.
	originals *copies.Index
}

// followBranches lists the branches that may be long-lived: by their names, because they were read,
// or because they were merged again and again.
func (h *History) followBranches() {
	s, merges := h.Snapshot, map[string][]snapshot.Commit{}
	for _, commit := range s.Commits {
		if len(commit.Parents) > 1 {
			source := parseMerge(commit).Source
			merges[source] = append(merges[source], commit)
		}
	}
	main := &branch{role: h.roleByName(s.DefaultBranch)}
	if listed := s.Branch(s.DefaultBranch); listed != nil {
		main.Branch = *listed
		main.follow(s, main.Tip, &branch{})
	}
	for _, listed := range s.Branches {
		b := &branch{Branch: listed, role: h.roleByName(listed.Name)}
		switch merged := merges[b.Name]; {
		case b.Name == main.Name:
			b = main
		case b.HistoryRead:
			b.follow(s, b.Tip, main)
		case b.role == Versioned: // There can be hundreds, and they would only repeat the others' past.
		case len(merged) >= Several: // Its past was read with the branch that took it.
			b.follow(s, slices.MaxFunc(merged, func(a, b snapshot.Commit) int {
				return cmp.Or(a.CommittedAt.Compare(b.CommittedAt), strings.Compare(a.ID, b.ID))
			}).Parents[1], main)
		case b.role != Topic:
			b.follow(s, b.Tip, main)
		default:
			continue
		}
		h.branches = append(h.branches, b)
	}
	h.sortBranches()
}

// sortBranches puts first the branch that is credited with a commit that was the tip of several.
func (h *History) sortBranches() {
	rank := func(b *branch) int {
		switch {
		case b.role == Integration, b.role == Standing && gitnames.NamedFor(b.Name) != "":
			return 0
		case b.Name == h.Snapshot.DefaultBranch && b.role < Stable:
			return 1
		case b.role == Mainline:
			return 2
		case b.role == Topic:
			return 3 + int(Standing)
		}
		return 2 + int(b.role)
	}
	slices.SortFunc(h.branches, func(a, b *branch) int {
		return cmp.Or(rank(a)-rank(b), strings.Compare(a.Name, b.Name))
	})
}

func (b *branch) follow(s *snapshot.Snapshot, tip string, main *branch) {
	const latest = 30
	b.wasTip, b.arrivedWith = map[string]bool{}, map[string]string{}
	// The count ends a circle, which only a forged history has.
	commit, read := s.Commits[tip]
	for steps := 0; read && !b.wasTip[commit.ID] && steps < len(s.Commits); steps++ {
		parent := 0
		if main.holds(commit.ID) && b.wasFastForwardedTo(commit) {
			parent = 1
		} else {
			b.tips, b.wasTip[commit.ID] = append(b.tips, commit), true
		}
		if len(commit.Parents) == 0 {
			break
		}
		commit, read = s.Commits[commit.Parents[parent]]
	}
	for _, commit := range slices.Backward(b.tips) {
		b.noteArrivals(s, commit.ID)
	}
	b.noteArrivals(s, tip)
	sample := b.tips[:min(latest, len(b.tips))]
	b.numbersPulls = 5*Count(sample, namesPull) > 4*len(sample)
}

// wasFastForwardedTo recognises a merge of this very branch into the default one, with which it then caught up.
// Its own past is in the second parent.
func (b *branch) wasFastForwardedTo(commit snapshot.Commit) bool {
	if len(commit.Parents) < 2 || b.role != Integration && b.role != Topic {
		return false
	}
	merge := parseMerge(commit)
	return merge.Source == b.Name && !merge.CatchUp
}

func (b *branch) noteArrivals(s *snapshot.Snapshot, tip string) {
	for queue := []string{tip}; len(queue) > 0; queue = queue[1:] {
		if !b.holds(queue[0]) {
			b.arrivedWith[queue[0]] = tip
			queue = append(queue, s.Commits[queue[0]].Parents...)
		}
	}
}

func (b *branch) holds(id string) bool { return b.arrivedWith[id] != "" }

// readSince is how far back the branch was read; zero if to its first commit.
func (b *branch) readSince() time.Time {
	if len(b.tips) == 0 || len(b.tips[len(b.tips)-1].Parents) == 0 {
		return time.Time{}
	}
	return b.tips[len(b.tips)-1].CommittedAt
}

func (h *History) branch(name string) *branch {
	if i := slices.IndexFunc(h.branches, func(b *branch) bool { return b.Name == name }); i >= 0 {
		return h.branches[i]
	}
	return nil
}

// Merged reports whether a branch took a commit in by a merge, and was not the one that it was made on.
func (h *History) Merged(landing Landing, into string) bool {
	b := h.branch(into)
	return b != nil && b.holds(landing.landed) && !b.wasTip[landing.landed]
}

// Merges counts the merges that brought commits of one branch into another in the last stretch of time,
// whether directly or through a third.
func (h *History) Merges(from, into string, within time.Duration) int {
	source, target, merges := h.branch(from), h.branch(into), map[string]bool{}
	if source == nil || target == nil {
		return 0
	}
	for _, commit := range source.tips {
		// Beyond what was read of the target, its own past looks like the other's.
		if h.Age(commit.CommittedAt) <= within && target.holds(commit.ID) && !target.wasTip[commit.ID] &&
			commit.CommittedAt.After(target.readSince()) {
			merges[target.arrivedWith[commit.ID]] = true
		}
	}
	return len(merges)
}

// Follows reports whether one branch stands on a commit that was once the tip of another.
func (h *History) Follows(follower, leader string) bool {
	a, b := h.branch(follower), h.branch(leader)
	return a != nil && b != nil && b.wasTip[a.Tip]
}
