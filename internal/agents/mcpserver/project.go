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

type project struct {
	path   string
	source checkout.Server
}

type knowledge struct {
	Standing
	checkout *checkout.Checkout
	config   vcsconfig.Config
	workflow workflow.Name // that of the config, or unclear
}

const unconfirmed = "Unconfirmed: %s. Tell the user so; they can confirm or correct it with `bot init`."

func (p project) read(ctx context.Context) (known knowledge, err error) {
	if known.checkout, err = checkout.Open(p.path); err != nil {
		return known, err
	}
	known.config, err = known.checkout.Config(ctx, p.source)
	known.Confirmed, known.workflow = err == nil, known.config.Workflow
	known.Notice = cmp.Or(known.checkout.GoneNotice(known.config), known.config.Outdated)
	if known.config.InheritedFrom != "" && known.Notice == "" {
		known.Notice = "These rules are the account's default, which this repository's history agrees with."
	}
	if errors.Is(err, checkout.ErrNoConfig) {
		err = known.guess(ctx, p.path)
	}
	known.config = known.config.Normal()
	return known, err
}

func (k *knowledge) guess(ctx context.Context, path string) error {
	history, err := githistory.Read(ctx, path)
	if errors.Is(err, githistory.ErrNotARepository) {
		_, k.config.Type, err = vcsconfig.Root(path)
		k.workflow = workflow.Unclear
		k.Notice = fmt.Sprintf(unconfirmed, "this project seems to use "+k.config.Type.Title())
		return err
	} else if err != nil {
		return err
	}
	result := detect.Default().Detect(history)
	k.config = vcsconfig.New(result.Workflow, result.Conventions)
	k.workflow = result.Workflow
	k.Notice = fmt.Sprintf(unconfirmed,
		fmt.Sprintf("history suggests %s (%.0f%% confident)", result.Workflow.Title(), 100*result.Confidence))
	if result.Workflow == workflow.Unclear {
		k.config.Workflow = workflow.Custom
		k.Notice = fmt.Sprintf(unconfirmed, "history shows no clear workflow, so these conventions are a guess")
	}
	return nil
}
