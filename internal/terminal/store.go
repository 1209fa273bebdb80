package terminal

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/dialogue/screen"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/projectfile"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// store offers the edit of AGENTS.md, and then writes the files.
func (s *session) store(ctx context.Context, config vcsconfig.Config) error {
	update, agentsProblem := s.project.checkout().AgentsUpdate(s.project.root, config)
	edits := update.Files
	files, agents := phrase.List(phrase.Codes(slices.Sorted(maps.Keys(edits))), "and"), s.options.Agents
	if agents && agentsProblem != nil {
		return agentsProblem
	}
	if !agents && len(edits) > 0 && s.options.Force == "" {
		s.list("What agents would be told", guidance.Rules(config, guidance.Developer))
		chosen, err := s.choose(ctx, screen.View{
			Question: fmt.Sprintf("**Put this in %s too?**", files),
			Options: []screen.Option{
				{ID: "agents", Label: "Yes", Hint: "only a marked block is added or changed"},
				{ID: "no-agents", Label: "No"},
			},
		})
		if err != nil {
			return err
		}
		agents = chosen == "agents"
	}
	if ctx.Err() != nil {
		return ErrCancelled
	}
	if s.committed != nil { // Its comments and the team's own keys are kept.
		if err := projectfile.Write(s.project.root, vcsconfig.Path, s.committed); err != nil {
			return err
		}
	}
	path, err := vcsconfig.Save(s.project.root, config)
	if err != nil {
		return err
	}
	name, _ := filepath.Rel(s.project.root, path)
	s.say(fmt.Sprintf("**Stored** in %s: %s.", phrase.Code(name), config.Gist()))
	switch {
	case agentsProblem != nil:
		s.say(fmt.Sprintf("`%s` was left alone: %s", guidance.AgentsFile, phrase.Code(agentsProblem.Error())))
	case len(edits) == 0:
	case agents:
		if _, err := update.Write(s.project.root); err != nil {
			return err
		}
		s.say("Updated " + files + ".")
	case s.options.Force != "":
		s.say(fmt.Sprintf("Add `--agents` to put it in %s too.", files))
	}
	ignored := s.project.checkout().IgnoreWarnings(filepath.ToSlash(name))
	s.say(slices.Concat(ignored, update.Warnings, s.state.Notices())...)
	if missing := s.project.missing(config.Conventions.Branches()); len(missing) > 0 && len(s.state.Planned) == 0 {
		s.say("This clone has no branch " + phrase.FirstCodes(missing, "or") + ": create it, or correct the file.")
	}
	if config.Type == vcsconfig.Git && config.Base() == "" {
		s.say("To tell agents where everyday changes go, add `work_branch: BRANCH` under `conventions` in the file.")
	}
	if s.project.system == vcsconfig.Git {
		s.say(commitAdvice(config) + " To correct a rule, run `bot init` again.")
	}
	return nil
}

func commitAdvice(config vcsconfig.Config) string {
	work, first := config.Base(), config.Conventions.DefaultBranch
	if work == "" || first == "" || work == first {
		return "Commit it, so that everyone gets it."
	}
	return fmt.Sprintf("Commit it to %s, and to %s too: agents start on the default branch.",
		phrase.Code(work), phrase.Code(first))
}

// withUsualBranches names the branches of a workflow that was picked without a look at the history.
func (s *session) withUsualBranches(config vcsconfig.Config) vcsconfig.Config {
	if s.state.Latest() != nil || config.Base() != "" || config.DetectionMethod != vcsconfig.UserSelected {
		return config
	}
	if s.project.clone == nil && s.project.system == vcsconfig.Git { // --skip-detection gets past an unreadable one
		return config
	}
	return s.project.checkout().WithUsualBranches(config).WithTextbookDefaults()
}
