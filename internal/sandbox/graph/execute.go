package graph

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/graph-gophers/graphql-go"
	"github.com/vektah/gqlparser/v2/gqlerror"
)

// Schema is the part of GitHub's schema that Execute serves.
//
//go:embed schema.graphql
var Schema string

var executor = sync.OnceValue(func() *graphql.Schema {
	return graphql.MustParseSchema(Schema, &root{}, graphql.UseFieldResolvers(), graphql.DisableFieldSelections())
})

// apiError is an entry of "errors". GitHub puts its type beside the message, not in extensions.
type apiError struct {
	Type      string              `json:"type,omitempty"`
	Path      []any               `json:"path,omitempty"`
	Message   string              `json:"message"`
	Locations []gqlerror.Location `json:"locations,omitempty"`
}

func (e *apiError) Error() string { return e.Message }

func refuse(kind, format string, args ...any) error {
	return &apiError{Type: kind, Message: fmt.Sprintf(format, args...)}
}

type response struct {
	Data   json.RawMessage `json:"data,omitempty"`
	Errors []apiError      `json:"errors,omitempty"`
}

// Finder gives a repository by name; nil for one that the caller may not see.
type Finder func(owner, name string) *Repository

// Execute answers one request; the response always goes out under HTTP 200. A refused query costs no points.
func Execute(ctx context.Context, requestBody []byte, find Finder) (body []byte, points int) {
	answer, points := execute(ctx, requestBody, find)
	body, _ = json.Marshal(answer)
	return body, points
}

func execute(ctx context.Context, body []byte, find Finder) (response, int) {
	var request struct {
		Query, OperationName string
		Variables            map[string]any
	}
	if err := json.Unmarshal(body, &request); err != nil {
		return response{Errors: []apiError{{Message: "Problems parsing JSON"}}}, 0
	}
	cost := tally{refusals: refusalsIn(ctx)}
	points, err := cost.price(request.Query, request.OperationName, request.Variables)
	if err != nil {
		return response{Errors: []apiError{describe(err, nil)}}, 0
	} else if len(cost.rejected) > 0 {
		return response{Errors: cost.rejected}, 0
	}
	ctx = context.WithValue(ctx, callKey{}, &call{find: find})
	result := executor().Exec(ctx, request.Query, request.OperationName, request.Variables)
	answer := response{Data: result.Data}
	for _, err := range result.Errors {
		answer.Errors = append(answer.Errors, describe(err, err.Path))
	}
	return answer, points
}

func describe(err error, path []any) apiError {
	if typed, ok := errors.AsType[*apiError](err); ok {
		return apiError{Type: typed.Type, Message: typed.Message, Path: path}
	}
	return apiError{Message: err.Error(), Path: path}
}

type callKey struct{}

type call struct {
	find  Finder
	found sync.Map // from a history to its *Repository
}

func callOf(ctx context.Context) *call { return ctx.Value(callKey{}).(*call) }

type root struct{}

func (*root) Repository(ctx context.Context, args struct{ Owner, Name string }) (*repository, error) {
	found := callOf(ctx).find(args.Owner, args.Name)
	if found == nil {
		return nil, refuse("NOT_FOUND", "Could not resolve to a Repository with the name '%s/%s'.",
			args.Owner, args.Name)
	}
	callOf(ctx).found.Store(found.Git, found)
	return &repository{found}, nil
}
