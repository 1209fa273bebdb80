package ghapp

import (
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bradleyfalzon/ghinstallation/v2"
	"github.com/google/go-github/v93/github"

	"github.com/branchwise/branchwise/internal/github/graphql"
)

// GitHub may refuse a token for its first few seconds; replacing it then would only start that again.
const tokenWarmUp = 6 * time.Second

// Installation calls GitHub with one installation's token.
type Installation struct {
	REST *github.Client
	HTTP *http.Client // for GraphQL

	app *App
	id  int64

	mu    sync.Mutex
	token *token
}

type token struct {
	*ghinstallation.Transport
	since  time.Time
	worked atomic.Bool
}

// Installation returns the client for an installation. It makes no request.
func (a *App) Installation(id int64) (*Installation, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if known := a.installations[id]; known != nil {
		return known, nil
	}
	installation := &Installation{app: a, id: id}
	installation.HTTP = withoutRedirects(installation)
	var err error
	if installation.REST, err = a.restClient(installation.HTTP); err != nil {
		return nil, err
	}
	a.installations[id] = installation
	return installation, nil
}

// GraphQL is the client for queries about one repository.
func (i *Installation) GraphQL(owner, name string) graphql.Repository {
	return graphql.Repository{Client: graphql.Client{HTTP: i.HTTP, URL: i.app.Host.GraphQL}, Owner: owner, Name: name}
}

// DropTokenFrom discards a token from before the given time, which may not
// cover repositories or permissions that were added since.
func (i *Installation) DropTokenFrom(before time.Time) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.token != nil && i.token.since.Before(before) {
		i.token = nil
	}
}

// HasWarmToken reports that a refusal cannot be put down to a new token.
func (i *Installation) HasWarmToken() bool { return i.currentToken().isWarm() }

func (t *token) isWarm() bool { return time.Since(t.since) > tokenWarmUp }

// RoundTrip adds the token, and drops one that GitHub no longer takes.
func (i *Installation) RoundTrip(request *http.Request) (*http.Response, error) {
	current := i.currentToken()
	response, err := current.RoundTrip(request)
	switch {
	case err != nil:
	case response.StatusCode < http.StatusBadRequest:
		current.worked.Store(true)
	case response.StatusCode == http.StatusUnauthorized && (current.worked.Load() || current.isWarm()):
		i.DropTokenFrom(current.since.Add(time.Nanosecond))
	}
	return response, err
}

func (i *Installation) currentToken() *token {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.token == nil {
		i.token = &token{Transport: ghinstallation.NewFromAppsTransport(i.app.signer(i.id), i.id), since: time.Now()}
	}
	return i.token
}
