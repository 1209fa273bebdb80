package dialogue_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/agents/guidance"
	dt "github.com/branchwise/branchwise/internal/dialogue/dialoguetest"
	"github.com/branchwise/branchwise/internal/dialogue/screen"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

func told(d *dt.Driver) string {
	return strings.Join(guidance.Rules(*d.Config, guidance.Developer), "\n")
}

func TestWordsChangeNoRuleAndAreAskedAbout(t *testing.T) {
	for _, words := range []string{
		"Keep your work branch short-lived.", "Rebase before review", "Only maintainers may create release branches",
		"Urgent fixes start from develop", "We don't do hotfixes", "Never squash.",
	} {
		for _, d := range []*dt.Driver{
			gitflow().Say("/workflow gitflow: " + words),
			gitflow().Tick("confirm").Say("/workflow set details " + words),
			gitflow().Say("/workflow set details " + words).Tick("confirm"),
		} {
			require.Equal(t, asGitFlow.Conventions, d.Config.Conventions, words)
			assert.Regexp(t, "(?s)^The team's own words come first.*Never commit to it directly", told(d))
			require.Contains(t, d.Text(), "Do these rules still hold?")
			assert.Equal(t, []string{
				"all-hold", "rule-work_branch", "drop-production_branch", "drop-hotfix_base",
				"drop-branch_prefixes", "drop-merge_method",
			}, d.Offered())
			assert.False(t, d.Tick("all-hold").Open)
			assert.Equal(t, []any{asGitFlow.Conventions, words}, []any{d.Config.Conventions, d.Config.Details})
			assert.NotContains(t, d.Offered(), "review")
		}
	}
}

func TestRulesAreDroppedOneByOneOrTogether(t *testing.T) {
	asked := func() *dt.Driver { return gitflow().Say("/workflow gitflow: We don't do hotfixes, and never squash.") }
	want := asGitFlow.Conventions
	want.HotfixBase, want.MergeMethod = "", ""
	assert.Equal(t, want, asked().Tick("drop-hotfix_base", "drop-merge_method", "all-hold").Config.Conventions)

	// Each tick is made before the page has caught up with the one before.
	d := asked()
	d.Deliver(d.Ticked("drop-hotfix_base"), d.Ticked("drop-hotfix_base", "drop-merge_method"),
		d.Ticked("drop-hotfix_base", "drop-merge_method", "all-hold"))
	assert.Equal(t, []any{want, false, ""}, []any{d.Config.Conventions, d.Open, d.View().Notice})

	d = asked().Tick("rule-work_branch").Say("/workflow set work_branch next")
	assert.Equal(t, []any{screen.Review, "next"}, []any{d.View().Step, d.Config.Base()})
	assert.Equal(t, screen.Review, d.Close().Tick("review").View().Step)
}

func TestWhatANewAnswerMayOutdateIsKeptOrRemoved(t *testing.T) {
	const words = "Never open a pull request against main"
	switched := func() *dt.Driver {
		return gitflow().Say("/workflow gitflow: " + words).Tick("all-hold").Say("/workflow set work_branch next").
			Say("/workflow set sign_off yes").Say("/workflow github-flow")
	}
	d := switched()
	require.Equal(t, []string{"keep-details", "remove-details", "keep-work_branch", "remove-work_branch"}, d.Offered())
	assert.Contains(t, d.Text(), "Your work branch, `next`, in place of `main`.")
	assert.Equal(t, []any{words, true}, []any{d.Config.Details, d.Config.IsUncertain("work_branch")})

	d.Tick("remove-details", "remove-work_branch")
	assert.Equal(t, []any{"", "main", true, false},
		[]any{d.Config.Details, d.Config.Base(), d.Config.Conventions.SignOff, d.Open})
	assert.Empty(t, d.Config.Uncertain)

	d = switched().Tick("keep-details", "keep-work_branch")
	assert.Equal(t, []any{words, "next", false}, []any{d.Config.Details, d.Config.Base(), d.Open})
	assert.Empty(t, d.Config.Uncertain)
	assert.False(t, d.Say("/workflow github-flow").Open, "the same rules outdate nothing")
}

