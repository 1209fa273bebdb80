package dialogue

import (
	"slices"
	"time"

	"github.com/branchwise/branchwise/internal/dialogue/answer"
	"github.com/branchwise/branchwise/internal/dialogue/immutable"
	"github.com/branchwise/branchwise/internal/dialogue/screen"
	"github.com/branchwise/branchwise/internal/phrase"
)

const maxProblem = 300

// Apply returns the state after an event. It leaves s as it was.
func (s State) Apply(event Event) (State, Outcome) {
	stamp := event.stamp()
	stamp.At = stamp.At.UTC().Truncate(time.Second)
	if stamp.ID != "" {
		id := answer.Digest(stamp.ID)
		if slices.Contains(s.Seen, id) {
			return s, Outcome{}
		}
		s.Seen = immutable.Append(s.Seen, id, keptEvents)
	}
	s.Format = stateFormat
	var outcome Outcome
	switch e := event.(type) {
	case Detected:
		s.detected(e.Result, stamp.At)
	case DetectionFailed:
		s.detectionFailed(e.Problem)
	case Chose:
		outcome.Answer = s.chose(stamp, e.Screen, e.Options)
	case Commanded:
		outcome = s.commanded(stamp, e.Command, e.Branches)
		if s.Config != nil && !s.Started() && !s.WantsDetection {
			s.show(screen.Screen{Step: screen.Done}) // the result needs an issue to go in
		}
	case Commented:
		outcome.Reply = s.commented()
	case FileRead:
		outcome.Answer = s.fileRead(stamp, e)
	case DefaultOffered:
		s.defaultOffered(e.Default)
	case Recovered:
		outcome.Answer = s.recovered(e.Config, e.Open)
	case BranchesChecked:
		s.branchesChecked(e.Missing)
	case Overridden:
		s.overridden(e.Override)
	case Closed:
		if s.Started() && s.move(stamp.moment()) {
			s.Open = false
		}
	case Reopened:
		s.reopened(stamp.moment())
	case Published:
		s.WantsPullRequest, s.MayReopenPullRequest = false, false
		s.PullRequest = &PullRequest{URL: e.URL, Problem: phrase.OneLine(e.Problem, maxProblem)}
	case FoundNoHistory:
		s.NoHistory, s.Hint = true, e.Hint
	}
	s.settle()
	return s, outcome
}

// move reports whether an action is recent enough to decide what shows, and notes it if so.
func (s *State) move(at answer.Moment) bool {
	if at.Before(s.Moved) {
		return false
	}
	// What follows a /redetect overtakes it, unless it came with the same comment.
	if at.At.After(s.Moved.At) || at.Turn != 0 {
		s.WantsDetection = false
	}
	s.Moved = at
	return true
}

// navigate follows a tick to another screen. An issue closed without an answer stays closed.
func (s *State) navigate(at answer.Moment, next screen.Screen) {
	if !s.move(at) {
		return
	}
	if s.Config != nil {
		s.Open = next.Step != screen.Done
	}
	s.WantsDetection = next.Step == screen.Detecting
	s.show(next)
}

func (s *State) reopened(at answer.Moment) {
	if at.Before(s.Moved) {
		return
	}
	switch s.Moved = at; {
	case s.Open:
	case s.Config != nil:
		s.ask(screen.Screen{Step: screen.Known, Proposal: s.latest()})
	default:
		s.ask(s.presenter().First())
	}
}

// ask opens the issue on a screen.
func (s *State) ask(next screen.Screen) {
	s.Open = true
	s.show(next)
}

// show starts a new turn on the given screen, unless it is showing already.
func (s *State) show(next screen.Screen) {
	next.Turn, next.Checksum, next.Subject = 0, "", ""
	if s.Config != nil {
		next.Subject = answer.EditionID(*s.Config)
	}
	if next.Checksum = answer.Digest(next, s.Proposals.Numbered(next.Proposal)); next.Checksum != s.showing().Checksum {
		next.Turn = s.showing().Turn + 1
		s.Screens = immutable.Append(s.Screens, next, keptScreens)
	}
}

// settle restores what holds between events: no question shows that has been answered in some other way,
// an answered, closed issue shows the summary, and the screen speaks of the config that stands now.
func (s *State) settle() {
	if s.Open && s.Config != nil {
		if next, settled := s.presenter().AfterSettled(s.showing()); settled {
			s.Open = next.Step != screen.Done
			s.show(next)
		}
	}
	switch showing := s.showing(); {
	case !s.Started():
	case s.Config != nil && !s.Open && showing.Step != screen.Done:
		s.show(screen.Screen{Step: screen.Done})
	case s.Config != nil && showing.Subject != answer.EditionID(*s.Config):
		showing.Notice = ""
		s.show(showing)
	case showing.Step == screen.Detecting && !s.WantsDetection:
		s.show(s.presenter().First())
	}
	s.forgetProposals()
}

// forgetProposals drops all but the latest, the baseline and the last few shown.
func (s *State) forgetProposals() {
	var shown []int
	for _, c := range slices.Backward(s.Screens) {
		if c.Proposal != 0 && len(shown) < keptProposals && !slices.Contains(shown, c.Proposal) {
			shown = append(shown, c.Proposal)
		}
	}
	kept := slices.Concat(shown, []int{s.latest(), s.Baseline})
	isUnused := func(p answer.Proposal) bool { return !slices.Contains(kept, p.Number) }
	s.Proposals = immutable.Without(s.Proposals, isUnused)
}
