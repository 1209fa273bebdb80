package dialogue

import (
	"fmt"
	"slices"
	"time"

	"github.com/branchwise/branchwise/internal/mdtext"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// correction is one `/workflow set`. Corrections are kept apart from the
// answer so that they give the same config in whatever order they arrive.
type correction struct {
	Key   string    `json:"key"`
	Value string    `json:"value"`
	By    string    `json:"by"`
	At    time.Time `json:"at"`
}

func (s *State) correct(c correction) Outcome {
	superseded := slices.ContainsFunc(s.Corrections, func(other correction) bool { return other.Key == c.Key && other.At.After(c.At) })
	if s.Config == nil {
		// There is nothing to change yet: it waits, in view, for the answer.
		if !superseded {
			s.note(c)
		}
		if !s.Started() {
			s.show(s.top())
		}
		s.Open = s.Open || !(moment{At: c.At}).before(s.Moved)
		return Outcome{}
	}
	alone, problem := c.applyTo(*s.Config)
	if problem != "" {
		return Outcome{Reply: problem}
	}
	if !superseded && (s.Answer.First || !c.At.Before(s.Answer.Moment.At)) {
		s.note(c)
		s.compose()
		s.issued()
	}
	s.finish(moment{At: c.At})
	alone.ConfirmedBy, alone.ConfirmedAt = c.By, c.At
	return Outcome{Answer: &Answer{Config: alone}}
}

func (s *State) note(c correction) {
	s.Corrections = append(without(s.Corrections, func(old correction) bool { return old.Key == c.Key }), c)
	slices.SortStableFunc(s.Corrections, func(a, b correction) int { return a.At.Compare(b.At) })
}

// corrected applies the corrections that fit a config.
func corrected(config vcsconfig.Config, corrections []correction) vcsconfig.Config {
	for _, c := range corrections {
		if changed, problem := c.applyTo(config); problem == "" {
			config = changed
		}
	}
	return config
}

// applyTo returns the corrected config, or a reply that says why it would contradict itself.
func (c correction) applyTo(config vcsconfig.Config) (_ vcsconfig.Config, problem string) {
	if config.Type != vcsconfig.Git {
		return config, "Conventions describe work in Git, and the stored answer says that Git is not in use. Comment `/workflow` to choose a Git workflow first."
	}
	before := config.Conventions
	if err := pendingSet(&config.Conventions, c.Key, c.Value); err != nil {
		return config, badValue(err)
	}
	if problem := contradiction(config, c.Key); problem != "" {
		return config, problem
	}
	config.Conventions = reconciled(before, config.Conventions, c.Key)
	if config.DetectionMethod == vcsconfig.AutoDetected {
		config.DetectionMethod = vcsconfig.Hybrid
	}
	if !c.At.Before(config.ConfirmedAt) {
		config.ConfirmedBy, config.ConfirmedAt = c.By, c.At
	}
	return config, ""
}

func contradiction(config vcsconfig.Config, key string) string {
	now := config.Conventions
	var others []string
	var fitting workflow.Name
	switch key {
	case "production_branch":
		others, fitting = []string{now.ProductionBranch}, workflow.GitFlow
	case "environments":
		others, fitting = now.Environments, workflow.GitLabFlow
	case "release_branches":
		others, fitting = now.ReleaseBranches, workflow.ReleaseBranches
	}
	switch {
	case len(others) == 0 || others[0] == "":
		return ""
	case config.Workflow == workflow.GitHubFlow || config.Workflow == workflow.TrunkBased:
		return fmt.Sprintf("The stored workflow, %s, has only one long-lived branch. Comment `/workflow %s` or `/workflow custom YOUR OWN WORDS` first, then set `%s`.",
			config.Workflow.Title(), fitting, key)
	case slices.Contains(others, now.WorkBranch):
		return fmt.Sprintf("Work lands on %s, so it can't be in `%s` too. Change that first with `/workflow set work_branch BRANCH`.", mdtext.Code(now.WorkBranch), key)
	}
	return ""
}

// reconciled lets the other conventions give way to the one that was set.
func reconciled(before, now vcsconfig.Conventions, key string) vcsconfig.Conventions {
	switch key {
	case "production_branch":
		if now.HotfixBase == before.ProductionBranch {
			now.HotfixBase = now.ProductionBranch
		}
	case "work_branch":
		if now.HotfixBase != "" && now.HotfixBase == before.WorkBranch {
			now.HotfixBase = now.WorkBranch
		}
		if now.ProductionBranch == now.WorkBranch {
			now.ProductionBranch = ""
		}
		isWork := func(branch string) bool { return branch == now.WorkBranch }
		now.Environments, now.ReleaseBranches = without(now.Environments, isWork), without(now.ReleaseBranches, isWork)
	}
	return now
}
