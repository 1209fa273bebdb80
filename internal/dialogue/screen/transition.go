package screen

import (
	"fmt"
	"slices"

	"github.com/branchwise/branchwise/internal/dialogue/immutable"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

func (p Presenter) migrationView(c Screen) View {
	v, seen := View{Question: "**Which way of working should be stored?**"}, p.seenOn(c)
	neither := leads("neither", "Neither", c.Forward(Describe)).hinted("explain in your own words")
	if m := seen.Result.Migration; m != nil {
		newWay, oldWay := p.choice(c, m.To, vcsconfig.Hybrid), p.choice(c, m.From, vcsconfig.Hybrid)
		v.Lines = []string{
			fmt.Sprintf("**Before**, it looked like %s. %s", looksLike(m.From), sentence(m.Before)),
			fmt.Sprintf("**Lately**, it looks like %s. %s", looksLike(m.To), sentence(m.Lately)),
		}
		v.Options = []Option{
			stores("new-way", "The new way", newWay).hinted(m.To.Title()),
			stores("old-way", "The old way", oldWay).hinted(m.From.Title() + "; lately was an exception"),
			stores("both", "Both", newWay.WithNote(vcsconfig.TransitionNote(m.From, m.To))).
				hinted("we are in transition, and new work goes the new way"),
			neither,
		}
		return v
	}
	v.Options = []Option{leads("new-way", "The new way", c.Forward(Menu)).hinted("pick it from a list")}
	if w := seen.Workflow(); w != "" {
		v.Lines = []string{fmt.Sprintf("The history shows no clear change: it looks like %s.", looksLike(w))}
		v.Options = append(v.Options,
			stores("old-way", "The way the history shows", p.choice(c, w, vcsconfig.Hybrid)).hinted(w.Title()))
	}
	v.Options = append(v.Options, leads("both", "Both", c.Forward(Transition)).hinted("we are in transition"), neither)
	return v
}

func (p Presenter) transitionView(c Screen) View {
	v := View{Question: "**Which workflow are you moving to?**"}
	for _, w := range workflow.Standard {
		next := c.Forward(TransitionFrom)
		next.Picked = string(w)
		v.Options = append(v.Options, leads("workflow-"+string(w), boldTitle(w), next).hinted(w.Describe().Suits))
	}
	v.Options = append(v.Options, describeOption(c))
	return v
}

func (p Presenter) transitionFromView(c Screen) View {
	to := workflow.Name(c.Picked)
	v := View{
		Question: "**And which are you moving from?**",
		Lines:    []string{heading(to.Title()) + " will be stored, with a note that the move is under way."},
	}
	offer, likely := p.choice(c, to, vcsconfig.UserSelected), p.workflowsInUse(c)
	for _, from := range immutable.Except(slices.Concat(likely, immutable.Except(workflow.Standard, likely...)), to) {
		v.Options = append(v.Options,
			stores("from-"+string(from), boldTitle(from), offer.WithNote(vcsconfig.TransitionNote(from, to))))
	}
	v.Options = append(v.Options,
		stores("from-other", "Something else", offer.WithNote(vcsconfig.TransitionNote("", to))))
	return v
}

// workflowsInUse lists the stored workflow and the proposed one, where they are among the five.
func (p Presenter) workflowsInUse(c Screen) (names []workflow.Name) {
	if c.Subject != "" {
		names = append(names, p.renewal(c).Config.Workflow)
	}
	return immutable.Without(slices.Compact(append(names, p.seenOn(c).Workflow())), func(w workflow.Name) bool {
		return !slices.Contains(workflow.Standard, w)
	})
}
