package screen

import (
	"fmt"

	"github.com/branchwise/branchwise/internal/dialogue/answer"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

const askedOnce = "The stored answer stands until you choose, and Branchwise won't bring this change up again."

// keeps is the option that leaves the stored answer as it is, and asks no question that was left open before.
func keeps(label string, renewal answer.Offer) Option {
	option := stores("keep", label, renewal)
	option.Next = option.Next.passing(vcsconfig.Keys()...)
	return option
}

func (p Presenter) driftView(c Screen) View {
	now, kept, offered := p.seenOn(c), p.renewal(c), p.proposed(c.switching())
	kept.Proposal, kept.Judges = now, true
	for _, key := range vcsconfig.BaseKeys { // "Yes" takes back the corrected bases that the screen shows as replaced.
		if _, corrected := p.Corrections.Of(key); corrected && len(offered.Uncorrected.Get(key)) > 0 {
			offered = offered.Saying(answer.TakeBack(key))
		}
	}
	v := View{
		Question: "**The way this repository works seems to have changed.** Should the stored answer follow?",
		Lines: []string{
			fmt.Sprintf("**Before:** %s%s.", kept.Config.Gist(), kept.Config.Credit()),
			fmt.Sprintf("**Now:** %s.", offered.Config.Gist()),
		},
		Options: []Option{
			stores("confirm", "Yes, store the new way", offered),
			keeps("No, keep the stored answer", kept),
			leads("changed", "We are in transition", c.switching().Forward(Transition)),
			leads("other", "Neither is right", c.switching().Forward(Menu).
				rejecting(kept.Config.Workflow, now.Result.Best())),
		},
		Remarks: []string{askedOnce}, Detection: now.Result,
	}
	p.addDraft(&v, offered)
	v.addWarnings(now.Result)
	if m := now.Result.Migration; m != nil {
		v.Lines = append(v.Lines, sentence(m.Before)+" "+sentence(m.Lately))
	}
	return v
}

func goneSentence(gone []string) string {
	return phrase.FirstCodes(gone, "and") + " no longer " + phrase.Plural(len(gone), "exists.", "exist.")
}

func (p Presenter) updateView(c Screen) View {
	switched := leads("changed", "We changed our whole workflow", c.switching().Forward(Menu)).
		hinted("pick from a list")
	if c.Override.Count > 0 {
		return p.overrideView(c, switched)
	}
	offered := c.Changes.Offer(p.Record, p.seenOn(c))
	v := View{
		Question: "**The repository now shows other branch rules than the stored ones.** Should they follow?",
		Options: []Option{
			stores("confirm", "Yes, store these changes", offered),
			keeps("No, keep the stored answer", p.renewal(c)),
			leads("correct", "No, it is something else", c.Forward(Rules)).hinted("correct one rule"),
			switched,
		},
		Remarks: []string{askedOnce},
	}
	for _, each := range c.Changes.Pending(p.Record) {
		v.Lines = append(v.Lines, fmt.Sprintf("%s: %s, in place of %s.", heading(labelOf(each.Key)),
			shownValues(each.Values), shownValues(p.Config.Conventions.Get(each.Key))))
	}
	if len(p.Gone) > 0 {
		v.Question = "**" + goneSentence(p.Gone) + "** Should the stored answer follow?"
		v.Remarks = append(v.Remarks, "Until then, agents are told not to go there.")
	}
	p.addDraft(&v, offered)
	return v
}

// overrideView proposes no new value: overrides show that a rule is doubtful, and not which one is right.
func (p Presenter) overrideView(c Screen, switched Option) View {
	o, fault := c.Override, "though the guard failed them"
	if o.RightBase != "" {
		fault = "though the stored rules send them to " + phrase.Echo(o.RightBase)
	}
	return View{
		Question: fmt.Sprintf("**Maintainers have let %d pull requests into %s, %s.** Are the rules still right?",
			o.Count, phrase.Echo(o.Base), fault),
		Options: []Option{
			keeps("Yes, those were exceptions", p.renewal(c)),
			leads("correct", "No, one of them is wrong", c.Forward(Rules)).hinted("correct one rule"),
			switched,
		},
		Remarks: []string{askedOnce, "To stop the checks, comment `/workflow set guard off`."},
	}
}
