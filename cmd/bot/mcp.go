package main

import (
	"context"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/branchwise/branchwise/internal/agents/mcpserver"
)

type mcpCommand struct {
	Path string `arg:"" optional:"" default:"." type:"existingdir" help:"A folder of the project."`
	configFlags
}

func (c *mcpCommand) Run(ctx context.Context) error {
	err := mcpserver.New(version(), c.Path, c.server()).Run(ctx, &mcp.StdioTransport{})
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}
