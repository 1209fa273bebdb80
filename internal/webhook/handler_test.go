package webhook

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/comment"
	"github.com/branchwise/branchwise/internal/sandbox/needs"
)

const (
	secret  = "It's a Secret to Everybody"
	install = `{"action": "created", "installation": {"id": 7}}`
)

func sign(body string) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(body))
	return fmt.Sprintf("sha256=%x", mac.Sum(nil))
}

func deliver(t *testing.T, event, signature string, body io.Reader, storeErr error) (status int, accepted []Work) {
	handler, err := NewHandler(secret, func(_ context.Context, work Work) error {
		accepted = append(accepted, work)
		return storeErr
	}, func(Outcome) {}, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	request := httptest.NewRequest(http.MethodPost, Path, body)
	request.Header.Set("X-GitHub-Event", event)
	request.Header.Set("X-GitHub-Delivery", "guid")
	request.Header.Set("X-Hub-Signature-256", signature)
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, request)
	return response.Code, accepted
}

func TestBadDeliveriesAreRefusedWithoutEffect(t *testing.T) {
	huge := install + strings.Repeat(" ", maxBody)
	deep := `{"x":` + strings.Repeat("[", 1<<20)
	for name, c := range map[string]struct {
		signature string
		body      io.Reader
		status    int
	}{
		"unsigned":                 {"", strings.NewReader(install), 401},
		"another body's signature": {sign("{}"), strings.NewReader(install), 401},
		"SHA-1": {
			"sha1=01dc10d0c83e72ed246219cdd91669667fe2ca59", strings.NewReader("Hello, World!"), 401,
		},
		"GitHub's signed example": {
			"sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17",
			strings.NewReader("Hello, World!"), 400,
		},
		"cut short":                  {sign(install[:30]), strings.NewReader(install[:30]), 400},
		"followed by rubbish":        {sign(install + "]"), strings.NewReader(install + "]"), 400},
		"broken where we don't look": {sign(`{"x": [1 2]}`), strings.NewReader(`{"x": [1 2]}`), 400},
		"nested too deeply":          {sign(deep), strings.NewReader(deep), 400},
		"too large":                  {sign(huge), strings.NewReader(huge), 413},
		"too large, unannounced":     {sign(huge), io.MultiReader(strings.NewReader(huge)), 413},
	} {
		status, accepted := deliver(t, "installation", c.signature, c.body, nil)
		require.Equal(t, c.status, status, name)
		require.Empty(t, accepted, name)
	}
}

func TestSignedBodiesOfAnySizeArriveWhole(t *testing.T) {
	for _, size := range []int{chunkSize - 1, chunkSize, chunkSize + 1, 3 * chunkSize, maxBody} {
		body := strings.Repeat(" ", size-len(install)) + install
		status, _ := deliver(t, "installation", sign(body), iotest.DataErrReader(strings.NewReader(body)), nil)
		require.Equal(t, http.StatusAccepted, status, size)
	}
}

func TestADeliveryThatCannotBeStoredIsNotAcknowledged(t *testing.T) {
	status, _ := deliver(t, "installation", sign(install), strings.NewReader(install), errors.New("no room"))
	require.Equal(t, http.StatusServiceUnavailable, status)
}

type example = map[string]any

func deliverExample(t *testing.T, event string, payload example) []Work {
	body, err := json.Marshal(payload)
	require.NoError(t, err)
	status, accepted := deliver(t, event, sign(string(body)), strings.NewReader(string(body)), nil)
	require.Equal(t, 2, status/100, "%s %v", event, payload["action"])
	return accepted
}

func TestGitHubsExamplesAreAllTakenAndOnlyTheUsefulOnesQueued(t *testing.T) {
	for event, examples := range needs.WebhookExamples[example](t) {
		for _, payload := range examples {
			accepted := deliverExample(t, event, payload)
			action, _ := payload["action"].(string)
			switch {
			case event == "installation" || event == "installation_repositories":
				id := int64(payload["installation"].(example)["id"].(float64))
				require.Equal(t, id, accepted[0].Installation.InstallationID)
				require.Equal(t, action == "deleted", accepted[0].Installation.Uninstalled)
				require.Equal(t, action == "removed", len(accepted[0].Installation.RemovedIDs) > 0)
			case event == "pull_request" && payload["installation"] != nil:
				useful := slices.Contains([]string{"opened", "synchronize", "closed", "reopened"}, action)
				require.Equal(t, useful, len(accepted) > 0, action)
				if useful {
					require.EqualValues(t, payload["number"], accepted[0].Pull.Number)
					require.Nil(t, accepted[0].Repository)
				}
			case len(accepted) > 0 && (event == "merge_group" || event == "check_suite" && action != "completed"):
				require.Equal(t, payload[event].(example)["head_sha"], accepted[0].Pull.Commit)
			case event != "repository" && event != "installation_target":
				require.Empty(t, accepted, "%s %s", event, action)
			}
		}
	}
}

func TestGitHubsExamplesCarryACommandAndATick(t *testing.T) {
	examples := needs.WebhookExamples[example](t)
	withAction := func(event, action string) example {
		for _, payload := range examples[event] {
			if payload["action"] == action {
				payload["installation"] = example{"id": 7}
				return payload
			}
		}
		t.Fatalf("no example of %s %s", event, action)
		return nil
	}
	commented := withAction("issue_comment", "created")
	commented["comment"].(example)["body"] = "/redetect"
	visit := deliverExample(t, "issue_comment", commented)[0].Repository
	require.Equal(t, commented["sender"].(example)["login"], visit.Sender.Login)
	require.EqualValues(t, commented["comment"].(example)["id"], visit.Comment.ID)
	require.False(t, visit.At.IsZero())

	edited := withAction("issues", "edited")
	asked := comment.Marker + "\n<!-- screen:1.a -->\n\n- [ ] Yes <!-- option:confirm -->\n"
	issue := edited["issue"].(example)
	issue["user"], issue["body"] = example{
		"login": "branchwise[bot]", "type": "Bot",
	}, strings.Replace(asked, "[ ]", "[x]", 1)
	require.Empty(t, deliverExample(t, "issues", edited), "the body did not change")
	edited["changes"] = example{"body": example{"from": asked}}
	visit = deliverExample(t, "issues", edited)[0].Repository
	require.Equal(t, &Edit{
		Before: Boxes{Screen: "1.a"}, After: Boxes{Screen: "1.a", Ticked: []string{"confirm"}},
	}, visit.Edit)
	require.EqualValues(t, edited["repository"].(example)["id"], visit.RepositoryID)
}
