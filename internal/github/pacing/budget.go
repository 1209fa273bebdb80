package pacing

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/branchwise/branchwise/internal/github/failure"
	"github.com/branchwise/branchwise/internal/github/ghapp"
)

// Background work stops when this share of an hourly budget is left.
const reserveShare = 0.2

// Budget is what GitHub last said of one of an installation's hourly limits.
type Budget struct {
	InstallationID   int64
	Resource         string // core or graphql
	Limit, Remaining int
	Reset            time.Time
}

type budgetKey struct {
	installationID int64
	resource       string
}

// Budgets lists the limits that this server has heard of.
func (p *Pacer) Budgets() []Budget {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Collect(maps.Values(p.budgets))
}

func (g *guard) noteBudget(response *http.Response) {
	if budget, known := budgetIn(response); known {
		budget.InstallationID, budget.Resource = g.installationID, resourceOf(response.Request)
		g.mu.Lock()
		defer g.mu.Unlock()
		// Replies arrive in any order, so the lowest figure of the hour stands.
		key := budgetKey{g.installationID, budget.Resource}
		if last := g.budgets[key]; budget.Remaining < last.Remaining || time.Now().After(last.Reset) {
			g.budgets[key] = budget
		}
	}
}

// keepReserve holds back a request that the budget, or background work's share of it, doesn't cover.
func (g *guard) keepReserve(request *http.Request) error {
	g.mu.Lock()
	budget := g.budgets[budgetKey{g.installationID, resourceOf(request)}]
	g.mu.Unlock()
	switch {
	case time.Now().After(budget.Reset):
		return nil
	case budget.Remaining == 0:
		return &Wait{Until: budget.Reset, Reason: rateLimited}
	case isBackground(request.Context()) && float64(budget.Remaining) < reserveShare*float64(budget.Limit):
		return &Wait{Until: budget.Reset, Reason: "the rest of this hour's API budget is kept for people"}
	}
	return nil
}

func resourceOf(request *http.Request) string {
	if ghapp.IsGraphQL(request) {
		return "graphql"
	}
	return "core"
}

func budgetIn(response *http.Response) (Budget, bool) {
	remaining, err := strconv.Atoi(response.Header.Get("X-Ratelimit-Remaining"))
	limit, _ := strconv.Atoi(response.Header.Get("X-Ratelimit-Limit"))
	untilReset, known := failure.UntilReset(response.Header)
	budget := Budget{Limit: cmp.Or(limit, remaining), Remaining: remaining, Reset: time.Now().Add(untilReset)}
	return budget, known && err == nil
}
