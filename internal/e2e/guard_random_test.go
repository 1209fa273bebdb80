package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/db/dbtest"
	"github.com/branchwise/branchwise/internal/github/ghhost"
	"github.com/branchwise/branchwise/internal/sandbox"
	"github.com/branchwise/branchwise/internal/server"
)

var guardSeeds = flag.Int("guard.seeds", 2, "how many runs of random pull request events to try")

// randomTeam has an agent work on pull requests at random. Every branch starts at a commit that both bases have, so
// the base alone decides what a run must say.
type randomTeam struct {
	installed
	*rand.Rand
	start   string
	pulls   []*sandbox.Issue
	commits int
	work    string
	off     bool
	cutOff  *atomic.Bool // set to keep the running server from GitHub
}

func TestEveryOpenPullRequestComesToHaveTheRightRun(t *testing.T) {
	t.Parallel()
	for seed := range uint64(*guardSeeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			team := &randomTeam{Rand: rand.New(rand.NewPCG(seed, 21)), work: "develop"}
			team.world = newStoppedWorld(t, func(g *sandbox.Options, _ *server.Options) { g.Seed = seed })
			team.launch()
			team.installed = team.install()
			team.start = team.repo.Git().Resolve("main").ID
			team.repo.SetBranch(maintainer, "develop", team.commitOn(team.start, "chore: open the next version"))
			early := team.pull(agent, "copilot/early", team.start, "main")
			team.tick("confirm")
			team.Advance(time.Second)
			for range 3 {
				for range 30 {
					team.act()
				}
				team.SetDeliveryMode(sandbox.DeliveryMode{})
				team.anHourPasses()
				team.requireRightRuns()
			}
			assert.Zero(t, early.Check())
		})
	}
}

func (r *randomTeam) act() {
	modes := []sandbox.DeliveryMode{{}, {Drop: true}, {Fail: true}, {Twice: true, Delay: 30 * time.Millisecond}}
	r.SetDeliveryMode(modes[r.IntN(len(modes))])
	switch r.IntN(20) {
	case 0:
		r.work = map[string]string{"main": "develop", "develop": "main"}[r.work]
		r.command(map[string]string{"main": "/workflow github-flow", "develop": "/workflow gitflow"}[r.work] +
			"\n/workflow set work_branch " + r.work)
	case 1:
		r.off = !r.off
		r.command("/workflow set guard " + map[bool]string{true: "off", false: "report"}[r.off])
	case 2:
		r.installation.Suspend()
		r.changePullRequest()
		r.installation.Unsuspend()
	case 3, 4:
		r.killDuring([]string{"POST /graphql", checkRuns}[r.IntN(2)])
	default:
		r.changePullRequest()
	}
}

func (r *randomTeam) command(text string) {
	r.SetDeliveryMode(sandbox.DeliveryMode{})
	r.anHourPasses() // The end of a suspension may have gone unannounced.
	r.Advance(time.Second)
	r.say(text)
}

func (r *randomTeam) changePullRequest() {
	r.commits++
	subject, base := fmt.Sprint("feat: step ", r.commits), []string{"main", "develop"}[r.IntN(2)]
	if len(r.pulls) == 0 || r.IntN(5) == 0 {
		head := fmt.Sprint("copilot/", r.IntN(4)) // Some pull requests share a head.
		if r.repo.Git().Resolve(head) == nil {
			r.repo.SetBranch(agent, head, r.commitOn(r.start, subject))
		}
		r.pulls = append(r.pulls, r.repo.OpenPullRequest(agent, subject, head, base))
		return
	}
	pull := r.pulls[r.IntN(len(r.pulls))]
	switch head, action := pull.View().Head, r.IntN(5); {
	case !pull.IsOpen():
		pull.Reopen(agent)
	case action == 0:
		pull.Close(agent)
	case action == 1:
		r.repo.SetBranch(agent, head, r.commitOn(head, subject))
	case action == 2:
		r.repo.SetBranch(agent, head, r.commitOn(r.start, subject))
	default:
		pull.SetBase(agent, base)
	}
}

// launch starts a server with a way to GitHub of its own.
func (r *randomTeam) launch() {
	cutOff := new(atomic.Bool)
	way := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if cutOff.Load() {
			panic(http.ErrAbortHandler)
		}
		r.ServeHTTP(w, request)
	}))
	r.t.Cleanup(way.Close)
	moved := func(url string) string { return strings.Replace(url, r.Host().Web, way.URL, 1) }
	r.options.Host = ghhost.Host{Web: r.Host().Web, API: moved(r.Host().API), GraphQL: moved(r.Host().GraphQL)}
	r.cutOff = cutOff
	r.world.start()
}

// killDuring ends the server while GitHub serves a request, and starts another on the database as it was at that
// moment. PostgreSQL cannot be copied so, and keeps what the old server wrote while it stopped.
func (r *randomTeam) killDuring(request string) {
	struck, copied := make(chan struct{}), make(chan struct{})
	defer close(copied)
	r.BeforeNext(request, func() {
		close(struck)
		<-copied
	})
	r.SetDeliveryMode(sandbox.DeliveryMode{})
	r.changePullRequest()
	select {
	case <-struck:
	case <-time.After(100 * time.Millisecond): // That change needed no such request.
	}
	r.cutOff.Store(true)
	if r.store.IsSQLite() {
		path := dbtest.SQLite(r.t)
		require.NoError(r.t, db.Backup(r.t.Context(), r.options.DatabaseURL, path))
		r.options.DatabaseURL, r.store = path, dbtest.Open(r.t, path)
	}
	select {
	case copied <- struct{}{}:
	default:
	}
	r.stop()
	r.launch()
}

func (r *randomTeam) requireRightRuns() {
	for _, pull := range r.pulls {
		sharesAWrongBase := slices.ContainsFunc(r.pulls, func(other *sandbox.Issue) bool {
			return other.IsOpen() && other.View().Head == pull.View().Head && other.View().Base != r.work
		})
		switch run := pull.Check(); {
		case !pull.IsOpen():
		case r.off:
			require.Contains(r.t, []string{"", "neutral"}, run.Conclusion, "#%d", pull.Number)
		case sharesAWrongBase:
			require.Contains(r.t, run.Output.Summary, "--base "+r.work, "#%d", pull.Number)
			if r.work == "develop" { // A base other than the default branch may be only a warning.
				require.Equal(r.t, "failure", run.Conclusion, "#%d", pull.Number)
			}
		default:
			require.Equal(r.t, "success", run.Conclusion, "#%d: %s", pull.Number, run.Output)
		}
	}
}
