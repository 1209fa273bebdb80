package sandbox

import (
	"slices"
	"time"
)

type comment struct {
	id        int64
	issue     *Issue
	author    *account
	body      string
	reactions []reaction
	createdAt time.Time
	updatedAt time.Time
}

type reaction struct {
	id      int64
	by      *account
	content string
}

// Comment is a comment at one moment.
type Comment struct {
	ID        int64
	Author    string
	Body      string
	Reactions []string // "eyes", "+1" and so on
	CreatedAt time.Time
}

// Comment posts a comment as someone and returns its id.
func (i *Issue) Comment(login, body string) (id int64) {
	i.as(login, func(author *account) { id = i.comment(author, body).id })
	return id
}

// EditComment replaces a comment's text.
func (i *Issue) EditComment(login string, id int64, body string) {
	i.as(login, func(editor *account) {
		c := i.repo.gh.comments[id]
		changes := object{"body": object{"from": c.body}}
		c.body, c.updatedAt = body, i.repo.gh.now()
		c.announce("edited", editor, object{"changes": changes})
	})
}

// Comments lists the comments, oldest first.
func (i *Issue) Comments() []Comment { return i.View().Comments }

// BotComments lists those of Comments that the App wrote.
func (i *Issue) BotComments() []Comment {
	bot := i.repo.gh.App().Login()
	return slices.DeleteFunc(i.Comments(), func(c Comment) bool { return c.Author != bot })
}

// Reactions lists the reactions to a comment.
func (i *Issue) Reactions(commentID int64) []string {
	return read(i.repo.gh, func() []string { return i.repo.gh.comments[commentID].view().Reactions })
}

func (i *Issue) comment(author *account, body string) *comment {
	g := i.repo.gh
	i.updatedAt = g.now()
	c := &comment{id: g.nextID(), issue: i, author: author, body: body, createdAt: i.updatedAt, updatedAt: i.updatedAt}
	i.comments, g.comments[c.id] = append(i.comments, c), c
	c.announce("created", author, object{})
	return c
}

func (c *comment) announce(action string, sender *account, payload object) {
	payload["issue"], payload["comment"] = c.issue.json(), c.json()
	c.issue.repo.emit("issue_comment", action, sender, payload)
}

func (c *comment) view() Comment {
	return Comment{
		ID: c.id, Author: c.author.login, Body: c.body, CreatedAt: c.createdAt,
		Reactions: each(c.reactions, func(r reaction) string { return r.content }),
	}
}
