package ghhistory

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/shurcooL/githubv4"

	"github.com/branchwise/branchwise/internal/snapshot"
)

type pullNode struct {
	Number                         int
	Title                          string
	BaseRefName, HeadRefName       string
	IsCrossRepository              bool
	CreatedAt, UpdatedAt, MergedAt time.Time
	Author                         struct {
		Login    string
		Typename string `graphql:"__typename"`
	}
	MergeCommit *commitNode
	Commits     struct {
		TotalCount int
		Nodes      []struct {
			Commit struct{ AuthoredDate time.Time }
		}
	} `graphql:"commits(first:1)"`
}

func (n pullNode) pull() snapshot.Pull {
	p := snapshot.Pull{
		Number: n.Number, Title: n.Title, Author: snapshot.Person{Name: n.Author.Login, Bot: n.Author.Typename == "Bot"},
		Base: n.BaseRefName, Head: n.HeadRefName, FromFork: n.IsCrossRepository,
		CommitCount: n.Commits.TotalCount, CreatedAt: n.CreatedAt, MergedAt: n.MergedAt,
	}
	if p.Author.Bot {
		p.Author.Name += "[bot]" // as in its commits
	}
	if len(n.Commits.Nodes) > 0 {
		p.FirstCommitAt = n.Commits.Nodes[0].Commit.AuthoredDate
	}
	if n.MergeCommit != nil {
		p.MergeCommit = new(n.MergeCommit.commit())
	}
	return p
}

// pullList gathers merged pull requests. GitHub cannot order them by merge,
// so they come by last update, and a label lifts an ancient one to the top.
type pullList struct {
	pager
	found map[int]snapshot.Pull
	// reached is the last update seen. Whatever was merged since then has been found.
	reached    time.Time
	extraPages int
	swamped    bool // the extra pages ran out
}

func (r *reader) morePulls(ctx context.Context) error {
	l := &r.pulls
	return l.advance(func(size int) (pageInfo, error) {
		q := &query{}
		page := selection[*struct {
			PageInfo pageInfo
			Nodes    []*pullNode
		}](q, fmt.Sprintf("pullRequests(states:MERGED,orderBy:{field:UPDATED_AT,direction:DESC},first:%s,after:%s)", q.with(githubv4.Int(size)), q.with(l.cursor)))
		if err := r.run(ctx, q); err != nil {
			return pageInfo{}, err
		}
		if *page == nil || slices.Contains((*page).Nodes, nil) {
			return pageInfo{}, errIncomplete
		}
		for _, node := range (*page).Nodes {
			l.found[node.Number], l.reached = node.pull(), node.UpdatedAt
		}
		return (*page).PageInfo, nil
	})
}

// latest is the unbroken run of the newest merges, back to a year before the first of them.
// A few older ones stay if there is little else.
func (l *pullList) latest() []snapshot.Pull {
	const year, few = 365 * 24 * time.Hour, 30
	var pulls []snapshot.Pull
	for _, p := range l.found {
		if l.ended || !p.MergedAt.Before(l.reached) {
			pulls = append(pulls, p)
		}
	}
	slices.SortFunc(pulls, func(a, b snapshot.Pull) int { return cmp.Or(b.MergedAt.Compare(a.MergedAt), b.Number-a.Number) })
	for len(pulls) > few && pulls[0].MergedAt.Sub(pulls[len(pulls)-1].MergedAt) > year {
		pulls = pulls[:len(pulls)-1]
	}
	return pulls
}

// lifted counts the pull requests that were read only because they were touched after their merge.
func (l *pullList) lifted() int {
	count := 0
	for _, p := range l.found {
		if p.MergedAt.Before(l.reached) {
			count++
		}
	}
	return count
}

// wanting reports whether another page would tell more about what people have done lately.
func (l *pullList) wanting() bool {
	pulls := l.latest()
	if len(pulls) == 0 {
		return l.open() && !l.swamped
	}
	people := 0
	for _, p := range pulls {
		if !p.Author.Automated() {
			people++
		}
	}
	return l.open() && !l.swamped && !enough(pulls[0].MergedAt.Sub(l.reached), people)
}
