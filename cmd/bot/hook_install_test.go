package main

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"github.com/branchwise/branchwise/internal/agents/codingagent"
)

// newWorkspaceWithNoAgent hides the agents that the machine may have.
func newWorkspaceWithNoAgent(t *testing.T) *workspace {
	w := newHookedWorkspace(t, workspaceConfig)
	tools := t.TempDir()
	w.shell("for name in bot git sh cat mkdir touch chmod; do ln -s $(command -v $name) " + tools + "; done")
	w.env[0] = "PATH=" + tools
	return w
}

func TestInstallSetsUpTheAgentsThatTheProjectOrTheUserHas(t *testing.T) {
	w := newWorkspaceWithNoAgent(t)
	const newFiles = "git status --short --untracked-files"
	assert.Empty(t, w.shell("bot hook install >/dev/null; "+newFiles))

	w.putOnPath("gemini", "")
	w.shell("mkdir ~/.codex; touch CLAUDE.md; bot hook install")
	assert.Equal(t, "?? .claude/settings.json\n?? .codex/hooks.json\n?? .gemini/settings.json\n?? CLAUDE.md",
		w.shell(newFiles))
	assert.Equal(t, "?? CLAUDE.md", w.shell("bot hook uninstall >/dev/null; "+newFiles))
}

func TestInstallHandsTheBlockToEachAgent(t *testing.T) {
	w := newWorkspaceWithNoAgent(t)
	w.bot(0, "config", "--update-agents")
	for _, agent := range codingagent.All {
		assert.Contains(t, w.bot(0, "hook", "status", "--only", agent.Name), agent.Title+" does not run the check.")
		w.bot(0, "hook", "install", "--only", agent.Name)
		status := w.bot(0, "hook", "status")
		assert.Contains(t, status, agent.Title+" runs the check from ")
		assert.Contains(t, status, agent.Title+" reads the block through ")
	}
}

func TestStatusSaysHowToMendWhatItFinds(t *testing.T) {
	w := newWorkspaceWithNoAgent(t)
	w.shell(`mkdir .claude; echo '{"hooks": {"PreToolUse": [{"matcher": "Bash",
		"hooks": [{"type": "command", "command": "bot hook claude-code || true"}]}]}}' >.claude/settings.json`)
	status := w.bot(0, "hook", "status")
	for _, command := range []string{
		"bot hook install --only pre-push", "bot hook install --only claude-code", "bot config --update-agents",
	} {
		assert.Contains(t, status, "run `"+command+"`")
		w.shell(command)
	}
	assert.NotContains(t, w.bot(0, "hook", "status"), "run `")

	w.shell(`echo '{"disableAllHooks": true}' >.claude/settings.local.json`)
	assert.Contains(t, w.bot(0, "hook", "status"), ".claude/settings.local.json sets disableAllHooks")
}

func TestEachAgentsHookAnswersInItsOwnFormat(t *testing.T) {
	w := newHookedWorkspace(t, workspaceConfig)
	const event = `{"cwd": "/", "tool_input": {"command": "gh pr create --base %s --fill", "dir_path": "%s"}}`
	w.shell(soundBranch)
	for _, agent := range codingagent.All {
		decision := "hookSpecificOutput.permissionDecision"
		if agent.Name == "gemini" {
			decision = "decision"
		}
		ask := func(base, folder string) string {
			return w.shell("cd /; echo '" + fmt.Sprintf(event, base, folder) + "' | bot hook " + agent.Name)
		}
		assert.Equal(t, "deny", gjson.Get(ask("main", w.dir), decision).Str, agent.Name)
		assert.Equal(t, "deny", gjson.Get(ask("main", w.dir[1:]), decision).Str, agent.Name)
		assert.Empty(t, ask("develop", w.dir), agent.Name)
	}
}
