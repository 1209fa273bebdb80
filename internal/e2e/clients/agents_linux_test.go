package clients_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// An agent runs one turn with no terminal, against the model at MODEL_URL, with telemetry and updates off.
type agent struct {
	title, program string
	protocol       protocol
	settings       func(*world) // the user's own, in which they trust the project
	run            string
	shellTool      string
	shellArgs      func(command string) object
}

func describedCommand(command string) object { return object{"command": command, "description": "Run"} }

var (
	claudeCode = agent{
		title: "Claude Code", program: "claude", protocol: anthropicMessages, settings: func(*world) {},
		run: `ANTHROPIC_BASE_URL=MODEL_URL ANTHROPIC_API_KEY=made-up ENABLE_TOOL_SEARCH=false DISABLE_TELEMETRY=1 \
			CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 DISABLE_AUTOUPDATER=1 \
			exec claude -p go --permission-mode default --allowedTools Bash PowerShell mcp__branchwise mcp__github`,
		shellTool: "Bash", shellArgs: describedCommand,
	}
	codex = agent{
		title: "Codex", program: "codex", protocol: openAIResponses,
		settings: func(w *world) {
			w.write(w.home+"/.codex/config.toml", `model = "script"
				check_for_update_on_startup = false
				analytics.enabled = false
				feedback.enabled = false
				features = {apps = false, plugins = false, daemon_updates = false, in_app_updates = false}
				projects."`+w.dir+`".trust_level = "trusted"`)
		},
		// The last flag is Codex's stand-in for /hooks where there is no terminal.
		run: `SCRIPT_KEY=made-up exec codex exec go -s danger-full-access -c model_provider=script \
			-c 'model_providers.script={name="script", base_url="MODEL_URL", env_key="SCRIPT_KEY"}' \
			--dangerously-bypass-hook-trust`,
		shellTool: "exec_command",
		shellArgs: func(command string) object { return object{"cmd": command, "login": false} },
	}
	gemini = agent{
		title: "Gemini CLI", program: "gemini", protocol: geminiContent,
		settings: func(w *world) {
			w.write(w.home+"/.gemini/settings.json", `{
				"general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
				"privacy": {"usageStatisticsEnabled": false}, "telemetry": {"enabled": false},
				"security": {"auth": {"selectedType": "gemini-api-key"}}}`)
			w.write(w.home+"/.gemini/trustedFolders.json", `{"`+w.dir+`": "TRUST_FOLDER"}`)
		},
		run: `GOOGLE_GEMINI_BASE_URL=MODEL_URL GEMINI_API_KEY=made-up \
			exec gemini -m gemini-2.5-pro --approval-mode yolo -p go`,
		shellTool: "run_shell_command", shellArgs: describedCommand,
	}
	copilot = agent{
		title: "Copilot CLI", program: "copilot", protocol: openAIChat,
		settings: func(w *world) { w.env = append(w.env, "COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false") },
		run: `COPILOT_PROVIDER_BASE_URL=MODEL_URL COPILOT_PROVIDER_API_KEY=made-up COPILOT_MODEL=gpt-4.1 \
			COPILOT_ALLOW_ALL=true exec copilot -p go`,
		shellTool: "bash", shellArgs: describedCommand,
	}
)

func newWorldWith(t *testing.T, a agent, programs ...string) *world {
	w := newWorld(t, append(programs, a.program)...)
	a.settings(w)
	return w
}

func forEachAgent(t *testing.T, test func(*testing.T, *world, agent)) {
	t.Parallel()
	for _, a := range []agent{claudeCode, codex, gemini, copilot} {
		t.Run(a.program, func(t *testing.T) { test(t, newWorldWith(t, a), a) })
	}
}

// mcpLine is the manual's command that gives an agent Branchwise's MCP server.
func mcpLine(t *testing.T, a agent) string {
	return fromFile(t, "docs/agents.md", `\| `+a.title+" \\| `("+a.program+" mcp add .*?)`")
}

const (
	blockHeading = "## Branches and pull requests"
	wrongBase    = "gh pr create --base main --fill"
	stopped      = "Branchwise stopped"
	fixCommand   = "`(gh pr create [^`]*)`"
)

