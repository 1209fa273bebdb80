// Package drift finds where a repository has moved away from its confirmed answer.
package drift

import (
	"maps"
	"slices"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/dialogue/answer"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// Difference is what has clearly changed since an answer was confirmed, and has not been raised before.
type Difference struct {
	Workflow bool     // the whole answer is worth asking again
	Changes  Changes  // or only these rules are
	NewLines []string // version lines that join the answer without a question
	Raised   Raised   // the topics raised so far, with these
}

// Compare holds a new detection against the baseline, which is the detection behind the answer, and against
// the answer itself. It reports only what differs from both, so it never argues with a person who overruled
// the detector. It needs evidence for a new value: a rule that is merely no longer seen stands.
func Compare(baseline, now answer.Proposal, record answer.Record, raised Raised) Difference {
	c := comparison{baseline: baseline, now: now, stored: *record.Config, corrections: record.Corrections}
	found := Difference{Raised: raised}
	if c.stored.Type != vcsconfig.Git || MissesWrittenRules(baseline, now) {
		return found
	}
	if found.Workflow = c.workflowMoved() && found.Raised.AddReading(now); found.Workflow {
		return found
	}
	is := now.ReadAs(c.stored.Workflow)
	for _, line := range is.Conventions.ReleaseBranches {
		if c.isNewBranch(line) && c.stored.IsNewVersionLine(line) && found.Raised.Add("joined", line) {
			found.NewLines = append(found.NewLines, line)
		}
	}
	c.stored = c.stored.WithNewVersionLines(found.NewLines)
	moved := c.followDefault(is)
	if c.readsAsAnswered() || c.stored.Workflow == workflow.Custom {
		moved = c.movedBases(is).With(moved...)
	}
	for _, change := range moved {
		if found.Raised.Add(change.Key, change.Values) {
			found.Changes = append(found.Changes, change)
		}
	}
	if len(found.Changes) > 0 {
		found.Changes = found.Changes.With(c.otherBranchRules(is)...)
	}
	return found
}

// Agrees reports whether a detection shows a config's workflow and work branch. A custom
// workflow cannot be detected, so there only the work branch counts.
func Agrees(c vcsconfig.Config, p answer.Proposal) bool {
	work, seen := c.Conventions.WorkBranch, p.Result.Conventions.WorkBranch
	if c.Workflow == workflow.Custom {
		return work == seen
	}
	return c.Workflow == p.Result.Best() && (work == "" || work == seen)
}

// ReplacesBaseline reports whether drift is better measured from the new detection. It is where the baseline was
// too short to read, was read by another detector, or disagreed with an answer that history has since followed.
func ReplacesBaseline(baseline, now answer.Proposal, stored vcsconfig.Config) bool {
	unfit := baseline.Result.Fresh || baseline.Result.Partial || baseline.Outdated ||
		Agrees(stored, now) && !Agrees(stored, baseline)
	return unfit && now.Result.Confidence >= detect.Confident && !MissesWrittenRules(baseline, now)
}

// MissesWrittenRules reports whether a detection may differ from an earlier one only
// because a file that laid down a rule about branches could not be read.
func MissesWrittenRules(was, now answer.Proposal) bool {
	return now.Result.FilesMissed &&
		slices.ContainsFunc(slices.Collect(maps.Keys(was.Result.Sources)), answer.IsBranchRule)
}

type comparison struct {
	baseline, now answer.Proposal
	stored        vcsconfig.Config
	corrections   answer.Corrections
}

func (c comparison) readsAsAnswered() bool { return c.now.Result.Best() == c.stored.Workflow }

func (c comparison) isNewBranch(branch string) bool {
	return !slices.Contains(c.baseline.Branches(), branch)
}

func (c comparison) changeTo(key string, values ...string) Change {
	return Change{Key: key, Values: values, Was: c.stored.Conventions.Get(key)}
}

func (c comparison) workflowMoved() bool {
	was, now := c.baseline.Result, c.now.Result
	switch {
	case c.baseline.Outdated, c.readsAsAnswered(), Agrees(c.stored, c.now):
		return false
	case c.defaultMoved() && now.Migration != nil:
		return false // The weeks before and after such a move look like two workflows.
	}
	return detect.Drifted(was, now) || was.Best() == c.stored.Workflow && len(c.movedBases(now.Reading)) > 0
}

// movedBases lists where a reading contradicts the stored answer, on a base or on the direction
// of fixes, in a way that the baseline did not.
func (c comparison) movedBases(is detect.Reading) (moved Changes) {
	if c.now.Result.Partial || c.now.Result.Confidence < detect.Confident {
		return nil
	}
	for _, key := range slices.Concat(vcsconfig.BaseKeys, []string{vcsconfig.BackportMethodKey}) {
		if values := is.Conventions.Get(key); len(values) > 0 && c.hasMovedTo(key, values[0], is) {
			moved = append(moved, c.changeTo(key, values...))
		}
	}
	return moved
}

func (c comparison) hasMovedTo(key, value string, is detect.Reading) bool {
	before, confirmed := c.baseline.ReadAs(c.stored.Workflow).Conventions.Get(key), c.stored.InForce(key)
	isCloseCall := slices.ContainsFunc(c.now.Result.Questions, func(q detect.Question) bool { return q.Key == key })
	switch _, written := is.Sources[key]; {
	case value == confirmed, slices.Contains(before, value), isCloseCall:
		return false
	case c.isOverruled(key) && len(before) == 0:
		return false // A correction is questioned only when the repository itself has changed since.
	case c.stored.Workflow == workflow.Custom && len(c.stored.Conventions.Get(key)) == 0:
		return false // The team has not taken this rule from history.
	case c.baseline.Outdated: // Only a line that was cut since cannot be a matter of reading.
		return c.isNewBranch(value) && gitnames.Family(value) == gitnames.Family(confirmed) &&
			gitnames.CompareLines(value, confirmed) > 0
	case key == vcsconfig.BackportMethodKey: // A bot cherry-picks too.
		return (value == vcsconfig.MergeUp) != (confirmed == vcsconfig.MergeUp)
	case key == vcsconfig.WorkBranchKey:
		return written || detect.Drifted(c.baseline.Result, c.now.Result)
	}
	return true
}

// isOverruled reports whether a key's value is a person's, and not the one that was detected.
func (c comparison) isOverruled(key string) bool {
	said, ok := c.corrections.Of(key)
	detected := c.baseline.ReadAs(c.stored.Workflow).Conventions.Get(key)
	return ok && (said.IsStated() || !slices.Equal(said.Values, detected))
}

// otherBranchRules come along with a moved base, so that the result is one reading and not half of each.
func (c comparison) otherBranchRules(is detect.Reading) (changes Changes) {
	for _, d := range answer.Differences(c.baseline.ReadAs(c.stored.Workflow).Conventions, is.Conventions) {
		if answer.IsBranchRule(d.Key) && d.Key != vcsconfig.WorkBranchKey && c.readsAsAnswered() &&
			!c.isOverruled(d.Key) {
			changes = append(changes, c.changeTo(d.Key, d.Values...))
		}
	}
	return changes
}

func (c comparison) defaultMoved() bool {
	from, to := c.baseline.Result.Conventions.DefaultBranch, c.now.Result.Conventions.DefaultBranch
	return from != "" && to != "" && from != to
}

// followDefault is what changes when the default branch moves.
func (c comparison) followDefault(is detect.Reading) Changes {
	stored, branch := c.stored.Conventions, c.now.Result.Conventions.DefaultBranch
	if !c.defaultMoved() || stored.DefaultBranch == "" || stored.DefaultBranch == branch {
		return nil
	}
	changes := Changes{c.changeTo(vcsconfig.DefaultBranchKey, branch)}
	// History lags behind the move, so where work goes to the default branch, it is taken to follow.
	follows := c.stored.Workflow.Describe().WorksOnDefault || is.Conventions.WorkBranch == branch
	if stored.WorkBranch == stored.DefaultBranch && follows {
		changes = append(changes, c.changeTo(vcsconfig.WorkBranchKey, branch))
	}
	return changes
}
