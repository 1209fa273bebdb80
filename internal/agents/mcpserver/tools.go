package mcpserver

import (
	"errors"
	"time"

	"github.com/branchwise/branchwise/internal/agents/check"
	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/agents/where"
	"github.com/branchwise/branchwise/internal/basecheck"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

type workflowRequest struct {
	Role string `json:"role,omitempty" jsonschema:"developer (the default), architect or planner"`
}

type workflowAnswer struct {
	Standing
	Type        vcsconfig.System      `json:"type"`
	Workflow    workflow.Name         `json:"workflow"`
	Conventions vcsconfig.Conventions `json:"conventions"`
	Adaptations vcsconfig.Adaptations `json:"adaptations"`
	Rules       []string              `json:"rules"`
}

func (p Project) describe(request workflowRequest) (workflowAnswer, error) {
	c := p.config
	role, err := guidance.ParseRole(request.Role)
	rules := guidance.RulesIn(p.checkout.Clone(), c, role)
	if p.NoCommands {
		rules = guidance.RulesWithoutCommands(c, role)
	}
	return workflowAnswer{p.Standing, c.Type, p.workflow, c.Conventions, c.Adaptations, rules}, err
}

// PlanAnswer is what plan_change and `bot plan` give.
type PlanAnswer struct {
	Standing
	guidance.Plan
}

// Plan plans a change.
func (p Project) Plan(request guidance.Request) (PlanAnswer, error) {
	plan, err := guidance.PlanChange(p.config, request, p.checkout.Clone(), p.checkout.Pages())
	if err != nil && err.Error() == p.config.GoneNotice() { // The clone has more to say of that.
		err = errors.New(p.Notice)
	}
	if p.NoCommands {
		plan = plan.WithoutCommands()
	}
	return PlanAnswer{p.Standing, plan}, err
}

type checkRequest struct {
	Base   string `json:"base,omitempty" jsonschema:"the base that you mean to give the pull request"`
	Branch string `json:"branch,omitempty" jsonschema:"the branch to check; the current one by default"`
	Title  string `json:"title,omitempty" jsonschema:"the title that you mean to give the pull request"`
	Kind   string `json:"kind,omitempty" jsonschema:"the kind of change, as for plan_change"`
	Strict bool   `json:"strict,omitempty" jsonschema:"fail on any miss, not only on a wrong base"`
}

type checkAnswer struct {
	Standing
	check.Report
}

func (p Project) check(in checkRequest) (checkAnswer, error) {
	kind, err := basecheck.ParseKind(in.Kind)
	if err != nil {
		return checkAnswer{}, err
	}
	given := basecheck.Change{Head: in.Branch, Base: in.Base, Title: in.Title, Kind: kind, AgentChoseBase: true}
	change, err := p.checkout.Complete(p.config, check.Change{Change: given})
	if err != nil {
		return checkAnswer{}, err
	}
	report := check.Run(p.config, change, in.Strict)
	for i, finding := range report.Findings {
		// A fix that rewrites commits keeps its commands, so that the agent asks the user before it runs them.
		if p.NoCommands && finding.RightBase != "" && !finding.NeedsRebase {
			report.Findings[i].Fix = "Give the pull request the base in right_base."
		}
	}
	return checkAnswer{p.Standing, report}, nil
}

// FindRequest names a change to find.
type FindRequest struct {
	Change string `json:"change,omitempty" jsonschema:"a commit or #NUMBER; leave it out to list what is due"`
}

// FindAnswer is what find_change and `bot where` give.
type FindAnswer struct {
	Standing
	where.Report
}

// Find follows a change through the branches, or with none lists what is due.
func (p Project) Find(request FindRequest) (FindAnswer, error) {
	finder, err := where.NewFinder(p.checkout.Dir(), p.checkout.Clone(), p.config)
	if err != nil {
		return FindAnswer{}, err
	}
	report, err := finder.Report(request.Change, time.Now())
	if p.NoCommands {
		for i := range report.Branches {
			report.Branches[i].Next = nil
		}
		for i := range report.Due {
			report.Due[i].Next = nil
		}
	}
	return FindAnswer{p.Standing, report}, err
}
