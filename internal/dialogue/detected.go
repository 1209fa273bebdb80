package dialogue

import (
	"slices"
	"time"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/dialogue/answer"
	"github.com/branchwise/branchwise/internal/dialogue/drift"
	"github.com/branchwise/branchwise/internal/dialogue/immutable"
	"github.com/branchwise/branchwise/internal/dialogue/screen"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

func (s *State) detected(result detect.Result, at time.Time) {
	now := answer.Proposal{Number: s.latest() + 1, At: at, Result: result}
	s.Proposals = slices.Concat(s.Proposals, answer.Proposals{now})
	if s.Config != nil && s.Baseline == 0 {
		s.Baseline = now.Number
	}
	switch showing := s.showing(); {
	case s.WantsDetection, s.Config == nil && !s.Started():
		first := s.presenter().First()
		first.Switched = s.Open && showing.Step == screen.Detecting && showing.Switched
		s.WantsDetection = false
		s.ask(first)
	case s.Open && showing.Step == screen.Drift:
		s.Open = !drift.Agrees(*s.Config, now)
	case s.Open:
		s.refreshProposal(now)
	case s.HasOwnAnswer():
		s.watchDrift(now)
	}
}

// detectionFailed tells a person who is waiting for a detection. The menu needs none.
func (s *State) detectionFailed(problem string) {
	if s.WantsDetection {
		s.WantsDetection = false
		s.ask(screen.Screen{
			Step: screen.Menu, Proposal: s.latest(),
			Notice: screen.UnreadHistory, Problem: phrase.OneLine(problem, maxProblem),
		})
	}
}

// refreshProposal replaces a first screen that has become wrong, unless a person has moved on from it.
func (s *State) refreshProposal(now answer.Proposal) {
	showing := s.showing()
	shown := s.Proposals.Numbered(showing.Proposal)
	lacksFiles := now.Result.FilesMissed && len(shown.Result.Sources) > 0
	if s.presenter().IsFirst(showing) && (!shown.Exists() || proposalID(shown) != proposalID(now) && !lacksFiles) {
		s.show(s.presenter().First())
	}
}

// proposalID identifies what a detection proposes, without the counts that change with every push.
func proposalID(p answer.Proposal) string {
	r := p.Result
	if p.Workflow() == "" {
		return answer.Digest(r.Fresh, r.Suggestion)
	}
	return answer.Digest(r.Best(), r.Confidence >= detect.Confident, r.Conventions, r.Questions,
		r.Migration != nil, len(r.Findings))
}

// watchDrift reopens the issue, once, when history has left the confirmed answer.
func (s *State) watchDrift(now answer.Proposal) {
	baseline := s.Proposals.Numbered(s.Baseline)
	if drift.ReplacesBaseline(baseline, now, *s.Config) {
		s.Baseline = now.Number
	}
	found := drift.Compare(baseline, now, s.Record, s.Raised)
	if s.Raised = found.Raised; len(found.NewLines) > 0 {
		s.JoinVersionLines(found.NewLines)
		s.Given = immutable.Append(s.Given, answer.EditionID(*s.Config), keptEditions)
	}
	if found.Workflow {
		s.askAboutWorkflow()
	} else if len(found.Changes) > 0 {
		s.askAboutChanges(found.Changes)
	}
}

func (s *State) askAboutWorkflow() {
	s.Baseline = s.latest()
	s.ask(screen.Screen{Step: screen.Drift, Proposal: s.latest()})
}

func (s *State) askAboutChanges(changes drift.Changes) {
	s.ask(screen.Screen{Step: screen.Update, Proposal: s.latest(), Changes: changes})
}

// branchesChecked notes which confirmed branches are gone, and asks about each once.
func (s *State) branchesChecked(missing []string) {
	if s.Config == nil || s.Config.Type != vcsconfig.Git {
		return
	}
	exists := func(branch string) bool { return !slices.Contains(missing, branch) }
	for _, branch := range immutable.Except(s.Gone, missing...) { // If it goes again, that is news.
		s.Raised.Forget("gone", branch)
	}
	s.Planned = immutable.Without(s.Planned, exists)
	s.Gone = immutable.Except(immutable.Without(s.Config.Conventions.Branches(), exists), s.Planned...)
	showing, latest, isNews := s.showing(), s.Proposals.Latest(), false
	if s.Inherits() || s.Open && showing.Step != screen.Update && showing.Step != screen.Drift {
		return // Someone who is part of the way through sees a remark, and is asked later if need be.
	}
	for _, branch := range s.Gone {
		isNews = s.Raised.Add("gone", branch) || isNews
	}
	switch {
	case !isNews, s.Open && showing.Step == screen.Drift:
	case s.Open:
		s.askAboutChanges(drift.Successors(s.Record, latest).With(showing.Changes...))
	case s.IsGone(s.Config.Base()) && s.Config.Workflow.Promotes() && latest.Workflow() != "" &&
		!latest.Workflow().Promotes(): // The workflow went with its work branch.
		s.Raised.AddReading(latest)
		s.askAboutWorkflow()
	default:
		s.askAboutChanges(drift.Successors(s.Record, latest))
	}
}

// overridden asks about a rule once. Someone who is part of the way through is asked at the next override.
func (s *State) overridden(o Override) {
	if s.Config != nil && !s.Open && s.Raised.Add("overridden", o.Base, o.RightBase) {
		s.ask(screen.Screen{Step: screen.Update, Proposal: s.latest(), Override: o})
	}
}
