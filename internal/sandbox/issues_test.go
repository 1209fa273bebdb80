package sandbox_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/bradleyfalzon/ghinstallation/v2"
	"github.com/google/go-github/v93/github"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/github/graphql"
	"github.com/branchwise/branchwise/internal/sandbox"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
)

func TestEachStateHasGitHubsStatus(t *testing.T) {
	for name, c := range map[string]struct {
		happen               func(*world, *sandbox.Issue)
		get, update, comment int
	}{
		"nothing":    {func(*world, *sandbox.Issue) {}, 200, 200, 201},
		"archived":   {func(w *world, _ *sandbox.Issue) { w.repo.SetArchived(true) }, 200, 403, 403},
		"issues off": {func(w *world, _ *sandbox.Issue) { w.repo.SetIssues(false) }, 410, 410, 410},
		"renamed":    {func(w *world, _ *sandbox.Issue) { w.repo.Rename("gadgets") }, 301, 307, 307},
		"no repo":    {func(w *world, _ *sandbox.Issue) { w.repo.Delete() }, 404, 404, 404},
		"locked":     {func(_ *world, i *sandbox.Issue) { i.SetLocked("maintainer", true) }, 200, 200, 403},
		"deleted":    {func(_ *world, i *sandbox.Issue) { i.Delete("maintainer") }, 410, 410, 410},
		"transferred": {
			func(w *world, i *sandbox.Issue) { i.Transfer("maintainer", w.AddRepo("acme/b", w.git)) }, 301, 301, 301,
		},
		"out of sight": {func(w *world, i *sandbox.Issue) {
			i.Transfer("maintainer", w.AddRepo("acme/b", w.git, sandbox.Private))
		}, 404, 404, 404},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, sandbox.Options{})
			require.NoError(t, w.ask("widgets"))
			c.happen(w, w.repo.Issue(1))
			assert.Equal(t, c.get, w.raw("GET", "/repos/acme/widgets/issues/1", "").StatusCode)
			assert.Equal(t, c.update, w.raw("PATCH", "/repos/acme/widgets/issues/1", `{"body":"x"}`).StatusCode)
			assert.Equal(t, c.comment,
				w.raw("POST", "/repos/acme/widgets/issues/1/comments", `{"body":"x"}`).StatusCode)
		})
	}
}

type rawResponse struct {
	StatusCode int
	Header     http.Header
	Body       string
}

// raw calls the API with a fresh installation token, and follows no redirect.
func (w *world) raw(method, path, body string) rawResponse {
	url := w.Host().API + path
	if path == "/graphql" {
		url = w.Host().GraphQL
	}
	request, err := http.NewRequest(method, url, strings.NewReader(body))
	require.NoError(w.t, err)
	response, err := ghinstallation.NewFromAppsTransport(w.appTransport(), w.installation.ID).RoundTrip(request)
	require.NoError(w.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(w.t, err)
	return rawResponse{response.StatusCode, response.Header, string(text)}
}

func TestARenamedRepositoryRedirectsToItsID(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	w.repo.Rename("gadgets")
	assert.Equal(t, fmt.Sprintf("%s/repositories/%d/issues?state=all", w.Host().API, w.repo.ID),
		w.raw("GET", "/repos/acme/widgets/issues?state=all", "").Header.Get("Location"))
	require.NoError(t, w.ask("widgets"))
	assert.Len(t, w.repo.BotIssues(), 1)
	assert.Equal(t, "widgets", w.received()[1].(*github.RepositoryEvent).Changes.Repo.Name.GetFrom())
}

func TestTheBodyLimitCountsCharacters(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	for length, want := range map[int]int{65536: 201, 65537: 422} {
		assert.Equal(t, want, w.raw("POST", "/repos/acme/widgets/issues",
			`{"title":"t","body":"`+strings.Repeat("é", length)+`"}`).StatusCode)
	}
}

func TestAnEmptyRepositoryHasNoCommits(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	w.repo.SetHistory(open(t, sample.New("main", time.Now())))
	assert.Equal(t, 409, w.raw("GET", "/repos/acme/widgets/commits", "").StatusCode)
	assert.Equal(t, 409, w.raw("GET", "/repos/acme/widgets/git/matching-refs/heads/", "").StatusCode)
	assert.Equal(t, 404, w.raw("GET", "/repos/acme/widgets/contents/README.md", "").StatusCode)
}

func TestListingIssues(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	require.NoError(t, w.ask("widgets"))
	w.repo.OpenIssue("stranger", "Workflow", question)
	w.repo.OpenPullRequest("dev-1", "Fix", "fix", "main")
	w.Advance(time.Hour)
	w.repo.Issue(1).Close("maintainer")
	list := func(options github.IssueListByRepoOptions) (numbers []int) {
		issues, _, err := w.bot.Issues.ListByRepo(t.Context(), "acme", "widgets", &options)
		require.NoError(t, err)
		for _, issue := range issues {
			assert.Equal(t, issue.GetNumber() == 3, issue.IsPullRequest())
			numbers = append(numbers, issue.GetNumber())
		}
		return numbers
	}
	assert.Equal(t, []int{3, 2}, list(github.IssueListByRepoOptions{}))
	assert.Equal(t, []int{1}, list(github.IssueListByRepoOptions{State: "all", Creator: "branchwise[bot]"}))
	assert.Equal(t, []int{1}, list(github.IssueListByRepoOptions{State: "all", Since: w.Now().Add(-time.Minute)}))

	w.LagIssueLists(30 * time.Minute)
	w.repo.OpenIssue("dev-1", "New", "")
	assert.Equal(t, []int{3, 2}, list(github.IssueListByRepoOptions{}))
}

func TestAReactionIsMadeOnce(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	pull := w.repo.OpenPullRequest("dev-1", "Fix", "fix", "main")
	id := pull.Comment("maintainer", "/redetect")
	path := fmt.Sprintf("/repos/acme/widgets/issues/comments/%d/reactions", id)
	assert.Equal(t, 201, w.raw("POST", path, `{"content":"eyes"}`).StatusCode)
	assert.Equal(t, 200, w.raw("POST", path, `{"content":"eyes"}`).StatusCode)
	assert.Equal(t, []string{"eyes"}, pull.Reactions(id))
	assert.True(t, w.received()[2].(*github.IssueCommentEvent).Issue.IsPullRequest())
}

func TestEditHistoryIsNewestFirstWithWholeBodies(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	require.NoError(t, w.ask("widgets"))
	w.repo.Issue(1).Edit("maintainer", sandbox.CRLF)
	require.NoError(t, w.repo.Issue(1).Tick("dev-1", "other"))
	q := &graphql.Query{}
	issue := graphql.Select[struct {
		UserContentEdits struct {
			Nodes []struct {
				Diff   string
				Editor struct{ Login string }
			}
		}
	}](q, "issue(number:1){userContentEdits(first:10){nodes{diff editor{login}}}}")
	client := graphql.Client{HTTP: w.bot.Client(), URL: w.Host().GraphQL}
	require.NoError(t, graphql.Repository{Client: client, Owner: "acme", Name: "widgets"}.RunWhole(t.Context(), q))
	edits := issue.UserContentEdits.Nodes
	require.Len(t, edits, 3)
	assert.Equal(t, "dev-1", edits[0].Editor.Login)
	assert.Contains(t, edits[0].Diff, "- [x] No <!-- option:other -->\r\n")
	assert.Equal(t, "branchwise", edits[2].Editor.Login, "GraphQL leaves the suffix off")
	assert.Equal(t, question, edits[2].Diff)
}
