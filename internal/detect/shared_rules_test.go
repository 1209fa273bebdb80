package detect_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
	"github.com/branchwise/branchwise/internal/snapshot"
)

// teamWithFile starts a history in which a file states a rule.
func teamWithFile(path, text string) *team {
	history := newTeam("main")
	history.File(path, text)
	history.Commit("main", "dev-1", "Add the rules")
	return history
}

func TestAWrittenRuleStandsUntilHistoryContradictsIt(t *testing.T) {
	detected := func(plain, conventional int) detect.Result {
		history := teamWithFile("CONTRIBUTING.md", "# Commits\n\nWe use Conventional Commits.\n")
		history.pushes(plain, "main", "Rank titles first")
		history.pushes(conventional, "main", "fix: rank titles first")
		return detect.Default().Detect(history.clone(t))
	}
	source := detect.Source{Path: "CONTRIBUTING.md", Line: 3}
	for name, result := range map[string]detect.Result{
		"history is silent": detected(3, 0), "half keep it": detected(10, 10), "just adopted": detected(30, 5),
	} {
		assert.Equal(t, "conventional", result.Conventions.CommitStyle, name)
		assert.Equal(t, source, result.Sources["commit_style"], name)
		assert.Empty(t, result.Findings, name)
	}
	ignored := detected(40, 2)
	assert.Empty(t, ignored.Conventions.CommitStyle)
	assert.Equal(t, []detect.Finding{{
		Key: "commit_style", Source: source, Written: "conventional",
		Practised: "Only 2 of the last 40 changes are Conventional Commits",
	}}, ignored.Findings)
}

func TestALintersTypesHoldOnlyWhileTheyAreKept(t *testing.T) {
	types := func(subject string) []string {
		history := teamWithFile(".commitlintrc.yml", "rules:\n  type-enum: [2, always, [feat, i18n]]\n")
		history.pushes(20, "main", subject)
		c := detect.Default().Detect(history.clone(t)).Conventions
		assert.Equal(t, "conventional", c.CommitStyle)
		return c.CommitTypes
	}
	assert.Equal(t, []string{"feat", "i18n"}, types("i18n: add Welsh"))
	assert.Empty(t, types("fix: rank titles first"))
}

func TestWhatAChangeMustAddToTheChangelog(t *testing.T) {
	const asks, towncrier = "Add a line to `CHANGELOG.md`.", "[tool.towncrier]\ndirectory = 'changes'"
	for name, c := range map[string]struct {
		path, text, touched string
		every               int
		want                [2]string
		findings            int
	}{
		"edited by habit":    {"README.md", "", "CHANGELOG.md", 1, [2]string{"edit", "CHANGELOG.md"}, 0},
		"edited at times":    {"README.md", "", "CHANGELOG.md", 4, [2]string{}, 0},
		"asked for":          {"CONTRIBUTING.md", asks, "CHANGELOG.md", 4, [2]string{"edit", "CHANGELOG.md"}, 0},
		"asked for, ignored": {"CONTRIBUTING.md", asks, "code", 1, [2]string{}, 1},
		"towncrier":          {"towncrier.toml", towncrier, "changes/N.fix", 4, [2]string{"fragment", "changes/"}, 0},
		"towncrier, unused":  {"towncrier.toml", towncrier, "code", 1, [2]string{}, 1},
		"changesets":         {"README.md", "", ".changeset/N.md", 2, [2]string{"changeset", ".changeset/"}, 0},
		"edited often":       {"README.md", "", "CHANGELOG.md", 2, [2]string{"edit", "CHANGELOG.md"}, 0},
		"edited by one":      {"README.md", "", "CHANGELOG.md", 3, [2]string{}, 0},
		"denied":             {"CONTRIBUTING.md", "Never update the changelog.", "CHANGELOG.md", 2, [2]string{}, 0},
		"asked for, in files": {"CONTRIBUTING.md", "Add a changelog entry.", "changes/N.fix", 4,
			[2]string{"fragment", "changes/"}, 0},
		"files further down": {"README.md", "", "docs/changes/N.md", 2, [2]string{"fragment", "docs/changes/"}, 0},
		"source code":        {"README.md", "", "news/viewN.py", 1, [2]string{}, 0},
		"a page a version":   {"README.md", "", "news/2.N.md", 1, [2]string{"edit", "news/"}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			history := newTeam("main")
			history.File("CHANGELOG.md", "")
			history.File("changes/.gitkeep", "")
			history.File(c.path, c.text)
			history.Commit("main", "dev-1", "chore: start")
			for i := range 24 {
				if i%c.every == 0 {
					history.File(strings.Replace(c.touched, "N.", fmt.Sprint(i, "."), 1), fmt.Sprint(i))
				}
				history.pushes(1, "main", "Rank titles first")
			}
			result := detect.Default().Detect(history.clone(t))
			assert.Equal(t, c.want, [2]string{result.Conventions.Changelog, result.Conventions.ChangelogPath})
			assert.Len(t, result.Findings, c.findings)
		})
	}
}

func TestAToolWhoseFolderIsGoneHoldsWhileTheChangelogIsWritten(t *testing.T) {
	for written, want := range map[bool]string{true: "fragment", false: ""} {
		history := teamWithFile("CHANGELOG.md", "")
		history.File("towncrier.toml", "[tool.towncrier]\ndirectory = 'changes'")
		history.pushes(200, "main", "Rank titles first")
		if written {
			history.File("CHANGELOG.md", "1.0")
			history.pushes(1, "main", "Release 1.0")
		}
		assert.Equal(t, want, detect.Default().Detect(history.clone(t)).Conventions.Changelog)
	}
}

