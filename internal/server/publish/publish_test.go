package publish_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bradleyfalzon/ghinstallation/v2"
	"github.com/google/go-github/v93/github"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/agents/check"
	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/sandbox"
	"github.com/branchwise/branchwise/internal/sandbox/gitdata"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
	"github.com/branchwise/branchwise/internal/server/publish"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

const branch = "chore/branchwise-config"

var (
	gitFlow = vcsconfig.Config{Workflow: workflow.GitFlow, Conventions: vcsconfig.Conventions{
		WorkBranch: "develop", DefaultBranch: "main", BranchPrefixes: []string{"feature/", "chore/"}, CommitStyle: "conventional", SignOff: true,
	}}
	githubFlow = vcsconfig.Config{Workflow: workflow.GitHubFlow, Conventions: vcsconfig.Conventions{WorkBranch: "main"}}
)

func withDetails() vcsconfig.Config {
	c := gitFlow
	c.Details = "Newer"
	return c
}

type world struct {
	*sandbox.GitHub
	t      *testing.T
	repo   *sandbox.Repo
	client *github.Client
	links  map[string]string // files in the root to show as symbolic links, and their targets
}

func newWorld(t *testing.T, files map[string]string) *world {
	history := sample.New("main", time.Now().Add(-sample.Day))
	history.File("README.md", "Widgets\n")
	for name, content := range files {
		history.File(name, content)
	}
	history.Commit("main", "dev-1", "Begin")
	history.Branch("develop", "main")
	history.Commit("develop", "dev-1", "Unreleased")
	dir := t.TempDir()
	require.NoError(t, history.Write(dir))
	git, err := gitdata.Open(dir)
	require.NoError(t, err)

	w := &world{t: t, GitHub: sandbox.Start(sandbox.Options{Permissions: sandbox.PublishPermissions, Limits: sandbox.NoLimits})}
	t.Cleanup(w.Close)
	w.repo = w.AddRepo("acme/widgets", git)
	transport, err := ghinstallation.New(w, w.App().ID, w.Install("acme", w.repo).ID, w.App().PrivateKey)
	require.NoError(t, err)
	transport.BaseURL = w.Host().API
	w.client, err = github.NewClient(github.WithTransport(transport), github.WithURLs(new(w.Host().API+"/"), new(w.Host().API+"/")))
	require.NoError(t, err)
	return w
}

// RoundTrip adds symbolic links, which the stand-in lacks, as GitHub lists them.
func (w *world) RoundTrip(r *http.Request) (*http.Response, error) {
	if target, ok := w.links[path.Base(r.URL.Path)]; ok && strings.Contains(r.URL.Path, "/git/blobs/") {
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(target)), Request: r}, nil
	}
	response, err := http.DefaultTransport.RoundTrip(r)
	if err != nil || !strings.HasSuffix(r.URL.Path, "/contents/") || w.links == nil {
		return response, err
	}
	defer response.Body.Close()
	var listing []map[string]any
	require.NoError(w.t, json.NewDecoder(response.Body).Decode(&listing))
	for name := range w.links {
		listing = append(listing, map[string]any{"type": "symlink", "name": name, "path": name, "sha": name})
	}
	body, err := json.Marshal(listing)
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(body)), Request: r}, err
}

func (w *world) try(c vcsconfig.Config) (string, error) {
	before := w.repo.Git().Branches()
	url, err := publish.PullRequest(w.t.Context(), w.client, "acme", "widgets", c)
	after := w.repo.Git().Branches()
	assert.Equal(w.t, [2]string{before["main"], before["develop"]}, [2]string{after["main"], after["develop"]})
	return url, err
}

func (w *world) publish(c vcsconfig.Config) string {
	url, err := w.try(c)
	require.NoError(w.t, err)
	return url
}

func (w *world) file(ref, name string) string {
	content, _ := w.repo.Git().File(ref, name)
	return string(content)
}

