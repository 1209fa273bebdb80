package configapi

import (
	"context"
	"encoding/json"
	"math"
	"net/http"
	"strconv"
	"time"

	"github.com/branchwise/branchwise/internal/github/failure"
	"github.com/branchwise/branchwise/internal/github/ghhost"
)

// gate asks GitHub whether a token can read a repository's files. It remembers no access, so that
// access ends the moment GitHub ends it. go-github's client would carry one caller's rate limit to the next.
type gate struct {
	host   ghhost.Host
	client ghhost.TokenClient
	tokens *tokenLimiter
}

func newGate(host ghhost.Host) *gate {
	return &gate{host: host, client: ghhost.NewTokenClient(10 * time.Second), tokens: newTokenLimiter()}
}

var githubFailed = &refusal{
	status:  http.StatusBadGateway,
	message: "GitHub could not be asked whether this token can read the repository. Try again.",
}

// repositoryID returns the id that the name has now: a name can pass to another repository.
func (g *gate) repositoryID(r *http.Request, token, owner, name string) (int64, *refusal) {
	if !ghhost.IsName(owner) || !ghhost.IsName(name) {
		return 0, notFound
	}
	ctx, path := r.Context(), "/repos/"+owner+"/"+name
	var body []byte
	refused := g.tokens.try(ctx, callerOf(r), token, func() (refused *refusal) {
		body, refused = g.get(ctx, path, token)
		return refused
	})
	repository := struct {
		ID      int64
		Private bool
	}{Private: true}
	switch {
	case refused != nil:
		return 0, refused
	case json.Unmarshal(body, &repository) != nil || repository.ID <= 0:
		return 0, githubFailed
	case repository.Private:
		refused = g.readCommits(ctx, owner+"/"+name, token)
	}
	return repository.ID, refused
}

// readCommits proves access to a repository's files. Seeing the repository takes only Metadata.
func (g *gate) readCommits(ctx context.Context, fullName, token string) *refusal {
	_, refused := g.get(ctx, "/repos/"+fullName+"/commits?per_page=1", token)
	return refused
}

func (g *gate) get(ctx context.Context, path, token string) ([]byte, *refusal) {
	response, body, err := g.client.Fetch(ctx, g.host.API+path, token)
	if err != nil {
		return nil, githubFailed
	}
	failed := failure.OfReply(&response, body)
	if failed == nil || failed.Status == http.StatusConflict { // 409: readable, and empty
		return body, nil
	}
	return nil, refusalFor(failed, notFound)
}

// refusalFor passes GitHub's failure on. unseen is for something that GitHub lacks, or hides.
func refusalFor(failed *failure.Error, unseen *refusal) *refusal {
	switch {
	case failed.Status == http.StatusUnauthorized:
		return tokenRefused
	case failed.Kind == failure.RateLimit:
		return &refusal{
			status: http.StatusServiceUnavailable, message: "GitHub is rate limiting this token. Try again later.",
			retryAfter: strconv.Itoa(int(math.Ceil(failed.Wait().Seconds()))),
		}
	case failed.Kind == failure.Gone, failed.Kind == failure.Refusal:
		return unseen
	}
	return githubFailed
}
