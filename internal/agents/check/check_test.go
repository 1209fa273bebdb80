package check_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/agents/check"
	"github.com/branchwise/branchwise/internal/basecheck"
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
	change.Into = map[string]basecheck.Addition{}
	for _, add := range e.with {
		add(&change)
	}
	for _, target := range []string{change.Base, "main", "develop", "1.x"} {
		added := change.Into[target]
		added.Own = change.Own
		change.Into[target] = added
	}
	return change
}

func fork(c *check.Change) { c.Fork = true }

func messages(list ...string) func(*check.Change) {
	return func(c *check.Change) { c.Own = commits(list...) }
}

// files takes a minus before each that is deleted.
func files(paths ...string) func(*check.Change) {
	return func(c *check.Change) {
		c.Files = map[string]bool{}
		for _, path := range paths {
			c.Files[strings.TrimPrefix(path, "-")] = path[0] != '-'
		}
	}
}

func byApp(login string) func(*check.Change) {
	return func(c *check.Change) { c.Author = snapshot.Person{Name: login, Bot: true} }
}

// cutFrom makes the change carry commits of a line that another branch lacks.
func cutFrom(line, lacking string, count int) func(*check.Change) {
	return func(c *check.Change) {
		var carried []snapshot.Commit
		for n := range count {
			carried = append(carried, snapshot.Commit{ID: fmt.Sprint(line, n)})
		}
		if c.Own == nil {
			c.Own = commits("fix: a" + signed)
		}
		c.Into[lacking] = basecheck.Addition{
			Own: c.Own, Carried: map[string][]snapshot.Commit{line: carried},
			Lines: map[string]string{line: "beef"}, Beneath: []string{"beef"},
		}
	}
}

func kind(stated vcsconfig.Kind) func(*check.Change) {
	return func(c *check.Change) { c.Kind = stated }
}

func addsNothing(c *check.Change) { c.Own, c.Submitted = nil, true }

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

var gitFlow = vcsconfig.New(workflow.GitFlow, vcsconfig.Conventions{
	WorkBranch: "develop", DefaultBranch: "main", ProductionBranch: "main", Environments: []string{"eu"},
	HotfixBase: "main", HotfixName: "hotfix/*", ReleaseBranches: []string{"1.x"},
})

func TestBases(t *testing.T) {
	expect(t, gitFlow,
		ex("feature/a>develop", ""),
		ex("feature/a>main", "base!"),
		ex("main>main", "base!", fork),
		ex("fix/a>eu", "base"),
		ex("fix/a>eu", "base!", fork),
		ex("fix/a>eu", "base!", byApp("Copilot")),
		ex("fix/a>eu", "base!", func(c *check.Change) { c.AgentChoseBase = true }),
		ex("fix/a>eu", "base!", cutFrom("develop", "eu", 2)),
		ex("fix/a>master", "base"),
		ex("fix/a>master", "base!", fork),
		ex("feature/a>1.x", "base"),
		ex("feature/a>1.x", "base!", fork),
		ex("fix/a>1.x", "", fork),
		ex("feature/b>feature/a", ""),
		ex("feature/b>feature/a", "", cutFrom("develop", "feature/a", 2)),
		ex("fix/a>release/1.2", "start", cutFrom("develop", "release/1.2", 2)),
		ex("feature/a>mian", "base", func(c *check.Change) { c.BaseMissing = true }),
		ex("hotfix/a>main", ""),
	)
}

func TestNoWordExcusesAChange(t *testing.T) {
	for _, change := range []string{
		"feature/sync-calendar-482>main", "fix/merge-conflict-1234>main", "promotion-banner>main", "python-3.12>main",
		"sync-develop-to-main>main", "a>main|Release 1.4.0", "a>main|Deploy to production", "repair-tests-main>main",
		"backport-a>main|[Backport] a", "revert/a>main|Revert a", "docs/a>main", "staging>main", "my-dependabot/a>main",
		"feature/branchwise-config-docs>main",
	} {
		expect(t, gitFlow, ex(change, "base!", messages("a"), files("main.go")))
	}
}

func TestTransfers(t *testing.T) {
	carries := cutFrom("develop", "main", 9)
	expect(t, gitFlow,
		ex("develop>eu", ""), ex("eu>main", ""), ex("main>develop", ""),
		ex("develop>main", "base"), // It skips eu.
		ex("develop>1.x", "base!"),
		ex("friday>eu", "", cutFrom("develop", "eu", 9), addsNothing),
		ex("friday>main", "base", carries, addsNothing),
		ex("friday>main", "base!", carries, addsNothing, fork),
		ex("friday>main", "base!", carries, addsNothing, byApp("Copilot")),
		ex("friday", "", cutFrom("1.x", "develop", 2), cutFrom("develop", "1.x", 9), addsNothing),
		ex("friday>1.x", "base!", cutFrom("develop", "1.x", 9), addsNothing),
	)
}

