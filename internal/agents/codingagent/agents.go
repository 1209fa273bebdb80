// Package codingagent describes the coding agents that Branchwise sets up: what each reads, and how it calls a hook.
package codingagent

// Agent is one coding agent. Its paths have slashes, and start at the project's top.
type Agent struct {
	Name  string // as `bot hook` spells it
	Title string
	// Program on the PATH, or a folder named after it in the home folder, shows that the user has the agent.
	Program string
	// Signs are files and folders, beside Guides, which show that the project uses the agent.
	Signs []string

	// Guides are the files that the agent reads in place of AGENTS.md. The first that exists counts.
	Guides []string
	// Imports is true if the agent needs a guide, which can import AGENTS.md.
	Imports bool
	// NamesGuide is true if Settings can make AGENTS.md itself the guide.
	NamesGuide bool

	// Settings is the shared file that holds the hook. NewSettings is its content before that, if not "{}".
	Settings, NewSettings string
	// OwnSettings holds the hook too, and stays out of Git.
	OwnSettings string
	// Event is the agent's name for the moment before a tool runs. Matcher picks the tools.
	Event, Matcher string
	// Caveat says when the agent passes over the hook.
	Caveat string

	deny func(reason string) any
}

// pullRequestTools matches the tools of GitHub's MCP server, whatever prefix an agent gives them.
const pullRequestTools = "|.*(create|update)_pull_request$"

// All lists the agents.
var All = []Agent{
	{
		Name: "claude-code", Title: "Claude Code", Program: "claude", Signs: []string{".claude", "CLAUDE.local.md"},
		// Claude Code reads AGENTS.md only while it finds no file of its own, in any folder above either.
		Guides: []string{"CLAUDE.md", ".claude/CLAUDE.md"}, Imports: true,
		// When it starts in a subfolder, it reads only the second of these.
		Settings: ".claude/settings.json", OwnSettings: ".claude/settings.local.json",
		Event: "PreToolUse", Matcher: "Bash|PowerShell" + pullRequestTools, deny: denyPermission,
	},
	{
		Name: "codex", Title: "Codex", Program: "codex", Signs: []string{".codex"},
		Guides:   []string{"AGENTS.override.md"},
		Settings: ".codex/hooks.json",
		Event:    "PreToolUse", Matcher: "Bash" + pullRequestTools, deny: denyPermission,
		Caveat: "Codex runs the hook only after you have trusted it with `/hooks`.",
	},
	{
		Name: "gemini", Title: "Gemini CLI", Program: "gemini", Signs: []string{".gemini"},
		Guides: []string{"GEMINI.md"}, Imports: true, NamesGuide: true,
		Settings: ".gemini/settings.json",
		Event:    "BeforeTool", Matcher: "run_shell_command" + pullRequestTools, deny: denyDecision,
		Caveat: "Gemini CLI runs the hook only when you start it at the project's top, and trust that folder.",
	},
	{
		Name: "copilot", Title: "Copilot CLI", Program: "copilot",
		Signs:    []string{".github/copilot-instructions.md", ".github/hooks"},
		Settings: ".github/hooks/branchwise.json", NewSettings: `{"version": 1}`,
		// Under this spelling of the event, Copilot CLI uses Claude Code's formats and its names for the tools.
		Event: "PreToolUse", Matcher: "Bash|PowerShell" + pullRequestTools, deny: denyPermission,
		Caveat: "Copilot CLI runs the hook only in a folder that you trust.",
	},
}
