package dialogue

import (
	"github.com/branchwise/branchwise/internal/dialogue/answer"
	"github.com/branchwise/branchwise/internal/dialogue/drift"
	"github.com/branchwise/branchwise/internal/dialogue/immutable"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// store takes a person's answer.
func (s *State) store(offer answer.Offer, by string, at answer.Moment) *Answer {
	if offer.Source != "" && offer.Source == s.Basis.Source {
		// A repeat changes nothing, but it still outranks what came before it.
		if s.Basis.Moment.Before(at) {
			s.Basis.Moment = at
		}
		return nil
	}
	before := s.Config
	config, stands := s.Take(offer, by, at)
	if stands {
		s.measureDriftFrom(offer.Proposal, before)
	}
	s.noteOwnAnswer(before)
	given := &Answer{Config: config}
	if offer.Judges && offer.Proposal.Exists() {
		given.Proposal = &offer.Proposal.Result
	}
	return given
}

// correct takes a person's corrections. Before the first answer they wait for it, and it returns nil.
func (s *State) correct(stamp Stamp, corrections ...answer.Correction) *Answer {
	before := s.Config
	if s.Correct(stamp.By, stamp.At, corrections...); before == nil {
		return nil
	}
	s.noteOwnAnswer(before)
	config := *s.Config
	config.ConfirmedBy, config.ConfirmedAt = stamp.By, stamp.At
	return &Answer{Config: config}
}

// measureDriftFrom makes the detection behind a new answer the baseline. Without one, the baseline stays.
func (s *State) measureDriftFrom(seen answer.Proposal, before *vcsconfig.Config) {
	now := *s.Config
	if before != nil && (before.Workflow != now.Workflow || before.Base() != now.Base()) {
		s.Raised = nil
	}
	if seen.Exists() {
		s.Baseline = seen.Number
	}
	if seen.Workflow() != "" && !drift.Agrees(now, seen) { // The person has overruled it.
		s.Raised.AddReading(seen)
	}
}

// noteOwnAnswer notes that the config came from this dialogue: a file that repeats it
// is no news, and a pull request that was asked for must follow what changed.
func (s *State) noteOwnAnswer(before *vcsconfig.Config) {
	edition := answer.EditionID(*s.Config)
	if before != nil && answer.EditionID(*before) == edition {
		return
	}
	s.Given = immutable.Append(s.Given, edition, keptEditions)
	if s.PullRequest != nil && (before == nil || answer.ContentID(*before) != answer.ContentID(*s.Config)) {
		s.WantsPullRequest = true
	}
}