// requireProposed checks for a single open pull request, which holds c and passes c's own check.
func (w *world) requireProposed(c vcsconfig.Config) sandbox.IssueView {
	open := slices.DeleteFunc(w.repo.PullRequests(), func(pull *sandbox.Issue) bool { return !pull.IsOpen() })
	require.Len(w.t, open, 1)
	pull := open[0].View()
	assert.Equal(w.t, c.Base(), pull.Base)
	held, err := vcsconfig.Parse([]byte(w.file(pull.Head, vcsconfig.Path)))
	require.NoError(w.t, err)
	assert.Equal(w.t, c.Normal(), held)
	assert.Contains(w.t, w.file(pull.Head, "AGENTS.md"), guidance.Block(c))
	tip := w.repo.Git().Resolve(pull.Head).Commit
	assert.Empty(w.t, check.Run(c, check.Change{Head: pull.Head, Base: pull.Base, Commits: []snapshot.Commit{tip}}, true).Findings)
	assert.True(w.t, strings.HasPrefix(tip.Message, pull.Title))
	return pull
}

func TestOpensOnePullRequestByTheRepositorysConventions(t *testing.T) {
	w := newWorld(t, map[string]string{"AGENTS.md": "Caf\xe9\n", "CLAUDE.md": "Ours\n", vcsconfig.Path: "# Ours\nworkflow: trunk\n"})
	url := w.publish(gitFlow)
	pull := w.requireProposed(gitFlow)
	assert.Equal(t, branch, pull.Head)
	assert.Contains(t, pull.Body, "the default branch, `main`")
	assert.Equal(t, "Caf\xe9\n\n"+guidance.Block(gitFlow), w.file(branch, "AGENTS.md"))
	assert.Regexp(t, `(?s)^Ours\n.*\n@AGENTS.md\n`, w.file(branch, "CLAUDE.md"))
	assert.Contains(t, w.file(branch, vcsconfig.Path), "# Ours\n")
	tip := w.repo.Git().Resolve(branch)
	assert.Contains(t, tip.Message, "Signed-off-by: "+tip.Author.Name+" <"+tip.Author.Email+">")

	w.ClearLog()
	assert.Equal(t, url, w.publish(gitFlow))
	assert.Empty(t, w.Writes())

	w.repo.PullRequests()[0].Merge("maintainer")
	reconfirmed := gitFlow
	reconfirmed.ConfirmedBy = "maintainer"
	assert.Empty(t, w.publish(reconfirmed))
	assert.NotEqual(t, url, w.publish(withDetails()))
	assert.Equal(t, []string{w.repo.Git().Resolve("develop").ID}, w.repo.Git().Resolve(w.requireProposed(withDetails()).Head).Parents)

	assert.Empty(t, w.publish(gitFlow))
	assert.False(t, w.repo.PullRequests()[1].IsOpen(), "it proposed an answer that was taken back")
}

func TestRecoversFromAFailureAtEveryWrite(t *testing.T) {
	w := newWorld(t, nil)
	for _, test := range []struct {
		config vcsconfig.Config
		writes []string
	}{
		{gitFlow, []string{"POST /repos/*/*/git/trees", "POST /repos/*/*/git/commits", "POST /repos/*/*/git/refs", "POST /repos/*/*/pulls"}},
		{withDetails(), []string{"PATCH /repos/*/*/git/refs/heads/*/*"}},
		{githubFlow, []string{"PATCH /repos/*/*/pulls/*", "POST /repos/*/*/git/refs", "POST /repos/*/*/pulls"}},
	} {
		for _, write := range test.writes {
			for _, fault := range []sandbox.Fault{sandbox.ServerError, sandbox.LostReply} {
				w.FailNext(write, fault)
				_, err := w.try(test.config)
				require.Error(t, err, write)
				require.NotErrorAs(t, err, new(publish.Problem))
			}
		}
		assert.NotEmpty(t, w.publish(test.config))
		w.requireProposed(test.config)
		assert.Len(t, w.repo.Git().Branches(), 2+len(w.repo.PullRequests()))
	}
	assert.Len(t, w.repo.PullRequests(), 2, "only the change of base takes a new one")
	assert.Equal(t, []string{w.repo.Git().Resolve("main").ID}, w.repo.Git().Resolve(w.requireProposed(githubFlow).Head).Parents, "it must not bring develop into main")
}

