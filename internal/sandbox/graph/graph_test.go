package graph_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/branchwise/branchwise/internal/sandbox/gitdata"
	"github.com/branchwise/branchwise/internal/sandbox/graph"
	"github.com/branchwise/branchwise/internal/sandbox/graph/published"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
)

func TestSchemaIsASubsetOfGitHubs(t *testing.T) {
	theirs := published.Schema(t)
	for name, ours := range gqlparser.MustLoadSchema(&ast.Source{Input: graph.Schema}).Types {
		real := theirs.Types[name]
		require.NotNil(t, real, name)
		assert.Equal(t, real.Kind, ours.Kind, name)
		assert.Subset(t, append(real.Interfaces, ""), append(ours.Interfaces, ""), name)
		for _, value := range ours.EnumValues {
			assert.NotNil(t, real.EnumValues.ForName(value.Name), "%s.%s", name, value.Name)
		}
		for _, field := range ours.Fields {
			realField := real.Fields.ForName(field.Name)
			require.NotNil(t, realField, "%s.%s", name, field.Name)
			assert.Equal(t, realField.Type.String(), field.Type.String(), "%s.%s", name, field.Name)
			for _, arg := range field.Arguments {
				realArg := realField.Arguments.ForName(arg.Name)
				require.NotNil(t, realArg, "%s.%s(%s)", name, field.Name, arg.Name)
				assert.Equal(t, realArg.Type.String(), arg.Type.String(), "%s.%s(%s)", name, field.Name, arg.Name)
			}
			for _, arg := range realField.Arguments {
				if arg.Type.NonNull && arg.DefaultValue == nil {
					assert.NotNil(t, field.Arguments.ForName(arg.Name), "%s.%s needs %s", name, field.Name, arg.Name)
				}
			}
		}
	}
}

// asker gives the answer to a selection on a small repository, and its points.
func asker(t *testing.T) func(selection string) (string, int) {
	start := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	b := sample.New("main", start)
	b.File("docs/a.md", "Hello")
	b.Commit("main", "maintainer", "First")
	b.Tag("v9", "main")
	b.Branch("zebra", "main")
	b.Wait(sample.Day)
	b.Pull(sample.Pull{Method: sample.Squash, UpdatedAt: start.AddDate(1, 0, 0)})
	b.Pull(sample.Pull{Method: sample.Squash, Author: "renovate[bot]"})
	b.AnnotatedTag("v10", "main", "maintainer")
	b.Branch("pre-Release/1", "zebra")
	b.Commit("pre-Release/1", "dev-1", "Newest")
	dir := t.TempDir()
	require.NoError(t, b.Write(dir))
	git, err := gitdata.Open(dir)
	require.NoError(t, err)

	repo := &graph.Repository{Git: git, IssueEdits: func(number int) (edits []graph.Edit, ok bool) {
		for i := range 150 {
			edits = append(edits, graph.Edit{At: start, Editor: "branchwise[bot]", Bot: true, Body: fmt.Sprint(i)})
		}
		return edits, number == 1
	}}
	return func(selection string) (string, int) {
		request, _ := json.Marshal(map[string]string{"query": `{repository(owner:"o",name:"n"){` + selection + `}}`})
		answer, points := graph.Execute(t.Context(), request, func(_, _ string) *graph.Repository { return repo })
		return string(answer), points
	}
}

