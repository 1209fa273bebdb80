package dialogue_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/dialogue"
	"github.com/branchwise/branchwise/internal/dialogue/command"
	"github.com/branchwise/branchwise/internal/dialogue/screen"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

func TestCommandsAsPeopleTypeThem(t *testing.T) {
	type C = dialogue.Command
	for typed, want := range map[string]C{
		"/redetect":                          {Verb: "redetect"},
		" /ReDetect, please":                 {Verb: "redetect"},
		"/workflow":                          {Verb: "menu"},
		"/workflow help":                     {Verb: "menu"},
		"/workflow Git Flow":                 {Verb: "choose", Workflow: "gitflow"},
		"/workflow\u00a0github.":             {Verb: "choose", Workflow: "github-flow"},
		"/workflow `trunk`":                  {Verb: "choose", Workflow: "trunk-based"},
		"/workflow trunk based development":  {Verb: "choose", Workflow: "trunk-based"},
		"/workflow GitLab flow : via qa":     {Verb: "choose", Workflow: "gitlab-flow", Text: "via qa"},
		"/workflow custom: 2 mainlines":      {Verb: "choose", Workflow: "custom", Text: "2 mainlines"},
		"/workflow custom 我们 用 邮件":           {Verb: "choose", Workflow: "custom", Text: "我们 用 邮件"},
		"/workflow custom a\x1b[2J\u202eb":   {Verb: "choose", Workflow: "custom", Text: "a[2Jb"},
		"/workflow none of these":            {Verb: "choose", Workflow: "custom"},
		"/workflow none":                     {Verb: "choose", System: "none"},
		"/workflow Subversion: on our vault": {Verb: "choose", System: "svn", Text: "on our vault"},
		"/workflow waterfall model":          {Verb: "choose", Text: "waterfall model"},
		"/workflow set work_branch Dev":      {Verb: "set", Key: "work_branch", Text: "Dev"},
		"/workflow set environments qa, uat": {Verb: "set", Key: "environments", Text: "qa, uat"},
		"/workflow set":                      {Verb: "set"},
	} {
		got, ok := command.Parse(typed)
		assert.True(t, ok, typed)
		assert.Equal(t, want, got, typed)
	}
	for _, typed := range []string{"", "/workflows", "/workflow/ci.yml", "try /redetect", "/redetected"} {
		_, ok := command.Parse(typed)
		assert.False(t, ok, typed)
	}
}

func TestMistakeGetsAReplyAndChangesNothing(t *testing.T) {
	for typed, fix := range map[string]string{
		"/workflow waterfall":                           "`gitflow`",
		"/workflow set":                                 "`work_branch`",
		"/workflow set colour red":                      "`merge_method`",
		"/workflow set workflow trunk":                  "`/workflow gitflow`",
		"/workflow set work_branch":                     "needs a value",
		"/workflow set work_branch missing":             "no branch `missing`",
		"/workflow set environments qa, missing":        "no branch `missing`",
		"/workflow set merge_method octopus":            "squash",
		"/workflow set production_branch develop":       "set work_branch",
		"/workflow custom " + strings.Repeat("é", 5000): "shorter",
	} {
		d := gitflow().Tick("confirm")
		stored, showing := *d.Config, d.View()
		d.Say(typed)
		assert.Contains(t, d.Outcome.Reply, fix)
		assert.Nil(t, d.Outcome.Answer)
		assert.Equal(t, stored, *d.Config)
		assert.Equal(t, showing, d.View())
	}
}

func TestSetCorrectsOneConvention(t *testing.T) {
	d := gitflow().Tick("confirm")
	want := d.Config.Conventions
	want.WorkBranch = "next"
	d.Say("/workflow set work_branch next")
	assert.Equal(t, want, d.Config.Conventions)
	assert.Equal(t, vcsconfig.Hybrid, d.Config.DetectionMethod)
	assert.Equal(t, *d.Config, d.Outcome.Answer.Config)
	assert.Nil(t, d.Outcome.Answer.Proposal)
	assert.Empty(t, d.View().Sheet.Flow, "it was drawn for other branches")
	assert.NotContains(t, d.Text(), "41 of 44")
}

func TestSetNeverMakesAContradiction(t *testing.T) {
	d := gitflow().Tick("confirm").Say("/workflow set production_branch stable")
	assert.Equal(t, "stable", d.Config.Conventions.HotfixBase)
	assert.Empty(t, d.Say("/workflow set work_branch stable").Config.Conventions.ProductionBranch)
	assert.Contains(
		t,
		d.Say("/workflow github").Say("/workflow set production_branch stable").Outcome.Reply,
		"`/workflow gitflow`",
	)
	assert.Contains(t, d.Say("/workflow svn").Say("/workflow set sign_off true").Outcome.Reply, "not in use")
}

func TestSetBeforeAnAnswerWaitsForIt(t *testing.T) {
	d := gitflow().Say("/workflow set merge_method rebase")
	require.Nil(t, d.Config)
	assert.Contains(t, d.Text(), "Pull requests are rebased")
	assert.Equal(t, "rebase", d.Tick("confirm").Config.Conventions.MergeMethod)
	assert.Equal(t, vcsconfig.Hybrid, d.Config.DetectionMethod)
}

func TestCustomWithoutWordsAsksForThem(t *testing.T) {
	d := gitflow().Say("/workflow custom")
	assert.Nil(t, d.Config)
	assert.Equal(t, screen.Describe, d.View().Step)
}

func TestSetAsPeopleTypeIt(t *testing.T) {
	for _, typed := range []string{
		"SET Work-Branch: next", "set work branch to next", "set `work_branch`=next", "set work_branch = `next`",
		"set base next",
	} {
		assert.Equal(t, "next", gitflow().Tick("confirm").Say("/workflow "+typed).Config.Conventions.WorkBranch, typed)
	}
}

func TestManyCorrectionsAreAllKept(t *testing.T) {
	d := gitflow().Tick("confirm").Say("/workflow set sign_off yes")
	for range 50 {
		d.Say("/workflow set merge_method rebase")
	}
	assert.True(t, d.Config.Conventions.SignOff)
}
