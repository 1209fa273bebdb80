package mcpserver

import (
	"context"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/branchwise/branchwise/internal/agents/checkout"
	"github.com/branchwise/branchwise/internal/agents/where"
)

type findInput struct {
	Change string `json:"change,omitempty" jsonschema:"a commit or #NUMBER; leave it out to list what is due"`
}

// FindAnswer is what find_change and `bot where` give.
type FindAnswer struct {
	Standing
	where.Report
}

// Find follows a change through the branches of the project that holds path, or with none lists what is due.
func Find(ctx context.Context, path string, source checkout.Server, change string) (FindAnswer, error) {
	known, err := project{path: path, source: source}.read(ctx)
	if err != nil {
		return FindAnswer{}, err
	}
	finder, err := where.NewFinder(known.checkout.Dir(), known.checkout.Clone(), known.config)
	if err != nil {
		return FindAnswer{}, err
	}
	report, err := finder.Report(change, time.Now())
	return FindAnswer{known.Standing, report}, err
}

func (p project) findChange(
	ctx context.Context, call *mcp.CallToolRequest, in findInput,
) (*mcp.CallToolResult, FindAnswer, error) {
	answer, err := Find(ctx, p.path, p.source, in.Change)
	if takesNoCommands(call) {
		for i := range answer.Branches {
			answer.Branches[i].Next = nil
		}
		for i := range answer.Due {
			answer.Due[i].Next = nil
		}
	}
	return nil, answer, err
}
