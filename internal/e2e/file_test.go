package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/dialogue/screen"
	"github.com/branchwise/branchwise/internal/sandbox"
	"github.com/branchwise/branchwise/internal/server"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

func TestAConfigFileCountsAsConfirmedAndTheNewerAnswerWins(t *testing.T) {
	w := newWorld(t)
	repo := w.addRepo("acme/widgets", workflow.GitFlow)
	w.Advance(-time.Hour)
	write := func(name string) {
		repo.Push(maintainer, "main", "Describe the workflow", map[string]string{
			vcsconfig.Path: "vcs_config:\r\n  workflow: " + name + "\r\n",
		})
	}
	write("gitflow")
	w.Install("acme", repo)
	w.settle()
	require.Equal(t, workflow.GitFlow, w.config(repo).Workflow)
	require.Empty(t, repo.BotIssues())

	w.Advance(time.Minute)
	repo.OpenIssue(maintainer, "Notes", "").Comment(maintainer, "/workflow trunk")
	w.settle()
	w.restart()
	require.Equal(t, workflow.TrunkBased, w.config(repo).Workflow)
	require.False(t, w.onlyIssue(repo).IsOpen())

	w.Advance(time.Minute)
	write("gitlab-flow")
	w.restart()
	require.Equal(t, workflow.GitLabFlow, w.config(repo).Workflow)
}

func TestABrokenConfigFileIsExplainedInTheIssue(t *testing.T) {
	w := newWorld(t)
	repo := w.addRepo("acme/widgets", workflow.GitFlow)
	repo.Push(maintainer, "main", "Describe the workflow", map[string]string{
		vcsconfig.Path: "vcs_config:\n  workflow: waterfall\n",
	})
	w.Install("acme", repo)
	w.settle()
	require.Empty(t, w.config(repo).Workflow)
	require.Contains(t, strings.ToLower(w.onlyIssue(repo).Body()), "line 2")
}

func TestWithWriteAccessOnePullRequestFollowsTheAnswer(t *testing.T) {
	i := newInstalled(t, func(g *sandbox.Options, _ *server.Options) { g.Permissions = sandbox.PublishPermissions })
	i.tick("confirm")
	require.Empty(t, i.repo.PullRequests())
	i.FailNext("POST /repos/*/*/pulls", sandbox.LostReply)
	i.tick(screen.OptionPullRequest)
	i.say("/workflow set merge_method rebase")
	require.Len(t, i.repo.PullRequests(), 2, "one into develop, and one into main")
	pull := i.repo.PullRequests()[0]
	require.Contains(t, i.issue.Body(), fmt.Sprint("/pull/", pull.Number))
	file, _ := i.repo.Git().File(pull.View().Head, vcsconfig.Path)
	require.Contains(t, string(file), "merge_method: rebase")

	before := i.config(i.repo)
	pull.Merge(maintainer)
	i.restart()
	require.Equal(t, before, i.config(i.repo))
	require.False(t, i.issue.IsOpen())
}

func TestAFileThatBreaksLaterIsInTheReport(t *testing.T) {
	w := newWorld(t)
	repo := w.addRepo("acme/widgets", workflow.GitFlow)
	repo.Push(maintainer, "main", "Describe", map[string]string{vcsconfig.Path: "vcs_config:\n  workflow: gitflow\n"})
	w.Install("acme", repo)
	w.settle()
	w.Advance(time.Minute)
	repo.Push(maintainer, "main", "Switch", map[string]string{vcsconfig.Path: "vcs_config:\n  workflow: trunkk\n"})
	w.restart()
	require.Contains(t, w.report()["acme/widgets"].Reason, "line 2")
	require.Equal(t, workflow.GitFlow, w.config(repo).Workflow)
}

func TestAMistakeGetsItsReplyWhereTheFileIsTheAnswer(t *testing.T) {
	w := newWorld(t)
	repo := w.addRepo("acme/widgets", workflow.GitFlow)
	repo.Push(maintainer, "main", "Describe", map[string]string{vcsconfig.Path: "vcs_config:\n  workflow: gitflow\n"})
	w.Install("acme", repo)
	w.settle()
	notes := repo.OpenIssue(maintainer, "Notes", "")
	notes.Comment(maintainer, "/workflow set work_branch devel")
	w.settle()
	require.Len(t, w.Requests().Matching("POST /repos/*/*/issues/*/comments"), 1)
}

