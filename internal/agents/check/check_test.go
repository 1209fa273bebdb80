package check_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/agents/check"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

var config = vcsconfig.Config{Workflow: workflow.GitFlow, Conventions: vcsconfig.Conventions{
	HotfixBase: "main", HotfixName: "hotfix/*",
	WorkBranch: "develop", DefaultBranch: "main", ProductionBranch: "main",
	ReleaseBranches: []string{"1.x"}, Environments: []string{"eu"}, BranchPrefixes: []string{"feature/", "fix/"},
	MergeMethod: "squash", CommitStyle: "conventional", SignOff: true,
}}

const signed = "\n\nSigned-off-by: dev-1 <dev-1@example.com>"

func commits(messages ...string) (list []snapshot.Commit) {
	for _, message := range messages {
		list = append(list, snapshot.Commit{ID: "c0ffee", Parents: []string{"beef"}, Message: message})
	}
	return list
}

// An example is a change, written as "head>base|title", and the rules that it misses. "!" marks one that fails.
type example struct {
	change, want string
	with         []func(*check.Change)
}

func ex(change, want string, with ...func(*check.Change)) example { return example{change, want, with} }

func (e example) facts() check.Change {
	var change check.Change
	branches, title, _ := strings.Cut(e.change, "|")
	change.Head, change.Base, _ = strings.Cut(branches, ">")
	change.Title = title
	for _, add := range e.with {
		add(&change)
	}
	return change
}

func fork(c *check.Change) { c.Fork = true }

func messages(list ...string) func(*check.Change) {
	return func(c *check.Change) { c.Commits = commits(list...) }
}

func files(paths ...string) func(*check.Change) { return func(c *check.Change) { c.Files = paths } }

func byApp(login string) func(*check.Change) {
	return func(c *check.Change) { c.Author = snapshot.Person{Name: login, Bot: true} }
}

func cutFrom(line, lacking string, count int) func(*check.Change) {
	return func(c *check.Change) {
		foreign := check.Foreign{From: line, Count: count, Newest: "beef", CutFrom: true, Above: commits("a")}
		c.Foreign = map[string]check.Foreign{lacking: foreign}
	}
}

func pushed(push check.Push) func(*check.Change) { return func(c *check.Change) { c.Push = &push } }

func expect(t *testing.T, config vcsconfig.Config, examples ...example) {
	t.Helper()
	for _, e := range examples {
		report := check.Run(config, e.facts(), false)
		var rules []string
		for _, finding := range report.Findings {
			rules = append(rules, finding.Rule+map[bool]string{true: "!"}[finding.Fails])
		}
		assert.Equal(t, e.want, strings.Join(rules, " "), e.change)
		assert.Equal(t, !strings.Contains(e.want, "!"), report.Passed, e.change)
		assert.Equal(t, e.want == "", check.Run(config, e.facts(), true).Passed, e.change)
	}
}

func TestBases(t *testing.T) {
	expect(t, config,
		ex("feature/a>develop", "", messages("feat(x)!: a"+signed)),
		ex("feature/a>main", "base!"),
		ex("fix/a>eu", "base!"),
		ex("fix/a>master", "base!"),
		ex("fix/a>master", "base", func(c *check.Change) { c.BaseIsNewer = true }),
		ex("main>main", "base!", fork),
		ex("fix/release-notes>main|fix: release notes", "base!"),
		ex("sync-user-settings>main", "base! branch-name"),
		ex("feature/a>1.x", "base"),
		ex("feature/a>1.x|feat: a (#12)", ""),
		ex("fix/a>1.x", ""),
		ex("feature/b>feature/a", ""),
		ex("feature/a>mian", "base", func(c *check.Change) { c.BaseMissing = true }),
		ex("release/1.2.0>main", ""),
		ex("hotfix/a>main", ""),
		ex("fix/a>main|Hotfix: a", "branch-name"),
	)
}

