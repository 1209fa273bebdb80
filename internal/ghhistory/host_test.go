package ghhistory_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/ghhistory"
	"github.com/branchwise/branchwise/internal/sandbox/gitdata"
	"github.com/branchwise/branchwise/internal/sandbox/graph"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/workflow"
)

var now = time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)

// host serves one repository as octo-org/app, and keeps count.
type host struct {
	dir  string
	repo graph.Repository
	// intercept may answer a request in the stand-in's place.
	intercept func(w http.ResponseWriter, request string) bool
	// edit may change the stand-in's answer.
	edit     func(answer string) string
	refusals graph.Refusals

	mu       sync.Mutex
	requests []string
	points   int
}

func hostAt(t testing.TB, dir string) *host {
	git, err := gitdata.Open(dir)
	require.NoError(t, err)
	return &host{dir: dir, repo: graph.Repository{Owner: "octo-org", Name: "app", Git: git}}
}

func hostOf(t testing.TB, b *sample.Builder) *host {
	dir := t.TempDir()
	require.NoError(t, b.Write(dir))
	return hostAt(t, dir)
}

func sampleOf(t testing.TB, w workflow.Name) *sample.Builder {
	b, err := sample.Of(w, now)
	require.NoError(t, err)
	return b
}

func (h *host) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.requests = append(h.requests, string(body))
	if h.intercept != nil && h.intercept(w, string(body)) {
		return
	}
	ctx := graph.WithRefusals(r.Context(), h.refusals)
	answer, points := graph.Execute(ctx, body, func(owner, name string) *graph.Repository {
		if owner+"/"+name != "octo-org/app" {
			return nil
		}
		return &h.repo
	})
	h.points += points
	if h.edit != nil {
		answer = []byte(h.edit(string(answer)))
	}
	_, _ = w.Write(answer)
}

func (h *host) try(t testing.TB, name string) (*snapshot.Snapshot, error) {
	h.requests, h.points = nil, 0
	server := httptest.NewServer(h)
	defer server.Close()
	return ghhistory.Read(t.Context(), server.Client(), server.URL, "octo-org", name)
}

func (h *host) read(t testing.TB) *snapshot.Snapshot {
	s, err := h.try(t, "app")
	require.NoError(t, err)
	return s
}
