// Package stated finds the rules that a repository lays down itself: in its tools' settings,
// which are enforced, and in its guides, which are written. It only reports what they claim.
// Whether a claim is still true is for history to say.
package stated

import (
	"cmp"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// Claim is one statement of a rule.
type Claim struct {
	// Key is a convention's key, such as work_branch.
	Key string
	// Values are branch names, paths or fixed words, never a file's sentences.
	// A guide's claim on the changelog has none, because the files show the kind of entry.
	Values []string
	// Denied means that the source rules the values out, or with no values, says that there is no such rule.
	Denied bool
	// Vague means that the sentence speaks of no branch or pull request, so its `dev` or `main` may be something else.
	Vague bool
	// Enforced tells a tool's setting from a guide's prose.
	Enforced bool
	// Path is a file on the default branch, or empty for a setting on GitHub.
	Path string
	Line int
}

// InTemplate says that a pull request template makes the claim.
func (c Claim) InTemplate() bool {
	g, _ := guideOf(snapshot.File{Path: c.Path})
	return !c.Enforced && g.audience == pullRequestAuthors
}

// ForContributors says that a guide which contributors or their agents read first makes the claim.
func (c Claim) ForContributors() bool {
	g, _ := guideOf(snapshot.File{Path: c.Path})
	return !c.Enforced && (g.audience <= contributors || g.audience == agents && !strings.Contains(c.Path, "/") ||
		g.audience == users)
}

// The values for a branch that a guide describes and does not name. No branch can have such a name.
const (
	OldestMaintained = "the oldest maintained line"
	CurrentRelease   = "the current release line"
	NextMinor        = "the next minor line"
	NextMajor        = "the next major line"
	Default          = "the default branch"
)

// The keys that are claimed, under names short enough for the table of tools.
const (
	WorkBranch     = vcsconfig.WorkBranchKey
	FixBranch      = vcsconfig.FixBranchKey
	BreakingBranch = vcsconfig.BreakingBranchKey
	HotfixBase     = vcsconfig.HotfixBaseKey
	HotfixName     = vcsconfig.HotfixNameKey
	BackportMethod = vcsconfig.BackportMethodKey
	BackportLabel  = vcsconfig.BackportLabelKey
	BranchPrefixes = vcsconfig.BranchPrefixesKey
	Changelog      = vcsconfig.ChangelogKey
	ChangelogName  = vcsconfig.ChangelogNameKey
	ChangelogPath  = vcsconfig.ChangelogPathKey
	CommitStyle    = vcsconfig.CommitStyleKey
	CommitTypes    = vcsconfig.CommitTypesKey
	RequiredLabels = vcsconfig.RequiredLabelsKey
	SignOff        = vcsconfig.SignOffKey
)

// Read lists the claims of a repository, the most trustworthy first: tools' settings, then guides
// for contributors, then other guides. A file that repeats itself is heard once.
func Read(s *snapshot.Snapshot) []Claim {
	repo := repositoryOf(s)
	var claims []Claim
	var guides []guide
	for _, file := range s.Files {
		if g, ok := guideOf(file); ok {
			guides = append(guides, g)
		} else {
			claims = append(claims, distinct(repo.readSettings(file))...)
		}
	}
	slices.SortStableFunc(guides, func(a, b guide) int {
		return cmp.Or(cmp.Compare(a.audience, b.audience), strings.Count(a.Path, "/")-strings.Count(b.Path, "/"))
	})
	for _, g := range guides {
		claims = append(claims, distinct(repo.readGuide(g))...)
	}
	return claims
}

// mostClaimsPerFile is more than an honest file makes.
const mostClaimsPerFile = 50

func distinct(claims []Claim) (kept []Claim) {
	for _, claim := range claims {
		repeated := slices.ContainsFunc(kept, func(other Claim) bool {
			return other.Key == claim.Key && other.Denied == claim.Denied && slices.Equal(other.Values, claim.Values)
		})
		if !repeated && len(kept) < mostClaimsPerFile {
			kept = append(kept, claim)
		}
	}
	return kept
}

func claimOf(key string, values ...string) Claim { return Claim{Key: key, Values: values} }

func denialOf(key string, values ...string) Claim {
	return Claim{Key: key, Values: values, Denied: true}
}