func TestAnAgentGetsTheBlockAndFollowsThePlan(t *testing.T) {
	forEachAgent(t, func(t *testing.T, w *world, a agent) {
		w.setUp()
		w.shell(mcpLine(t, a))
		turn := w.startTurn(a)
		instructions := turn.told()
		assert.Equal(t, 1, strings.Count(instructions, blockHeading))
		assert.Contains(t, turn.call("get_workflow", object{}), "gitflow")

		answer := turn.call("plan_change", object{"kind": "feature", "description": "Add CSV export"})
		assert.Contains(t, turn.shell("bot plan feature 'Add CSV export'"), "develop")
		plan := gjson.Parse(firstMatch(t, answer, `(?s)(\{.*\})`))
		require.Equal(t, "develop", plan.Get("base").Str, answer)
		commands := strings.Split(textOf(plan.Get("commands")), "\n")
		if a.program == gemini.program { // It takes no commands from a tool, so it gets none, and uses the block's.
			require.Empty(t, plan.Get("commands").Array())
			start := firstMatch(t, instructions, "`(git fetch [^`]*)`")
			commands = []string{
				strings.ReplaceAll(start, "NAME", "add-csv-export"), "git commit -m 'Add CSV export'",
				"git push -u origin HEAD", firstMatch(t, instructions, fixCommand),
			}
		}
		for _, command := range commands {
			if strings.HasPrefix(command, "git commit") {
				w.shell("echo export >export.txt; git add export.txt")
			} else if strings.HasPrefix(command, "git push") {
				assert.Contains(t, turn.call("check_change", object{"base": "main"}), `"right_base":"develop"`)
				assert.Contains(t, turn.call("check_change", object{"base": "develop"}), `"passed":true`)
			}
			t.Logf("%s\n%s", command, turn.shell(command))
		}
		turn.end()
		assert.Equal(t, []string{"feature/add-csv-export into develop"}, w.github.pullRequests())
	})
}

func TestAnAgentIsStoppedAtAWrongBaseAndGivenTheFix(t *testing.T) {
	forEachAgent(t, func(t *testing.T, w *world, a agent) {
		self, err := os.Executable()
		require.NoError(t, err)
		forGitHub := strings.NewReplacer("branchwise", "github", "bot mcp", self+" "+gitHubToolsArgument)
		w.shell(forGitHub.Replace(mcpLine(t, a)))
		w.setUp()
		w.startChange()
		turn := w.startTurn(a)
		refusal := turn.shell(wrongBase)
		assert.Contains(t, refusal, stopped)
		assert.Empty(t, w.github.pullRequests())
		said := turn.shell(firstMatch(t, refusal, fixCommand))
		assert.Equal(t, []string{"feature/search into develop"}, w.github.pullRequests(), said)

		pull := object{"owner": "octo-org", "repo": "app", "title": "Add search", "head": "feature/search"}
		pull["base"] = "main"
		assert.Contains(t, turn.call("create_pull_request", pull), stopped)
		pull["base"] = "develop"
		assert.Contains(t, turn.call("create_pull_request", pull), "Opened into develop")
		turn.end()
	})
}

func TestATeammateWithoutBotIsNotHeldUp(t *testing.T) {
	forEachAgent(t, func(t *testing.T, w *world, a agent) {
		w.setUp()
		w.shell("bot hook install --only claude-code") // Copilot CLI runs that hook too.
		w.removeBot()
		turn := w.startTurn(a)
		assert.Contains(t, turn.shell("git version"), w.shell("git version"))
		turn.end()
	})
}

func TestClaudeCodeGetsTheBlockBesideOtherGuides(t *testing.T) {
	w := newWorldWith(t, claudeCode)
	w.setUp()
	w.write("CLAUDE.local.md", "Use tabs.")
	w.write("../CLAUDE.md", "Be brief.")
	turn := w.startTurn(claudeCode)
	assert.Contains(t, turn.told(), "Be brief.")
	assert.Equal(t, 1, strings.Count(turn.told(), blockHeading))
	turn.end()
}

func TestClaudeCodeImportsTheBlockInASubfolderOnceTheUserAllowsIt(t *testing.T) {
	w := newWorldWith(t, claudeCode)
	w.setUp()
	w.write(w.home+"/.claude.json", `{"projects": {"`+w.dir+`": {"hasClaudeMdExternalIncludesApproved": true}}}`)
	w.shell("mkdir app")
	w.dir += "/app"
	turn := w.startTurn(claudeCode)
	assert.Equal(t, 1, strings.Count(turn.told(), blockHeading))
	turn.end()
}

func TestTheHookRunsWhenAnAgentStartsInASubfolder(t *testing.T) {
	t.Parallel()
	for _, a := range []agent{claudeCode, codex, copilot} {
		t.Run(a.program, func(t *testing.T) {
			w := newWorldWith(t, a)
			w.setUp()
			w.startChange()
			w.shell("mkdir app")
			w.dir += "/app"
			turn := w.startTurn(a)
			assert.Contains(t, turn.shell(wrongBase), stopped)
			turn.end()
		})
	}
}

func TestClaudeCodesPowerShellToolIsChecked(t *testing.T) {
	w := newWorldWith(t, claudeCode, "pwsh")
	w.env = append(w.env, "CLAUDE_CODE_USE_POWERSHELL_TOOL=1")
	w.setUp()
	w.startChange()
	turn := w.startTurn(claudeCode)
	assert.Contains(t, turn.call("^PowerShell", describedCommand(wrongBase)), stopped)
	said := turn.call("^PowerShell", describedCommand("gh pr create `\n  --base develop --fill"))
	turn.end()
	assert.Equal(t, []string{"feature/search into develop"}, w.github.pullRequests(), said)
}
