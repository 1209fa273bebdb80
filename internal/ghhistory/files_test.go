package ghhistory_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/ghhistory"
	"github.com/branchwise/branchwise/internal/githistory"
	"github.com/branchwise/branchwise/internal/sandbox/graph"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
	"github.com/branchwise/branchwise/internal/snapshot"
)

// documented is a repository with guides at every depth, a changelog, and files that must be passed over.
func documented() *sample.Builder {
	b := sample.New("main", now)
	for path, text := range map[string]string{
		"ReadMe.rst":      "\ufeffShop\r\nTo contribute, see `this <docs/all.rst>`_.\r\nUsage: docs/usage.md\r\n",
		"CONTRIBUTING.md": "[Steps](https://github.com/o/n/blob/main/docs/team/steps.adoc#top), [x](../../etc/a.md)",
		"AGENTS.md":       "caf\xe9",
		"GEMINI.md":       "AGENTS.md",
		"RELEASING.md":    "a\x00b",
		"HACKING":         strings.Repeat("long\n", snapshot.MaxFileSize/4),
	} {
		b.File(path, text)
	}
	for path := range strings.FieldsSeq(`CHANGELOG.md .changeset/config.json package.json .github/dependabot.yml
		.github/workflows/backport.yml .github/workflows/codeql.yml docs/all.rst docs/usage.md docs/team/steps.adoc
		docs/team/template.md docs/a/b/c/d/Branching.MDX docs/a/b/c/d/e/branching.md docs/team/release-1.2.md
		apps/docs/contributing/start.md vendor/CONTRIBUTING.md packages/ui/CONTRIBUTING.md`) {
		b.File(path, path)
	}
	b.Link("CLAUDE.md", "AGENTS.md")
	b.Link(".github/PULL_REQUEST_TEMPLATE.md", "../docs/team/template.md")
	b.Link("DEVELOPMENT.md", "/etc/passwd")
	b.Commit("main", "maintainer", "Initial commit")
	b.Branch("develop", "main")
	for i, path := range []string{"a.go", ".changeset/one.md", "CHANGELOG.md", "b.go"} {
		b.Wait(sample.Day)
		b.File(path, fmt.Sprint(i))
		b.Pull(sample.Pull{Base: "develop", Title: "Change " + path})
	}
	return b
}

func pathsOf(files []snapshot.File) (paths []string) {
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	return paths
}

func readBoth(t *testing.T, h *host) *snapshot.Snapshot {
	api := h.read(t)
	clone, err := githistory.Read(t.Context(), h.dir)
	require.NoError(t, err)
	assert.Equal(t, clone.Files, api.Files)
	require.Len(t, api.Changelogs, len(clone.Changelogs))
	for i, changelog := range api.Changelogs {
		assert.Equal(t, clone.Changelogs[i].ChangedBy, changelog.ChangedBy, changelog.Path)
		assert.Equal(t, clone.Changelogs[i].Branches, changelog.Branches, changelog.Path)
	}
	assert.Empty(t, api.Gaps)
	return api
}

func TestBothReadersGiveTheSameFiles(t *testing.T) {
	b := documented()
	b.File("CHANGELOG.md", "Urgent")
	b.Commit("main", "maintainer", "Hotfix")
	h := hostOf(t, b)
	s := readBoth(t, h)
	assert.Equal(t, []string{"develop", "main"}, s.Changelogs[0].Branches)
	assert.ElementsMatch(t, strings.Fields(`ReadMe.rst CONTRIBUTING.md AGENTS.md GEMINI.md package.json
		.github/PULL_REQUEST_TEMPLATE.md .changeset/config.json .github/dependabot.yml .github/workflows/backport.yml
		docs/all.rst docs/team/steps.adoc docs/a/b/c/d/Branching.MDX
		apps/docs/contributing/start.md`), pathsOf(s.Files))
	assert.Contains(t, s.Files, snapshot.File{Path: ".github/PULL_REQUEST_TEMPLATE.md", Text: "docs/team/template.md"})
	assert.Contains(t, s.Files, snapshot.File{Path: "AGENTS.md", Text: "caf\uFFFD"})
	assert.NotContains(t, strings.Join(h.requests, ""), "HACKING", "a huge file is not even asked for")

	subjects := map[string][]string{}
	for _, changelog := range s.Changelogs {
		for id := range changelog.ChangedBy {
			subjects[changelog.Path] = append(subjects[changelog.Path], s.Commits[id].Message)
		}
		slices.Sort(subjects[changelog.Path])
	}
	assert.Equal(t, map[string][]string{
		"CHANGELOG.md": {"Change CHANGELOG.md", "Hotfix", "Initial commit"},
		".changeset/":  {"Change .changeset/one.md", "Initial commit"},
	}, subjects)
}