func TestKeepsOtherPeoplesCommits(t *testing.T) {
	w := newWorld(t, nil)
	w.publish(gitFlow)
	theirs := w.repo.Push("dev-1", branch, "Add ours", map[string]string{"AGENTS.md": "Ours\n" + guidance.Block(gitFlow)})
	newer := withDetails()
	w.publish(newer)
	w.requireProposed(newer)
	tip := w.repo.Git().Resolve(branch)
	assert.Equal(t, []string{theirs}, tip.Parents)
	assert.Equal(t, "Ours\n"+guidance.Block(newer), w.file(branch, "AGENTS.md"))

	_, err := w.try(githubFlow)
	assert.ErrorAs(t, err, new(publish.Problem))
	assert.Equal(t, tip.ID, w.repo.Git().Resolve(branch).ID)
}

func TestAPushAtTheWorstMomentIsKept(t *testing.T) {
	unsigned := gitFlow
	unsigned.Conventions.SignOff = false
	for name, next := range map[string]vcsconfig.Config{"details": withDetails(), "base": githubFlow, "style": unsigned} {
		w := newWorld(t, nil)
		w.publish(gitFlow)
		var theirs string
		w.BeforeNext("POST /repos/*/*/git/commits", func() { theirs = w.repo.Push("dev-1", branch, "Add ours", map[string]string{"ours": "a"}) })
		if _, err := w.try(next); err != nil {
			require.NotErrorAs(t, err, new(*github.ErrorResponse), "it must be worth a retry")
			w.publish(next)
		}
		w.requireProposed(next)
		require.NotEmpty(t, theirs)
		assert.Zero(t, w.repo.Git().Distance(theirs, w.repo.Git().Resolve(branch).ID).Behind, name)
	}
}

func TestLeavesOtherPeoplesBranchesAndPullRequests(t *testing.T) {
	for taken, want := range map[string]string{branch: branch + "-2", "chore": "chore-branchwise-config-[0-9a-f]{7}"} {
		w := newWorld(t, nil)
		theirs := w.repo.Push("dev-1", taken, "Mine", map[string]string{"a": "b"})
		w.repo.OpenPullRequest("dev-1", "Mine", taken, "develop")
		w.publish(gitFlow)
		w.publish(gitFlow)
		require.Len(t, w.repo.PullRequests(), 2)
		assert.Regexp(t, "^"+want+"$", w.repo.PullRequests()[1].View().Head)
		assert.Equal(t, theirs, w.repo.Git().Resolve(taken).ID)
	}
}

func TestWritesThroughSymbolicLinks(t *testing.T) {
	for target, links := range map[string]map[string]string{
		"AGENTS.md":      {"CLAUDE.md": "./AGENTS.md"},
		"CLAUDE.md":      {"AGENTS.md": "CLAUDE.md"},
		"docs/agents.md": {"AGENTS.md": "docs/agents.md", "CLAUDE.md": "AGENTS.md"},
	} {
		w := newWorld(t, map[string]string{target: "Ours\n"})
		w.links = links
		w.publish(gitFlow)
		assert.Equal(t, "Ours\n\n"+guidance.Block(gitFlow), w.file(branch, target))
		for link := range links {
			assert.Empty(t, w.file(branch, link), "the link was replaced")
		}
	}
}

func TestSaysWhatAMaintainerMustFix(t *testing.T) {
	missing := vcsconfig.Config{Workflow: workflow.GitFlow, Conventions: vcsconfig.Conventions{WorkBranch: "gone"}}
	for want, test := range map[string]struct {
		config       vcsconfig.Config
		files, links map[string]string
	}{
		"`gone` does not exist":  {config: missing},
		"AGENTS.md: line 1":      {config: gitFlow, files: map[string]string{"AGENTS.md": guidance.StartMarker}},
		"vcs-config.yml: line":   {config: gitFlow, files: map[string]string{vcsconfig.Path: "a: [b"}},
		"outside the repository": {config: gitFlow, links: map[string]string{"AGENTS.md": "../x"}},
	} {
		w := newWorld(t, test.files)
		w.links = test.links
		_, err := w.try(test.config)
		assert.ErrorAs(t, err, new(publish.Problem))
		assert.ErrorContains(t, err, want)
		assert.Empty(t, w.Writes())
	}
}
