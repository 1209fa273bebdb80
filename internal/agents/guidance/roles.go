package guidance

import (
	"cmp"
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
	role := cmp.Or(Role(strings.ToLower(strings.TrimSpace(typed))), Developer)
	if !slices.Contains(Roles, role) {
		return "", errors.New("the role must be developer, architect or planner")
	}
	return role, nil
}

// generalAdvice holds where no standard workflow does.
var generalAdvice = workflow.Advice{
	Architect: "Write each design as one dated, self-contained document, " +
		"and ask how work is released before you plan around it.",
	Planner: "Plan self-contained deliverables, each complete in itself and with a date.",
}

func advice(c vcsconfig.Config, role Role) string {
	given := c.Workflow.Describe().Advice
	if given == (workflow.Advice{}) || c.Type != vcsconfig.Git {
		given = generalAdvice
	}
	return map[Role]string{Architect: given.Architect, Planner: given.Planner}[role]
}
