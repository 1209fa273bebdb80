package dialogue

import (
	"slices"
)

// change is a new value for one of the stored conventions, which waits for a tick.
type change struct {
	Key    string   `json:"key"`
	Values []string `json:"values,omitempty"`
	Was    []string `json:"was,omitempty"`  // what was stored when it was offered
	Gone   bool     `json:"gone,omitempty"` // it replaces a branch that no longer exists
}

// id identifies a change, so that it is raised once.
func (c change) id() string {
	if len(c.Values) == 0 {
		return digest(c.Key, "dropped", c.Was)
	}
	return digest(c.Key, c.Values)
}

func (s State) changeTo(key string, values ...string) change {
	return change{Key: key, Values: values, Was: s.Config.Conventions.Get(key)}
}

// withChanges adds the changes to keys that have none yet.
func withChanges(changes, more []change) []change {
	return slices.Concat(changes, without(more, func(added change) bool {
		return slices.ContainsFunc(changes, func(c change) bool { return c.Key == added.Key })
	}))
}

func (s *State) askAboutChanges(changes []change) {
	s.Open = true
	s.show(screen{Step: Update, Proposal: s.latest(), Changes: changes})
}

// pendingChanges leaves out the changes that a correction has settled, or that have become needless.
func (s State) pendingChanges(c screen) []change {
	return without(c.Changes, func(offered change) bool {
		stored := s.Config.Conventions.Get(offered.Key)
		if offered.Gone {
			return !slices.ContainsFunc(stored, s.isGone)
		}
		return slices.Equal(stored, offered.Values) || !slices.Equal(stored, offered.Was)
	})
}

// updated is the stored answer with a screen's changes. They are no corrections: history supplied them.
func (s State) updated(c screen) wholeAnswer {
	given := wholeAnswer{Config: s.Answer.Config, Reading: s.Answer.Reading, Textbook: s.Answer.Textbook}
	given.proposal = s.Baseline
	if now := s.proposal(c.Proposal).result(); now != nil && now.Best() == given.Config.Workflow {
		given.Reading, given.proposal = now.Reading, c.Proposal
	}
	var changed []correction
	for _, offered := range s.pendingChanges(c) {
		changed = append(changed, correction{Key: offered.Key, Values: offered.Values})
		given.says = append(given.says, correction{Key: offered.Key, TakenBack: true})
	}
	changed, _ = splitByFit(given.Config, changed)
	given.Config.Conventions = corrected(given.Config.Conventions, changed)
	return given
}
