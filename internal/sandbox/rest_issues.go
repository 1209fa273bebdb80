package sandbox

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// MaxBody is the most characters that an issue or comment can have.
const MaxBody = 65536

const maxTitle = 256

func issuesDisabled() *reply { return failure(http.StatusGone, "Issues are disabled for this repo") }

func (g *GitHub) onIssue(e func(*call, *Issue) *reply) endpoint {
	return func(c *call) *reply {
		i := c.repo.issues[int(c.id("number"))]
		switch {
		case i == nil, i.movedTo != nil && !c.token.sees(i.movedTo.repo):
			return notFound()
		case i.deleted:
			return failure(http.StatusGone, "This issue was deleted")
		case i.movedTo != nil:
			return moved(c, i.movedTo.apiURL(), http.StatusMovedPermanently)
		case c.repo.issuesOff && i.pull == nil:
			return issuesDisabled()
		}
		return e(c, i)
	}
}

func checkText(resource, title, body string) *reply {
	switch {
	case strings.TrimSpace(title) == "":
		return invalid(resource, "title", "title can't be blank")
	case utf8.RuneCountInString(title) > maxTitle:
		return invalid(resource, "title", fmt.Sprintf("title is too long (maximum is %d characters)", maxTitle))
	}
	return checkBody(resource, body)
}

func checkBody(resource, body string) *reply {
	if utf8.RuneCountInString(body) > MaxBody {
		return invalid(resource, "body", fmt.Sprintf("body is too long (maximum is %d characters)", MaxBody))
	}
	return nil
}

func (g *GitHub) createIssue(c *call) *reply {
	if c.repo.issuesOff {
		return issuesDisabled()
	}
	var input struct{ Title, Body string }
	if refusal := cmp.Or(c.decode(&input), checkText("Issue", input.Title, input.Body)); refusal != nil {
		return refusal
	}
	g.countContent(c)
	return created(c.repo.open(g.author(c), input.Title, input.Body, nil).json())
}

func (g *GitHub) getIssue(_ *call, i *Issue) *reply {
	issue := i.json()
	if issue["closed_by"] = nil; !i.isOpen() {
		issue["closed_by"] = g.accountJSON(i.closedBy)
	}
	return ok(issue)
}

func (g *GitHub) updateIssue(c *call, i *Issue) *reply {
	input := struct {
		Title, Body, State string
		StateReason        string `json:"state_reason"`
	}{Title: i.title, Body: i.body, State: i.state()}
	if refusal := cmp.Or(c.decode(&input), checkText("Issue", input.Title, input.Body)); refusal != nil {
		return refusal
	}
	if input.State != "open" && input.State != "closed" {
		return invalid("Issue", "state", "state is not included in the list")
	}
	if !slices.Contains([]string{"", "completed", "not_planned", "duplicate", "reopened"}, input.StateReason) {
		return invalid("Issue", "state_reason", "state_reason is not included in the list")
	}
	if g.options.Limits.CountEdits {
		g.countContent(c)
	}
	i.edit(g.author(c), input.Title, input.Body)
	if input.State == "closed" {
		i.close(g.author(c), input.StateReason)
	} else {
		i.reopen(g.author(c))
	}
	return g.getIssue(c, i)
}

// listed returns whether a list shows something, given the call's since and the lists' lag.
func (g *GitHub) listed(c *call) func(createdAt, updatedAt time.Time) bool {
	since, _ := time.Parse(time.RFC3339, c.URL.Query().Get("since"))
	indexedUntil := g.now().Add(-g.faults.listLag)
	return func(createdAt, updatedAt time.Time) bool {
		return !updatedAt.Before(since) && (g.faults.listLag == 0 || createdAt.Before(indexedUntil))
	}
}

func (c *call) wantsState(i *Issue) bool {
	state := cmp.Or(c.URL.Query().Get("state"), "open")
	return state == "all" || state == i.state()
}

func (g *GitHub) listIssues(c *call) *reply {
	query, listed := c.URL.Query(), g.listed(c)
	issues := c.repo.issuesWhere(func(i *Issue) bool {
		return c.wantsState(i) && listed(i.createdAt, i.updatedAt) && (i.pull != nil || !c.repo.issuesOff) &&
			(!query.Has("creator") || strings.EqualFold(query.Get("creator"), i.author.login))
	})
	slices.Reverse(issues)
	return paged(c, issues, (*Issue).json)
}

func (g *GitHub) listComments(c *call, i *Issue) *reply {
	listed := g.listed(c)
	return paged(c, slices.DeleteFunc(slices.Clone(i.comments), func(m *comment) bool {
		return !listed(m.createdAt, m.createdAt)
	}), (*comment).json)
}

func (g *GitHub) createComment(c *call, i *Issue) *reply {
	var input struct{ Body string }
	if refusal := cmp.Or(c.decode(&input), checkBody("IssueComment", input.Body)); refusal != nil {
		return refusal
	}
	switch {
	case strings.TrimSpace(input.Body) == "":
		return invalid("IssueComment", "body", "body cannot be blank")
	case i.locked:
		return failure(http.StatusForbidden, "Unable to create comment because issue is locked.")
	}
	g.countContent(c)
	return created(i.comment(g.author(c), input.Body).json())
}

func (g *GitHub) createReaction(c *call) *reply {
	target := g.comments[c.id("id")]
	if target == nil || target.issue.repo != c.repo || !target.issue.isHere() {
		return notFound()
	}
	var input struct{ Content string }
	if refusal := c.decode(&input); refusal != nil {
		return refusal
	}
	switch {
	case !slices.Contains(strings.Fields("+1 -1 laugh confused heart hooray rocket eyes"), input.Content):
		return invalid("Reaction", "content", "content is not included in the list")
	case g.faults.quirks[ReactionsRefused]:
		return notAccessible()
	case target.issue.locked:
		return failure(http.StatusForbidden, "Issue is locked.")
	}
	status := http.StatusOK // Only the App reacts.
	if !slices.Contains(target.reactions, input.Content) {
		g.countContent(c)
		status, target.reactions = http.StatusCreated, append(target.reactions, input.Content)
	}
	return respond(status, object{"content": input.Content, "user": g.accountJSON(g.author(c))})
}
