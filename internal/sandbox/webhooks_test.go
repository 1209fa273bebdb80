package sandbox_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/google/go-github/v93/github"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/sandbox"
	"github.com/branchwise/branchwise/internal/sandbox/needs"
)

func titles(events []any) (titles string) {
	for _, event := range events {
		if opened, is := event.(*github.IssuesEvent); is {
			titles += opened.Issue.GetTitle()
		}
	}
	return titles
}

func (w *world) openIssues(titles string) {
	for _, title := range titles {
		w.repo.OpenIssue("dev-1", string(title), "")
	}
}

func TestOnlyEventsOfInstalledRepositoriesAreSent(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	w.received()
	w.AddRepo("acme/other", w.git).OpenIssue("dev-1", "a", "")
	w.repo.Transfer("elsewhere")
	assert.Empty(t, w.received())
}

func TestAnEventIsSentOnlyWithItsPermission(t *testing.T) {
	w := newWorld(t, sandbox.Options{Permissions: sandbox.Permissions{"pull_requests": ""}})
	w.received()
	w.repo.OpenPullRequest("dev-1", "Change", "topic", "main").Close("dev-1")
	w.repo.Push("dev-1", "main", "Change", map[string]string{"README.md": "New\n", "NEWS": ""})
	events := w.received()
	require.Len(t, events, 1)
	commit := events[0].(*github.PushEvent).Commits[0]
	assert.Equal(t, [][]string{{"NEWS"}, {"README.md"}}, [][]string{commit.Added, commit.Modified})
}

func TestDeliveriesCanBeReorderedDoubledAndLost(t *testing.T) {
	w := newWorld(t, sandbox.Options{Seed: 1})
	w.Flush()
	w.Hold()
	w.openIssues("abc")
	held := w.TakeHeld()
	assert.Equal(t, 200, held[2].Send())
	held[0].Send()
	w.openIssues("d")
	assert.Equal(t, "ca", titles(w.received()))
	w.Release()
	assert.Equal(t, "d", titles(w.received()))

	w.SetDeliveryMode(sandbox.DeliveryMode{Twice: true, Shuffle: true, Delay: time.Millisecond})
	w.Hold()
	w.openIssues("abcdef")
	w.Release()
	got := titles(w.received())
	assert.ElementsMatch(t, []byte("aabbccddeeff"), []byte(got))
	assert.NotEqual(t, "aabbccddeeff", got)

	w.SetDeliveryMode(sandbox.DeliveryMode{OmitRepositories: true})
	w.installation.Uninstall()
	assert.Nil(t, w.received()[0].(*github.InstallationEvent).Repositories)
}

func TestAFailedDeliveryWaitsThreeDaysToBeAskedFor(t *testing.T) {
	w, ctx := newWorld(t, sandbox.Options{}), t.Context()
	w.received()
	w.SetDeliveryMode(sandbox.DeliveryMode{Fail: true})
	w.openIssues("ab")
	w.SetDeliveryMode(sandbox.DeliveryMode{})
	require.Empty(t, w.received())

	page, response, err := w.app.Apps.ListHookDeliveries(ctx, &github.ListCursorOptions{PerPage: 1})
	require.NoError(t, err)
	rest, response, err := w.app.Apps.ListHookDeliveries(ctx, &github.ListCursorOptions{Cursor: response.Cursor})
	require.NoError(t, err)
	assert.Empty(t, response.Cursor)
	require.Len(t, rest, 2)
	assert.Equal(t, []int{0, 200}, []int{rest[0].GetStatusCode(), rest[1].GetStatusCode()})

	assert.ErrorAs(t, errorOf(w.app.Apps.RedeliverHookDelivery(ctx, page[0].GetID())), new(*github.AcceptedError))
	assert.Equal(t, "b", titles(w.received()))
	assert.Equal(t, page[0].GetGUID(), w.Attempts()[3].GUID)

	w.Advance(73 * time.Hour)
	assert.Equal(t, 404, statusOf(w.app.Apps.RedeliverHookDelivery(ctx, rest[0].GetID())))
	page, _, err = w.app.Apps.ListHookDeliveries(ctx, nil)
	require.NoError(t, err)
	assert.Empty(t, page)
}

