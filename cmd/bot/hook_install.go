package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/branchwise/branchwise/internal/agents/checkout"
	"github.com/branchwise/branchwise/internal/agents/codingagent"
	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/agents/hookinstall"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

type hookChoice struct {
	Path string   `arg:"" optional:"" default:"." type:"existingdir" help:"A folder of the repository."`
	Only []string `enum:"pre-push,claude-code,codex,gemini,copilot" placeholder:"HOOK" help:"Just these, of ${enum}."`
}

func (c hookChoice) wants(name string) bool { return len(c.Only) == 0 || slices.Contains(c.Only, name) }

// agents are those named with --only, or else those in use.
func (c hookChoice) agents(clone *hookinstall.Clone) []codingagent.Agent {
	return slices.DeleteFunc(slices.Clone(codingagent.All), func(agent codingagent.Agent) bool {
		return clone.Root() == "" || !c.wants(agent.Name) || len(c.Only) == 0 && !clone.Uses(agent)
	})
}

type hookChange struct {
	hookChoice
	Global bool `help:"Allow a change in a core.hooksPath that all your repositories share."`
}

// apply runs the chosen steps, and reports each file that one names. One failing does not hold up the others.
func (c hookChange) apply(
	clone *hookinstall.Clone, report string,
	prePush func() ([]string, error), inAgent func(codingagent.Agent) ([]string, error),
) (err error) {
	clone.MayEditGlobal = c.Global
	var files []string
	if c.wants("pre-push") {
		files, err = prePush()
	}
	for _, agent := range c.agents(clone) {
		more, agentErr := inAgent(agent)
		files, err = append(files, more...), errors.Join(err, agentErr)
	}
	for _, file := range files {
		fmt.Printf(report+"\n", file)
	}
	if len(files) == 0 && err == nil {
		fmt.Println("There was nothing to do.")
	}
	return err
}

type installHooks struct {
	hookChange
	Strict bool `help:"Make the pre-push hook stop a push for a branch's name or a ticket too."`
	configFlags
}

func (c *installHooks) Run(ctx context.Context) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	clone, err := hookinstall.Open(c.Path)
	if err != nil {
		return err
	}
	project := clone.Checkout()
	prePush := func() ([]string, error) { return clone.InstallPrePush(program, c.Strict) }
	err = c.apply(clone, "Set up %s.", prePush, clone.InstallAgent)
	config, configErr := project.Config(ctx, c.server())
	agents := c.agents(clone)
	if configErr == nil && len(agents) > 0 {
		err = errors.Join(err, shareBlock(project, config))
	}
	if err != nil {
		return err
	}
	for _, advice := range clone.Status(c.wants("pre-push"), agents, config, configErr).Advice {
		fmt.Println(advice)
	}
	return nil
}

// shareBlock hands the block on to the agents that have just been set up, if AGENTS.md has it.
func shareBlock(project *checkout.Checkout, config vcsconfig.Config) error {
	root := project.Worktree()
	if _, hasBlock, _ := guidance.LocalProject(root).BlockFor(codingagent.Agent{}, config); !hasBlock {
		return nil
	}
	update, err := project.AgentsUpdate(root, config)
	if err != nil {
		return err
	}
	changed, err := update.Write(root)
	for _, name := range changed {
		fmt.Printf("Updated %s.\n", name)
	}
	return err
}

type uninstallHooks struct{ hookChange }

func (c *uninstallHooks) Run() error {
	clone, err := hookinstall.Open(c.Path)
	if err != nil {
		return err
	}
	return c.apply(clone, "Removed Branchwise from %s.", clone.UninstallPrePush, clone.UninstallAgent)
}

type hookStatus struct {
	hookChoice
	configFlags
}

func (c *hookStatus) Run(ctx context.Context) error {
	clone, err := hookinstall.Open(c.Path)
	if err != nil {
		return err
	}
	config, configErr := clone.Checkout().Config(ctx, c.server())
	status := clone.Status(c.wants("pre-push"), c.agents(clone), config, configErr)
	for _, line := range slices.Concat(status.Facts, status.Advice) {
		fmt.Println(line)
	}
	return nil
}
