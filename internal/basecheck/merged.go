package basecheck

import (
	"slices"
	"time"

	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// JudgeMerged gives the verdict that a merged pull request would have had, as far as a snapshot shows it.
// A snapshot has no files, and of a squashed pull request only the one commit.
func JudgeMerged(config vcsconfig.Config, s *snapshot.Snapshot, pull snapshot.Pull) Verdict {
	change := Change{
		Head: pull.Head, Base: pull.Base, Title: pull.Title, Author: pull.Author, Fork: pull.FromFork, Submitted: true,
	}
	if pull.MergeCommit != nil && pull.Base != config.Base() {
		change = Gather(config, change, merged{s, pull})
	}
	return Judge(config, change)
}

// merged is the History of a merged pull request.
type merged struct {
	*snapshot.Snapshot
	pull snapshot.Pull
}

func (m merged) Lacking(branch string) ([]snapshot.Commit, bool) {
	merge := *m.pull.MergeCommit
	if branch != m.pull.Base {
		return nil, false
	} else if !IsMerge(merge) {
		return []snapshot.Commit{merge}, true
	}
	had := map[string]bool{}
	for _, commit := range ChildrenFirst(m.Commits, merge.Parents[0], had) {
		had[commit.ID] = true
	}
	commits := ChildrenFirst(m.Commits, merge.Parents[1], had)
	isUnread := func(id string) bool { return !had[id] }
	return commits, len(commits) > 0 && !slices.ContainsFunc(StartingPoints(commits), isUnread)
}

func (m merged) NewestTip(name string, among []snapshot.Commit) (string, bool) {
	branch := m.Branch(name)
	if branch == nil || among[0].ID == m.pull.MergeCommit.ID {
		return "", true
	}
	tip, _ := NewestFirstParent(branch.Tip, among, func(id string) (snapshot.Commit, bool) {
		commit, read := m.Commits[id]
		return commit, read
	})
	return tip, true
}

func (m merged) Since(day time.Time, _ []string) (commits []snapshot.Commit, whole bool) {
	own, _ := m.Lacking(m.pull.Base)
	for _, commit := range m.Commits {
		if commit.CommittedAt.After(day) && commit.CommittedAt.Before(m.pull.MergedAt) &&
			!isAmong(own, commit.ID) {
			commits = append(commits, commit)
		}
	}
	return commits, false
}

func (merged) Files([]snapshot.Commit) map[string]bool { return nil }

func (merged) ChangesNothing(string, []snapshot.Commit) bool { return false }
