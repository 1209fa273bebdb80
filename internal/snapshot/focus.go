package snapshot

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/branchwise/branchwise/internal/gitnames"
)

// Window is the span of recent activity that a reader tries to cover.
const Window = 90 * 24 * time.Hour

// How many branches of each sort Focus names.
const (
	maxBases    = 3
	maxNamed    = 6
	maxVersions = 4
	maxOddNames = 3
	maxFocus    = 12
)

// Branch finds a branch by name; nil if it is not listed.
func (s *Snapshot) Branch(name string) *Branch {
	if i := slices.IndexFunc(s.Branches, func(b Branch) bool { return b.Name == name }); i >= 0 {
		return &s.Branches[i]
	}
	return nil
}

// Focus names the branches worth reading closely, the most telling first: the default, the bases of people's
// pull requests, those with the names of long-lived branches, the freshest version lines, and live ones
// with short names, which may be a team's own for any of those. It needs only Branches and Pulls.
func (s *Snapshot) Focus() []string {
	var focus []string
	take := func(limit int, names ...string) {
		for _, name := range names {
			if limit > 0 && len(focus) < maxFocus && !slices.Contains(focus, name) && s.Branch(name) != nil {
				focus, limit = append(focus, name), limit-1
			}
		}
	}
	take(2, s.DefaultBranch, s.LikelyWorkBranch())
	take(maxBases, s.PullBases()...)

	var named, versions, numbered, odd []string
	for _, b := range s.freshestFirst() {
		switch kind := gitnames.KindOf(b.Name); {
		case kind == gitnames.Version:
			if len(versions) < maxFocus && !s.BelongsToALine(b.Name) {
				versions = append(versions, b.Name)
			}
		case kind.LongLived(), gitnames.NamedFor(b.Name) != "" && s.live(b):
			named = append(named, b.Name)
		case kind == gitnames.Numbered:
			if len(numbered) < maxVersions && !s.BelongsToALine(b.Name) &&
				(s.hasSibling(b.Name) || s.live(b) && gitnames.HasSeveralNumbers(b.Name)) {
				numbered = append(numbered, b.Name)
			}
		case kind == gitnames.Topic && gitnames.CouldStay(b.Name) && s.live(b):
			odd = append(odd, b.Name)
		}
	}
	take(maxNamed/2, named...)
	take(maxVersions, versions...)
	take(maxNamed/2, named...)
	take(maxVersions, numbered...)
	take(maxOddNames, odd...)
	return focus
}

// BelongsToALine reports whether a branch is for one release or one topic of a series that has a branch of its own.
func (s *Snapshot) BelongsToALine(name string) bool {
	return slices.ContainsFunc(gitnames.ParentLines(name), func(line string) bool { return s.Branch(line) != nil })
}

// hasSibling reports whether another branch has the same name but for its numbers.
func (s *Snapshot) hasSibling(name string) bool {
	family := gitnames.Family(name)
	stem, _, _ := strings.Cut(family, "N")
	return slices.ContainsFunc(s.Branches, func(b Branch) bool {
		return b.Name != name && strings.HasPrefix(b.Name, stem) && gitnames.Family(b.Name) == family
	})
}

// LikelyWorkBranch is a first guess at where people's changes land, good enough
// to choose whose history to read furthest. It needs only Branches and Pulls.
func (s *Snapshot) LikelyWorkBranch() string {
	for _, name := range s.PullBases() {
		if b := s.Branch(name); b != nil && s.live(*b) && (name == s.DefaultBranch || s.staysOpen(name)) {
			return name
		}
	}
	for _, b := range s.freshestFirst() {
		if gitnames.KindOf(b.Name) == gitnames.Integration && s.live(b) {
			return b.Name
		}
	}
	return s.DefaultBranch
}

// PullBases names the branches that took several of people's recent changes by pull
// request, the busiest first. A promotion from one long-lived branch to another is no change.
func (s *Snapshot) PullBases() []string {
	const several, plenty = 2, 20
	counts, total := map[string]int{}, 0
	for _, p := range s.Pulls {
		if total >= plenty && s.Pulls[0].MergedAt.Sub(p.MergedAt) > Window {
			break
		}
		if !p.Author.Automated() && (p.FromFork || !s.staysOpen(p.Head)) {
			counts[p.Base]++
			total++
		}
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return count < several })
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], strings.Compare(a, b))
	})
}

// staysOpen reports whether a branch has a long-lived name, or takes pull requests and is merged again and again.
func (s *Snapshot) staysOpen(name string) bool {
	taken, merged := 0, 0
	for _, p := range s.Pulls {
		if p.Base == name {
			taken++
		} else if p.Head == name && !p.FromFork {
			merged++
		}
	}
	return taken > 0 && merged > 1 || gitnames.KindOf(name).LongLived()
}

// live reports whether a branch has moved about as lately as the default one.
func (s *Snapshot) live(b Branch) bool {
	main := s.Branch(s.DefaultBranch)
	return main == nil || main.CommittedAt.Sub(b.CommittedAt) < Window
}

func (s *Snapshot) freshestFirst() []Branch {
	return slices.SortedFunc(slices.Values(s.Branches), func(a, b Branch) int {
		return cmp.Or(b.CommittedAt.Compare(a.CommittedAt), strings.Compare(b.Name, a.Name))
	})
}

// Sort puts branches and tags in the order that Snapshot promises.
func (s *Snapshot) Sort() {
	slices.SortFunc(s.Branches, func(a, b Branch) int { return strings.Compare(a.Name, b.Name) })
	slices.SortFunc(s.Tags, func(a, b Tag) int {
		return cmp.Or(b.CommittedAt.Compare(a.CommittedAt), strings.Compare(b.Name, a.Name))
	})
	slices.Sort(s.Paths)
}

// NoteUnlistedBranches adds a Gap if there were too many branches to list.
func (s *Snapshot) NoteUnlistedBranches() {
	if len(s.Branches) < s.BranchCount {
		s.Gaps = append(s.Gaps, Gap{Note: fmt.Sprintf(
			"Only %d of the %d branches were read. "+
				"Those with the usual names of long-lived branches were looked for among them all.",
			len(s.Branches), s.BranchCount)})
	}
}
