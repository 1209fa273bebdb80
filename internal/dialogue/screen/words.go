package screen

import (
	"slices"

	"github.com/branchwise/branchwise/internal/dialogue/answer"
	"github.com/branchwise/branchwise/internal/dialogue/command"
	"github.com/branchwise/branchwise/internal/dialogue/immutable"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// descriptionView asks for a description, which the command stores.
func descriptionView(question, advice string, stores command.Command, example string) View {
	stores.Verb = command.Choose
	return View{
		Question: "**" + question + "**",
		Lines:    []string{advice + " Agents get your words as written."},
		Prompt:   &Prompt{Command: stores, Example: example},
	}
}

func (p Presenter) exceptionsView(c Screen) View {
	w := p.seenOn(c).Result.Best()
	return descriptionView("How does your way differ from "+w.Title()+"?", "You are then asked which rules still hold.",
		command.Command{Workflow: w}, "Each package under libs/ is tagged and released on its own.")
}

func (Presenter) describeView(Screen) View {
	return descriptionView("Describe your workflow in a sentence or two.",
		"Say where new work starts, where it is merged, and how it is released.",
		command.Command{Workflow: workflow.Custom},
		"Changes go to next. Each Friday we merge it into stable and tag it.")
}

func (Presenter) describeSystemView(Screen) View {
	return descriptionView("Describe your set-up in a sentence or two.",
		"Say where the files are kept and how a change gets there.", command.Command{System: vcsconfig.CustomSystem},
		"Files live on a shared drive, with a dated folder for each release.")
}

// clarifyView keeps the words of a command that may not be an answer, and asks what they meant.
func (p Presenter) clarifyView(c Screen) View {
	typed := *c.Unclear
	v := View{
		Question: "**What should be stored for this?** It has not been taken as an answer.",
		Lines:    []string{phrase.Code(typed.Text)},
	}
	withWords := func(id string, offer answer.Offer) {
		v.Options = append(v.Options, stores(id, "We use "+offer.Config.Title()+", with these words", offer))
	}
	if typed.System != "" {
		withWords("system-"+string(typed.System), p.OfferFor(c, typed))
	}
	// The words may be about the workflow that they name, or exceptions to the one at hand.
	atHand := immutable.Except(immutable.Except(p.workflowsInUse(c), c.Rejected...), typed.Workflow)
	for _, w := range immutable.Except(slices.Concat([]workflow.Name{typed.Workflow}, atHand), "", workflow.Custom) {
		withWords("workflow-"+string(w), p.choice(c, w, vcsconfig.UserSelected).WithWords(typed.Text))
	}
	own := p.choice(c, workflow.Custom, vcsconfig.UserSelected).WithWords(typed.Text)
	v.Options = append(v.Options, stores("own-words", "A workflow of our own, in these words", own),
		leads("other", "Leave these words out", c.Forward(Menu)).hinted("pick from a list"))
	return v
}