func TestFilesAreLimitedInNumberAndSize(t *testing.T) {
	for size, most := range map[int]int{10: 40, 200 << 10: 10} {
		b := sample.New("main", now)
		b.File("CONTRIBUTING.md", "Short")
		for i := range 50 {
			text := fmt.Sprint(i, strings.Repeat("x", size))
			b.File(fmt.Sprintf("branch-%d.md", i), text)
			b.File(fmt.Sprintf("docs/part%d/contributing.md", i), text+".")
		}
		b.Commit("main", "maintainer", "Initial commit")
		files := readBoth(t, hostOf(t, b)).Files
		assert.Equal(t, "CONTRIBUTING.md", files[0].Path)
		assert.LessOrEqual(t, len(files), 1+most)
		assert.Greater(t, len(files), 10)
	}
}

func TestABusyChangelogIsCompleteOnlyAsFarAsItWasRead(t *testing.T) {
	b := sample.New("main", now)
	for i := range 130 {
		b.File("NEWS", fmt.Sprint(i))
		b.Commit("main", "maintainer", "Change")
	}
	changelog := hostOf(t, b).read(t).Changelogs[0]
	assert.Len(t, changelog.ChangedBy, 100)
	assert.Equal(t, now.Add(30*time.Minute), changelog.Since)
}

func TestRulesets(t *testing.T) {
	h := hostOf(t, documented())
	h.repo.MergeMethods = []string{"merge"}
	h.repo.Rules = map[string][]graph.Rule{
		"main": {{Type: "DELETION"}, {Type: "MERGE_QUEUE", MergeMethods: []string{"MERGE"}}},
		"develop": {
			{Type: "PULL_REQUEST", MergeMethods: []string{"SQUASH", "MERGE"}},
			{Type: "REQUIRED_LINEAR_HISTORY"},
			{Type: "PULL_REQUEST", MergeMethods: []string{"REBASE", "SQUASH"}},
		},
	}
	want := h.read(t)
	assert.Equal(t, map[string]snapshot.Ruleset{
		"main":    {MergeMethods: []string{"merge"}},
		"develop": {MergeMethods: []string{"squash"}, LinearHistory: true},
	}, want.Rulesets)

	want.Rulesets = nil
	h.intercept = when("rules(", replying(200, `{"errors":[{"path":["query","repository","f9","rules"],
		"message":"Field 'rules' doesn't exist on type 'Ref'"}]}`))
	assert.Equal(t, want, h.read(t), "an older server knows no rulesets")

	want.MergeMethods = nil
	h.intercept = when("mergeCommitAllowed", forbidden)
	assert.Equal(t, want, h.read(t))
}

// forbidden is the answer when a field that cannot be null is refused: the null moves up to the repository.
var forbidden = replying(200, `{"data":{"repository":null},"errors":[{"type":"FORBIDDEN","path":["repository","f0"]}]}`)

func TestFilesThatKeepTimingOutAreDoneWithout(t *testing.T) {
	h := hostOf(t, documented())
	h.repo.MergeMethods = []string{"merge"}
	for text, want := range map[string]struct {
		gap              string
		root, deepGuides bool
	}{
		`:docs/team"`: {"the documentation folders", true, false},
		"path:":       {"the history of the changelog", true, true},
		"on Blob":     {"guides and settings", false, false},
	} {
		h.intercept = when(text, gatewayTimeout)
		s := h.read(t)
		assert.Contains(t, fmt.Sprint(s.Gaps), want.gap)
		assert.True(t, s.FilesMissed, text)
		assert.False(t, slices.ContainsFunc(s.Gaps, func(g snapshot.Gap) bool { return g.Blinding }), text)
		assert.Equal(t, want.root, slices.Contains(pathsOf(s.Files), "CONTRIBUTING.md"), text)
		assert.Equal(t, want.deepGuides, slices.Contains(pathsOf(s.Files), "docs/team/steps.adoc"), text)
		assert.Equal(t, []string{"merge"}, s.MergeMethods, text)
	}
}