func TestABaseThatMayBeMeantOnlyWarns(t *testing.T) {
	fromBase := func(c *check.Change) { c.Commits, c.Foreign = commits("a"), map[string]check.Foreign{} }
	addsNothing := func(c *check.Change) {
		c.Number, c.Foreign = 7, map[string]check.Foreign{"main": {From: "develop", Count: 9, CutFrom: true}}
	}
	expect(t, vcsconfig.New(workflow.GitFlow, vcsconfig.Conventions{
		WorkBranch: "develop", DefaultBranch: "main", ProductionBranch: "main",
	}),
		ex("a>main|Widgets 3.0.0", "base"),
		ex("a>main|chore: bump version to 1.4", "base"),
		ex("a>main|Deploy to production", "base"),
		ex("a>main|Widgets 3.0.0", "base!", fork),
		ex("a>main|Update Ubuntu to 24.04", "base!"),
		ex("a>main|fix: repair the 1.4 release", "base!"),
		ex("friday>main|This week", "base", addsNothing),
		ex("friday>main|This week", "base!", messages("a"), cutFrom("develop", "main", 9)),
		ex("a>main|Production release of 24 March", "base"),

		ex("repair-tests-main>main", "base", fromBase),
		ex("a>main|Repair the tests on `main`", "base", fromBase),
		ex("a>main|Link to main menu", "base!", fromBase),
		ex("copy-from-main>main", "base!", fromBase),
		ex("feature/search-main>main", "base!", fromBase),
		ex("repair-tests-main>main", "base!", fromBase, cutFrom("develop", "main", 2)),
		ex("repair-tests-main>main", "base!", fromBase, byApp("Copilot")),

		ex("a>main", "base", fromBase, files("README.md", ".github/vcs-config.yml")),
		ex("docs/a>main", "base", fromBase),
		ex("docs/a>main", "base!", fromBase, files("README.md", "main.go")),
		ex("docs/a>main", "base!", fromBase, cutFrom("develop", "main", 2)),
		ex("docs/a>main", "base!", fromBase, fork),
		ex("docs/a>main", "base!", fromBase, byApp("Copilot")),
		ex("docs/a>master", "base!", fromBase),
	)
}

func TestWhichHeadsAreLongLived(t *testing.T) {
	expect(t, config,
		ex("develop>eu|Ship it", "", messages("old")),
		ex("develop>main", "base"), // It skips eu.
		ex("eu>main", ""),
		ex("main>develop", ""),
		ex("sync-develop-to-main>main", ""),
		ex("staging>main", ""),
		ex("v2.1>main", "", messages("Set the version")),
		ex("demo>main", "", messages("feat: a (#12)")),
		ex("staging>main", "base! branch-name", messages("feat: a"+signed)),
		ex("python-3.12>main", "base! branch-name"),
		ex("go1.22>main", "base! branch-name"),
		ex("test>main", "base! branch-name"),
		ex("demo>main", "base! branch-name"),
	)
}

func TestOnlyUpkeepIsExempt(t *testing.T) {
	expect(t, config,
		ex("x>main", "", byApp("dependabot[bot]")),
		ex("x>main", "", func(c *check.Change) { c.Author.Name = "renovate" }),
		ex("x>main|chore(deps): raise a", "", byApp("acme[bot]")),
		ex("chore/branchwise-config>main|Record the workflow", "", byApp("branchwise[bot]")),
		ex("copilot/a>main|chore(deps): raise a", "base!", byApp("Copilot")),
		ex("fix/a>main", "base!", byApp("devin-ai-integration")),
		ex("fix/a>main", "base!", byApp("acme-agent[bot]")),
		ex("claude/a>main", "base!", byApp("github-actions[bot]")),
		ex("fix/a>main", "base", byApp("github-actions[bot]")),
	)
}

func TestNamesAndCommits(t *testing.T) {
	expect(t, config,
		ex("mine>develop", "branch-name"),
		ex("mine>develop", "", fork),
		ex("octocat-patch-1>develop", ""),
		ex("fix/a", "commit-style sign-off", messages("Stuff")),
		ex("fix/a", "", messages(`Revert "a"`+signed, "fixup! a"+signed)),
		ex("fix/a", "", messages("i18n: a"+signed)),
		ex("fix/a", "", messages("wip"+signed, "more"+signed)),
		ex("fix/a|fix: a", "", messages("wip"+signed)),
		ex("fix/a|fix: a", "commit-style", messages("wip"+signed), keepsLoneSubject),
		ex("fix/a|Stuff", "", messages("fix: a"+signed), keepsLoneSubject),
		ex("fix/a|Stuff", "commit-style"),
		ex("fix/a", "", messages("Format"), func(c *check.Change) { c.Commits[0].Author.Email = "1+a[bot]@x" }),
		ex("main", "direct-commit", messages("fix: a"+signed)),
	)
}

