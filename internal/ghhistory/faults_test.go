package ghhistory_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/ghhistory"
	"github.com/branchwise/branchwise/internal/github/failure"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/workflow"
)

type reply func(http.ResponseWriter)

func replying(status int, body string, headers ...string) reply {
	return func(w http.ResponseWriter) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// when answers the requests that hold some text.
func when(text string, r reply) func(http.ResponseWriter, string) bool {
	return func(w http.ResponseWriter, request string) bool {
		if !strings.Contains(request, text) {
			return false
		}
		r(w)
		return true
	}
}

func timeOutAbove(t *testing.T, size float64, r reply) func(http.ResponseWriter, string) bool {
	return func(w http.ResponseWriter, request string) bool {
		for _, value := range decode(t, request).Variables {
			if asked, ok := value.(float64); ok && asked > size {
				r(w)
				return true
			}
		}
		return false
	}
}

func TestTimeoutsAreRetriedWithSmallerPages(t *testing.T) {
	h := hostOf(t, sampleOf(t, workflow.TrunkBased))
	whole := h.read(t)
	pulls := hostOf(t, sampleOf(t, workflow.GitHubFlow))
	wholePulls := pulls.read(t)
	for name, r := range map[string]reply{
		"502":      gatewayTimeout,
		"message":  replying(200, `{"data":null,"errors":[{"message":"Something went wrong while executing it."}]}`),
		"partial":  replying(200, `{"data":{"repository":{"f0":null}},"errors":[{"type":"RESOURCE_LIMITS_EXCEEDED"}]}`),
		"empty":    replying(200, ``),
		"cut":      replying(200, `{"data":{"repository":{"f`),
		"dropped":  replying(200, `{"data":`, "Content-Length", "100"),
		"timedout": replying(200, `{"errors":[{"type":"timedout"}]}`),
	} {
		t.Run(name, func(t *testing.T) {
			h.intercept, pulls.intercept = timeOutAbove(t, 50, r), timeOutAbove(t, 50, r)
			assert.Equal(t, whole, h.read(t))
			assert.Equal(t, wholePulls, pulls.read(t))
		})
	}
}

func TestWhatKeepsTimingOutIsNamed(t *testing.T) {
	h := hostOf(t, sampleOf(t, workflow.GitFlow))
	for text, want := range map[string]string{
		"pullRequests(states":    "only the newest 0 merged pull requests were read",
		"associatedPullRequests": "only the newest 0 commits of `main` were read",
		"compare":                "could not be compared with `main`",
	} {
		h.intercept = when(text, gatewayTimeout)
		s := h.read(t)
		require.NotEmpty(t, s.Gaps, text)
		assert.Contains(t, s.Gaps[0].Note, want)
		assert.True(t, s.Gaps[0].Blinding, text)
	}

	h.intercept = when("nameWithOwner", gatewayTimeout)
	_, err := h.try(t, "app")
	assert.EqualError(t, err, "read octo-org/app: GitHub timed out")
}

func TestTimeoutOnALaterPageKeepsTheFirst(t *testing.T) {
	h := hostOf(t, sampleOf(t, workflow.TrunkBased))
	h.intercept = when(`"v1":"OTk="`, gatewayTimeout) // the cursor after the first page
	s := h.read(t)
	assert.Len(t, s.Commits, 100)
	assert.Equal(t, []snapshot.Gap{
		{Note: "GitHub timed out, so only the newest 100 commits of `main` were read."},
	}, s.Gaps)
}

func TestRateLimitsAreErrors(t *testing.T) {
	h := hostOf(t, sampleOf(t, workflow.GitFlow))
	reset := fmt.Sprint(time.Now().Add(time.Hour).Unix())
	for name, c := range map[string]struct {
		reply reply
		wait  time.Duration
	}{
		"RATE_LIMITED": {replying(200, `{"data":{"repository":null},"errors":[{"type":"RATE_LIMITED"}]}`,
			"X-RateLimit-Remaining", "0", "X-RateLimit-Reset", reset), time.Hour},
		"RATE_LIMIT": {replying(200, `{"errors":[{"type":"NOT_FOUND","path":["repository"]},{"type":"RATE_LIMIT"}]}`,
			"X-RateLimit-Remaining", "7"), time.Minute},
		"secondary": {replying(403, `{"message":"You have exceeded a secondary rate limit."}`), time.Minute},
		"429":       {replying(429, ``, "Retry-After", "600"), 10 * time.Minute},
	} {
		for _, step := range []string{"nameWithOwner", "pullRequests(states", "compare", "on Blob"} {
			h.intercept = when(step, c.reply)
			s, err := h.try(t, "app")
			assert.Nil(t, s)
			require.Equal(t, failure.RateLimit, failure.KindOf(err), name)
			limit, _ := errors.AsType[*failure.Error](err)
			assert.InEpsilon(t, c.wait, limit.Wait(), 0.2, name)
		}
	}
}

func TestOtherFailuresAreErrors(t *testing.T) {
	h := hostOf(t, sampleOf(t, workflow.Unclear))
	_, err := h.try(t, "gone")
	assert.Equal(t, failure.Gone, failure.KindOf(err))
	assert.ErrorContains(t, err, "no such repository, or the token cannot read it")

	for _, c := range []struct {
		reply reply
		want  string
	}{
		{replying(401, `{"message":"Bad credentials"}`), `GitHub answered 401 "Bad credentials"`},
		{replying(500, `oops`), `GitHub answered 500 "Internal Server Error"`},
		{replying(200, `<html>`), "is not GraphQL"},
		{replying(200, `{"data":{"repository":null}}`), "lacks what was asked for"},
		{replying(200, `{"data":{"repository":{"f0":null}}}`), "lacks what was asked for"},
		{replying(200, `{"data":{"repository":{"f0":{"nodes":[null]}}}}`), "lacks what was asked for"},
		{replying(200, `{"errors":[{"type":"FORBIDDEN","message":"Resource not accessible by integration"}]}`),
			"not accessible"},
	} {
		h.intercept = when("pullRequests(states", c.reply)
		_, err := h.try(t, "app")
		assert.ErrorContains(t, err, c.want)
		assert.NotEqual(t, failure.Gone, failure.KindOf(err))
	}
}

type noToken struct{}

func (noToken) Error() string                                   { return "no token" }
func (noToken) RoundTrip(*http.Request) (*http.Response, error) { return nil, noToken{} }

func TestTransportErrorsStayReachable(t *testing.T) {
	client := &http.Client{Transport: noToken{}}
	_, err := ghhistory.Read(t.Context(), client, "http://github.invalid/graphql", "octo-org", "app")
	assert.ErrorAs(t, err, &noToken{})
}

func TestPushDuringARead(t *testing.T) {
	h := hostOf(t, sampleOf(t, workflow.TrunkBased))
	h.intercept = func(http.ResponseWriter, string) bool {
		tip, _ := h.repo.Git.Branch("main")
		at := now.Add(time.Duration(len(h.requests)) * sample.Day)
		h.repo.Git.SetBranch("main", h.repo.Git.Commit(tip, "Push", "dev-1", at, nil))
		return false
	}
	s := h.read(t)
	unbroken := 0
	for c, ok := s.Commits[s.Branch("main").Tip]; ok; c, ok = s.Commits[c.Parents[0]] {
		unbroken++
	}
	assert.Equal(t, 200, unbroken)
}
