package hookinstall_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/branchwise/branchwise/internal/agents/codingagent"
)

var claudeCode = codingagent.All[0]

func (r *repository) writeSettings(content string) {
	require.NoError(r.t, os.MkdirAll(filepath.Join(r.dir, ".claude"), 0o755))
	require.NoError(r.t, os.WriteFile(filepath.Join(r.dir, claudeCode.Settings), []byte(content), 0o644))
}

func (r *repository) settings() string {
	content, err := os.ReadFile(filepath.Join(r.dir, claudeCode.Settings))
	require.NoError(r.t, err)
	return string(content)
}

func TestUninstallingAnAgentLeavesNoFileBehind(t *testing.T) {
	r := newRepository(t)
	clone := r.open()
	for _, agent := range codingagent.All {
		files, err := clone.InstallAgent(agent)
		require.NoError(t, err)
		assert.Equal(t, "?? "+agent.Settings, r.shell("git status --short --untracked-files"))
		removed, err := clone.UninstallAgent(agent)
		require.NoError(t, err)
		assert.Equal(t, files, removed)
		assert.NoDirExists(t, filepath.Dir(files[0]))
	}
}

func TestInstallingKeepsTheRestOfTheSettings(t *testing.T) {
	r := newRepository(t)
	clone := r.open()
	for _, before := range []string{
		"{\n\t\"z\": \"a && b\",\n\t\"a\": 1.0\n}\n",
		"{\r\n    \"hooks\": {\r\n        \"Stop\": []\r\n    }\r\n}\r\n",
	} {
		r.writeSettings(before)
		for range 2 {
			_, err := clone.InstallAgent(claudeCode)
			require.NoError(t, err)
		}
		assert.Equal(t, `["bot hook claude-code; exit 0"]`, commandsIn(r.settings()))
		_, err := clone.UninstallAgent(claudeCode)
		require.NoError(t, err)
		assert.Equal(t, before, r.settings())
	}
	assert.Equal(t, "1", r.shell("grep -c settings.local.json .git/info/exclude"))
}

func commandsIn(settings string) string {
	return gjson.Get(settings, "hooks.PreToolUse.#.hooks.#.command|@flatten").Raw
}

func TestInstallingBringsAnOlderHookUpToDate(t *testing.T) {
	r := newRepository(t)
	group := func(hooks string) string {
		return `{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [` + hooks + `]}]}}`
	}
	for before, commands := range map[string]string{
		"\ufeff" + `{"hooks": {"PreToolUse": null}}`:                        `["bot hook claude-code; exit 0"]`,
		group(`{"command": "bot hook claude-code || true"}`):                `["bot hook claude-code; exit 0"]`,
		group(`{"command": "bot hook claude-code --flag || true"}`):         `["bot hook claude-code --flag; exit 0"]`,
		group(`{"command": "bot hook claude-code || true"},{"command":""}`): `["","bot hook claude-code; exit 0"]`,
	} {
		r.writeSettings(before)
		_, err := r.open().InstallAgent(claudeCode)
		require.NoError(t, err)
		assert.Equal(t, commands, commandsIn(r.settings()))
		assert.Contains(t, r.settings(), "PowerShell")
	}
}

func TestSettingsThatCannotBeRewrittenAreLeftAlone(t *testing.T) {
	r := newRepository(t)
	for before, cause := range map[string]string{
		"{\n  // Ours\n}":               "it has comments",
		`{"a": 1,}`:                     "trailing commas",
		`{"a": `:                        "cannot be read",
		`[]`:                            "is not a list",
		`{"hooks": []}`:                 "is not a list",
		`{"hooks": {"PreToolUse": {}}}`: "is not a list",
	} {
		r.writeSettings(before)
		_, err := r.open().InstallAgent(claudeCode)
		assert.ErrorContains(t, err, cause)
		assert.Equal(t, before, r.settings())
	}
}

func TestTheEntryInTheMessageCanBeAddedByHand(t *testing.T) {
	r := newRepository(t)
	r.writeSettings("{} // Ours")
	_, err := r.open().InstallAgent(claudeCode)
	require.Error(t, err)
	_, entry, _ := strings.Cut(err.Error(), "hooks.PreToolUse: ")
	r.writeSettings(`{"hooks": {"PreToolUse": [` + entry + `]}} // Ours`)
	_, err = r.open().InstallAgent(claudeCode)
	assert.NoError(t, err)
}
