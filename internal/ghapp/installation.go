package ghapp

import (
	"net/http"
	"sync"
	"time"

	"github.com/bradleyfalzon/ghinstallation/v2"
	"github.com/google/go-github/v93/github"
)

// GitHub may refuse a token for its first few seconds; replacing it then would only start that again.
const tokenWarmUp = 6 * time.Second

// Installation calls GitHub with one installation's token.
type Installation struct {
	REST *github.Client
	HTTP *http.Client // for GraphQL

	app *App
	id  int64

	mu        sync.Mutex
	tokens    *ghinstallation.Transport
	renewedAt time.Time
}

// Installation returns the client for an installation. It makes no request.
func (a *App) Installation(id int64) (*Installation, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if known := a.installations[id]; known != nil {
		return known, nil
	}
	installation := &Installation{app: a, id: id}
	installation.RenewToken()
	installation.HTTP = withoutRedirects(installation)
	var err error
	if installation.REST, err = a.restClient(installation.HTTP); err != nil {
		return nil, err
	}
	a.installations[id] = installation
	return installation, nil
}

// RenewToken drops the token, which may predate a change of repositories or permissions.
func (i *Installation) RenewToken() {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.tokens = ghinstallation.NewFromAppsTransport(i.app.signer(i.id), i.id)
	i.renewedAt = time.Now()
}

// RoundTrip adds the token, and drops one that GitHub no longer takes.
func (i *Installation) RoundTrip(request *http.Request) (*http.Response, error) {
	i.mu.Lock()
	tokens, warm := i.tokens, time.Since(i.renewedAt) > tokenWarmUp
	i.mu.Unlock()
	response, err := tokens.RoundTrip(request)
	if err == nil && response.StatusCode == http.StatusUnauthorized && warm {
		i.RenewToken()
	}
	return response, err
}
