package ghhistory_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/validator"

	"github.com/branchwise/branchwise/internal/githistory"
	"github.com/branchwise/branchwise/internal/sandbox/graph/published"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/workflow"
)

func TestBothReadersAgree(t *testing.T) {
	for _, w := range append(workflow.Standard, workflow.Unclear) {
		t.Run(string(w), func(t *testing.T) {
			b := sampleOf(t, w)
			for _, file := range []string{"packages/ui/package.json", "packages/ui/deep/x.js", "docs/a/b.md"} {
				b.File(file, "")
			}
			b.Commit("main", "maintainer", "Add a package\n\nWith a body.")
			h := hostOf(t, b)
			api := h.read(t)
			clone, err := githistory.Read(t.Context(), h.dir)
			require.NoError(t, err)

			assert.LessOrEqual(t, len(h.requests), 8)
			assert.LessOrEqual(t, h.points, 20)
			assert.Empty(t, api.Gaps)
			assert.Equal(t, clone.Branches, api.Branches)
			assert.Equal(t, clone.Tags, api.Tags)
			assert.Equal(t, clone.Paths, api.Paths)
			assert.Equal(t, clone.Files, api.Files)
			assert.Subset(t, api.Paths,
				[]string{"README.md", ".github/workflows/test.yml", "packages/ui/package.json", "docs/a/"})
			assert.GreaterOrEqual(t, len(api.Pulls), min(100, len(h.repo.Git.Pulls())))
			for id, c := range api.Commits {
				c.Via, c.ViaRead = nil, false
				require.Equal(t, clone.Commits[id], c)
			}
		})
	}
}

func TestPullRequestsAndHowCommitsArrived(t *testing.T) {
	b := sample.New("main", now)
	pushed := b.Commit("main", "maintainer", "Initial commit")
	b.Wait(sample.Day)
	opened := b.Now().Add(-time.Hour)
	rebased := b.Pull(sample.Pull{Method: sample.Rebase, Commits: 3, Head: "fix/tax", Title: "Fix tax", Fork: true})
	squashed := b.Pull(sample.Pull{Method: sample.Squash, Commits: 3, Author: "dependabot[bot]"})
	s := hostOf(t, b).read(t)

	require.Len(t, s.Pulls, 2)
	assert.Equal(t, snapshot.Person{Name: "dependabot[bot]", Bot: true}, s.Pulls[0].Author)
	first := s.Pulls[1]
	assert.Equal(t, rebased, first.MergeCommit.ID)
	first.MergeCommit = nil
	assert.Equal(t, snapshot.Pull{
		Number: 1, Title: "Fix tax", Author: snapshot.Person{Name: "dev-1"},
		Base: "main", Head: "fix/tax", FromFork: true,
		CommitCount: 3, FirstCommitAt: opened, CreatedAt: opened, MergedAt: opened.Add(time.Hour),
	}, first)

	parentOf := func(id string) snapshot.Commit { return s.Commits[s.Commits[id].Parents[0]] }
	assert.Equal(t, &snapshot.Via{Number: 1, Base: "main", Head: "fix/tax"}, parentOf(rebased).Via,
		"a rebase shares its pull request with its parent")
	assert.NotEqual(t, s.Commits[squashed].Via, parentOf(squashed).Via)
	assert.True(t, s.Commits[pushed].ViaRead)
	assert.Nil(t, s.Commits[pushed].Via)
}

func TestDeletedAuthorAndLostMergeCommit(t *testing.T) {
	h := hostOf(t, sampleOf(t, workflow.Unclear))
	pulls := `[{"number":1,"base":"main","head":"x","author":"","merged_at":"2026-05-01T00:00:00Z"}]`
	require.NoError(t, os.WriteFile(filepath.Join(h.dir, "pulls.json"), []byte(pulls), 0o644))
	s := hostAt(t, h.dir).read(t)
	require.Len(t, s.Pulls, 1)
	assert.Zero(t, s.Pulls[0].Author)
	assert.Nil(t, s.Pulls[0].MergeCommit)
}

func TestSettings(t *testing.T) {
	h := hostOf(t, sampleOf(t, workflow.Unclear))
	assert.Nil(t, h.read(t).MergeMethods, "all false is unknown")
	assert.Len(t, h.requests, 4)

	h.repo.MergeMethods, h.repo.Fork, h.repo.CreatedAt = []string{"squash", "rebase"}, true, now
	s := h.read(t)
	assert.Equal(t, []string{"rebase", "squash"}, s.MergeMethods)
	assert.Equal(t, []any{"octo-org/app", true, now, 3}, []any{s.Name, *s.Fork, s.CreatedAt, s.CommitCount})
}

func TestEmptyRepository(t *testing.T) {
	s := hostOf(t, sample.New("main", now)).read(t)
	assert.Empty(t, s.DefaultBranch)
	assert.Empty(t, s.Branches)
	assert.Empty(t, s.Gaps)
}

func TestOddNamesStayOutOfQueries(t *testing.T) {
	const odd = `release/"){x}$v0@octocat`
	b := sampleOf(t, workflow.Unclear)
	b.Tag("develop", "main")
	for _, branch := range []string{odd, "develop"} {
		b.Branch(branch, "main")
		for range 2 {
			b.Pull(sample.Pull{Base: branch, Method: sample.Squash})
		}
	}
	// Hide the odd one in the middle, so that it is asked for by name.
	for i := range 250 {
		b.Branch(fmt.Sprintf("a/%d", i), "main")
		b.Branch(fmt.Sprintf("z/release%d", i), "main")
	}
	h := hostOf(t, b)
	s := h.read(t)
	assert.Equal(t, &snapshot.Distance{Ahead: 2}, s.Branch(odd).Distance)
	assert.Equal(t, &snapshot.Distance{Ahead: 2}, s.Branch("develop").Distance, "not the tag")
	for _, request := range h.requests {
		assert.NotContains(t, decode(t, request).Query, "octocat")
	}
}

