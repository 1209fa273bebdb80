// Package attention measures how much a repository needs a person to look at it, and says why.
// The scan and the App's roll-out both go by it. It is pure: no network, database or clock.
package attention

import (
	"slices"
	"time"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// Assessment is stored beside a detection, so its JSON names are a format. Its size has a bound, of a few kilobytes.
type Assessment struct {
	// Score orders repositories. It is 0 for one that works on its default branch alone and has no Reasons.
	Score int `json:"score"`
	// SeveralBranches means that more than one long-lived branch is in play, so a base has to be chosen.
	SeveralBranches bool     `json:"several_branches,omitempty"`
	Reasons         []Reason `json:"reasons,omitempty"`
	// WrongBases counts those of the PullsChecked that went to a wrong base. With none checked, it is unknown.
	WrongBases   int `json:"wrong_bases,omitempty"`
	PullsChecked int `json:"pulls_checked,omitempty"`
	// Bases are the detected branches that the reasons rest on: see Given.
	Bases    []string `json:"bases,omitempty"`
	Activity Activity `json:"activity,omitzero"`
}

// Reason is one thing that is going wrong.
type Reason struct {
	Kind Kind `json:"kind"`
	// Sentence is inline Markdown in which all outside text sits in code spans.
	Sentence string `json:"sentence"`
	Links    []Link `json:"links,omitempty"`
	// Minor halves its weight: the default branch is the right base for fixes, though not for features.
	Minor bool `json:"minor,omitempty"`
	// LastAt is when the latest of some pull requests went to a wrong base.
	LastAt time.Time `json:"last_at,omitzero"`
	// Harm and NextStep are its kind's. Given fills them in, so they are not stored.
	Harm     string `json:"harm,omitempty"`
	NextStep string `json:"next_step,omitempty"`
}

// Link points to evidence.
type Link struct {
	Text string `json:"text"` // plain text
	Path string `json:"path"` // escaped, and relative to the repository's web address: "pull/12"
}

const mostOfOneKind = 3

// Assess measures a repository by its detection. Where the detection is in doubt, it accuses nobody.
func Assess(s *snapshot.Snapshot, result detect.Result, now time.Time) Assessment {
	rules := result.Conventions
	if result.Fresh || s.Branch(rules.WorkBranch) == nil {
		return Assessment{}
	}
	a := Assessment{
		SeveralBranches: !result.Best().OneBranch() || rules.WorkBranch != s.DefaultBranch,
		Bases:           basesOf(rules),
		Activity:        activityOf(s),
	}
	if result.Confidence >= detect.Confident && result.Migration == nil {
		var wrong []misplaced
		wrong, a.PullsChecked = misplacedPulls(s, vcsconfig.New(result.Best(), rules))
		a.WrongBases = len(wrong)
		a.Reasons = slices.Concat(wrongBases(wrong), lostHotfixes(s, vcsconfig.New(result.Best(), rules)))
	}
	if !result.Partial {
		a.Reasons = slices.Concat(a.Reasons, staleDocs(result), wrongStart(s, result), deadDevelop(s, result))
	}
	return a.scored(now)
}
