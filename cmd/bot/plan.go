package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/agents/mcpserver"
)

type planCommand struct {
	Kind        string   `arg:"" help:"feature, fix, breaking, hotfix, docs, backport or release."`
	Description []string `arg:"" help:"What the change does, in a few words. For a release, its version."`
	Ticket      string   `help:"The ticket or issue, such as PROJ-123."`
	Scope       string   `help:"The part of the project, for titles that name one."`
	Affects     string   `placeholder:"VERSION" help:"The oldest version that has the bug."`
	Target      string   `placeholder:"VERSION" predictor:"branch" help:"A backport's version or branch, if not the newest."`
	configFlags
	JSON bool `name:"json" help:"Print the plan as JSON."`
}

func (c *planCommand) Run(ctx context.Context) error {
	project, err := c.project(ctx)
	if err != nil {
		return err
	}
	plan, err := project.Plan(guidance.Request{
		Kind: guidance.Kind(c.Kind), Description: strings.Join(c.Description, " "),
		Ticket: c.Ticket, Scope: c.Scope, Affects: c.Affects, Target: c.Target,
	})
	if err != nil {
		return err
	}
	if c.JSON {
		return writeIndented(os.Stdout, plan)
	}
	_, err = fmt.Print(planText(plan))
	return err
}

func planText(plan mcpserver.PlanAnswer) string {
	var text strings.Builder
	section := func(heading, indent string, lines ...string) {
		if len(lines) > 0 {
			fmt.Fprintf(&text, "\n%s\n%s%s\n", heading, indent, strings.Join(lines, "\n"+indent))
		}
	}
	if plan.Notice != "" {
		fmt.Fprintf(&text, "%s\n\n", plan.Notice)
	}
	for _, fact := range [][2]string{
		{"Branch", plan.Branch}, {"Base", plan.Base}, {"Title", plan.Title},
		{"Labels", strings.Join(plan.Labels, ", ")}, {"Tag", plan.Tag},
	} {
		if fact[1] != "" {
			fmt.Fprintf(&text, "%-7s %s\n", fact[0]+":", fact[1])
		}
	}
	section("Notes:", "- ", plan.Notes...)
	section("Run these, and stage your change before the commit:", "  ", plan.Commands...)
	for i, step := range plan.Then {
		if i == 0 {
			text.WriteString("\nAfter the merge:\n")
		}
		fmt.Fprintf(&text, "%d. %s\n", i+1, strings.Join(append([]string{step.What}, step.Commands...), "\n     "))
	}
	return text.String()
}
