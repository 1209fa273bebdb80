package hookinstall

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/agents/codingagent"
	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// Status holds sentences on what Git and the agents will read and run, and on what the user should do about it.
type Status struct{ Facts, Advice []string }

// Status describes the pre-push hook, if asked, and some agents. The error is the one from reading the config.
func (c *Clone) Status(prePush bool, agents []codingagent.Agent, config vcsconfig.Config, configErr error) Status {
	var s Status
	if configErr != nil {
		s.advise("Nothing is checked yet: %v.", configErr)
	}
	if _, err := exec.LookPath("bot"); err != nil {
		s.advise("Put bot on your PATH: a hook that cannot find it checks nothing.")
	}
	if prePush {
		files, err := c.prePushHook()
		s.addHook("Git", "pre-push", files, len(files) > 0, err)
	}
	for _, agent := range agents {
		files, current, err := c.agentHook(agent)
		s.addHook(agent.Title, agent.Name, files, current, err)
		if len(files) > 0 && agent.Caveat != "" {
			s.advise("%s", agent.Caveat)
		}
		if configErr != nil {
			continue
		}
		switch guide, hasBlock, err := guidance.LocalProject(c.Worktree()).BlockFor(agent, config); {
		case err != nil:
			s.advise("%s may not get the block: %v.", agent.Title, err)
		case hasBlock:
			s.note("%s reads the block through %s.", agent.Title, guide)
		default:
			s.note("%s does not get the current block through %s.", agent.Title, guide)
			s.advise("To give agents the current block, run `bot config --update-agents`.")
		}
	}
	return s
}

func (s *Status) addHook(title, name string, files []string, current bool, err error) {
	switch {
	case err != nil:
		s.advise("%s may not run the check: %v.", title, err)
		return
	case len(files) == 0:
		s.note("%s does not run the check.", title)
	default:
		s.note("%s runs the check from %s.", title, strings.Join(files, " and "))
	}
	if !current {
		s.advise("The hook for %s is missing or out of date: run `bot hook install --only %s`.", title, name)
	}
}

func (s *Status) note(format string, args ...any) {
	s.Facts = append(s.Facts, fmt.Sprintf(format, args...))
}

func (s *Status) advise(format string, args ...any) {
	if advice := fmt.Sprintf(format, args...); !slices.Contains(s.Advice, advice) {
		s.Advice = append(s.Advice, advice)
	}
}
