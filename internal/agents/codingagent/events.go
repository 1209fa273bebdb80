package codingagent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"

	"github.com/tidwall/gjson"
)

// Judge gives the reason to stop a call of a tool in a folder. The reason is empty if the call may go ahead.
type Judge func(folder, tool string, input json.RawMessage) (reason string, err error)

// Answer reads the agent's event, and writes a denial if the judge gives a reason.
// Otherwise it writes nothing, which leaves the agent's own permissions to decide.
func (a Agent) Answer(in io.Reader, out io.Writer, judge Judge) error {
	var event struct {
		Folder string          `json:"cwd"`
		Tool   string          `json:"tool_name"`
		Input  json.RawMessage `json:"tool_input"`
	}
	if err := json.NewDecoder(in).Decode(&event); err != nil {
		return fmt.Errorf("reading the event from %s: %w", a.Title, err)
	}
	// Gemini CLI's shell tool can name a folder of its own.
	folder := gjson.GetBytes(event.Input, "dir_path").Str
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(cmp.Or(event.Folder, "."), folder)
	}
	reason, err := judge(folder, event.Tool, event.Input)
	if reason == "" {
		return err
	}
	return json.NewEncoder(out).Encode(a.deny(reason))
}

func denyPermission(reason string) any {
	return map[string]any{"hookSpecificOutput": map[string]string{
		"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason,
	}}
}

func denyDecision(reason string) any { return map[string]string{"decision": "deny", "reason": reason} }
