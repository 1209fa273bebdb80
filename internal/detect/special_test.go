package detect_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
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
		text, err := json.Marshal(result)
		require.NoError(t, err)
		assert.Equal(t, 1, strings.Count(string(text), "null"), "only the migration may be null: %s", text)
	}
}

func TestFreshRepository(t *testing.T) {
	history := newTeam("main")
	history.pushes(8, "main", "Tidy up")
	history.bothWays(t, func(t *testing.T, s *snapshot.Snapshot) {
		result := detect.Default().Detect(s)
		assert.Equal(t, 0.30, result.Confidence)
		assert.Equal(t, workflow.GitHubFlow, result.Suggestion)
		assert.Equal(t, []string{"With only 9 commits, there is too little history to tell"}, result.Evidence)
		assert.Equal(t, "main", result.Conventions.WorkBranch)
	})
	history.Branch("develop", "main")
	assert.Empty(t, detect.Default().Detect(history.clone(t)).Suggestion)
	history.pushes(1, "main", "Tidy up")
	assert.False(t, detect.Default().Detect(history.clone(t)).Fresh)
}

func TestABlindedReadIsNeverConfident(t *testing.T) {
	history := newTeam("main")
	pullsOnly(history)
	s := history.clone(t)
	s.Gaps = []snapshot.Gap{{Note: "This is a single-branch clone.", Blinding: true}}
	for _, pack := range []*detect.Pack{detect.Default(), detect.Classic()} {
		result := pack.Detect(s)
		assert.Equal(t, workflow.Unclear, result.Workflow)
		assert.Equal(t, []string{"This is a single-branch clone."}, result.Warnings)
	}
}

func TestForksAndImportsGetAWarning(t *testing.T) {
	history := newTeam("main")
	pullsOnly(history)
	s := history.api(t)
	assert.Empty(t, detect.Default().Detect(s).Warnings)

	s.CreatedAt = start.Add(200 * day)
	result := detect.Default().Detect(s)
	assert.True(t, result.Imported)
	assert.Contains(t, result.Warnings[0], "41 of the 41 commits read are older than the repository")

	s.Fork = new(true)
	result = detect.Default().Detect(s)
	assert.Equal(t, []bool{true, false}, []bool{result.Fork, result.Imported})
	assert.Contains(t, result.Warnings[0], "This is a fork")

	s = history.clone(t)
	for id, commit := range s.Commits {
		commit.CommittedAt = time.Date(2026, 1, 1, 9, 0, 0, 0, time.UTC)
		s.Commits[id] = commit
	}
	assert.Contains(t, detect.Default().Detect(s).Warnings[0], "were committed at once")
}

func TestMonorepoIsComplexWhenItsPartsAreReleasedApart(t *testing.T) {
	history := newTeam("main")
	history.File("package.json", "{}")
	history.File("docs/package.json", "{}")
	history.File("packages/api/package.json", "{}")
	pullsOnly(history)
	history.Tag("v1.0.0", "main")
	marks := func() []bool {
		result := detect.Default().Detect(history.api(t))
		return []bool{result.Monorepo, result.Complex}
	}
	assert.Equal(t, []bool{false, false}, marks())
	history.File("packages/web/package.json", "{}")
	history.pulls(1, sample.Pull{})
	assert.Equal(t, []bool{true, false}, marks())
	history.Tag("web@2.0.0", "main")
	assert.Equal(t, []bool{true, true}, marks())
	assert.Contains(t, detect.Default().Detect(history.api(t)).Warnings[0], "released separately (`web@*`)")
}
