package main

import (
	"context"
	"fmt"
	"os"

	"github.com/branchwise/branchwise/internal/agents/mcpserver"
)

type whereCommand struct {
	Change string `arg:"" optional:"" help:"A commit, or a pull request's number. Without one, list what is due."`
	configFlags
	JSON bool `name:"json" help:"Print the report as JSON."`
}

func (c *whereCommand) Run(ctx context.Context) error {
	project, err := c.project(ctx)
	if err != nil {
		return err
	}
	found, err := project.Find(mcpserver.FindRequest{Change: c.Change})
	if err != nil {
		return err
	}
	if c.JSON {
		return writeIndented(os.Stdout, found)
	}
	if found.Notice != "" {
		fmt.Fprintln(os.Stderr, found.Notice)
	}
	return found.Write(os.Stdout)
}
