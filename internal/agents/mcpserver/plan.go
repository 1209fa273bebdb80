package mcpserver

import (
	"context"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/branchwise/branchwise/internal/agents/checkout"
	"github.com/branchwise/branchwise/internal/agents/guidance"
)

// PlanAnswer is what plan_change and `bot plan` give.
type PlanAnswer struct {
	Standing
	guidance.Plan
}

// Plan plans a change to the project that holds path.
func Plan(ctx context.Context, path string, source checkout.Server, request guidance.Request) (PlanAnswer, error) {
	known, err := project{path: path, source: source}.read(ctx)
	if err != nil {
		return PlanAnswer{}, err
	}
	plan, err := guidance.PlanChange(known.config, request, known.checkout.Clone(), known.checkout.Pages())
	if err != nil && err.Error() == known.config.GoneNotice() { // The clone has more to say of that.
		err = errors.New(known.Notice)
	}
	return PlanAnswer{Standing: known.Standing, Plan: plan}, err
}

func (p project) planChange(
	ctx context.Context, call *mcp.CallToolRequest, in guidance.Request,
) (*mcp.CallToolResult, PlanAnswer, error) {
	answer, err := Plan(ctx, p.path, p.source, in)
	if takesNoCommands(call) {
		answer.Plan = answer.WithoutCommands()
	}
	return nil, answer, err
}

// takesNoCommands recognises Gemini CLI, whose policy is to refuse a command that a tool gave it.
// It gets the facts, and writes its commands from the project's own instructions.
func takesNoCommands(call *mcp.CallToolRequest) bool {
	start := call.Session.InitializeParams()
	return start != nil && start.ClientInfo != nil && start.ClientInfo.Name == "gemini-cli-mcp-client"
}
