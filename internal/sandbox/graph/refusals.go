package graph

import (
	"context"
	"fmt"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
)

// Refusals says which fields are refused, by name, and how.
type Refusals map[string]Refusal

// A Refusal is one way in which GitHub refuses a field.
type Refusal int

const (
	// OutOfScope rejects the whole query, as for a classic token that lacks a scope. It works on any field.
	OutOfScope Refusal = iota + 1
	// Forbidden makes the field's parent null, as for an App that lacks a permission. It works on
	// mergeCommitAllowed, pullRequests and squashMergeCommitTitle, none of which can be null.
	Forbidden
)

type refusalsKey struct{}

// WithRefusals makes Execute refuse some fields.
func WithRefusals(ctx context.Context, refusals Refusals) context.Context {
	return context.WithValue(ctx, refusalsKey{}, refusals)
}

func refusalsIn(ctx context.Context) Refusals {
	refusals, _ := ctx.Value(refusalsKey{}).(Refusals)
	return refusals
}

func forbidden(ctx context.Context, field string) error {
	if refusalsIn(ctx)[field] != Forbidden {
		return nil
	}
	return refuse("FORBIDDEN", "Resource not accessible by integration")
}

func outOfScope(field *ast.Field) apiError {
	return apiError{
		Type:      "INSUFFICIENT_SCOPES",
		Message:   fmt.Sprintf("The '%s' field requires one of the following scopes: ['repo'].", field.Name),
		Locations: []gqlerror.Location{{Line: field.Position.Line, Column: field.Position.Column}},
	}
}
