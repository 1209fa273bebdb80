package vcsconfig

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSetTakesWhatPeopleType(t *testing.T) {
	for typed, want := range map[string]Conventions{
		"work_branch develop":               {WorkBranch: "develop"},
		"Work-Branch: `Dev`":                {WorkBranch: "Dev"},
		"work branch to develop":            {WorkBranch: "develop"},
		"base = 1.10":                       {WorkBranch: "1.10"},
		`work_branch "none"`:                {WorkBranch: "none"},
		"environments qa -> staging, prod":  {Environments: []string{"qa", "staging", "prod"}},
		"releases `2.x` and `1.x`":          {ReleaseBranches: []string{"2.x", "1.x"}},
		"prefixes feature, fix and bug-":    {BranchPrefixes: []string{"feature/", "fix/", "bug-"}},
		"merge method Squash and merge":     {MergeMethod: "squash"},
		"commit_style Conventional Commits": {CommitStyle: ConventionalCommits},
		"prefixes feature/, fix/ or chore/": {BranchPrefixes: []string{"feature/", "fix/", "chore/"}},
		"prefixes `a/`, `b/`, or `c/`.":     {BranchPrefixes: []string{"a/", "b/", "c/"}},
		"prefixes feature/* fix/":           {BranchPrefixes: []string{"feature/", "fix/"}},
		"environments `qa`, then `prod`":    {Environments: []string{"qa", "prod"}},
		"labels bug or `fix and test`, a b": {RequiredLabels: []string{"bug", "fix and test", "a b"}},
		"prefixes a/; b/ and/or c/":         {BranchPrefixes: []string{"a/", "b/", "c/"}},
		"prefixes a/ | b/ OR c/":            {BranchPrefixes: []string{"a/", "b/", "c/"}},
		"sign off yes":                      {SignOff: true},
		"sign_off off":                      {},
		"ticket_pattern `[A-Z]+-\\d+`":      {TicketPattern: `[A-Z]+-\d+`},
	} {
		var got Conventions
		key, value, _ := strings.Cut(typed, " ")
		require.NoError(t, got.Set(key, value), typed)
		assert.Equal(t, want, got, typed)
	}
}

func TestEveryConventionCanBeSetAndCleared(t *testing.T) {
	var c Conventions
	for _, convention := range AllConventions {
		require.NoError(t, c.Set(convention.Key, convention.Example))
	}
	assert.Len(t, c.Entries(), len(AllConventions))
	assert.Equal(t, []string{"develop", "4.4.x", "5.0.x", "main", "2.x", "1.x", "staging", "production"}, c.Branches())
	for _, key := range Keys() {
		require.NoError(t, c.Set(key, "None"))
	}
	assert.Equal(t, Conventions{Guard: GuardOff}, c)
	require.NoError(t, c.Set("guard", "clear"))
	assert.Zero(t, c)
}

func TestSetRefusesWithTheFix(t *testing.T) {
	for typed, want := range map[[2]string]string{
		{"@octocat", "x"}: "there is no convention `@octocat`: use one of `work_branch`",
		{"work_branch", " "}: "`work_branch` needs a value, such as `develop`, " +
			"or `none` to clear it",
		{"work_branch", "a..b"}:                       "`a..b` is not a branch name",
		{"work_branch", "a\u202eb"}:                   "`ab` is not a branch name",
		{"work_branch", strings.Repeat("x", 300)}:     "at most 255 characters",
		{"branch_prefixes", "feature/, fix/ please"}:  "`please` is left over: leave it out",
		{"branch_prefixes", "feature/, fix/, thanks"}: "`thanks` is left over",
		{"branch_prefixes", "a/, b/ (thanks)"}:        "`(thanks)` is left over",
		{"branch_prefixes", "a/, b/ @ann"}:            "`@ann` is left over",
		{"branch_prefixes", "a/, b/!"}:                "`b/!` is left over",
		{"environments", "qa, prod, 👍"}:               "`👍` is left over",
		{"commit_types", "feat, fix, thanks!"}:        "`thanks!` is left over",
		{"environments", "qa, prod please"}:           "`please` is left over",
		{"tag_pattern", "vX.Y.Z please"}:              "more than one word",
		{"environments", "qa, a:b"}:                   "`a:b` is not a branch name",
		{"branch_prefixes", "--x"}:                    "cannot start a branch name",
		{"merge_method", "octopus"}:                   "is not one of `merge`, `squash`, `rebase`",
	} {
		c := example().Conventions
		assert.ErrorContains(t, c.Set(typed[0], typed[1]), want)
		assert.Equal(t, example().Conventions, c)
	}
}
