package scan

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/attention"
	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/operator/report"
	"github.com/branchwise/branchwise/internal/projectfile"
	"github.com/branchwise/branchwise/internal/sandbox"
	"github.com/branchwise/branchwise/internal/sandbox/gitdata"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
	"github.com/branchwise/branchwise/internal/server/rollout"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// world is the account acme on the stand-in.
type world struct {
	*sandbox.GitHub
	t       testing.TB
	scan    *Scan
	account Account
}

func newWorld(t testing.TB) *world {
	gh := sandbox.Start(sandbox.Options{})
	t.Cleanup(gh.Close)
	cache, err := OpenCache(t.TempDir(), "test")
	require.NoError(t, err)
	account := Account{Host: gh.Host(), Token: gh.UserToken("someone"), Owner: "acme", Cache: cache}
	return &world{gh, t, &Scan{Pack: detect.Default()}, account}
}

func (w *world) sample(name workflow.Name) *gitdata.Repo {
	b, err := sample.Of(name, time.Now())
	require.NoError(w.t, err)
	return w.open(b)
}

// tiny is a history that is quick to read, with a commit on each of the other branches.
func (w *world) tiny(branches ...string) *gitdata.Repo {
	b := sample.New("main", time.Now().Add(-sample.Day))
	b.Commit("main", "dev-1", "Start")
	for _, branch := range branches {
		b.Branch(branch, "main")
		b.Commit(branch, "dev-1", "Go on")
	}
	return w.open(b)
}

func (w *world) open(b *sample.Builder) *gitdata.Repo {
	return b.Repo()
}

func (w *world) add(count int, prefix string, git *gitdata.Repo) {
	for i := range count {
		w.AddRepo(fmt.Sprintf("acme/%s-%04d", prefix, i), git)
	}
}

func (w *world) run() []report.Entry {
	entries, err := w.scan.OfAccount(w.t.Context(), w.account)
	require.NoError(w.t, err)
	return entries
}

func (w *world) queries() sandbox.Requests { return w.Requests().Matching("POST /graphql") }

func (w *world) points() (points int) {
	for _, request := range w.Requests() {
		points += request.Points
	}
	return points
}

// intercept lets a test add to the stand-in's reply, or answer in its place by returning true.
func (w *world) intercept(handle func(http.ResponseWriter) bool) {
	target, err := url.Parse(w.account.Host.GraphQL)
	require.NoError(w.t, err)
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: target.Scheme, Host: target.Host})
	server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		if !handle(reply) {
			proxy.ServeHTTP(reply, request)
		}
	}))
	w.t.Cleanup(server.Close)
	w.account.Host.GraphQL = server.URL + target.Path
}

// limitPoints announces a personal token's hourly budget, which the stand-in keeps only for installations.
func (w *world) limitPoints(budget int) {
	reset := strconv.FormatInt(time.Now().Add(time.Hour).Unix(), 10)
	w.intercept(func(reply http.ResponseWriter) bool {
		reply.Header().Set("X-RateLimit-Remaining", strconv.Itoa(max(0, budget-w.points())))
		reply.Header().Set("X-RateLimit-Reset", reset)
		return false
	})
}

func states(entries []report.Entry) map[string]string {
	byName := map[string]string{}
	for _, e := range entries {
		byName[e.Repository] = e.Status + ": " + e.Note
	}
	return byName
}

func countRead(entries []report.Entry) (n int) {
	for _, e := range entries {
		if e.Status == Read {
			n++
		}
	}
	return n
}

