package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/riverqueue/river"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/db/dbtest"
	"github.com/branchwise/branchwise/internal/ghhistory"
	"github.com/branchwise/branchwise/internal/github/ghapp"
	"github.com/branchwise/branchwise/internal/operator/report"
	"github.com/branchwise/branchwise/internal/sandbox"
	"github.com/branchwise/branchwise/internal/sandbox/gitdata"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
	"github.com/branchwise/branchwise/internal/server"
	"github.com/branchwise/branchwise/internal/server/job"
	"github.com/branchwise/branchwise/internal/server/queue"
	"github.com/branchwise/branchwise/internal/server/worker"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/webhook"
	"github.com/branchwise/branchwise/internal/workflow"
)

const (
	maintainer = "maintainer"
	// patience only bounds a failing test; nothing is asserted about time.
	patience = 6 * time.Minute
)

var (
	scratch   string
	histories sync.Map // of workflow.Name to func() (*gitdata.Repo, error)
)

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "24") // these tests mostly wait, so the core count is too low a default
	debug.SetGCPercent(400)
	var err error
	if scratch, err = os.MkdirTemp("", "branchwise-e2e"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	// The tests' databases sync every commit, which costs nothing in memory. A container's /dev/shm may be too small.
	var memory syscall.Statfs_t
	if os.Getenv("TMPDIR") == "" && syscall.Statfs("/dev/shm", &memory) == nil &&
		memory.Bavail*uint64(memory.Bsize) > 1<<30 {
		_ = os.Setenv("TMPDIR", "/dev/shm")
	}
	m.Run()
}

// history is a real Git repository that follows a workflow, shared by all tests.
func history(t testing.TB, name workflow.Name) *gitdata.Repo {
	build, _ := histories.LoadOrStore(name, sync.OnceValues(func() (*gitdata.Repo, error) {
		dir := filepath.Join(scratch, string(name))
		if err := sample.Write(dir, name, time.Now()); err != nil {
			return nil, err
		}
		return gitdata.Open(dir)
	}))
	repo, err := build.(func() (*gitdata.Repo, error))()
	require.NoError(t, err)
	return repo
}

func built(t testing.TB, builder *sample.Builder) *gitdata.Repo {
	dir := t.TempDir()
	require.NoError(t, builder.Write(dir))
	repo, err := gitdata.Open(dir)
	require.NoError(t, err)
	return repo
}

// world is a GitHub, a database, and a server that can be stopped and started.
type world struct {
	*sandbox.GitHub
	t        testing.TB
	options  server.Options
	store    *db.Store
	url      string
	log      *lockedBuffer
	patience time.Duration
	running  atomic.Pointer[server.Server]
}

type setting func(*sandbox.Options, *server.Options)

// newWorld runs the server with GitHub's waits cut short.
func newWorld(t *testing.T, settings ...setting) *world {
	t.Parallel()
	w := newStoppedWorld(t, settings...)
	w.start()
	w.settle()
	return w
}

func newStoppedWorld(t testing.TB, settings ...setting) *world {
	w := &world{t: t, log: &lockedBuffer{}, patience: patience}
	w.options = server.Options{
		DatabaseURL: dbtest.URL(t),
		Log:         slog.New(slog.NewTextHandler(w.log, nil)),
		WriteGap:    time.Millisecond,
		Timing: worker.Timing{
			ListLag: 3 * time.Second, ReadingLasts: time.Minute, RankFor: time.Hour,
			FirstRetry: 200 * time.Millisecond, RedeliverEvery: time.Hour, ReconcileEvery: time.Hour,
		},
	}
	github := sandbox.Options{Limits: sandbox.NoLimits, HangFor: 200 * time.Millisecond}
	for _, set := range settings {
		set(&github, &w.options)
	}
	w.GitHub = sandbox.Start(github)
	app := w.App()
	w.options.Host = w.Host()
	w.options.Credentials = ghapp.Credentials{
		AppID: app.ID, PrivateKey: app.PrivateKey, WebhookSecret: app.WebhookSecret,
	}
	w.store = dbtest.Open(t, w.options.DatabaseURL)

	proxy := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		if live := w.running.Load(); live != nil {
			live.ServeHTTP(rw, r)
			return
		}
		rw.WriteHeader(http.StatusBadGateway)
	}))
	w.url = proxy.URL
	w.DeliverTo(w.url + webhook.Path)
	t.Cleanup(func() {
		w.stop()
		w.Close()
		proxy.Close()
		if t.Failed() {
			requests := w.Requests()
			t.Logf("server log:\n%s\nlast requests:\n%s", w.log.tail(), requests[max(0, len(requests)-60):])
		}
	})
	return w
}

func (w *world) start() {
	live, err := server.Start(w.t.Context(), w.options)
	require.NoError(w.t, err)
	w.running.Store(live)
}

func (w *world) stop() {
	if live := w.running.Swap(nil); live != nil {
		require.NoError(w.t, live.Close())
	}
}

// restart also stands for an hour passing, as both reconcile everything.
func (w *world) restart() {
	w.stop()
	w.start()
	w.settle()
}

// anHourPasses runs the hourly look, with no restart.
func (w *world) anHourPasses() {
	w.settle()
	client, err := river.NewClient(w.store.QueueDriver(), &river.Config{})
	require.NoError(w.t, err)
	_, err = client.Insert(w.t.Context(), job.Reconcile{}, nil)
	require.NoError(w.t, err)
	w.settle()
}

