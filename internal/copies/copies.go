// Package copies matches a change with its copies on other branches: picked, squashed, adapted or retitled.
// It is pure. It goes by the commits alone, or also by their diffs where a caller has a clone.
package copies

import (
	"maps"
	"slices"

	"github.com/branchwise/branchwise/internal/snapshot"
)

// The share of a change's lines that a copy must have, by what else the two have in common.
const (
	shareWithLink    = 0.5
	shareWithoutLink = 0.9
)

// strong are the links that need no like lines to count.
const strong = sameMoment | sameSubject

// Index holds the commits of one branch, among which copies are sought.
type Index struct {
	commits []snapshot.Commit
	byKey   map[key][]int
}

// NewIndex indexes commits, but for those that another of them reverts.
// Leave out the ancestors of the changes that will be sought: those are no copies.
func NewIndex(commits []snapshot.Commit) Index {
	reverts := Reverts(commits)
	commits = slices.DeleteFunc(slices.Clone(commits), func(c snapshot.Commit) bool { return reverts[c.ID] != "" })
	x := Index{commits, make(map[key][]int, usualKeys*len(commits))}
	for i, c := range commits {
		for _, k := range keysOf(c, mention, sameSubject) {
			if found := x.byKey[k]; len(found) == 0 || found[len(found)-1] != i {
				x.byKey[k] = append(found, i)
			}
		}
	}
	return x
}

// links gives what the change has in common with the commits, by their places. A subject or a date that several
// of them have, such as "Fix CI", says no more than a mention.
func (x Index) links(change snapshot.Commit) map[int]link {
	links := map[int]link{}
	for _, k := range keysOf(change, mention) {
		strength, merges := k.link, func(i int) bool { return isMerge(x.commits[i]) }
		if k.link&strong != 0 && len(slices.DeleteFunc(slices.Clone(x.byKey[k]), merges)) > 1 {
			strength = mention
		}
		for _, i := range x.byKey[k] {
			links[i] |= strength
		}
	}
	return links
}

// Related gives the commits whose message or date has anything in common with the change, in the order of the index.
func (x Index) Related(change snapshot.Commit) (related []snapshot.Commit) {
	for _, i := range slices.Sorted(maps.Keys(x.links(change))) {
		related = append(related, x.commits[i])
	}
	return related
}

// Find finds the likeliest copy of a change, or its original: either may have come first.
// Diffs, by the commits' ids, may be nil. With them it also finds a copy that has nothing else in common.
func (x Index) Find(change snapshot.Commit, diffs map[string]Diff) (found snapshot.Commit, ok bool) {
	links, best := x.links(change), 0.0
	for i := range x.commits {
		c := &x.commits[i]
		if links[i] == 0 && diffs[c.ID] == nil {
			continue
		}
		score := likeness(links[i], c.Author.Name == change.Author.Name, diffs[change.ID], diffs[c.ID])
		if score > 0 && (score > best || score == best && !isMerge(*c)) {
			found, best = *c, score
		}
	}
	return found, best > 0
}

// FindChange finds a copy of a whole change, or else of each of its parts. It then gives the last of those.
func (x Index) FindChange(change Change, diffs map[string]Diff) (last snapshot.Commit, ok bool) {
	if whole, ok := x.Find(change.Commit, diffs); ok {
		return whole, true
	}
	for _, part := range change.Parts {
		found, ok := x.Find(part, diffs)
		if !ok {
			return snapshot.Commit{}, false
		} else if !found.CommittedAt.Before(last.CommittedAt) {
			last = found
		}
	}
	return last, len(change.Parts) > 0
}

// likeness is 0 for a commit that is no copy of a change, and higher for a likelier one.
func likeness(links link, sameAuthor bool, change, other Diff) float64 {
	share, isStrong := change.shareIn(other), links&strong != 0
	var isCopy bool
	switch {
	case links&trailer != 0:
		return 3
	case change == nil || other == nil:
		isCopy = links&sameMoment != 0 || isStrong && (sameAuthor || links&sameNumber != 0)
	case isStrong:
		isCopy = share > 0 || change.sharesFile(other)
	case links != 0:
		isCopy = share >= shareWithLink
	default:
		isCopy = share >= shareWithoutLink
	}
	if !isCopy {
		return 0
	} else if isStrong {
		return 1 + share
	}
	return share
}
