package graph

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/validator"
)

const (
	maxPage  = 100
	maxNodes = 500_000
)

var parsedSchema = sync.OnceValue(func() *ast.Schema { return gqlparser.MustLoadSchema(&ast.Source{Input: Schema}) })

// price checks a query against GitHub's limits and works out its points: one request for
// each connection under each possible parent, by the hundred, rounded, and at least one.
func (t *tally) price(query, operationName string, given map[string]any) (int, error) {
	document, problems := gqlparser.LoadQueryWithRules(parsedSchema(), query, nil)
	if len(problems) > 0 {
		return 0, problems[0]
	}
	operation := document.Operations.ForName(operationName)
	if operation == nil {
		return 0, errors.New("an operation name is required")
	}
	var err error
	if t.variables, err = validator.VariableValues(parsedSchema(), operation, given); err != nil {
		return 0, err
	}
	if err := t.add(operation.SelectionSet, 1); err != nil {
		return 0, err
	}
	return max(1, (t.requests+50)/100), nil
}

type tally struct {
	variables       map[string]any
	requests, nodes int
	refusals        Refusals
	rejected        []apiError
}

func (t *tally) add(selections ast.SelectionSet, parents int) error {
	for _, selection := range selections {
		var err error
		switch s := selection.(type) {
		case *ast.InlineFragment:
			err = t.add(s.SelectionSet, parents)
		case *ast.Field:
			err = t.addField(s, parents)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *tally) addField(field *ast.Field, parents int) error {
	if t.refusals[field.Name] == OutOfScope {
		t.rejected = append(t.rejected, outOfScope(field))
	}
	if !strings.HasSuffix(field.Definition.Type.Name(), "Connection") {
		return t.add(field.SelectionSet, parents)
	}
	size, err := t.pageSize(field)
	if err != nil {
		return err
	}
	t.requests += parents
	if t.nodes += parents * size; t.nodes > maxNodes {
		return refuse("MAX_NODE_LIMIT_EXCEEDED",
			"This query requests more than the maximum limit of 500,000 possible nodes.")
	}
	return t.add(field.SelectionSet, parents*size)
}

func (t *tally) pageSize(field *ast.Field) (int, error) {
	args := field.ArgumentMap(t.variables)
	given := args["first"]
	switch last := args["last"]; {
	case given == nil && last == nil:
		return 0, refuse("MISSING_PAGINATION_BOUNDARIES",
			"You must provide a `first` or `last` value to properly paginate the `%s` connection.", field.Name)
	case given != nil && last != nil:
		return 0, refuse("",
			"Passing both `first` and `last` to paginate the `%s` connection is not supported.", field.Name)
	case given == nil:
		given = last
	}
	size, _ := strconv.Atoi(fmt.Sprint(given))
	if size < 1 || size > maxPage {
		return 0, refuse("EXCESSIVE_PAGINATION",
			"Requesting %v records on the `%s` connection is outside the limits of 1 and 100 records.",
			given, field.Name)
	}
	return size, nil
}
