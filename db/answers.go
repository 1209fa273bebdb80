package db

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// Config is a repository's confirmed answer, or nil if it has none or is no longer installed.
func (s *Store) Config(ctx context.Context, repositoryID int64) (*vcsconfig.Config, error) {
	stored, err := Optional(s.ServedConfig(ctx, repositoryID))
	if stored == "" {
		return nil, err
	}
	config := new(vcsconfig.Config)
	return config, json.Unmarshal([]byte(stored), config)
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
