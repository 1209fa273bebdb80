package scan

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime/metrics"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/ghhistory"
	"github.com/branchwise/branchwise/internal/sandbox"
	"github.com/branchwise/branchwise/internal/workflow"
)

// accountOf has only active repositories, the given number of them with several long-lived branches.
func accountOf(b *testing.B, total, withSeveralBranches int) *world {
	w := newWorld(b)
	w.add(withSeveralBranches/2, "gitflow", w.sample(workflow.GitFlow))
	w.add(withSeveralBranches/2, "versions", w.sample(workflow.ReleaseBranches))
	w.add(total-withSeveralBranches, "plain", w.sample(workflow.GitHubFlow))
	w.account.Cache = Cache{}
	return w
}

func liveHeap() float64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return float64(sample[0].Value.Uint64()) / 1e6
}

// Every call takes 100 ms. The stand-in runs in this process, so its work and its memory count too.
func BenchmarkAccount(b *testing.B) {
	const budget = 5000
	for _, size := range []struct{ total, several int }{{100, 10}, {1000, 100}, {1000, 1000}} {
		b.Run(fmt.Sprintf("%d_with_%d_branching", size.total, size.several), func(b *testing.B) {
			w := accountOf(b, size.total, size.several)
			w.SetLatency(100 * time.Millisecond)
			oneByOne := w.timeOfDetect(size.several, size.total)
			w.limitPoints(budget)
			peak := 0.0
			w.scan.Progress = func(Progress) { peak = max(peak, liveHeap()) }
			for b.Loop() {
				w.ClearLog()
				b.ReportMetric(float64(countRead(w.run())), "read")
			}
			require.LessOrEqual(b, w.points(), budget)
			b.ReportMetric(float64(w.points()), "points")
			b.ReportMetric(float64(len(w.queries())), "queries")
			b.ReportMetric(peak, "MB-live")
			b.ReportMetric(float64(oneByOne)*float64(b.N)/float64(b.Elapsed()), "times-detect")
		})
	}
}

// distantNetwork reaches the stand-in without a connection, in 100 ms.
type distantNetwork struct{ *sandbox.GitHub }

func (n distantNetwork) RoundTrip(request *http.Request) (*http.Response, error) {
	time.Sleep(100 * time.Millisecond)
	reply := httptest.NewRecorder()
	if request.Body == nil {
		request = httptest.NewRequest(request.Method, request.URL.String(), nil)
	}
	n.ServeHTTP(reply, request)
	return reply.Result(), nil
}

// The clock here is simulated and moves only while calls wait, so this counts round trips and not CPU.
func TestAScanWaitsForFewerCallsThanDetectOnEachInTurn(t *testing.T) {
	for _, total := range []int{100, 1000} {
		w := newWorld(t)
		several, plain := w.tiny("develop"), w.tiny()
		w.add(total/10, "gitflow", several)
		w.add(total/10, "versions", several)
		w.add(total-total/5, "plain", plain)
		w.account.Cache, w.account.Network = Cache{}, distantNetwork{w.GitHub}
		synctest.Test(t, func(t *testing.T) {
			w.t = t
			oneByOne, began := w.timeOfDetect(total/5, total), time.Now()
			w.run()
			t.Logf("%d repositories: %v against %v", total, time.Since(began), oneByOne)
			require.Less(t, w.points(), 5000)
			require.Greater(t, oneByOne, 5*time.Since(began))
		})
	}
}

// timeOfDetect is what `bot detect` would take on each repository in turn, going by a few of each kind.
func (w *world) timeOfDetect(withSeveralBranches, total int) (sum time.Duration) {
	const tried = 3
	client := newPacedClient(w.account, func(string) {}).client()
	for prefix, n := range map[string]int{
		"gitflow": withSeveralBranches / 2, "versions": withSeveralBranches / 2, "plain": total - withSeveralBranches,
	} {
		began := time.Now()
		for i := range min(n, tried) {
			name := fmt.Sprintf("%s-%04d", prefix, i)
			read, err := ghhistory.Read(w.t.Context(), client, w.Host().GraphQL, "acme", name)
			require.NoError(w.t, err)
			w.scan.Pack.Detect(read)
		}
		sum += time.Since(began) * time.Duration(n) / tried
	}
	return sum
}
