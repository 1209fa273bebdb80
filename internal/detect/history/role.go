package history

import (
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/gitnames"
)

// Role is the part that a branch plays. A usual name suggests one; under any other name, its landings decide.
type Role int

// Roles, in the order in which work usually flows through them.
const (
	Topic Role = iota
	Integration
	Staging
	Mainline
	Versioned
	Stable   // holds what is released: stable, release
	Deployed // holds what is running: production, live
	Standing // takes changes of its own beside the work branch: bugfix, major-next
)

var roleOfKind = map[gitnames.Kind]Role{
	gitnames.Integration: Integration, gitnames.Environment: Staging, gitnames.Mainline: Mainline,
	gitnames.Version: Versioned, gitnames.Production: Stable,
}

// RoleOf reads a branch's name.
func RoleOf(name string) Role {
	role := roleOfKind[gitnames.KindOf(name)]
	switch {
	case role == Versioned && strings.HasPrefix(strings.ToLower(name), "dev"): // one for each version: dev-1.14
		return Integration
	case role == Stable && gitnames.IsDeployed(name):
		return Deployed
	}
	return role
}

// Role is the part that a branch plays, or for one that is gone, the part that its name suggests.
func (h *History) Role(name string) Role {
	b := h.branch(name)
	switch {
	case b == nil:
		return RoleOf(name)
	case b.role == Standing && name == h.Work:
		return Integration
	}
	return b.role
}

// roleByName reads a name beside the default branch's.
func (h *History) roleByName(name string) Role {
	s, role := h.Snapshot, RoleOf(name)
	switch {
	case role != Topic && h.isHalfOfAPair(name) && gitnames.NamesDevelopment(name):
		return Integration
	case role != Topic && h.isHalfOfAPair(name):
		return Mainline
	case role == Topic && name == s.DefaultBranch && gitnames.KindOf(name) == gitnames.Numbered:
		return Versioned
	case role == Topic && name == s.DefaultBranch:
		return Mainline
	}
	return role
}

// isHalfOfAPair recognises v2-dev and v2-master, if one of them is the default branch.
func (h *History) isHalfOfAPair(name string) bool {
	main := h.Snapshot.DefaultBranch
	pairs := func(other string) bool {
		return gitnames.NamesDevelopment(other) != gitnames.NamesDevelopment(main) &&
			gitnames.KindOf(main) == gitnames.Version && gitnames.KindOf(other) == gitnames.Version &&
			gitnames.CompareLines(other, main) == 0
	}
	return pairs(name) || name == main && slices.ContainsFunc(h.Snapshot.Focus(), pairs)
}

// assignRoles judges the branches with unusual names by what happens to them, and drops the topics.
// It reports whether the table of landings is out of date as a result.
func (h *History) assignRoles(nominated []string) (changed bool) {
	usesBors := h.Snapshot.Branch("trying") != nil || slices.Contains(h.Snapshot.Paths, "bors.toml")
	for _, b := range h.branches {
		if b.role == Topic {
			b.role = h.roleByLandings(b, slices.Contains(nominated, b.Name))
			changed = changed || b.role != Topic
		}
		if b.Name == "staging" && usesBors {
			b.role, changed = Topic, true // the merge queue of bors
		}
		changed = changed || b.role == Topic && slices.ContainsFunc(h.Landings, func(l Landing) bool {
			return l.From == b.Name
		})
	}
	h.branches = slices.DeleteFunc(h.branches, func(b *branch) bool { return b.role == Topic })
	h.sortBranches()
	return changed
}

func (h *History) roleByLandings(b *branch, nominated bool) Role {
	const latest = 30
	main := h.Snapshot.DefaultBranch
	var taken, promotions, copies, pulls int
	// Of each branch's latest landings, steps counts all and given those that came from this one.
	steps, given := map[string]int{}, map[string]int{}
	for _, l := range h.Landings {
		if steps[l.Branch] < latest/Several {
			if steps[l.Branch]++; l.From == b.Name && !l.Routine && !l.ByBot {
				given[l.Branch]++
			}
		}
		if l.Branch != b.Name || taken == latest {
			continue
		}
		switch taken++; {
		case l.Copy && !l.Routine && !h.Merged(l, main):
			copies++
		case l.Route == PullRequest && l.IsTransfer():
			promotions++
		case l.Route == PullRequest && !l.ByBot && h.Landings[0].At.Sub(l.At) < Lately:
			pulls++
		}
	}
	feeds := slices.ContainsFunc(h.branches, func(other *branch) bool {
		return given[other.Name] >= Several && 2*given[other.Name] > steps[other.Name]
	})
	switch isPromotedTo := promotions >= Several && 2*promotions > taken; {
	case gitnames.NamedFor(b.Name) != "":
		return Standing
	case isPromotedTo && feeds:
		return Staging
	case isPromotedTo:
		return Stable
	case copies >= max(Several, taken/3), gitnames.KindOf(b.Name) == gitnames.Numbered && h.namesARelease(b):
		return Versioned
	case feeds:
		return Integration
	case nominated, pulls >= 2*Several:
		return Standing
	}
	return Topic
}

// namesARelease tells flatpak-1.18 from python-3.12: one of the project's own releases has that number.
func (h *History) namesARelease(b *branch) bool {
	version, main := gitnames.VersionIn(b.Name), h.branch(h.Snapshot.DefaultBranch)
	return gitnames.Family(b.Name) == gitnames.Family(h.Snapshot.DefaultBranch) ||
		slices.ContainsFunc(h.Releases, func(r Release) bool {
			return r.In(version) && (len(version) > 1 || r.Commit == b.Tip && main != nil && !main.holds(r.Commit))
		})
}
