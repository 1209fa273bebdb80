package history

import (
	"slices"
	"strings"
	"time"

	"github.com/branchwise/branchwise/internal/snapshot"
)

// branch is a long-lived branch with as much of its past as was read.
type branch struct {
	snapshot.Branch
	role Role
	// spine is the commits that were once the branch's tip, newest first.
	spine   []snapshot.Commit
	onSpine map[string]bool
	holds   map[string]bool
	// numbersPulls means that nearly all of its latest commits end in a number, as those of a merging tool do.
	numbersPulls bool
}

// longLived lists the branches that are not topics, those that work usually reaches first before the others.
func longLived(s *snapshot.Snapshot) []*branch {
	targeted := map[string]int{}
	for _, pull := range s.Pulls {
		targeted[pull.Base]++
	}
	var onDefault map[string]bool
	if main := s.Branch(s.DefaultBranch); main != nil {
		onDefault = ancestors(s, main.Tip)
	}
	var branches []*branch
	for _, b := range s.Branches {
		role := RoleOf(b.Name)
		switch {
		case role == Topic && b.Name == s.DefaultBranch:
			role = Mainline
		case role == Topic && (b.HistoryRead || targeted[b.Name] > 0):
			role = roleByBehaviour(s, b, onDefault)
		case role == Integration && followsDefault(s, b, onDefault):
			role = Versioned
		}
		if b.Name != s.DefaultBranch && (mergeQueue(s, b.Name) || superseded(s, b.Name)) {
			continue
		}
		if role != Topic || 2*targeted[b.Name] > len(s.Pulls) {
			branches = append(branches, &branch{Branch: b, role: role})
		}
	}
	slices.SortFunc(branches, func(a, b *branch) int {
		if rank := a.rank(s) - b.rank(s); rank != 0 {
			return rank
		}
		return strings.Compare(a.Name, b.Name)
	})
	for _, b := range branches {
		// There can be hundreds of versioned branches, and nothing asks what they hold.
		if b.role != Versioned || b.Name == s.DefaultBranch {
			b.holds = ancestors(s, b.Tip)
		}
	}
	for _, b := range branches {
		b.traceSpine(s, branches)
		latest := b.spine[:min(30, len(b.spine))]
		b.numbersPulls = 5*len(slices.DeleteFunc(slices.Clone(latest), namesPull)) < len(latest)
	}
	return branches
}

// mergeQueue recognises the staging branch of bors, which is no environment.
func mergeQueue(s *snapshot.Snapshot, name string) bool {
	return name == "staging" && (s.Branch("trying") != nil || slices.Contains(s.Paths, "bors.toml"))
}

// superseded recognises the integration branch of a version that has a successor.
func superseded(s *snapshot.Snapshot, name string) bool {
	return versionedIntegration.MatchString(name) && slices.ContainsFunc(s.Branches, func(b snapshot.Branch) bool {
		return versionedIntegration.MatchString(b.Name) && Succeeds(b.Name, name)
	})
}

// readSince is how far back the spine was read; zero if to its first commit.
func (b *branch) readSince() time.Time {
	if len(b.spine) == 0 || len(b.spine[len(b.spine)-1].Parents) == 0 {
		return time.Time{}
	}
	return b.spine[len(b.spine)-1].CommittedAt
}

// rank decides which branch is credited with a commit that several share.
func (b *branch) rank(s *snapshot.Snapshot) int {
	switch {
	case b.role == Integration || b.role == Topic:
		return 0
	case b.Name == s.DefaultBranch && b.role < Stable:
		return 1
	case b.role == Mainline:
		return 2
	}
	return 2 + int(b.role)
}

func ancestors(s *snapshot.Snapshot, tip string) map[string]bool {
	seen := map[string]bool{tip: true}
	for queue := []string{tip}; len(queue) > 0; queue = queue[1:] {
		for _, parent := range s.Commits[queue[0]].Parents {
			if !seen[parent] {
				seen[parent] = true
				queue = append(queue, parent)
			}
		}
	}
	return seen
}

// traceSpine follows first parents, except where the branch was merged into another
// and then fast-forwarded to that merge: its own past is then the second parent.
func (b *branch) traceSpine(s *snapshot.Snapshot, all []*branch) {
	b.onSpine = map[string]bool{}
	for commit, ok := s.Commits[b.Tip]; ok && !b.onSpine[commit.ID]; {
		b.onSpine[commit.ID] = true
		b.spine = append(b.spine, commit)
		if len(commit.Parents) == 0 {
			break
		}
		next := commit.Parents[0]
		if len(commit.Parents) > 1 && parseMerge(commit).source == b.Name &&
			slices.ContainsFunc(all, func(other *branch) bool {
				return other != b && other.holds[commit.ID] && b.rank(s) < other.rank(s) && other.role != Versioned
			}) {
			next = commit.Parents[1]
		}
		commit, ok = s.Commits[next]
	}
}

func (h *History) branch(name string) *branch {
	for _, b := range h.branches {
		if b.Name == name {
			return b
		}
	}
	return nil
}

// Role is the part that a branch plays, or for one that is gone, the part that its name suggests.
func (h *History) Role(name string) Role {
	if b := h.branch(name); b != nil {
		return b.role
	}
	return RoleOf(name)
}