func TestRevertsCopiesAndReleases(t *testing.T) {
	const revert, copied = "Undo it\n\nThis reverts commit 0123abc.", "a\n\n(cherry picked from commit beef)"
	carries, release := cutFrom("develop", "main", 9), files("package.json", "CHANGELOG.md", "app/_version.py")
	expect(t, gitFlow,
		ex("a>main", "", messages(revert)),
		ex("revert-12-a>main", ""),
		ex("a>main", "base!", messages(revert, "a")),
		ex("a>main", "base!", messages(revert), carries),
		ex("a>main", "", messages(copied), fork),
		ex("a>main", "", messages("a"), func(c *check.Change) { c.Copies = map[string]bool{"c0ffee": true} }),
		ex("a>main", "base!", messages(copied), carries),
		ex("a>1.x", "backport", messages(copied), func(c *check.Change) { c.CopiesAreComplete = true }),
		ex("release/1.2>main", "", carries),
		ex("release/1.2>1.x", "start!", cutFrom("develop", "1.x", 9)),
		ex("sprint-42>main", "", messages("a"), carries, release),
		ex("sprint-42>main", "base!", carries, release, fork),
		ex("feature/add-lodash>main", "base!", carries, release),
		ex("a>1.x", "start!", messages(copied), cutFrom("develop", "1.x", 9)),
		ex("sprint-42>main", "base!", messages("a"), carries, files("package.json", "src/history.js")),
	)
	named := gitFlow
	named.Conventions.ReleaseNames = []string{"sprint-*"}
	expect(t, named, ex("sprint-42>main", "", carries), ex("release/1.2>main", "base!", carries))
}

func TestWhatOnlyTakesEffectOnItsBaseWarns(t *testing.T) {
	expect(t, gitFlow,
		ex("a>main", "base", files("README.md", ".github/vcs-config.yml", "docs/conf.py")),
		ex("a>main", "base", files("README.md"), fork),
		ex("docs/a>main", "base"), // Its files are not known.
		ex("docs/a>main", "base!", files("README.md", "main.go")),
		ex("docs/a>main", "base!", files("README.md"), cutFrom("develop", "main", 2)),
	)
}

func TestOnlyToolsAreExempt(t *testing.T) {
	expect(t, gitFlow,
		ex("x>main", "", byApp("dependabot[bot]")),
		ex("x>main", "", func(c *check.Change) { c.Author.Name = "renovate" }),
		ex("renovate/go-1.x>main", ""),
		ex("gtmq_spec_1>main", "", byApp("graphite-app[bot]")),
		ex("chore/branchwise-config>main", "", byApp("branchwise[bot]")),
		ex("x>main|chore(deps): raise a", "base!", byApp("acme[bot]")),
		ex("dependabot/a>main", "base!", byApp("Copilot")),
		ex("fix/a>main", "base!", byApp("devin-ai-integration")),
		ex("claude/a>main", "base!", byApp("github-actions[bot]")),
		ex("fix/a>main", "base", byApp("github-actions[bot]")),
	)
}

func TestNothingFailsOnAnUncertainRule(t *testing.T) {
	uncertain := gitFlow
	uncertain.Uncertain = []string{vcsconfig.WorkBranchKey}
	expect(t, uncertain, ex("feature/a>main", "base", cutFrom("develop", "main", 2)))
	uncertain.Uncertain, uncertain.Conventions.HotfixBase = []string{vcsconfig.HotfixBaseKey}, "develop"
	expect(t, uncertain, ex("hotfix/a>main", "base"), ex("feature/a>main", "base!"))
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
		ex("fix/a", "", messages("Format"), func(c *check.Change) { c.Own[0].Author.Email = "1+a[bot]@x" }),
		ex("main", "direct-commit", messages("fix: a"+signed)),
	)
}

func keepsLoneSubject(c *check.Change) { c.SquashKeepsLoneSubject = true }

func TestAnotherLinesCommits(t *testing.T) {
	expect(t, gitFlow,
		ex("fix/a>develop", "", cutFrom("main", "develop", 40)), // Those are due there anyway.
		ex("hotfix/a>main", "start!", cutFrom("develop", "main", 1)),
		ex("hotfix/a", "start", cutFrom("develop", "main", 1)),
		ex("fix/a>1.x", "start!", cutFrom("develop", "1.x", 1)),
		ex("fix/a", "", cutFrom("1.x", "develop", 40)),
	)
	moved := check.Run(gitFlow, ex("fix/a>main", "").facts(), false).Findings[0]
	assert.Equal(t, []any{"develop", false}, []any{moved.RightBase, moved.NeedsRebase})
	rebased := check.Run(gitFlow, ex("fix/a>main", "", cutFrom("main", "develop", 1)).facts(), false).Findings[0]
	assert.True(t, rebased.NeedsRebase)
}

