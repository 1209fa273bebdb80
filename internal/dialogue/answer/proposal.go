package answer

import (
	"slices"
	"time"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// Validity is how long a detection stands before it is redone.
const Validity = 7 * 24 * time.Hour

// Proposal is a detection that screens and answers refer to by its number. The zero value is no detection.
type Proposal struct {
	Number int           `json:"number"`
	At     time.Time     `json:"at"`
	Result detect.Result `json:"result"`
	// Outdated marks one that an earlier release made, whose detector may read the same history differently.
	Outdated bool `json:"outdated,omitempty"`
}

// Exists tells a detection from none.
func (p Proposal) Exists() bool { return p.Number != 0 }

// Workflow is the workflow that is proposed. It is empty if none is likely enough.
func (p Proposal) Workflow() workflow.Name {
	if p.Result.Confidence < detect.Likely {
		return ""
	}
	return p.Result.Best()
}

// ReadAs is the repository understood as one workflow. For a custom one, that is the likeliest.
func (p Proposal) ReadAs(w workflow.Name) detect.Reading {
	if reading, ok := p.Result.Readings[w]; ok && w != p.Result.Best() {
		return reading
	}
	return p.Result.Reading
}

// Branches lists the long-lived branches that the detection saw, however it is read. Some are repeated.
func (p Proposal) Branches() []string {
	branches := slices.Clone(p.Result.LiveBranches)
	for _, w := range workflow.Standard {
		branches = append(branches, p.ReadAs(w).Conventions.Branches()...)
	}
	return branches
}

func (p Proposal) closeCalls() map[string][]string {
	choices := map[string][]string{}
	for _, question := range p.Result.Questions {
		choices[question.Key] = question.Choices
	}
	return choices
}

func (p Proposal) cache() vcsconfig.Cache {
	if !p.Exists() {
		return vcsconfig.Cache{}
	}
	return vcsconfig.Cache{DetectedAt: p.At, ValidUntil: p.At.Add(Validity)}
}

// Proposals are the detections that a dialogue remembers, oldest first.
type Proposals []Proposal

// Latest is the newest.
func (list Proposals) Latest() Proposal {
	if len(list) == 0 {
		return Proposal{}
	}
	return list[len(list)-1]
}

// Numbered finds one by its number.
func (list Proposals) Numbered(number int) Proposal {
	if i := slices.IndexFunc(list, func(p Proposal) bool { return p.Number == number }); i >= 0 {
		return list[i]
	}
	return Proposal{}
}