func TestAnAccountIsReadWithWhatNeedsAttentionFirst(t *testing.T) {
	w := newWorld(t)
	tiny := w.tiny()
	w.AddRepo("acme/shop", w.sample(workflow.GitFlow))
	w.AddRepo("acme/api", w.sample(workflow.GitHubFlow)).Push("octocat", "main", "Add the answer", map[string]string{
		".github/vcs-config.yml": "vcs_config:\n  type: git\n  workflow: trunk-based\n",
	})
	w.AddRepo("acme/archive", tiny, sandbox.Archived)
	w.AddRepo("acme/fork", tiny, sandbox.Fork)
	w.AddRepo("acme/idle", tiny, sandbox.PushedAt(time.Now().AddDate(-2, 0, 0)))
	w.AddRepo("acme/empty", w.open(sample.New("main", time.Now())))
	w.AddRepo("acme/no-issues", tiny, sandbox.IssuesOff)
	w.AddRepo("acme/secret", tiny, sandbox.Private)
	w.AddRepo("acme/OLD-site", tiny)
	w.AddRepo("other/app", tiny)
	w.scan.Policy = rollout.Policy{Exclude: []string{"old-*"}}

	entries := w.run()
	require.Equal(t, map[string]string{
		"acme/shop": "read: ", "acme/api": "read: ", "acme/no-issues": "read: ", "acme/archive": "skipped: archived",
		"acme/fork": "skipped: fork", "acme/idle": "skipped: no push for a year", "acme/empty": "skipped: empty",
	}, states(entries))
	shop, api := entries[0], entries[1]
	require.Equal(t, w.Host().Web+"/acme/shop", shop.URL)
	require.Equal(t, "develop", shop.Conventions.WorkBranch)
	require.Equal(t, attention.WrongStart, shop.Attention.Reasons[0].Kind)
	require.Equal(t, workflow.TrunkBased, api.Answer.Workflow)
	require.Empty(t, w.Writes())

	w.scan.All = true
	require.Equal(t, 6, countRead(w.run()))
}

func TestAMistakeIsNamed(t *testing.T) {
	w := newWorld(t)
	fails := func(with string) {
		t.Helper()
		_, err := w.scan.OfAccount(t.Context(), w.account)
		require.ErrorContains(t, err, with)
	}
	fails("no such account")
	w.AddRepo("acme/secret", w.tiny(), sandbox.Private)
	fails("there is no repository of acme that the token can see")
	w.AddRepo("acme/app", w.tiny())
	w.scan.Policy.Include = []string{"web-*"}
	fails(`is left by the patterns (include: "web-*"`)
	w.RevokeToken(w.account.Token)
	fails("GitHub does not accept the token")
}

func TestPlainRepositoriesBeyondAHundredGetAGlanceAndNoRule(t *testing.T) {
	w := newWorld(t)
	w.add(fewestReads+4, "plain", w.tiny())
	w.AddRepo("acme/zebra", w.tiny("develop"), sandbox.PushedAt(time.Now().AddDate(0, -6, 0)))
	entries := w.run()
	require.Equal(t, fewestReads, countRead(entries))
	require.Equal(t, "read: ", states(entries)["acme/zebra"])
	last := fmt.Sprintf("acme/plain-%04d", fewestReads+3)
	require.Contains(t, entries,
		report.Entry{Repository: last, URL: w.Host().Web + "/" + last, Status: Glanced, Note: plainNote})
	require.Contains(t, Summary(entries)[1], "5 were only glanced at")
}

func TestALowBudgetEndsTheReadingAndTheNextScanGoesOn(t *testing.T) {
	w := newWorld(t)
	w.add(40, "app", w.tiny("develop"))
	unlimited := w.account
	w.limitPoints(reservedPoints + 30)
	entries := w.run()
	require.Less(t, w.points(), 30+readsAtOnce*20)
	require.Equal(t, "glanced: "+budgetNote, states(entries)["acme/app-0039"])
	require.Positive(t, countRead(entries))

	w.account = unlimited
	require.Equal(t, 40, countRead(w.run()))
}

