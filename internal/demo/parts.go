package demo

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"github.com/branchwise/branchwise/internal/sandbox"
)

type numbered struct {
	sandbox.IssueView
	Number int
	Files  map[string]string
}

type apiAnswer struct {
	Path, Status string
	Config       string // empty while there is none
}

// parts renders each changing part of the issue's page, by the id of its element.
func (p *page) parts(w http.ResponseWriter, r *http.Request) {
	var data struct {
		Issue *numbered
		Pulls []numbered // those that are open
		API   apiAnswer
	}
	for _, pull := range p.repo.PullRequests() {
		if pull.IsOpen() {
			data.Pulls = append(data.Pulls, numbered{IssueView: pull.View(), Number: pull.Number})
		}
	}
	if issue := p.issue(); issue != nil {
		data.Issue = &numbered{IssueView: issue.View(), Number: issue.Number}
	}
	var err error
	if data.API, err = p.askAPI(r.Context()); err != nil {
		data.API.Status = err.Error()
	}
	p.renderParts(w, data, "heading", "guard", "body", "comments", "state", "config")
}

func (p *page) renderParts(w http.ResponseWriter, data any, ids ...string) {
	parts := map[string]string{}
	for _, id := range ids {
		var part strings.Builder
		if err := p.templates.ExecuteTemplate(&part, "part-"+id, data); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		parts[id] = part.String()
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(parts) // fails only when the browser has gone
}

// askAPI fetches the config as any tool would.
func (p *page) askAPI(ctx context.Context) (apiAnswer, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, p.configURL, nil)
	if err != nil {
		return apiAnswer{}, err
	}
	request.Header.Set("Authorization", "Bearer "+p.token)
	answer := apiAnswer{Path: request.URL.Path}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return answer, err
	}
	defer response.Body.Close()
	answer.Status = response.Status
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		return answer, err
	}
	var indented bytes.Buffer
	err = json.Indent(&indented, body, "", "  ")
	answer.Config = indented.String()
	return answer, err
}
