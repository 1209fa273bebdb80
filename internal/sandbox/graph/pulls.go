package graph

import (
	"cmp"
	"context"
	"crypto/sha1"
	"fmt"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/sandbox/gitdata"
	"github.com/branchwise/branchwise/internal/snapshot"
)

// PullRequests knows the merged ones of the history, or the open ones of the stand-in.
func (r *repository) PullRequests(ctx context.Context, args struct {
	Paging
	BaseRefName *string
	OrderBy     *order
	States      *[]string
},
) (*connection[pullRequest], error) {
	if args.States != nil && slices.Contains(*args.States, "OPEN") {
		open := r.of.livePulls(func(p LivePull) bool { return p.State == "OPEN" })
		node := func(i int) *pullRequest { return newLivePullRequest(r.of.Git, open[i]) }
		return paginate(args.Paging, len(open), node), forbidden(ctx, "pullRequests")
	}
	pulls := slices.DeleteFunc(slices.Clone(r.of.Git.Pulls()), func(p *gitdata.Pull) bool {
		return p.Inherited || args.States != nil && !slices.Contains(*args.States, "MERGED") ||
			args.BaseRefName != nil && p.Base != *args.BaseRefName
	})
	by := cmp.Or(args.OrderBy, &order{Direction: "ASC", Field: "CREATED_AT"})
	if by.Field == "CREATED_AT" {
		slices.SortFunc(pulls, func(a, b *gitdata.Pull) int {
			return cmp.Or(b.CreatedAt.Compare(a.CreatedAt), b.Number-a.Number)
		})
	}
	if by.Direction == "ASC" {
		slices.Reverse(pulls)
	}
	node := func(i int) *pullRequest { return newPullRequest(r.of.Git, pulls[i]) }
	return paginate(args.Paging, len(pulls), node), forbidden(ctx, "pullRequests")
}

type pullRequest struct {
	git  *gitdata.Repo
	of   *gitdata.Pull
	live LivePull

	State                           string
	HeadRefOid                      objectID
	Number                          int32
	Title, BaseRefName, HeadRefName string
	IsCrossRepository, Merged       bool
	CreatedAt, UpdatedAt            dateTime
	MergedAt                        *dateTime
	Author                          *actor // null for a deleted account
}

func newPullRequest(git *gitdata.Repo, of *gitdata.Pull) *pullRequest {
	p := &pullRequest{
		git: git, of: of, Number: int32(of.Number), Title: of.Title, BaseRefName: of.Base, HeadRefName: of.Head,
		IsCrossRepository: of.Fork, Merged: true, State: "MERGED",
		CreatedAt: dateTime{of.CreatedAt}, UpdatedAt: dateTime{of.UpdatedAt}, MergedAt: &dateTime{of.MergedAt},
	}
	if of.Author != "" {
		p.Author = &actor{of.Author, strings.HasSuffix(of.Author, "[bot]")}
	}
	return p
}

func (p *pullRequest) MergeCommit() *commit {
	if c := p.git.Lookup(p.of.MergeCommit); c != nil {
		return newCommit(p.git, c)
	}
	return nil
}

// BaseRepository is the repository that was asked about, or a made-up parent of it.
func (p *pullRequest) BaseRepository(ctx context.Context) *repository {
	if p.of.Inherited {
		return &repository{&Repository{NodeID: "R_parent", Owner: "parent", Name: "parent", Git: p.git}}
	}
	return &repository{repositoryOf(ctx, p.git)}
}

type pullCommit struct{ Commit *commit }

// Commits are made up, alike for every merge method: pulls.json has only their
// number and the date of the first.
func (p *pullRequest) Commits(args Paging) *connection[pullCommit] {
	return paginate(args, p.of.Commits, func(i int) *pullCommit {
		author := snapshot.Person{Name: p.of.Author}
		return &pullCommit{newCommit(p.git, &gitdata.Commit{Commit: snapshot.Commit{
			ID:     fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "%d/%d", p.of.Number, i))),
			Author: author, Committer: author, AuthoredAt: p.of.FirstCommitAt, CommittedAt: p.of.FirstCommitAt,
		}})}
	})
}
