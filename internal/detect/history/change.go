package history

import (
	"slices"
	"strings"
	"time"

	"github.com/branchwise/branchwise/internal/snapshot"
)

// Route is how a change reached its branch.
type Route int

// The routes.
const (
	Pushed      Route = iota // committed on the branch
	Replayed                 // rebased or applied later: in a clone, maybe a rebase-merged pull request
	Merged                   // a topic branch merged without a pull request
	PullRequest              // known from the API, or from a commit message
	Exported                 // reviewed outside GitHub and mirrored to it
)

// Merge methods.
const (
	MergeCommit = "merge"
	Squash      = "squash"
	Rebase      = "rebase"
)

// Change is one piece of work landing on a branch: a pull request, a merge or a commit.
type Change struct {
	Branch string
	At     time.Time
	Author string
	Route  Route
	Title  string
	// Head is the topic branch, where its name is known.
	Head     string
	FromFork bool
	// Lifetime runs from the topic's first commit to its merge. Zero is unknown.
	Lifetime time.Duration
	// Method is empty where the merge method cannot be told.
	Method string
	// Commits are those of the change that were read, without merges.
	Commits []snapshot.Commit

	// AlsoOn names another long-lived branch whose tip it once was, where nothing tells which had it first.
	AlsoOn string

	robot bool
	// landed is the commit that put the change on its branch.
	landed string
}

// Transfer is a merge of one long-lived branch, or of a release or hotfix branch, into another.
type Transfer struct {
	From, To string
	At       time.Time
}

func (t Transfer) isHotfix() bool { return strings.HasPrefix(strings.ToLower(t.From), "hotfix") }

func (h *History) collectChanges() {
	seen, pulled := map[string]bool{}, map[int]bool{}
	var all []Change
	for _, pull := range h.Snapshot.Pulls {
		if h.isTransfer(pull.Head, pull.Base) && (!pull.FromFork || release.MatchString(pull.Head)) {
			h.Transfers = append(h.Transfers, Transfer{pull.Head, pull.Base, pull.MergedAt})
			if pull.MergeCommit != nil {
				seen[pull.MergeCommit.ID] = true
			}
			continue
		}
		change := h.changeOfPull(pull)
		all, seen[change.landed], pulled[pull.Number] = append(all, change), true, true
		for _, commit := range change.Commits {
			seen[commit.ID] = true
		}
	}
	for _, b := range h.branches {
		for _, commit := range b.spine {
			if seen[commit.ID] || commit.Via != nil && pulled[commit.Via.Number] {
				continue
			}
			seen[commit.ID] = true
			if from := h.transferredFrom(commit, b); from != "" {
				h.Transfers = append(h.Transfers, Transfer{from, b.Name, commit.CommittedAt})
				continue
			}
			change := h.changeOfCommit(commit, b)
			if via := commit.Via; via != nil && !h.isTransfer(via.Head, via.Base) {
				change.Route, change.Branch, change.AlsoOn, pulled[via.Number] = PullRequest, via.Base, "", true
			} else if via != nil && via.Base == b.Name && change.AlsoOn == "" {
				continue // a copy, made when a promotion was merged by rebase or squash
			}
			all = append(all, change)
		}
	}
	slices.SortStableFunc(all, func(a, b Change) int { return b.At.Compare(a.At) })
	slices.SortStableFunc(h.Transfers, func(a, b Transfer) int { return b.At.Compare(a.At) })
	h.Changes = slices.DeleteFunc(all, func(change Change) bool { return change.robot || routine(change.Title) })
}

func (h *History) isTransfer(from, to string) bool {
	if from == "" || from == to {
		return false
	}
	role := RoleOf(from)
	return h.branch(from) != nil || release.MatchString(from) || (role != Topic && role != Versioned)
}

// transferredFrom names the long-lived branch that a commit merged into b, if it did.
func (h *History) transferredFrom(commit snapshot.Commit, b *branch) string {
	if len(commit.Parents) < 2 {
		return ""
	}
	if source := parseMerge(commit).source; h.branch(source) != nil && source != b.Name || release.MatchString(source) {
		return source
	}
	for _, other := range h.branches {
		if other != b && other.onSpine[commit.Parents[1]] && !other.onSpine[commit.ID] {
			return other.Name
		}
	}
	return ""
}
