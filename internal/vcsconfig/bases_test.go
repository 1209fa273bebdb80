package vcsconfig

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/workflow"
)

func parsed(t *testing.T, file string) Config {
	c, err := Parse([]byte(file))
	require.NoError(t, err)
	return c
}

func bases(c Config) (all [4]string) {
	for i, kind := range Kinds {
		all[i] = c.BaseFor(kind)
	}
	return all
}

const (
	newGitFlow = "format_version: 2\nworkflow: gitflow\nconventions: "
	oldGitFlow = "workflow: gitflow\nconventions: "
)

func TestEachKindOfChangeHasItsBase(t *testing.T) {
	for file, want := range map[string][4]string{
		newGitFlow + "{work_branch: dev, production_branch: main}":           {"dev", "dev", "dev", "dev"},
		oldGitFlow + "{work_branch: dev, production_branch: main}":           {"dev", "dev", "dev", "main"},
		oldGitFlow + "{work_branch: dev, default_branch: main}":              {"dev", "dev", "dev", "main"},
		newGitFlow + "{work_branch: dev, hotfix_base: prod}":                 {"dev", "dev", "dev", "prod"},
		newGitFlow + "{production_branch: main, default_branch: main}":       {},
		newGitFlow + "{work_branch: b, fix_branch: a, breaking_branch: c}":   {"b", "a", "c", "a"},
		"workflow: release\nconventions: {default_branch: b, fix_branch: a}": {"b", "a", "b", "a"},
	} {
		assert.Equal(t, want, bases(parsed(t, file)), file)
		assert.Equal(t, want, bases(parsed(t, string(parsed(t, file).YAML()))), file)
	}
}

func TestOnlyValuesMakeSentences(t *testing.T) {
	keys := func(c Config) (keys []string) {
		for _, sentence := range c.Sentences() {
			keys = append(keys, sentence.Key)
		}
		return keys
	}
	for _, name := range workflow.Standard {
		assert.Empty(t, keys(New(name, Conventions{})))
	}
	named := Conventions{WorkBranch: "develop", ProductionBranch: "main", ReleaseBranches: []string{"1.x"}}
	assert.Equal(t, []string{"work_branch", "production_branch", "release_branches"},
		keys(New(workflow.GitFlow, named)))
	assert.Subset(t, keys(parsed(t, oldGitFlow+"{work_branch: a, production_branch: b, release_branches: [1.x]}")),
		[]string{"hotfix_base", "backport_method"})

	picked := New(workflow.GitFlow, named).WithTextbookDefaults().Conventions
	assert.Equal(t, [2]string{"main", "hotfix/*"}, [2]string{picked.HotfixBase, picked.HotfixName})
	assert.Equal(t, CherryPick, New(workflow.ReleaseBranches, named).WithTextbookDefaults().Conventions.BackportMethod)
}

func TestAGoneBranchIsNamedAndNothingStandsInForIt(t *testing.T) {
	for _, test := range []struct {
		file, gone string
		want       [4]string
	}{
		{"workflow: github\nconventions: {work_branch: a, default_branch: b}", "a", [4]string{}},
		{"workflow: github\nconventions: {default_branch: a}", "a", [4]string{}},
		{newGitFlow + "{work_branch: b, fix_branch: a}", "a", [4]string{"b", "", "b", ""}},
		{oldGitFlow + "{work_branch: b, production_branch: a, default_branch: c}", "a", [4]string{"b", "b", "b", ""}},
		{newGitFlow + "{work_branch: b, environments: [a, c]}", "a", [4]string{"b", "b", "b", "b"}},
	} {
		stored := parsed(t, test.file)
		served := stored.WithoutGoneBranches(func(branch string) bool { return branch != test.gone })
		assert.Equal(t, parsed(t, test.file), stored)
		for _, c := range []Config{served, parsed(t, string(served.JSON())), parsed(t, string(served.YAML()))} {
			assert.Equal(t, test.want, bases(c), test.file)
			assert.NotContains(t, c.Conventions.Branches(), test.gone)
			assert.Contains(t, c.GoneNotice(), "`a`, which does not exist now")
		}
		assert.Equal(t, stored, stored.WithoutGoneBranches(func(string) bool { return true }))
	}
}

func TestNewVersionLines(t *testing.T) {
	branches := []string{
		"release/1.8", "release/1.10", "release/2.0", "release/2.0.1", "release/2.0-docs", "fix/2.1",
		"4.2.x", "4.4.x", "4.6.x", "5.0.x", "5.1.x", "main",
	}
	for conventions, want := range map[string][]string{
		"{work_branch: main, release_branches: [release/1.9]}":                   {"release/2.0", "release/1.10"},
		"{work_branch: 4.5.x, release_branches: [4.3.x]}":                        {"4.4.x"},
		"{work_branch: main, breaking_branch: 5.0.x, release_branches: [4.4.x]}": {"4.6.x"},
		"{work_branch: main, release_branches: [stable]}":                        nil,
		"{work_branch: main}": nil,
	} {
		c := parsed(t, newGitFlow+conventions)
		joined := c.WithNewVersionLines(branches)
		assert.Equal(t, slices.Concat(want, c.Conventions.ReleaseBranches), joined.Conventions.ReleaseBranches)
		assert.Equal(t, bases(c), bases(joined))
		assert.Equal(t, joined, joined.WithNewVersionLines(branches))
	}
}

func TestHotfixNames(t *testing.T) {
	for name, want := range map[[2]string]bool{
		{"hotfix/*", "hotfix/a/b"}: true, {"hotfix/*", "hotfix/"}: false, {"*-urgent", "a-urgent"}: true,
		{"patch", "patch"}: true, {"patch", "patch-1"}: false, {"", ""}: false,
	} {
		assert.Equal(t, want, Conventions{HotfixName: name[0]}.IsHotfixName(name[1]), name)
	}
}

func TestReleaseNamesAreMatchedWhole(t *testing.T) {
	named := parsed(t, newGitFlow+"{release_names: [sprint-*, rc]}").Conventions
	for branch, want := range map[string][2]bool{
		"release/1.2": {true, false}, "release-1.2": {true, false}, "release": {}, "fix/release-notes": {},
		"sprint-12": {false, true}, "rc": {false, true}, "rc1": {},
	} {
		assert.Equal(t, want, [2]bool{Conventions{}.IsReleaseName(branch), named.IsReleaseName(branch)}, branch)
	}
}

func TestUncertainRulesLastThroughTheFile(t *testing.T) {
	c := parsed(t, newGitFlow+"{work_branch: dev}\nuncertain_rules: [Hotfix-Base, work_branch, later_key]")
	assert.Equal(t, []string{WorkBranchKey, HotfixBaseKey}, parsed(t, string(c.YAML())).Uncertain)
	assert.True(t, c.IsUncertain(HotfixBaseKey))
	assert.False(t, c.IsUncertain(FixBranchKey))
}
