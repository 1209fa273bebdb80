package ghhistory_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/sandbox/needs"
	"github.com/branchwise/branchwise/internal/snapshot"
)

// With -v this prints the requests and points that a read takes.
func TestEveryCorpusRepositoryIsReadWithinBudget(t *testing.T) {
	corpus := needs.Corpus(t)
	labels, err := os.ReadFile(filepath.Join(corpus, "labels.tsv"))
	require.NoError(t, err)
	rows := strings.Split(strings.TrimSpace(string(labels)), "\n")
	workColumn := slices.Index(strings.Split(rows[0], "\t"), "work_branch")

	figures, tallies := map[string][]int{}, map[string]int{}
	tally := func(name string, holds bool) {
		if holds {
			tallies[name]++
		}
	}
	for _, row := range rows[1:] {
		fields := strings.Split(row, "\t")
		name, work := fields[0], fields[workColumn]
		h := hostAt(t, filepath.Join(corpus, name))
		s := h.read(t)
		assert.LessOrEqual(t, len(h.requests), 8, name)
		assert.LessOrEqual(t, h.points, 20, name)
		assert.False(t, slices.ContainsFunc(s.Gaps, func(g snapshot.Gap) bool { return g.Blinding }), name)
		if b := s.Branch(work); assert.NotNil(t, b, name) {
			assert.True(t, b.HistoryRead, "%s: %s", name, work)
			tally("work branch read far back", s.Commits[b.Tip].ViaRead)
		}
		for figure, value := range map[string]int{
			"requests": len(h.requests), "points": h.points, "commits": len(s.Commits), "pull requests": len(s.Pulls),
		} {
			figures[figure] = append(figures[figure], value)
		}
		tally("every branch listed", len(s.Branches) == s.BranchCount)
		tally("pull requests cover 90 days or are all read", len(s.Pulls) == len(h.repo.Git.Pulls()) ||
			s.Pulls[0].MergedAt.Sub(h.repo.Git.Pulls()[len(s.Pulls)].MergedAt) >= snapshot.Window)
	}
	for figure, values := range figures {
		slices.Sort(values)
		t.Logf("%s: least %d, median %d, most %d", figure, values[0], values[len(values)/2], values[len(values)-1])
	}
	t.Logf("of %d: %v", len(rows)-1, tallies)
}
