package history

import (
	"strings"
	"time"

	"github.com/branchwise/branchwise/internal/snapshot"
)

// roleByBehaviour finds the part of a branch whose name says nothing, such as a code name or that of a host.
func roleByBehaviour(s *snapshot.Snapshot, b snapshot.Branch, onDefault map[string]bool) Role {
	const several = 3
	taken, promotions := 0, 0
	for _, pull := range s.Pulls {
		if pull.Base == b.Name {
			taken++
			if !pull.FromFork && (pull.Head == s.DefaultBranch || upstream(RoleOf(pull.Head))) {
				promotions++
			}
		}
	}
	var own []snapshot.Commit
	for commit, ok := s.Commits[b.Tip]; ok && b.HistoryRead && !onDefault[commit.ID] && len(commit.Parents) > 0 && len(own) < 30; commit, ok = s.Commits[commit.Parents[0]] {
		own = append(own, commit)
	}
	if !s.PullsRead {
		taken = len(own)
		for _, commit := range own {
			if merge := parseMerge(commit); merge.pullRequest && (merge.source == s.DefaultBranch || upstream(RoleOf(merge.source))) {
				promotions++
			}
		}
	}
	switch {
	case promotions >= several && 2*promotions > taken:
		return Stable
	case len(own) >= several && backports(s, own, onDefault) >= max(several, len(own)/3):
		return Versioned
	}
	return Topic
}

func upstream(role Role) bool { return role == Integration || role == Staging || role == Mainline }

// backports counts the commits that are later copies of commits on the default branch.
func backports(s *snapshot.Snapshot, commits []snapshot.Commit, onDefault map[string]bool) (count int) {
	type patch struct {
		subject string
		written int64
	}
	patchOf := func(commit snapshot.Commit) patch { return patch{Subject(commit.Message), commit.AuthoredAt.Unix()} }
	landed := map[patch]time.Time{}
	for id := range onDefault {
		if original, ok := s.Commits[id]; ok && original.CommittedAt.After(landed[patchOf(original)]) {
			landed[patchOf(original)] = original.CommittedAt
		}
	}
	for _, commit := range commits {
		if at, copied := landed[patchOf(commit)]; copied && commit.CommittedAt.After(at) || strings.Contains(commit.Message, "(cherry picked from commit ") {
			count++
		}
	}
	return count
}
