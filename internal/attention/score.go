package attention

import (
	"math"
	"time"

	"github.com/branchwise/branchwise/internal/snapshot"
)

const (
	severalBranchesWeight = 15
	// usualCommits is the activity at which a score is the plain sum of its weights.
	usualCommits = 30
	// halfLife is how long a repository must stand idle for its score to halve.
	halfLife = snapshot.Year / 2
)

// Activity is how much people and their agents work in a repository.
type Activity struct {
	// Commits counts those that were read from the 90 days up to LastAt. It is 0 where they were not counted.
	Commits int       `json:"commits,omitempty"`
	LastAt  time.Time `json:"last_at,omitzero"`
}

func activityOf(s *snapshot.Snapshot) (a Activity) {
	var times []time.Time
	for _, c := range s.Commits {
		if len(c.Parents) < 2 && (!c.Author.Automated() || c.Author.IsCodingAgent()) {
			if times = append(times, c.CommittedAt); c.CommittedAt.After(a.LastAt) {
				a.LastAt = c.CommittedAt.UTC()
			}
		}
	}
	for _, at := range times {
		if a.LastAt.Sub(at) <= snapshot.Window {
			a.Commits++
		}
	}
	return a
}

// factor grows slowly with the commits, so that a busy repository's small trouble does not hide a grave one.
func (a Activity) factor(now time.Time) float64 {
	factor := math.Exp2(-float64(max(0, now.Sub(a.LastAt))) / float64(halfLife))
	if a.Commits > 0 {
		factor *= math.Log1p(float64(a.Commits)) / math.Log1p(usualCommits)
	}
	return factor
}

func (a Assessment) scored(now time.Time) Assessment {
	sum, weights := 0, map[Kind]int{}
	for _, reason := range a.Reasons {
		if weights[reason.Kind] = Kinds[reason.Kind].Weight; reason.Minor {
			weights[reason.Kind] /= 2
		}
	}
	for _, weight := range weights {
		sum += weight
	}
	if weights[WrongBase] > 0 {
		sum += min(a.WrongBases, mostLinks)
	}
	if a.SeveralBranches {
		sum += severalBranchesWeight
	}
	a.Score = 0
	if sum > 0 {
		a.Score = max(1, int(math.Round(float64(sum)*a.Activity.factor(now))))
	}
	return a
}
