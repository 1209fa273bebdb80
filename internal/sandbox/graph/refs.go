package graph

import (
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/sandbox/gitdata"
)

const (
	headsPrefix = "refs/heads/"
	tagsPrefix  = "refs/tags/"
)

type ref struct {
	in   *Repository
	Name string
	sha  string
}

func (r *repository) DefaultBranchRef() (*ref, error) {
	if r.of.ContentsHidden {
		return nil, refuse("FORBIDDEN", "Resource not accessible by integration")
	}
	return r.Ref(struct{ QualifiedName string }{headsPrefix + r.of.Git.DefaultBranch()}), nil
}

// Ref lets a short name hit a tag before a branch, as Git does.
func (r *repository) Ref(args struct{ QualifiedName string }) *ref {
	git := r.of.Git
	tag := strings.TrimPrefix(args.QualifiedName, tagsPrefix)
	if sha, ok := git.Tag(tag); ok && !strings.HasPrefix(tag, headsPrefix) {
		return &ref{r.of, tag, sha}
	}
	branch := strings.TrimPrefix(args.QualifiedName, headsPrefix)
	if sha, ok := git.Branch(branch); ok {
		return &ref{r.of, branch, sha}
	}
	return nil
}

// Refs come in name order. Only tags can be had by date: for branches GitHub ignores the wish.
func (r *repository) Refs(args struct {
	Paging
	OrderBy   *order
	Query     *string
	RefPrefix string
},
) *connection[ref] {
	git := r.of.Git
	var refs []*ref
	collect := func(prefix string, all func() map[string]string) {
		if !strings.HasPrefix(prefix, args.RefPrefix) && !strings.HasPrefix(args.RefPrefix, prefix) {
			return
		}
		for name, sha := range all() {
			name, ok := strings.CutPrefix(prefix+name, args.RefPrefix)
			if ok && (args.Query == nil || strings.Contains(strings.ToLower(name), strings.ToLower(*args.Query))) {
				refs = append(refs, &ref{r.of, name, sha})
			}
		}
	}
	collect(headsPrefix, git.Branches)
	collect(tagsPrefix, git.Tags)
	slices.SortFunc(refs, func(a, b *ref) int { return strings.Compare(a.Name, b.Name) })
	if by := args.OrderBy; by != nil {
		if by.Field == "TAG_COMMIT_DATE" && args.RefPrefix == tagsPrefix {
			refs = slices.DeleteFunc(refs, func(tag *ref) bool { return git.Lookup(tag.sha) == nil })
			slices.SortStableFunc(refs, func(a, b *ref) int {
				return git.Lookup(a.sha).CommittedAt.Compare(git.Lookup(b.sha).CommittedAt)
			})
		}
		if by.Direction == "DESC" {
			slices.Reverse(refs)
		}
	}
	return paginate(args.Paging, len(refs), func(i int) *ref { return refs[i] })
}

func (r *ref) Target() *gitObject { return objectAt(r.in.Git, r.sha) }

type comparison struct {
	git        *gitdata.Repo
	base, head string

	AheadBy, BehindBy int32
}

// Compare takes r as the base.
func (r *ref) Compare(args struct{ HeadRef string }) (*comparison, error) {
	head := r.in.resolve(args.HeadRef)
	if head == nil {
		return nil, refuse("NOT_FOUND", "Could not resolve head ref '%s'.", args.HeadRef)
	}
	if r.in.Quirks[UnrelatedNotFound] && rootOf(r.in.Git, r.sha) != rootOf(r.in.Git, head.ID) {
		return nil, refuse("NOT_FOUND", "No common ancestor.")
	}
	distance := r.in.Git.Distance(r.sha, head.ID)
	return &comparison{r.in.Git, r.sha, head.ID, int32(distance.Ahead), int32(distance.Behind)}, nil
}

func rootOf(git *gitdata.Repo, tip string) (id string) {
	for c := range git.Graph().Log(tip) {
		id = c.ID
	}
	return id
}
