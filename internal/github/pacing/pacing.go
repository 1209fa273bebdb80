// Package pacing keeps each installation within GitHub's limits. In the server, what it
// knows is in the database, so replicas and restarts respect it too.
package pacing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/github/ghapp"
)

// Wait is the error of work that has not failed but must wait. A request that
// returns it had no effect on GitHub.
type Wait struct {
	Until  time.Time
	Reason string
}

func (w *Wait) Error() string {
	return fmt.Sprintf("waiting until %s: %s", w.Until.UTC().Format(time.TimeOnly), w.Reason)
}

type backgroundKey struct{}

// Background marks work that nobody is waiting for. It leaves part of every budget to people.
func Background(ctx context.Context) context.Context {
	return context.WithValue(ctx, backgroundKey{}, true)
}

func isBackground(ctx context.Context) bool { return ctx.Value(backgroundKey{}) != nil }

// Pacer guards the requests of all installations.
type Pacer struct {
	store  *db.Store // nil in a local one
	minute minute
	second time.Duration

	mu      sync.Mutex
	budgets map[budgetKey]Budget
	pauses  map[int64]db.Time
}

// New returns a Pacer. second is the gap between writes, and the unit of GraphQL time: against a
// stand-in it can be less than a real second.
func New(store *db.Store, second time.Duration) *Pacer {
	return &Pacer{
		store: store, minute: sharedMinute{store, second}, second: second,
		budgets: map[budgetKey]Budget{}, pauses: map[int64]db.Time{},
	}
}

// Guard is a ghapp.Guard.
func (p *Pacer) Guard(installationID int64, next http.RoundTripper) http.RoundTripper {
	return &guard{Pacer: p, installationID: installationID, next: next}
}

type guard struct {
	*Pacer
	installationID int64
	next           http.RoundTripper
}

func (g *guard) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	err := cmp.Or(g.keepReserve(request), g.checkPause(ctx))
	switch {
	case err != nil:
	case ghapp.IsWrite(request) && isAboutChecks(request.URL.Path):
		err = cmp.Or(g.awaitGapForCheck(ctx), g.checkPause(ctx))
	case ghapp.IsWrite(request):
		err = cmp.Or(g.awaitTurnToWrite(ctx), g.checkPause(ctx)) // a pause may have begun meanwhile
	case ghapp.IsGraphQL(request):
		var end func(time.Duration)
		if end, err = g.awaitTurnToQuery(ctx); err == nil {
			timed, took := Timed(ctx)
			defer func() { end(took()) }()
			request, err = request.WithContext(timed), g.checkPause(ctx)
		}
	}
	if err != nil {
		return nil, err
	}
	response, err := g.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	g.noteBudget(response)
	if err := g.obeyLimit(request, response); err != nil {
		response.Body.Close()
		return nil, err
	}
	return response, nil
}

func isAboutChecks(path string) bool {
	return strings.HasSuffix(path, "/check-runs") || strings.HasSuffix(path, "/check-suites/preferences")
}

// IsWait reports whether an error is a Wait.
func IsWait(err error) bool {
	_, waiting := errors.AsType[*Wait](err)
	return waiting
}
