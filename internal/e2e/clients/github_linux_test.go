package clients_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/branchwise/branchwise/internal/sandbox"
	"github.com/branchwise/branchwise/internal/sandbox/gitdata"
)

type object = map[string]any

// gitHub is the proxy through which git and gh reach github.localhost, the one host that gh speaks plain HTTP to.
// The sandbox has no GraphQL mutations, so gh's operations become calls of its REST API, which accepts or refuses them.
type gitHub struct {
	w       *world
	sandbox *sandbox.GitHub
	repo    *sandbox.Repo
	token   string
}

func (w *world) startGitHub() *gitHub {
	g := &gitHub{w: w, sandbox: sandbox.Start(sandbox.Options{})}
	w.t.Cleanup(g.sandbox.Close)
	g.repo = g.sandbox.AddRepo("octo-org/app", g.history())
	g.repo.Grant("dev-1", sandbox.Write)
	g.token = g.sandbox.UserToken("dev-1")

	git, err := exec.LookPath("git")
	require.NoError(w.t, err)
	routes := http.NewServeMux()
	routes.HandleFunc("POST api.github.localhost/graphql", g.serveGraphQL)
	routes.Handle("github.localhost/", &cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{
		"GIT_PROJECT_ROOT=" + filepath.Join(w.origin, "../.."), "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=dev-1",
	}})
	proxy := httptest.NewServer(routes)
	w.t.Cleanup(proxy.Close)

	w.addProgram(w.bin+"/gh", "GH_HOST=github.localhost GH_TOKEN=made-up GH_NO_UPDATE_NOTIFIER=1 GH_TELEMETRY=false "+
		"HTTP_PROXY="+proxy.URL+" exec "+w.installed("gh")+` "$@"`)
	w.shell("git config --global http.proxy " + proxy.URL + `
		git remote add origin http://github.localhost/octo-org/app.git; git fetch -q; git remote set-head origin main`)
	return g
}

func (g *gitHub) history() *gitdata.Repo {
	history, err := gitdata.Open(g.w.origin)
	assert.NoError(g.w.t, err)
	return history
}

// pullRequests lists them as "HEAD into BASE".
func (g *gitHub) pullRequests() (list []string) {
	for _, pull := range g.repo.PullRequests() {
		list = append(list, pull.View().Head+" into "+pull.View().Base)
	}
	return list
}

func (g *gitHub) serveGraphQL(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	g.repo.SetHistory(g.history())
	data, err := g.answer(gjson.GetBytes(body, "query").Str, gjson.GetBytes(body, "variables"))
	reply := object{"data": data}
	if err != nil {
		reply = object{"errors": []object{{"message": err.Error()}}}
	}
	_ = json.NewEncoder(w).Encode(reply)
}

func (g *gitHub) answer(query string, variables gjson.Result) (object, error) {
	input := func(name string) string { return variables.Get("input." + name).Str }
	switch {
	case strings.Contains(query, "query RepositoryInfo"):
		repo, err := g.rest("GET", "", nil)
		return object{"repository": object{
			"id": repo.Get("node_id").Str, "name": repo.Get("name").Str, "viewerPermission": "WRITE",
			"owner":            object{"login": repo.Get("owner.login").Str},
			"defaultBranchRef": object{"name": repo.Get("default_branch").Str},
		}}, err
	case strings.Contains(query, "query PullRequestForBranch"):
		pulls, err := g.rest("GET", "/pulls?head=octo-org:"+variables.Get("headRefName").Str, nil)
		nodes := []object{}
		for _, pull := range pulls.Array() {
			nodes = append(nodes, pullNode(pull))
		}
		return object{"repository": object{"pullRequests": object{"nodes": nodes}}}, err
	case strings.Contains(query, "query PullRequestByNumber"):
		pull, err := g.rest("GET", "/pulls/"+variables.Get("pr_number").Raw, nil)
		return object{"repository": object{"pullRequest": pullNode(pull)}}, err
	case strings.Contains(query, "createPullRequest("):
		pull, err := g.rest("POST", "/pulls", object{
			"title": input("title"), "body": input("body"), "head": input("headRefName"), "base": input("baseRefName"),
		})
		return object{"createPullRequest": object{"pullRequest": pullNode(pull)}}, err
	case strings.Contains(query, "updatePullRequest("):
		_, err := g.rest("PATCH", "/pulls/"+input("pullRequestId"), object{"base": input("baseRefName")})
		return object{"updatePullRequest": object{}}, err
	case strings.Contains(query, "__type("), strings.Contains(query, "query PullRequestProjectItems"):
		// gh asks for the host's features and a pull request's projects, and there are none.
		return object{}, nil
	}
	return nil, fmt.Errorf("the test's GitHub does not know %s", query)
}

func pullNode(pull gjson.Result) object {
	return object{
		"id": pull.Get("number").Raw, "number": pull.Get("number").Int(), "url": pull.Get("html_url").Str,
		"state": "OPEN", "baseRefName": pull.Get("base.ref").Str, "headRefName": pull.Get("head.ref").Str,
		"headRepositoryOwner": object{"login": "octo-org"},
	}
}

func (g *gitHub) rest(method, path string, input object) (gjson.Result, error) {
	body, _ := json.Marshal(input)
	request := httptest.NewRequest(method, "/api/v3/repos/octo-org/app"+path, bytes.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+g.token)
	request.Header.Set("User-Agent", "GitHub CLI")
	reply := httptest.NewRecorder()
	g.sandbox.ServeHTTP(reply, request)
	if reply.Code >= http.StatusBadRequest {
		return gjson.Result{}, fmt.Errorf("%d: %s", reply.Code, reply.Body)
	}
	return gjson.Parse(reply.Body.String()), nil
}

// With gitHubToolsArgument, the test binary stands in for GitHub's MCP server.
const gitHubToolsArgument = "github-tools"

func serveGitHubTools() error {
	type input struct {
		Owner string `json:"owner"`
		Repo  string `json:"repo"`
		Title string `json:"title"`
		Head  string `json:"head"`
		Base  string `json:"base"`
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "github"}, nil)
	// The hints spare the test an agent's question before the call.
	hints := &mcp.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)}
	mcp.AddTool(server, &mcp.Tool{Name: "create_pull_request", Description: "Open a pull request.", Annotations: hints},
		func(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
			text := &mcp.TextContent{Text: "Opened into " + in.Base}
			return &mcp.CallToolResult{Content: []mcp.Content{text}}, nil, nil
		})
	return server.Run(context.Background(), &mcp.StdioTransport{})
}