func TestOnlyTheTemplateSpeaksForPackagesOwnChangelogs(t *testing.T) {
	for guide, want := range map[string]string{".github/pull_request_template.md": "edit", "AGENTS.md": ""} {
		history := newTeam("main")
		for _, name := range []string{"core", "cli", "web"} {
			history.File("packages/"+name+"/CHANGELOG.md", "")
		}
		history.File(guide, "- [ ] I added a changelog entry.")
		history.pushes(12, "main", "Rank titles first")
		history.bothWays(t, func(t *testing.T, s *snapshot.Snapshot) {
			assert.Equal(t, want, detect.Default().Detect(s).Conventions.Changelog, guide)
		})
	}
}

func TestAShortHistoryCanContradictAToolThatCameWithATemplate(t *testing.T) {
	for commits, want := range map[int]string{2: "conventional", 7: ""} {
		history := newTeam("main")
		history.File(".commitlintrc.json", `{"extends": ["@commitlint/config-conventional"]}`)
		history.pushes(commits, "main", "Rank titles first")
		assert.Equal(t, want, detect.Default().Detect(history.clone(t)).Conventions.CommitStyle, commits)
	}
}

func TestTicketsInTitles(t *testing.T) {
	history := newTeam("main")
	for i := range 20 {
		history.pulls(1, sample.Pull{Title: fmt.Sprintf("SHOP-%d Read UTF-8 and CVE-%d", i, i), Method: sample.Squash})
	}
	history.bothWays(t, func(t *testing.T, s *snapshot.Snapshot) {
		c := detect.Default().Detect(s).Conventions
		assert.Equal(t, `SHOP-\d+`, c.TicketPattern)
		assert.Equal(t, []string{"title", "commit"}, c.TicketIn)
	})
}

func TestWhatShowsATicket(t *testing.T) {
	for name, c := range map[string]struct {
		head, message string
		every         int
		want          string
	}{
		"a trailer":             {"", "Rank titles first\n\nRefs: SHOP-1N", 1, `SHOP-\d+ [commit]`},
		"a sentence":            {"", "Rank titles first\n\nThat is what SPEC-1N asks for.", 1, " []"},
		"a third of the work":   {"", "SHOP-1N Rank titles first", 3, `SHOP-\d+ [commit]`},
		"a fifth of the work":   {"", "SHOP-1N Rank titles first", 5, " []"},
		"a key in lower case":   {"feature/shop-10N-", "", 1, `(?i)shop-\d+ [branch]`},
		"a series of branches":  {"tidy-module-N-", "", 1, " []"},
		"a kind and its number": {"feat-10N-", "", 1, " []"},
	} {
		history := newTeam("main")
		for i := range 25 {
			number := strings.NewReplacer("N", fmt.Sprint(i))
			switch {
			case i%c.every != 0:
				history.pushes(1, "main", "Rank titles first")
			case c.head != "":
				history.pulls(1, sample.Pull{Head: number.Replace(c.head)})
			default:
				history.pushes(1, "main", number.Replace(c.message))
			}
		}
		found := detect.Default().Detect(history.clone(t)).Conventions
		assert.Equal(t, c.want, fmt.Sprint(found.TicketPattern, " ", found.TicketIn), name)
	}
}

func TestAPrefixWithNoSlashMustBeOnNearlyEveryBranch(t *testing.T) {
	prefixes := func(with, without int) []string {
		history := newTeam("main")
		history.pulls(with, sample.Pull{Head: "feature_"})
		history.pulls(without, sample.Pull{})
		return detect.Default().Detect(history.clone(t)).Conventions.BranchPrefixes
	}
	assert.Equal(t, []string{"feature_"}, prefixes(6, 0))
	assert.Empty(t, prefixes(16, 4))
}

func TestPrefixesAreTheTeamsAndNotOnePersons(t *testing.T) {
	prefixes := func(like sample.Pull) []string {
		history := newTeam("main")
		history.pulls(12, like)
		return detect.Default().Detect(history.clone(t)).Conventions.BranchPrefixes
	}
	assert.Equal(t, []string{"tickets/"}, prefixes(sample.Pull{Head: "tickets/"}))
	assert.Empty(t, prefixes(sample.Pull{Head: "dev1/", Author: "dev-1"}))
	assert.Empty(t, prefixes(sample.Pull{Head: "copilot/"}))
}

func TestOpenBranchesShowPrefixesThatSquashesHide(t *testing.T) {
	history := newTeam("main")
	history.pulls(12, sample.Pull{Method: sample.Squash})
	for i := range 8 {
		history.Branch(fmt.Sprint("feat/search", i), "main")
	}
	assert.Equal(t, []string{"feat/"}, detect.Default().Detect(history.clone(t)).Conventions.BranchPrefixes)
}

func TestARulesetDecidesTheMergeMethod(t *testing.T) {
	history := teamWithFile("CONTRIBUTING.md", "We squash and merge.")
	history.pulls(12, sample.Pull{Method: sample.Merge})
	s := history.api(t)
	result := detect.Default().Detect(s)
	assert.Equal(t, "merge", result.Conventions.MergeMethod)

	s.MergeMethods, s.Rulesets = []string{"merge", "rebase"}, map[string]snapshot.Ruleset{"main": {LinearHistory: true}}
	result = detect.Default().Detect(s)
	assert.Equal(t, "rebase", result.Conventions.MergeMethod)
	assert.Equal(t, detect.Source{Enforced: true}, result.Sources["merge_method"])
}