func keepsLoneSubject(c *check.Change) { c.SquashKeepsLoneSubject = true }

func TestAnotherLinesCommits(t *testing.T) {
	expect(t, config,
		ex("fix/a", "start", cutFrom("main", "develop", 1)),
		ex("fix/a>develop", "start", cutFrom("main", "develop", 1)),
		ex("fix/a>develop", "start!", cutFrom("main", "develop", 40)),
		ex("hotfix/a>main", "start!", cutFrom("develop", "main", 1)),
		ex("hotfix/a", "start", cutFrom("develop", "main", 1)),
		ex("fix/a>1.x", "start!", cutFrom("develop", "1.x", 1)),
		ex("fix/a", "", cutFrom("1.x", "develop", 40)),
		ex("release/1.2>main", "", cutFrom("develop", "main", 40)),
	)
	moved := check.Run(config, ex("fix/a>main", "").facts(), false).Findings[0]
	assert.Equal(t, []any{"develop", false}, []any{moved.RightBase, moved.NeedsRebase})
	rebased := check.Run(config, ex("fix/a>main", "", cutFrom("main", "develop", 1)).facts(), false).Findings[0]
	assert.True(t, rebased.NeedsRebase)
}

func TestEachKindHasItsBase(t *testing.T) {
	expect(t, vcsconfig.New(workflow.ReleaseBranches, vcsconfig.Conventions{
		WorkBranch: "5.next", FixBranch: "5.x", BreakingBranch: "6.x", ReleaseBranches: []string{"5.x", "4.x"},
		BackportMethod: vcsconfig.MergeUp,
	}),
		ex("a>5.x|fix: a", ""),
		ex("a>4.x|fix: a", ""),
		ex("a>5.x|Trim the input", ""),
		ex("a>5.next|fix: a", "base"),
		ex("a>5.next|feat: a", ""),
		ex("a>5.x|feat: a", "base!"),
		ex("a>6.x|feat: a", "base"),
		ex("a>6.x|feat!: a", ""),
		ex("a>5.next|feat!: a", "base!"),
		ex("a>5.next|Drop a", "base", messages("Drop a\n\nBREAKING CHANGE: it is gone")),
		ex("backport-a>4.x", "backport"),
		ex("5.x>5.next", ""),
		ex("6.x>4.x", "base!"),
		ex("a>5.next|feat: a", "start", cutFrom("5.x", "5.next", 2)),
		ex("a>5.x|fix: a", "start!", cutFrom("5.next", "5.x", 2)),
	)
	expect(t, vcsconfig.New(workflow.ReleaseBranches, vcsconfig.Conventions{
		WorkBranch: "main", ReleaseBranches: []string{"release-1.2"}, BackportMethod: vcsconfig.CherryPick,
	}),
		ex("a>release-1.2|fix: a", "base"),
		ex("a>release-1.2|[1.2] fix: a", ""),
		ex("a>release-1.2", "", messages("fix: a\n\n(cherry picked from commit beef)")),
		ex("release-1.2>main", "backport"),
		ex("a>main", "start!", cutFrom("release-1.2", "main", 2)),
	)
}

func TestHotfixRoutes(t *testing.T) {
	route := func(base, name string) vcsconfig.Config {
		return vcsconfig.New(workflow.GitFlow, vcsconfig.Conventions{
			WorkBranch: "dev", ProductionBranch: "prod", HotfixBase: base, HotfixName: name,
		})
	}
	expect(t, route("prod", "patch"),
		ex("patch>prod", ""), ex("patch>prod", "", fork), ex("hotfix/a>prod", "branch-name"), ex("fix/a>prod", "base!"),
		ex("patch>dev", ""), ex("patch>dev", "base", messages("fix: a")))
	expect(t, route("prod", ""), ex("hotfix/a>prod", ""), ex("fix/a>prod", "base"), ex("feature/a>prod", "base!"))
	expect(t, route("dev", ""), ex("hotfix/a>prod", "base!"), ex("hotfix/a>dev", ""))
	expect(t, route("", ""), ex("hotfix/a>prod", "base"))
}

func TestNobodyIsSentToAGoneBranch(t *testing.T) {
	gone := config.WithoutGoneBranches(func(branch string) bool { return branch != "develop" })
	expect(t, gone, ex("fix/a>main", "base"), ex("fix/a>next", ""))
	report := check.Run(gone, ex("fix/a>main", "").facts(), false)
	assert.NotContains(t, report.Findings[0].Fix, "develop")
	assert.Equal(t, []string{gone.GoneNotice()}, report.Notes)
}

