package check

import (
	"cmp"
	"fmt"

	"github.com/branchwise/branchwise/internal/basecheck"
)

// lostCommits finds a push that would take commits away from a long-lived branch.
func (c checker) lostCommits() *Finding {
	branch := cmp.Or(c.Base, c.Head)
	switch {
	case c.Push == nil || c.Fork || !c.IsLongLived(branch):
	case c.Push.Deletes:
		return &Finding{
			Rule: "delete", Fails: true,
			Message: "This would delete " + code(branch) + ", a long-lived branch.",
			Fix:     "Leave it in place. To retire it, take it out of the config first.",
		}
	case c.Push.Rewrites && !c.IsTrial(branch) && !c.verdict.Fails:
		return &Finding{
			Rule: "rewrite", Fails: true,
			Message: code(branch) + " has commits that this push lacks, and forcing it would drop them.",
			Fix:     "Fetch them and merge them in, or open a pull request.",
		}
	}
	return nil
}

// directCommits finds commits that would reach a long-lived branch with no pull request.
func (c checker) directCommits() *Finding {
	if c.Fork || c.Number > 0 || c.Base != "" && c.Push == nil || c.verdict.Fails {
		return nil
	}
	branch, commits := cmp.Or(c.Base, c.Head), c.Own
	switch {
	case branch == "":
		return nil
	case branch == c.config.Base() && c.config.Workflow.Describe().PullRequestsOnly:
	case c.IsDeployed(branch) && c.Base == "": // A release or a hotfix may be merged locally.
		commits = basecheck.FirstParents(commits)
	default:
		return nil
	}
	which := listIDs(c.written(commits))
	if which == "" {
		return nil
	}
	finding := &Finding{
		Rule: "direct-commit", hardToUndo: true,
		Message: fmt.Sprintf("%s has commits made directly on it: %s.", code(branch), which),
		Fix:     c.moveToTopic().sentence() + " Then open a pull request.",
	}
	if c.Base != "" {
		finding.Message = fmt.Sprintf("These commits would land on %s with no pull request: %s.", code(branch), which)
		finding.Fix = c.retarget(branch)
	}
	return finding
}