func TestTheFileCarriesTheDoubtAboutEarlierWords(t *testing.T) {
	switched := gitflow().Say("/workflow gitflow: Never target main.").Say("/workflow github-flow")
	assert.Contains(t, told(switched), "They were given for an earlier answer")
	d := gitflow()
	d.Deliver(committed(t, d, *switched.Config)).Reopen().Tick("confirm", "keep-details")
	assert.Equal(t, []any{"Never target main.", 0, false}, []any{d.Config.Details, len(d.Config.Uncertain), d.Open})
}

func TestWordsThatArriveAfterALaterAnswerAreInDoubt(t *testing.T) {
	d := gitflow()
	early, late := d.Typed("/workflow custom Patches come by email."), d.Typed("/workflow trunk")
	assert.Contains(t, d.Deliver(late, early).Offered(), "earlier")
}

func TestNotesAreKeptApartFromWordsAndCanBeRemoved(t *testing.T) {
	noted := func() *dt.Driver {
		return gitflow().Tick("complex", "version-control", "company-git", "workflow-gitflow").
			Say("/redetect").Detect(asGitFlow).Tick("changed", "both", "workflow-gitflow", "from-trunk-based")
	}
	const transition = "In transition from trunk-based development to GitFlow. New work follows GitFlow."
	d := noted()
	require.Equal(t, []string{transition, vcsconfig.CompanyServerNote}, d.Config.Notes)
	assert.NotContains(t, told(d), "own words")
	assert.Contains(t, told(d), transition)
	d.Say("/workflow set details Docs are exempt.").Tick("all-hold", "correct", "rule-note", "clear")
	assert.Equal(t, []any{"Docs are exempt.", []string{vcsconfig.CompanyServerNote}},
		[]any{d.Config.Details, d.Config.Notes})
	assert.Empty(t, d.Tick("correct", "rule-server", "clear").Config.Notes)
	assert.Empty(t, noted().Say("/workflow trunk").Tick("remove-server").Config.Notes)
}

func TestNoRuleIsOfferedForCorrectionWhereThereIsNone(t *testing.T) {
	assert.NotContains(t, gitflow().Say("/workflow svn").Offered(), "correct")
}

func TestWordsAreRemovedAsAnyCorrectionIs(t *testing.T) {
	for _, value := range []string{"none", "None.", "detected", "`detected`", "clear"} {
		assert.Empty(t, correctedGitFlow().Say("/workflow set details "+value).Config.Details, value)
	}
}

func TestScreenSaysWhichWordsWouldBeReplaced(t *testing.T) {
	for _, typed := range []string{"/workflow custom", "/workflow we merge everything to develop"} {
		d := gitflow().Say("/workflow gitflow Docs are exempt.").Say(typed)
		assert.Contains(t, d.Text(), "New words replace your earlier ones: `Docs are exempt.`")
	}
}

func TestSummarySaysThatTextUnderABareNameWasLeftOut(t *testing.T) {
	said := func(d *dt.Driver) *dt.Driver {
		typed := d.Typed("/workflow gitflow")
		typed.Command.Below = "Docs are exempt."
		return d.Deliver(typed)
	}
	const remark = "The text under your command was not stored."
	assert.Contains(t, said(gitflow()).Text(), remark)
	assert.Contains(t, said(dt.Proposed(dt.OneBranch())).Tick("create-develop").Text(), remark)
	assert.Equal(t, "Docs are exempt.", said(gitflow().Tick("complex", "exceptions")).Config.Details)
}

func TestLeftOutRuleIsShownAsItWouldBeTold(t *testing.T) {
	d := gitflow().Say("/workflow set work_branch next").Say("/workflow custom Patches come by email.").Tick("all-hold")
	assert.Contains(t, d.View().Options[1].Label, "It must reach `next` too.")
}
