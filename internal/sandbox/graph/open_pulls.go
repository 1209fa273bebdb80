package graph

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/branchwise/branchwise/internal/sandbox/gitdata"
)

// LivePull is a pull request that was opened on the stand-in. Those in a history are all merged.
type LivePull struct {
	Number                    int
	Title, Author, Head, Base string
	State                     string // OPEN, CLOSED or MERGED
	HeadSHA, Association      string
	Fork, InStack             bool
	CreatedAt                 time.Time
	BaseChanges               []string // the bases that it had before
	Files                     func() []string
}

func (r *Repository) livePull(number int) (LivePull, bool) {
	pulls := r.livePulls(func(p LivePull) bool { return p.Number == number })
	return append(pulls, LivePull{})[0], len(pulls) > 0
}

func (r *Repository) livePulls(keep func(LivePull) bool) []LivePull {
	if r.LivePulls == nil {
		return nil
	}
	return slices.DeleteFunc(r.LivePulls(), func(p LivePull) bool { return !keep(p) })
}

// resolve also knows refs/pull/N/head, which the base repository has for a fork's pull request too.
func (r *Repository) resolve(ref string) *gitdata.Commit {
	var number int
	if _, err := fmt.Sscanf(ref, "refs/pull/%d/head", &number); err != nil {
		isForkHead := func(p LivePull) bool { return p.Fork && p.HeadSHA == ref }
		if r.Quirks[ForkCommitsUnknown] && len(r.livePulls(isForkHead)) > 0 {
			return nil
		}
		return r.Git.Resolve(ref)
	}
	if pull, found := r.livePull(number); found && !r.Quirks[LatePullRefs] {
		return r.Git.Lookup(pull.HeadSHA)
	}
	return nil
}

func repositoryOf(ctx context.Context, git *gitdata.Repo) *Repository {
	found, _ := callOf(ctx).found.Load(git)
	return found.(*Repository)
}

func (r *repository) URL() uri { return uri(r.of.URL) }

func (r *repository) SquashMergeCommitTitle(ctx context.Context) (string, error) {
	return "COMMIT_OR_PR_TITLE", forbidden(ctx, "squashMergeCommitTitle")
}

type uri string

func (uri) ImplementsGraphQLType(name string) bool { return name == "URI" }

func (u *uri) UnmarshalGraphQL(input any) error {
	*u = uri(fmt.Sprint(input))
	return nil
}

func (r *repository) PullRequest(args struct{ Number int32 }) (*pullRequest, error) {
	if pull, found := r.of.livePull(int(args.Number)); found {
		return newLivePullRequest(r.of.Git, pull), nil
	}
	return nil, refuse("NOT_FOUND", "Could not resolve to a PullRequest with the number of %d.", args.Number)
}

func newLivePullRequest(git *gitdata.Repo, live LivePull) *pullRequest {
	var of gitdata.Pull
	of.Number, of.Title, of.Author = live.Number, live.Title, live.Author
	of.Head, of.Base, of.Fork, of.CreatedAt = live.Head, live.Base, live.Fork, live.CreatedAt
	p := newPullRequest(git, &of)
	p.live, p.State, p.HeadRefOid = live, live.State, objectID(live.HeadSHA)
	p.Merged, p.MergedAt = live.State == "MERGED", nil
	return p
}

func (p *pullRequest) AuthorAssociation() string { return cmp.Or(p.live.Association, "NONE") }

func (p *pullRequest) Stack() *struct{ Number int32 } {
	if !p.live.InStack {
		return nil
	}
	return &struct{ Number int32 }{1}
}

func (p *pullRequest) BaseRef(ctx context.Context) *ref {
	return (&repository{repositoryOf(ctx, p.git)}).Ref(struct{ QualifiedName string }{headsPrefix + p.BaseRefName})
}

type changedFile struct{ Path, ChangeType string }

func (p *pullRequest) Files(args Paging) *connection[changedFile] {
	var paths []string
	if p.live.Files != nil {
		paths = p.live.Files()
	}
	return paginate(args, len(paths), func(i int) *changedFile { return &changedFile{paths[i], "MODIFIED"} })
}

type baseChange struct{ PreviousRefName string }

func (c *baseChange) ToBaseRefChangedEvent() (*baseChange, bool) { return c, true }

func (p *pullRequest) TimelineItems(args struct {
	Paging
	ItemTypes *[]string
},
) *connection[baseChange] {
	changes := p.live.BaseChanges
	return paginate(args.Paging, len(changes), func(i int) *baseChange { return &baseChange{changes[i]} })
}

func (c *comparison) HeadTarget() *gitObject { return objectAt(c.git, c.head) }

// Commits are those that only the head has, oldest first.
func (c *comparison) Commits(ctx context.Context, args Paging) *connection[commit] {
	nextOfBase, stop := iter.Pull(c.git.Graph().Log(c.base))
	defer stop()
	inBase, reached := map[string]bool{}, time.Date(9999, time.January, 1, 0, 0, 0, 0, time.UTC)
	var ahead []*gitdata.Commit
	for next := range c.git.Graph().Log(c.head) {
		if len(ahead) == int(c.AheadBy) {
			break
		}
		for !inBase[next.ID] && !reached.Before(next.CommittedAt.Add(-24*time.Hour)) {
			older, more := nextOfBase()
			if !more {
				break
			}
			inBase[older.ID], reached = true, older.CommittedAt
		}
		if !inBase[next.ID] {
			ahead = append(ahead, next)
		}
	}
	slices.Reverse(ahead)
	if repositoryOf(ctx, c.git).Quirks[ComparisonsKeepOld] {
		ahead = ahead[:min(len(ahead), 250)]
	}
	return paginate(args, len(ahead), func(i int) *commit { return newCommit(c.git, ahead[i]) })
}
