package guidance_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// answer is a new answer with the work branch main, and settings such as "fix_branch 1.x".
func answer(t *testing.T, name workflow.Name, settings ...string) vcsconfig.Config {
	c := vcsconfig.New(name, vcsconfig.Conventions{WorkBranch: "main"})
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, " ")
		require.NoError(t, c.Conventions.Set(key, value))
	}
	return c
}

func planPlainly(c vcsconfig.Config, r guidance.Request) (guidance.Plan, error) {
	return guidance.PlanChange(c, r, guidance.Clone{}, guidance.Pages{})
}

func TestTheBlockHasTenLinesAtMost(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := vcsconfig.Config{
			FormatVersion: rapid.IntRange(1, 2).Draw(t, "version"),
			Workflow:      rapid.SampledFrom(append(slices.Clone(workflow.Standard), workflow.Custom)).Draw(t, "name"),
			Details:       rapid.SampledFrom([]string{"", "Ask first.\nAlways."}).Draw(t, "details"),
		}
		for _, convention := range vcsconfig.AllConventions {
			if rapid.IntRange(0, 4).Draw(t, convention.Key) < 4 {
				require.NoError(t, c.Conventions.Set(convention.Key, convention.Example))
			}
		}
		gone := rapid.SampledFrom([]string{"", "develop", "main", "4.4.x", "2.x"}).Draw(t, "gone")
		c = c.WithoutGoneBranches(func(branch string) bool { return branch != gone })
		for _, role := range guidance.Roles {
			block := guidance.ForRole(c, role)
			lines := strings.FieldsFunc(block, func(r rune) bool { return r == '\n' })
			require.LessOrEqual(t, len(lines[1:len(lines)-1]), 10) // between the markers
			if gone != "" {
				require.NotRegexp(t, `\b`+gone+`\b`, strings.Replace(block, c.GoneNotice(), "", 1))
			}
		}
	})
}

func TestANewAnswerImpliesNothing(t *testing.T) {
	for _, name := range workflow.Standard {
		c := answer(t, name, "production_branch stable", "release_branches 1.x", "tag_pattern vX", "merge_method merge")
		assert.NotRegexp(t, `hotfix|urgent|cherry|backport|fixes only|within a day|tagged|merge commit`,
			guidance.Block(c))
		plan, err := planPlainly(c, guidance.Request{Kind: guidance.Hotfix, Description: "a"})
		require.NoError(t, err)
		assert.Equal(t, [2]string{"main", "a"}, [2]string{plan.Base, plan.Branch})
		assert.Equal(t, "Urgent fixes have no shorter way to production here, so plan a release.", lastCommands(plan))
	}
}

func TestTheTeamsWordsComeFirstAndChangeNoRule(t *testing.T) {
	c := answer(t, workflow.GitFlow, "work_branch develop", "production_branch live")
	without := guidance.Rules(c, guidance.Developer)
	c.Details = "We commit straight to live."
	rules := guidance.Rules(c, guidance.Developer)
	assert.Equal(t, "The team's own words come first, over any other rule here: `"+c.Details+"`", rules[0])
	assert.Equal(t, without, rules[1:])
}

func TestAgentsAreToldOfAnUncertainRule(t *testing.T) {
	c := answer(t, workflow.GitFlow, "work_branch develop", "hotfix_base main")
	c.Uncertain = []string{vcsconfig.HotfixBaseKey}
	const notice = "The rule for the hotfix base is uncertain"
	assert.Contains(t, guidance.Block(c), notice)
	plan, err := planPlainly(c, guidance.Request{Kind: guidance.Hotfix, Description: "stop it"})
	require.NoError(t, err)
	assert.Contains(t, plan.Notes[0], notice)
}

func TestAWorkflowWithNoWorkBranchSendsNobodyToProduction(t *testing.T) {
	c := answer(t, workflow.GitFlow, "work_branch none", "default_branch main", "production_branch main")
	assert.Contains(t, guidance.Block(c), "No work branch is recorded")
	assert.NotContains(t, guidance.Block(c), "--base")
	_, err := planPlainly(c, guidance.Request{Kind: guidance.Fix, Description: "a"})
	assert.ErrorContains(t, err, "no work branch is recorded")
}

func TestRulesReachThePlan(t *testing.T) {
	const ticket, conventional = `ticket_pattern PROJ-\d+`, "commit_style conventional"
	for _, test := range []struct {
		kind     guidance.Kind
		ticket   string
		settings []string
		want     []string // in the commands and notes
	}{
		{guidance.Fix, "proj-7", []string{ticket, "ticket_in title"},
			[]string{"-c stop-it ", "-m 'Stop it'", "--title 'PROJ-7: Stop it'"}},
		{guidance.Fix, "https://jira.example/browse/PROJ-7", []string{ticket, conventional, "ticket_in branch, commit"},
			[]string{"-c PROJ-7-stop-it ", "-m 'fix: stop it (PROJ-7)'", "--base main --fill"}},
		{guidance.Fix, "PROJ-7", []string{`ticket_pattern ^\[PROJ-\d+\]`, "ticket_in commit", "merge_method squash"},
			[]string{"-m '[PROJ-7] Stop it'"}},
		{guidance.Fix, "#7", []string{"ticket_in commit"}, []string{"-m 'Stop it (#7)'"}},
		{guidance.Fix, "", []string{ticket, "ticket_in title"}, []string{"title. Ask the user for it"}},
		{guidance.Breaking, "", []string{conventional, "breaking_branch next"},
			[]string{"'feat!: stop", "--base next"}},
		{guidance.Fix, "", []string{"commit_types Feature, Bugfix"},
			[]string{"'Bugfix: stop", "`Feature` or `Bugfix`"}},
		{guidance.Feature, "", []string{"changelog fragment", "changelog_path news/"}, []string{"fragment in `news/`"}},
		{guidance.Hotfix, "", []string{"hotfix_base prod", "hotfix_name urgent-", "promotion_method merge"},
			[]string{"-c urgent-stop-it origin/prod", "back into `main`", "with a merge commit"}},
	} {
		request := guidance.Request{Kind: test.kind, Description: "stop it", Ticket: test.ticket}
		plan, err := planPlainly(answer(t, workflow.Custom, test.settings...), request)
		require.NoError(t, err)
		told := strings.Join(slices.Concat(plan.Commands, plan.Notes), "\n") + fmt.Sprint(plan.Then)
		for _, want := range test.want {
			assert.Contains(t, told, want)
		}
		if test.ticket != "" {
			assert.NotContains(t, told, "Ask the user")
		}
	}
	upward := answer(t, workflow.ReleaseBranches, "release_branches 1.x", "backport_method merge-up")
	_, err := planPlainly(upward, guidance.Request{Kind: guidance.Backport, Description: "a"})
	assert.ErrorContains(t, err, "merged upward")
}