func TestAnswers(t *testing.T) {
	ask := asker(t)
	for _, c := range []struct{ fact, selection, want string }{
		{
			"branches ignore date order",
			`refs(refPrefix:"refs/heads/",first:2,orderBy:{field:TAG_COMMIT_DATE,direction:ASC})
			{totalCount nodes{name} pageInfo{hasNextPage}}`,
			`"refs":{"totalCount":3,"nodes":[{"name":"main"},{"name":"pre-Release/1"}],
			"pageInfo":{"hasNextPage":true}}`,
		},
		{
			"last pages from the end",
			`refs(refPrefix:"refs/heads/",last:1){nodes{name}}`, `"refs":{"nodes":[{"name":"zebra"}]}`,
		},
		{
			"query is a substring",
			`refs(refPrefix:"refs/heads/",first:9,query:"RELEASE"){nodes{name}}`,
			`"refs":{"nodes":[{"name":"pre-Release/1"}]}`,
		},
		{
			"tags come by date, and annotated ones are Tags",
			`refs(refPrefix:"refs/tags/",first:9,orderBy:{field:TAG_COMMIT_DATE,direction:DESC})
			{nodes{name target{__typename}}}`,
			`"refs":{"nodes":[{"name":"v10","target":{"__typename":"Tag"}},
			{"name":"v9","target":{"__typename":"Commit"}}]}`,
		},
		{
			"a label lifts a pull request, and a bot has no suffix",
			`pullRequests(first:9,orderBy:{field:UPDATED_AT,direction:DESC}){nodes{number author{__typename login}}}`,
			`"pullRequests":{"nodes":[{"number":1,"author":{"__typename":"User","login":"dev-1"}},
			{"number":2,"author":{"__typename":"Bot","login":"renovate"}}]}`,
		},
		{
			"compare is called on the base",
			`defaultBranchRef{compare(headRef:"pre-Release/1"){aheadBy behindBy}}`,
			`"defaultBranchRef":{"compare":{"aheadBy":1,"behindBy":2}}`,
		},
		{
			"history has bounds",
			`object(expression:"HEAD"){...on Commit{history(first:1,since:"2026-01-02T00:00:00Z")
			{pageInfo{hasNextPage} nodes{committedDate}}}}`,
			`"object":{"history":{"pageInfo":{"hasNextPage":true},"nodes":[{"committedDate":"2026-01-02T00:02:00Z"}]}}`,
		},
		{
			"files by path",
			`a:object(expression:"HEAD:docs/a.md"){...on Blob{text}} b:object(expression:"HEAD:no"){oid}`,
			`"a":{"text":"Hello"},"b":null`,
		},
		{
			"edits are newest first, and the original is kept",
			`issue(number:1){a:userContentEdits(first:1){totalCount nodes{diff editor{login}}} 
			b:userContentEdits(last:2){nodes{diff}}}`,
			`"issue":{"a":{"totalCount":100,"nodes":[{"diff":"149","editor":{"login":"branchwise"}}]},
			"b":{"nodes":[{"diff":"51"},{"diff":"0"}]}}`,
		},
	} {
		answer, _ := ask(c.selection)
		assert.JSONEq(t, `{"data":{"repository":{`+c.want+`}}}`, answer, c.fact)
	}
}

func TestRefusals(t *testing.T) {
	ask := asker(t)
	for selection, want := range map[string]string{
		`pullRequests{nodes{number}}`:            "MISSING_PAGINATION_BOUNDARIES",
		`pullRequests(first:101){nodes{number}}`: "EXCESSIVE_PAGINATION",
		`pullRequests(last:0){nodes{number}}`:    "EXCESSIVE_PAGINATION",
		`pullRequests(first:1){nodes{method}}`:   "Cannot query field",

		`defaultBranchRef{compare(headRef:"x"){aheadBy}}`: `"type":"NOT_FOUND",` +
			`"path":["repository","defaultBranchRef","compare"]`,
		`issue(number:2){number}`: `{"data":{"repository":{"issue":null}},"errors":[{"type":"NOT_FOUND"`,
		`pullRequests(first:100){nodes{commits(first:100){nodes{commit{
			parents(first:100){totalCount}}}}}}`: "MAX_NODE_LIMIT_EXCEEDED",
	} {
		answer, _ := ask(selection)
		assert.Contains(t, answer, want)
	}
}

func TestPoints(t *testing.T) {
	ask := asker(t)
	history := func(inner string) string {
		return `defaultBranchRef{target{...on Commit{history(first:100){nodes{` + inner + `}}}}}`
	}
	for selection, want := range map[string]int{
		`name`: 1,
		history(`associatedPullRequests(first:1){totalCount}`):                                           1,
		history(`associatedPullRequests(first:1){totalCount} parents(first:2){totalCount}`):              2,
		`pullRequests(first:100){nodes{commits(first:50){nodes{commit{parents(first:1){totalCount}}}}}}`: 51,
	} {
		_, points := ask(selection)
		assert.Equal(t, want, points, selection)
	}
}
