package dialogue

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/branchwise/branchwise/internal/dialogue/answer"
	"github.com/branchwise/branchwise/internal/dialogue/command"
	"github.com/branchwise/branchwise/internal/dialogue/immutable"
	"github.com/branchwise/branchwise/internal/dialogue/screen"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

func (s *State) commanded(stamp Stamp, typed Command, branches map[string]bool) Outcome {
	at, showing := stamp.moment(), s.showing()
	// A command answers the open question; with none, it goes by the latest detection.
	here := screen.Screen{Step: screen.Menu, Proposal: s.latest()}
	if s.Open {
		here.Proposal = cmp.Or(showing.Proposal, here.Proposal)
		here.Company, here.Hosted, here.Switched = showing.Company, showing.Hosted, showing.Switched
		here.Rejected = showing.Rejected
		if showing.Step == screen.Exceptions && typed.Below != "" { // The screen asked for a description.
			typed.Text, typed.Below = typed.Below, ""
		}
	}
	if reply := typed.Mistake(); reply != "" {
		return Outcome{Reply: reply}
	}
	switch {
	case typed.Verb == command.Redetect:
		s.WantsDetection = s.move(at) || s.WantsDetection
		return Outcome{}
	case typed.Verb == command.Set:
		return s.set(stamp, typed, branches)
	case typed.Verb == command.ShowMenu:
		here = screen.Screen{Step: screen.Menu, Proposal: s.latest(), Rejected: here.Rejected}
	case typed.Unclear:
		here.Step, here.Unclear = screen.Clarify, &typed
	case typed.Text == "" && typed.Workflow == workflow.Custom:
		here = here.Forward(screen.Describe)
	case typed.Text == "" && typed.System == vcsconfig.CustomSystem:
		here = here.Forward(screen.DescribeSystem)
	default:
		offer := s.presenter().OfferFor(here, typed)
		return Outcome{Answer: s.answered(offer, stamp.By, at, screen.Screen{TextLeftOut: typed.Below != ""})}
	}
	if s.move(at) {
		s.ask(here)
	}
	return Outcome{}
}

// set corrects one convention. It answers no question but the one about that convention.
func (s *State) set(stamp Stamp, typed Command, exists map[string]bool) Outcome {
	showing := s.showing()
	if !s.Open {
		showing = screen.Screen{Step: screen.Done}
	}
	inView := s.presenter().InView(showing)
	c, err := typed.Correction(inView.Config.Type)
	if err != nil {
		return Outcome{Reply: "Nothing was changed: " + err.Error() + "."}
	}
	toCreate := immutable.Without(typed.Branches(), func(branch string) bool { return exists[branch] })
	for _, branch := range toCreate {
		if !s.mayBePlanned(branch, c.Key, inView.Answer) {
			return Outcome{Reply: "Nothing was changed: there is no branch " + phrase.Echo(branch) +
				". Check its spelling and capitals, or push it first, then send the command again."}
		}
	}
	// Before the first answer anything may fit. After it, the stored answer or the one on offer must have room.
	if s.Config != nil && inView.Objection(c, s.Draft(inView).Config.Conventions.WorkBranch).Reason != "" {
		if o := s.Stored().Objection(c, s.Config.Conventions.WorkBranch); o.Reason != "" {
			return Outcome{Reply: fmt.Sprintf("Nothing was changed: %s, so `%s` doesn't fit. %s",
				o.Reason, c.Key, o.Advice)}
		}
	}
	s.Plan(toCreate...)
	given, next := s.correct(stamp, c), showing.AfterCorrection()
	switch {
	case c.Doubt == answer.NewWords && next.Step == screen.Done && s.Config != nil:
		s.navigate(stamp.moment(), screen.WordsReview())
	case next.Step != showing.Step:
		s.navigate(stamp.moment(), next)
	case s.Config == nil: // It waits, in view, for the answer.
		if !s.Started() {
			s.show(s.presenter().First())
		}
		s.Open = s.Open || !stamp.moment().Before(s.Moved)
	}
	return Outcome{Answer: given}
}

// mayBePlanned tells a branch that is still to be created from a slip of the keys. Branches are yet to come
// in a new repository, and under a workflow that its history shows nothing of.
func (s State) mayBePlanned(branch, key string, inView answer.Answer) bool {
	return slices.Contains(s.Planned, branch) || s.Proposals.Latest().Result.Fresh ||
		inView.Textbook && slices.Contains(answer.RoleKeys, key) ||
		key == vcsconfig.WorkBranchKey && branch == inView.BranchToCreate()
}

// AwaitsWords reports whether a plain comment would get a hint.
func (s State) AwaitsWords() bool {
	return s.Open && !s.Hinted && s.showing().AsksForWords()
}

// commented hints, once, that a description needs its command: free text is never taken from a plain comment.
func (s *State) commented() (reply string) {
	if !s.AwaitsWords() {
		return ""
	}
	s.Hinted = true
	return fmt.Sprintf("If that comment is your description, it is not stored yet. "+
		"Send it again with `%s` in front of it.", s.View().Prompt.Command.Opening())
}
