package pacing

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"time"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/github/failure"
	"github.com/branchwise/branchwise/internal/github/ghapp"
)

const (
	firstPause   = failure.DefaultWait
	longestPause = time.Hour
	pauseMargin  = 100 * time.Millisecond
	rateLimited  = "GitHub's rate limit"
)

func (g *guard) checkPause(ctx context.Context) (err error) {
	var pause db.Pause
	if g.store != nil {
		pause, err = db.Optional(g.store.Pause(ctx, g.installationID))
	}
	if ends := max(pause.EndsAt, g.pauseHere(0)); err == nil && ends > db.Now() {
		return &Wait{Until: ends.Time(), Reason: rateLimited}
	}
	return err
}

// pauseHere holds this process's requests back, even if a busy or full database has yet to record the pause.
func (g *guard) pauseHere(extendTo db.Time) db.Time {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.pauses[g.installationID] = max(g.pauses[g.installationID], extendTo)
	return g.pauses[g.installationID]
}

// obeyLimit turns a rate-limited reply into a pause of the installation.
func (g *guard) obeyLimit(request *http.Request, response *http.Response) error {
	limit := rateLimitIn(request, response)
	if limit == nil {
		return nil
	}
	ctx, now := context.WithoutCancel(request.Context()), db.Now()
	length := limit.RetryAfter
	if length > 0 {
		length += pauseMargin
	}
	if g.pauseHere(now.Add(cmp.Or(length, firstPause))); g.store == nil {
		return g.checkPause(ctx)
	}
	last, err := db.Optional(g.store.Pause(ctx, g.installationID))
	if err != nil {
		return err
	}
	if length == 0 {
		length = firstPause
		if last.EndsAt <= now && last.EndsAt.Add(firstPause) > now {
			length = min(max(firstPause, 2*last.EndsAt.Time().Sub(last.BeganAt.Time())), longestPause)
		}
	}
	if err := g.store.ExtendPause(ctx, g.installationID, now, now.Add(length)); err != nil {
		return err
	}
	return &Wait{Until: now.Add(length).Time(), Reason: rateLimited}
}

// rateLimitIn finds a rate limit in a reply, and leaves the reply to be read again.
func rateLimitIn(request *http.Request, response *http.Response) *failure.Error {
	if response.StatusCode < http.StatusBadRequest && !ghapp.IsGraphQL(request) {
		return nil
	}
	body, err := io.ReadAll(response.Body)
	response.Body.Close()
	response.Body = io.NopCloser(io.MultiReader(bytes.NewReader(body), failingReader{cmp.Or(err, io.EOF)}))
	failed := failure.OfReply(response, body)
	if ghapp.IsGraphQL(request) && bytes.Contains(body, []byte(`"errors"`)) {
		_, failed = failure.OfGraphQL(response, body)
	}
	if failed == nil || failed.Kind != failure.RateLimit {
		return nil
	}
	return failed
}

// failingReader hands on the error that ended a body.
type failingReader struct{ err error }

func (r failingReader) Read([]byte) (int, error) { return 0, r.err }
