package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/branchwise/branchwise/api"
	"github.com/branchwise/branchwise/internal/agents/checkout"
	"github.com/branchwise/branchwise/internal/agents/configclient"
	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/agents/mcpserver"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// configFlags say where the confirmed config comes from.
type configFlags struct {
	Server string `env:"BRANCHWISE_URL" placeholder:"URL" help:"A Branchwise server to ask first, with GITHUB_TOKEN."`
}

func (f configFlags) server() checkout.Server {
	token := cmp.Or(os.Getenv("GITHUB_TOKEN"), os.Getenv("GH_TOKEN"))
	return checkout.Server{URL: f.Server, Token: token, Repository: os.Getenv("GITHUB_REPOSITORY")}
}

// project is the one in the current folder.
func (f configFlags) project(ctx context.Context) (mcpserver.Project, error) {
	project, err := mcpserver.Open(ctx, ".", f.server())
	project.NoCommands = os.Getenv("GEMINI_CLI") != ""
	return project, err
}

type configCommand struct {
	Project string `arg:"" optional:"" default:"." help:"A folder, a config file, or owner/name with --server."`
	configFlags
	Format       string `placeholder:"FORMAT" predictor:"format" xor:"format" help:"yaml (default), json or agents."`
	JSON         bool   `name:"json" xor:"format" help:"Short for --format json."`
	Schema       bool   `xor:"format,role" help:"Print the config's JSON Schema instead."`
	UpdateAgents bool   `xor:"format,role" help:"Write the block into AGENTS.md and other agents' files instead."`
	Role         string `placeholder:"ROLE" predictor:"role" xor:"role" help:"developer, architect or planner."`
}

func (c *configCommand) Run(ctx context.Context) error {
	if c.Schema {
		_, err := os.Stdout.Write(api.Schema)
		return err
	}
	if c.JSON {
		c.Format = string(guidance.JSON)
	}
	view, err := guidance.ParseView(c.Format, c.Role, guidance.YAML)
	if err != nil {
		return err
	}
	config, goneNotice, err := c.read(ctx)
	switch {
	case err != nil:
		return err
	case c.UpdateAgents && goneNotice != "": // Everyone gets these files, and only this clone may lack the branch.
		return errors.New("nothing was written. " + goneNotice)
	case c.UpdateAgents:
		return updateAgents(c.Project, config)
	case goneNotice != "":
		fmt.Fprintln(os.Stderr, "Warning:", goneNotice)
	}
	_, err = os.Stdout.Write(view.Render(config))
	return err
}

func (c *configCommand) read(ctx context.Context) (config vcsconfig.Config, goneNotice string, err error) {
	switch info, err := os.Stat(c.Project); {
	case err == nil && !info.IsDir() && !c.UpdateAgents:
		config, err = vcsconfig.LoadFile(c.Project)
		return config, config.GoneNotice(), err
	case errors.Is(err, os.ErrNotExist) && c.Server != "" && !c.UpdateAgents:
		config, err = configclient.Fetch(ctx, c.Server, c.server().Token, c.Project)
		return config, config.GoneNotice(), err
	case err != nil || !info.IsDir():
		return config, "", fmt.Errorf("there is no folder %q; to print the config of owner/name, add --server",
			c.Project)
	}
	project, err := checkout.Open(c.Project)
	if err != nil {
		return config, "", err
	}
	config, err = project.Config(ctx, c.server())
	return config, project.GoneNotice(config), err
}

func updateAgents(dir string, config vcsconfig.Config) error {
	root, _, err := vcsconfig.Root(dir)
	if err != nil {
		return err
	}
	project, err := checkout.Open(root)
	if err != nil {
		return err
	}
	update, err := project.AgentsUpdate(root, config)
	if err != nil {
		return err
	}
	changed, err := update.Write(root)
	switch {
	case len(changed) > 0:
		fmt.Printf("Updated %s.\n", phrase.List(changed, "and"))
	case len(update.Warnings) > 0:
		fmt.Println("Nothing was changed.")
	case err == nil:
		fmt.Printf("%s is up to date.\n", guidance.AgentsFile)
	}
	for _, warning := range update.Warnings {
		fmt.Fprintln(os.Stderr, "Warning:", warning)
	}
	return err
}
