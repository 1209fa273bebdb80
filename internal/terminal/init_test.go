package terminal_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/dialogue"
	"github.com/branchwise/branchwise/internal/dialogue/screen"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
	"github.com/branchwise/branchwise/internal/terminal"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

var now = time.Date(2027, 1, 4, 10, 30, 0, 0, time.UTC)

// script answers each prompt in turn, and presses Ctrl-C when it runs out.
type script struct {
	answers []string
	shown   strings.Builder
}

func (s *script) next() (string, error) {
	if len(s.answers) == 0 {
		return "", terminal.ErrCancelled
	}
	answer := s.answers[0]
	s.answers = s.answers[1:]
	return answer, nil
}

func (s *script) Choose(_ context.Context, question, explanation string, options []screen.Option) (string, error) {
	fmt.Fprintln(&s.shown, question, explanation)
	for _, option := range options {
		fmt.Fprintln(&s.shown, option.Text())
	}
	id, err := s.next()
	if err == nil && !slices.ContainsFunc(options, func(o screen.Option) bool { return o.ID == id }) {
		return "", fmt.Errorf("%q does not offer %s", question, id)
	}
	return id, err
}

func (s *script) Write(_ context.Context, question, explanation, _ string) (string, error) {
	fmt.Fprintln(&s.shown, question, explanation)
	return s.next()
}

type folder struct {
	*testing.T
	terminal.Options
}

func plainFolder(t *testing.T) folder {
	return folder{t, terminal.Options{Dir: t.TempDir(), CacheDir: t.TempDir(), Now: func() time.Time { return now }}}
}

func gitflowClone(t *testing.T) folder {
	f := plainFolder(t)
	f.history(workflow.GitFlow)
	return f
}

func (f folder) history(w workflow.Name) {
	git := filepath.Join(f.Dir, ".git")
	require.NoError(f, os.RemoveAll(git))
	require.NoError(f, sample.Write(git, w, now))
	f.write(".git/config", "[core]\n\tbare = false\n[user]\n\tname = octocat\n")
}