func TestTypesTicketsAndChangelogs(t *testing.T) {
	with := func(conventions vcsconfig.Conventions) vcsconfig.Config {
		conventions.WorkBranch = "main"
		return vcsconfig.New(workflow.GitHubFlow, conventions)
	}
	expect(t, with(vcsconfig.Conventions{CommitStyle: "conventional", CommitTypes: []string{"fix", "i18n"}}),
		ex("a", "", messages("i18n: a")), ex("a", "commit-style", messages("feat: a")))
	expect(t, with(vcsconfig.Conventions{TicketPattern: `SHOP-\d+`}), ex("a|a", "ticket"), ex("SHOP-1-a|a", ""))
	expect(t, with(vcsconfig.Conventions{TicketPattern: `SHOP-\d+`, TicketIn: []string{"title", "commit"}}),
		ex("a|SHOP-1: a", "", messages("SHOP-1: a")), ex("a|a", "ticket", fork),
		ex("a|SHOP-1: a", "ticket", messages("a")))
	expect(t, with(vcsconfig.Conventions{TicketPattern: `(^|/)\d+-`, TicketIn: []string{"title"}}),
		ex("a|Close #12", ""), ex("a|a", "ticket"))
	expect(t, with(vcsconfig.Conventions{Changelog: "fragment", ChangelogPath: "changes/"}),
		ex("a", "changelog", files("app.go", "exchanges/a.go")), ex("a", "", files("app.go", "changes/1.md")),
		ex("a", "", files("docs/a.txt", "app_test.go")), ex("a|ci: a", "", files("app.go")), ex("a", ""))
	expect(t, with(vcsconfig.Conventions{Changelog: "changeset"}),
		ex("a", "changelog", files("a.js")), ex("a", "", files("a.js", ".changeset/a.md")))
}

func TestPushes(t *testing.T) {
	expect(t, config,
		ex("main", "delete!", pushed(check.Push{Deletes: true})),
		ex("junk", "", pushed(check.Push{Deletes: true})),
		ex("main", "", pushed(check.Push{Deletes: true}), fork),
		ex("develop", "rewrite!", pushed(check.Push{Rewrites: true})),
		ex("eu", "", pushed(check.Push{Rewrites: true})),
		ex("junk>develop", "", pushed(check.Push{})),
		ex("main", "direct-commit", pushed(check.Push{CommitsFirst: true})),
	)
}

func TestOutsideTextMakesNoWorkflowCommand(t *testing.T) {
	c := config
	c.Conventions.TicketPattern = `PROJ-\d+`
	report := check.Run(c, ex("a%0A\n::error::b##[error]\x1b>main|SECRET", "", messages("SECRET")).facts(), false)
	require.Len(t, report.Findings, 5)
	for annotate, commands := range map[bool]int{false: 0, true: 5} {
		var out strings.Builder
		require.NoError(t, report.Write(&out, annotate))
		assert.Equal(t, commands, strings.Count("\n"+out.String(), "\n::"))
		assert.NotRegexp(t, `SECRET|##\[|\x1b`, out.String())
		assert.Equal(t, annotate, strings.Contains(out.String(), "a%250A"))
	}
}

func TestFromEventReadsGitHubsExamples(t *testing.T) {
	modules := os.Getenv("BRANCHWISE_NODE_MODULES")
	if modules == "" {
		t.Skip("BRANCHWISE_NODE_MODULES is not set")
	}
	data, err := os.ReadFile(filepath.Join(modules, "@octokit/webhooks-examples/api.github.com/index.json"))
	require.NoError(t, err)
	var events []struct {
		Name     string
		Examples []json.RawMessage
	}
	require.NoError(t, json.Unmarshal(data, &events))
	pulls := 0
	for _, event := range events {
		for _, example := range event.Examples {
			change, tip, err := check.FromEvent(example)
			require.NoError(t, err, event.Name)
			if event.Name == "pull_request" {
				pulls++
				named := change.Head != "" && change.Base != "" && change.Author.Name != ""
				assert.True(t, named && change.Number > 0 && len(tip) == 40, "%+v", change)
			}
		}
	}
	assert.NotZero(t, pulls)
}
