package ghhistory_test

import (
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/ghhistory"
	"github.com/branchwise/branchwise/internal/sandbox/graph"
	"github.com/branchwise/branchwise/internal/workflow"
)

func TestARefusedFieldCostsOnlyItsOwnFact(t *testing.T) {
	h := hostOf(t, documented())
	h.repo.MergeMethods = []string{"merge"}
	h.repo.Rules = map[string][]graph.Rule{"main": {{Type: "REQUIRED_LINEAR_HISTORY"}}}
	want := h.read(t)
	requests := len(h.requests)
	require.NotNil(t, want.Branch("develop").Distance)

	h.refusals = graph.Refusals{"mergeCommitAllowed": graph.Forbidden}
	want.MergeMethods = nil
	assert.Equal(t, want, h.read(t))
	assert.Len(t, h.requests, requests)

	h.refusals["aheadBy"] = graph.OutOfScope
	want.Branch("develop").Distance = nil
	assert.Equal(t, want, h.read(t))
	assert.LessOrEqual(t, len(h.requests), requests+1)
}

func TestRefusedPullRequestsCostAGlanceNoBranches(t *testing.T) {
	h := hostOf(t, sampleOf(t, workflow.GitFlow))
	server := httptest.NewServer(h)
	defer server.Close()
	names := slices.Repeat([]string{"octo-org/app"}, ghhistory.GlancesPerQuery)
	for refusal, queries := range map[graph.Refusal]int{graph.Forbidden: 1, graph.OutOfScope: 2} {
		h.requests, h.refusals = nil, graph.Refusals{"pullRequests": refusal}
		glances, err := ghhistory.Glance(t.Context(), server.Client(), server.URL, names)
		require.NoError(t, err)
		assert.Len(t, h.requests, queries)
		for _, glance := range glances {
			require.NoError(t, glance.Err)
			assert.NotNil(t, glance.Branch("develop"))
			assert.Empty(t, glance.Pulls)
		}
	}
}