func TestRevertingTheFileRevertsTheAnswer(t *testing.T) {
	i := newInstalled(t)
	i.tick("confirm")
	original := string(i.config(i.repo).YAML())
	push := func(content string) {
		i.Advance(time.Minute)
		i.repo.Push(maintainer, "main", "Change the workflow", map[string]string{vcsconfig.Path: content})
		i.restart()
	}
	push(original)
	push("vcs_config:\n  workflow: trunk-based\n")
	require.Equal(t, workflow.TrunkBased, i.answer())
	push(original)
	require.Equal(t, workflow.GitFlow, i.answer())
}

func TestAFileFromElsewhereIsNoAnswer(t *testing.T) {
	w := newWorld(t)
	file := func(conventions string) map[string]string {
		return map[string]string{vcsconfig.Path: "vcs_config:\n  workflow: gitflow\n" +
			"  confirmed_at: 2020-01-01T00:00:00Z\n  conventions: {" + conventions + "}\n"}
	}
	template := w.addRepo("acme/template", workflow.GitFlow)
	inherited := w.addRepo("acme/inherited", workflow.GitFlow, sandbox.FromTemplate(template))
	copied := w.addRepo("acme/copied", workflow.GitHubFlow)
	for _, repo := range []*sandbox.Repo{template, inherited, copied} {
		repo.Push(maintainer, "main", "Describe", file("work_branch: develop, production_branch: main"))
	}
	w.Install("acme", template, inherited, copied)
	w.settle()
	require.Equal(t, workflow.GitFlow, w.config(template).Workflow)
	for _, repo := range []*sandbox.Repo{inherited, copied} {
		require.Empty(t, w.config(repo).Workflow, repo.FullName())
		require.True(t, w.onlyIssue(repo).IsOpen())
		require.Contains(t, w.onlyIssue(repo).Body(), "vcs-config.yml")
	}

	w.Advance(time.Minute)
	copied.Push(maintainer, "develop", "Begin", map[string]string{"a": "a"})
	w.restart()
	require.Equal(t, workflow.GitFlow, w.config(copied).Workflow, "it counts once its branches exist")
}

func TestAFileThatIsOlderThanItsProjectIsNoAnswer(t *testing.T) {
	w := newWorld(t)
	const year = 365 * 24 * time.Hour
	// Each repository is created now, and holds a history of some months.
	add := func(name string, confirmedAgo time.Duration) *sandbox.Repo {
		repo := w.addRepo("acme/"+name, workflow.GitFlow, sandbox.CreatedNow)
		repo.Push(maintainer, "main", "Describe", map[string]string{
			vcsconfig.Path: "workflow: gitflow\nconventions: {work_branch: develop, production_branch: main}\n" +
				"confirmed_at: " + w.Now().Add(-confirmedAgo).UTC().Format(time.RFC3339),
		})
		return repo
	}
	copied, imported, fresh := add("copied", 5*year), add("imported", year/12), add("fresh", time.Hour)
	w.Install("acme", copied, imported, fresh)
	w.settle()
	require.Equal(t, []string{"asked", "confirmed", "confirmed"}, w.statusOf(copied, imported, fresh))
	require.Empty(t, w.config(copied).Workflow)
	require.Contains(t, w.onlyIssue(copied).Body(), "vcs-config.yml")
}

func TestACommittedFileIsNoticedAtOnceAndOtherPushesTouchNothing(t *testing.T) {
	i := newInstalled(t)
	i.repo.Push(maintainer, "main", "Tidy", map[string]string{"a": "a"})
	i.repo.OpenPullRequest(maintainer, "Tidy", "develop", "main").Close(maintainer)
	for n := range 10 {
		i.repo.Push(maintainer, "feature/guide", "Reword", map[string]string{"AGENTS.md": fmt.Sprint(n)})
	}
	i.settle()
	require.Empty(t, i.Requests())

	i.repo.Push(maintainer, "main", "Describe", map[string]string{vcsconfig.Path: "vcs_config:\n  workflow: gitflow\n"})
	i.settle()
	require.Equal(t, workflow.GitFlow, i.answer())
	require.False(t, i.issue.IsOpen())
}

func TestStillRightLeavesAClosedPullRequestClosed(t *testing.T) {
	i := newInstalled(t, func(g *sandbox.Options, _ *server.Options) { g.Permissions = sandbox.PublishPermissions })
	i.tick("confirm", screen.OptionPullRequest)
	pulls := i.repo.PullRequests()
	for _, pull := range pulls {
		pull.Close(maintainer)
	}
	i.settle()
	require.Contains(t, i.issue.Body(), "closed without a merge")

	i.Advance(time.Minute)
	i.tick("change", "confirm")
	i.say("/workflow set merge_method rebase")
	require.Equal(t, pulls, i.repo.PullRequests())
	require.False(t, slices.ContainsFunc(pulls, (*sandbox.Issue).IsOpen))
}
