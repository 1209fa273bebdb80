package hookinstall

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/branchwise/branchwise/internal/agents/codingagent"
	"github.com/branchwise/branchwise/internal/projectfile"
)

// alwaysSucceed ends the hook's command, because Copilot CLI denies a call when a hook fails, as ours does for
// those who have no bot. PowerShell and POSIX shells both read this ending, but only the latter read "|| true".
const alwaysSucceed = "; exit 0"

// InstallAgent adds the hook to an agent's settings, or brings it up to date.
func (c *Clone) InstallAgent(agent codingagent.Agent) ([]string, error) {
	files, err := c.editSettings(agent, (*settings).addHook)
	if err == nil && agent.OwnSettings != "" {
		err = c.keepOutOfGit(agent.OwnSettings)
	}
	return files, err
}

// UninstallAgent removes the hook again, and any file that held nothing else.
func (c *Clone) UninstallAgent(agent codingagent.Agent) ([]string, error) {
	return c.editSettings(agent, (*settings).removeHook)
}

// agentHook gives the files that call the hook. Current is true if InstallAgent has nothing to add to them.
func (c *Clone) agentHook(agent codingagent.Agent) (files []string, current bool, err error) {
	current = true
	files, err = c.editSettings(agent, func(s *settings) (bool, error) {
		if gjson.Get(s.text, "disableAllHooks").Bool() {
			return false, fmt.Errorf("%s sets disableAllHooks", s.name)
		}
		hook := s.findHook()
		current = current && hook.current
		return hook.path != "", nil
	})
	return files, current, err
}

// editSettings visits each of an agent's settings files, and gives those for which visit returns true.
func (c *Clone) editSettings(agent codingagent.Agent, visit func(*settings) (bool, error)) (files []string, _ error) {
	for _, name := range []string{agent.Settings, agent.OwnSettings} {
		if name == "" {
			continue
		}
		s := &settings{root: c.Worktree(), name: name, agent: agent}
		if err := s.read(); err != nil {
			return files, err
		}
		if concerned, err := visit(s); err != nil {
			return files, err
		} else if concerned {
			files = append(files, filepath.Join(c.Worktree(), name))
		}
	}
	return files, nil
}

// settings is one JSON file of an agent's.
type settings struct {
	root, name  string
	agent       codingagent.Agent
	text        string // without comments
	hasComments bool
}

func (s *settings) eventPath() string { return "hooks." + s.agent.Event }
func (s *settings) newText() string   { return cmp.Or(s.agent.NewSettings, "{}") }

type installedHook struct {
	path    string // of what to delete to remove the hook: its group, unless others have joined that
	command string
	current bool
}

func (s *settings) findHook() installedHook {
	own := "bot hook " + s.agent.Name
	for g, group := range gjson.Get(s.text, s.eventPath()).Array() {
		hooks := group.Get("hooks").Array()
		for h, hook := range hooks {
			if command := hook.Get("command").Str; strings.Contains(command, own) {
				path := fmt.Sprintf("%s.%d", s.eventPath(), g)
				if len(hooks) > 1 {
					path += fmt.Sprintf(".hooks.%d", h)
				}
				current := group.Get("matcher").Str == s.agent.Matcher && strings.HasSuffix(command, alwaysSucceed)
				return installedHook{path, command, current}
			}
		}
	}
	return installedHook{command: own}
}

func (s *settings) addHook() (_ bool, err error) {
	hook, edited := s.findHook(), s.text
	if hook.current {
		return true, nil
	} else if hook.path != "" {
		if edited, err = sjson.Delete(edited, hook.path); err != nil {
			return false, err
		}
	}
	// Any flags that someone added to the command stay.
	command := strings.TrimSuffix(strings.TrimSuffix(hook.command, " || true"), alwaysSucceed) + alwaysSucceed
	entry := fmt.Sprintf(`{"matcher": %q, "hooks": [{"type": "command", "command": %q}]}`, s.agent.Matcher, command)
	path, value := s.eventPath()+".-1", entry
	if !gjson.Get(edited, s.eventPath()).IsArray() {
		path, value = s.eventPath(), "["+entry+"]"
	}
	if edited, err = sjson.SetRaw(edited, path, value); err != nil {
		return false, err
	}
	return true, s.write(edited, fmt.Sprintf("add this to the list %s: %s", s.eventPath(), entry))
}

func (s *settings) removeHook() (bool, error) {
	hook := s.findHook()
	if hook.path == "" {
		return false, nil
	}
	edited, err := sjson.Delete(s.text, hook.path)
	for _, path := range []string{s.eventPath(), "hooks"} {
		if err == nil && strings.Trim(gjson.Get(edited, path).Raw, "[]{} \t\r\n") == "" {
			edited, err = sjson.Delete(edited, path)
		}
	}
	if err != nil {
		return false, err
	}
	path := filepath.Join(s.root, s.name)
	isBare := gjson.Get(edited, "@ugly").Raw == gjson.Get(s.newText(), "@ugly").Raw
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || !isBare || s.hasComments {
		return true, s.write(edited, "remove the hook that runs `"+hook.command+"`")
	}
	err = os.Remove(path)
	_ = os.Remove(filepath.Dir(path)) // This fails, as it should, unless the folder is empty.
	return true, err
}

func (s *settings) read() error {
	content, _, err := projectfile.Read(s.root, s.name)
	if content = bytes.TrimPrefix(content, []byte("\ufeff")); err != nil || len(bytes.TrimSpace(content)) == 0 {
		s.text = s.newText()
		return err
	}
	s.hasComments = !json.Valid(content)
	if content, err = hujson.Standardize(append(content, '\n')); err != nil { // A comment needs its line's end.
		return fmt.Errorf("%s was left as it is, because it cannot be read: %w", s.name, err)
	}
	s.text = string(content)
	hooks, event := gjson.Get(s.text, "hooks"), gjson.Get(s.text, s.eventPath())
	if !gjson.Parse(s.text).IsObject() || hooks.Type != gjson.Null && !hooks.IsObject() ||
		event.Type != gjson.Null && !event.IsArray() {
		return fmt.Errorf("%s was left as it is, because %s in it is not a list", s.name, s.eventPath())
	}
	return nil
}

// write keeps the order of keys, the indent and the line endings of what was there.
// It cannot keep comments, so it asks for the edit to be made by hand.
func (s *settings) write(edited, byHand string) error {
	if s.hasComments {
		return fmt.Errorf("%s was left as it is, because it has comments or trailing commas, which would be lost. "+
			"Edit it yourself, and %s", s.name, byHand)
	}
	indent := "  "
	_, second, found := strings.Cut(strings.TrimSpace(s.text), "\n")
	if found && strings.ContainsAny(second[:1], " \t") {
		indent = second[:len(second)-len(strings.TrimLeft(second, " \t"))]
	}
	var out bytes.Buffer
	if err := json.Indent(&out, []byte(strings.TrimSpace(edited)), "", indent); err != nil {
		return err
	}
	text := out.String() + "\n"
	if strings.Contains(s.text, "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return projectfile.Write(s.root, s.name, []byte(text))
}
