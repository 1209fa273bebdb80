package workflow

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestParseTakesNamesAsTyped(t *testing.T) {
	for typed, want := range map[string]Name{
		"Git Flow": GitFlow, " git-flow ": GitFlow, "github": GitHubFlow, "Trunk": TrunkBased,
		"`release-branches`": ReleaseBranches, "GitLab_Flow": GitLabFlow, "gitflow2": "", "unclear": "",
	} {
		got, ok := Parse(typed)
		require.Equal(t, want, got, typed)
		require.Equal(t, want != "", ok, typed)
	}
}
