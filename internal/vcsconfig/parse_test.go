package vcsconfig

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/workflow"
)

func example() Config {
	at := time.Date(2027, 1, 4, 10, 30, 0, 0, time.UTC)
	return Config{
		FormatVersion: FormatVersion,
		Type:          Git, Workflow: workflow.GitFlow, DetectionMethod: AutoDetected, ConfidenceScore: 0.96,
		DetectionEvidence: []string{"41 of 44 pull requests were merged into `develop`"},
		Conventions: Conventions{
			WorkBranch: "develop", DefaultBranch: "main", ProductionBranch: "main", HotfixBase: "main",
			ReleaseBranches: []string{"1.10", "1.9"}, BackportMethod: CherryPick,
			BranchPrefixes: []string{"feature/", "fix/"},
			MergeMethod:    "squash", CommitStyle: ConventionalCommits, SignOff: true,
		},
		Adaptations: Adaptations{ArtifactFormat: "branches", Terminology: "git", CommitStyle: ConventionalCommits},
		ConfirmedBy: "octocat", ConfirmedAt: at.Add(time.Minute),
		Cache: Cache{DetectedAt: at, ValidUntil: at.AddDate(0, 0, 7)},
	}
}

// The fixture is the first released format: every later version must read it.
func exampleFile(t testing.TB) string {
	data, err := os.ReadFile("testdata/vcs-config.yml")
	require.NoError(t, err)
	return string(data)
}

func TestFileFormat(t *testing.T) {
	upgraded := strings.NewReplacer(
		"  type:", "  format_version: 2\n  type:",
		"    release_branches:", "    hotfix_base: main\n    release_branches:",
		"    branch_prefixes:", "    backport_method: cherry-pick\n    branch_prefixes:",
	).Replace(exampleFile(t))
	assert.Equal(t, upgraded, string(example().YAML()))
}

func TestStoredJSONOfVersionOneIsUpgraded(t *testing.T) {
	var c Config
	require.NoError(t, json.Unmarshal([]byte(`{"workflow": "gitflow", "conventions": {"default_branch": "main"}}`), &c))
	assert.Equal(t, []any{FormatVersion, "main"}, []any{c.FormatVersion, c.Conventions.HotfixBase})
}

func TestParseReadsHandEditsLikeCleanOnes(t *testing.T) {
	clean := exampleFile(t)
	replace := func(pairs ...string) string {
		edited := strings.NewReplacer(pairs...).Replace(clean)
		require.NotEqual(t, clean, edited)
		return edited
	}
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(clean)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, file := range map[string]string{
		"clean":        clean,
		"JSON":         string(example().JSON()),
		"BOM and CRLF": "\ufeff" + replace("\n", "\r\n"),
		"UTF-16":       string(wide),
		"spacing":      "---\n\n" + replace("\n", "  \n\n") + "---\n",
		"letter case": replace("gitflow", "Git Flow", "work_branch", "Work-Branch",
			"squash", "Squash and merge", "true", "YES", "vcs_config", "VCS_Config"),
		"bare numbers": replace(`"1.10"`, "1.10", `"1.9"`, "1.9"),
		"inline list":  replace("\n      - feature/\n      - fix/", " feature/*, fix"),
		"smart quotes": replace("work_branch: develop", "work_branch: “develop”"),
		"aliases": replace("default_branch: main", "default_branch: &m main",
			"production_branch: main", "production_branch: *m"),
		"own keys":    replace("  type:", "  owner: {team: [a, b]}\n  type:") + "x-tool: 1\n",
		"bare offset": replace("10:31:00Z", "10:31:00+0000"),
		"time zone":   replace("2027-01-04T10:31:00Z", "2027-01-04 12:31:00+02:00"),
	} {
		got, err := Parse([]byte(file))
		require.NoError(t, err, name)
		assert.Equal(t, example(), got, name)
	}
}

func TestParseFillsInAMinimalFile(t *testing.T) {
	for file, want := range map[string][3]string{
		"vcs_config:\n  workflow: trunk": {"git", "trunk-based", "branches"},
		"workflow: github-flow":          {"git", "github-flow", "branches"},
		"workflow: none":                 {"none", "none", "monolithic"},
		"vcs_config: {type: none}":       {"none", "none", "monolithic"},
		"type: Subversion":               {"svn", "custom", "platform-specific"},
	} {
		got, err := Parse([]byte(file))
		require.NoError(t, err, file)
		assert.Equal(t, want, [3]string{string(got.Type), string(got.Workflow), got.Adaptations.ArtifactFormat}, file)
		assert.Equal(t, UserSelected, got.DetectionMethod)
	}
}

