package main

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/branchwise/branchwise/internal/agents/check"
	"github.com/branchwise/branchwise/internal/agents/checkout"
	"github.com/branchwise/branchwise/internal/basecheck"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

type checkCommand struct {
	Path string `arg:"" optional:"" default:"." type:"existingdir" help:"A folder of the repository."`
	configFlags
	Base   string `placeholder:"BRANCH" predictor:"branch" help:"The pull request's base, outside GitHub Actions."`
	Head   string `placeholder:"BRANCH" help:"The branch to check, if not the current one."`
	Kind   string `placeholder:"KIND" help:"feature, fix, breaking, hotfix or docs, where no prefix says so."`
	Strict bool   `help:"Fail on any miss, not only on a wrong base or another line's commits."`
	JSON   bool   `name:"json" help:"Print the report as JSON."`
}

func (c *checkCommand) Run(ctx context.Context) error {
	project, err := checkout.Open(c.Path)
	if err != nil {
		return err
	}
	change, err := c.pullRequest()
	if err != nil {
		return err
	}
	config, err := c.rules(ctx, project, &change)
	if err != nil {
		return err
	}
	if change, err = project.Complete(config, change); err != nil {
		return err
	}
	report := check.Run(config, change, c.Strict)
	if c.JSON {
		err = writeIndented(os.Stdout, report)
	} else {
		err = report.Write(os.Stdout, os.Getenv("GITHUB_ACTIONS") == "true")
	}
	if err == nil && !report.Passed {
		return errors.New("the change does not follow the confirmed workflow")
	}
	return err
}

// rules are those of the base for a pull request in GitHub Actions, so that editing them there changes nothing.
func (c *checkCommand) rules(
	ctx context.Context, project *checkout.Checkout, change *check.Change,
) (vcsconfig.Config, error) {
	if change.Number == 0 && os.Getenv("GITHUB_BASE_REF") == "" {
		return project.Config(ctx, c.server())
	}
	config, fromHead, err := project.ConfigOfBase(ctx, c.server(), change.Base)
	if fromHead {
		change.Gaps = append(change.Gaps, "The rules are the pull request's own, because no long-lived branch "+
			"in this clone has a valid config.")
	}
	return config, err
}

// pullRequest is what the flags and GitHub Actions say of the change.
func (c *checkCommand) pullRequest() (change check.Change, err error) {
	if path := os.Getenv("GITHUB_EVENT_PATH"); path != "" && c.Head == "" {
		payload, err := os.ReadFile(path)
		if err != nil {
			return change, err
		}
		if change, err = check.FromEvent(payload); err != nil {
			return change, err
		}
	}
	if c.Head == "" {
		change.Head = cmp.Or(change.Head, os.Getenv("GITHUB_HEAD_REF"))
		change.Base = cmp.Or(change.Base, os.Getenv("GITHUB_BASE_REF"))
	}
	change.Head, change.Base = cmp.Or(c.Head, change.Head), cmp.Or(c.Base, change.Base)
	change.Kind, err = basecheck.ParseKind(c.Kind)
	return change, err
}
