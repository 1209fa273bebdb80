package ghhistory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"reflect"

	"github.com/shurcooL/githubv4"
)

// client asks about one repository.
type client struct {
	graphQL     *githubv4.Client
	owner, name string
}

func newClient(authorised *http.Client, url, owner, name string) *client {
	inspected := *cmp.Or(authorised, http.DefaultClient)
	inspected.Transport = inspector{cmp.Or(inspected.Transport, http.DefaultTransport)}
	return &client{githubv4.NewEnterpriseClient(url, &inspected), owner, name}
}

// query gathers typed selections on the repository, as many as are needed at run time.
type query struct {
	fields    []reflect.StructField
	targets   []reflect.Value
	variables map[string]any
}

// with declares a variable and gives the text that refers to it.
// Whatever comes from the repository reaches a query only in this way.
func (q *query) with(value any) string {
	return q.named(fmt.Sprintf("v%d", len(q.variables)), value)
}

// named declares a variable that a struct tag refers to.
func (q *query) named(name string, value any) string {
	if q.variables == nil {
		q.variables = map[string]any{}
	}
	q.variables[name] = value
	return "$" + name
}

// selection asks for a field of the repository. The result is filled in when the query has run.
func selection[T any](q *query, field string) *T {
	return q.add(field, reflect.TypeFor[T]()).Addr().Interface().(*T)
}

func (q *query) add(field string, shape reflect.Type) reflect.Value {
	alias := fmt.Sprintf("f%d", len(q.fields))
	q.fields = append(q.fields, tagged("F"+alias, alias+":"+field, shape))
	q.targets = append(q.targets, reflect.New(shape).Elem())
	return q.targets[len(q.targets)-1]
}

func tagged(name, field string, shape reflect.Type) reflect.StructField {
	return reflect.StructField{Name: name, Type: shape, Tag: reflect.StructTag(fmt.Sprintf("graphql:%q", field))}
}

func (c *client) run(ctx context.Context, q *query) error {
	q.named("owner", githubv4.String(c.owner))
	q.named("name", githubv4.String(c.name))
	repository := tagged("Repository", "repository(owner:$owner,name:$name)", reflect.PointerTo(reflect.StructOf(q.fields)))
	answer := reflect.New(reflect.StructOf([]reflect.StructField{repository}))
	if err := c.graphQL.Query(ctx, answer.Interface(), q.variables); err != nil {
		if refused, ok := errors.AsType[refusal](err); ok {
			return refused.error // without the noise that net/http puts around it
		}
		return err
	}
	found := answer.Elem().Field(0)
	if found.IsNil() {
		return errIncomplete
	}
	for i, target := range q.targets {
		target.Set(found.Elem().Field(i))
	}
	return nil
}

const (
	fullPage     = 100
	smallestPage = 6
)

// shrinking runs attempt, and again with half the page size after each timeout.
// The size that worked is kept for the next page.
func shrinking(size *int, attempt func(size int) error) error {
	for {
		err := attempt(*size)
		if !errors.Is(err, errTimeout) || *size/2 < smallestPage {
			return err
		}
		*size /= 2
	}
}

// pager is the place reached in a connection.
type pager struct {
	size     int
	cursor   *githubv4.String
	ended    bool // there is no more
	cutShort bool // timeouts kept some of what was wanted from being read
}

type pageInfo struct {
	EndCursor   *githubv4.String
	HasNextPage bool
}

func (p *pager) open() bool { return !p.ended && !p.cutShort }

// advance reads a full page, in a few smaller ones if GitHub times out.
func (p *pager) advance(readPage func(size int) (pageInfo, error)) error {
	const maxPieces = 9
	p.size = cmp.Or(p.size, fullPage)
	for wanted, pieces := fullPage, 0; wanted > 0 && p.open(); pieces++ {
		if pieces == maxPieces {
			p.cutShort = true
			break
		}
		err := shrinking(&p.size, func(size int) error {
			info, err := readPage(min(size, wanted))
			if err == nil {
				p.cursor, p.ended, wanted = info.EndCursor, !info.HasNextPage, wanted-size
			}
			return err
		})
		if p.cutShort = errors.Is(err, errTimeout); err != nil && !p.cutShort {
			return err
		}
	}
	return nil
}
