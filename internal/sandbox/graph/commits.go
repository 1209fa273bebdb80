package graph

import (
	"github.com/branchwise/branchwise/internal/sandbox/gitdata"
	"github.com/branchwise/branchwise/internal/snapshot"
)

// The executor reads a field several times faster than it calls a method.
type commit struct {
	git *gitdata.Repo
	of  *gitdata.Commit

	Oid                         objectID
	Message                     string
	Author, Committer           *gitActor
	AuthoredDate, CommittedDate dateTime
}

type gitActor struct{ Name, Email *string }

func newCommit(git *gitdata.Repo, c *gitdata.Commit) *commit {
	return &commit{
		git: git, of: c, Oid: objectID(c.ID), Message: c.Message,
		Author: &gitActor{&c.Author.Name, &c.Author.Email}, Committer: &gitActor{&c.Committer.Name, &c.Committer.Email},
		AuthoredDate: dateTime{c.AuthoredAt}, CommittedDate: dateTime{c.CommittedAt},
	}
}

func (c *commit) Tree() *tree { return &tree{objectID(c.git.TreeID(c.of)), place{c.git, c.of.ID, ""}} }

func (c *commit) Parents(args Paging) *connection[commit] {
	return paginate(args, len(c.of.Parents), func(i int) *commit {
		parent := c.git.Lookup(c.of.Parents[i])
		if parent == nil { // cut off by a shallow clone
			parent = &gitdata.Commit{Commit: snapshot.Commit{ID: c.of.Parents[i]}}
		}
		return newCommit(c.git, parent)
	})
}

// AssociatedPullRequests knows only merged ones. In a fork, it includes those that were merged in its parent.
func (c *commit) AssociatedPullRequests(args Paging) *connection[pullRequest] {
	var pulls []*pullRequest
	if p := c.git.PullOf(c.of.ID); p != nil {
		pulls = append(pulls, newPullRequest(c.git, p))
	}
	return paginate(args, len(pulls), func(i int) *pullRequest { return pulls[i] })
}

// History walks only as far as its page.
func (c *commit) History(args struct {
	After, Path *string
	First       *int32
	Since       *dateTime
},
) *connection[commit] {
	var walked []*gitdata.Commit
	pageEnd := position(args.After, -1) + 1 + int(*args.First)
	for next := range c.git.Graph().Log(c.of.ID) {
		if len(walked) > pageEnd || args.Since != nil && next.CommittedAt.Before(args.Since.Time) {
			break
		}
		if args.Path == nil || c.git.Changed(next, *args.Path) {
			walked = append(walked, next)
		}
	}
	return paginate(Paging{After: args.After, First: args.First}, len(walked), func(i int) *commit {
		return newCommit(c.git, walked[i])
	})
}
