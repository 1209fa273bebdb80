package detect_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/workflow"
)

func TestEmptyRepositoryIsUnclear(t *testing.T) {
	for _, pack := range []*detect.Pack{detect.Default(), detect.Classic()} {
		result := pack.Detect(&snapshot.Snapshot{})
		assert.Equal(t, workflow.Unclear, result.Workflow)
		assert.LessOrEqual(t, result.Confidence, 0.30)
		assert.Equal(t, workflow.GitHubFlow, result.Suggestion)
		assert.Len(t, result.Candidates, 5)
		assert.Len(t, result.Readings, 5)
	}
}
