package copies

import (
	"cmp"
	"slices"

	"github.com/branchwise/branchwise/internal/snapshot"
)

// Graph holds the commits that were read, by id.
type Graph map[string]snapshot.Commit

// Change is a commit, or the merge of a branch with the commits that were made on it.
type Change struct {
	snapshot.Commit
	Parts []snapshot.Commit
}

// Commits gives the parts, and then the commit that landed them.
func (c Change) Commits() []snapshot.Commit { return append(slices.Clip(c.Parts), c.Commit) }

// History is the part of the graph that a commit has, itself included.
func (g Graph) History(tip string) Graph {
	history := Graph{}
	g.addHistory(history, tip)
	return history
}

// addHistory adds to seen the commits that it lacks of some histories, and gives them.
func (g Graph) addHistory(seen Graph, tips ...string) (added []snapshot.Commit) {
	for queue := slices.Clone(tips); len(queue) > 0; queue = queue[1:] {
		if c, read := g[queue[0]]; read && !seen.Has(c.ID) {
			seen[c.ID], added, queue = c, append(added, c), append(queue, c.Parents...)
		}
	}
	return added
}

// Has reports whether a commit is in the graph.
func (g Graph) Has(id string) bool {
	_, has := g[id]
	return has
}

// Without gives the commits that another graph lacks, the newest first.
func (g Graph) Without(other Graph) (commits []snapshot.Commit) {
	for id, c := range g {
		if !other.Has(id) {
			commits = append(commits, c)
		}
	}
	slices.SortFunc(commits, func(a, b snapshot.Commit) int {
		return cmp.Or(b.CommittedAt.Compare(a.CommittedAt), cmp.Compare(a.ID, b.ID))
	})
	return commits
}

// Landings gives each step of a branch, the oldest first. A merge's parts are all the commits that it brought.
func (g Graph) Landings(tip string) (landings []Change) {
	for g.Has(tip) && len(landings) < len(g) { // a damaged history may run in a circle
		landings = append(landings, Change{Commit: g[tip]})
		tip = append(slices.Clip(g[tip].Parents), "")[0]
	}
	slices.Reverse(landings)
	seen := Graph{}
	for i, landing := range landings {
		seen[landing.ID] = landing.Commit
		landings[i].Parts = g.addHistory(seen, landing.Parents...)
	}
	return landings
}

// Unmerged gives the changes on one branch that were not merged into another, the oldest first.
// Where a merge brought both shared work and commits of its own, as a release does, each of those is a change.
func (g Graph) Unmerged(fromTip string, to Graph) (changes []Change) {
	for _, landing := range g.Landings(fromTip) {
		own := slices.DeleteFunc(slices.Clone(landing.Parts), func(c snapshot.Commit) bool {
			return to.Has(c.ID) || isMerge(c)
		})
		bringsShared := slices.ContainsFunc(landing.Parts, func(c snapshot.Commit) bool { return to.Has(c.ID) })
		switch {
		case to.Has(landing.ID), isMerge(landing.Commit) && len(own) == 0:
		case bringsShared:
			for _, c := range slices.Backward(own) {
				changes = append(changes, Change{Commit: c})
			}
		default:
			changes = append(changes, Change{landing.Commit, own})
		}
	}
	return changes
}

func isMerge(c snapshot.Commit) bool { return len(c.Parents) > 1 }
