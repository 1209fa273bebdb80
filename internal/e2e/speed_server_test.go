package e2e

import (
	"fmt"
	"net/http"
	"os/exec"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/sandbox/gitdata"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
	"github.com/branchwise/branchwise/internal/workflow"
)

func BenchmarkReadingOneRepository(b *testing.B) {
	for name, dir := range map[string]string{"ordinary": ordinaryRepository(b), "largest": hugeRepository(b, 1)} {
		b.Run(name, func(b *testing.B) {
			w := newStoppedWorld(b)
			git, err := gitdata.Open(dir)
			require.NoError(b, err)
			w.addHistory("acme/widgets", git)
			detect := func() *exec.Cmd {
				command := w.bot("detect", "acme/widgets", "--json")
				command.Env = append(command.Env, "GITHUB_TOKEN="+w.UserToken(maintainer))
				return command
			}
			output, err := detect().Output()
			require.NoError(b, err)
			require.Regexp(b, `(?s)^\{\s*"workflow": "gitflow".*?"work_branch": "develop"`, string(output))
			points := 0
			for _, request := range w.Requests() {
				points += request.Points
			}
			b.ReportMetric(float64(len(w.Requests())), "requests")
			b.ReportMetric(float64(points), "points")
			compare(b, "ms", timed(b, 5, detect), timed(b, 5, func() *exec.Cmd {
				return exec.Command("git", "clone", "-q", "--bare", "--no-local", dir, b.TempDir())
			}))
		})
	}
}

func BenchmarkWaitsWith100msPerCall(b *testing.B) {
	const latency = 100 * time.Millisecond
	w := newStoppedWorld(b)
	w.replicas(1)
	w.settle()
	w.SetLatency(latency)
	var toIssue, toStored []float64
	for n, name := range workflow.Standard {
		owner := fmt.Sprint("org-", n)
		repo := w.addRepo(owner+"/widgets", name)
		began := time.Now()
		w.Install(owner, repo)
		w.await("the issue", func() bool { return len(repo.BotIssues()) == 1 })
		toIssue = append(toIssue, time.Since(began).Seconds())
		w.settle()

		began = time.Now()
		require.NoError(b, w.onlyIssue(repo).Tick(maintainer, "confirm"))
		w.await("the answer", func() bool {
			config, err := w.store.Config(b.Context(), repo.ID)
			return config != nil && err == nil
		})
		toStored = append(toStored, time.Since(began).Seconds())
		w.settle()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(toIssue), "s-install-to-issue")
	b.ReportMetric(median(toStored), "s-tick-to-stored")
}

// Every repository is listed, read, detected and stored. The day's issues are
// left out, as their 25 seconds are the same at any size.
func BenchmarkOneLargeInstallation(b *testing.B) {
	survey := func(count int) (seconds, megabytes float64) {
		w := newStoppedWorld(b)
		w.patience = 30 * time.Minute
		serving := w.replicas(1, "ISSUES_PER_DAY=0", "LOG_LEVEL=warn")[0]
		w.addMany("acme", count)
		began := time.Now()
		w.InstallAll("acme")
		w.await("the survey", func() bool {
			time.Sleep(100 * time.Millisecond)
			return w.isQuiet()
		})
		seconds, megabytes = time.Since(began).Seconds(), peakMemory(b, serving.process)
		for _, row := range w.report() {
			require.Equal(b, "waiting", row.Status)
		}
		require.NoError(b, serving.signal(syscall.SIGTERM))
		return seconds, megabytes
	}
	smallTime, smallMemory := survey(1000)
	largeTime, largeMemory := survey(10_000)
	compare(b, "s", largeTime, smallTime)
	compare(b, "MB", largeMemory, smallMemory)
}

func BenchmarkConfigAPI(b *testing.B) {
	w := newStoppedWorld(b)
	w.replicas(1)
	w.install().tick("confirm")
	token := w.UserToken(maintainer)
	var times []float64
	for range 500 {
		began := time.Now()
		_, status := w.fetchConfig("acme/widgets", token)
		times = append(times, milliseconds(time.Since(began)))
		require.Equal(b, http.StatusOK, status)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(times), "ms")
}

func ordinaryRepository(b *testing.B) string {
	dir := b.TempDir()
	require.NoError(b, sample.Write(dir, workflow.GitFlow, time.Now()))
	return dir
}

// hugeRepository is the largest size that the readers are built for, or a part of it.
func hugeRepository(b *testing.B, divisor int) string {
	dir, size := b.TempDir(), sample.Largest
	size.Commits, size.Pulls = size.Commits/divisor, size.Pulls/divisor
	require.NoError(b, sample.Huge(size, time.Now()).Write(dir))
	return dir
}

// timed is a command's median time, in milliseconds.
func timed(t testing.TB, runs int, command func() *exec.Cmd) float64 {
	times := make([]float64, runs)
	for n := range times {
		next := command()
		began := time.Now()
		require.NoError(t, next.Run(), "%s", next)
		times[n] = milliseconds(time.Since(began))
	}
	return median(times)
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
