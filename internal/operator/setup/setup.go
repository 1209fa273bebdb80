// Package setup registers the App through GitHub's manifest flow and keeps its credentials.
package setup

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/google/go-github/v93/github"

	"github.com/branchwise/branchwise/internal/github/ghapp"
	"github.com/branchwise/branchwise/internal/github/ghhost"
)

// Options configure the set-up.
type Options struct {
	Host            ghhost.Host
	PublicURL       string // may be empty: the page asks for it
	Port            int    // the one that the server listens on
	CredentialsPath string
	Timeout         time.Duration // for GitHub's answers; default 30 s
	// Terminal gets the links. It is apart from the log, since whoever has the first can register the App.
	Terminal io.Writer
	// Activate takes the server live, once the credentials are saved.
	Activate func(credentials ghapp.Credentials, publicURL string) error
}

// Setup takes a server from no App to a live one. It serves / and /setup, and only the link's holder gets past /.
type Setup struct {
	options Options
	secret  secret
	routes  *http.ServeMux

	// callbacks is read-locked by each callback that is under way.
	callbacks sync.RWMutex

	mu  sync.Mutex
	app *Registration // set once it is saved
	// exchanged holds what GitHub gave for each code, so that a reload can retry a save that failed.
	exchanged map[string]Registration
	live      bool
	publicURL string // the one that it went live with
}

// Start takes a saved App live, or else prints the link with which to register one.
// It fails if credentials could not be saved.
func Start(ctx context.Context, options Options) (*Setup, error) {
	s := &Setup{options: options, exchanged: map[string]Registration{}}
	s.routes = s.newRoutes()
	switch saved, err := Load(options.CredentialsPath); {
	case err == nil:
		s.app, s.secret = &saved, saved.SetupSecret
		return s, s.goLive(ctx, options.PublicURL)
	case !errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("the App's credentials cannot be saved or read: %w", err)
	}
	var err error
	if s.secret, err = pendingSecret(options.CredentialsPath); err != nil {
		return nil, fmt.Errorf("the App's credentials cannot be saved to %s: %w", options.CredentialsPath, err)
	}
	base := cmp.Or(strings.TrimRight(options.PublicURL, "/"), fmt.Sprint("http://localhost:", options.Port))
	fmt.Fprintf(options.Terminal, "Branchwise has no GitHub App yet. To register one, open this link:\n\n"+
		"  %s/setup?key=%s\n\n", base, s.secret.key())
	return s, nil
}

// Finish waits until no callback is under way. GitHub hands over an App's key only once, so the program
// must not end while it is fetching one.
func (s *Setup) Finish() {
	if !s.callbacks.TryLock() {
		fmt.Fprintln(s.options.Terminal, "Waiting for GitHub to hand over the new App's key, so that it is not lost.")
		s.callbacks.Lock()
	}
	s.callbacks.Unlock()
}

// errUnknownCode is GitHub's answer to a code that is spent, or over an hour old.
var errUnknownCode = errors.New("GitHub answered 404 Not Found")

// exchange trades the code that GitHub sent back for the App's credentials. A code works once.
func (s *Setup) exchange(ctx context.Context, code, publicURL string) (Registration, error) {
	if known, ok := s.exchanged[code]; ok {
		return known, nil
	}
	base := s.options.Host.API + "/"
	client, err := github.NewClient(github.WithURLs(&base, &base))
	if err != nil {
		return Registration{}, err
	}
	app, response, err := client.Apps.CompleteAppManifest(ctx, url.PathEscape(code))
	switch {
	case response == nil, errors.Is(err, context.DeadlineExceeded):
		return Registration{}, inPlainWords(err)
	case response.StatusCode == http.StatusNotFound:
		return Registration{}, errUnknownCode
	case response.StatusCode >= http.StatusMultipleChoices:
		return Registration{}, fmt.Errorf("GitHub answered %s", response.Status)
	}
	registered := Registration{
		AppID: app.GetID(), PrivateKey: app.GetPEM(), URL: app.GetHTMLURL(),
		WebhookSecret: cmp.Or(app.GetWebhookSecret(), rand.Text()), SecretUnsent: app.GetWebhookSecret() == "",
		PublicURL: publicURL, SetupSecret: s.secret,
	}
	if _, err := ghapp.New(registered.Credentials(), s.options.Host); err != nil {
		return Registration{}, errors.New("GitHub's reply lacks the App's id or its private key")
	}
	s.exchanged[code] = registered
	return registered, nil
}

// keep saves an App. The first is the server's. Another tab may have registered a second, which must
// neither replace it nor be lost.
func (s *Setup) keep(registered Registration) error {
	path := s.options.CredentialsPath
	if saved, err := Load(path); s.app == nil && err == nil { // Another process shares the file.
		s.app = &saved
	}
	switch {
	case s.app == nil:
		if err := registered.save(path); err != nil {
			return err
		}
		s.app = &registered
		_ = os.Remove(path + pendingSuffix) // The credentials file holds the secret now.
	case s.app.AppID != registered.AppID:
		return registered.save(fmt.Sprint(path, spareSuffix, registered.AppID))
	}
	return nil
}

// goLive can be repeated after a failure or a restart. With no publicURL it uses the one that was typed.
func (s *Setup) goLive(ctx context.Context, publicURL string) error {
	if s.live {
		return nil
	}
	if s.app.SecretUnsent {
		if err := s.sendWebhookSecret(ctx); err != nil {
			return fmt.Errorf("give the webhook a secret: %w", err)
		}
	}
	s.publicURL = cmp.Or(publicURL, s.app.PublicURL)
	if err := s.options.Activate(s.app.Credentials(), s.publicURL); err != nil {
		return err
	}
	s.live = true
	if link := s.app.InstallURL(); link != "" {
		fmt.Fprintf(s.options.Terminal, "Branchwise is live. To choose its repositories, open:\n\n  %s\n\n", link)
	}
	return nil
}

func (s *Setup) sendWebhookSecret(ctx context.Context) error {
	app, err := ghapp.New(s.app.Credentials(), s.options.Host)
	if err != nil {
		return err
	}
	defer app.Close()
	hook := github.HookConfig{Secret: &s.app.WebhookSecret}
	if _, _, err := app.Client().Apps.UpdateHookConfig(ctx, hook); err != nil {
		return inPlainWords(err)
	}
	s.app.SecretUnsent = false
	return s.app.save(s.options.CredentialsPath)
}

func inPlainWords(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("GitHub did not answer in time")
	}
	return err
}
