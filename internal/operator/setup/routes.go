package setup

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const maxForm = 1 << 13

func (s *Setup) newRoutes() *http.ServeMux {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", s.home)
	routes.Handle("GET /setup", s.withKey(s.currentStep))
	routes.HandleFunc("GET /setup/{$}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Location", "../setup?"+r.URL.RawQuery)
		w.WriteHeader(http.StatusSeeOther)
	})
	routes.Handle("POST /setup", s.withKey(s.submit))
	routes.Handle("GET /setup/webhook-url", s.withKey(s.previewWebhookURL))
	routes.HandleFunc("GET /setup/callback", s.callback)
	return routes
}

func (s *Setup) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.routes.ServeHTTP(w, r) }

// Running takes the place of the set-up in a server whose credentials come from its settings.
func Running() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { page{Name: "running"}.write(w) })
}

func (s *Setup) home(w http.ResponseWriter, _ *http.Request) {
	s.mu.Lock()
	shown := page{Name: "waiting"}
	if s.live {
		shown = page{Name: "running", Action: s.app.InstallURL()}
	}
	s.mu.Unlock()
	shown.write(w)
}

// withKey lets one request at a time through, if it came by the link.
func (s *Setup) withKey(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !s.secret.isKey(r.URL.Query().Get("key")) {
			http.Error(w, "This link is not valid. Open the whole link that `bot serve` printed.", http.StatusNotFound)
			return
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		r.Body = http.MaxBytesReader(w, r.Body, maxForm)
		next(w, r)
	}
}

// redirect leads to /setup by a relative address, which holds behind a proxy that adds a path.
// Every page that stays in the browser's history is thus a GET, which reload and Back can repeat.
func (s *Setup) redirect(w http.ResponseWriter, path string, values url.Values) {
	values.Set("key", s.secret.key())
	w.Header().Set("Location", path+"?"+values.Encode())
	w.WriteHeader(http.StatusSeeOther)
}

func (s *Setup) currentStep(w http.ResponseWriter, r *http.Request) {
	shown := page{Name: "form", Options: s.options}
	switch {
	case s.app != nil:
		shown.Name, shown.App, shown.Spares = "done", *s.app, listSpares(s.options.CredentialsPath)
		ctx, cancel := s.outlasting(r)
		defer cancel()
		if shown.Problem = s.goLive(ctx, ""); shown.Problem != nil {
			shown.Name, shown.Status = "not-live", http.StatusInternalServerError
		}
		shown.App.PublicURL = s.publicURL
	case r.URL.Query().Has("public_url"):
		shown.Form = readForm(s.options.Host, r.URL.Query())
	default:
		shown.Form.PublicURL.Typed = s.options.PublicURL
	}
	shown.write(w)
}

// outlasting is for work that closing the tab must not cut short.
func (s *Setup) outlasting(r *http.Request) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(r.Context()), cmp.Or(s.options.Timeout, 30*time.Second))
}

func (s *Setup) previewWebhookURL(w http.ResponseWriter, r *http.Request) {
	address, _ := WebhookURL(s.options.Host, r.URL.Query().Get("public_url")) // empty for a wrong address
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	_, _ = io.WriteString(w, address) // fails only when the browser has gone
}

// submit has the browser post the manifest, as GitHub takes it only from a signed-in browser.
func (s *Setup) submit(w http.ResponseWriter, r *http.Request) {
	if err := r.ParseForm(); err != nil {
		http.Error(w, "The form is too long or malformed. Go back and check its fields.", http.StatusBadRequest)
		return
	}
	filled := readForm(s.options.Host, r.PostForm)
	if s.app != nil || filled.HasProblems() {
		r.PostForm.Set("public_url", filled.PublicURL.Typed) // Its presence marks a form that was filled in.
		s.redirect(w, "setup", r.PostForm)
		return
	}
	// The browser comes back by the address that it came in by, which a proxy or tunnel may hide from r.Host.
	origin := cmp.Or(r.Header.Get("Origin"), "http://"+r.Host)
	if strings.HasPrefix(filled.PublicURL.Value, origin+"/") {
		origin = filled.PublicURL.Value
	}
	manifest, _ := json.Marshal(filled.manifest(origin + "/setup/callback")) // only strings and booleans
	state := s.secret.state(filled.PublicURL.Value, time.Now())
	page{
		Name: "to-github", Form: filled, Manifest: string(manifest),
		Action: filled.registrationURL(s.options.Host) + "?state=" + state,
	}.write(w)
}

// callback is where GitHub sends the browser once the App exists.
func (s *Setup) callback(w http.ResponseWriter, r *http.Request) {
	publicURL, ok := s.secret.readState(r.URL.Query().Get("state"), time.Now())
	if !ok {
		http.Error(w, "This server did not start this registration, or has lost its files since. "+
			"Delete the new App on GitHub, and open the link that `bot serve` printed.", http.StatusNotFound)
		return
	}
	s.callbacks.RLock()
	defer s.callbacks.RUnlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	ctx, cancel := s.outlasting(r)
	defer cancel()
	registered, err := s.exchange(ctx, r.URL.Query().Get("code"), publicURL)
	if err == nil {
		if err := s.keep(registered); err != nil {
			problem := fmt.Errorf("save the credentials: %w", err)
			page{Name: "not-saved", Status: http.StatusInternalServerError, Problem: problem}.write(w)
			return
		}
	} else if revisited := s.app != nil && errors.Is(err, errUnknownCode); !revisited {
		page{Name: "no-credentials", Status: http.StatusBadGateway, Problem: err}.write(w)
		return
	}
	_ = s.goLive(ctx, "") // The next page tries again, and says why it fails.
	s.redirect(w, "../setup", url.Values{})
}
