package graph

import (
	"context"
	"slices"

	"github.com/graph-gophers/graphql-go"
)

type repository struct{ of *Repository }

func (r *repository) ID() graphql.ID           { return graphql.ID(r.of.NodeID) }
func (r *repository) DatabaseID() *int32       { return new(int32(r.of.ID)) }
func (r *repository) Name() string             { return r.of.Name }
func (r *repository) NameWithOwner() string    { return r.of.Owner + "/" + r.of.Name }
func (r *repository) CreatedAt() dateTime      { return dateTime{r.of.CreatedAt} }
func (r *repository) IsArchived() bool         { return r.of.Archived }
func (r *repository) IsEmpty() bool            { return r.of.Git.Empty() }
func (r *repository) IsFork() bool             { return r.of.Fork }
func (r *repository) IsPrivate() bool          { return r.of.Private }
func (r *repository) SquashMergeAllowed() bool { return slices.Contains(r.of.MergeMethods, "squash") }
func (r *repository) RebaseMergeAllowed() bool { return slices.Contains(r.of.MergeMethods, "rebase") }

func (r *repository) MergeCommitAllowed(ctx context.Context) (bool, error) {
	return slices.Contains(r.of.MergeMethods, "merge"), forbidden(ctx, "mergeCommitAllowed")
}

func (r *repository) PushedAt() *dateTime {
	if r.IsEmpty() {
		return nil
	}
	if !r.of.PushedAt.IsZero() {
		return &dateTime{r.of.PushedAt}
	}
	return &dateTime{r.of.Git.PushedAt()}
}

func (r *repository) Issue(args struct{ Number int32 }) (*issue, error) {
	if r.of.IssueEdits != nil {
		if edits, ok := r.of.IssueEdits(int(args.Number)); ok {
			return &issue{args.Number, edits, r.of.Quirks[HistoryWithoutBodies]}, nil
		}
	}
	return nil, refuse("NOT_FOUND", "Could not resolve to an Issue with the number of %d.", args.Number)
}

type issue struct {
	Number   int32
	edits    []Edit
	noBodies bool
}

type contentEdit struct {
	Diff     *string
	EditedAt dateTime
	Editor   *actor
}

// UserContentEdits come newest first. GitHub keeps the original and the latest 99.
func (i *issue) UserContentEdits(args Paging) *connection[contentEdit] {
	const latest = 99
	kept := i.edits
	if len(kept) > latest+1 {
		kept = slices.Concat(kept[:1], kept[len(kept)-latest:])
	}
	return paginate(args, len(kept), func(n int) *contentEdit {
		edit := kept[len(kept)-1-n]
		node := &contentEdit{EditedAt: dateTime{edit.At}, Editor: &actor{edit.Editor, edit.Bot}}
		if !i.noBodies {
			node.Diff = &edit.Body
		}
		return node
	})
}
