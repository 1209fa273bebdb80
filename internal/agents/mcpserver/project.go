package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/branchwise/branchwise/internal/agents/checkout"
	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/githistory"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// Standing heads every answer, and says how far it can be trusted.
type Standing struct {
	Confirmed bool   `json:"confirmed" jsonschema:"whether a person confirmed the workflow behind this answer"`
	Notice    string `json:"notice,omitempty"`
}

// Project is what is known of a project at one moment. Its methods are the tools.
type Project struct {
	Standing
	// NoCommands is for Gemini CLI, whose policy is to refuse a command that a tool gave it.
	// It gets the facts, and writes its commands from the project's own instructions.
	NoCommands bool

	checkout *checkout.Checkout
	config   vcsconfig.Config
	workflow workflow.Name // that of the config, or unclear
}

const unconfirmed = "Unconfirmed: %s. A maintainer can confirm or correct it with `bot init`."

// Open reads the project that holds path. With no confirmed config, it goes by detection.
func Open(ctx context.Context, path string, source checkout.Server) (p Project, err error) {
	if p.checkout, err = checkout.Open(path); err != nil {
		return p, err
	}
	p.config, err = p.checkout.Config(ctx, source)
	p.Confirmed, p.workflow = err == nil, p.config.Workflow
	p.Notice = cmp.Or(p.checkout.GoneNotice(p.config), p.config.Outdated)
	if p.config.InheritedFrom != "" && p.Notice == "" {
		p.Notice = "These rules are the account's default, which this repository's history agrees with."
	}
	if errors.Is(err, checkout.ErrNoConfig) {
		err = p.guess(ctx, path)
	}
	p.config = p.config.Normal()
	return p, err
}

func (p *Project) guess(ctx context.Context, path string) error {
	history, err := githistory.Read(ctx, path)
	if errors.Is(err, githistory.ErrNotARepository) {
		_, p.config.Type, err = vcsconfig.Root(path)
		p.workflow = workflow.Unclear
		p.Notice = fmt.Sprintf(unconfirmed, "this project seems to use "+p.config.Type.Title())
		return err
	} else if err != nil {
		return err
	}
	result := detect.Default().Detect(history)
	p.config = vcsconfig.New(result.Workflow, result.Conventions)
	p.workflow = result.Workflow
	p.Notice = fmt.Sprintf(unconfirmed,
		fmt.Sprintf("history suggests %s (%.0f%% confident)", result.Workflow.Title(), 100*result.Confidence))
	if result.Workflow == workflow.Unclear {
		p.config.Workflow = workflow.Custom
		p.Notice = fmt.Sprintf(unconfirmed, "history shows no clear workflow, so these conventions are a guess")
	}
	return nil
}
