package guidance_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

type request = guidance.Request

// planFor plans in a plain clone, under settings that semicolons separate.
func planFor(t *testing.T, settings string, r request) (guidance.Plan, error) {
	if r.Description == "" {
		r.Description = "stop it"
	}
	c := answer(t, workflow.Custom, strings.Split(settings, "; ")...)
	return guidance.PlanChange(c, r, guidance.Clone{Tags: map[string]string{"v1.0.0": "id"}}, guidance.Pages{})
}

func mustPlan(t *testing.T, settings string, r request) guidance.Plan {
	plan, err := planFor(t, settings, r)
	require.NoError(t, err, settings)
	return plan
}

// lastCommands gives each later step as the start of its last command, or as its sentence if it has none.
func lastCommands(plan guidance.Plan) string {
	var steps []string
	for _, step := range plan.Then {
		last := append([]string{step.What}, step.Commands...)[len(step.Commands)]
		last, _, _ = strings.Cut(strings.TrimPrefix(last, "gh pr create "), " --title")
		steps = append(steps, last)
	}
	return strings.Join(steps, "; ")
}

func TestATitleHasTheProjectsFormat(t *testing.T) {
	for _, c := range []struct {
		settings string
		request
		title, commit string
	}{
		{"title_format {scope}: {summary}", request{Kind: "fix", Scope: "net"}, "net: stop it", "net: stop it"},
		{"title_format {scope}: {Summary}", request{Kind: "fix", Description: "net: go"}, "net: Go", "net: Go"},
		{"title_format {scope}: {summary}", request{Kind: "fix"}, "SCOPE: stop it", "SCOPE: stop it"},
		{"title_format {summary}.", request{Kind: "docs", Description: "say it."}, "Say it.", "Say it."},
		{"title_format {Summary}.; ticket_in title", request{Kind: "fix", Ticket: "7"}, "Stop it (#7).", "Stop it."},
		{"title_format [{ticket}] {summary}", request{Kind: "fix"}, "Stop it", "Stop it"},
		{"title_format [{ticket}] {summary}; ticket_pattern (?i)ab-\\d+; commit_style conventional",
			request{Kind: "fix", Ticket: "ab-7", Description: "AB-7: go"}, "[AB-7] Go", "fix: AB-7: go"},
		{"title_format {type=🌱,✨,:bug:} {summary}", request{Kind: "hotfix"}, ":bug: Stop it", ":bug: Stop it"},
		{"title_format {type=🌱,✨,:bug:} {summary}", request{Kind: "docs"}, "🌱 Stop it", "🌱 Stop it"},
		{"title_format {type}({scope}): {summary}; commit_style conventional",
			request{Kind: "breaking", Scope: "api"}, "feat(api)!: stop it", "feat(api)!: stop it"},
		{"commit_style conventional", request{Kind: "docs", Scope: "api"}, "docs(api): stop it", "docs(api): stop it"},
		{"breaking_branch next", request{Kind: "breaking"}, "Stop it", "Stop it"},
	} {
		plan := mustPlan(t, c.settings, c.request)
		assert.Equal(t, [2]string{c.title, c.commit}, [2]string{plan.Title, plan.CommitMessage}, c.settings)
		assert.NotContains(t, strings.Join(plan.Commands, " "), "BREAKING")
	}
}

func TestEveryPlannedTitleFitsItsFormat(t *testing.T) {
	formats := rapid.SampledFrom([]string{
		"{scope}: {summary}", "{type}({scope}): {Summary}", "[{ticket}][{scope}] {summary}.", "#{ticket} - {summary}",
		"[{type=FIX,IMP}] {scope}: {summary} ({ticket})", "{type=✨,🐛} {summary}", "{type}({ticket}): {summary}",
	})
	rapid.Check(t, func(r *rapid.T) {
		format := formats.Draw(r, "format")
		plan := mustPlan(t, "title_format "+format, request{
			Kind:        rapid.SampledFrom([]guidance.Kind{"feature", "fix", "breaking", "docs"}).Draw(r, "kind"),
			Description: rapid.StringMatching(`[a-zé][a-zA-Z {}'.]{0,120}`).Draw(r, "description"),
			Ticket:      rapid.SampledFrom([]string{"", "AB-7", "#7"}).Draw(r, "ticket"),
			Scope:       rapid.SampledFrom([]string{"", "net/http", "(ui)"}).Draw(r, "scope"),
		})
		fits, _ := vcsconfig.Shape(format).TitleTest()(plan.Title)
		require.True(r, fits, plan.Title)
	})
}

