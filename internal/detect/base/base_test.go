package base_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/detect/base"
	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/snapshot"
)

// A column that was added or renamed without a new fit would silently count for nothing.
func TestTheWeightsWereFittedToTheseColumns(t *testing.T) {
	at := time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC)
	s := &snapshot.Snapshot{DefaultBranch: "main", Commits: map[string]snapshot.Commit{}}
	for _, name := range []string{"1.x", "main", "next", "production"} {
		s.Commits[name] = snapshot.Commit{ID: name, Message: "Begin " + name, AuthoredAt: at, CommittedAt: at}
		s.Branches = append(s.Branches, snapshot.Branch{Name: name, Tip: name, CommittedAt: at, HistoryRead: true})
	}
	_, rankings := base.Fitted().Rank(history.Of(s), nil)
	require.Len(t, rankings, len(base.Fitted()))
	for kind, rows := range rankings {
		unweighed, chances := map[string]bool{}, 0.0
		for _, row := range rows {
			chances += row.Chance
			for column := range row.Evidence {
				unweighed[column] = true
			}
		}
		for column := range base.Fitted()[kind] {
			assert.True(t, unweighed[column], "%s has a weight for %q, but no such column", kind, column)
			delete(unweighed, column)
		}
		assert.Empty(t, unweighed, "%s needs a new fit: go test ./internal/audit -run CrossValidated -refit", kind)
		assert.InDelta(t, 1, chances, 1e-9, kind)
	}
}
