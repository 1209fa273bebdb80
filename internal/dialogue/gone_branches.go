package dialogue

import (
	"cmp"
	"slices"

	"github.com/branchwise/branchwise/internal/vcsconfig"
)

func (s State) isGone(branch string) bool { return slices.Contains(s.Gone, branch) }

// branchesChecked notes which confirmed branches are gone, and asks about each once.
func (s *State) branchesChecked(missing []string) {
	if s.Config == nil || s.Config.Type != vcsconfig.Git {
		return
	}
	exists := func(branch string) bool { return !slices.Contains(missing, branch) }
	s.Planned = without(s.Planned, exists)
	for _, branch := range s.Gone {
		if exists(branch) { // If it goes again, that is news.
			s.Raised = without(s.Raised, func(id string) bool { return id == digest("gone", branch) })
		}
	}
	s.Gone = without(s.Config.Conventions.Branches(), func(branch string) bool {
		return exists(branch) || slices.Contains(s.Planned, branch)
	})
	news := without(s.Gone, func(branch string) bool { return s.wasRaised(digest("gone", branch)) })
	showing, latest := s.showing(), s.Latest()
	if len(news) == 0 || s.Inherits() || s.Open && showing.Step != Update && showing.Step != Drift {
		return // Someone who is part of the way through sees a remark, and is asked later if need be.
	}
	for _, branch := range news {
		s.markRaised(digest("gone", branch))
	}
	switch {
	case s.Open && showing.Step == Drift:
	case s.Open:
		s.askAboutChanges(withChanges(s.successors(), showing.Changes))
	case s.isGone(s.Config.Base()) && s.Config.Workflow.Promotes() && proposes(latest) && !latest.Best().Promotes():
		s.askAboutDrift() // The workflow went with its work branch.
	default:
		s.askAboutChanges(s.successors())
	}
}

// successors replaces each branch that is gone with the one that does its job now, or with none.
func (s State) successors() (changes []change) {
	stored := s.Config.Conventions
	var now vcsconfig.Conventions
	if latest := s.Latest(); latest != nil {
		now = readAs(*latest, s.Config.Workflow).Conventions
	}
	successor := map[string]string{}
	for _, key := range slices.Concat([]string{vcsconfig.DefaultBranchKey}, vcsconfig.Keys()) {
		was, is := stored.Get(key), now.Get(key)
		if len(was) == 1 && len(is) == 1 && !conventionOf(key).IsList() && !s.isGone(is[0]) {
			successor[was[0]] = cmp.Or(successor[was[0]], is[0])
		}
	}
	for _, entry := range stored.Entries() {
		if !conventionOf(entry.Key).NamesBranches() || !slices.ContainsFunc(entry.Values, s.isGone) {
			continue
		}
		c := change{Key: entry.Key, Gone: true}
		for _, branch := range entry.Values {
			if s.isGone(branch) {
				branch = successor[branch]
			}
			// A branch that has another job cannot take this one too.
			taken := entry.Key == vcsconfig.WorkBranchKey && hasRole(stored, branch) ||
				slices.Contains(roleKeys, entry.Key) && branch == stored.WorkBranch
			if branch != "" && !taken {
				c.Values = append(c.Values, branch)
			}
		}
		changes = append(changes, c)
	}
	return changes
}
