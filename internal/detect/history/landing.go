package history

import (
	"slices"
	"strings"
	"time"

	"github.com/branchwise/branchwise/internal/gitnames"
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

// Landing is a pull request, a merge or a commit arriving on a branch.
type Landing struct {
	Branch string
	At     time.Time
	Author string
	ByBot  bool
	Route  Route
	Title  string
	// Titled says that Title is a pull request's. Otherwise it is the subject of the first commit.
	Titled bool
	// Routine marks a version bump, or an update to dependencies or translations.
	Routine bool
	// Head is the branch that was merged, where its name is known.
	Head     string
	FromFork bool
	// From makes the landing a transfer: it is the long-lived branch whose commits arrived, whichever head carried
	// them. For a release branch with commits of its own only, it is that branch.
	From string
	// Copy means that it repeats a commit that another long-lived branch had first.
	Copy bool
	// Lifetime runs from the topic's first commit to its merge. Zero is unknown.
	Lifetime time.Duration
	// Method is empty where the merge method cannot be told.
	Method string
	// Commits are those of the head that were read, without merges.
	Commits []snapshot.Commit
	// Pull is the pull request. Of one that only a commit message tells, just some fields are known.
	Pull snapshot.Pull
	// AlsoOn names another long-lived branch whose tip it once was, where nothing tells which had it first.
	AlsoOn string

	// landed is the commit that put it on its branch.
	landed string
	// onTopic means that its branch was only followed to see whether it is long-lived.
	onTopic bool
}

// IsTransfer reports whether it moved work that had landed before.
func (l Landing) IsTransfer() bool { return l.From != "" }

// IsCopy is Copy as a function.
func (l Landing) IsCopy() bool { return l.Copy }

// IsFix reports whether the title or the head's name starts by calling it a fix.
func (l Landing) IsFix() bool {
	return l.startsWith("fix", "fixes", "fixed", "bug", "bugfix") || l.IsHotfix()
}

// IsFeature reports whether one of them starts by calling it a feature or an addition.
func (l Landing) IsFeature() bool { return l.startsWith("feat", "feature", "add", "adds", "added") }

// IsHotfix reports whether one of them calls it a hotfix.
func (l Landing) IsHotfix() bool {
	return strings.Contains(strings.ToLower(l.Head+" "+l.Title), "hotfix")
}

func (l Landing) startsWith(words ...string) bool {
	_, title, labelled := strings.Cut(l.Title, "] ")
	return slices.Contains(words, gitnames.FirstWord(l.Title)) || slices.Contains(words, gitnames.FirstWord(l.Head)) ||
		labelled && slices.Contains(words, gitnames.FirstWord(title))
}

// collectLandings takes the pull requests, and then each commit of a branch that none of them accounts for.
func (h *History) collectLandings() {
	seen, pulled := map[string]bool{}, map[int]bool{}
	h.Landings = make([]Landing, 0, len(h.Snapshot.Commits)/2)
	for _, pull := range slices.Concat(h.Snapshot.Pulls, h.Snapshot.OlderProductionPulls) {
		landing := h.landingOfPull(pull)
		landing.Branch = h.currentName(pull.Base, landing.landed)
		if !pull.FromFork && h.isLongLived(pull.Head) && pull.Head != pull.Base {
			landing.From = h.currentName(pull.Head, "")
		} else if b := h.branch(landing.Branch); b != nil && pull.MergeCommit != nil {
			landing.From = h.broughtFrom(*pull.MergeCommit, b)
		}
		seen[landing.landed], pulled[pull.Number] = true, true
		for _, commit := range landing.Commits {
			seen[commit.ID] = true
		}
		h.add(landing)
	}
	for _, b := range h.branches {
		for i, commit := range b.tips {
			via := commit.Via
			if seen[commit.ID] || via != nil && pulled[via.Number] && !h.isLongLived(via.Head) || h.predates(b, i) {
				continue
			}
			seen[commit.ID] = true
			landing := h.landingOfCommit(commit, b)
			landing.onTopic = b.role == Topic
			if h.branch(landing.Head) != nil && landing.Head != b.Name {
				landing.From = landing.Head
			} else if landing.Route == PullRequest || landing.Route == Merged {
				landing.From = h.broughtFrom(commit, b)
			}
			if via != nil && !h.isLongLived(via.Head) && !gitnames.IsReleaseBranch(via.Head) {
				landing.Route, landing.Branch, landing.AlsoOn = PullRequest, h.currentName(via.Base, commit.ID), ""
				pulled[via.Number] = true
			} else if via != nil && via.Base == b.Name && landing.AlsoOn == "" && !landing.IsTransfer() {
				continue // a copy, made when a promotion was merged by rebase or squash
			}
			h.add(landing)
		}
	}
	slices.SortStableFunc(h.Landings, func(a, b Landing) int { return b.At.Compare(a.At) })
}

func (h *History) add(l Landing) {
	forRelease := gitnames.IsReleaseBranch(l.Head) || RoleOf(l.Head) == Versioned
	if l.From == "" && !l.FromFork && forRelease && !gitnames.IsHotfixBranch(l.Head) {
		l.From = l.Head
	}
	l.Routine = gitnames.IsRoutine(l.Title)
	l.Copy = !l.IsTransfer() && h.isCopy(l)
	h.Landings = append(h.Landings, l)
}

// isLongLived goes by the name for a branch that is gone.
func (h *History) isLongLived(name string) bool {
	return h.branch(name) != nil || RoleOf(name) != Topic && RoleOf(name) != Versioned
}

// predates reports whether a version line's i-th commit is from before it was cut. Beyond what was read of the
// default branch, only their distance and its first release show that.
func (h *History) predates(line *branch, i int) bool {
	main, at := h.branch(h.Snapshot.DefaultBranch), line.tips[i].CommittedAt
	if line.role != Versioned || main == nil || line.Distance == nil || !at.Before(main.readSince()) {
		return false
	}
	released := h.FirstReleaseOf(line.Name)
	return i >= line.Distance.Ahead && (!line.Distance.AtLeast || released.IsZero() || !at.After(released))
}

// currentName follows a rename, of which pull requests know nothing: they keep the base's old name.
// A branch that is gone has become the one that its changes now lie on directly.
func (h *History) currentName(name, landed string) string {
	if h.Snapshot.Branch(name) != nil || RoleOf(name) == Topic {
		return name
	}
	for _, b := range h.branches {
		if (b.wasTip[landed] || landed == "") && b.role == RoleOf(name) {
			return b.Name
		}
	}
	return name
}

// broughtFrom names the long-lived branch whose commits a merge brought into b, if those are what it was for.
// The graph shows that under any name: a release's branch, or one that carries a line upward.
func (h *History) broughtFrom(merge snapshot.Commit, b *branch) string {
	if len(merge.Parents) < 2 {
		return ""
	}
	brought := func(commit snapshot.Commit) bool {
		return b.arrivedWith[commit.ID] == merge.ID && commit.CommittedAt.After(b.readSince())
	}
	own, seen := 0, map[string]bool{}
	for queue := merge.Parents[1:2:2]; len(queue) > 0; queue = queue[1:] {
		commit := h.Snapshot.Commits[queue[0]]
		if seen[commit.ID] || !brought(commit) {
			continue
		}
		seen[commit.ID] = true
		for _, other := range h.branches {
			if other.role != Topic && other.wasTip[commit.ID] && !other.wasTip[merge.ID] &&
				Count(other.tips, brought) >= min(own+1, Several) {
				return other.Name
			}
		}
		if queue = append(queue, commit.Parents...); len(commit.Parents) < 2 {
			own++
		}
	}
	return ""
}
