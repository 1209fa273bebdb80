// Package graphql is the client of GitHub's GraphQL API.
//
// A caller gathers fields in a Query, and each field's answer is decoded into a value of its own. GitHub may refuse a
// field to a token, or an older server may not know it. A field that is marked Optional then costs only its own fact.
package graphql

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/branchwise/branchwise/internal/github/failure"
)

// ErrIncomplete means that an answer lacks something that the caller needs.
var ErrIncomplete = errors.New("GitHub's answer lacks what was asked for")

// Query is a list of fields to ask for. The zero value is an empty query.
type Query struct {
	// Failed lists, once the query has run, why GitHub left null some part of a field that is not optional.
	Failed []failure.FieldError

	fields    []field
	variables []variable
}

type field struct {
	alias, text string
	target      any
	optional    bool
}

type variable struct {
	name, graphQLType string
	value             any
}

// Select asks for a field, such as `ref(qualifiedName:$v0){name}`. The result is filled in when the query has run.
func Select[T any](q *Query, text string) *T {
	target := new(T)
	q.fields = append(q.fields, field{alias: fmt.Sprint("f", len(q.fields)), text: text, target: target})
	return target
}

// Optional is Select for a field that the caller can do without. If GitHub refuses it, the result stays zero.
func Optional[T any](q *Query, text string) *T {
	target := Select[T](q, text)
	q.fields[len(q.fields)-1].optional = true
	return target
}

// Text declares a variable and gives its name. Names and other users' text reach a query only as variables.
func (q *Query) Text(value string) string { return q.declare("String!", value) }

// Number declares a variable for a number.
func (q *Query) Number(value int) string { return q.declare("Int!", value) }

// Cursor declares a variable for a place in a list. Nil is the start.
func (q *Query) Cursor(value *string) string { return q.declare("String", value) }

// Time declares a variable for the date of a commit.
func (q *Query) Time(value time.Time) string { return q.declare("GitTimestamp!", value) }

// Branch is the field of a repository that gives a branch.
func (q *Query) Branch(name string) string {
	return "ref(qualifiedName:" + q.Text("refs/heads/"+name) + ")"
}

// Object is the field of a repository that gives a Git object by its id.
func (q *Query) Object(id string) string { return "object(oid:" + q.declare("GitObjectID!", id) + ")" }

// Repository is the top-level field that gives a repository.
func (q *Query) Repository(owner, name string) string {
	return fmt.Sprintf("repository(owner:%s,name:%s)", q.Text(owner), q.Text(name))
}

func (q *Query) declare(graphQLType string, value any) string {
	name := fmt.Sprint("v", len(q.variables))
	q.variables = append(q.variables, variable{name, graphQLType, value})
	return "$" + name
}

// FailedWithin reports whether some part of the field behind a result of Select failed.
func (q *Query) FailedWithin(target any) bool {
	return slices.ContainsFunc(q.fields, func(f field) bool {
		return f.target == target && slices.ContainsFunc(q.Failed, f.holds)
	})
}

func (f field) holds(failed failure.FieldError) bool {
	return slices.Contains(failed.Path, any(f.alias))
}

// Incomplete is the error for an answer that lacks something needed. It has GitHub's reason, if there was one.
func (q *Query) Incomplete() error {
	if len(q.Failed) == 0 {
		return ErrIncomplete
	}
	reason := &failure.Error{Status: http.StatusOK, Message: q.Failed[0].Message}
	if q.Failed[0].Kind() == failure.Refusal { // A field that is not found does not mean that the repository is gone.
		reason.Kind = failure.Refusal
	}
	return fmt.Errorf("%w: %w", ErrIncomplete, reason)
}
