package guidance_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"pgregory.net/rapid"

	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

var update = flag.Bool("update", false, "rewrite the golden file")

var gitFlow = vcsconfig.Config{Workflow: workflow.GitFlow, Conventions: vcsconfig.Conventions{
	WorkBranch: "develop", DefaultBranch: "main", ProductionBranch: "main", HotfixBase: "main",
	BranchPrefixes: []string{"feature/", "bugfix/"},
	MergeMethod:    "squash", CommitStyle: "conventional", SignOff: true, TagPattern: "vX.Y.Z",
}}

var maintained = vcsconfig.Config{Workflow: workflow.ReleaseBranches, Conventions: vcsconfig.Conventions{
	WorkBranch: "main", ReleaseBranches: []string{"2.x", "1.x"}, BackportMethod: "cherry-pick",
	TicketPattern: `PROJ-\d+`,
}}

func TestBlocks(t *testing.T) {
	var all strings.Builder
	for _, c := range []vcsconfig.Config{
		gitFlow, maintained,
		{Workflow: workflow.GitHubFlow},
		{Workflow: workflow.TrunkBased, Conventions: vcsconfig.Conventions{WorkBranch: "main"}},
		{Workflow: workflow.GitLabFlow, Conventions: vcsconfig.Conventions{
			WorkBranch: "main", Environments: []string{"staging", "production"},
		}},
		{Workflow: workflow.Custom, Details: "One branch for each customer.\nAsk first."},
		{Type: vcsconfig.Subversion},
		{Type: vcsconfig.CustomSystem, Details: "Zip files on a shared drive"},
		{Type: vcsconfig.NoSystem},
	} {
		for _, role := range guidance.Roles {
			fmt.Fprintf(&all, "# For the %s\n%s\n", role, guidance.ForRole(c, role))
		}
	}
	const golden = "testdata/blocks.md"
	if *update {
		require.NoError(t, os.WriteFile(golden, []byte(all.String()), 0o644))
	}
	want, err := os.ReadFile(golden)
	require.NoError(t, err)
	assert.Equal(t, string(want), all.String())
}

func TestNoGitWordsWithoutVersionControl(t *testing.T) {
	for _, role := range guidance.Roles {
		block := guidance.ForRole(vcsconfig.Config{Type: vcsconfig.NoSystem}, role)
		assert.NotRegexp(t, `(?i)git|branch|commit|merge|pull request`, block)
	}
}

func TestOutsideTextStaysInsideItsCodeSpan(t *testing.T) {
	pieces := []string{
		"`", "``", "\n", "\r", " ", guidance.EndMarker, guidance.StartMarker, "-->", "<b>",
		"::error::", "##[error]", "\x1b", "\u202e", "@octocat", "'", "$(x)", "-", "a",
	}
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 5), func(parts []string) string {
		return strings.Join(parts, "")
	})
	rapid.Check(t, func(t *rapid.T) {
		c := gitFlow
		c.Details, c.DetectionEvidence = text.Draw(t, "details"), []string{"a title"}
		c.Conventions.WorkBranch = text.Draw(t, "work")
		c.Conventions.TicketPattern, c.Conventions.TagPattern = text.Draw(t, "ticket"), text.Draw(t, "tag")
		block := guidance.Block(c)
		require.Equal(t, 1, strings.Count(block, guidance.StartMarker))
		require.Equal(t, 1, strings.Count(block, guidance.EndMarker))
		require.LessOrEqual(t, strings.Count(block, "\n"), 16)
		require.NotRegexp(t, `(?m)^\s*::|##\[|[\x1b\r\x{202e}]|a title`, block)
		var html strings.Builder
		require.NoError(t, goldmark.Convert([]byte(block), &html))
		require.Equal(t, 2, strings.Count(html.String(), "raw HTML omitted"))
		for after := range strings.SplitSeq(html.String(), "</code>") {
			prose, _, _ := strings.Cut(after, "<code>")
			require.NotContains(t, prose, "@")
		}
	})
}