func (f folder) write(name, content string) {
	path := filepath.Join(f.Dir, name)
	require.NoError(f, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(f, os.WriteFile(path, []byte(content), 0o644))
}

func (f folder) read(name string) string {
	content, err := os.ReadFile(filepath.Join(f.Dir, name))
	require.NoError(f, err)
	return string(content)
}

func (f folder) try(answers ...string) (shown string, err error) {
	s := &script{answers: answers}
	err = terminal.Init(f.Context(), terminal.Console{Out: &s.shown, Asker: s}, f.Options)
	require.Empty(f, s.answers, "%v\n%s", err, &s.shown)
	return s.shown.String(), err
}

func (f folder) run(answers ...string) (shown string, stored vcsconfig.Config) {
	shown, err := f.try(answers...)
	require.NoError(f, err)
	stored, err = vcsconfig.Load(f.Dir)
	require.NoError(f, err)
	return shown, stored
}

func (f folder) requireNothingWritten() {
	_, err := vcsconfig.Load(f.Dir)
	require.ErrorIs(f, err, fs.ErrNotExist)
	require.NoFileExists(f, filepath.Join(f.Dir, guidance.AgentsFile))
}

func TestConfirmingWritesTheConfigAndTheBlock(t *testing.T) {
	f := gitflowClone(t)
	f.write("AGENTS.md", "# Ours\n")
	shown, stored := f.run("confirm", "agents")
	assert.Contains(t, shown, "This repository looks like GitFlow")
	assert.Equal(
		t,
		[]any{workflow.GitFlow, "develop", vcsconfig.AutoDetected, "octocat", now},
		[]any{
			stored.Workflow,
			stored.Conventions.WorkBranch,
			stored.DetectionMethod,
			stored.ConfirmedBy,
			stored.ConfirmedAt,
		},
	)
	assert.FileExists(t, filepath.Join(f.Dir, vcsconfig.Path))
	assert.Equal(t, "# Ours\n\n"+guidance.Block(stored), f.read("AGENTS.md"))
}

func TestCtrlCWritesNothing(t *testing.T) {
	f := gitflowClone(t)
	for _, answers := range [][]string{{}, {"other", "workflow-custom"}, {"confirm"}} {
		_, err := f.try(answers...)
		require.ErrorIs(t, err, terminal.ErrCancelled)
		f.requireNothingWritten()
	}
}

func TestWithoutATerminal(t *testing.T) {
	f := gitflowClone(t)
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	require.NoError(t, err)
	defer null.Close()
	require.ErrorContains(t, terminal.Init(t.Context(), terminal.Open(null, null), f.Options), "--force-workflow")
	f.requireNothingWritten()
	f.Force = "trunk"
	require.NoError(t, terminal.Init(t.Context(), terminal.Open(null, null), f.Options))
	assert.Contains(t, f.read(vcsconfig.Path), "workflow: trunk-based")
}

func TestForce(t *testing.T) {
	f := gitflowClone(t)
	for typed, fix := range map[string]string{
		"waterfall": "gitflow", "custom": `"custom YOUR OWN WORDS"`, "set sign_off yes": "gitflow",
	} {
		f.Force = typed
		_, err := f.try()
		require.ErrorContains(t, err, fix)
		f.requireNothingWritten()
	}
	f.Force = "Git Flow"
	_, stored := f.run()
	assert.Equal(
		t,
		[]any{workflow.GitFlow, "develop", vcsconfig.UserSelected},
		[]any{stored.Workflow, stored.Conventions.WorkBranch, stored.DetectionMethod},
	)
	assert.NoFileExists(t, filepath.Join(f.Dir, "AGENTS.md"))
	f.Agents = true
	f.run()
	assert.Equal(t, guidance.Block(stored), f.read("AGENTS.md"))
}

func TestWrappingKeepsFlagsWhole(t *testing.T) {
	f := plainFolder(t)
	f.Force = "none"
	for width := 20; width < 50; width++ {
		var out strings.Builder
		require.NoError(t, terminal.Init(t.Context(), terminal.Console{Out: &out, Width: width}, f.Options))
		assert.Contains(t, out.String(), "`vcs-config.yml`")
		assert.Contains(t, out.String(), "`--agents`")
	}
}

func TestSkipDetection(t *testing.T) {
	f := gitflowClone(t)
	f.SkipDetection = true
	shown, stored := f.run("workflow-custom", "", "workflow-custom", " By\x1b email. ", "no-agents")
	assert.NotContains(t, shown, "history shows")
	assert.Equal(t, "By email.", stored.Details)
	before := f.read(vcsconfig.Path)
	shown, _ = f.run("back")
	assert.Contains(t, shown, "Nothing was changed")
	assert.Equal(t, before, f.read(vcsconfig.Path))
}

func TestSkippingDetectionStillNamesTheUsualBranches(t *testing.T) {
	for typed, want := range map[string]vcsconfig.Conventions{
		"gitflow": {WorkBranch: "develop", ProductionBranch: "main", HotfixBase: "main", HotfixName: "hotfix/*"},
		"gitlab":  {}, "custom by email": {},
	} {
		f := gitflowClone(t)
		f.SkipDetection, f.Force = true, typed
		shown, stored := f.run()
		assert.Equal(t, want, stored.Conventions, typed)
		assert.Equal(t, want.WorkBranch == "", strings.Contains(shown, "add `work_branch: BRANCH`"), shown)
	}
}

func TestNamingAWorkflowKeepsTheFilesConventions(t *testing.T) {
	for _, skip := range []bool{false, true} {
		f := gitflowClone(t)
		f.write(
			vcsconfig.Path,
			"workflow: gitflow\nconventions: {work_branch: next, production_branch: stable, sign_off: true}\n",
		)
		f.SkipDetection, f.Force = skip, "gitflow"
		_, stored := f.run()
		assert.Equal(
			t,
			vcsconfig.Conventions{WorkBranch: "next", ProductionBranch: "stable", HotfixBase: "stable", SignOff: true},
			stored.Conventions,
		)
		f.Force = "github"
		_, stored = f.run()
		assert.True(t, stored.Conventions.SignOff)
		assert.Empty(t, stored.Conventions.ProductionBranch)
		assert.Contains(t, []string{"main", "develop"}, stored.Conventions.WorkBranch)
	}
}

func TestKnownAlreadyKeepsComments(t *testing.T) {
	f := gitflowClone(t)
	f.write(vcsconfig.Path, "\ufeff# Ask dev-1 first.\r\nvcs_config:\r\n  workflow: Trunk\r\n")
	shown, stored := f.run("changed", "confirm", "no-agents")
	assert.Contains(t, shown, "Last time it was trunk-based development. Still right?")
	assert.Equal(t, workflow.GitFlow, stored.Workflow)
	assert.Contains(t, f.read(vcsconfig.Path), "# Ask dev-1 first.")
}

func TestBrokenFileIsNamedWithItsLine(t *testing.T) {
	f := gitflowClone(t)
	f.write(vcsconfig.Path, "vcs_config:\n  workflow: gitflwo\n")
	_, err := f.try()
	require.ErrorContains(t, err, "line 2")
}

func TestDetectionIsCachedForAWeek(t *testing.T) {
	f := gitflowClone(t)
	proposal := func(f folder, later time.Duration) string {
		f.Now = func() time.Time { return now.Add(later) }
		shown, _ := f.try()
		return shown
	}
	require.Contains(t, proposal(f, 0), "like GitFlow")
	f.history(workflow.TrunkBased)
	uncached := f
	uncached.CacheDir = ""
	assert.NotContains(t, proposal(uncached, time.Hour), "like GitFlow")
	assert.Contains(t, proposal(f, dialogue.Validity-time.Second), "like GitFlow")
	assert.NotContains(t, proposal(f, dialogue.Validity), "like GitFlow")
}

func TestPeopleWithoutGitSeeNoGitWords(t *testing.T) {
	const gitWords = `(?i)\bgit|commit|branch|merge|pull request|repository`
	f := plainFolder(t)
	shown, stored := f.run("no-system", "prototype", "agents")
	assert.Equal(t, vcsconfig.NoSystem, stored.Type)
	_, afterSayingSo, found := strings.Cut(shown, "Is this a prototype?")
	require.True(t, found)
	assert.NotRegexp(t, gitWords, afterSayingSo+f.read("AGENTS.md"))
	assert.FileExists(t, filepath.Join(f.Dir, "vcs-config.yml"))
	shown, _ = f.run("confirm")
	assert.NotRegexp(t, gitWords, shown)
}

func TestAnotherSystemsCheckoutIsAHint(t *testing.T) {
	for mark, want := range map[string]vcsconfig.System{".svn": vcsconfig.Subversion, ".hg": vcsconfig.Mercurial} {
		f := plainFolder(t)
		f.write(mark+"/format", "")
		shown, stored := f.run("confirm", "no-agents")
		assert.Equal(t, want, stored.Type)
		assert.NotContains(t, shown, "Git")
	}
}

func TestBareRepositoryIsRefused(t *testing.T) {
	f := plainFolder(t)
	require.NoError(t, sample.Write(f.Dir, workflow.Unclear, now))
	_, err := f.try()
	require.ErrorContains(t, err, "bare")
}

func TestForceLeavesAFileWithAMistakeAlone(t *testing.T) {
	f := gitflowClone(t)
	const byHand = "# Ours\nvcs_config:\n  workflow: gitflow\n  conventions:\n    merge_method: sqash\n"
	f.write(vcsconfig.Path, byHand)
	f.Force = "trunk"
	_, err := f.try()
	require.ErrorContains(t, err, "line 5")
	assert.Equal(t, byHand, f.read(vcsconfig.Path))
}

func TestForceTakesNoRemarkForAnAnswer(t *testing.T) {
	f := gitflowClone(t)
	f.Force = "GitHub is only a mirror"
	_, err := f.try()
	require.ErrorContains(t, err, `"github-flow: YOUR OWN WORDS"`)
	f.requireNothingWritten()
}

func TestCorrectionsLastFromRunToRun(t *testing.T) {
	f := gitflowClone(t)
	f.run("correct", "rule-merge_method", "set-rebase", "correct", "rule-commit_style", "clear",
		"correct", "rule-tag_pattern", "type", "shop-X.Y", "confirm", "no-agents")
	for _, again := range [][]string{
		{"changed", "confirm"}, {"other", "workflow-trunk-based"}, {"restart", "confirm"},
	} {
		_, stored := f.run(append(again, "no-agents")...)
		c := stored.Conventions
		assert.Equal(
			t,
			[]any{"rebase", "", "shop-X.Y"},
			[]any{c.MergeMethod, c.CommitStyle, c.TagPattern},
			again,
		)
	}
	shown, stored := f.run("correct", "rule-work_branch", "type", "nowhere", "type", "main", "no-agents")
	assert.Contains(t, shown, "there is no branch `nowhere`")
	assert.Equal(t, "main", stored.Base())
}

func TestDetectedRulesAreOfferedBesideOwnWords(t *testing.T) {
	f := gitflowClone(t)
	_, stored := f.run("other", "workflow-custom", "Never squash.", "keep-work_branch", "finish", "no-agents")
	assert.Equal(t, vcsconfig.Conventions{WorkBranch: "develop", DefaultBranch: "main"}, stored.Conventions)
}

func TestGitFlowWithoutDevelopAsksForIt(t *testing.T) {
	f := plainFolder(t)
	f.history(workflow.GitHubFlow)
	shown, stored := f.run("other", "workflow-gitflow", "create-develop", "no-agents")
	assert.Equal(t, []string{"develop", "main"}, []string{stored.Base(), stored.Conventions.ProductionBranch})
	assert.Contains(t, shown, "Create `develop`")
}
