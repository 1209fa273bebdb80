package dialogue

import (
	"slices"

	"github.com/branchwise/branchwise/internal/dialogue/answer"
	"github.com/branchwise/branchwise/internal/dialogue/immutable"
	"github.com/branchwise/branchwise/internal/dialogue/screen"
)

// chose acts on the boxes that were ticked on a screen, which need not be the one that is showing now.
func (s *State) chose(stamp Stamp, token string, ticked []string) *Answer {
	if len(ticked) == 0 {
		return nil
	}
	i := slices.IndexFunc(s.Screens, func(c screen.Screen) bool { return c.Token() == token })
	if i < 0 || !s.presenter().CanShowAgain(s.Screens[i]) {
		s.refuse(stamp.moment(), screen.StaleTick)
		return nil
	}
	seen := s.Screens[i]
	at := answer.Moment{At: stamp.At, Turn: seen.Turn}
	// A box that an earlier edit ticked has had its effect, and may be on offer no more.
	options := immutable.Without(s.presenter().View(seen).Options, func(o screen.Option) bool {
		return !slices.Contains(ticked, o.ID)
	})
	clashes := func(o screen.Option) bool { return !o.Combines || slices.Contains(ticked, o.Opposite) }
	switch {
	case len(options) == 0 && seen.Turn == s.showing().Turn:
		s.refuse(at, screen.UnknownTick)
	case len(options) == 0:
	case len(options) > 1 && slices.ContainsFunc(options, clashes):
		seen.Notice = screen.SeveralTicks
		s.navigate(at, seen)
	case options[0].Offer != nil:
		offer := *options[0].Offer
		offer.Source = answer.Digest(stamp.By, token, options[0].ID)
		return s.answered(offer, stamp.By, at, options[0].Next)
	case options[0].Corrects != nil:
		defer s.navigate(at, options[0].Next)
		return s.correctByTicks(stamp, seen, options)
	case options[0].ID == screen.OptionPullRequest:
		s.askForPullRequest(stamp)
	default:
		s.navigate(at, options[0].Next)
	}
	return nil
}

// answered stores an answer, and shows the first question that it leaves open, or else the summary.
func (s *State) answered(offer answer.Offer, by string, at answer.Moment, from screen.Screen) *Answer {
	given := s.store(offer, by, at)
	s.navigate(at, s.presenter().NextQuestion(from))
	return given
}

func (s *State) correctByTicks(stamp Stamp, seen screen.Screen, options []screen.Option) (given *Answer) {
	for _, option := range options {
		inView := s.Draft(s.presenter().InView(seen))
		given = s.correct(stamp, option.Corrects(inView.Config.Conventions)...)
		s.Plan(option.Plans...)
	}
	return given
}

func (s *State) askForPullRequest(stamp Stamp) {
	if s.Inherits() { // The file in the pull request would be the repository's own answer anyway.
		s.Correct(stamp.By, stamp.At)
	}
	s.WantsPullRequest, s.MayReopenPullRequest = true, true
	if s.PullRequest == nil {
		s.PullRequest = &PullRequest{}
	}
	s.showNotice("")
}

func (s *State) refuse(at answer.Moment, why screen.Notice) {
	if !at.Before(s.Moved) {
		s.showNotice(why)
	}
}

// showNotice shows the current screen again under a notice.
func (s *State) showNotice(n screen.Notice) {
	if again := s.showing(); s.Started() {
		again.Notice = n
		s.show(again)
	}
}
