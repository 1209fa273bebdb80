package webhook

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/segmentio/encoding/json"

	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/comment"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/handover"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// payload is the few fields that we need of any payload. Decoding go-github's
// full types would cost several times as much, on deliveries that we mostly ignore.
type payload struct {
	Action       string     `json:"action"`
	Installation identified `json:"installation"`
	Repository   struct {
		identified
		Private       bool   `json:"private"`
		DefaultBranch string `json:"default_branch"`
	} `json:"repository"`
	Removed []identified `json:"repositories_removed"`
	Sender  user         `json:"sender"`
	Issue   struct {
		Number    int       `json:"number"`
		User      user      `json:"user"`
		Body      string    `json:"body"`
		UpdatedAt time.Time `json:"updated_at"`
	} `json:"issue"`
	Comment struct {
		ID          int64     `json:"id"`
		Body        string    `json:"body"`
		CreatedAt   time.Time `json:"created_at"`
		Association string    `json:"author_association"`
	} `json:"comment"`
	PullRequest struct {
		Head struct {
			Ref  string     `json:"ref"`
			SHA  string     `json:"sha"`
			Repo identified `json:"repo"`
		} `json:"head"`
		UpdatedAt   time.Time `json:"updated_at"`
		User        user      `json:"user"`
		Association string    `json:"author_association"`
	} `json:"pull_request"`
	Number          int64        `json:"number"`
	CheckRun        checkPayload `json:"check_run"`
	CheckSuite      checkPayload `json:"check_suite"`
	MergeGroup      checkPayload `json:"merge_group"`
	RequestedAction struct {
		Identifier string `json:"identifier"`
	} `json:"requested_action"`
	RefType string `json:"ref_type"`
	Ref     string `json:"ref"`
	Commits []struct {
		Added    []string `json:"added"`
		Modified []string `json:"modified"`
		Removed  []string `json:"removed"`
	} `json:"commits"`
	Changes struct {
		Body *struct {
			From string `json:"from"`
		} `json:"body"`
		Title *struct{} `json:"title"`
		Base  *struct{} `json:"base"`
	} `json:"changes"`
}

type identified struct {
	ID int64 `json:"id"`
}

type user struct {
	Login string `json:"login"`
	Type  string `json:"type"`
}

func (u user) isBot() bool { return u.Type == "Bot" }

// maxBrackets bounds nesting, which the decoder doesn't. An install on 100,000 repositories stays under it.
const maxBrackets = 200_000

func parse(body []byte) (*payload, error) {
	if len(body) > maxBrackets && bytes.Count(body, []byte("{"))+bytes.Count(body, []byte("[")) > maxBrackets {
		return nil, errors.New("too many objects and arrays")
	}
	e := new(payload)
	return e, json.Unmarshal(body, e)
}

var usefulActions = map[string][]string{
	"installation":              {"created", "deleted", "suspend", "unsuspend", "new_permissions_accepted"},
	"installation_repositories": {"added", "removed"},
	"installation_target":       {"renamed"},
	"repository": {
		"renamed", "transferred", "edited", "archived", "unarchived", "deleted", "privatized", "publicized",
	},
	"issues":        {"opened", "edited", "closed", "reopened", "deleted", "transferred"},
	"issue_comment": {"created"},
	"pull_request":  {"opened", "synchronize", "edited", "closed", "reopened"},
	"check_run":     {"rerequested", "requested_action"},
	"check_suite":   {"requested", "rerequested"},
	"merge_group":   {"checks_requested"},
	"create":        {""},
	"delete":        {""},
	"push":          {""},
}

// IsWorthRedelivering leaves out pushes, their check suites, and new and deleted branches. Few of those need work,
// and the hourly look or the next push finds it.
func IsWorthRedelivering(name, action string) bool {
	return slices.Contains(usefulActions[name], action) && action != "" && action != "requested"
}

func (e *payload) work(name, delivery string) Work {
	if e.Installation.ID == 0 || !slices.Contains(usefulActions[name], e.Action) {
		return Work{}
	}
	event := &RepositoryEvent{Delivery: delivery, InstallationID: e.Installation.ID, RepositoryID: e.Repository.ID}
	switch {
	case name == "issues":
		return e.issueWork(event)
	case name == "issue_comment":
		return e.commentWork(event)
	case name == "check_run" || name == "check_suite" || name == "merge_group":
		return Work{Pull: e.checkEvent(name, delivery)}
	case name == "pull_request":
		work := Work{Pull: e.pullEvent(delivery)}
		if e.changesOurPull() {
			work.Repository, event.FilesChanged = event, true
		}
		return work
	case name == "create" || name == "delete" || name == "push":
		if event.FilesChanged = name == "push"; !e.mayChangeTheAnswer(name) {
			return Work{}
		}
		return Work{Repository: event}
	case name == "repository" && e.Action != "deleted":
		return Work{Repository: event}
	}
	return e.installationWork(name, delivery)
}

