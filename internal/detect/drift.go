package detect

import (
	"math"

	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// Drifted says whether the workflow or the work branch has clearly moved between two detections.
// It compares what was seen then with what is seen now, never with what a person answered,
// so it does not argue with someone who overruled the detector on the same evidence.
func Drifted(atConfirmation, now Result) bool {
	if !isComplete(atConfirmation) || !isComplete(now) || now.Fresh {
		return false
	}
	landed := now.Support[vcsconfig.WorkBranchKey]
	if atConfirmation.Conventions.WorkBranch != now.Conventions.WorkBranch {
		return landed.Count >= fewestChanges && float64(landed.Count) >= clearShare*float64(landed.Total) ||
			now.Migration != nil && now.Migration.To == now.Best()
	}
	// No workflow was seen then, or no change is known to have gone to the work branch first now.
	if atConfirmation.Fresh || landed.Count == 0 && now.Best().Promotes() {
		return false
	}
	// A release line wakes and sleeps between releases, so only a series of them, come or gone, is a change.
	if atConfirmation.Best() == workflow.ReleaseBranches || now.Best() == workflow.ReleaseBranches {
		series := now.Signals["branch_per_version"] - atConfirmation.Signals["branch_per_version"]
		lines := max(now.Habits.MaintainedVersions, atConfirmation.Habits.MaintainedVersions) - 1
		if lines < 2 || math.Abs(series) < inUse {
			return false
		}
	}
	return atConfirmation.likelihood(atConfirmation.Best()) >= 0.5 &&
		now.likelihood(now.Best())-atConfirmation.likelihood(now.Best()) >= clearSwing
}

// Asking again for nothing is nagging, so drift must be plain.
const (
	clearShare = 0.75 // of the recent changes, on a new work branch
	clearSwing = 0.80 // how much likelier another workflow must have become
)

func isComplete(r Result) bool { return len(r.Candidates) > 0 && !r.Partial }

// likelihood is a workflow's part of all the confidence, which no penalty changes.
func (r Result) likelihood(name workflow.Name) float64 {
	own, total := 0.0, 0.0
	for _, c := range r.Candidates {
		if total += c.Confidence; c.Workflow == name {
			own = c.Confidence
		}
	}
	return own / max(total, 0.01)
}
