// Package audit scores rule packs against labelled repositories, and fits new ones.
package audit

import "github.com/branchwise/branchwise/internal/workflow"

// Answer is a proposal that the server made, beside the answer that a person gave.
type Answer struct {
	Owner      string
	Signals    map[string]float64
	Proposed   workflow.Name
	Confidence float64
	Answered   workflow.Name
}
