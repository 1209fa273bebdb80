package history

import (
	"cmp"
	"slices"
	"time"

	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

func (h *History) landingOfPull(pull snapshot.Pull) Landing {
	change := Landing{
		Branch: pull.Base, At: pull.MergedAt, Author: pull.Author.Name, Route: PullRequest, Title: pull.Title,
		Titled: true, Head: pull.Head, FromFork: pull.FromFork, ByBot: pull.Author.Automated(), Pull: pull,
	}
	if !pull.FirstCommitAt.IsZero() {
		change.Lifetime = max(time.Second, pull.MergedAt.Sub(pull.FirstCommitAt))
	}
	if pull.MergeCommit == nil {
		return change
	}
	landed := *pull.MergeCommit
	change.landed = landed.ID
	switch {
	case len(landed.Parents) > 1:
		change.Method, change.Commits = vcsconfig.MergeCommit, h.topicCommits(landed)
	case namesPull(landed):
		change.Method, change.Commits = vcsconfig.Squash, []snapshot.Commit{landed}
	default:
		change.Commits = h.rebasedCommits(landed, pull)
		// One commit lands the same way whether it is squashed or rebased.
		if len(change.Commits) > 1 {
			change.Method = vcsconfig.Rebase
		} else if _, parentRead := h.firstParent(landed); parentRead && pull.CommitCount > 1 {
			change.Method = vcsconfig.Squash
		}
	}
	return change
}

func (h *History) firstParent(commit snapshot.Commit) (snapshot.Commit, bool) {
	if len(commit.Parents) == 0 {
		return snapshot.Commit{}, false
	}
	parent, ok := h.Snapshot.Commits[commit.Parents[0]]
	return parent, ok
}

// rebasedCommits walks back from a pull request's last commit over those that were committed with it.
func (h *History) rebasedCommits(last snapshot.Commit, pull snapshot.Pull) []snapshot.Commit {
	commits := []snapshot.Commit{last}
	for len(commits) < pull.CommitCount {
		parent, ok := h.firstParent(commits[len(commits)-1])
		if !ok || len(parent.Parents) > 1 || namesPull(parent) || parent.Committer.Name != last.Committer.Name ||
			parent.AuthoredAt.Before(pull.FirstCommitAt) {
			break
		}
		commits = append(commits, parent)
	}
	return commits
}

// topicCommits are the commits that a merge brought in, newest first.
func (h *History) topicCommits(merge snapshot.Commit) (commits []snapshot.Commit) {
	const longestTopic = 50
	commit, ok := h.Snapshot.Commits[merge.Parents[1]]
	for steps := 0; ok && steps < longestTopic; steps++ {
		if slices.ContainsFunc(h.branches, func(b *branch) bool { return b.role != Topic && b.wasTip[commit.ID] }) {
			break
		}
		if len(commit.Parents) < 2 {
			commits = append(commits, commit)
		}
		commit, ok = h.firstParent(commit)
	}
	return commits
}

func (h *History) landingOfCommit(commit snapshot.Commit, b *branch) Landing {
	change := Landing{Branch: b.Name, At: commit.CommittedAt, Commits: []snapshot.Commit{commit}, landed: commit.ID}
	authored, committedLater := commit, commit.CommittedAt.Sub(commit.AuthoredAt) > time.Minute
	switch {
	case len(commit.Parents) > 1:
		parsed := parseMerge(commit)
		change.Commits = h.topicCommits(commit)
		if len(change.Commits) > 0 {
			authored = change.Commits[len(change.Commits)-1]
			change.Lifetime = max(time.Second, commit.CommittedAt.Sub(authored.AuthoredAt))
		}
		switch {
		case parsed.PullRequest:
			change.Route, change.Method, change.Head = PullRequest, vcsconfig.MergeCommit, parsed.Source
			change.Title, change.Titled = parsed.Title, parsed.Title != ""
		case !parsed.CatchUp && parsed.Source != b.Name:
			change.Route, change.Head = Merged, parsed.Source
		}
	case namesPull(commit) && commit.Committer.Name == "GitHub":
		change.Route, change.Method = PullRequest, vcsconfig.Squash
	// From anyone else the number may be an issue's, unless a tool's merges are the rule here.
	case namesPull(commit) && b.numbersPulls && !commit.ViaRead, gitnames.LinksPull(commit.Message):
		change.Route = PullRequest
	case committedLater || commit.Author.Name != commit.Committer.Name && commit.Committer.Name != "GitHub":
		change.Route = Replayed
	}
	if change.Route != PullRequest && gitnames.ReviewedElsewhere(commit.Message) {
		change.Route = Exported
	}
	change.Author, change.Title = authored.Author.Name, cmp.Or(change.Title, gitnames.Subject(authored.Message))
	change.Titled = change.Titled || change.Route == PullRequest && change.Method != vcsconfig.MergeCommit
	change.ByBot = authored.Author.Automated()
	if change.Route == PullRequest {
		change.Pull = snapshot.Pull{
			Number: gitnames.PullNumber(commit.Message), Title: change.Title, Author: authored.Author,
			Head: change.Head, MergedAt: change.At, MergeCommit: &commit,
		}
	}
	for _, other := range h.branches {
		if other != b && other.wasTip[commit.ID] && !slices.Contains([]Role{Topic, Versioned, Standing}, other.role) {
			change.AlsoOn = other.Name
			break
		}
	}
	return change
}

// RebasesBotsPulls says that bots' commits reach the work branch rebased by someone else.
// Bots only open pull requests, so those are merged by rebase here.
func (h *History) RebasesBotsPulls() bool {
	return Count(h.On(h.Work, HalfYear, h.Landings), func(l Landing) bool {
		return l.ByBot && l.Route == Replayed && !l.Commits[0].Committer.Automated()
	}) > 1
}

func parseMerge(commit snapshot.Commit) gitnames.Merge {
	return gitnames.ParseMerge(commit.Message, commit.Committer.Name)
}

func namesPull(commit snapshot.Commit) bool { return gitnames.NamesPullOnAnyForge(commit.Message) }
