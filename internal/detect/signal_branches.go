package detect

import (
	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/workflow"
)

var branchSignals = []Signal{
	{"production_branch", "Work lands on one branch, and a production branch that is still in use receives it",
		speaksFor(workflow.GitFlow, workflow.GitLabFlow), func(h *history.History) finding {
			production := productionOf(h)
			if production == nil || production.Role != history.Mainline && production.Role != history.Stable {
				return absent
			}
			return found(history.Fade(production.Idle, 365*history.Day), "Work lands on %s and later reaches %s", code(h.Work), code(production.Name))
		}},
	{"environment_branches", "Branches named for environments are kept up to date",
		speaksFor(workflow.GitLabFlow), func(h *history.History) finding {
			for _, side := range h.Sides {
				if side.Role == history.Live || side.Role == history.Staging {
					return found(history.Fade(side.Idle, 120*history.Day), "%s is kept up to date with %s", code(side.Name), code(h.Work))
				}
			}
			return absent
		}},
	{"maintained_versions", "Versioned branches still get commits of their own",
		speaksFor(workflow.ReleaseBranches), func(h *history.History) finding {
			names := maintained(h)
			return foundIf(len(names) > 0, "Versioned branches still get fixes: %s", codeList(names))
		}},
}
