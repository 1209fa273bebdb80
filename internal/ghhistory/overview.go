package ghhistory

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/branchwise/branchwise/internal/github/graphql"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/snapshot"
)

const datedCommitFields = `...on Commit{oid committedDate}`

// datedCommit is a commit's id and date.
type datedCommit struct {
	Oid           string
	CommittedDate time.Time
}

type tagNode struct {
	Name   string
	Target struct {
		datedCommit             // of a lightweight tag
		Target      datedCommit // of an annotated one
	}
}

// readOverview reads the branches, the tags and the names of the files near the root.
func (r *reader) readOverview(ctx context.Context) error {
	const newestTags = `refs(refPrefix:"refs/tags/",first:%s,orderBy:{field:TAG_COMMIT_DATE,direction:DESC})` +
		`{nodes{name target{` + datedCommitFields + ` ...on Tag{target{` + datedCommitFields + `}}}}}`
	return shrinking(new(fullPage), func(size int) error {
		q := &graphql.Query{}
		name := graphql.Select[string](q, "nameWithOwner")
		fork := graphql.Select[bool](q, "isFork")
		created := graphql.Select[time.Time](q, "createdAt")
		defaultBranch := graphql.Select[branchNode](q, "defaultBranchRef"+branchFields)
		tags := graphql.Select[*struct{ Nodes []tagNode }](q, fmt.Sprintf(newestTags, q.Number(size)))
		keepBranches := r.branches.ask(q, size, gitnames.WellKnownBranches(), nil)
		// A folder's entries cannot be paged, so after two timeouts only the root is listed.
		deep := size >= fullPage/2
		keepListing := r.listing.askTop(q, deep)
		if err := r.api.Run(ctx, q); err != nil {
			return err
		}

		r.Name, r.Fork, r.CreatedAt, r.DefaultBranch = *name, fork, *created, defaultBranch.Name
		if r.DefaultBranch == "" && len(q.Failed) > 0 {
			return q.Incomplete() // not to be taken for an empty repository
		}
		if *tags == nil {
			r.AddGap(false, "GitHub could not list the tags, so releases are missing.")
		} else {
			r.keepTags((*tags).Nodes)
		}
		keepListing()
		if r.top = r.ListTop(&r.listing, rootID); len(r.top) == 0 && len(q.Failed) > 0 {
			r.FilesMissed = true
			r.AddGap(false, "GitHub could not list the files, so a monorepo and written rules would go unnoticed.")
		}
		if !deep {
			r.FilesMissed = true
			r.AddGap(false, "GitHub timed out, so only the newest %d tags and the files at the root were read.",
				len(r.Tags))
		}
		r.branches.keep(*defaultBranch)
		return keepBranches()
	})
}

func (r *reader) keepTags(tags []tagNode) {
	for _, tag := range tags {
		if commit := cmp.Or(tag.Target.datedCommit, tag.Target.Target); commit.Oid != "" {
			r.Tags = append(r.Tags, snapshot.Tag{Name: tag.Name, Commit: commit.Oid, CommittedAt: commit.CommittedDate})
		}
	}
}
