package attention_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/attention"
	"github.com/branchwise/branchwise/internal/ghhistory"
	"github.com/branchwise/branchwise/internal/sandbox"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
	"github.com/branchwise/branchwise/internal/workflow"
)

func TestOnePointRanksAGroupOfRepositories(t *testing.T) {
	gh := sandbox.Start(sandbox.Options{})
	defer gh.Close()
	var names []string
	for _, name := range []workflow.Name{workflow.GitFlow, workflow.GitLabFlow, workflow.GitHubFlow} {
		b, err := sample.Of(name, now)
		require.NoError(t, err)
		git := b.Repo()
		names = append(names, gh.AddRepo("acme/"+string(name), git).FullName())
	}
	for len(names) < ghhistory.GlancesPerQuery {
		names = append(names, names[2])
	}
	glances, err := ghhistory.Glance(t.Context(), clientOf(t, gh), gh.Host().GraphQL, names)
	require.NoError(t, err)
	require.Len(t, gh.Requests(), 1)
	require.Equal(t, 1, gh.Requests()[0].Points)
	require.Greater(t, attention.Estimate(&glances[0]), attention.Estimate(&glances[1]))
	require.Positive(t, attention.Estimate(&glances[1]))
	require.Zero(t, attention.Estimate(&glances[2]))

	glances, err = ghhistory.Glance(t.Context(), clientOf(t, gh), gh.Host().GraphQL,
		[]string{names[0], "acme/deleted", names[1]})
	require.NoError(t, err)
	require.ErrorContains(t, glances[1].Err, "no such repository")
	require.Equal(t, []string{names[0], names[1]}, []string{glances[0].Name, glances[2].Name})
}
