package scan

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/branchwise/branchwise/internal/github/failure"
	"github.com/branchwise/branchwise/internal/github/ghhost"
	"github.com/branchwise/branchwise/internal/github/pacing"
)

// reservedPoints are left for the reads under way, and for the token's other uses.
const reservedPoints = 500

// pacedClient sends queries with a person's token, within GitHub's limits. A scan has no queue, so it waits in place.
type pacedClient struct {
	token   string
	network ghhost.TokenClient
	minute  pacing.LocalMinute
	pacer   *pacing.Pacer
	waiting func(why string)
}

func newPacedClient(account Account, waiting func(why string)) *pacedClient {
	c := &pacedClient{token: account.Token, network: ghhost.NewTokenClient(20 * time.Second), waiting: waiting}
	c.network.Transport = cmp.Or(account.Network, c.network.Transport)
	c.minute.OnFull = func() { waiting("keeping within what GitHub allows in a minute") }
	c.pacer = pacing.NewLocal(&c.minute)
	return c
}

// client repeats a query that met a rate limit, a broken connection or a server error. Timeouts are the reader's.
func (c *pacedClient) client() *http.Client {
	return (&retryablehttp.Client{
		HTTPClient: &http.Client{Transport: c.pacer.Guard(0, c), CheckRedirect: c.network.CheckRedirect},
		RetryMax:   5, RetryWaitMin: 100 * time.Millisecond, RetryWaitMax: 2 * time.Second,
		Backoff: retryablehttp.DefaultBackoff, ErrorHandler: retryablehttp.PassthroughErrorHandler,
		CheckRetry: func(ctx context.Context, response *http.Response, err error) (bool, error) {
			if wait, limited := errors.AsType[*pacing.Wait](err); limited && ctx.Err() == nil {
				c.waiting("GitHub's rate limit lasts until " + wait.Until.Local().Format(time.TimeOnly))
				_ = pacing.SleepUntil(ctx, wait.Until)
			}
			if err != nil {
				return ctx.Err() == nil && failure.KindOf(err) != failure.Timeout, ctx.Err()
			}
			return response.StatusCode == http.StatusInternalServerError ||
				response.StatusCode == http.StatusServiceUnavailable, nil
		},
	}).StandardClient()
}

func (c *pacedClient) RoundTrip(request *http.Request) (*http.Response, error) {
	return c.network.As(c.token).Do(request)
}

// measureNetwork times the one request that costs nothing. If that fails, all of each query's time is counted.
func (c *pacedClient) measureNetwork(ctx context.Context, restURL string) {
	const mostCredible = 250 * time.Millisecond
	ctx, took := pacing.Timed(ctx)
	if _, _, err := c.network.Fetch(ctx, restURL+"/rate_limit", c.token); err == nil {
		c.minute.Network = min(took(), mostCredible)
	}
}

// budgetIsLow is never true on a host that announces no limit.
func (c *pacedClient) budgetIsLow() bool {
	return slices.ContainsFunc(c.pacer.Budgets(), func(b pacing.Budget) bool {
		return time.Now().Before(b.Reset) && b.Remaining < reservedPoints
	})
}
