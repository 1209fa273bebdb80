package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/vcsconfig"
)

type toolValues = map[string]any

func (w *workspace) connect() (*mcp.ClientSession, func(tool string, arguments toolValues) toolValues) {
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	session, err := client.Connect(w.t.Context(), &mcp.CommandTransport{Command: w.command("mcp")}, nil)
	require.NoError(w.t, err)
	w.t.Cleanup(func() { assert.NoError(w.t, session.Close()) })
	return session, func(tool string, arguments toolValues) toolValues {
		result, err := session.CallTool(w.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
		require.NoError(w.t, err)
		if result.IsError {
			return toolValues{"error": result.Content[0].(*mcp.TextContent).Text}
		}
		return result.StructuredContent.(toolValues)
	}
}

func TestMCPPlanPassesItsOwnCheck(t *testing.T) {
	w := newWorkspace(t, workspaceConfig)
	session, call := w.connect()
	tools, err := session.ListTools(t.Context(), nil)
	require.NoError(t, err)
	assert.Len(t, tools.Tools, 4)
	assert.Subset(t, call("get_workflow", nil), toolValues{"confirmed": true, "workflow": "gitflow"})

	for kind, base := range map[string]string{"Feature": "develop", "hotfix": "main"} {
		plan := call("plan_change", toolValues{"kind": kind, "description": "don't drop $HOME"})
		require.Equal(t, base, plan["base"], plan)
		for _, command := range plan["commands"].([]any)[:4] {
			if command.(string)[:10] == "git commit" {
				w.shell("echo a >a; git add a")
			}
			w.shell(command.(string))
		}
		assert.Equal(t, toolValues{"confirmed": true, "passed": true, "findings": []any{}},
			call("check_change", toolValues{"base": base, "strict": true}))
	}
	assert.Equal(t, false,
		call("check_change", toolValues{"branch": "feature/don-t-drop-home", "base": "main"})["passed"])
	assert.Contains(t, call("plan_change", toolValues{"kind": "backport", "description": "a"})["error"],
		"no maintained versions")
}

func TestMCPSaysWhenItIsUnconfirmed(t *testing.T) {
	w := newWorkspace(t, "")
	_, call := w.connect()
	assert.Subset(t, call("get_workflow", toolValues{"role": "planner"}),
		toolValues{"confirmed": false, "workflow": "gitflow"})
	plan := call("plan_change", toolValues{"kind": "fix", "description": "a"})
	assert.Equal(t, "develop", plan["base"])
	assert.Contains(t, plan["notice"], "Unconfirmed: history suggests GitFlow")

	w.shell("mkdir -p .github")
	file := filepath.Join(w.dir, vcsconfig.Path)
	require.NoError(t, os.WriteFile(file, []byte("workflow: trunk"), 0o644))
	assert.Subset(t, call("get_workflow", nil), toolValues{"confirmed": true, "workflow": "trunk-based"})
	require.NoError(t, os.WriteFile(file, []byte("workflow: [trunk"), 0o644))
	assert.Contains(t, call("get_workflow", nil)["error"], "line 1")

	w.dir = t.TempDir()
	_, call = w.connect()
	assert.Subset(t, call("get_workflow", nil), toolValues{"confirmed": false, "type": "none"})
}