func TestSeveralURLsTakeTurns(t *testing.T) {
	w := newWorld(t, sandbox.Options{})
	w.Flush()
	var urls []string
	for _, status := range []int{202, 503} {
		replica := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
		}))
		defer replica.Close()
		urls = append(urls, replica.URL)
	}
	w.DeliverTo(urls...)
	w.openIssues("ab")
	w.Flush()
	attempts := w.Attempts()[1:]
	require.Len(t, attempts, 2, "nothing is retried")
	assert.ElementsMatch(t, []int{202, 503}, []int{attempts[0].Status, attempts[1].Status})
}

// The App must not come to rely on a field that only the stand-in sends.
func TestPayloadsHoldOnlyFieldsOfGitHubsExamples(t *testing.T) {
	known := map[string]bool{}
	for event, examples := range needs.WebhookExamples[any](t) {
		for _, example := range examples {
			eachField(event, example, func(path string) { known[path] = true })
		}
	}

	w := newWorld(t, sandbox.Options{Permissions: sandbox.Permissions{"merge_queues": "read"}})
	w.Subscribe(append(w.App().Events, "merge_group")...)
	other := w.AddRepo("acme/other", w.git)
	w.installation.Add(other)
	require.NoError(t, w.ask("widgets"))
	issue := w.repo.Issue(1)
	issue.Comment("dev-1", "Hello")
	issue.Close("maintainer")
	issue.Reopen("maintainer")
	issue.SetLocked("maintainer", true)
	issue.Transfer("maintainer", other).Delete("maintainer")
	w.repo.Push("dev-1", "topic", "Begin", map[string]string{"a": "1"})
	pull := w.repo.OpenPullRequest("dev-1", "Begin", "topic", "main")
	w.repo.Push("dev-1", "topic", "Go on", map[string]string{"a": "2"})
	pull.Retitle("dev-1", "Go on")
	pull.SetBase("dev-1", "topic")
	run := sandbox.CheckRun{Actions: []sandbox.CheckAction{{Identifier: "move"}}}
	require.NoError(t, w.repo.Press("dev-1", run, "move"))
	w.repo.Rerun("dev-1", run)
	w.repo.RerunAll("dev-1", w.repo.OpenFromFork("visitor", "Hello", "main", "main", "abc").Check().HeadSHA)
	pull.Enqueue("maintainer")
	pull.Close("dev-1")
	w.repo.DeleteBranch("topic")
	w.repo.Rename("gadgets")
	w.repo.SetPrivate(true)
	w.installation.Remove(other)
	w.installation.Suspend()
	w.installation.Unsuspend()
	w.installation.AcceptPermissions()
	w.installation.Uninstall()
	w.Flush()
	unknown := map[string]bool{}
	for _, attempt := range w.Attempts() {
		var payload any
		require.NoError(t, json.Unmarshal(attempt.Payload, &payload))
		eachField(attempt.Event, payload, func(path string) {
			newerThanExamples := strings.HasSuffix(path, ".state_reason") || strings.HasSuffix(path, ".app_slug") ||
				strings.HasSuffix(path, ".merge_queues")
			// No example has these. They are in the published types of the same payloads.
			onlyInTypes := strings.HasPrefix(path, "pull_request.changes")
			if !known[path] && !newerThanExamples && !onlyInTypes {
				unknown[path] = true
			}
		})
	}
	assert.Empty(t, unknown)
}

func eachField(path string, value any, visit func(path string)) {
	visit(path)
	switch value := value.(type) {
	case map[string]any:
		for name, field := range value {
			eachField(fmt.Sprint(path, ".", name), field, visit)
		}
	case []any:
		for _, item := range value {
			eachField(path, item, visit)
		}
	}
}
