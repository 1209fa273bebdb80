package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/dialogue/screen"
	"github.com/branchwise/branchwise/internal/sandbox"
	"github.com/branchwise/branchwise/internal/server"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

func mayOpenPullRequests(g *sandbox.Options, _ *server.Options) {
	g.Permissions = sandbox.PublishPermissions
}

// handOver is the part of the summary that describes the repository.
func (i installed) handOver() string {
	_, rest, found := strings.Cut(i.issue.Body(), "### Put it in the repository")
	require.True(i.t, found, i.issue.Body())
	section, _, _ := strings.Cut(rest, "<details>")
	return section
}

func (i installed) commitFiles(branch string, files map[string]string) {
	i.Advance(time.Minute)
	i.repo.Push(maintainer, branch, "Record the workflow", files)
	i.settle()
	i.Advance(time.Minute)
}

func (i installed) linkTo(pull *sandbox.Issue) string {
	return fmt.Sprintf("Merge [this pull request](<%s/acme/widgets/pull/%d>)", i.Host().Web, pull.Number)
}

// requireOpenPulls checks which branches have an open pull request, and that the issue links to just those.
func (i installed) requireOpenPulls(bases ...string) map[string]*sandbox.Issue {
	i.t.Helper()
	open := map[string]*sandbox.Issue{}
	for _, pull := range i.repo.PullRequests() {
		require.Equal(i.t, pull.IsOpen(), strings.Contains(i.handOver(), i.linkTo(pull)), i.handOver())
		if pull.IsOpen() {
			open[pull.View().Base] = pull
		}
	}
	require.ElementsMatch(i.t, bases, slices.Collect(maps.Keys(open)))
	return open
}

func (i installed) mergeEach(pulls map[string]*sandbox.Issue) {
	i.Advance(time.Minute)
	for _, pull := range pulls {
		pull.Merge(maintainer)
	}
	i.settle()
	i.Advance(time.Minute)
}

func TestTheIssueFollowsFilesThatAreCommittedByHand(t *testing.T) {
	i := newInstalled(t)
	i.tick("confirm")
	require.Contains(t, i.handOver(), "/new/develop?")
	require.Contains(t, i.handOver(), "/new/main?")

	first := i.config(i.repo)
	files := map[string]string{vcsconfig.Path: string(first.YAML()), guidance.AgentsFile: guidance.Block(first)}
	i.commitFiles("main", files)
	require.Contains(t, i.handOver(), "say this on `main`.")
	require.NotContains(t, i.handOver(), "/new/main?")
	i.commitFiles("develop", files)
	require.Contains(t, i.handOver(), "say this on `develop` and `main`.")

	i.tick("change", "other", "workflow-trunk-based")
	require.Equal(t, workflow.TrunkBased, i.answer())
	require.NotContains(t, i.handOver(), "Create")
	require.NotContains(t, i.handOver(), "say this")
	for _, branch := range []string{"main", "develop"} {
		require.Contains(t, i.handOver(), "`"+branch+"` **still tells agents something else.**")
		require.Contains(t, i.handOver(), "/edit/"+branch+"/")
	}
	require.Contains(t, i.issue.Body(), "workflow: trunk-based")
}

func TestATickSeesACommitThatNoEventAnnounced(t *testing.T) {
	i := newInstalled(t)
	i.tick("confirm")
	i.Hold()
	i.repo.Push(maintainer, "main", "Add it", map[string]string{vcsconfig.Path: string(i.config(i.repo).YAML())})
	i.TakeHeld()
	i.Release()
	i.Advance(time.Minute)
	i.tick("change", "other", "workflow-github-flow")
	require.Equal(t, workflow.GitHubFlow, i.answer())
	require.Contains(t, i.handOver(), "/edit/main/")
	require.NotContains(t, i.handOver(), "/new/main")
}

func TestEveryLongLivedBranchFollowsTheAnswerThereAndBack(t *testing.T) {
	i := newInstalled(t, mayOpenPullRequests)
	i.tick("confirm", screen.OptionPullRequest)
	for _, next := range []workflow.Name{workflow.GitHubFlow, workflow.GitFlow, ""} {
		before := i.config(i.repo)
		i.mergeEach(i.requireOpenPulls("develop", "main"))
		i.requireOpenPulls()
		require.Equal(t, before.Conventions, i.config(i.repo).Conventions)
		require.False(t, i.issue.IsOpen())
		for _, branch := range []string{"develop", "main"} {
			agents, _ := i.repo.Git().File(branch, guidance.AgentsFile)
			require.Equal(t, guidance.Block(before), string(agents), branch)
			require.Regexp(t, "say this on .*`"+branch+"`", i.handOver())
		}
		if next != "" {
			i.say("/workflow " + string(next))
			require.Equal(t, next, i.answer())
			require.NotContains(t, i.handOver(), "say this")
		}
	}
}

func TestAPullRequestThatWasClosedStaysClosedUntilItsBoxIsTicked(t *testing.T) {
	i := newInstalled(t, mayOpenPullRequests)
	i.tick("confirm", screen.OptionPullRequest)
	for _, pull := range i.requireOpenPulls("develop", "main") {
		pull.Close(maintainer)
	}
	i.settle()
	require.Contains(t, i.handOver(), "was closed without a merge")

	i.Advance(time.Minute)
	i.tick("change", "confirm")
	i.say("/workflow set merge_method rebase")
	i.restart()
	i.requireOpenPulls()

	i.tick(screen.OptionPullRequest)
	i.requireOpenPulls("develop", "main")
}

func TestACommandThatUpdatesBothPullRequestsTakesAtMost15Calls(t *testing.T) {
	// The guard's checks of those pull requests are counted in its own tests.
	i := newInstalled(t, permitted(sandbox.Permissions{"contents": "write", "pull_requests": "write", "checks": ""}))
	i.tick("confirm", screen.OptionPullRequest)
	i.ClearLog()
	i.say("/workflow set merge_method rebase")
	require.LessOrEqual(t, len(i.Requests()), 15, "%s", i.Requests())
	for _, pull := range i.requireOpenPulls("develop", "main") {
		require.Contains(t, pull.Files()[vcsconfig.Path], "merge_method: rebase")
	}
}

func TestClosingItsOwnPullRequestsCostsTheAppNoVisit(t *testing.T) {
	i := newInstalled(t, mayOpenPullRequests)
	i.tick("confirm", screen.OptionPullRequest)
	before := i.requireOpenPulls("develop", "main")
	i.ClearLog()
	i.say("/workflow set sign_off yes")
	require.False(t, before["main"].IsOpen())
	i.requireOpenPulls("develop", "main")
	require.Len(t, i.Requests().Matching("GET /repos/*/*/issues/1"), 1, "%s", i.Requests())
}
