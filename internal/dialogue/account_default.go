package dialogue

import (
	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/dialogue/answer"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// defaultOffered starts, renews or ends an inheritance.
func (s *State) defaultOffered(offered *AccountDefault) {
	if s.HasOwnAnswer() {
		return
	}
	seen, confidence := s.Proposals.Latest(), detect.Confident
	if s.Inherits() {
		confidence = detect.Likely // Neither a small dip nor a reading with gaps is worth an issue.
		if seen.Result.Partial {
			seen = s.Proposals.Numbered(s.Baseline)
		}
	}
	// Nobody has corrected the proposal or left it for another screen, and it is this detector's.
	uncontested := len(s.Corrections) == 0 && s.presenter().IsFirst(s.showing()) && !seen.Outdated
	switch fits := offered != nil && seen.Result.Confidence >= confidence && offered.AgreesWith(seen.Result); {
	case fits && (s.Inherits() || uncontested):
		s.inherit(offered.AppliedTo(seen))
		s.Baseline = seen.Number
	case s.Inherits():
		s.Config, s.Basis, s.Gone, s.Baseline = nil, answer.Basis{}, nil, 0
		s.Open, s.Dismissed = s.Open || !s.Dismissed, false
		s.show(s.presenter().First())
	}
}

func (s *State) inherit(inherited answer.Answer) {
	if !s.Inherits() {
		s.Dismissed = !s.Open
		s.Open = s.Open && !s.Moved.At.IsZero() // An issue that a person is using stays open.
	}
	origin := func(c vcsconfig.Config) string {
		return answer.Digest(answer.EditionID(c), c.InheritedFrom, c.ConfirmedBy)
	}
	// New counts in the evidence are no reason to edit the issue.
	if !s.Inherits() || origin(*s.Config) != origin(inherited.Config) {
		s.Adopt(inherited)
	}
}