func TestAnInterruptedScanReadsNothingTwice(t *testing.T) {
	w := newWorld(t)
	w.add(29, "app", w.tiny())
	pushed := w.AddRepo("acme/busy", w.tiny())
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var last Progress
	w.scan.Progress = func(p Progress) {
		if last = p; p.Stage == "Reading" && p.Done == 15 {
			interrupt()
		}
	}
	_, err := w.scan.OfAccount(ctx, w.account)
	require.ErrorIs(t, err, context.Canceled)
	before := last.Done

	entries := w.run()
	require.Equal(t, 30, countRead(entries))
	require.Equal(t, 30-before, last.Total)

	w.ClearLog()
	require.Equal(t, states(entries), states(w.run()))
	require.Len(t, w.queries(), 1, "only the list")

	pushed.Push("octocat", "main", "More", map[string]string{"a": "b"})
	w.run()
	require.Equal(t, 1, last.Total)

	files, _ := filepath.Glob(filepath.Join(w.account.Cache.dir, "*"))
	for _, file := range files {
		require.NoError(t, os.Truncate(file, 40))
	}
	require.Equal(t, 30, countRead(w.run()))
}

func TestOneRepositoryFailsAlone(t *testing.T) {
	w := newWorld(t)
	w.add(3, "app", w.tiny())
	doomed := w.AddRepo("acme/doomed", w.tiny())
	w.scan.Progress = func(p Progress) {
		if p.Stage == "Glancing" && p.Done == 0 {
			doomed.Delete()
			w.FailNext("POST /graphql", sandbox.LostReply, sandbox.ServerError, sandbox.GraphQLError)
		}
	}
	entries := w.run()
	require.Equal(t, 3, countRead(entries))
	require.Contains(t, states(entries)["acme/doomed"], "failed: no such repository")
}

func TestARepositoryWhoseContentsAreRefusedIsNotTakenForEmpty(t *testing.T) {
	w := newWorld(t)
	refused := func(path string) string {
		return `,"errors":[{"type":"FORBIDDEN","path":` + path + `,"message":"Resource not accessible"}]}`
	}
	var calls atomic.Int32
	w.intercept(func(reply http.ResponseWriter) bool {
		switch calls.Add(1) {
		case 1:
			fmt.Fprintf(reply, `{"data":{"f0":{"repositories":{"nodes":[{"nameWithOwner":"acme/app",`+
				`"pushedAt":%q,"defaultBranchRef":null}]}}}%s`, time.Now().Format(time.RFC3339),
				refused(`["f0","repositories","nodes",0,"defaultBranchRef"]`))
		case 2:
			fmt.Fprint(reply, `{"data":{"f0":{"defaultBranchRef":null}}`, refused(`["f0","defaultBranchRef"]`))
		default:
			fmt.Fprint(reply, `{"data":{"repository":{}}`, refused(`["repository","f0"]`))
		}
		return true
	})
	entry := w.run()[0]
	require.Equal(t, Failed, entry.Status)
	require.Contains(t, entry.Note, "Resource not accessible")
}

func TestARateLimitIsWaitedOut(t *testing.T) {
	w := newWorld(t)
	w.AddRepo("acme/app", w.tiny())
	var limitedAt atomic.Pointer[time.Time]
	w.intercept(func(reply http.ResponseWriter) bool {
		if !limitedAt.CompareAndSwap(nil, new(time.Now())) {
			return false
		}
		reply.Header().Set("Retry-After", "1")
		fmt.Fprint(reply, `{"errors":[{"type":"RATE_LIMITED","message":"API rate limit exceeded"}]}`)
		return true
	})
	var waits string
	w.scan.Progress = func(p Progress) { waits += p.Waiting }
	require.Equal(t, 1, countRead(w.run()))
	require.Contains(t, waits, "rate limit")
	require.GreaterOrEqual(t, w.queries()[0].At.Sub(*limitedAt.Load()), time.Second)
}

