package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/branchwise/branchwise/internal/agents/codingagent"
	"github.com/branchwise/branchwise/internal/agents/hook"
	"github.com/branchwise/branchwise/internal/agents/hookinstall"
)

type hookCommand struct {
	Install    installHooks   `cmd:"" help:"Set up Git's pre-push hook, and a hook in each agent in use."`
	Uninstall  uninstallHooks `cmd:"" help:"Remove them again."`
	Status     hookStatus     `cmd:"" help:"Say what Git and each agent will read and run here."`
	PrePush    prePushHook    `cmd:"" help:"What the pre-push hook runs."`
	PreCommit  preCommitHook  `cmd:"" help:"What the pre-commit framework runs before a push."`
	ClaudeCode agentHook      `cmd:"" help:"What Claude Code runs before a tool."`
	Codex      agentHook      `cmd:"" help:"What Codex runs before a tool."`
	Gemini     agentHook      `cmd:"" help:"What Gemini CLI runs before a tool."`
	Copilot    agentHook      `cmd:"" help:"What Copilot CLI runs before a tool."`
}

type pushFlags struct {
	Strict bool `help:"Stop a push on any miss, a name or a ticket included."`
	configFlags
}

func (f pushFlags) check(ctx context.Context, remote string, refs io.Reader) error {
	refused, err := hook.PrePush(ctx, f.server(), remote, refs, os.Stderr, f.Strict)
	if refused {
		os.Exit(hookinstall.RefusalStatus)
	}
	return letThrough(err)
}

type prePushHook struct {
	Remote  string `arg:"" optional:"" default:"origin" help:"The remote's name, as Git passes it."`
	Address string `arg:"" optional:"" help:"Its address."`
	pushFlags
}

func (c *prePushHook) Run(ctx context.Context) error { return c.check(ctx, c.Remote, os.Stdin) }

type preCommitHook struct{ pushFlags }

// Run rebuilds Git's input, which pre-commit has read and passes on in variables.
func (c *preCommitHook) Run(ctx context.Context) error {
	line := os.ExpandEnv("$PRE_COMMIT_LOCAL_BRANCH $PRE_COMMIT_TO_REF $PRE_COMMIT_REMOTE_BRANCH ") +
		cmp.Or(os.Getenv("PRE_COMMIT_FROM_REF"), "0")
	return c.check(ctx, os.Getenv("PRE_COMMIT_REMOTE_NAME"), strings.NewReader(line))
}

type agentHook struct{ configFlags }

func (c *agentHook) Run(ctx context.Context, line *kong.Context) error {
	i := slices.IndexFunc(codingagent.All, func(a codingagent.Agent) bool { return a.Name == line.Selected().Name })
	judge := func(folder, tool string, input json.RawMessage) (string, error) {
		return hook.Refusal(ctx, c.server(), folder, tool, input)
	}
	return letThrough(codingagent.All[i].Answer(os.Stdin, os.Stdout, judge))
}

// letThrough reports a hook's own failure, which must stop nothing.
func letThrough(err error) error {
	if err != nil {
		fmt.Fprintln(os.Stderr, "Branchwise checked nothing:", err)
	}
	return nil
}
