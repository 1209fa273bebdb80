package guidance

import (
	"errors"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// Role is the job that an agent does.
type Role string

// The roles that have guidance.
const (
	Developer Role = "developer"
	Architect Role = "architect"
	Planner   Role = "planner"
)

// Roles lists them all.
var Roles = []Role{Developer, Architect, Planner}

// ParseRole reads a role in any letter case. None means Developer.
func ParseRole(typed string) (Role, error) {
	role := Role(strings.ToLower(strings.TrimSpace(typed)))
	if role == "" {
		return Developer, nil
	}
	if !slices.Contains(Roles, role) {
		return "", errors.New("the role must be developer, architect or planner")
	}
	return role, nil
}

var adviceByWorkflow = map[workflow.Name]map[Role]string{
	workflow.GitHubFlow: {
		Architect: "Keep designs feature-sized: each part fits one pull request and can be deployed once merged.",
		Planner:   "Write stories that each fit one pull request, take a few days at most and can ship on their own.",
	},
	workflow.GitFlow: {
		Architect: "Plan by release: say which version each part ships in, and what must migrate between versions.",
		Planner:   "Group stories into epics aimed at a release, one feature branch a story, and leave time to stabilise.",
	},
	workflow.TrunkBased: {
		Architect: "Design in small steps that each leave the trunk releasable, with unfinished work behind feature flags.",
		Planner:   "Write small, atomic stories that land within a day. Split anything longer, behind a feature flag.",
	},
	workflow.ReleaseBranches: {
		Architect: "Design for the next version, keep maintained versions compatible, and keep fixes apart from refactoring so that they can be backported.",
		Planner:   "Aim features at the next version. For each fix, name the versions that need it, with a task for each backport.",
	},
	workflow.GitLabFlow: {
		Architect: "Design changes that can be promoted one environment at a time, with settings and migrations for each.",
		Planner:   "Write stories that can be promoted on their own, and count one done when it reaches the last environment.",
	},
}

func advice(c vcsconfig.Config, role Role) string {
	if byRole, standard := adviceByWorkflow[c.Workflow]; standard && c.Type == vcsconfig.Git {
		return byRole[role]
	}
	return map[Role]string{
		Architect: "Write each design as one dated, self-contained document, and ask how work is released before you plan around it.",
		Planner:   "Plan self-contained deliverables, each complete in itself and with a date.",
	}[role]
}
