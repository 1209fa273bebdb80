// Command bot is Branchwise: the GitHub App and its command-line tools.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"syscall"

	"github.com/alecthomas/kong"
)

type commandLine struct {
	Serve      serveCommand      `cmd:"" help:"Run the GitHub App. With no credentials yet, serve the set-up page."`
	Demo       demoCommand       `cmd:"" help:"Try the App in a browser, on a sample or your clone, offline."`
	Detect     detectCommand     `cmd:"" help:"Print the workflow of a clone, or of a repository on GitHub."`
	Scan       scanCommand       `cmd:"" help:"Find what needs attention across an account, or a folder of clones."`
	Init       initCommand       `cmd:"" help:"Confirm the workflow in a terminal, and write .github/vcs-config.yml."`
	Plan       planCommand       `cmd:"" help:"Plan a change, from its branch to what follows its merge."`
	Config     configCommand     `cmd:"" help:"Print the confirmed config, or the block for AGENTS.md."`
	Check      checkCommand      `cmd:"" help:"Check a branch, its commits and its base against the config."`
	Where      whereCommand      `cmd:"" help:"Show which branches and releases have a change, or what is due."`
	Hook       hookCommand       `cmd:"" help:"Run the check from Git and from coding agents, as a hook."`
	MCP        mcpCommand        `cmd:"" name:"mcp" help:"Serve the config to coding agents, over MCP on stdio."`
	Audit      auditCommand      `cmd:"" help:"Score rule packs against labels and people's answers, or fit one."`
	Report     reportCommand     `cmd:"" help:"List the installed repositories and where each stands."`
	DB         databaseCommand   `cmd:"" name:"db" help:"Back up the database, or move it to PostgreSQL."`
	Doctor     doctorCommand     `cmd:"" help:"Check a deployment, and say how to fix what is wrong."`
	Completion completionCommand `cmd:"" help:"Print the set-up for tab completion in a shell."`
	Version    versionFlag       `help:"Print the version."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	parser := kong.Must(&commandLine{},
		kong.Name("bot"),
		kong.Description("Branchwise works out how a repository branches, merges and releases, "+
			"and hands the confirmed answer to people, agents and tools.\n\n"+
			"To see it at work, run `bot demo`, or `bot detect` in a clone."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true, WrapUpperBound: 120}),
		kong.BindTo(ctx, (*context.Context)(nil)),
	)
	complete(parser)
	parsed, err := parser.Parse(withFlagsForWords(os.Args[1:]))
	parser.FatalIfErrorf(err)
	if parsed.Command() != "serve" && os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400) // most commands then end before the first collection
	}
	parsed.FatalIfErrorf(parsed.Run())
}

// withFlagsForWords takes `bot`, `bot help [COMMAND]` and `bot version` for the flags that people mean by them.
func withFlagsForWords(args []string) []string {
	switch {
	case len(args) == 0:
		return []string{"--help"}
	case args[0] == "help" || args[0] == "version":
		return slices.Concat(args[1:], []string{"--" + args[0]})
	}
	return args
}
