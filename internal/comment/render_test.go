package comment_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/comment"
	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/dialogue"
	"github.com/branchwise/branchwise/internal/dialogue/command"
	dt "github.com/branchwise/branchwise/internal/dialogue/dialoguetest"
	"github.com/branchwise/branchwise/internal/dialogue/screen"
	"github.com/branchwise/branchwise/internal/workflow"
)

var update = flag.Bool("update", false, "rewrite the golden files")

var repo = comment.Repository{
	WebURL: "https://github.com/octocat/shop", DefaultBranch: "main",
	ConfigURL: "https://branchwise.example/api/v1/repos/octocat/shop/config",
}

func gitflow() *dt.Driver { return dt.Proposed(dt.Result(workflow.GitFlow, 0.96)) }

func render(d *dt.Driver) string { return comment.Render(d.State, repo).Body }

// withSources is a detection whose rules are written down, in a file at the given path and on GitHub.
func withSources(path string) detect.Result {
	r := dt.Edited(dt.Result(workflow.ReleaseBranches, 0.93), func(r *detect.Reading) {
		c := &r.Conventions
		c.FixBranch, c.BreakingBranch, c.BackportMethod, c.SignOff = "2.x", "next", "merge-up", true
		r.Sources = map[string]detect.Source{
			"fix_branch": {Path: path, Line: 12}, "sign_off": {Enforced: true, Path: ".github/dco.yml"},
			"merge_method": {Enforced: true},
		}
		r.Flow = []detect.Step{
			{From: "feature/*, fix/*, chore/*", To: "main", Label: "141 pull requests"},
			{From: "bug fixes", To: "2.x", Label: "38 pull requests"}, {From: "2.x", To: "main", Label: "merged up"},
			{From: "main", To: "next", Label: "merged up"},
		}
	})
	r.Findings = []detect.Finding{{
		Key: "work_branch", Source: detect.Source{Path: path, Line: 30},
		Written: "develop", Practised: "The last 40 pull requests went to `main`",
	}}
	return r
}

func screens() map[string]comment.Issue {
	asked := func() *dt.Driver { return gitflow().Tick("other", "not-sure") }
	systems := func() *dt.Driver { return gitflow().Tick("complex", "version-control") }
	done := func() *dt.Driver { return gitflow().Tick("confirm") }
	monorepo := dt.Result(workflow.GitHubFlow, 0.8)
	monorepo.Complex, monorepo.Warnings = true, []string{
		"This is a monorepo whose parts are released separately (`api-*` and `web-*`).",
	}
	measured := dt.Result(workflow.GitFlow, 0.96)
	measured.Fit = detect.Fit{Count: 38, Total: 40, Stopped: []int{91, 72}}
	measured.Questions = []detect.Question{{Key: "hotfix_base", Choices: []string{"main", "develop"}}}
	conflict := gitflow()
	conflict.Deliver(conflict.Ticked("confirm", "other"))

	issues := map[string]comment.Issue{}
	for name, d := range map[string]*dt.Driver{
		"proposal":           gitflow(),
		"proposal-unsure":    dt.Proposed(dt.Result(workflow.TrunkBased, 0.55)),
		"proposal-migrating": dt.Proposed(dt.Migrating()),
		"proposal-complex":   dt.Proposed(monorepo),
		"proposal-conflict":  conflict,
		"proposal-corrected": gitflow().Say("/workflow set merge_method rebase"),
		"proposal-again":     done().Say("/redetect").Detect(dt.Result(workflow.GitHubFlow, 0.9)),
		"proposal-sources":   dt.Proposed(withSources("CONTRIBUTING.md")),
		"rules":              gitflow().Tick("correct"),
		"rule":               gitflow().Tick("correct", "rule-hotfix_base"),
		"work-branch":        dt.Proposed(dt.OneBranch()).Tick("other", "workflow-gitflow"),
		"clarify":            gitflow().Say("/workflow GitHub is only a mirror"),
		"gone": dt.Proposed(dt.Result(workflow.ReleaseBranches, 0.9)).Tick("confirm").
			Deliver(dialogue.BranchesChecked{Missing: []string{"1.x"}}),
		"menu":             gitflow().Tick("other"),
		"menu-unclear":     dt.Proposed(dt.Result(workflow.GitFlow, 0.3)),
		"menu-fresh":       dt.Proposed(dt.Fresh()),
		"team":             asked(),
		"releases":         asked().Tick("team-2-5"),
		"tests":            asked().Tick("team-2-5", "releases-monthly"),
		"versions":         asked().Tick("team-2-5", "releases-monthly", "tests-yes"),
		"recommendation":   asked().Tick("team-2-5", "releases-monthly", "tests-yes", "versions-one"),
		"migration":        dt.Proposed(dt.Migrating()).Tick("changed"),
		"migration-unseen": gitflow().Tick("changed"),
		"transition":       gitflow().Tick("changed", "both"),
		"transition-from":  gitflow().Tick("changed", "both", "workflow-trunk-based"),
		"proposal-fit":     dt.Proposed(measured),
		"close-call":       dt.Proposed(measured).Tick("confirm"),
		"done-uncertain":   dt.Proposed(measured).Tick("confirm", "not-sure"),
		"review":           gitflow().Say("/workflow gitflow: We don't do hotfixes."),
		"earlier":          gitflow().Say("/workflow gitflow: Never target main.").Say("/workflow github-flow"),
		"disagreement":     gitflow().Tick("not-sure", "team-1", "releases-daily", "skip", "skip"),
		"complex":          gitflow().Tick("complex"),
		"exceptions":       gitflow().Tick("complex", "exceptions"),
		"describe":         gitflow().Tick("other", "workflow-custom"),
		"systems":          systems(),
		"checkout":         new(dt.Driver).Deliver(dialogue.FoundNoHistory{Hint: "svn"}),
		"other-system":     systems().Tick("other-system"),
		"prototype":        systems().Tick("no-system"),
		"describe-system":  systems().Tick("system-custom"),
		"known":            done().Tick("change"),
		"detecting":        done().Tick("change", "changed"),
		"drift":            done().Detect(dt.Result(workflow.GitHubFlow, 0.97)),
		"done":             done(),
		"done-custom":      done().Say("/workflow custom Patches come by email, and a maintainer applies them."),
		"done-none":        systems().Tick("no-system", "prototype"),
	} {
		issues[name] = comment.Render(d.State, repo)
	}
	writable, broken := repo, repo
	writable.CanOpenPullRequests = true
	broken.HasConfigFile, broken.FileProblem = true, "line 3: `gitflwo` is not a workflow"
	published := func(p dialogue.Published) dialogue.State {
		return done().Tick(screen.OptionPullRequest).Deliver(p).State
	}
	issues["proposal-broken-file"] = comment.Render(gitflow().State, broken)
	issues["done-offer"] = comment.Render(done().State, writable)
	issues["done-pull-request"] = comment.Render(published(dialogue.Published{URL: repo.WebURL + "/pull/2"}), writable)
	issues["done-pull-request-failed"] = comment.Render(
		published(dialogue.Published{Problem: "a rule forbids new branches"}),
		writable,
	)
	return issues
}