func TestParseNamesTheLineAndTheFix(t *testing.T) {
	const start = "vcs_config:\n  workflow: gitflow\n"
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	for file, want := range map[string]string{
		"# nothing\n":                                        "line 1: the file is empty",
		"vcs_config:\n  type: git":                           "line 1: `workflow` is missing",
		"vcs_config:\n  workflow: gitfow":                    "line 2: `workflow`: `gitfow` is not one of `github-flow`",
		"vcs_config:\n  workflow:gitflow":                    "line 2: expected lines of `key: value`",
		"vcs_config:\nworkflow: gitflow":                     "line 2: `workflow` belongs directly under `vcs_config`",
		"vcs_config:\n\tworkflow: trunk":                     "line 2: indent with spaces, not tabs",
		"```yaml\nworkflow: trunk\n```":                      "line 1: remove the Markdown code fence",
		"type: git\nworkflow:\u00a0trunk\na: b":              "line 2: replace the no-break space",
		"conventions:\n  title_format: [{ticket}] {summary}": "line 2: put the value in quotes",
		"type: git\ndetails: a: b":                           "line 2: not valid YAML",

		start + "  Workflow: trunk": "line 3: `workflow` is already set on line 2",
		start + "  work_branch: dev": "line 3: `work_branch` " +
			"belongs directly under `conventions`",
		start + "  conventions:\n    work_brnach: dev": "line 4: there is no key `work_brnach`: " +
			"did you mean `work_branch`?",
		start + "  conventions:\n    base_branch: dev": "line 4: there is no key `base_branch`: " +
			"did you mean `work_branch`?",
		start + "  conventions:\n    work_branch: my dev": "line 4: `work_branch`: `my dev` is not a branch name",
		start + "  conventions:\n    work_branch: [a, b]": "line 4: `work_branch`: expected a single value",
		start + "  conventions:\n    ticket_pattern: a(": "line 4: `ticket_pattern`: `a(` " +
			"is not a regular expression",
		start + "  confidence_score: 96": "line 3: `confidence_score`: `96` " +
			"is not a number from 0 to 1",
		start + "  confidence_score: NaN":                       "line 3: `confidence_score`",
		start + "  confirmed_at: 01/02/2027":                    "line 3: `confirmed_at`",
		start + "  details: " + strings.Repeat("x", 3000):       "line 3: `details`: shorten it",
		start + "---\nworkflow: trunk":                          "line 3: a second YAML document",
		start + "  details: caf\xe9 au lait":                    "save the file as UTF-8",
		start + strings.Repeat("#", MaxFileSize):                "over 256 KiB",
		start + "x: " + strings.Repeat("[", 100_000):            "nested more than 20",
		start + "x: &x [*x]":                                    "line 3: the file is nested more than 20",
		start + bomb:                                            "what its aliases repeat",
		start + "<<<<<<< HEAD\n  type: git\n=======\n>>>>>>> b": "line 3: resolve the merge conflict",
	} {
		_, err := Parse([]byte(file))
		assert.ErrorContains(t, err, want)
	}
}

func TestBranchNamesThatLookLikeOtherValuesSurvive(t *testing.T) {
	for _, name := range []string{
		"1.10", "no", "null", "NULL", "on", "true", "0x1F", "1e3", "007", "2027-01-04", "-", "-x",
		"#1", "a,b", "'q'", "`x`", "&a", "!b", "{c}", "%d", "@e", "<<", "=", "|", "日本語",
	} {
		c := example()
		c.Conventions.WorkBranch, c.Conventions.Environments = name, []string{name}
		rewritten, err := Rewrite([]byte(exampleFile(t)), c)
		require.NoError(t, err, name)
		for _, file := range [][]byte{c.YAML(), c.JSON(), rewritten} {
			got, err := Parse(file)
			require.NoError(t, err, name)
			assert.Equal(t, c, got)
		}
	}
	c := example()
	c.Conventions.WorkBranch = "no"
	assert.Contains(t, string(c.YAML()), `work_branch: "no"`, "YAML 1.1 readers take a bare no for false")
}

func TestAnyConfigRoundTripsAndFitsTheSchema(t *testing.T) {
	resolved, err := schema(t).Resolve(nil)
	require.NoError(t, err)
	old := []byte("# ours\n" + exampleFile(t))
	text := rapid.OneOf(rapid.String(), rapid.StringMatching(`[a:#\[ \n\t'"|>\\-]{0,12}`))
	rapid.Check(t, func(t *rapid.T) {
		c := Config{
			Workflow: rapid.SampledFrom(workflow.Standard).Draw(t, "workflow"),
			Details:  text.Draw(t, "details"), ConfirmedBy: text.Draw(t, "by"),
		}
		c.DetectionEvidence = rapid.SliceOfN(text, 0, 3).Draw(t, "evidence")
		c.Conventions = Conventions{
			WorkBranch: text.Draw(t, "work"), TicketPattern: text.Draw(t, "ticket"), TagPattern: text.Draw(t, "tag"),
			BranchPrefixes: rapid.SliceOfN(text, 0, 3).Draw(t, "prefixes"),
		}
		rewritten, err := Rewrite(old, c)
		require.NoError(t, err)
		for _, file := range [][]byte{c.YAML(), c.JSON(), rewritten} {
			got, err := Parse(file)
			require.NoError(t, err, "%s", file)
			require.Equal(t, c.Normal(), got)
			require.NotRegexp(t, `(?m)^\s*::|##\[`, string(file), "GitHub Actions would take it for a command")
		}
		var document any
		require.NoError(t, json.Unmarshal(c.JSON(), &document))
		require.NoError(t, resolved.Validate(document))
	})
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(exampleFile(f)))
	f.Add([]byte(commented))
	f.Add(example().JSON())
	f.Add([]byte("workflow: &a trunk # c\ndetails: |\n  two\n  lines\nx: [*a]\n"))
	f.Fuzz(func(t *testing.T, file []byte) {
		c, err := Parse(file)
		if err != nil {
			require.IsType(t, &Error{}, err)
			require.True(t, phrase.Visible(err.Error()), "%q", err)
			return
		}
		again, err := Parse(c.YAML())
		require.NoError(t, err)
		require.Equal(t, c, again)
		if rewritten, err := Rewrite(file, example()); err == nil {
			again, err = Parse(rewritten)
			require.NoError(t, err)
			require.Equal(t, example(), again)
		}
	})
}
