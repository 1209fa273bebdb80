package terminal

import (
	"cmp"

	"github.com/branchwise/branchwise/internal/agents/checkout"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// completed gives conventions to an answer that only named a workflow. The person has seen
// no list of what it would replace, and with --skip-detection history has supplied none.
func (s *session) completed(config vcsconfig.Config) vcsconfig.Config {
	if config.Type != vcsconfig.Git || config.DetectionMethod != vcsconfig.UserSelected {
		return config
	}
	switch known := s.known; {
	case known == nil || known.Type != vcsconfig.Git:
	case known.Workflow == config.Workflow && known.Base() != "":
		config.Conventions = known.Conventions
	default:
		config.Conventions = withStyleOf(known.Conventions, config.Conventions)
	}
	if clone, err := checkout.Open(s.project.root); err == nil { // --skip-detection must get past an unreadable one
		config = clone.WithUsualBranches(config)
	}
	return config
}

// withStyleOf carries over the conventions that hold under any workflow.
func withStyleOf(old, c vcsconfig.Conventions) vcsconfig.Conventions {
	if len(old.BranchPrefixes) > 0 {
		c.BranchPrefixes = old.BranchPrefixes
	}
	c.TicketPattern = cmp.Or(old.TicketPattern, c.TicketPattern)
	c.MergeMethod = cmp.Or(old.MergeMethod, c.MergeMethod)
	c.CommitStyle = cmp.Or(old.CommitStyle, c.CommitStyle)
	c.SignOff = old.SignOff || c.SignOff
	c.TagPattern = cmp.Or(old.TagPattern, c.TagPattern)
	return c
}
