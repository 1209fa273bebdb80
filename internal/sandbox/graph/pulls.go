package graph

import (
	"cmp"
	"crypto/sha1"
	"fmt"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/sandbox/gitdata"
	"github.com/branchwise/branchwise/internal/snapshot"
)

// PullRequests knows only merged ones.
func (r *repository) PullRequests(args struct {
	Paging
	BaseRefName *string
	OrderBy     *order
	States      *[]string
},
) *connection[pullRequest] {
	pulls := slices.DeleteFunc(slices.Clone(r.of.Git.Pulls()), func(p *gitdata.Pull) bool {
		return args.States != nil && !slices.Contains(*args.States, "MERGED") || args.BaseRefName != nil && p.Base != *args.BaseRefName
	})
	by := cmp.Or(args.OrderBy, &order{Direction: "ASC", Field: "CREATED_AT"})
	if by.Field == "CREATED_AT" {
		slices.SortFunc(pulls, func(a, b *gitdata.Pull) int { return cmp.Or(b.CreatedAt.Compare(a.CreatedAt), b.Number-a.Number) })
	}
	if by.Direction == "ASC" {
		slices.Reverse(pulls)
	}
	return paginate(args.Paging, len(pulls), func(i int) *pullRequest { return &pullRequest{r.of.Git, pulls[i]} })
}

type pullRequest struct {
	git *gitdata.Repo
	of  *gitdata.Pull
}

func (p *pullRequest) Number() int32           { return int32(p.of.Number) }
func (p *pullRequest) Title() string           { return p.of.Title }
func (p *pullRequest) BaseRefName() string     { return p.of.Base }
func (p *pullRequest) HeadRefName() string     { return p.of.Head }
func (p *pullRequest) IsCrossRepository() bool { return p.of.Fork }
func (p *pullRequest) Merged() bool            { return true }
func (p *pullRequest) MergedAt() *dateTime     { return &dateTime{p.of.MergedAt} }
func (p *pullRequest) CreatedAt() dateTime     { return dateTime{p.of.CreatedAt} }
func (p *pullRequest) UpdatedAt() dateTime     { return dateTime{p.of.UpdatedAt} }

// Author is null for a deleted account.
func (p *pullRequest) Author() *actor {
	if p.of.Author == "" {
		return nil
	}
	return &actor{p.of.Author, strings.HasSuffix(p.of.Author, "[bot]")}
}

func (p *pullRequest) MergeCommit() *commit {
	if c := p.git.Lookup(p.of.MergeCommit); c != nil {
		return &commit{p.git, c}
	}
	return nil
}

type pullCommit struct{ Commit *commit }

// Commits are made up, alike for every merge method: pulls.json has only their
// number and the date of the first.
func (p *pullRequest) Commits(args Paging) *connection[pullCommit] {
	return paginate(args, p.of.Commits, func(i int) *pullCommit {
		author := snapshot.Person{Name: p.of.Author}
		return &pullCommit{&commit{p.git, &gitdata.Commit{Commit: snapshot.Commit{
			ID:     fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "%d/%d", p.of.Number, i))),
			Author: author, Committer: author, AuthoredAt: p.of.FirstCommitAt, CommittedAt: p.of.FirstCommitAt,
		}}}}
	})
}
