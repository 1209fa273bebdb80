package sandbox

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/branchwise/branchwise/internal/sandbox/graph"
)

// An Issue is an issue or a pull request.
type Issue struct {
	Number int

	repo        *Repo
	id          int64
	author      *account
	title       string
	body        string
	stateReason string
	closedBy    *account // nil while open
	locked      bool
	deleted     bool
	movedTo     *Issue
	pull        *pull
	comments    []*comment
	edits       []graph.Edit // empty until the first edit
	createdAt   time.Time
	updatedAt   time.Time
	closedAt    time.Time
}

type pull struct {
	head, base  string
	fork        bool   // head is a branch of the author's fork
	sha         string // the head's last known commit
	formerSHA   string // the one before its last push
	inStack     bool
	formerBases []string
	mergedAt    time.Time
}

// OpenIssue opens an issue as someone. With the App's title and body it is a look-alike.
func (r *Repo) OpenIssue(login, title, body string) *Issue {
	return read(r.gh, func() *Issue { return r.open(r.gh.account(login), title, body, nil) })
}

// OpenPullRequest opens a pull request as someone.
func (r *Repo) OpenPullRequest(login, title, head, base string) *Issue {
	return read(r.gh, func() *Issue { return r.open(r.gh.account(login), title, "", &pull{head: head, base: base}) })
}

// Issue finds an issue or pull request, or returns nil.
func (r *Repo) Issue(number int) *Issue { return read(r.gh, func() *Issue { return r.issues[number] }) }

// Issues lists the issues, open and closed, oldest first. Deleted and transferred ones are left out.
func (r *Repo) Issues() []*Issue { return r.list(func(i *Issue) bool { return i.pull == nil }) }

// BotIssues lists those of Issues that the App opened.
func (r *Repo) BotIssues() []*Issue {
	return r.list(func(i *Issue) bool { return i.pull == nil && i.author.login == r.gh.app.Login() })
}

// PullRequests lists the pull requests opened on the stand-in, oldest first.
func (r *Repo) PullRequests() []*Issue { return r.list(func(i *Issue) bool { return i.pull != nil }) }

func (r *Repo) list(keep func(*Issue) bool) []*Issue {
	return read(r.gh, func() []*Issue { return r.issuesWhere(keep) })
}

func (r *Repo) issuesWhere(keep func(*Issue) bool) []*Issue {
	issues := slices.SortedFunc(maps.Values(r.issues), func(a, b *Issue) int { return a.Number - b.Number })
	return slices.DeleteFunc(issues, func(i *Issue) bool { return !i.isHere() || !keep(i) })
}

func (r *Repo) open(author *account, title, body string, p *pull) *Issue {
	r.lastNumber++
	now := r.gh.now()
	i := &Issue{
		Number: r.lastNumber, repo: r, id: r.gh.nextID(), author: author, title: title, body: body, pull: p,
		createdAt: now, updatedAt: now,
	}
	r.issues[i.Number] = i
	i.announce("opened", author, object{})
	return i
}

// IssueView is an issue at one moment.
type IssueView struct {
	Title, Body, Author string
	Open, Locked        bool
	StateReason         string
	Head, Base          string // of a pull request
	Merged              bool
	CreatedAt           time.Time
	Comments            []Comment
}

// View reads the whole issue at once.
func (i *Issue) View() IssueView {
	return read(i.repo.gh, func() IssueView {
		view := IssueView{
			Title: i.title, Body: i.body, Author: i.author.login, Open: i.isOpen(), Locked: i.locked,
			StateReason: i.stateReason, CreatedAt: i.createdAt, Comments: each(i.comments, (*comment).view),
		}
		if i.pull != nil {
			view.Head, view.Base, view.Merged = i.pull.head, i.pull.base, !i.pull.mergedAt.IsZero()
		}
		return view
	})
}

// Body is the current text.
func (i *Issue) Body() string { return i.View().Body }

// IsOpen reports whether the issue is open.
func (i *Issue) IsOpen() bool { return i.View().Open }

var optionLine = regexp.MustCompile(`(?m)^[ \t>]*(?:[-*+]|\d+[.)]) +\[([ xX])\] .*?<!-- option:(\S+) .*$`)

// Options lists the ids of the checkboxes in the body.
func (i *Issue) Options() []string {
	return each(optionLine.FindAllStringSubmatch(i.Body(), -1), func(match []string) string { return match[2] })
}

// Ticked lists those of Options that are ticked.
func (i *Issue) Ticked() (ids []string) {
	for _, match := range optionLine.FindAllStringSubmatch(i.Body(), -1) {
		if match[1] != " " {
			ids = append(ids, match[2])
		}
	}
	return ids
}

