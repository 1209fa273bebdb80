// Package mcpserver serves a project's workflow to coding agents over the Model Context Protocol.
package mcpserver

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/branchwise/branchwise/internal/agents/check"
	"github.com/branchwise/branchwise/internal/agents/checkout"
	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/basecheck"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// New makes the server for the project that holds path. Every call reads the project afresh, and none writes to it.
func New(version, path string, source checkout.Server) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "branchwise", Version: version}, &mcp.ServerOptions{
		Instructions: "Call plan_change before you create a branch, and check_change before you push " +
			"or open a pull request. The base of a pull request is often not the default branch.",
	})
	p := project{path: path, source: source}
	mcp.AddTool(server, readOnlyTool("get_workflow",
		"Get how this project branches, merges and releases: its workflow, its conventions and the rules to follow.",
	), p.getWorkflow)
	mcp.AddTool(server, readOnlyTool("plan_change",
		"Plan a change so that the project accepts it. Each kind may have its own base. Gives the branch, the base, "+
			"the title, the changelog file, the labels, the template, the commands, and what must follow the merge.",
	), p.planChange)
	mcp.AddTool(server, readOnlyTool("check_change",
		"Check a branch, its commits and the base of its pull request against the project's conventions, "+
			"with a fix for each miss.",
	), p.checkChange)
	mcp.AddTool(server, readOnlyTool("find_change",
		"Find which long-lived branches and releases have a commit or a pull request, as it is or as a copy. "+
			"With no change, list those that are due to be merged back or upward.",
	), p.findChange)
	return server
}

func readOnlyTool(name, description string) *mcp.Tool {
	hints := &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)}
	return &mcp.Tool{Name: name, Description: description, Annotations: hints}
}

type workflowInput struct {
	Role string `json:"role,omitempty" jsonschema:"developer (the default), architect or planner"`
}

type workflowOutput struct {
	Standing
	Type        vcsconfig.System      `json:"type"`
	Workflow    workflow.Name         `json:"workflow"`
	Conventions vcsconfig.Conventions `json:"conventions"`
	Adaptations vcsconfig.Adaptations `json:"adaptations"`
	Rules       []string              `json:"rules"`
}

func (p project) getWorkflow(
	ctx context.Context, call *mcp.CallToolRequest, in workflowInput,
) (*mcp.CallToolResult, workflowOutput, error) {
	role, err := guidance.ParseRole(in.Role)
	if err != nil {
		return nil, workflowOutput{}, err
	}
	known, err := p.read(ctx)
	if err != nil {
		return nil, workflowOutput{}, err
	}
	c := known.config
	rules := guidance.RulesIn(known.checkout.Clone(), c, role)
	if takesNoCommands(call) {
		rules = guidance.RulesWithoutCommands(c, role)
	}
	return nil, workflowOutput{
		Standing: known.Standing, Type: c.Type, Workflow: known.workflow,
		Conventions: c.Conventions, Adaptations: c.Adaptations, Rules: rules,
	}, nil
}

type checkInput struct {
	Base   string `json:"base,omitempty" jsonschema:"the base that you mean to give the pull request"`
	Branch string `json:"branch,omitempty" jsonschema:"the branch to check; the current one by default"`
	Title  string `json:"title,omitempty" jsonschema:"the title that you mean to give the pull request"`
	Kind   string `json:"kind,omitempty" jsonschema:"the kind of change, as for plan_change"`
	Strict bool   `json:"strict,omitempty" jsonschema:"fail on any miss, not only on a wrong base"`
}

type checkOutput struct {
	Standing
	check.Report
}

func (p project) checkChange(
	ctx context.Context, call *mcp.CallToolRequest, in checkInput,
) (*mcp.CallToolResult, checkOutput, error) {
	known, err := p.read(ctx)
	if err != nil {
		return nil, checkOutput{}, err
	}
	kind, err := basecheck.ParseKind(in.Kind)
	if err != nil {
		return nil, checkOutput{}, err
	}
	given := basecheck.Change{Head: in.Branch, Base: in.Base, Title: in.Title, Kind: kind, AgentChoseBase: true}
	change, err := known.checkout.Complete(known.config, check.Change{Change: given})
	if err != nil {
		return nil, checkOutput{}, err
	}
	report := check.Run(known.config, change, in.Strict)
	for i, finding := range report.Findings {
		// A fix that rewrites commits keeps its commands, so that the agent asks the user before it runs them.
		if takesNoCommands(call) && finding.RightBase != "" && !finding.NeedsRebase {
			report.Findings[i].Fix = "Give the pull request the base in right_base."
		}
	}
	return nil, checkOutput{Standing: known.Standing, Report: report}, nil
}
