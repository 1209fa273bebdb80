package demo_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"io"
	"io/fs"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/demo"
	"github.com/branchwise/branchwise/internal/sandbox/browsertest"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
	"github.com/branchwise/branchwise/internal/workflow"
)

var update = flag.Bool("update", false, "retake docs/issue.png and docs/guard.png")

func start(t *testing.T, options demo.Options) string {
	options.Log = slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
	running, err := demo.Start(t.Context(), options)
	require.NoError(t, err)
	t.Cleanup(running.Close)
	return running.URL
}

func option(id string) string { return `#body [data-option="` + id + `"]` }

func comment(b *browsertest.Browser, text string) {
	b.Fill("textarea", text)
	b.Click("#send")
}

func TestATickStoresTheConfig(t *testing.T) {
	t.Parallel()
	b := browsertest.Start(t)
	b.Open(start(t, demo.Options{Sample: workflow.GitFlow}))
	b.WaitFor(option("confirm"))
	assert.Contains(t, b.Text("#body"), "This repository looks like GitFlow")
	assert.Subset(t, b.Texts(".node"), []string{"develop", "main"})
	b.Screenshot("demo-proposal")
	if *update {
		browsertest.Run(b, "narrow", chromedp.EmulateViewport(860, 1200))
		picture := browsertest.Run(b, "picture", chromedp.ScreenshotScale(chromedp.CSS("#body article"), 2))
		require.NoError(t, os.WriteFile("../../docs/issue.png", picture, 0o644))
		browsertest.Run(b, "widen", chromedp.EmulateReset())
	}

	assert.Contains(t, b.Text("#body"), "Only people with write access can answer")
	b.Fill("#as", "visitor")
	b.Click(option("confirm"))
	b.WaitFor(option("confirm") + ":not(:checked)")
	assert.Contains(t, b.Text("#config"), "404", "a visitor's tick is undone")

	b.Fill("#as", "maintainer")
	b.Click(option("confirm"))
	b.WaitFor(".badge.closed")
	assert.Contains(t, b.Text("#config pre"), `"work_branch": "develop"`)
	b.Screenshot("demo-done")

	b.Click(`#body a[href^="/repo/new/"]`)
	assert.Contains(t, browsertest.Run(b, "editor", chromedp.Value(chromedp.CSS("#text"))), "workflow: gitflow")
	b.Click("#commit")

	b.WaitFor(".badge.closed")
	browsertest.Evaluate[bool](b, `(window.online = fetch, window.fetch = () => Promise.reject(), true)`)
	b.WaitUntil(`document.getElementById("problem").textContent.includes("does not answer")`)
	browsertest.Evaluate[bool](b, `(window.fetch = online, true)`)
	b.WaitUntil(`document.getElementById("problem").textContent === ""`)

	b.Fill("textarea", "/redetect")
	browsertest.Evaluate[bool](b, `(send.click(), send.click(), true)`)
	b.WaitFor(".reaction")
	b.WaitFor(".badge.open")
	assert.Len(t, b.Texts("#comments article"), 1, "a double click posts once")
	b.Screenshot("demo-redetected")
}

func TestTheMenuThenAPullRequest(t *testing.T) {
	t.Parallel()
	b := browsertest.Start(t)
	b.Open(start(t, demo.Options{Sample: workflow.ReleaseBranches, WriteAccess: true}))
	b.WaitFor(option("other"))
	b.Screenshot("demo-release-branches")
	b.Click(option("other"))
	b.WaitFor(option("workflow-trunk-based"))
	b.Screenshot("demo-menu")
	b.Click(option("workflow-trunk-based"))
	assert.Contains(t, b.Text("#config pre"), `"workflow": "trunk-based"`)
	b.Click(option("pull-request"))
	b.Click(`#body a[href^="/repo/pull/"]`)
	b.WaitFor("#merge")
	b.WaitFor(".check.success")
	assert.Equal(t, []string{".github/vcs-config.yml", "AGENTS.md"}, b.Texts(".file b"))
	b.Screenshot("demo-pull-request")
	b.Click("#merge")
	assert.Equal(t, "Merged", b.Text(".badge.closed"))
	b.Click("header a")
	b.WaitFor("#body article")
	b.WaitUntil(`document.getElementById("body").textContent.includes("say this on")`)
	b.UsePhone()
	assert.True(t, b.FitsWindow())
	b.Screenshot("demo-phone-merged")
}

