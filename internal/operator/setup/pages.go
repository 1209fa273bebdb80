package setup

import (
	"cmp"
	"crypto/rand"
	"embed"
	"fmt"
	"html/template"
	"net/http"
	"sync"

	"github.com/branchwise/branchwise/internal/webhook"
)

//go:embed pages.html style.css
var assets embed.FS

var templates = sync.OnceValue(func() *template.Template {
	helpers := template.FuncMap{"permissions": Permissions, "webhookPath": func() string { return webhook.Path }}
	return template.Must(template.New("").Funcs(helpers).ParseFS(assets, "*"))
})

// A page is one step of the set-up. Name picks its template.
type page struct {
	Name    string
	Status  int
	Problem error
	Options Options

	Form     form
	Action   string // where its button leads
	Manifest string
	App      Registration
	Spares   []spare

	Nonce string
}

func (p page) write(w http.ResponseWriter) {
	p.Nonce = rand.Text()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", fmt.Sprintf("default-src 'none'; style-src 'nonce-%s'; "+
		"script-src 'nonce-%[1]s'; connect-src 'self'; frame-ancestors 'none'; base-uri 'none'", p.Nonce))
	w.Header().Set("Referrer-Policy", "strict-origin") // the address holds the key
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(cmp.Or(p.Status, http.StatusOK))
	_ = templates().ExecuteTemplate(w, p.Name, p) // fails only when the browser has gone
}

// PublicURLIsOverruled reports that the server's settings name another address than the one in use, which
// was typed since the server started.
func (p page) PublicURLIsOverruled() bool {
	return p.Options.PublicURL != "" && p.Options.PublicURL != p.App.PublicURL
}
