package db

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// Config is a repository's confirmed answer, or nil if it has none or is no longer installed.
func (s *Store) Config(ctx context.Context, repositoryID int64) (*vcsconfig.Config, error) {
	stored, err := Optional(s.ServedState(ctx, repositoryID))
	if stored == "" {
		return nil, err
	}
	var state StandingAnswer
	if err := json.Unmarshal([]byte(stored), &state); err != nil {
		return nil, err
	}
	return state.Served(), nil
}

// StandingAnswer is the part of a dialogue's stored state that holds the answer.
type StandingAnswer struct {
	Config *vcsconfig.Config `json:"config"`
	Gone   []string          `json:"gone"` // branches that it names, and that no longer exist
}

// Served is the answer as others get it, which sends nobody to a branch that is gone. It is nil without one.
func (a StandingAnswer) Served() *vcsconfig.Config {
	if a.Config == nil {
		return nil
	}
	return new(a.Config.WithoutGoneBranches(func(branch string) bool { return !slices.Contains(a.Gone, branch) }))
}

// Verdict is a proposal beside the answer that a person gave to it.
type Verdict struct {
	Owner      string
	Signals    map[string]float64
	Proposed   workflow.Name // the first candidate, however unlikely
	Confidence float64
	Answered   workflow.Name
}

// Answers returns each repository's latest verdict.
func (s *Store) Answers(ctx context.Context) ([]Verdict, error) {
	rows, err := s.Verdicts(ctx)
	if err != nil {
		return nil, err
	}
	verdicts := make([]Verdict, len(rows))
	for i, row := range rows {
		owner, _, _ := strings.Cut(row.FullName, "/")
		verdicts[i] = Verdict{
			Owner: owner, Proposed: workflow.Name(row.ProposedWorkflow),
			Confidence: row.ProposedConfidence, Answered: workflow.Name(row.Workflow),
		}
		if err := json.Unmarshal([]byte(row.Signals), &verdicts[i].Signals); err != nil {
			return nil, fmt.Errorf("read stored signals: %w", err)
		}
	}
	return verdicts, nil
}
