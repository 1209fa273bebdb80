package audit

import (
	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/detect/convention"
	"github.com/branchwise/branchwise/internal/workflow"
)

// Rate is a count out of a total.
type Rate = convention.Tally

// Score is how well one run agrees with the labels.
type Score struct {
	Pack   string `json:"pack"`
	Source string `json:"source"`
	Gated  bool   `json:"gated"` // the pack in use, or the one being fitted

	Right          Rate `json:"right"` // the label, or its also
	RightByLabel   Rate `json:"right_by_label"`
	Proposed       Rate `json:"proposed"`
	RightProposals Rate `json:"right_proposals"`
	WorkBranch     Rate `json:"work_branch"`
	Migrations     Rate `json:"migrations"`

	// Confusion counts first choices for each label, without the ties.
	Confusion     map[workflow.Name]map[workflow.Name]int `json:"confusion"`
	Calibration   []Band                                  `json:"calibration"`
	Disagreements []Miss                                  `json:"disagreements"`
	Ties          []Miss                                  `json:"ties"`
	// WrongWorkBranches are the repositories whose work branch differs from the label's.
	WrongWorkBranches []Miss `json:"wrong_work_branches"`
}

// Band is the detections whose confidence is at least From and under the next band's.
type Band struct {
	From           float64 `json:"from"`
	MeanConfidence float64 `json:"mean_confidence"`
	Right          Rate    `json:"right"`
}

// Miss is a detection that does not agree with its label.
type Miss struct {
	Label
	Candidates         []detect.Candidate `json:"candidates"` // the first two
	DetectedWorkBranch string             `json:"detected_work_branch"`
	Evidence           []string           `json:"evidence"`
	Doubts             []string           `json:"doubts"`
}

// choice is the pack's first choice, and empty for a tie: sort order must not pass for agreement.
func (c Case) choice() workflow.Name {
	switch {
	case c.Result.Fresh:
		return workflow.Unclear
	case c.Tied:
		return ""
	}
	return c.Result.Best()
}

func (r Run) score(gated bool) Score {
	s := Score{
		Pack: r.Pack, Source: r.Source, Gated: gated, Confusion: map[workflow.Name]map[workflow.Name]int{},
		Disagreements: []Miss{}, Ties: []Miss{}, WrongWorkBranches: []Miss{},
	}
	for _, from := range []float64{0, detect.Likely, detect.Confident, 0.85, 0.95} {
		s.Calibration = append(s.Calibration, Band{From: from})
	}
	for _, c := range r.Cases {
		s.add(c)
	}
	return s
}

func (s *Score) add(c Case) {
	result, choice := c.Result, c.choice()
	right := c.accepts(choice)
	miss := Miss{c.Label, result.Candidates[:2], result.Conventions.WorkBranch, result.Evidence, result.Doubts}
	s.Right.Add(right)
	s.RightByLabel.Add(choice == c.Workflow)
	s.Migrations.Add(result.Migration != nil)
	s.Proposed.Add(result.Confidence >= detect.Confident)
	if result.Confidence >= detect.Confident {
		s.RightProposals.Add(right)
	}
	if c.WorkBranch != "" {
		s.WorkBranch.Add(c.WorkBranch == result.Conventions.WorkBranch)
		if c.WorkBranch != result.Conventions.WorkBranch {
			s.WrongWorkBranches = append(s.WrongWorkBranches, miss)
		}
	}
	if !result.Fresh {
		s.bandOf(result.Confidence).add(result.Confidence, right)
	}
	if c.Tied {
		s.Ties = append(s.Ties, miss)
		return
	}
	if s.Confusion[c.Workflow] == nil {
		s.Confusion[c.Workflow] = map[workflow.Name]int{}
	}
	s.Confusion[c.Workflow][choice]++
	if !right {
		s.Disagreements = append(s.Disagreements, miss)
	}
}

func (s *Score) bandOf(confidence float64) *Band {
	i := len(s.Calibration) - 1
	for s.Calibration[i].From > confidence {
		i--
	}
	return &s.Calibration[i]
}

func (b *Band) add(confidence float64, right bool) {
	b.Right.Add(right)
	b.MeanConfidence += (confidence - b.MeanConfidence) / float64(b.Right.Total)
}
