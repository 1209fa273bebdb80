// Package mcpserver serves a project's workflow to coding agents over the Model Context Protocol.
package mcpserver

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/branchwise/branchwise/internal/agents/checkout"
)

type server struct {
	*mcp.Server
	path   string
	source checkout.Server
}

// New makes the server for the project that holds path. Every call reads the project afresh, and none writes to it.
func New(version, path string, source checkout.Server) *mcp.Server {
	s := server{mcp.NewServer(&mcp.Implementation{Name: "branchwise", Version: version}, &mcp.ServerOptions{
		Instructions: "Call plan_change before you create a branch, and check_change before you push " +
			"or open a pull request. The base of a pull request is often not the default branch. " +
			"If an answer has a notice, tell the user.",
	}), path, source}
	addTool(s, "get_workflow", Project.describe,
		"Get how this project branches, merges and releases: its workflow, its conventions and the rules to follow.")
	addTool(s, "plan_change", Project.Plan,
		"Plan a change so that the project accepts it. Each kind may have its own base. Gives the branch, the base, "+
			"the title, the changelog file, the labels, the template, the commands, and what must follow the merge.")
	addTool(s, "check_change", Project.check,
		"Check a branch, its commits and the base of its pull request against the project's conventions, "+
			"with a fix for each miss.")
	addTool(s, "find_change", Project.Find,
		"Find which long-lived branches and releases have a commit or a pull request, as it is or as a copy. "+
			"With no change, list those that are due to be merged back or upward.")
	return s.Server
}

func addTool[In, Out any](s server, name string, answer func(Project, In) (Out, error), description string) {
	hints := &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)}
	handle := func(ctx context.Context, call *mcp.CallToolRequest, in In) (_ *mcp.CallToolResult, out Out, err error) {
		project, err := Open(ctx, s.path, s.source)
		if err != nil {
			return nil, out, err
		}
		start := call.Session.InitializeParams()
		project.NoCommands = start != nil && start.ClientInfo != nil && start.ClientInfo.Name == "gemini-cli-mcp-client"
		out, err = answer(project, in)
		return nil, out, err
	}
	mcp.AddTool(s.Server, &mcp.Tool{Name: name, Description: description, Annotations: hints}, handle)
}
