// Package convention finds the habits that people's changes share: how branches
// are named, commits written, pull requests merged and releases tagged.
package convention

import "github.com/branchwise/branchwise/internal/detect/history"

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

// Firm says whether the next case can be expected to follow. The imagined
// extra miss keeps a few cases from making a rule: it takes 7 of 7, or 27 of 30.
func (t Tally) Firm() bool { return float64(t.Count)/float64(t.Total+1) >= 0.87 }

// sampleSize keeps conventions current: only this many of the latest cases count.
const sampleSize = 40

// Rule says whether a change followed a convention, and whether that can be told at all.
type Rule func(history.Change) (followed, applies bool)

// Count tallies the latest changes that a rule applies to.
func (rule Rule) Count(changes []history.Change) (tally Tally) {
	for _, change := range changes {
		if followed, applies := rule(change); applies && tally.Total < sampleSize {
			tally.Add(followed)
		}
	}
	return tally
}

// firstFirm returns the first of the values that changes firmly follow.
func firstFirm(changes []history.Change, rule func(string) Rule, values ...string) (string, Tally) {
	for _, value := range values {
		if tally := rule(value).Count(changes); tally.Firm() {
			return value, tally
		}
	}
	return "", Tally{}
}
