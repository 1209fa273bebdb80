// Package audit scores rule packs against labelled repositories, and fits new ones.
package audit

import (
	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/workflow"
)

// Answer is a proposal that the server made, beside the answer that a person gave.
type Answer struct {
	Owner      string
	Signals    map[string]float64
	Proposed   workflow.Name
	Confidence float64
	Answered   workflow.Name
}

// Corrections is how often people answered something other than what was proposed.
type Corrections struct {
	// Corrected counts among the proposals at 0.70 or more, and CorrectedGuesses among those from 0.40 to 0.69.
	Corrected        Rate `json:"corrected"`
	CorrectedGuesses Rate `json:"corrected_guesses"`
	// Changes counts each kind of correction: the proposal, then the answer.
	Changes map[workflow.Name]map[workflow.Name]int `json:"changes"`
}

// correctionsIn sums up the answers. Where nothing was proposed, nothing was corrected.
func correctionsIn(answers []Answer) *Corrections {
	c := &Corrections{Changes: map[workflow.Name]map[workflow.Name]int{}}
	for _, answer := range answers {
		corrected := answer.Answered != answer.Proposed
		switch {
		case answer.Confidence >= detect.Confident:
			c.Corrected.Add(corrected)
		case answer.Confidence >= detect.Likely:
			c.CorrectedGuesses.Add(corrected)
		default:
			continue
		}
		if corrected {
			if c.Changes[answer.Proposed] == nil {
				c.Changes[answer.Proposed] = map[workflow.Name]int{}
			}
			c.Changes[answer.Proposed][answer.Answered]++
		}
	}
	return c
}
