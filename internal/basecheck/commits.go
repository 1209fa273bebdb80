package basecheck

import (
	"slices"
	"time"

	"github.com/branchwise/branchwise/internal/snapshot"
)

// clockSkew is how much older than its parent a commit may claim to be.
const clockSkew = 24 * time.Hour

// WithoutMerges leaves out the merge commits.
func WithoutMerges(commits []snapshot.Commit) []snapshot.Commit {
	return slices.DeleteFunc(slices.Clone(commits), IsMerge)
}

// IsMerge reports whether a commit has several parents.
func IsMerge(commit snapshot.Commit) bool { return len(commit.Parents) > 1 }

// StartingPoints lists the commits that the given ones build on.
func StartingPoints(commits []snapshot.Commit) (ids []string) {
	listed := map[string]bool{}
	for _, commit := range commits {
		listed[commit.ID] = true
	}
	for _, commit := range commits {
		for _, parent := range slices.Backward(commit.Parents) {
			if !listed[parent] {
				ids, listed[parent] = append(ids, parent), true
			}
		}
	}
	return ids
}

// Ancestry picks the given commits and their ancestors out of a list that has children first.
func Ancestry(commits []snapshot.Commit, ids ...string) (ancestry, others []snapshot.Commit) {
	wanted := map[string]bool{}
	for _, id := range ids {
		wanted[id] = true
	}
	for _, commit := range commits {
		if !wanted[commit.ID] {
			others = append(others, commit)
			continue
		}
		ancestry = append(ancestry, commit)
		for _, parent := range commit.Parents {
			wanted[parent] = true
		}
	}
	return ancestry, others
}

// FirstParents leaves out the commits that merges brought in, from a list that has children first.
func FirstParents(commits []snapshot.Commit) (line []snapshot.Commit) {
	for _, commit := range commits {
		if len(line) == 0 || slices.Index(line[len(line)-1].Parents, commit.ID) == 0 {
			line = append(line, commit)
		}
	}
	return line
}

// SameAuthor allows for one person's other name or other address.
func SameAuthor(a, b snapshot.Commit) bool {
	return a.Author.Name == b.Author.Name || a.Author.Email == b.Author.Email
}

func isAmong(commits []snapshot.Commit, id string) bool {
	return slices.ContainsFunc(commits, func(commit snapshot.Commit) bool { return commit.ID == id })
}

// ChildrenFirst lists a commit and its ancestors, as far as they are among commits and not left out.
func ChildrenFirst(commits map[string]snapshot.Commit, tip string, leftOut map[string]bool) (list []snapshot.Commit) {
	seen := map[string]bool{}
	var addAfterParents func(id string)
	addAfterParents = func(id string) {
		if commit, known := commits[id]; known && !seen[id] && !leftOut[id] {
			seen[id] = true
			for _, parent := range commit.Parents {
				addAfterParents(parent)
			}
			list = append(list, commit)
		}
	}
	addAfterParents(tip)
	slices.Reverse(list)
	return list
}

// NewestFirstParent follows first parents from a branch's tip to the first that is among some commits.
// It is false if the history that read gives ends before that can be told.
func NewestFirstParent(
	tip string, among []snapshot.Commit, read func(id string) (snapshot.Commit, bool),
) (id string, known bool) {
	listed, oldest := map[string]bool{}, among[0].CommittedAt
	for _, commit := range among {
		if listed[commit.ID] = true; commit.CommittedAt.Before(oldest) {
			oldest = commit.CommittedAt
		}
	}
	passed := map[string]bool{} // ends a circle, which only a forged history has
	for id = tip; !listed[id]; {
		commit, known := read(id)
		if !known || passed[id] || len(commit.Parents) == 0 || commit.CommittedAt.Before(oldest.Add(-clockSkew)) {
			return "", known
		}
		passed[id], id = true, commit.Parents[0]
	}
	return id, true
}
