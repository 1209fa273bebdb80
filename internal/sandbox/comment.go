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
	reactions []string
	createdAt time.Time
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
	c := &comment{id: g.nextID(), issue: i, author: author, body: body, createdAt: i.updatedAt}
	i.comments, g.comments[c.id] = append(i.comments, c), c
	i.repo.emit("issue_comment", "created", author, object{"issue": i.json(), "comment": c.json()})
	return c
}

func (c *comment) view() Comment {
	return Comment{
		ID: c.id, Author: c.author.login, Body: c.body, CreatedAt: c.createdAt,
		Reactions: slices.Clone(c.reactions),
	}
}
