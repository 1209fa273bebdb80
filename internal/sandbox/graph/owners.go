package graph

import (
	"context"
	"slices"
	"strings"
)

// Lister gives the names of the repositories of an account that the caller may see.
type Lister func(login string) (names []string, exists bool)

type listerKey struct{}

// WithLister lets Execute answer questions about accounts. Without it, none exists.
func WithLister(ctx context.Context, list Lister) context.Context {
	return context.WithValue(ctx, listerKey{}, list)
}

type owner struct {
	login string
	names []string
}

// RepositoryOwner is null, with no error, for an account that does not exist.
func (*root) RepositoryOwner(ctx context.Context, args struct{ Login string }) *owner {
	if list, given := ctx.Value(listerKey{}).(Lister); given {
		if names, exists := list(args.Login); exists {
			return &owner{args.Login, names}
		}
	}
	return nil
}

func (o *owner) ToOrganization() (*owner, bool) { return o, true }

func (o *owner) Repositories(ctx context.Context, args struct {
	Paging
	OrderBy           *order
	OwnerAffiliations *[]*string
},
) (*connection[repository], error) {
	if args.After != nil && *cursor(position(args.After, 0)) != *args.After {
		return nil, refuse("INVALID_CURSOR_ARGUMENTS", "`%s` does not appear to be a valid cursor.", *args.After)
	}
	names := slices.SortedFunc(slices.Values(o.names), func(a, b string) int {
		return strings.Compare(strings.ToLower(a), strings.ToLower(b))
	})
	return paginate(args.Paging, len(names), func(i int) *repository {
		found, _ := (&root{}).Repository(ctx, struct{ Owner, Name string }{o.login, names[i]})
		return found
	}), nil
}
