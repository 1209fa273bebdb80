package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/agents/codingagent"
	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/agents/hookinstall"
)

type hookChoice struct {
	Path string   `arg:"" optional:"" default:"." type:"existingdir" help:"A folder of the repository."`
	Only []string `enum:"pre-push,claude-code,codex,gemini,copilot" placeholder:"HOOK" help:"Just these, of ${enum}."`

	clone *hookinstall.Clone
}

// AfterApply runs once the arguments are parsed.
func (c *hookChoice) AfterApply() (err error) {
	c.clone, err = hookinstall.Open(c.Path)
	return err
}

func (c hookChoice) wants(name string) bool { return len(c.Only) == 0 || slices.Contains(c.Only, name) }

// agents are those named with --only, or else those in use.
func (c hookChoice) agents() []codingagent.Agent {
	return slices.DeleteFunc(slices.Clone(codingagent.All), func(agent codingagent.Agent) bool {
		return c.clone.Worktree() == "" || !c.wants(agent.Name) || len(c.Only) == 0 && !c.clone.Uses(agent)
	})
}

type hookChange struct {
	hookChoice
	Global bool `help:"Allow a change in a core.hooksPath that all your repositories share."`
}

// apply runs the chosen steps, and reports each file that one names. One failing does not hold up the others.
func (c hookChange) apply(
	report string, prePush func() ([]string, error), inAgent func(codingagent.Agent) ([]string, error),
) (err error) {
	c.clone.MayEditGlobal = c.Global
	var files []string
	if c.wants("pre-push") {
		files, err = prePush()
	}
	for _, agent := range c.agents() {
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
	prePush := func() ([]string, error) { return c.clone.InstallPrePush(program, c.Strict) }
	err = c.apply("Set up %s.", prePush, c.clone.InstallAgent)
	config, configErr := c.clone.Config(ctx, c.server())
	agents := c.agents()
	if root := c.clone.Worktree(); configErr == nil && len(agents) > 0 {
		// The agents that have just been set up get the block too, if AGENTS.md has it.
		if _, hasBlock, _ := guidance.LocalProject(root).BlockFor(codingagent.Agent{}, config); hasBlock {
			err = errors.Join(err, updateAgents(root, config))
		}
	}
	if err != nil {
		return err
	}
	for _, advice := range c.clone.Status(c.wants("pre-push"), agents, config, configErr).Advice {
		fmt.Println(advice)
	}
	return nil
}

type uninstallHooks struct{ hookChange }

func (c *uninstallHooks) Run() error {
	return c.apply("Removed Branchwise from %s.", c.clone.UninstallPrePush, c.clone.UninstallAgent)
}

type hookStatus struct {
	hookChoice
	configFlags
}

func (c *hookStatus) Run(ctx context.Context) error {
	config, configErr := c.clone.Config(ctx, c.server())
	status := c.clone.Status(c.wants("pre-push"), c.agents(), config, configErr)
	_, err := fmt.Println(strings.Join(slices.Concat(status.Facts, status.Advice), "\n"))
	return err
}
