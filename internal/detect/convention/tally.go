package convention

import "github.com/branchwise/branchwise/internal/detect/history"

const (
	// sampleSize keeps conventions current: only this many of the latest cases count.
	sampleSize = 40
	// newRuleSample is how many changes in a row show that a stated rule has just been adopted.
	newRuleSample = 5
	// fewestToJudge is how many cases history needs before its share is taken as it stands.
	fewestToJudge = 10

	// firmShare takes 7 of 7, or 27 of 30, with one imagined miss.
	firmShare = 0.87
	// habitualShare takes 5 of 5, 9 of 10 or 30 of 40, with two imagined misses.
	habitualShare = 0.71
	// ignoredShare is what a rule that nobody keeps gets by chance, as from subjects such as "docs: typo".
	ignoredShare = 0.3
	majority     = 0.5
)

// Tally is how many of the cases seen followed a convention.
type Tally struct {
	Count int `json:"count"`
	Total int `json:"total"`
}

// Add counts one case.
func (t *Tally) Add(followed bool) {
	t.Total++
	if followed {
		t.Count++
	}
}

// Share is the part that followed, or 0 of nothing.
func (t Tally) Share() float64 { return float64(t.Count) / float64(max(1, t.Total)) }

// cautiousShare imagines more misses, which keeps a few cases from making a rule.
func (t Tally) cautiousShare(misses int) float64 { return float64(t.Count) / float64(t.Total+misses) }

// Firm says whether the next case can be expected to follow.
func (t Tally) Firm() bool { return t.cautiousShare(1) >= firmShare }

// Habitual says whether the team keeps a rule, although passers-by may not.
func (t Tally) Habitual() bool { return t.cautiousShare(2) >= habitualShare }

// Contradicts says whether enough cases were seen to know that a rule is not kept.
// With few cases, it must hold even if one more had followed.
func (t Tally) Contradicts() bool {
	if t.Total < fewestToJudge {
		t.Count++
	}
	return t.Total > newRuleSample && t.Share() < ignoredShare
}

// Rule says whether a change followed a convention, and whether that can be told at all.
type Rule func(history.Landing) (followed, applies bool)

// Count tallies the latest changes that a rule applies to.
func (rule Rule) Count(changes []history.Landing) Tally { return rule.countLatest(changes, sampleSize) }

func (rule Rule) countLatest(changes []history.Landing, most int) (tally Tally) {
	for _, change := range changes {
		if tally.Total == most {
			break
		}
		if followed, applies := rule(change); applies {
			tally.Add(followed)
		}
	}
	return tally
}
