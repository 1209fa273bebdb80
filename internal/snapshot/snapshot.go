// Package snapshot holds the plain facts about a repository that detection works on.
// The API reader and the clone reader fill the same struct.
package snapshot

import (
	"fmt"
	"strings"
	"time"

	"github.com/branchwise/branchwise/internal/gitnames"
)

// Year is as far back as the history of a changelog, or of pull requests, is of use.
const Year = 365 * 24 * time.Hour

// Snapshot is what was read of one repository. A fact that could not be read is
// nil, zero or named in Gaps: it is unknown, not false.
type Snapshot struct {
	Name          string // owner/name, or the folder's name; for display only
	DefaultBranch string // empty for a repository with no commits, unless a Gap says otherwise
	CommitCount   int    // on the default branch; a lower bound from 100 on, or under a Blinding gap
	Fork          *bool
	CreatedAt     time.Time // when the hosted repository was made

	// Branches are in name order. Of thousands, only some are listed: see BranchCount.
	Branches    []Branch
	BranchCount int
	Tags        []Tag // the recent ones, newest commit first
	// Commits is the recent history of the branches with HistoryRead, by id: for each,
	// the start of its `git log`. A parent that is absent was not read.
	Commits map[string]Commit
	// Pulls are merged pull requests, newest merge first, with none missing between
	// the first and the last. A clone has none.
	Pulls     []Pull
	PullsRead bool
	// OlderProductionPulls are earlier ones into the branches named for production, newest first.
	// Hotfixes are too rare to be among Pulls, and the log of such a branch is mostly the work that it took.
	OlderProductionPulls []Pull
	// Paths are the default branch's files near the root, package manifests included,
	// as deep as ListsFolder allows. A folder is listed too, and ends in a slash.
	Paths []string
	// MergeMethods are those the repository allows: merge, squash, rebase. Nil is unknown.
	MergeMethods []string
	// Files are those of the default branch that may state a rule: guides, templates and tools' settings.
	Files []File
	// FilesMissed means that some such file could not be read. A Gap says why.
	FilesMissed bool
	// Changelogs are the files and folders that may hold the changelog or its fragments.
	Changelogs []Changelog
	// Rulesets are the active rules of some branches, by name. A clone has none.
	Rulesets map[string]Ruleset

	Gaps []Gap
}

// Branch is a branch by its short name, with no remote prefix.
type Branch struct {
	Name        string
	Tip         string
	CommittedAt time.Time
	HistoryRead bool // set for the branches that Focus names
	// Distance is measured from the default branch, where the reader could.
	Distance *Distance
}

// Distance counts the commits that only one of two branches has.
type Distance struct {
	Ahead, Behind int
	// AtLeast means that only the newest commits were counted, so an Ahead of 0 proves nothing.
	AtLeast bool
}

// Tag is a tag, peeled to its commit.
type Tag struct {
	Name        string
	Commit      string
	CommittedAt time.Time
}

// Commit is one commit.
type Commit struct {
	ID          string
	Parents     []string
	Message     string
	Author      Person
	Committer   Person
	AuthoredAt  time.Time
	CommittedAt time.Time
	// Via is the merged pull request that first brought the commit into the repository.
	// With ViaRead, nil means that none did. The API reader asks on the default branch
	// and on LikelyWorkBranch; a clone cannot tell.
	Via     *Via
	ViaRead bool
}

// Via names a merged pull request, which may be too old to be among Pulls. A commit pushed
// straight to develop gets one later, when develop is merged by pull request: check Base.
type Via struct {
	Number     int
	Base, Head string
}

// Person is an author or committer. Bot is set only when GitHub says so; ask Automated.
type Person struct {
	Name  string
	Email string
	Bot   bool
}

// Automated reports whether p is a bot, by GitHub's word or by its name.
func (p Person) Automated() bool { return p.Bot || gitnames.IsAutomation(p.Name, p.Email) }

// IsCodingAgent reports whether p is a known coding agent.
func (p Person) IsCodingAgent() bool { return gitnames.IsCodingAgent(p.account(), p.Email) }

// IsUpkeepBot reports whether p is a tool for dependencies, releases, backports or translations.
func (p Person) IsUpkeepBot() bool { return gitnames.IsUpkeepBot(p.account(), p.Email) }

// account adds the [bot] that GitHub leaves out of some Apps' logins.
func (p Person) account() string {
	if p.Bot {
		return strings.TrimSuffix(p.Name, "[bot]") + "[bot]"
	}
	return p.Name
}

// Pull is a merged pull request.
type Pull struct {
	Number        int
	Title         string
	Author        Person
	Base          string
	Head          string
	FromFork      bool
	CommitCount   int
	FirstCommitAt time.Time
	CreatedAt     time.Time
	MergedAt      time.Time
	MergeCommit   *Commit
}

// File is a text file in valid UTF-8 with LF line ends. A symbolic link has the text of its target.
type File struct {
	Path string
	Text string
}

// Changelog is a file, or a folder ending in a slash, and the recent commits that changed it.
type Changelog struct {
	Path string
	// Branches are those whose commits were looked at: see ChangelogBranches.
	Branches []string
	// ChangedBy holds commit ids. A merge may be missing where a commit that it brought in is there.
	ChangedBy map[string]bool
	// Since is how far back ChangedBy is complete on all of Branches.
	Since time.Time
	// EarlierNames are the entries that a folder had some commits ago: see EarlierListings.
	EarlierNames []string
}

// Ruleset is what GitHub enforces on a branch. An empty field enforces nothing.
type Ruleset struct {
	MergeMethods  []string
	LinearHistory bool
}

// Gap is something that the reader could not read.
type Gap struct {
	// Note tells a person what is missing and how to get it, in inline Markdown
	// with all outside text in code spans.
	Note string
	// Blinding means that no confident answer can come from what is left.
	Blinding bool
}

// AddGap notes something that could not be read.
func (s *Snapshot) AddGap(blinding bool, format string, args ...any) {
	s.Gaps = append(s.Gaps, Gap{Note: fmt.Sprintf(format, args...), Blinding: blinding})
}
