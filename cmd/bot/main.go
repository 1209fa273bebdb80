// Command bot is Branchwise: the GitHub App and its command-line tools.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
)

type commandLine struct {
	Serve serveCommand `cmd:"" help:"Run the GitHub App. With no credentials yet, serve the set-up page."`

	// demo

	Detect detectCommand `cmd:"" help:"Detect the workflow of a clone or of a repository on GitHub. Nothing is stored."`

	Init initCommand `cmd:"" help:"Confirm the workflow in a terminal, and write .github/vcs-config.yml."`

	Config configCommand `cmd:"" help:"Print the confirmed config, or the block for AGENTS.md."`
	Check  checkCommand  `cmd:"" help:"Check a branch, its commits and its base against the config."`
	MCP    mcpCommand    `cmd:"" name:"mcp" help:"Serve the config to coding agents, as an MCP server on stdio."`

	Audit auditCommand `cmd:"" help:"Score rule packs against labelled repositories and the answers that people gave, or fit a new pack."`

	Report reportCommand   `cmd:"" help:"List the installed repositories and where each stands."`
	DB     databaseCommand `cmd:"" name:"db" help:"Back up the database, or move it to PostgreSQL."`

	// doctor

	// others
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	parsed := kong.Parse(&commandLine{},
		kong.Name("bot"),
		kong.Description("Branchwise works out how a repository branches, merges and releases, and hands the confirmed answer to people, agents and tools."),
		kong.BindTo(ctx, (*context.Context)(nil)),
	)
	parsed.FatalIfErrorf(parsed.Run())
}