// changesOurPull reports that the App's own pull request was moved, or that someone else closed or reopened it.
func (e *payload) changesOurPull() bool {
	pull := e.PullRequest
	changed := e.Changes.Base != nil || (e.Action == "closed" || e.Action == "reopened") && e.Sender != pull.User
	return changed && pull.User.isBot() && strings.Contains(pull.Head.Ref, handover.BranchStem)
}

// mayChangeTheAnswer picks out the few pushes, new branches and deleted ones that could concern an answer.
// It goes by the branch's name, so that the others cost nothing. The hourly look finds what it misses.
func (e *payload) mayChangeTheAnswer(name string) bool {
	branch, isBranch := e.Ref, e.RefType == "branch"
	if name == "push" {
		branch, isBranch = strings.CutPrefix(e.Ref, "refs/heads/")
	}
	kind := gitnames.KindOf(branch)
	switch {
	case !isBranch, strings.Contains(branch, handover.BranchStem), name == "push" && !e.changesOurFiles():
		return false
	case kind.LongLived(), kind == gitnames.Numbered, branch == e.Repository.DefaultBranch:
		return true
	}
	return name != "create" && gitnames.CouldStay(branch)
}

func (e *payload) changesOurFiles() bool {
	ours := []string{vcsconfig.Path, vcsconfig.PathWithoutGit, guidance.AgentsFile}
	for _, commit := range e.Commits {
		paths := slices.Concat(commit.Added, commit.Modified, commit.Removed)
		if slices.ContainsFunc(paths, func(path string) bool { return slices.Contains(ours, path) }) {
			return true
		}
	}
	return false
}

func (e *payload) installationWork(name, delivery string) Work {
	event := &InstallationEvent{
		Delivery:       delivery,
		InstallationID: e.Installation.ID,
		Whole:          name == "installation",
		Uninstalled:    name == "installation" && e.Action == "deleted",
		Suspended:      e.Action == "suspend",
	}
	if name == "repository" {
		e.Removed = []identified{e.Repository.identified}
	}
	for _, repository := range e.Removed {
		event.RemovedIDs = append(event.RemovedIDs, repository.ID)
	}
	return Work{Installation: event}
}

// issueWork lets through what happens to a bot's issue with our marker. The
// worker knows which of those is really ours.
func (e *payload) issueWork(event *RepositoryEvent) Work {
	before := e.Issue.Body
	if e.Changes.Body != nil {
		before = e.Changes.Body.From
	}
	event.Opened = e.Action == "opened"
	marked := strings.Contains(before, comment.Marker) || strings.Contains(e.Issue.Body, comment.Marker)
	echo := e.Sender.Login == e.Issue.User.Login && !event.Opened
	if !e.Issue.User.isBot() || !marked || echo {
		return Work{}
	}
	if e.Action == "edited" {
		if comment.Same(before, e.Issue.Body) {
			return Work{}
		}
		event.Edit = &Edit{Before: BoxesOf(before), After: BoxesOf(e.Issue.Body)}
		if e.Sender.isBot() && event.Edit.After.Equal(event.Edit.Before) {
			return Work{} // undoing another bot's footer would start an edit war
		}
	}
	event.Issue, event.At, event.Sender = e.Issue.Number, e.Issue.UpdatedAt, e.person()
	return Work{Repository: event}
}

func (e *payload) commentWork(event *RepositoryEvent) Work {
	if e.Sender.isBot() {
		return Work{}
	}
	commands := comment.Commands(e.Comment.Body)
	if len(commands) == 0 {
		if !e.Issue.User.isBot() || !comment.AwaitsWords(e.Issue.Body) {
			return Work{}
		}
		event.Issue = e.Issue.Number
	}
	associated := slices.Contains([]string{"OWNER", "MEMBER", "COLLABORATOR", "CONTRIBUTOR"}, e.Comment.Association)
	event.Comment = &Comment{ID: e.Comment.ID, Commands: commands, Associated: associated}
	event.At, event.Sender = e.Comment.CreatedAt, e.person()
	return Work{Repository: event}
}

func (e *payload) person() Person { return Person{Login: e.Sender.Login, Bot: e.Sender.isBot()} }
