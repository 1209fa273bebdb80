package githistory

import (
	"cmp"

	"github.com/branchwise/branchwise/internal/githistory/gitdir"
	"github.com/branchwise/branchwise/internal/snapshot"
)

// ReadGuides fills only a snapshot's Paths and Files, from the default branch or else from what is checked out.
// It gives that commit's id too. What the clone lacks is left out.
func ReadGuides(dir *gitdir.Dir) (commit string, s *snapshot.Snapshot) {
	commit, s = cmp.Or(dir.Refs.Branches[dir.Refs.Default], dir.Head.Commit), &snapshot.Snapshot{}
	tree := &storedTree{objects: dir.Store(), contents: map[string]string{}}
	if tip, err := tree.objects.Commit(commit); err == nil {
		s.Files, _ = snapshot.ReadFiles(tree, s.ListTop(tree, tip.Tree)) // A clone's Load never fails.
	}
	return commit, s
}
