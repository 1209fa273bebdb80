package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/branchwise/branchwise/internal/vcsconfig"
)

func TestAConfigThatWasCommittedToBothBranchesStopsNoMove(t *testing.T) {
	i := newGuarded(t, mayMove)
	files := map[string]string{vcsconfig.Path: string(i.config(i.repo).YAML()), "AGENTS.md": "# Agents"}
	for _, branch := range []string{"develop", "main"} {
		i.repo.SetBranch(maintainer, branch, i.repo.Commit(maintainer, branch, "Record the workflow", files))
	}
	i.repo.SetBranch(agent, "copilot/a", i.commitOn("main", "feat: add search"))
	i.settle()
	i.ClearLog()
	pull := i.repo.OpenPullRequest(agent, "feat: add search", "copilot/a", "main")
	i.settle()
	run := i.requireCheck("failure", pull)
	assert.Equal(t, []string{"move", "accept"}, run.Buttons())
	assert.NotContains(t, run.Output.Summary, "git rebase")
	assert.LessOrEqual(t, len(i.Requests()), 4, "%s", i.Requests())
}

func TestGuardMoveLeavesReleasesRevertsAndOtherPeoplesCommits(t *testing.T) {
	i := newGuarded(t, mayMove)
	i.say("/workflow set guard move")
	i.repo.SetBranch(maintainer, "develop", i.commitOn("develop", "feat: add more"))
	open := func(head, tip string) (conclusion, base string) {
		i.repo.SetBranch("dev-1", head, tip)
		pull := i.repo.OpenPullRequest("dev-1", "Sprint 42", head, "main")
		i.settle()
		return pull.Check().Conclusion, pull.View().Base
	}
	release := i.repo.Commit("dev-1", "develop", "chore: set the version", map[string]string{"app/package.json": "{}"})
	revert := i.repo.Commit("dev-1", "main", "fix: undo it\n\nThis reverts commit 0123abc.", map[string]string{"a.go": ""})
	theirs := i.repo.Commit("dev-2", "develop", "fix: settle the release", map[string]string{"b.go": ""})
	for head, test := range map[string]struct{ tip, conclusion, base string }{
		"sprint-42":      {release, "success", "main"},
		"undo":           {revert, "success", "main"},
		"feature/on-top": {i.commitOn(theirs, "feat: add search"), "failure", "main"},
		"feature/plain":  {i.commitOn("develop", "feat: add search"), "success", "develop"},
	} {
		conclusion, base := open(head, test.tip)
		assert.Equal(t, []string{test.conclusion, test.base}, []string{conclusion, base}, head)
	}
}