// Tick ticks the box marked <!-- option:ID -->. It fails if the body has no such box.
func (i *Issue) Tick(login, option string) error { return i.mark(login, option, "x") }

// Untick clears that box.
func (i *Issue) Untick(login, option string) error { return i.mark(login, option, " ") }

func (i *Issue) mark(login, option, mark string) error {
	return read(i.repo.gh, func() error {
		for _, at := range optionLine.FindAllStringSubmatchIndex(i.body, -1) {
			if i.body[at[4]:at[5]] == option {
				i.edit(i.repo.gh.account(login), i.title, i.body[:at[2]]+mark+i.body[at[3]:])
				return nil
			}
		}
		return fmt.Errorf("%s#%d has no option %q", i.repo.fullName(), i.Number, option)
	})
}

// Edit rewrites the body in one step, as in issue.Edit("maintainer", sandbox.CRLF).
// The function must not call the stand-in.
func (i *Issue) Edit(login string, change func(body string) string) {
	i.as(login, func(editor *account) { i.edit(editor, i.title, change(i.body)) })
}

// CRLF gives text the line endings that GitHub's web editor saves.
func CRLF(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", "\r\n")
}

// Retitle changes the title.
func (i *Issue) Retitle(login, title string) {
	i.as(login, func(editor *account) { i.edit(editor, title, i.body) })
}

// Close closes the issue, or a pull request without merging it.
func (i *Issue) Close(login string) { i.as(login, func(by *account) { i.close(by, "") }) }

// Reopen undoes Close.
func (i *Issue) Reopen(login string) { i.as(login, i.reopen) }

// SetLocked locks or unlocks the conversation. The App cannot comment in a locked one.
func (i *Issue) SetLocked(login string, locked bool) {
	i.as(login, func(by *account) {
		i.locked = locked
		i.announce(map[bool]string{true: "locked", false: "unlocked"}[locked], by, object{})
	})
}

// Delete deletes the issue, which answers 410 from then on.
func (i *Issue) Delete(login string) {
	i.as(login, func(by *account) {
		i.deleted = true
		i.announce("deleted", by, object{})
	})
}

// Transfer moves the issue to another repository and returns it as it is there.
func (i *Issue) Transfer(login string, to *Repo) (moved *Issue) {
	i.as(login, func(by *account) {
		moved = to.open(i.author, i.title, i.body, nil)
		i.movedTo = moved
		i.announce("transferred", by, object{"changes": object{"new_issue": moved.json(), "new_repository": to.json()}})
	})
	return moved
}

func (i *Issue) as(login string, do func(*account)) {
	i.repo.gh.locked(func() { do(i.repo.gh.account(login)) })
}

func (i *Issue) isHere() bool { return !i.deleted && i.movedTo == nil }
func (i *Issue) isOpen() bool { return i.closedBy == nil }

func (i *Issue) edit(editor *account, title, body string) {
	changes := object{}
	if title != i.title {
		changes["title"] = object{"from": i.title}
	}
	if body != i.body {
		changes["body"] = object{"from": i.body}
		i.keepRevision(editor, body)
	}
	if len(changes) > 0 {
		i.title, i.body = title, body
		i.announce("edited", editor, object{"changes": changes})
	}
}

func (i *Issue) keepRevision(editor *account, body string) {
	revision := func(by *account, at time.Time, body string) graph.Edit {
		return graph.Edit{At: at, Editor: strings.TrimSuffix(by.login, botSuffix), Bot: by.isBot(), Body: body}
	}
	if len(i.edits) == 0 {
		i.edits = append(i.edits, revision(i.author, i.createdAt, i.body))
	}
	i.edits = append(i.edits, revision(editor, i.repo.gh.now(), body))
}

func (i *Issue) close(by *account, reason string) {
	if i.isOpen() {
		i.closedBy, i.closedAt, i.stateReason = by, i.repo.gh.now(), cmp.Or(reason, "completed")
		i.announce("closed", by, object{})
	}
}

func (i *Issue) reopen(by *account) {
	if !i.isOpen() {
		i.closedBy, i.closedAt, i.stateReason = nil, time.Time{}, "reopened"
		i.announce("reopened", by, object{})
	}
}

func (i *Issue) announce(action string, sender *account, payload object) {
	i.updatedAt = i.repo.gh.now()
	if i.pull == nil {
		payload["issue"] = i.json()
		i.repo.emit("issues", action, sender, payload)
	} else {
		payload["number"], payload["pull_request"] = i.Number, i.pullJSON()
		i.repo.emit("pull_request", action, sender, payload)
	}
}
