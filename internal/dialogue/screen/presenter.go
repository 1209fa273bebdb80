package screen

import (
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/dialogue/answer"
	"github.com/branchwise/branchwise/internal/dialogue/command"
	"github.com/branchwise/branchwise/internal/dialogue/immutable"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// Presenter holds all that screens are made from.
type Presenter struct {
	answer.Record
	Proposals   answer.Proposals
	NoHistory   bool             // the dialogue is about a folder without Git
	Hint        vcsconfig.System // the system whose checkout that folder seems to be
	ForeignFile bool             // the repository's vcs-config.yml was written for another
	FileAgrees  bool             // it says what the stored answer says
}

var views = map[Step]func(Presenter, Screen) View{
	Proposal: Presenter.proposalView, Menu: Presenter.menuView, Complex: Presenter.complexView,
	Team: Presenter.questionView, Releases: Presenter.questionView, Tests: Presenter.questionView,
	Versions: Presenter.questionView, Recommendation: Presenter.recommendationView,
	Migration: Presenter.migrationView, Transition: Presenter.transitionView,
	TransitionFrom: Presenter.transitionFromView,
	Checkout:       Presenter.checkoutView, Systems: Presenter.systemsView, OtherSystem: Presenter.otherSystemView,
	Prototype:  Presenter.prototypeView,
	Exceptions: Presenter.exceptionsView, Describe: Presenter.describeView,
	DescribeSystem: Presenter.describeSystemView, Clarify: Presenter.clarifyView,
	Done: Presenter.doneView, Known: Presenter.knownView, Detecting: Presenter.detectingView,
	Drift: Presenter.driftView, Update: Presenter.updateView,
	Rules: Presenter.rulesView, MoreRules: Presenter.rulesView, Rule: Presenter.ruleView,
	Position:  Presenter.positionView,
	CloseCall: Presenter.closeCallView, Review: Presenter.reviewView, Earlier: Presenter.earlierView,
}

// View shows a screen.
func (p Presenter) View(c Screen) View {
	v := views[c.Step](p, c)
	v.Screen, v.Step, v.Notice = c.Token(), c.Step, notices[c.Notice]
	if c.Notice == UnreadHistory {
		v.Notice += " " + phrase.Code(c.Problem)
	}
	if p.Config == nil && p.IsFirst(c) {
		v.Introduction = "Branchwise is asking so that coding agents and contributors use the right branches: " +
			"one tick gives them your rules."
	}
	v.Options = append(v.Options, p.waysBack(c)...)
	v.Remarks = slices.Concat(p.standingRemarks(c), v.Remarks)
	return v
}

// First is the first screen for the latest detection.
func (p Presenter) First() Screen {
	latest := p.Proposals.Latest()
	return Screen{Step: p.firstStep(latest), Proposal: latest.Number}
}

// IsFirst reports whether a screen is where the dialogue about its detection starts.
func (p Presenter) IsFirst(c Screen) bool {
	return len(c.Trail) == 0 && c.Step == p.firstStep(p.seenOn(c))
}

func (p Presenter) firstStep(seen answer.Proposal) Step {
	switch {
	case p.Hint != "":
		return Checkout
	case p.NoHistory:
		return Systems
	case seen.Workflow() != "":
		return Proposal
	}
	return Menu
}

// CanShowAgain reports whether all that an earlier screen showed is still known.
func (p Presenter) CanShowAgain(c Screen) bool {
	switch {
	case c.Proposal != 0 && !p.seenOn(c).Exists():
		return false
	case p.Config == nil: // An inherited answer can go away.
		return c.Subject == ""
	case c.is(Known, Drift):
		_, remembered := p.Renewal(c.Subject)
		return remembered
	case c.is(Review, Earlier), c.Step == Rule && c.Key == answer.WordsKey:
		// Its boxes must not touch words, or a workflow's rules, that came after it.
		shown := p.renewal(c).Config
		return shown.Workflow == p.Config.Workflow && (shown.Details == p.Config.Details || p.Config.Details == "")
	}
	return c.Step != Update || c.Subject == answer.EditionID(*p.Config)
}

func (p Presenter) seenOn(c Screen) answer.Proposal { return p.Proposals.Numbered(c.Proposal) }

// renewal is the answer that the config which a screen showed is still right.
func (p Presenter) renewal(c Screen) answer.Offer {
	offer, _ := p.Renewal(c.Subject)
	return offer
}

// choice is the answer that names a workflow, with all that the person said on the way to the screen.
func (p Presenter) choice(c Screen, w workflow.Name, method vcsconfig.Method) answer.Offer {
	offer := answer.ForWorkflow(w, method, p.seenOn(c))
	if c.Company {
		offer = offer.Saying(answer.Correction{Key: answer.ServerKey, Values: []string{vcsconfig.CompanyServerNote}})
	} else if c.Hosted {
		offer = offer.Saying(answer.Correction{Key: answer.ServerKey})
	}
	for _, said := range p.Corrections {
		// A new detection replaces the branches that an outdated file names.
		if c.Switched && said.InferredUnder != "" && answer.IsBranchRule(said.Key) {
			offer = offer.Saying(answer.TakeBack(said.Key))
		}
	}
	// Naming a file's workflow again adds nothing to the file's branches.
	if method == vcsconfig.UserSelected && !c.Switched && p.Basis.FromFile && p.Config.Workflow == w &&
		p.Config.Base() != "" {
		offer.Uncorrected, offer.CloseCalls, offer.Textbook = p.Basis.Uncorrected, p.Basis.CloseCalls, false
	}
	return offer
}

// OfferFor is the answer that a command gives on a screen.
func (p Presenter) OfferFor(c Screen, typed command.Command) answer.Offer {
	if typed.System != "" {
		return answer.ForSystem(typed.System, p.seenOn(c)).WithWords(typed.Text)
	}
	return p.choice(c, typed.Workflow, vcsconfig.UserSelected).WithWords(typed.Text)
}

func (p Presenter) waysBack(c Screen) []Option {
	switch {
	case len(c.Trail) > 0:
		if c.Trail[len(c.Trail)-1] == Recommendation && c.Step == Menu {
			c.Rejected = immutable.Except(c.Rejected, c.Declined...)
		}
		return []Option{leads(OptionBack, "Go back", c.Forward(c.Trail[len(c.Trail)-1]))}
	case c.asksForMissingBranch():
		return []Option{leads(OptionBack, "Leave that open for now", p.NextQuestion(c.passing(c.Key)))}
	case c.is(Done, Drift, Known, Update), c.isFollowUp():
	case p.Config != nil:
		return []Option{leads(OptionBack, "Leave the stored answer as it is", Screen{Step: Done})}
	case c.is(Menu, Clarify) && p.firstStep(p.seenOn(c)) == Proposal:
		return []Option{leads(OptionBack, "Go back to the proposal", Screen{Step: Proposal, Proposal: c.Proposal})}
	}
	return nil
}

// standingRemarks tells of what was said earlier and still counts, and of what has happened to it since.
func (p Presenter) standingRemarks(c Screen) (remarks []string) {
	if p.ForeignFile {
		remarks = append(remarks, "`"+vcsconfig.Path+"` seems to come from another repository, so it is not used.")
	}
	if len(p.Gone) > 0 && c.Step != Update {
		remarks = append(remarks, goneSentence(p.Gone)+" Agents are told not to go there.")
	}
	if p.Config != nil && !c.is(Done, Known, Drift, Update) && !c.is(ruleSteps...) && !c.isFollowUp() {
		remarks = append(remarks, "The stored answer, "+p.Config.Title()+", stands until you give a new one.")
	}
	var said []string
	for _, each := range p.Corrections {
		switch {
		case !each.IsStated() || answer.IsText(each.Key) && len(each.Values) == 0 || each.Key == answer.NoteKey:
		case each.Key == answer.WordsKey && (c.AsksForWords() || c.Step == Clarify): // They are whole, to be copied.
			remarks = append(remarks, "New words replace your earlier ones: "+phrase.Code(each.Values[0]))
		default:
			said = append(said, shownCorrection(each))
		}
	}
	// These screens store an answer with one tick, and show no sheet of it.
	if len(said) > 0 && c.is(Menu, Migration, TransitionFrom, Clarify) {
		remarks = append(remarks, "What you said before is not lost: "+strings.Join(said, ", ")+".")
	}
	return remarks
}