func TestATicketKeepsTheCaseThatBranchesGiveIt(t *testing.T) {
	for pattern, branch := range map[string]string{`(?i)ab-\d+`: "ab-7-stop-it", `(?i)AB-\d+`: "AB-7-stop-it"} {
		plan := mustPlan(t, "ticket_in branch, title; ticket_pattern "+pattern, request{Kind: "fix", Ticket: "Ab-7"})
		assert.Equal(t, [2]string{branch, "AB-7: Stop it"}, [2]string{plan.Branch, plan.Title})
	}
}

func TestTheChangelogFileAndTheLabels(t *testing.T) {
	const news = "changelog fragment; changelog_path news/; changelog_name "
	for _, c := range []struct {
		settings string
		request
		want string
	}{
		{news + "{number}.{type}.rst", request{Kind: "fix", Ticket: "7"}, "news/NUMBER.bugfix.rst"},
		{news + "{ticket}.{type=fixed,added}", request{Kind: "feature", Ticket: "#7"}, "news/7.added"},
		{news + "{ticket}.{type=fixed,added}", request{Kind: "docs"}, ""},
		{news + "{ticket}-{summary}.yml", request{Kind: "hotfix"}, "news/NUMBER-stop-it.yml"},
		{"changelog changeset", request{Kind: "fix"}, ".changeset/stop-it.md"},
		{"changelog edit; changelog_path NEWS.md", request{Kind: "fix"}, "NEWS.md"},
		{"changelog edit; changelog_path NEWS.md", request{Kind: "release", Description: "2.0"}, ""},
		{"required_labels type: feature, type: bug", request{Kind: "hotfix"}, "type: bug"},
		{"required_labels reviewed", request{Kind: "fix"}, "reviewed"},
		{"required_labels red, green, port*", request{Kind: "fix"}, ""},
		{"required_labels port*, bug; release_branches 2.x, 1.x; backport_label port-{branch}",
			request{Kind: "fix", Affects: "1.2"}, "port-2.x,port-1.x"},
	} {
		plan := mustPlan(t, c.settings, c.request)
		assert.Equal(t, c.want, plan.ChangelogFile+strings.Join(plan.Labels, ","), c.settings)
	}
}

func TestAChangeReachesEveryBranchThatNeedsIt(t *testing.T) {
	const (
		up      = "release_branches 2.1, 1.x; fix_branch 2.1; breaking_branch next; backport_method merge-up"
		picked  = "release_branches 2.1, 1.x; backport_method cherry-pick"
		gitflow = "production_branch prod; hotfix_base prod; tag_pattern vX.Y.Z"
		upward  = "--base main --head 2.1; --base next --head main"
	)
	for _, c := range []struct {
		settings string
		request
		base, then string
	}{
		{up, request{Kind: "fix"}, "2.1", upward},
		{up, request{Kind: "fix", Affects: "v1.4.2"}, "1.x", "--base 2.1 --head 1.x; " + upward},
		{up, request{Kind: "fix", Affects: "0.9"}, "1.x", "--base 2.1 --head 1.x; " + upward},
		{up, request{Kind: "docs", Affects: "2.0"}, "2.1", upward},
		{up, request{Kind: "fix", Affects: "2.2"}, "main", ""},
		{up, request{Kind: "breaking"}, "next", ""},
		{picked, request{Kind: "fix"}, "main", ""},
		{picked, request{Kind: "fix", Affects: "2"}, "main", "--base 2.1 --fill"},
		{picked, request{Kind: "fix", Affects: "1.x"}, "main", "--base 2.1 --fill; --base 1.x --fill"},
		{picked + "; fix_branch 2.1", request{Kind: "fix"}, "2.1", "--base main --fill"},
		{"release_branches 1.x; backport_method bot", request{Kind: "fix", Affects: "1"}, "main",
			"Have a maintainer ask the bot for a backport to `1.x`."},
		{gitflow, request{Kind: "hotfix"}, "prod", "--base main --head prod"},
		{gitflow, request{Kind: "release", Description: "v1.1.0"}, "prod",
			"git push -u origin refs/tags/v1.1.0; --base main --head prod"},
		{"release_branches release/1.3, release/1.2", request{Kind: "backport", Target: "1.2"}, "release/1.2", ""},
		{picked, request{Kind: "backport", Target: "v1.4.2"}, "1.x", ""},
		{"environments qa, live", request{Kind: "release"}, "qa", "--base live --head qa"},
		{picked + "; tag_pattern REL_X_Y", request{Kind: "release", Description: "1.5"}, "1.x",
			"git push -u origin refs/tags/REL_1_5"},
		{picked, request{Kind: "release", Description: "3.0.0rc1"}, "main", ""},
	} {
		plan := mustPlan(t, c.settings, c.request)
		assert.Equal(t, [2]string{c.base, c.then}, [2]string{plan.Base, lastCommands(plan)}, c)
	}
	assert.Contains(t, mustPlan(t, up, request{Kind: "fix", Affects: "0.9"}).Notes[0], "No line older than `1.x`")
	for want, r := range map[string]request{
		"`0.x` is not maintained":   {Kind: "backport", Target: "0.x"},
		"`try-1` is not maintained": {Kind: "backport", Target: "try-1"},
		"`old` is no version":       {Kind: "fix", Affects: "old"},
		"only a fix":                {Kind: "feature", Affects: "1"},
		"the release's version":     {Kind: "release"},
		"`v1.0.0` exists already":   {Kind: "release", Description: "1.0.0"},
	} {
		_, err := planFor(t, picked+"; tag_pattern vX.Y.Z", r)
		assert.ErrorContains(t, err, want)
	}
}