// failing makes null, and reports as failed, every object in an answer whose JSON starts with some text.
func failing(t *testing.T, start string) func(string) string {
	return func(answer string) string {
		var whole map[string]any
		require.NoError(t, json.Unmarshal([]byte(answer), &whole))
		var spoil func(value any) any
		spoil = func(value any) any {
			if text, _ := json.Marshal(value); strings.HasPrefix(string(text), start) {
				whole["errors"] = []any{map[string]any{"type": "INTERNAL", "path": []string{"repository", "f"}}}
				return nil
			}
			switch value := value.(type) {
			case map[string]any:
				for _, key := range slices.Collect(maps.Keys(value)) {
					value[key] = spoil(value[key])
				}
			case []any:
				for i := range value {
					value[i] = spoil(value[i])
				}
			}
			return value
		}
		spoil(whole["data"])
		edited, _ := json.Marshal(whole)
		return string(edited)
	}
}

func TestAFailedOptionalFieldLeavesItsFactUnknown(t *testing.T) {
	b := documented()
	b.Tag("v1", "main")
	b.Branch("staging", "develop")
	h := hostOf(t, b)
	read := func(start, gap string) *snapshot.Snapshot {
		h.edit = failing(t, start)
		s := h.read(t)
		assert.Contains(t, fmt.Sprint(s.Gaps), gap, start)
		assert.True(t, s.Branch("develop").HistoryRead, start)
		return s
	}
	assert.Empty(t, read(`{"nodes":[{"name":"v1"`, "could not list the tags").Tags)
	assert.Empty(t, read(`{"entries"`, "could not list the files").Paths)
	assert.NotContains(t, pathsOf(read(`{"text":"package.json"`, "guides and settings").Files), "package.json")
	assert.False(t, read(`{"history":{"nodes":[{"author"`, "history of `staging`").Branch("staging").HistoryRead)
	assert.Empty(t, read(`{"author":{"__typename"`, "could not give 4 of the merged").Pulls)
	s := read(`{"baseRefName"`, "")
	assert.False(t, s.Commits[s.Branch("develop").Tip].ViaRead, "not taken for a direct push")

	h.edit, h.intercept = nil, when("pullRequests(states", forbidden)
	s = h.read(t)
	assert.False(t, s.PullsRead)
	assert.Contains(t, s.Gaps[0].Note, "refused to list the pull requests")
}

func TestAForkDoesNotCountItsParentsPullRequests(t *testing.T) {
	b := sample.New("main", now)
	b.Commit("main", "maintainer", "Initial commit")
	inherited := b.Pull(sample.Pull{Method: sample.Squash, Inherited: true})
	own := b.Pull(sample.Pull{Method: sample.Squash})
	s := hostOf(t, b).read(t)
	assert.Len(t, s.Pulls, 1)
	assert.Equal(t, 2, s.Commits[own].Via.Number)
	assert.Nil(t, s.Commits[inherited].Via)
	assert.False(t, s.Commits[inherited].ViaRead, "nor was it pushed directly")
}

// impatient stands for a client whose own deadline passes on large pages.
type impatient struct{ next http.RoundTripper }

func (i impatient) RoundTrip(request *http.Request) (*http.Response, error) {
	body, _ := request.GetBody()
	if text, _ := io.ReadAll(body); strings.Contains(string(text), `":100,`) {
		return nil, context.DeadlineExceeded
	}
	return i.next.RoundTrip(request)
}

func TestOurOwnDeadlineShrinksThePageButTheCallersEndsTheRead(t *testing.T) {
	h := hostOf(t, documented())
	want := h.read(t)
	server := httptest.NewServer(h)
	defer server.Close()
	client := &http.Client{Transport: impatient{server.Client().Transport}}
	s, err := ghhistory.Read(t.Context(), client, server.URL, "octo-org", "app")
	require.NoError(t, err)
	assert.Equal(t, want, s)

	late, cancel := context.WithDeadline(t.Context(), now)
	defer cancel()
	_, err = ghhistory.Read(late, client, server.URL, "octo-org", "app")
	assert.ErrorIs(t, err, context.DeadlineExceeded)
}
