// Package sandbox is a stand-in for GitHub over real Git repositories. It serves the REST and
// GraphQL calls of one App, sends that App signed webhooks, and fails in the ways GitHub does.
//
//	gh := sandbox.Start(sandbox.Options{})
//	defer gh.Close()
//	gh.DeliverTo(server + "/api/github/webhooks")
//	repo := gh.AddRepo("acme/widgets", git)
//	repo.Grant("maintainer", sandbox.Write)
//	gh.Install("acme", repo)
//	// ... once the App has opened its issue:
//	err := repo.Issue(1).Tick("maintainer", "confirm")
//
// The Go methods are what people do on GitHub. They check no permission, so that a test can
// have anyone do anything. Everything is safe for concurrent use.
package sandbox

import (
	"cmp"
	"context"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"sync"
	"time"

	"github.com/branchwise/branchwise/internal/github/ghhost"
	"github.com/branchwise/branchwise/internal/sandbox/graph"
)

// Options configure a stand-in. The zero value behaves like github.com on a good day.
type Options struct {
	Seed         uint64      // for random faults and shuffled deliveries
	Permissions  Permissions // laid over those of app.yml
	Limits       Limits
	Senders      int           // deliveries under way at once; default 1, which keeps their order
	HangFor      time.Duration // how long a Timeout fault hangs; default 10 s
	Registration *Registration // nil: no App can be registered
}

// GitHub is the stand-in. It lays out its addresses like an Enterprise Server.
type GitHub struct {
	options Options
	routes  *http.ServeMux
	server  *httptest.Server
	closing context.Context
	close   context.CancelFunc
	senders sync.WaitGroup

	mu            sync.Mutex
	random        *rand.Rand
	lastID        int64
	advanced      time.Duration
	skew          time.Duration
	app           App
	pendingApps   map[string]pendingApp // by code
	accounts      map[string]*account   // by lower-case login
	reposByName   map[string]*Repo      // by lower-case full name, former names included
	reposByID     map[int64]*Repo
	installations []*Installation
	comments      map[int64]*comment
	tokens        map[string]*token
	outbox        outbox
	faults        faults
	requests      []Request
	violations    []string
}

// Start serves a stand-in on a free loopback port until Close.
func Start(options Options) *GitHub {
	options.Limits = options.Limits.withDefaults()
	options.HangFor = cmp.Or(options.HangFor, 10*time.Second)
	g := &GitHub{
		options:     options,
		random:      rand.New(rand.NewPCG(options.Seed, 0)),
		lastID:      1000,
		app:         defaultApp(options.Permissions),
		pendingApps: map[string]pendingApp{},
		accounts:    map[string]*account{},
		reposByName: map[string]*Repo{},
		reposByID:   map[int64]*Repo{},
		comments:    map[int64]*comment{},
		tokens:      map[string]*token{},
		faults:      faults{quirks: map[graph.Quirk]bool{}},
	}
	g.closing, g.close = context.WithCancel(context.Background())
	g.outbox.changed = sync.NewCond(&g.mu)
	g.routes = g.newRoutes()
	g.server = httptest.NewServer(g)
	for range cmp.Or(options.Senders, 1) {
		g.senders.Go(g.sendQueued)
	}
	return g
}

// Close stops serving and delivering.
func (g *GitHub) Close() {
	g.close()
	g.locked(g.outbox.changed.Broadcast)
	g.senders.Wait()
	g.server.Close()
}

// Host is where the stand-in listens. Host().Web alone is enough for GITHUB_SERVER_URL.
func (g *GitHub) Host() ghhost.Host {
	return ghhost.Host{Web: g.server.URL, API: g.server.URL + restPrefix, GraphQL: g.server.URL + graphQLPath}
}

// Advance moves the clock that stamps issues and expires deliveries, backwards if d is negative.
// JWTs, tokens and rate limits stay on real time, so the App need not move its own clock.
func (g *GitHub) Advance(d time.Duration) { g.locked(func() { g.advanced += d }) }

// SkewClock puts the stand-in's clock d ahead of this machine's, for the check of JWTs too.
func (g *GitHub) SkewClock(d time.Duration) { g.locked(func() { g.skew = d }) }

// Now is the stand-in's time.
func (g *GitHub) Now() time.Time { return read(g, g.now) }

// now has GitHub's resolution of one second, so that timestamps cannot order quick events.
func (g *GitHub) now() time.Time {
	return time.Now().Add(g.advanced + g.skew).UTC().Truncate(time.Second)
}

func (g *GitHub) nextID() int64 {
	g.lastID++
	return g.lastID
}

// Exported methods take the lock, through locked or read. Unexported ones expect it held.
func (g *GitHub) locked(do func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	do()
}

func read[T any](g *GitHub, get func() T) T {
	g.mu.Lock()
	defer g.mu.Unlock()
	return get()
}