func TestOutsideTextStaysTextAndTheCloneIsUntouched(t *testing.T) {
	t.Parallel()
	const branch = "<img/src=x/onerror=document.title='hacked'>`@octocat`-->"
	history := sample.New(branch, time.Now().Add(-40*sample.Day))
	history.Commit(branch, "dev-1", "Begin")
	for range 30 {
		history.Wait(sample.Day)
		history.Pull(sample.Pull{Commits: 2, Lifetime: 20 * time.Hour})
	}
	clone := filepath.Join(t.TempDir(), "<b>my clone.git")
	require.NoError(t, history.Write(clone))
	before := contents(t, clone)

	b := browsertest.Start(t)
	b.Open(start(t, demo.Options{Path: clone, WriteAccess: true}))
	b.WaitFor(option("confirm"))
	assert.Contains(t, b.Texts(".node"), branch)
	comment(b, "<script>document.title='hacked'</script>\n\n"+
		"<img src=x onerror=alert(1)> [link](javascript:alert(1)) </div><form>\n\n**bold**")
	assert.Equal(t, "bold", b.Text("#comments strong"))
	assert.Empty(t, b.Texts(".markdown :is(img, script, form, [href^=javascript])"))
	b.Screenshot("demo-hostile")
	b.Click(option("confirm"))
	b.Click(option("pull-request"))
	b.WaitFor(`#body a[href^="/repo/pull/"]`)
	assert.Equal(t, before, contents(t, clone))
}

func contents(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	require.NoError(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(path) // a folder counts as empty
		files[path] = string(content)
		return err
	}))
	return files
}

func call(t require.TestingT, method, url string, header http.Header) (status int, body string) {
	request, err := http.NewRequest(method, url, strings.NewReader("body=Hello"))
	require.NoError(t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for name := range header {
		request.Header.Set(name, header.Get(name))
	}
	request.Host = header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	assert.Empty(t, response.Header.Get("Access-Control-Allow-Origin"))
	return response.StatusCode, string(text)
}

func waitForBody(t *testing.T, url, want string) {
	t.Helper()
	assert.EventuallyWithT(t, func(t *assert.CollectT) {
		_, body := call(t, "GET", url+"/parts", nil)
		var parts map[string]string
		require.NoError(t, json.Unmarshal([]byte(body), &parts))
		assert.Contains(t, parts["body"], want)
	}, 30*time.Second, 20*time.Millisecond)
}

func TestEverySampleIsProposedAsItself(t *testing.T) {
	t.Parallel()
	for _, name := range workflow.Standard {
		proposal := "This repository looks like " + cmp.Or(name.Describe().LooksLike, name.Title())
		waitForBody(t, start(t, demo.Options{Sample: name}), proposal)
	}
	waitForBody(t, start(t, demo.Options{Sample: workflow.Unclear}), "workflow-github-flow")
}

func TestACloneWithAConfigFileSaysWhyThereIsNoIssue(t *testing.T) {
	t.Parallel()
	history, err := sample.Of(workflow.GitHubFlow, time.Now())
	require.NoError(t, err)
	history.File(".github/vcs-config.yml", "vcs_config:\n  type: git\n  workflow: github-flow\n")
	history.Commit("main", "dev-1", "Record the workflow")
	clone := t.TempDir()
	require.NoError(t, history.Write(clone))
	waitForBody(t, start(t, demo.Options{Path: clone}), "No issue is needed")
}

func TestAPlainCloneIsNotJudgedByWhatItLacks(t *testing.T) {
	t.Parallel()
	history, err := sample.Of(workflow.TrunkBased, time.Now())
	require.NoError(t, err)
	oldest := history.Commit("main", "dev-1", "The only commit that was fetched")
	clone := t.TempDir()
	require.NoError(t, history.Write(clone))
	require.NoError(t, os.RemoveAll(filepath.Join(clone, "pulls.json")))
	require.NoError(t, os.WriteFile(filepath.Join(clone, "shallow"), []byte(oldest+"\n"), 0o644))
	waitForBody(t, start(t, demo.Options{Path: clone}), "This is a shallow clone")
}

func TestOtherSitesCannotDriveOrReadThePage(t *testing.T) {
	t.Parallel()
	url := start(t, demo.Options{Sample: workflow.Unclear})
	require.True(t, strings.HasPrefix(url, "http://127.0.0.1:"))
	for _, c := range []struct {
		method, path string
		header       http.Header
		want         int
	}{
		{"POST", "/comment", http.Header{"Origin": {url}}, 200},
		{"POST", "/comment", http.Header{"Origin": {"https://other.example"}}, 403},
		{"POST", "/comment", http.Header{"Sec-Fetch-Site": {"same-site"}}, 403},
		{"GET", "/comment?body=Hello", nil, 405},
		{"GET", "/parts", http.Header{"Host": {"rebound.example:80"}}, 403},
	} {
		status, _ := call(t, c.method, url+c.path, c.header)
		assert.Equal(t, c.want, status, c)
	}
}

func TestAFolderThatIsNoRepositoryIsRefused(t *testing.T) {
	_, err := demo.Start(t.Context(), demo.Options{Path: t.TempDir()})
	assert.ErrorContains(t, err, "Git repository")
}
