// Package attention measures how much a repository needs a person to look at it, and says why.
// The scan and the App's roll-out both go by it. It is pure: no network, database or clock.
package attention

import (
	"slices"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/gitnames"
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
	Bases []string `json:"bases,omitempty"`
}

// Reason is one thing that is going wrong.
type Reason struct {
	Kind Kind `json:"kind"`
	// Sentence is inline Markdown in which all outside text sits in code spans.
	Sentence string `json:"sentence"`
	Links    []Link `json:"links,omitempty"`
}

// Link points to evidence.
type Link struct {
	Text string `json:"text"` // plain text
	Path string `json:"path"` // escaped, and relative to the repository's web address: "pull/12"
}

// Kind is a kind of Reason.
type Kind string

// The kinds of reason.
const (
	WrongBase   Kind = "wrong-base"
	LostHotfix  Kind = "lost-hotfix"
	StaleDocs   Kind = "stale-docs"
	WrongStart  Kind = "wrong-start"
	DeadDevelop Kind = "dead-develop"
)

const mostOfOneKind = 3

// What each kind of reason adds to a score, however often it occurs. An answer prevents the weightiest two outright.
var weights = map[Kind]int{WrongStart: 40, WrongBase: 30, LostHotfix: 20, StaleDocs: 20, DeadDevelop: 10}

const severalBranchesWeight = 15

// Assess measures a repository by its detection. Where the detection is in doubt, it accuses nobody.
func Assess(s *snapshot.Snapshot, result detect.Result) Assessment {
	rules := result.Conventions
	if result.Fresh || s.Branch(rules.WorkBranch) == nil {
		return Assessment{}
	}
	a := Assessment{
		SeveralBranches: !result.Best().OneBranch() || rules.WorkBranch != s.DefaultBranch,
		Bases:           basesOf(rules),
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
	return a.scored()
}

// Given is what is left of an assessment beside a confirmed answer, which may be nil.
// Where the answer names other bases than were detected, it is right, and the reasons rested on a mistake.
func (a Assessment) Given(answer *vcsconfig.Config) Assessment {
	if answer == nil || a.agreesWith(answer.Conventions) {
		return a
	}
	return Assessment{SeveralBranches: a.SeveralBranches}.scored()
}

// agreesWith allows an answer to say less than was detected, as one written by hand may.
func (a Assessment) agreesWith(answer vcsconfig.Conventions) bool {
	return len(a.Bases) > 0 && a.Bases[0] == answer.WorkBranch &&
		!slices.ContainsFunc(answer.Branches(), func(name string) bool {
			return name != answer.DefaultBranch && gitnames.KindOf(name) != gitnames.Version &&
				!slices.Contains(a.Bases, name)
		})
}

// basesOf starts with the work branch. It leaves out the version lines, which no reason rests on.
func basesOf(c vcsconfig.Conventions) []string {
	return append([]string{c.WorkBranch}, slices.DeleteFunc(c.Branches(), func(name string) bool {
		return name == c.WorkBranch || gitnames.KindOf(name) == gitnames.Version
	})...)
}

func (a Assessment) scored() Assessment {
	a.Score = min(a.WrongBases, mostLinks)
	if a.SeveralBranches {
		a.Score += severalBranchesWeight
	}
	for kind, weight := range weights {
		if slices.ContainsFunc(a.Reasons, func(r Reason) bool { return r.Kind == kind }) {
			a.Score += weight
		}
	}
	return a
}
