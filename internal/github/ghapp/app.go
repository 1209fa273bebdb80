// Package ghapp authenticates as the GitHub App and as its installations.
package ghapp

import (
	"context"
	"crypto/rsa"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/bradleyfalzon/ghinstallation/v2"
	"github.com/golang-jwt/jwt/v4"
	"github.com/google/go-github/v93/github"

	"github.com/branchwise/branchwise/internal/github/ghhost"
)

// Credentials are what GitHub issued when the App was registered.
type Credentials struct {
	AppID         int64
	PrivateKey    []byte // PEM
	WebhookSecret string
}

// Guard wraps the transport of one installation, or of the App itself, whose id is 0.
type Guard func(installationID int64, next http.RoundTripper) http.RoundTripper

// App is the GitHub App on one host.
type App struct {
	Host ghhost.Host

	id      int64
	key     *rsa.PrivateKey
	guards  []Guard
	network *http.Transport
	client  *github.Client
	login   atomic.Pointer[string]

	mu            sync.Mutex
	installations map[int64]*Installation
}

// New checks the credentials' form. It makes no request.
func New(credentials Credentials, host ghhost.Host, guards ...Guard) (*App, error) {
	if credentials.AppID <= 0 {
		return nil, errors.New("APP_ID is missing: it is the number on the App's settings page")
	}
	key, err := jwt.ParseRSAPrivateKeyFromPEM(credentials.PrivateKey)
	if err != nil {
		return nil, errors.New("the private key is not an RSA key in PEM form: use the .pem file from the App's " +
			"settings page")
	}
	app := &App{
		Host: host, id: credentials.AppID, key: key, guards: guards,
		network: newNetwork(), installations: map[int64]*Installation{},
	}
	app.client, err = app.restClient(withoutRedirects(app.signer(0)))
	return app, err
}

// ID is the App's id.
func (a *App) ID() int64 { return a.id }

// Client calls GitHub as the App itself.
func (a *App) Client() *github.Client { return a.client }

// Close drops idle connections.
func (a *App) Close() { a.network.CloseIdleConnections() }

// Login is the name that the App's issues and edits carry: "<slug>[bot]".
func (a *App) Login(ctx context.Context) (string, error) {
	if known := a.login.Load(); known != nil {
		return *known, nil
	}
	self, _, err := a.client.Apps.Get(ctx, "")
	if err != nil {
		return "", fmt.Errorf("ask GitHub for the App's name: %w", err)
	}
	login := self.GetSlug() + "[bot]"
	a.login.Store(&login)
	return login, nil
}

// ForgetLogin makes the next Login ask again, as an App can be renamed.
func (a *App) ForgetLogin() { a.login.Store(nil) }

// signer makes a new transport each time: ghinstallation writes to it when it
// renews a token, so installations cannot share one.
func (a *App) signer(installationID int64) *ghinstallation.AppsTransport {
	signer := ghinstallation.NewAppsTransportFromPrivateKey(a.wire(installationID), a.id, a.key)
	signer.BaseURL = a.Host.API
	return signer
}

func (a *App) wire(installationID int64) http.RoundTripper {
	var transport http.RoundTripper = timeLimited{a.network}
	for _, guard := range a.guards {
		transport = guard(installationID, transport)
	}
	return withRetries(transport)
}

func (a *App) restClient(client *http.Client) (*github.Client, error) {
	base := strings.TrimSuffix(a.Host.API, "/") + "/"
	return github.NewClient(github.WithHTTPClient(client), github.WithURLs(&base, &base),
		github.WithUserAgent("Branchwise"), github.WithDisableRateLimitCheck())
}
