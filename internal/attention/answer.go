package attention

import (
	"slices"
	"time"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// Given is the assessment to show today beside a confirmed answer, which may be nil. The weightiest reason is first.
func (a Assessment) Given(answer *vcsconfig.Config, now time.Time) Assessment {
	a.Reasons = slices.Clone(a.Reasons)
	if answer != nil {
		// Where the answer names other bases than were detected, it is right, and the reasons rested on a mistake.
		if !a.agreesWith(answer.Conventions) {
			a = Assessment{SeveralBranches: a.SeveralBranches, Activity: a.Activity}
		}
		// An answer is the remedy for a wrong start, and for the wrong bases from before it.
		a.Reasons = slices.DeleteFunc(a.Reasons, func(r Reason) bool {
			return r.Kind == WrongStart || !r.LastAt.IsZero() && r.LastAt.Before(answer.ConfirmedAt)
		})
		if notice := answer.GoneNotice(); notice != "" {
			a.Reasons = append(a.Reasons, Reason{Kind: OutdatedAnswer, Sentence: notice})
		}
		if answer.Outdated != "" {
			a.Reasons = append(a.Reasons, Reason{Kind: OutdatedAnswer, Sentence: answer.UncertainNotice()})
		}
	}
	slices.SortStableFunc(a.Reasons, func(x, y Reason) int { return Kinds[y.Kind].Weight - Kinds[x.Kind].Weight })
	for i, r := range a.Reasons {
		a.Reasons[i].Harm, a.Reasons[i].NextStep = Kinds[r.Kind].Harm, Kinds[r.Kind].NextStep
	}
	return a.scored(now)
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

// Upgraded completes a stored assessment from before activity was measured, given the detection that it is of.
func (a Assessment) Upgraded(result detect.Result, pushedAt time.Time) Assessment {
	if a.Activity.LastAt.IsZero() && len(a.Bases) > 0 {
		a.Activity.LastAt = pushedAt
		a.Reasons = slices.DeleteFunc(a.Reasons, func(r Reason) bool { return r.Kind == StaleDocs })
		a.Reasons = append(a.Reasons, staleDocs(result)...)
	}
	return a
}
