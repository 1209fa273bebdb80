package screen

import (
	"fmt"
	"math"
	"slices"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/dialogue/answer"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// proposed is the answer that a detection offers.
func (p Presenter) proposed(c Screen) answer.Offer {
	return p.choice(c, p.seenOn(c).Result.Best(), vcsconfig.AutoDetected)
}

func (p Presenter) proposalView(c Screen) View {
	r, offered := p.seenOn(c).Result, p.proposed(c)
	if !sameBranches(p.Draft(offered).Config.Conventions, r.Conventions) { // It was measured on other rules.
		r.Fit = detect.Fit{}
	}
	v := View{
		Question: proposalQuestion(r), Detection: r, Unsure: r.Confidence < detect.Confident,
		Options: []Option{
			stores("confirm", "Yes, that's right", offered),
			leads("other", "No, we use something else", c.Forward(Menu).rejecting(r.Best())),
			correctOneRule(c),
			leads("changed", "We changed our approach recently", c.Forward(Migration)),
			leads("complex", "It's more complicated than that", c.Forward(Complex)),
			notSure(c),
		},
	}
	p.addDraft(&v, offered)
	v.addCautions(r)
	return v
}

// proposalQuestion leads with how well the rules fit, since a sure name says little about them.
func proposalQuestion(r detect.Result) string {
	name := "This repository looks like " + looksLike(r.Best())
	if r.Partial {
		name = "This repository may use " + r.Best().Title() + ", but some of its history is missing"
	} else if r.Confidence < detect.Confident {
		name = "This repository may use " + r.Best().Title() + ", but its history is mixed"
	}
	if fit := r.Fit; fit.Total > 0 {
		return fmt.Sprintf("**The rules below fit %d of your last %s.** %s. Is that right?",
			fit.Count, phrase.Counted(fit.Total, "pull request"), name)
	}
	// Rounding down keeps a confidence from showing in a higher band than its own.
	return fmt.Sprintf("**%s** (%.0f%% confident). Is that right?", name, math.Floor(r.Confidence*100+1e-9))
}

// addCautions adds what a maintainer should know before trusting a detection.
func (v *View) addCautions(r detect.Result) {
	if m := r.Migration; m != nil {
		v.Remarks = append(v.Remarks, fmt.Sprintf("It seems to have moved from %s to %s lately. "+
			"If so, choose “We changed our approach recently”.", m.From.Title(), m.To.Title()))
	}
	v.addWarnings(r)
	if r.Complex {
		v.Remarks = append(v.Remarks,
			"If its parts follow different patterns, choose “It's more complicated than that”.")
	}
}

// addWarnings keeps a detection's warnings in view only where they could change the answer.
func (v *View) addWarnings(r detect.Result) {
	if r.Fork || r.Imported || r.Partial || r.FilesMissed || r.Complex {
		v.Remarks = append(v.Remarks, r.Warnings...)
	} else {
		v.Notes = r.Warnings
	}
}

func notSure(c Screen) Option {
	return leads("not-sure", "Not sure", c.Forward(Team)).hinted("answer four quick questions")
}

func describeOption(c Screen) Option {
	return leads("workflow-custom", "None of these", c.Forward(Describe)).hinted("describe yours in your own words")
}

func (p Presenter) menuView(c Screen) View {
	v := View{Question: "**Which workflow does this repository use?**"}
	for _, w := range workflow.Standard {
		offer := p.choice(c, w, vcsconfig.UserSelected)
		v.Options = append(v.Options, stores("workflow-"+string(w), boldTitle(w), offer).hinted(w.Describe().Suits))
	}
	v.Options = append(v.Options, notSure(c), describeOption(c))
	if len(c.Trail) > 0 {
		v.Lines = []string{"Choosing a workflow stores it at once. " +
			"Its rules are worked out for this repository, and you can then correct each."}
		return v
	}
	seen := p.seenOn(c)
	r := seen.Result
	if r.Migration != nil {
		v.Options = append(v.Options, leads("changed", "We changed our approach recently", c.Forward(Migration)))
	}
	v.Options = append(v.Options, leads("complex", "It's more complicated than that", c.Forward(Complex)))
	if !seen.Exists() || seen.Workflow() != "" {
		return v
	}
	v.addCautions(r)
	const tooShort = "It has too few commits for Branchwise to tell."
	switch {
	case r.Suggestion != "":
		v.Lines = []string{
			fmt.Sprintf("%s If you are just starting, **%s** is a good first choice.", tooShort, r.Suggestion.Title()),
		}
	case r.Fresh:
		v.Lines = []string{tooShort}
	default:
		v.Lines = []string{"Branchwise can't tell from its history."}
		v.Detection.Evidence = slices.Concat(r.Evidence, r.Doubts)
	}
	return v
}

func (p Presenter) complexView(c Screen) View {
	v := View{
		Question: "**What makes it more complicated?**",
		Options: []Option{
			leads("both", "We are between two workflows", c.Forward(Transition)),
			leads("version-control", "The real work happens somewhere else", c.Forward(Systems)).
				hinted("another server, another system, or no version control"),
			leads("workflow-custom", "Something else", c.Forward(Describe)).hinted("describe it in your own words"),
		},
	}
	if w := p.seenOn(c).Workflow(); w != "" {
		exceptions := leads("exceptions", "It's "+w.Title()+", with exceptions", c.Forward(Exceptions))
		v.Options = slices.Insert(v.Options, 0, exceptions.hinted("some parts or releases have their own rules"))
	}
	return v
}
