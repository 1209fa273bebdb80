package demo

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/sandbox"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

const codingAgent = "Copilot[bot]"

// openAsAgent does what a cloud agent does when nobody names a base: it starts from the default branch, and aims at it.
func (p *page) openAsAgent(w http.ResponseWriter, r *http.Request) {
	base := p.repo.Git().DefaultBranch()
	if _, exists := p.repo.Git().Branch(base); !exists {
		http.Error(w, "The repository has no commits to start from.", http.StatusConflict)
		return
	}
	// Each gets a commit of its own, or they would share a check.
	count := len(p.repo.PullRequests()) + 1
	head, title := fmt.Sprint("copilot/add-search-", count), "feat: add search"
	files := map[string]string{"src/search.js": fmt.Sprintf("export const search = () => []; // draft %d\n", count)}
	p.repo.SetBranch(codingAgent, head, p.repo.Commit(codingAgent, "refs/heads/"+base, title, files))
	pull := p.repo.OpenPullRequest(codingAgent, title, head, base)
	http.Redirect(w, r, fmt.Sprint("/repo/pull/", pull.Number), http.StatusSeeOther)
}

// checked is a pull request with its check.
type checked struct {
	numbered
	Check   sandbox.CheckRun
	Guarded bool // the stored answer has pull requests checked
	Bases   []string
}

func (p *page) checked(r *http.Request, pull *sandbox.Issue) checked {
	view := checked{numbered: numbered{pull.View(), pull.Number, pull.Files()}, Check: pull.Check()}
	answer, _ := p.askAPI(r.Context()) // without one, the page says that nothing is checked
	view.Guarded = answer.Guarded()
	view.Bases = slices.DeleteFunc(slices.Sorted(maps.Keys(p.repo.Git().Branches())), func(name string) bool {
		return name != view.Base && !gitnames.KindOf(name).LongLived() &&
			!slices.Contains(answer.config().Conventions.Branches(), name)
	})
	return view
}

func (a apiAnswer) config() vcsconfig.Config {
	var document vcsconfig.Document
	_ = json.Unmarshal([]byte(a.Config), &document) // empty while there is no answer
	return document.Config
}

// Guarded reports whether the answer has pull requests checked.
func (a apiAnswer) Guarded() bool {
	config := a.config()
	return config.Type == vcsconfig.Git && config.Conventions.GuardMode() != vcsconfig.GuardOff
}

func (p *page) pullParts(w http.ResponseWriter, r *http.Request, pull *sandbox.Issue) {
	p.renderParts(w, p.checked(r, pull), "pull-heading", "check")
}

// useCheck presses one of the run's buttons, re-runs it, or changes the base by hand.
func (p *page) useCheck(w http.ResponseWriter, r *http.Request, pull *sandbox.Issue) {
	_, baseExists := p.repo.Git().Branch(r.PostFormValue("base"))
	switch action := r.PostFormValue("action"); {
	case !pull.IsOpen():
		http.Error(w, "The pull request is closed.", http.StatusConflict)
	case action == "base" && baseExists:
		pull.SetBase(maintainer, r.PostFormValue("base"))
	case action == "rerun":
		p.repo.Rerun(maintainer, pull.Check())
	case p.repo.Press(maintainer, pull.Check(), action) != nil:
		http.Error(w, "The check no longer has that button.", http.StatusConflict)
	}
}