func (w *world) await(what string, done func() bool) {
	w.t.Helper()
	// A long wait asks less often, or the asking would take the cores from the server.
	for began := time.Now(); !done(); time.Sleep(max(15*time.Millisecond, time.Since(began)/100)) {
		require.Less(w.t, time.Since(began), w.patience, "gave up waiting for %s", what)
	}
}

// settle waits until every delivery is answered and every job is done.
func (w *world) settle() {
	w.t.Helper()
	w.await("the queue to empty", w.isQuiet)
}

func (w *world) isQuiet() bool {
	w.Flush()
	sent := len(w.Attempts())
	jobs, err := queue.Backlog(w.t.Context(), w.store)
	require.NoError(w.t, err)
	w.Flush()
	return jobs == 0 && sent == len(w.Attempts())
}

func (w *world) addRepo(fullName string, name workflow.Name, options ...sandbox.RepoOption) *sandbox.Repo {
	return w.addHistory(fullName, history(w.t, name), options...)
}

func (w *world) addHistory(fullName string, git *gitdata.Repo, options ...sandbox.RepoOption) *sandbox.Repo {
	repo := w.AddRepo(fullName, git, options...)
	repo.Grant(maintainer, sandbox.Write)
	return repo
}

// installed is the usual start: one GitFlow repository with its issue open.
type installed struct {
	*world
	installation *sandbox.Installation
	repo         *sandbox.Repo
	issue        *sandbox.Issue
}

func newInstalled(t *testing.T, settings ...setting) installed {
	return newWorld(t, settings...).install()
}

func (w *world) install() installed {
	repo := w.addRepo("acme/widgets", workflow.GitFlow)
	installation := w.Install("acme", repo)
	w.settle()
	w.ClearLog()
	return installed{w, installation, repo, w.onlyIssue(repo)}
}

func (w *world) onlyIssue(repo *sandbox.Repo) *sandbox.Issue {
	w.t.Helper()
	issues := repo.BotIssues()
	require.Len(w.t, issues, 1, repo.FullName())
	return issues[0]
}

// tick ticks each option in turn, waiting for the bot in between.
func (i installed) tick(options ...string) {
	i.t.Helper()
	for _, option := range options {
		require.NoError(i.t, i.issue.Tick(maintainer, option))
		i.settle()
	}
}

func (i installed) say(text string) {
	i.t.Helper()
	i.issue.Comment(maintainer, text)
	i.settle()
}

// answer is the workflow that the API serves, or "".
func (i installed) answer() workflow.Name { return i.config(i.repo).Workflow }

func (w *world) config(repo *sandbox.Repo) vcsconfig.Config {
	w.t.Helper()
	config, _ := w.fetchConfig(repo.FullName(), w.UserToken(maintainer))
	return config
}

func (w *world) fetchConfig(fullName, token string) (vcsconfig.Config, int) {
	w.t.Helper()
	request, err := http.NewRequest(http.MethodGet, fmt.Sprintf("%s/api/v1/repos/%s/config", w.url, fullName), nil)
	require.NoError(w.t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	require.NoError(w.t, err)
	defer response.Body.Close()
	var document vcsconfig.Document
	if response.StatusCode == http.StatusOK {
		require.NoError(w.t, json.NewDecoder(response.Body).Decode(&document))
	}
	return document.Config, response.StatusCode
}

func (w *world) report() map[string]report.Row {
	rows, err := report.Rows(w.t.Context(), w.store, "", w.Host().Web)
	require.NoError(w.t, err)
	byName := map[string]report.Row{}
	for _, row := range rows {
		byName[row.Repository] = row
	}
	return byName
}

// age moves stored times into the past, as if that long had gone by.
func (w *world) age(by time.Duration, table string, columns ...string) {
	for _, column := range columns {
		_, err := w.store.SQL.Exec(fmt.Sprintf("UPDATE %s SET %s = %[2]s - %d WHERE %[2]s > 0", table, column,
			by.Milliseconds()))
		require.NoError(w.t, err)
	}
}

type lockedBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

func (b *lockedBuffer) tail() string {
	text := b.String()
	return text[max(0, len(text)-5000):]
}

// intercepted puts a proxy before the sandbox's APIs. answer reports whether it answered.
func intercepted(t *testing.T, answer func(http.ResponseWriter, *http.Request) bool) *world {
	t.Parallel()
	w := newStoppedWorld(t)
	target, err := url.Parse(w.Host().Web)
	require.NoError(t, err)
	forward := httputil.NewSingleHostReverseProxy(target)
	proxy := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		if !answer(rw, r) {
			forward.ServeHTTP(rw, r)
		}
	}))
	t.Cleanup(proxy.Close)
	for _, address := range []*string{&w.options.Host.API, &w.options.Host.GraphQL} {
		*address = strings.Replace(*address, w.Host().Web, proxy.URL, 1)
	}
	w.start()
	w.settle()
	return w
}

func (w *world) sendInOrder(held []*sandbox.Delivery) {
	for _, delivery := range held {
		delivery.Send()
		w.settle()
	}
}

func unreadable(broken func(name string) bool) setting {
	return func(_ *sandbox.Options, s *server.Options) {
		s.ReadHistory = func(
			ctx context.Context, client *http.Client, graphQL, owner, name string,
		) (*snapshot.Snapshot, error) {
			if broken(name) {
				return nil, errors.New("GitHub timed out")
			}
			return ghhistory.Read(ctx, client, graphQL, owner, name)
		}
	}
}
