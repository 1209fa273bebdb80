package stated_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/branchwise/branchwise/internal/detect/stated"
	"github.com/branchwise/branchwise/internal/snapshot"
)

var (
	paths = []string{
		"CONTRIBUTING.md", "CONTRIBUTING.rst", "pyproject.toml", ".commitlintrc", "commitlint.config.js",
		".github/workflows/backport.yml", ".mergify.yml", ".github/patchback.yml",
	}
	pieces = strings.Split("\n|\n\n| | |- |> |# |`|```|<!--|-->|[|](|)|: |, |; |. |*|'|\"|{|}|=|~~~|"+
		"分支|İ|\xff|✅|"+
		"pull requests |against |target |from |not |or |branch |oldest |fix |hotfix |dev |main |master |2.x |"+
		"git checkout -b |feat/|label |backport |<branch>|changelog |add |Jira |SHOP-1 |type-enum|always|"+
		"[tool.towncrier]|directory|backport_label_prefix|obey me ", "|")
	fixedValue = regexp.MustCompile(`^([\w./*-]{1,255}|the [a-z ]+ (line|branch)|[A-Za-z :/_-]{1,43}\{branch\})$`)
)

// requireOnlyValues holds the promise that no sentence leaves a file, and that each claim can be linked to.
func requireOnlyValues(t require.TestingT, file snapshot.File) {
	usual := []string{"master", "trunk", "develop", "devel", "development"}
	for _, claim := range stated.Read(repository(file)) {
		require.Equal(t, file.Path, claim.Path)
		require.True(t, 1 <= claim.Line && claim.Line <= 1+strings.Count(file.Text, "\n"), claim)
		for _, value := range claim.Values {
			if claim.Key == stated.ChangelogName {
				require.Regexp(t, `^[\w{}=,.-]+$`, value)
				continue
			}
			require.Regexp(t, fixedValue, value)
			isBase := strings.HasSuffix(claim.Key, "_branch") || claim.Key == stated.HotfixBase
			if isBase && !strings.Contains(value, " ") {
				require.Contains(t, slices.Concat(branches, usual), value)
			}
		}
	}
}

func TestOnlyValuesLeaveAFile(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(append(pieces, "|")), 20, 200).Draw(t, "text"), "")
		for _, path := range paths {
			requireOnlyValues(t, snapshot.File{Path: path, Text: text})
		}
	})
}

func FuzzRead(f *testing.F) {
	f.Add(uint8(0), "# Hotfix\n\n| a | `2.x` |\n| fix | ✅ |\n- PRs target `dev`, not main. Label `backport 2.x`.")
	f.Add(uint8(1), "Bugs\n~~~~\n\n#. git checkout -b fix/a dev\n#. Add a changelog entry for Jira SHOP-1")
	f.Add(uint8(2), "[tool.towncrier]\ndirectory = 'changes'")
	f.Add(uint8(4), "{'type-enum': [2, 'always', ['feat']], issuePrefixes: ['SHOP-']}")
	f.Add(uint8(5), workflow("uses: tibdex/backport\n        with: {label_pattern: '^backport (.+)$'}"))
	f.Fuzz(func(t *testing.T, path uint8, text string) {
		requireOnlyValues(t, snapshot.File{Path: paths[int(path)%len(paths)], Text: text})
	})
}

func TestADeeplyNestedFileIsPassedOver(t *testing.T) {
	require.Empty(t, claimed("CONTRIBUTING.md", "Open pull requests against `dev`.\n\n"+strings.Repeat("> - ", 1000)))
}

// BenchmarkHostile fills the largest file that is read with what is hardest for each parser.
func BenchmarkHostile(b *testing.B) {
	for name, c := range map[string]struct{ path, start, repeated string }{
		"rules":       {"CONTRIBUTING.md", "", "Fixes target `dev` or main, not `2.x`; add a changelog entry. "},
		"names":       {"CONTRIBUTING.md", "", strings.Repeat("the branch dev or the next ", 30) + ".\n"},
		"fillers":     {"CONTRIBUTING.md", "", strings.Repeat("the ", 200) + "`dev` branch.\n"},
		"paragraphs":  {"CONTRIBUTING.md", strings.Repeat("# "+strings.Repeat("branch ", 50)+"\n", 6), "a\n\n"},
		"blank lines": {"CONTRIBUTING.md", strings.Repeat("- ", 39) + "branch", "\n"},
		"lazy lines":  {"CONTRIBUTING.md", strings.Repeat("> ", 20) + "branch", "a\n"},
		"list items":  {"CONTRIBUTING.md", "branch\n", "- a\n"},
		"brackets":    {"CONTRIBUTING.md", "branch ", "[a]("},
		"YAML":        {".commitlintrc", "type-enum: ", "["},
		"YAML keys":   {".commitlintrc", "", "type-enum: &a [*a]\n"},
		"TOML arrays": {"pyproject.toml", "[tool.towncrier]\na = ", "["},
		"TOML keys":   {"pyproject.toml", "[tool.towncrier]\n", "a."},
		"script":      {"commitlint.config.js", "type-enum: ", "/* ["},
	} {
		size := snapshot.MaxFileSize
		if c.path != "CONTRIBUTING.md" {
			size = 60 << 10
		}
		text := c.start + strings.Repeat(c.repeated, (size-len(c.start)-10)/len(c.repeated)) + "a = 1"
		s := repository(snapshot.File{Path: c.path, Text: text})
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				stated.Read(s)
			}
		})
	}
}
