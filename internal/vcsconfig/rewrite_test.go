package vcsconfig

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/workflow"
)

const commented = `# top

# above the root
vcs_config: # beside the root
  # above workflow
  workflow: trunk # beside workflow
  owner: platform # beside our own key
  detection_evidence: [] # beside an empty list
  conventions: # beside conventions
    work_branch: main
    # above a key that goes
    tag_pattern: vX # beside a key that goes
    release_branches:
      # above an item
      - 1.9 # beside an item
      - 1.8 # beside an item that goes
    environments: [qa] # beside the last key
  adaptations: {terminology: git} # beside a flow mapping
  cache: # beside nothing
x-tool:
  keep: [1, 2]
# bottom
`

func TestRewriteKeepsCommentsAndUnknownKeys(t *testing.T) {
	for _, c := range []Config{example(), {Workflow: workflow.GitHubFlow, Details: "two\nlines"}} {
		out, err := Rewrite([]byte(commented), c)
		require.NoError(t, err)
		for _, comment := range regexp.MustCompile(`#.*\n`).FindAllString(commented, -1) {
			assert.Equal(t, 1, strings.Count(string(out), comment), "%s in\n%s", comment, out)
		}
		assert.Contains(t, string(out), "  # above workflow\n  workflow: "+string(c.Workflow)+" # beside workflow\n")
		assert.Contains(t, string(out), "\n  owner: platform #")
		assert.Contains(t, string(out), "x-tool:\n  keep: [1, 2]\n")

		windows, err := Rewrite([]byte(strings.ReplaceAll(commented, "\n", "\r\n")), c)
		require.NoError(t, err)
		assert.Equal(t, strings.ReplaceAll(string(out), "\n", "\r\n"), string(windows))
	}
}

func TestRewriteStartsFromLittle(t *testing.T) {
	for _, old := range []string{
		"# ours", "# ours\nworkflow: trunk\n", "# ours\nvcs_config:\n", "# ours\nvcs_config: {workflow: nonsense}",
	} {
		out, err := Rewrite([]byte(old), example())
		require.NoError(t, err, old)
		assert.Contains(t, string(out), "# ours\n")
		assert.Equal(t, string(example().YAML()), regexp.MustCompile(` *# ours\n`).ReplaceAllString(string(out), ""))
	}
}

func TestRewriteLeavesAFileThatAgrees(t *testing.T) {
	const old = "workflow:   Trunk\n\n\n# ours\n"
	out, err := Rewrite([]byte(old), Config{Workflow: workflow.TrunkBased})
	require.NoError(t, err)
	assert.Equal(t, old, string(out))
}

func TestRewriteRefusesAFileWhoseRulesCouldNotBeRead(t *testing.T) {
	for _, old := range []string{
		"workflow: gitflow\nconventions: {merge_method: sqaush, sign_off: true}",
		"vcs_config:\n  workflow: gitflw\n  details: Ask first.",
		"conventions: {work_branch: develop}",
	} {
		_, err := Rewrite([]byte(old), example())
		assert.ErrorContains(t, err, "line ", old)
	}
}

func TestSaveAndLoad(t *testing.T) {
	for mark, want := range map[string]string{".git": Path, ".jj": Path, ".hg": PathWithoutGit} {
		root, err := filepath.EvalSymlinks(t.TempDir())
		require.NoError(t, err)
		deep := filepath.Join(root, "a", "b")
		require.NoError(t, os.MkdirAll(deep, 0o755))
		require.NoError(t, os.Mkdir(filepath.Join(root, mark), 0o755))

		_, err = Load(deep)
		require.ErrorIs(t, err, fs.ErrNotExist)
		path, err := Save(deep, example())
		require.NoError(t, err)
		assert.Equal(t, filepath.Join(root, want), path)
		got, err := Load(root)
		require.NoError(t, err)
		assert.Equal(t, example(), got)

		const broken = "# ours\nworkflow: [gitflow\n"
		require.NoError(t, os.WriteFile(path, []byte(broken), 0o644))
		_, err = Save(deep, example())
		require.ErrorContains(t, err, want+": line ")
		left, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, broken, string(left))
	}
}

func TestRewriteKeepsAnAccountsDefaultOne(t *testing.T) {
	old := []byte("workflow: gitflow\nDefault-For-Account: Yes\n")
	out, err := Rewrite(old, Config{Workflow: "github-flow", InheritedFrom: "acme"})
	require.NoError(t, err)
	assert.Contains(t, string(out), "default_for_account: true\n")
	assert.NotContains(t, string(out), "inherited_from")
}
