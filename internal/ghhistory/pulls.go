package ghhistory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/branchwise/branchwise/internal/github/failure"
	"github.com/branchwise/branchwise/internal/github/graphql"
	"github.com/branchwise/branchwise/internal/snapshot"
)

const (
	pullHeadingFields = `number title baseRefName headRefName isCrossRepository createdAt updatedAt mergedAt ` +
		`author{login __typename}`
	pullFields = pullHeadingFields + ` mergeCommit{` + commitFields + `} ` +
		`commits(first:1){totalCount nodes{commit{authoredDate}}}`
)

// pullHeading is the part of a pull request that costs no points.
type pullHeading struct {
	Number                         int
	Title                          string
	BaseRefName, HeadRefName       string
	IsCrossRepository              bool
	CreatedAt, UpdatedAt, MergedAt time.Time
	Author                         struct {
		Login    string
		Typename string `json:"__typename"`
	}
}

type pullNode struct {
	pullHeading
	MergeCommit *commitNode
	Commits     struct {
		TotalCount int
		Nodes      []struct {
			Commit struct{ AuthoredDate time.Time }
		}
	}
}

func (n pullHeading) pull() snapshot.Pull {
	p := snapshot.Pull{
		Number: n.Number, Title: n.Title,
		Author: snapshot.Person{Name: n.Author.Login, Bot: n.Author.Typename == "Bot"},
		Base:   n.BaseRefName, Head: n.HeadRefName, FromFork: n.IsCrossRepository,
		CreatedAt: n.CreatedAt, MergedAt: n.MergedAt,
	}
	if p.Author.Bot {
		p.Author.Name += "[bot]" // as in its commits
	}
	return p
}

func (n pullNode) pull() snapshot.Pull {
	p := n.pullHeading.pull()
	p.CommitCount = n.Commits.TotalCount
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
	tooManyOld bool // the extra pages ran out
	refused    bool // the token may not read pull requests
	unreadable int  // how many GitHub failed to give
}

func (r *reader) morePulls(ctx context.Context) error {
	l := &r.pulls
	err := l.advance(func(size int) (pageInfo, error) {
		const merged = "pullRequests(states:MERGED,orderBy:{field:UPDATED_AT,direction:DESC},first:%s,after:%s)" +
			"{" + pageFields + " nodes{" + pullFields + "}}"
		q := &graphql.Query{}
		page := graphql.Select[*struct {
			PageInfo pageInfo
			Nodes    []*pullNode
		}](q, fmt.Sprintf(merged, q.Number(size), q.Cursor(l.cursor)))
		if err := r.api.Run(ctx, q); err != nil {
			return pageInfo{}, err
		}
		if *page == nil || slices.Contains((*page).Nodes, nil) && len(q.Failed) == 0 {
			return pageInfo{}, q.Incomplete()
		}
		for _, node := range (*page).Nodes {
			if node == nil {
				l.unreadable++
			} else {
				l.found[node.Number], l.reached = node.pull(), node.UpdatedAt
			}
		}
		return (*page).PageInfo, nil
	})
	if errors.Is(err, graphql.ErrIncomplete) && failure.KindOf(err) == failure.Refusal {
		l.refused, l.cutShort = true, true
		return nil
	}
	return err
}

// latest is the unbroken run of the newest merges, back to a year before the first of them.
// A few older ones stay if there is little else.
func (l *pullList) latest() []snapshot.Pull {
	const few = 30
	var pulls []snapshot.Pull
	for _, p := range l.found {
		if l.ended || !p.MergedAt.Before(l.reached) {
			pulls = append(pulls, p)
		}
	}
	slices.SortFunc(pulls, newestMergeFirst)
	for len(pulls) > few && pulls[0].MergedAt.Sub(pulls[len(pulls)-1].MergedAt) > snapshot.Year {
		pulls = pulls[:len(pulls)-1]
	}
	return pulls
}

func newestMergeFirst(a, b snapshot.Pull) int {
	return cmp.Or(b.MergedAt.Compare(a.MergedAt), b.Number-a.Number)
}

// recentCount leaves out the old pull requests that were read only because they were updated after their merge.
func (l *pullList) recentCount() int {
	count := 0
	for _, p := range l.found {
		if !p.MergedAt.Before(l.reached) {
			count++
		}
	}
	return count
}

// needsMore reports whether another page would tell more about what people have done lately.
func (l *pullList) needsMore() bool {
	pulls := l.latest()
	if len(pulls) == 0 {
		return l.open() && !l.tooManyOld
	}
	people := 0
	for _, p := range pulls {
		if !p.Author.Automated() {
			people++
		}
	}
	return l.open() && !l.tooManyOld && !reachesFarEnough(pulls[0].MergedAt.Sub(l.reached), people)
}