func TestPlanChange(t *testing.T) {
	plan, err := guidance.PlanChange(gitFlow, guidance.Request{Kind: guidance.Feature, Description: "Add CSV export."},
		guidance.Clone{Fetch: "upstream", Push: "origin"}, guidance.Pages{})
	require.NoError(t, err)
	assert.Equal(t, []string{
		"git fetch upstream +refs/heads/develop:refs/remotes/upstream/develop",
		"git switch --no-track -c feature/add-csv-export upstream/develop",
		"git commit --signoff -m 'feat: add CSV export'",
		"git push -u origin feature/add-csv-export",
		"gh pr create --base develop --fill",
	}, plan.Commands)

	for _, test := range []struct {
		config  vcsconfig.Config
		request guidance.Request
		want    [3]string
	}{
		{
			gitFlow, guidance.Request{Kind: guidance.Fix, Description: "fix: stop the crash"},
			[3]string{"bugfix/stop-the-crash", "develop", "fix: stop the crash"},
		},
		{
			gitFlow, guidance.Request{Kind: guidance.Hotfix, Description: "stop the crash"},
			[3]string{"hotfix/stop-the-crash", "main", "fix: stop the crash"},
		},
		{
			gitFlow, guidance.Request{Kind: guidance.Feature, Description: "docs(api)!: Explain it"},
			[3]string{"feature/explain-it", "develop", "docs(api)!: explain it"},
		},
		{
			maintained, guidance.Request{Kind: guidance.Fix, Description: "fix(api): stop it", Ticket: "proj 7"},
			[3]string{"PROJ-7-stop-it", "main", "Stop it"},
		},
		{
			maintained, guidance.Request{Kind: guidance.Hotfix, Description: "stop it", Ticket: "PROJ-7"},
			[3]string{"PROJ-7-stop-it", "main", "Stop it"},
		},
		{
			maintained, guidance.Request{Kind: guidance.Backport, Description: "stop it"},
			[3]string{"backport/stop-it-to-2-x", "2.x", "Stop it"},
		},
		{
			maintained, guidance.Request{Kind: guidance.Backport, Description: "stop it", Target: "1.x"},
			[3]string{"backport/stop-it-to-1-x", "1.x", "Stop it"},
		},
	} {
		plan, err := guidance.PlanChange(test.config, test.request, guidance.Clone{}, guidance.Pages{})
		require.NoError(t, err)
		assert.Equal(t, test.want, [3]string{plan.Branch, plan.Base, plan.CommitMessage})
	}
	for want, request := range map[string]guidance.Request{
		"the kind must be":       {Kind: "rewrite", Description: "x"},
		"describe the change":    {Kind: guidance.Fix, Description: " ?! "},
		"no maintained versions": {Kind: guidance.Backport, Description: "x"},
		"not a branch name":      {Kind: guidance.Backport, Description: "x", Target: "a b"},
	} {
		_, err := guidance.PlanChange(gitFlow, request, guidance.Clone{}, guidance.Pages{})
		assert.ErrorContains(t, err, want)
	}
}

func TestAShellReadsCommandsAsMeant(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("no sh")
	}
	for base, option := range map[string]string{
		"-x": "--base=-x\n", "a'$(echo)`echo`;&\"#": "--base\na'$(echo)`echo`;&\"#\n", "{a,b}": "--base\n{a,b}\n",
	} {
		c := vcsconfig.Config{Workflow: workflow.GitHubFlow, Conventions: vcsconfig.Conventions{WorkBranch: base}}
		plan, err := guidance.PlanChange(c, guidance.Request{Kind: guidance.Fix, Description: "--it's\n$HOME"},
			guidance.Clone{}, guidance.Pages{})
		require.NoError(t, err)
		const printArguments = `git() { printf '%s\n' "$@"; }; gh() { git "$@"; }; `
		out, err := exec.Command("sh", "-c", printArguments+strings.Join(plan.Commands, "\n")).Output()
		require.NoError(t, err)
		assert.Contains(t, string(out), "-c\nit-s-home\norigin/"+base+"\ncommit\n-m\n--it's $HOME\n")
		assert.Contains(t, string(out), "create\n"+option)
	}
}

func TestPowerShellReadsPortableWordsAsAShellDoes(t *testing.T) {
	words := []string{
		"1.10", "+refs/heads/a:refs/remotes/origin/a", "feat(api)!: add $HOME, `x` & {y}", "don't stop; #1", "@home",
		"it’s Anne's", "a,b", "$(x)", "ünï/ç", "007", "-x",
	}
	var quoted []string
	for _, word := range words {
		require.True(t, guidance.Portable(word), word)
		quoted = append(quoted, guidance.Quote(word))
	}
	for _, word := range []string{"it's $5", `say "hi"`, "it’s"} {
		assert.False(t, guidance.Portable(word), word)
	}
	for _, shell := range []string{"sh", "pwsh"} {
		t.Run(shell, func(t *testing.T) {
			if _, err := exec.LookPath(shell); err != nil {
				t.Skip("no", shell)
			}
			out, err := exec.Command(shell, "-c", `env printf '%s\n' `+strings.Join(quoted, " ")).Output()
			require.NoError(t, err)
			assert.Equal(t, strings.Join(words, "\n")+"\n", string(out))
		})
	}
}