func TestEachKindHasItsBase(t *testing.T) {
	const copied = "fix: a\n\n(cherry picked from commit beef)"
	expect(t, vcsconfig.New(workflow.ReleaseBranches, vcsconfig.Conventions{
		WorkBranch: "5.next", FixBranch: "5.x", BreakingBranch: "6.x", DefaultBranch: "5.x",
		ReleaseBranches: []string{"4.x", "5.x"}, BackportMethod: vcsconfig.MergeUp,
	}),
		ex("a>5.x|fix: a", ""),
		ex("a>4.x|fix: a", ""),
		ex("feature-flag-crash>5.x|Trim the input", "", fork),
		ex("a>5.x|Trim the input", "base!", kind(vcsconfig.Feature)),
		ex("a>5.next|fix: a", "base", fork), // The bug may be in code that only this line has.
		ex("a>5.next|feat: a", ""),
		ex("a>5.x|feat: a", "base!"),
		ex("a>6.x|feat: a", "base"),
		ex("a>6.x|feat!: a", ""),
		ex("a>5.next|feat!: a", "base!", fork),
		ex("a>5.next|Drop a", "base", messages("Drop a\n\nBREAKING CHANGE: it is gone")),
		ex("a>4.x", "backport", messages(copied)),
		ex("5.x>5.next", ""),
		ex("4.x>5.x", ""),
		ex("6.x>5.next", "base"),
		ex("6.x>4.x", "base!"),
		ex("a>5.next|feat: a", "", cutFrom("5.x", "5.next", 2)),
		ex("a>5.x|fix: a", "start!", cutFrom("5.next", "5.x", 2)),
	)
	expect(t, vcsconfig.New(workflow.ReleaseBranches, vcsconfig.Conventions{
		WorkBranch: "main", ReleaseBranches: []string{"release-1.2"}, BackportMethod: vcsconfig.CherryPick,
	}),
		ex("a>release-1.2|fix: a", ""),
		ex("a>release-1.2|feat: a", "", messages(copied), fork),
		ex("release-1.2>main", "backport"),
		ex("a>main", "start", cutFrom("release-1.2", "main", 2)),
	)
}

func TestHotfixRoutes(t *testing.T) {
	route := func(base, name string) vcsconfig.Config {
		return vcsconfig.New(workflow.GitFlow, vcsconfig.Conventions{
			WorkBranch: "dev", DefaultBranch: "prod", ProductionBranch: "prod", HotfixBase: base, HotfixName: name,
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
		ex("a", "changelog", files("a.js")), ex("a", "", files("a.js", ".changeset/a.md")),
		ex("a", "changelog", files("a.js", ".changeset/README.md", ".changeset/config.json", "-.changeset/a.md")))
	expect(t, with(vcsconfig.Conventions{Changelog: "edit"}),
		ex("a", "changelog", files("src/exchange.js", "src/history.js")), ex("a", "", files("a.js", "lib/NEWS")),
		ex("a", "changelog", files("src/doc_parser.py")), ex("a", "changelog", files("src/openapi/spec.go")),
		ex("a", "", files("src/ATest.java", "conftest.py", "e2e/a.ts", "a.spec.js")),
		ex("a", "", files("README.adoc", "website/intro.mdx")))
}

func TestPushes(t *testing.T) {
	expect(t, config,
		ex("main", "delete!", pushed(check.Push{Deletes: true})),
		ex("junk", "", pushed(check.Push{Deletes: true})),
		ex("main", "", pushed(check.Push{Deletes: true}), fork),
		ex("develop", "rewrite!", pushed(check.Push{Rewrites: true})),
		ex("eu", "", pushed(check.Push{Rewrites: true})),
		ex("junk>develop", "", pushed(check.Push{})),
		ex("main", "direct-commit!", pushed(check.Push{}), messages("fix: a"+signed)),
		ex("junk", "branch-name", pushed(check.Push{}), messages("fix: a"+signed)),
		ex("fix/a", "sign-off!", pushed(check.Push{}), messages("fix: a")),
		ex("fix/a", "commit-style", pushed(check.Push{}), messages("Stuff"+signed)), // The title can mend it.
		ex("develop", "commit-style!", pushed(check.Push{}), messages("Stuff"+signed)),
		ex("fix/a>main", "base!", pushed(check.Push{}), messages("fix: a"+signed), files("README.md")),
	)
}

func TestAPushIsStoppedForItsStyleOnlyWhereEachCommitCounts(t *testing.T) {
	for want, conventions := range map[string][]vcsconfig.Conventions{
		"commit-style":  {{MergeMethod: "merge"}, {MergeMethod: "squash"}},
		"commit-style!": {{}, {MergeMethod: "rebase"}, {MergeMethod: "merge", CommitTypes: []string{"fix"}}},
	} {
		for _, rules := range conventions {
			rules.WorkBranch, rules.CommitStyle = "main", "conventional"
			expect(t, vcsconfig.New(workflow.GitHubFlow, rules), ex("a", want, pushed(check.Push{}), messages("Stuff")))
		}
	}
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
			change, err := check.FromEvent(example)
			require.NoError(t, err, event.Name)
			if event.Name == "pull_request" {
				pulls++
				named := change.Head != "" && change.Base != "" && change.Author.Name != ""
				assert.True(t, named && change.Number > 0 && len(change.Tip) == 40, "%+v", change)
			}
		}
	}
	assert.NotZero(t, pulls)
}
