package setup

import (
	"cmp"
	"crypto/rand"
	_ "embed"
	"fmt"
	"html/template"
	"net/http"
	"sync"
)

//go:embed screens.html
var screensText string

var screens = sync.OnceValue(func() *template.Template { return template.Must(template.New("").Parse(screensText)) })

// A screen is one step of the page. Name picks its template.
type screen struct {
	Name     string
	Status   int
	Problem  error
	Choices  choices
	Action   string // where its button leads
	Manifest string
}

func (s screen) write(w http.ResponseWriter, options Options) {
	nonce := rand.Text()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", fmt.Sprintf("default-src 'none'; style-src 'nonce-%s'; script-src 'nonce-%[1]s'; frame-ancestors 'none'; base-uri 'none'", nonce))
	w.Header().Set("Referrer-Policy", "strict-origin") // the address holds the key
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(cmp.Or(s.Status, http.StatusOK))
	_ = screens().ExecuteTemplate(w, s.Name, struct { // fails only when the browser has gone
		screen
		Options
		Nonce       string
		Permissions []Permission
	}{s, options, nonce, Permissions()})
}
