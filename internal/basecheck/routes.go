package basecheck

import (
	"slices"

	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// Routes is how work moves between the long-lived branches of a config.
type Routes struct {
	// All are the long-lived branches.
	All []string
	// Lines are the lines of development, newest first. Fixes may be merged upward through them.
	Lines []string
	// Pipeline has the work branch, and then the branches that it is promoted through.
	Pipeline []string

	rules vcsconfig.Conventions
}

// RoutesOf reads the routes out of a config.
func RoutesOf(config vcsconfig.Config) Routes {
	rules := config.Conventions
	versions := slices.Clone(rules.ReleaseBranches)
	slices.SortStableFunc(versions, func(a, b string) int { return gitnames.CompareLines(b, a) })
	if !slices.Contains(versions, rules.FixBranch) {
		versions = slices.Insert(versions, 0, rules.FixBranch)
	}
	return Routes{
		All:      rules.Branches(),
		Lines:    distinct([]string{rules.BreakingBranch, config.Base()}, versions),
		Pipeline: distinct([]string{config.Base()}, rules.Environments, []string{rules.ProductionBranch}),
		rules:    rules,
	}
}

func distinct(lists ...[]string) (branches []string) {
	for _, branch := range slices.Concat(lists...) {
		if branch != "" && !slices.Contains(branches, branch) {
			branches = append(branches, branch)
		}
	}
	return branches
}

// IsLongLived reports whether the config names a branch.
func (r Routes) IsLongLived(branch string) bool { return slices.Contains(r.All, branch) }

// IsDeployed reports whether a branch is production, an environment, or the base for hotfixes alone.
func (r Routes) IsDeployed(branch string) bool {
	return branch != "" && !r.isLine(branch) && (slices.Contains(r.Pipeline, branch) || branch == r.rules.HotfixBase)
}

// IsTrial reports whether a branch is an environment before the last. Teams try changes there, and reset it.
func (r Routes) IsTrial(branch string) bool {
	return r.IsDeployed(branch) && slices.Contains(r.rules.Environments, branch) &&
		branch != r.Pipeline[len(r.Pipeline)-1] && branch != r.rules.ProductionBranch
}

func (r Routes) isLine(branch string) bool { return slices.Contains(r.Lines, branch) }

// isMaintained reports whether a branch is an older version, which is no kind's usual base.
func (r Routes) isMaintained(branch string) bool {
	return slices.Contains(r.rules.ReleaseBranches, branch) && branch != r.rules.FixBranch &&
		branch != r.rules.WorkBranch && branch != r.rules.BreakingBranch
}

// isNewer reports whether one branch gets new work before another does.
func (r Routes) isNewer(branch, than string) bool {
	switch {
	case r.isLine(branch) && r.isLine(than):
		return slices.Index(r.Lines, branch) < slices.Index(r.Lines, than)
	case r.isLine(than):
		return false
	case r.isLine(branch):
		return branch == r.rules.BreakingBranch || slices.Index(r.Pipeline, branch) == 0
	}
	return slices.Contains(r.Pipeline, branch) && slices.Index(r.Pipeline, branch) < slices.Index(r.Pipeline, than)
}

// copiesFixes reports whether fixes reach the maintained versions as copies, and not by merges.
func (r Routes) copiesFixes() bool {
	return r.rules.BackportMethod == vcsconfig.CherryPick || r.rules.BackportMethod == vcsconfig.BackportBot
}
