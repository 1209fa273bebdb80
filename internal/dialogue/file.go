package dialogue

import (
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/dialogue/answer"
	"github.com/branchwise/branchwise/internal/dialogue/immutable"
	"github.com/branchwise/branchwise/internal/dialogue/screen"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// FileAgrees reports whether the vcs-config.yml last read says what the config says.
func (s State) FileAgrees() bool {
	return s.Config != nil && strings.HasPrefix(s.File, answer.ContentID(*s.Config))
}

func (s *State) fileRead(stamp Stamp, file FileRead) *Answer {
	config := answer.AsInFile(file.Config)
	config.DefaultForAccount, config.InheritedFrom = false, "" // Whatever it was copied from, it is an answer here.
	if answer.EditionID(config) == s.File && !s.ForeignFile {
		return nil
	}
	// Going back to an edition that the file once held is a revert, and so a new answer.
	s.Given = immutable.Except(s.Given, s.File)
	s.File, s.ForeignFile = answer.EditionID(config), false
	if slices.Contains(s.Given, s.File) && !s.Basis.FromFile {
		return nil // as old as the answer that it repeats, which has been weighed already
	}
	original, edited := s.editedFrom(config)
	if s.ForeignFile = !edited && isForeign(file); s.ForeignFile {
		return nil
	}
	found := answer.InferredFrom(config)
	if edited {
		found = answer.Differences(original.Conventions, config.Conventions)
		config = creditEdit(config, original, stamp)
	}
	unanswered, given := !s.HasOwnAnswer(), answer.Of(config)
	given.Moment, given.FromFile = stamp.moment(), true
	if s.takeFinished(given, stamp.By, found) && (unanswered || !given.Moment.Before(s.Moved)) {
		s.Open = false
	}
	return &Answer{Config: config}
}

// isForeign reports whether a file was written for another repository. A version line
// may be deleted at any time, so only the branches that take changes or releases count.
func isForeign(file FileRead) bool {
	c := file.Config.Conventions
	c.ReleaseBranches = nil
	return file.Inherited || slices.ContainsFunc(c.Branches(), func(branch string) bool {
		return slices.Contains(file.Missing, branch)
	})
}

func (s *State) recovered(config vcsconfig.Config, open bool) *Answer {
	config = answer.AsInFile(config)
	if config.InheritedFrom != "" || s.HasOwnAnswer() &&
		(!config.ConfirmedAt.After(s.Config.ConfirmedAt) || answer.ContentID(config) == answer.ContentID(*s.Config)) {
		return nil
	}
	var found []answer.Correction
	if config.DetectionMethod != vcsconfig.AutoDetected && len(config.Corrected) == 0 {
		found = answer.InferredFrom(config) // It does not say which values a person gave.
	}
	before, given := s.Config, answer.Of(config)
	given.Moment.At = config.ConfirmedAt
	if !s.takeFinished(given, config.ConfirmedBy, found) {
		return nil
	}
	s.noteOwnAnswer(before)
	s.Open = open
	s.show(screen.Screen{Step: screen.Known, Proposal: s.latest()})
	return &Answer{Config: config}
}

// takeFinished stores a config that has its corrections in it, unless a later answer stands.
func (s *State) takeFinished(given answer.Answer, by string, found []answer.Correction) (stands bool) {
	before := s.Config
	if stands = s.TakeFinished(given, by, found, s.Proposals.Latest()); stands {
		s.measureDriftFrom(s.Proposals.Latest(), before)
	}
	return stands
}

// editedFrom finds the config that a file was before an edit by hand, which leaves its date in place.
func (s State) editedFrom(file vcsconfig.Config) (original vcsconfig.Config, found bool) {
	for _, old := range s.Editions() {
		if old.InheritedFrom == "" && old.ConfirmedAt.Equal(file.ConfirmedAt) &&
			answer.ContentID(old) != answer.ContentID(file) {
			return old, true
		}
	}
	return original, false
}

// creditEdit keeps an edited file's account of itself truthful.
func creditEdit(config, original vcsconfig.Config, edit Stamp) vcsconfig.Config {
	config.ConfirmedBy, config.ConfirmedAt = edit.By, edit.At
	if original.Workflow != config.Workflow {
		config.DetectionMethod, config.ConfidenceScore = vcsconfig.UserSelected, 1
		config.DetectionEvidence = []string{}
	} else if config.DetectionMethod == vcsconfig.AutoDetected {
		config.DetectionMethod = vcsconfig.Hybrid
	}
	return config
}
