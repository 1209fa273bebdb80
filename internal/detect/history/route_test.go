package history_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
)

func TestTheUpdateBranchButtonMakesNoEnvironment(t *testing.T) {
	built := newProject()
	built.Branch("search", "main")
	built.Commit("search", "dev-1", "Improve the search")
	var updates []string
	for range 4 {
		built.pulls(5, "main")
		updates = append(updates, built.Merge("search", "main", "dev-1"))
	}
	s := built.read(t)
	for _, id := range updates {
		update := s.Commits[id]
		update.Committer.Name = "GitHub"
		s.Commits[id] = update
	}
	assert.Empty(t, history.Of(s).Sides)
}

func TestACommitTellsItsRoute(t *testing.T) {
	const noChange = history.Route(-1)
	for _, c := range []struct {
		message, committer string
		later              time.Duration
		want               history.Route
	}{
		{"Tidy up", "dev-1", 0, history.Pushed},
		{"Tidy up (#12)", "dev-1", 0, history.Pushed},
		{"Tidy up (#12) [skip ci]", "GitHub", 0, history.PullRequest},
		{"Merged in tidy (pull request #12)", "dev-2", 0, history.PullRequest},
		{"Merge pull request 'Tidy up' (#12) from tidy into main", "dev-2", 0, history.PullRequest},
		{"Tidy up\n\nPR-URL: https://example.com/pull/12", "dev-2", time.Hour, history.PullRequest},
		{"Tidy up\n\nPart-of: <https://example.com/merge_requests/12>", "dev-2", time.Hour, history.PullRequest},
		{"Tidy up\n\nGitOrigin-RevId: 0123abc", "dev-2", 0, history.Exported},
		{"Tidy up\n\nSigned-off-by: dev-1 <dev-1@example.com>", "dev-2", time.Hour, history.Replayed},
		{"Tidy up", "mergify[bot]", time.Hour, history.Replayed},
		{"chore(release): 1.2.3 [skip ci]", "dev-1", 0, noChange},
		{"[maven-release-plugin] prepare for next development iteration", "dev-1", 0, noChange},
	} {
		built := newProject()
		built.Commit("main", "dev-1", "Begin")
		built.Commit("main", "dev-1", "Begin")
		built.Wait(sample.Day)
		built.Commit("main", "dev-1", c.message)
		s := built.read(t)
		tip := s.Commits[s.Branch("main").Tip]
		tip.Author.Name, tip.Committer.Name, tip.AuthoredAt = "dev-1", c.committer, tip.CommittedAt.Add(-c.later)
		s.Commits[tip.ID] = tip

		got := noChange
		if latest := history.Of(s).Changes[0]; latest.Title != "Begin" {
			got = latest.Route
		}
		assert.Equal(t, c.want, got, "%q by %s", c.message, c.committer)
	}
}