func TestGolden(t *testing.T) {
	for name, issue := range screens() {
		t.Run(name, func(t *testing.T) {
			path, got := filepath.Join("testdata", name+".md"), "# "+issue.Title+"\n\n"+issue.Body
			if *update {
				require.NoError(t, os.WriteFile(path, []byte(got), 0o644))
			}
			want, err := os.ReadFile(path)
			require.NoError(t, err)
			assert.Equal(t, string(want), got, "run go test ./internal/comment -update")
		})
	}
}

func TestNoScreenIsTickedOrHoldsACommand(t *testing.T) {
	for name, issue := range screens() {
		screen, ticked := comment.Boxes(issue.Body)
		assert.NotEmpty(t, screen, name)
		assert.Empty(t, ticked, name)
		assert.Empty(t, comment.Commands(issue.Body), name)
	}
}

func TestExampleOnAScreenIsAWorkingCommand(t *testing.T) {
	for _, d := range []*dt.Driver{
		gitflow().Tick("complex", "exceptions"), gitflow().Tick("other", "workflow-custom"),
		gitflow().Tick("complex", "version-control", "system-custom"),
	} {
		prompt := d.View().Prompt
		assert.Equal(t, prompt.Example, d.Say(prompt.Command.Opening()+" "+prompt.Example).Config.Details)
	}
}

func TestLargestConfigFitsAnIssue(t *testing.T) {
	d := gitflow().Tick("confirm").Say("/workflow custom " + strings.Repeat("語", command.MaxText))
	for range 200 {
		d.Config.Conventions.ReleaseBranches = append(d.Config.Conventions.ReleaseBranches, strings.Repeat("x", 250))
	}
	assert.Less(t, len(render(d)), 40_000)
}

func TestWordsThatHaveGoneCanBeCopiedBack(t *testing.T) {
	d := gitflow().Say("/workflow gitflow: Docs are exempt.").Tick("all-hold", "rule-details", "clear")
	assert.Equal(t, 1, strings.Count(render(d), "with the words `Docs are exempt.`"))
}