func TestAFolderOfClones(t *testing.T) {
	dir := t.TempDir()
	for path, name := range map[string]workflow.Name{
		"acme/shop.git": workflow.GitFlow, "api": workflow.GitHubFlow, "acme/old-site": workflow.TrunkBased,
	} {
		require.NoError(t, sample.Write(filepath.Join(dir, path), name, time.Now()))
	}
	require.NoError(t, os.MkdirAll(filepath.Join(dir, "broken", ".git"), 0o755))
	require.NoError(t, os.Mkdir(filepath.Join(dir, "notes"), 0o755))
	s := &Scan{Pack: detect.Default(), Policy: rollout.Policy{Exclude: []string{"acme/old-*"}}}

	entries, err := s.OfFolder(t.Context(), dir)
	require.NoError(t, err)
	require.Len(t, entries, 3)
	require.Equal(t, "acme/shop", entries[0].Repository)
	require.Equal(t, attention.WrongStart, entries[0].Attention.Reasons[0].Kind)
	require.Equal(t, workflow.GitHubFlow, entries[1].Workflow)
	require.Equal(t, Failed, entries[2].Status)
	require.NotContains(t, entries[2].Note, dir)

	_, err = s.OfFolder(t.Context(), filepath.Join(dir, "notes"))
	require.ErrorContains(t, err, "there is no repository in the folder")
}

func TestAClonesFindingsFollowWhatItHolds(t *testing.T) {
	origin, dir := filepath.Join(t.TempDir(), "shop"), t.TempDir()
	require.NoError(t, sample.Write(origin, workflow.GitFlow, time.Now()))
	git := func(args ...string) {
		command := exec.Command("git", append([]string{"-c", "user.name=A", "-c", "user.email=a@b.c"}, args...)...)
		command.Dir = dir
		out, err := command.CombinedOutput()
		require.NoError(t, err, string(out))
	}
	git("clone", origin, "answered")
	require.NoError(t, projectfile.Write(filepath.Join(dir, "answered"), vcsconfig.Path,
		[]byte("vcs_config:\n  workflow: gitflow\n  conventions: {work_branch: develop, hotfix_base: gone}\n")))
	git("-C", "answered", "add", ".")
	git("-C", "answered", "commit", "-m", "Add the answer")
	git("clone", "--bare", origin, "bare.git")
	git("-C", "answered", "push", "../bare.git", "main")
	git("clone", "--depth=1", "--no-single-branch", "file://"+filepath.ToSlash(origin), "shallow")
	git("clone", "--single-branch", origin, "single")

	entries, err := (&Scan{Pack: detect.Default()}).OfFolder(t.Context(), dir)
	require.NoError(t, err)
	require.Len(t, entries, 4)
	for _, e := range entries[:2] {
		require.Len(t, e.Attention.Reasons, 1, e.Repository)
		require.Equal(t, attention.OutdatedAnswer, e.Attention.Reasons[0].Kind)
	}
	for i, remedy := range []string{"git fetch --unshallow origin", "git remote set-branches origin"} {
		e := entries[2+i]
		require.Contains(t, e.Note, remedy)
		require.Equal(t, report.Entry{Repository: e.Repository, Status: Partial, Note: e.Note, Warnings: e.Warnings}, e)
	}
	require.Contains(t, Summary(entries)[1], "2 were only partly readable")
}

func TestAReleaseOutdatesAnAnswerThatNamesNumberedBases(t *testing.T) {
	w := newWorld(t)
	b := sample.New("1.x", time.Now().Add(-sample.Day))
	b.File(vcsconfig.Path, "vcs_config:\n  workflow: release-branches\n  conventions: {work_branch: 1.x}\n"+
		"  confirmed_at: 2020-01-01T00:00:00Z\n")
	b.Commit("1.x", "dev-1", "Start")
	b.Branch("2.x", "1.x")
	b.Commit("2.x", "dev-1", "Go on")
	b.Tag("v2.0.0", "2.x")
	w.AddRepo("acme/library", w.open(b))
	require.Contains(t, w.run()[0].Attention.Reasons[0].Sentence, "`2.x` has been released as `v2.0.0`")
}
