package pacing

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/db/dbtest"
)

// call sends one request through a guard, and returns the wait that it met, if any.
func call(ctx context.Context, t *testing.T, guard http.RoundTripper, method, url string) *Wait {
	request, err := http.NewRequestWithContext(ctx, method, url, nil)
	require.NoError(t, err)
	response, err := guard.RoundTrip(request)
	if wait, ok := errors.AsType[*Wait](err); ok {
		return wait
	}
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	return nil
}

func serve(t *testing.T, handler http.HandlerFunc) (url string, store *db.Store) {
	github := httptest.NewServer(handler)
	t.Cleanup(github.Close)
	return github.URL, dbtest.Open(t, dbtest.URL(t))
}

func TestALimitWithNoStatedEndPausesAMinuteAndThenLonger(t *testing.T) {
	url, store := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"message": "You have exceeded a secondary rate limit."}`, http.StatusForbidden)
	})
	for _, want := range []time.Duration{time.Minute, 2 * time.Minute, 4 * time.Minute} {
		guard := New(store, 0).Guard(7, http.DefaultTransport)
		require.NotNil(t, call(t.Context(), t, guard, http.MethodGet, url))
		pause, err := store.Pause(t.Context(), 7)
		require.NoError(t, err)
		require.Equal(t, pause.BeganAt.Add(want), pause.EndsAt)
		_, err = store.SQL.Exec("UPDATE pauses SET began_at = began_at - $1, ends_at = ends_at - $1",
			want.Milliseconds())
		require.NoError(t, err)
	}
}

func TestDataThatTalksOfRateLimitsIsNoLimit(t *testing.T) {
	url, store := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"data": {"errors": "RATE_LIMITED: secondary rate limit"}}`)
	})
	require.Nil(t, call(t.Context(), t, New(store, 0).Guard(7, http.DefaultTransport), http.MethodPost, url+"/graphql"))
}

func TestBackgroundWorkLeavesAFifthOfTheBudgetToPeople(t *testing.T) {
	url, store := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Ratelimit-Limit", "5000")
		w.Header().Set("X-Ratelimit-Remaining", "999")
		w.Header().Set("X-Ratelimit-Reset", fmt.Sprint(time.Now().Add(time.Hour).Unix()))
	})
	guard := New(store, 0).Guard(7, http.DefaultTransport)
	require.Nil(t, call(Background(t.Context()), t, guard, http.MethodGet, url))
	require.NotNil(t, call(Background(t.Context()), t, guard, http.MethodGet, url))
	require.Nil(t, call(t.Context(), t, guard, http.MethodGet, url))
}

func TestReplicasShareOneInstallationsWrites(t *testing.T) {
	url, store := serve(t, func(http.ResponseWriter, *http.Request) {})
	const gap = 20 * time.Millisecond
	replicas := []http.RoundTripper{
		New(store, gap).Guard(7, http.DefaultTransport), New(store, gap).Guard(7, http.DefaultTransport),
	}
	for n := range 4 {
		require.Nil(t, call(t.Context(), t, replicas[n%2], http.MethodPatch, url))
	}
	sent, err := store.WritesSince(t.Context(), 7, 0)
	require.NoError(t, err)
	for n := range 3 {
		require.GreaterOrEqual(t, sent[n], sent[n+1].Add(gap))
	}

	require.NoError(t, store.Transact(t.Context(), func(q *db.Queries) (err error) {
		for range writesPerHour - len(sent) {
			err = errors.Join(err, q.AddWrite(t.Context(), 7, db.Now().Add(-time.Minute), true))
		}
		return err
	}))
	require.NotNil(t, call(t.Context(), t, replicas[0], http.MethodPost, url), "the hour's writes are used up")
	require.Nil(t, call(t.Context(), t, replicas[0], http.MethodGet, url))
	require.Nil(t, call(t.Context(), t, New(store, gap).Guard(8, http.DefaultTransport), http.MethodPost, url))
}

// slowGitHub takes a fixed time over each request, and notes when each ended.
type slowGitHub struct {
	took time.Duration
	mu   sync.Mutex
	ends []time.Time
}

func (g *slowGitHub) RoundTrip(request *http.Request) (*http.Response, error) {
	time.Sleep(g.took)
	g.mu.Lock()
	defer g.mu.Unlock()
	g.ends = append(g.ends, time.Now())
	return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody, Request: request}, nil
}

func TestALocalPacerKeepsToWhatGitHubAllowsInAMinute(t *testing.T) {
	for _, took := range []time.Duration{time.Millisecond, 300 * time.Millisecond, 4 * time.Second, 10 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			github := &slowGitHub{took: took}
			guard := NewLocal(&LocalMinute{OnFull: func() {}}).Guard(0, github)
			var readers sync.WaitGroup
			for range 64 {
				readers.Go(func() {
					for began := time.Now(); time.Since(began) < 3*time.Minute; {
						assert.Nil(t, call(t.Context(), t, guard, http.MethodPost, "http://github.invalid/graphql"))
					}
				})
			}
			readers.Wait()
			most := min(2000, int(time.Minute/took))
			require.Greater(t, len(github.ends), most, "it keeps going at %v", took)
			for i := most; i < len(github.ends); i++ {
				require.Greater(t, github.ends[i].Sub(github.ends[i-most]), time.Minute, took)
			}
		})
	}
}