func TestOldPullRequestsLabelledYesterdayChangeNothing(t *testing.T) {
	build := func(old int, labelled time.Time) *host {
		b := sample.New("main", now.AddDate(-4, 0, 0))
		b.Commit("main", "maintainer", "Initial commit")
		b.Branch("develop", "main")
		for range old {
			b.Pull(sample.Pull{Base: "develop", Method: sample.Squash, UpdatedAt: labelled})
		}
		b.At(now.Add(-80 * sample.Day))
		for range 150 {
			b.Wait(sample.Day / 2)
			b.Pull(sample.Pull{Method: sample.Squash})
		}
		return hostOf(t, b)
	}
	yesterday := now.Add(-sample.Day)
	h := build(200, yesterday)
	labelled, untouched := h.read(t), build(200, time.Time{}).read(t)
	assert.Len(t, labelled.Pulls, 150)
	assert.Equal(t, untouched, labelled)
	assert.LessOrEqual(t, len(h.requests), 12)

	h = build(1000, yesterday)
	buried := h.read(t)
	assert.False(t, buried.PullsRead)
	assert.Equal(t, []snapshot.Gap{{
		Note:     "So many old pull requests were updated lately that only the newest 0 merged ones were read.",
		Blinding: true,
	}}, buried.Gaps)
	assert.LessOrEqual(t, len(h.requests), 12)
}

func TestHugeRepository(t *testing.T) {
	size := sample.Largest
	if testing.Short() {
		size = sample.Size{Commits: 5000, Branches: 700, Pulls: 2000}
	}
	b := sample.Huge(size, now)
	for i := range 300 {
		b.Branch(fmt.Sprintf("zed/%d", i), "develop")
	}
	b.Branch("release/1.x", "main")
	h := hostOf(t, b)
	s := h.read(t)
	t.Logf("%d requests, %d points; %v", len(h.requests), h.points, s.Gaps)

	assert.LessOrEqual(t, len(h.requests), 12)
	assert.InEpsilon(t, size.Pulls, len(h.repo.Git.Pulls()), 0.02)
	assert.InDelta(t, size.Branches+303, s.BranchCount, 2)
	assert.Equal(t, []string{"main", "develop", "release/1.x"}, s.Focus())
	for _, name := range s.Focus() {
		assert.True(t, s.Branch(name).HistoryRead, name)
	}
	assert.Positive(t, s.Branch("develop").Distance.Ahead)
	require.Len(t, s.Gaps, 2)
	assert.Contains(t, s.Gaps[0].Note, "merged pull requests were read")
	assert.Contains(t, s.Gaps[1].Note, fmt.Sprintf("of the %d branches", s.BranchCount))
	assert.False(t, s.Gaps[0].Blinding || s.Gaps[1].Blinding)
}

type sent struct {
	Query     string
	Variables map[string]any
}

func decode(t *testing.T, request string) (s sent) {
	require.NoError(t, json.Unmarshal([]byte(request), &s))
	return s
}

func TestEveryQueryFitsThePublishedSchema(t *testing.T) {
	schema := published.Schema(t)
	h := hostOf(t, documented())
	h.read(t)
	requests := h.requests
	h = hostOf(t, sample.Huge(sample.Size{Commits: 2000, Branches: 600, Pulls: 1000}, now))
	h.read(t)
	requests = append(requests, h.requests...)
	h.intercept = timeOutAbove(t, 20, gatewayTimeout)
	h.read(t)

	fields := map[string]bool{}
	for _, request := range append(requests, h.requests...) {
		s := decode(t, request)
		document, problems := gqlparser.LoadQueryWithRules(schema, s.Query, nil)
		require.Empty(t, problems, s.Query)
		_, err := validator.VariableValues(schema, document.Operations[0], s.Variables)
		require.NoError(t, err, s.Query)
		var events validator.Events
		events.OnField(func(_ *validator.Walker, field *ast.Field) {
			fields[field.Name] = true
			assert.Nil(t, field.Definition.Directives.ForName("deprecated"), field.Name)
		})
		validator.Walk(schema, document, &events)
	}
	for _, name := range strings.Fields("refs ref compare history pullRequests associatedPullRequests entries rules") {
		assert.True(t, fields[name], name)
	}
}

func TestUnknownDistanceIsNotZero(t *testing.T) {
	h := hostOf(t, sampleOf(t, workflow.GitLabFlow))
	h.edit = func(answer string) string {
		if !strings.Contains(answer, `"compare"`) {
			return answer
		}
		var whole map[string]any
		require.NoError(t, json.Unmarshal([]byte(answer), &whole))
		whole["data"].(map[string]any)["f0"].(map[string]any)["f0"] = map[string]any{"compare": nil}
		whole["errors"] = []any{map[string]any{
			"type": "NOT_FOUND", "message": "No common ancestor", "path": []string{"f0", "f0", "compare"},
		}}
		edited, _ := json.Marshal(whole)
		return string(edited)
	}
	s := h.read(t)
	assert.Nil(t, s.Branch(s.Focus()[1]).Distance)
	assert.NotNil(t, s.Branch(s.Focus()[2]).Distance)
}

func gatewayTimeout(w http.ResponseWriter) { http.Error(w, "<html>", http.StatusBadGateway) }
