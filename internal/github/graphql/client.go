package graphql

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/github/failure"
)

// ErrTimeout stands for every form of timeout. A smaller query may succeed.
var ErrTimeout error = &failure.Error{Kind: failure.Timeout}

// Client sends queries. Its HTTP client carries the authorisation.
type Client struct {
	HTTP *http.Client
	URL  string
}

// Run fills in a query of top-level fields.
func (c Client) Run(ctx context.Context, q *Query) error { return c.run(ctx, q, "") }

// Repository sends queries about one repository.
type Repository struct {
	Client
	Owner, Name string
}

// Run fills in a query of the repository's fields. The caller must look at q.Failed, as null can pass for empty.
func (r Repository) Run(ctx context.Context, q *Query) error {
	return r.run(ctx, q, q.Repository(r.Owner, r.Name))
}

// RunWhole is Run for a caller that cannot use part of an answer.
func (r Repository) RunWhole(ctx context.Context, q *Query) error {
	if err := r.Run(ctx, q); err != nil || len(q.Failed) == 0 {
		return err
	}
	return q.Incomplete()
}

// run asks for the fields, within parent unless that is empty. GitHub rejects a whole query over a field that it does
// not know, or that the token's scopes do not cover. If that field is optional, run asks again without it.
func (c Client) run(ctx context.Context, q *Query, parent string) error {
	for asked := slices.Clone(q.fields); len(asked) > 0; {
		lines := layOut(asked, parent)
		answer, err := c.send(ctx, lines, q.variables)
		kept := slices.DeleteFunc(slices.Clone(asked), func(f field) bool {
			return f.optional && !answer.HasData() && isBlamed(f, lines, answer.Failed)
		})
		if len(kept) == len(asked) {
			return cmp.Or(err, q.decode(answer, asked, parent))
		}
		asked = kept
	}
	return nil
}

// layOut gives each field a line, because an error names the line that caused it. An optional field gets a parent of
// its own, because GitHub makes the parent null when it refuses a field that cannot be null.
func layOut(fields []field, parent string) []string {
	var shared, apart []string
	for _, f := range fields {
		switch {
		case parent == "":
			apart = append(apart, f.alias+":"+f.text)
		case f.optional:
			apart = append(apart, fmt.Sprintf("%s:%s{%[1]s:%[3]s}", f.alias, parent, f.text))
		default:
			shared = append(shared, f.alias+":"+f.text)
		}
	}
	if len(shared) == 0 {
		return apart
	}
	return slices.Concat([]string{parent + "{"}, shared, []string{"}"}, apart)
}

func isBlamed(f field, lines []string, errs []failure.FieldError) bool {
	line := 1 + slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, f.alias+":") })
	return slices.ContainsFunc(errs, func(e failure.FieldError) bool {
		return len(e.Locations) > 0 && e.Locations[0].Line == line
	})
}

func (c Client) send(ctx context.Context, lines []string, variables []variable) (failure.Answer, error) {
	text := strings.Join(lines, "\n")
	var declared []string
	values := map[string]any{}
	for _, v := range variables { // GitHub rejects a variable that nothing uses.
		if strings.Contains(text, "$"+v.name+",") || strings.Contains(text, "$"+v.name+")") {
			declared, values[v.name] = append(declared, "$"+v.name+":"+v.graphQLType), v.value
		}
	}
	answer, err := c.post(ctx, map[string]any{
		"query": fmt.Sprintf("query(%s){%s}", strings.Join(declared, ","), text), "variables": values,
	})
	announced, isAnnounced := errors.AsType[*failure.Error](err)
	switch {
	case failure.KindOf(err) == failure.Timeout && ctx.Err() == nil:
		return failure.Answer{}, ErrTimeout
	case failure.KindOf(err) == failure.Gone:
		return answer, fmt.Errorf("no such repository, or the token cannot read it: %w", err)
	case isAnnounced:
		return answer, announced // without the noise that net/http puts around it
	}
	return answer, err
}

func (c Client) post(ctx context.Context, content any) (failure.Answer, error) {
	const maxAnswer = 64 << 20
	body, _ := json.Marshal(content) // only text, numbers and times
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.URL, bytes.NewReader(body))
	if err != nil {
		return failure.Answer{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := cmp.Or(c.HTTP, http.DefaultClient).Do(request)
	if err != nil {
		return failure.Answer{}, err
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(io.LimitReader(response.Body, maxAnswer)); err != nil {
		return failure.Answer{}, err
	}
	answer, failed := failure.OfGraphQL(response, body)
	if failed != nil {
		return answer, failed
	}
	return answer, nil
}

func (q *Query) decode(answer failure.Answer, asked []field, parent string) error {
	q.Failed = slices.DeleteFunc(answer.Failed, func(failed failure.FieldError) bool {
		isOptional := slices.ContainsFunc(asked, func(f field) bool { return f.optional && f.holds(failed) })
		return isOptional && answer.HasData()
	})
	top := members(answer.Data)
	shared := top
	if parent != "" {
		shared = members(top["repository"])
	}
	for _, f := range asked {
		value := shared[f.alias]
		if f.optional && parent != "" {
			value = members(top[f.alias])[f.alias]
		}
		if value == nil && (!f.optional || top == nil) {
			return q.Incomplete()
		}
		if value != nil && json.Unmarshal(value, f.target) != nil {
			return &failure.Error{Status: http.StatusOK, Message: "the answer has the wrong shape"}
		}
	}
	return nil
}

// members splits a JSON object. Anything else has none.
func members(object json.RawMessage) (byName map[string]json.RawMessage) {
	_ = json.Unmarshal(object, &byName)
	return byName
}
