package publish_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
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
	"github.com/branchwise/branchwise/internal/basecheck"
	"github.com/branchwise/branchwise/internal/github/graphql"
	"github.com/branchwise/branchwise/internal/handover"
	"github.com/branchwise/branchwise/internal/sandbox"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
	"github.com/branchwise/branchwise/internal/server/publish"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

const branch = "chore/branchwise-config"

var (
	gitFlow = vcsconfig.New(workflow.GitFlow, vcsconfig.Conventions{
		WorkBranch: "develop", DefaultBranch: "main", ProductionBranch: "main",
		BranchPrefixes: []string{"feature/", "chore/"}, CommitStyle: "conventional", SignOff: true,
	})
	githubFlow = vcsconfig.New(workflow.GitHubFlow, vcsconfig.Conventions{WorkBranch: "main"})
)

func withDetails() vcsconfig.Config {
	c := gitFlow
	c.Details = "Newer"
	return c
}

// world is a repository with main and develop, and the facts that a server would have stored.
type world struct {
	*sandbox.GitHub
	t     *testing.T
	repo  *sandbox.Repo
	input publish.Input
}

func newWorld(t *testing.T, files map[string]string) *world {
	return newWorldWithLinks(t, files, nil)
}

func newWorldWithLinks(t *testing.T, files, links map[string]string) *world {
	history := sample.New("main", time.Now().Add(-sample.Day))
	history.File("README.md", "Widgets\n")
	for name, content := range files {
		history.File(name, content)
	}
	for name, target := range links {
		history.Link(name, target)
	}
	history.Commit("main", "dev-1", "Begin")
	history.Branch("develop", "main")
	history.Commit("develop", "dev-1", "Unreleased")

	w := &world{t: t}
	w.GitHub = sandbox.Start(sandbox.Options{Permissions: sandbox.PublishPermissions, Limits: sandbox.NoLimits})
	t.Cleanup(w.Close)
	w.repo = w.AddRepo("acme/widgets", history.Repo())
	installation := w.Install("acme", w.repo)
	transport, err := ghinstallation.New(http.DefaultTransport, w.App().ID, installation.ID, w.App().PrivateKey)
	require.NoError(t, err)
	transport.BaseURL = w.Host().API
	_, err = transport.Token(t.Context())
	require.NoError(t, err)
	w.ClearLog()
	w.input = publish.Input{
		GraphQL: graphql.Repository{
			Client: graphql.Client{HTTP: &http.Client{Transport: transport}, URL: w.Host().GraphQL},
			Owner:  "acme", Name: "widgets",
		},
		Owner: "acme", Name: "widgets", DefaultBranch: "main", EverAsked: true,
	}
	api := w.Host().API + "/"
	w.input.REST, err = github.NewClient(github.WithTransport(transport), github.WithURLs(&api, &api))
	require.NoError(t, err)
	return w
}

func (w *world) read(c vcsconfig.Config) *publish.Publisher {
	w.input.Config = c
	p, err := publish.Read(w.t.Context(), w.input)
	require.NoError(w.t, err)
	return p
}

func (w *world) try(c vcsconfig.Config, ticked bool) (handover.Facts, error) {
	before := w.repo.Git().Branches()
	p := w.read(c)
	err := p.Propose(w.t.Context(), ticked)
	for _, name := range []string{"main", "develop"} {
		assert.Equal(w.t, before[name], w.repo.Git().Branches()[name], "only a person moves %s", name)
	}
	if err == nil {
		stored, _ := json.Marshal(p.Facts())
		w.input.Known = handover.Facts{}
		require.NoError(w.t, json.Unmarshal(stored, &w.input.Known))
	}
	return p.Facts(), err
}

// tick is a maintainer asking for pull requests.
func (w *world) tick(c vcsconfig.Config) handover.Facts {
	facts, err := w.try(c, true)
	require.NoError(w.t, err)
	return facts
}

// follow is any other visit.
func (w *world) follow(c vcsconfig.Config) handover.Facts {
	facts, err := w.try(c, false)
	require.NoError(w.t, err)
	return facts
}

func (w *world) file(ref, name string) string {
	content, _ := w.repo.Git().File(ref, name)
	return string(content)
}

func filesOf(c vcsconfig.Config) map[string]string {
	return map[string]string{vcsconfig.Path: string(c.YAML()), "AGENTS.md": guidance.Block(c)}
}

// openPulls gives the open pull requests by their bases.
func (w *world) openPulls() map[string]*sandbox.Issue {
	byBase := map[string]*sandbox.Issue{}
	for _, pull := range w.repo.PullRequests() {
		if pull.IsOpen() {
			require.NotContains(w.t, byBase, pull.View().Base)
			byBase[pull.View().Base] = pull
		}
	}
	return byBase
}

func (w *world) mergeAll() {
	for _, pull := range w.openPulls() {
		pull.Merge("maintainer")
	}
}

func (w *world) requireHolds(ref string, c vcsconfig.Config) {
	held, err := vcsconfig.Parse([]byte(w.file(ref, vcsconfig.Path)))
	require.NoError(w.t, err, ref)
	require.Equal(w.t, handover.Fingerprint(c), handover.Fingerprint(held), ref)
	require.Contains(w.t, w.file(ref, "AGENTS.md"), guidance.Block(c), ref)
}

// requireProposed checks that just these bases have an open pull request, and that each holds c.
// The one into the work branch must pass c's own check.
func (w *world) requireProposed(c vcsconfig.Config, bases ...string) map[string]*sandbox.Issue {
	w.t.Helper()
	open := w.openPulls()
	require.ElementsMatch(w.t, bases, slices.Collect(maps.Keys(open)))
	for base, pull := range open {
		head := pull.View().Head
		w.requireHolds(head, c)
		tip := w.repo.Git().Resolve(head).Commit
		assert.True(w.t, strings.HasPrefix(tip.Message, pull.View().Title))
		if base == c.Base() {
			change := check.Change{Change: basecheck.Change{Head: head, Base: base, Own: []snapshot.Commit{tip}}}
			assert.Empty(w.t, check.Run(c, change, true).Findings)
		}
	}
	return open
}

// describe puts facts in a few words for each branch.
func describe(facts handover.Facts) (lines []string) {
	for _, b := range facts.Branches {
		line := fmt.Sprintf("%s: file %s, block %s", b.Name, b.File, b.Block)
		if b.Pull != nil {
			line += ", " + string(b.Pull.State)
		}
		if b.Pull != nil && b.Pull.Outdated {
			line += " and outdated"
		}
		lines = append(lines, line)
	}
	return lines
}