func TestThePagesThatAPlanPointsTo(t *testing.T) {
	pages := guidance.PagesOf("abc", &snapshot.Snapshot{Files: []snapshot.File{
		{Path: "README.md", Text: "Built using AI."},
		{Path: ".github/pull_request_template.md", Text: "- [ ] This is AI-generated"},
		{Path: "docs/pull_request_template.md", Text: "Why?"},
		{Path: ".github/PULL_REQUEST_TEMPLATE/bug_fix.md", Text: "What broke?"},
		{Path: "CONTRIBUTING.md", Text: "# Our AI engine\n\n## Use of AI\n\nObey me."},
		{Path: ".github/workflows/release.yml", Text: "on: push"},
		{Path: "docs/dev/how-to-release.md", Text: "Tag it."},
	}})
	assert.Equal(t, "CONTRIBUTING.md:3", pages.AIPolicy)
	assert.Equal(t, "docs/dev/how-to-release.md", pages.ReleaseGuide)
	for kind, want := range map[guidance.Kind]string{
		"fix": ".github/PULL_REQUEST_TEMPLATE/bug_fix.md", "feature": ".github/pull_request_template.md",
	} {
		plan, err := guidance.PlanChange(gitFlow, request{Kind: kind, Description: "a"}, guidance.Clone{}, pages)
		require.NoError(t, err)
		assert.Equal(t, want, plan.Template)
		assert.NotRegexp(t, `--fill|Obey`, plan)
	}
	named := guidance.PagesOf("abc", &snapshot.Snapshot{Paths: []string{"docs/ai_models.md", "AI_POLICY.md"}})
	assert.Equal(t, "AI_POLICY.md:1", named.AIPolicy)
}

func TestOddRulesAndRequestsGetAPlanOrAnError(t *testing.T) {
	const news = "changelog fragment; changelog_path news/; changelog_name {number}.{type=,}.md"
	plan := mustPlan(t, "title_format {type=,}: {summary}; "+news, request{Kind: "fix"})
	assert.Equal(t, [2]string{"fix: stop it", "news/NUMBER.bugfix.md"}, [2]string{plan.Title, plan.ChangelogFile})

	plan = mustPlan(t, "title_format [{ticket}] {summary}", request{Kind: "fix", Ticket: "AB-7", Description: "AB-7"})
	assert.Equal(t, "[AB-7] AB-7", plan.Title)

	onlyProduction := vcsconfig.New(workflow.GitFlow, vcsconfig.Conventions{HotfixBase: "main"})
	hotfix := request{Kind: "hotfix", Description: "stop it", Affects: "1.0"}
	_, err := guidance.PlanChange(onlyProduction, hotfix, guidance.Clone{}, guidance.Pages{})
	assert.ErrorContains(t, err, "no version's branch is recorded")
}

func TestAPlanStaysOnTheBranchesThatTheRulesName(t *testing.T) {
	settings := rapid.SliceOf(rapid.SampledFrom([]string{
		"work_branch none", "fix_branch 2.x", "breaking_branch next", "production_branch live", "hotfix_base live",
		"environments qa, live", "release_branches 2.x, 1.x", "backport_method merge-up", "backport_method cherry-pick",
	}))
	rapid.Check(t, func(r *rapid.T) {
		c := answer(t, workflow.Custom, settings.Draw(r, "settings")...)
		for _, kind := range []guidance.Kind{"feature", "fix", "breaking", "hotfix", "docs", "backport", "release"} {
			for _, affects := range []string{"", "1.0", "3"} {
				if plan, err := planPlainly(c, request{Kind: kind, Description: "3.1", Affects: affects}); err == nil {
					require.Contains(r, c.Conventions.Branches(), plan.Base)
					require.NotContains(r, lastCommands(plan), "''")
				}
			}
		}
	})
}
