package demo

import (
	"embed"
	"html/template"
	"net"
	"net/http"
	"strings"

	"github.com/branchwise/branchwise/internal/demo/markdown"
	"github.com/branchwise/branchwise/internal/sandbox"
)

//go:embed pages.html static
var assets embed.FS

// The people whom the page can act as.
const (
	maintainer = "maintainer"
	visitor    = "visitor"
)

// page plays GitHub's web pages for one repository.
type page struct {
	github    *sandbox.GitHub
	repo      *sandbox.Repo
	source    string // where the history came from
	configURL string
	token     string
	templates *template.Template
}

func (p *page) handler() http.Handler {
	helpers := template.FuncMap{"markdown": p.markdown, "botName": botName}
	p.templates = template.Must(template.New("").Funcs(helpers).ParseFS(assets, "pages.html"))
	mux := http.NewServeMux()
	mux.Handle("GET /static/", http.FileServerFS(assets))
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { p.render(w, "issue", nil) })
	mux.HandleFunc("GET /parts", p.parts)
	mux.HandleFunc("POST /tick", p.tick)
	mux.HandleFunc("POST /comment", p.comment)
	mux.HandleFunc("POST /state", p.closeOrReopen)
	mux.HandleFunc("GET /repo/", p.elsewhere)
	mux.HandleFunc("GET /repo/new/{place...}", p.editor)
	mux.HandleFunc("GET /repo/edit/{place...}", p.editor)
	mux.HandleFunc("POST /commit", needsWriteAccess(p.commit))
	mux.HandleFunc("GET /repo/pull/{number}", p.onPullRequest(p.showPullRequest))
	mux.HandleFunc("POST /repo/pull/{number}", needsWriteAccess(p.onPullRequest(p.mergeOrClose)))
	mux.HandleFunc("POST /agent", p.openAsAgent)
	mux.HandleFunc("GET /repo/pull/{number}/parts", p.onPullRequest(p.pullParts))
	mux.HandleFunc("POST /repo/pull/{number}/check", needsWriteAccess(p.onPullRequest(p.useCheck)))
	return onlyForThisMachine(mux)
}

// onlyForThisMachine keeps other sites from driving or framing the page, and from
// reading it through a name of theirs that resolves to loopback.
func onlyForThisMachine(next http.Handler) http.Handler {
	next = http.NewCrossOriginProtection().Handler(http.MaxBytesHandler(next, 1<<20))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if host, _, _ := net.SplitHostPort(r.Host); host != "127.0.0.1" && host != "localhost" {
			http.Error(w, "The demo answers only at 127.0.0.1 and localhost.", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy",
			"default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'self'")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

func (p *page) render(w http.ResponseWriter, name string, data any) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_ = p.templates.ExecuteTemplate(w, name, struct { // fails only when the browser has gone
		Repository, Source string
		Data               any
	}{p.repo.FullName(), p.source, data})
}

// markdown points links to the repository on GitHub at our own pages.
func (p *page) markdown(text string) template.HTML {
	onGitHub := `href="` + p.github.Host().Web + "/" + p.repo.FullName()
	return template.HTML(strings.ReplaceAll(string(markdown.HTML(text)), onGitHub, `href="/repo`))
}

// botName is empty for a person.
func botName(login string) string {
	if name, isBot := strings.CutSuffix(login, "[bot]"); isBot {
		return name
	}
	return ""
}

// issue is the App's issue or, until there is one, any issue that a command was typed into.
func (p *page) issue() *sandbox.Issue {
	if issues := append(p.repo.BotIssues(), p.repo.Issues()...); len(issues) > 0 {
		return issues[0]
	}
	return nil
}

func actor(r *http.Request) string {
	if r.PostFormValue("as") == visitor {
		return visitor
	}
	return maintainer
}

func (p *page) tick(w http.ResponseWriter, r *http.Request) {
	mark := (*sandbox.Issue).Untick
	if r.PostFormValue("ticked") == "true" {
		mark = (*sandbox.Issue).Tick
	}
	if issue := p.issue(); issue == nil || mark(issue, actor(r), r.PostFormValue("option")) != nil {
		http.Error(w, "That box is no longer in the issue.", http.StatusConflict)
	}
}

func (p *page) comment(w http.ResponseWriter, r *http.Request) {
	text := r.PostFormValue("body")
	if strings.TrimSpace(text) == "" || len([]rune(text)) > sandbox.MaxBody {
		http.Error(w, "A comment must have 1 to 65,536 characters.", http.StatusUnprocessableEntity)
		return
	}
	issue := p.issue()
	if issue == nil {
		issue = p.repo.OpenIssue(maintainer, "Any issue", "Commands work in a comment on any issue.")
	}
	issue.Comment(actor(r), sandbox.CRLF(text))
}

func (p *page) closeOrReopen(w http.ResponseWriter, r *http.Request) {
	switch issue := p.issue(); {
	case issue == nil || actor(r) != maintainer:
		http.Error(w, "Only a maintainer can close or reopen the issue.", http.StatusForbidden)
	case issue.IsOpen():
		issue.Close(maintainer)
	default:
		issue.Reopen(maintainer)
	}
}
