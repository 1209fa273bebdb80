package screen

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/branchwise/branchwise/internal/dialogue/answer"
	"github.com/branchwise/branchwise/internal/dialogue/immutable"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// A follow-up is a question about the stored answer that facts do not decide. Each is asked on a screen
// of its own after an answer, and stays on the summary until somebody ticks it.

func (c Screen) isFollowUp() bool {
	return c.is(Earlier, CloseCall, Review) || c.asksForMissingBranch()
}

// asksForMissingBranch tells the question that follows an answer from the correction of a rule.
func (c Screen) asksForMissingBranch() bool { return c.Step == Rule && len(c.Trail) == 0 }

func (c Screen) passing(keys ...string) Screen {
	c.Passed = slices.Concat(c.Passed, keys)
	return c
}

// WordsReview asks whether the rules hold beside new words, and nothing else.
func WordsReview() Screen { return Screen{Step: Review}.passing(vcsconfig.Keys()...) }

// followUps lists the open questions in the order in which they are asked.
func (p Presenter) followUps() (open []Screen) {
	outdated := p.Doubted(answer.MayBeOutdated)
	if len(outdated) > 0 {
		open = append(open, Screen{Step: Earlier})
	}
	// There is no question where no detection can supply the likely branches.
	if key := answer.MissingBranches(*p.Config); key != "" && !vcsconfig.Describe(key).IsList() &&
		slices.Contains(workflow.Standard, p.Config.Workflow) && len(p.Proposals) > 0 && !p.isDropped(key) {
		open = append(open, Screen{Step: Rule, Key: key})
	}
	for _, key := range p.Config.Uncertain {
		if _, isAsked := outdated.Of(key); !isAsked && !answer.IsText(key) {
			open = append(open, Screen{Step: CloseCall, Key: key})
		}
	}
	if len(p.Doubted(answer.NewWords)) > 0 && len(rulesOf(*p.Config)) > 0 {
		open = append(open, Screen{Step: Review})
	}
	return open
}

// isDropped reports whether a person has said, of the answer that stands, that it has no such rule.
func (p Presenter) isDropped(key string) bool {
	said, ok := p.Corrections.Of(key)
	return ok && len(said.Values) == 0 && !said.At.Before(p.Basis.Moment.At)
}

// NextQuestion is the first follow-up that the person has not passed over, or else the summary.
func (p Presenter) NextQuestion(from Screen) Screen {
	for _, next := range p.followUps() {
		if !slices.Contains(from.Passed, next.Key) {
			next.Proposal, next.Passed, next.TextLeftOut = p.Proposals.Latest().Number, from.Passed, from.TextLeftOut
			return next
		}
	}
	return Screen{Step: Done, TextLeftOut: from.TextLeftOut}
}

// AfterSettled reports whether a screen's question about the stored answer has been settled, and what comes next.
func (p Presenter) AfterSettled(c Screen) (next Screen, settled bool) {
	switch {
	case c.isFollowUp():
		return p.NextQuestion(c), !slices.ContainsFunc(p.followUps(), func(open Screen) bool {
			return open.Step == c.Step && (open.Key == "" || open.Key == c.Key)
		})
	case c.Step == Update && c.Override.Count > 0:
		return Screen{Step: Done}, c.Subject != answer.EditionID(*p.Config)
	}
	return Screen{Step: Done}, c.Step == Update && len(c.Changes.Pending(p.Record)) == 0
}

// stay is where a follow-up's boxes lead: the same screen, until its question is settled.
func (c Screen) stay() Screen { return c.Forward(c.Step) }

func (p Presenter) storedLine() string { return "Stored: " + p.Config.Title() + "." }

var closeCalls = map[string]string{
	vcsconfig.WorkBranchKey:     "Which branch does a pull request with an everyday feature go to?",
	vcsconfig.FixBranchKey:      "Which branch does a pull request with an everyday bug fix go to?",
	vcsconfig.BreakingBranchKey: "Which branch does a pull request with an incompatible change go to?",
	vcsconfig.HotfixBaseKey:     "Which branch does a pull request with an urgent fix to a release go to?",
	vcsconfig.BackportMethodKey: "How does a fix reach the other versions?",
}

func (p Presenter) closeCallView(c Screen) View {
	question := cmp.Or(closeCalls[c.Key], "Which is the "+labelOf(c.Key)+"?")
	v := View{
		Question: p.storedLine() + " **" + question + "**",
		Remarks: []string{"The repository does not settle this. Until you do, agents are told that the rule is " +
			"uncertain, and no pull request fails on it."},
	}
	unset := *p.Config
	_ = unset.Conventions.Put(c.Key) // it is one of our keys
	for _, value := range p.Basis.CloseCalls[c.Key] {
		option := sets("set-"+valueID(value), phrase.Echo(value), c.stay(), c.Key, value)
		switch {
		case c.Key == vcsconfig.BackportMethodKey:
			option.Label = vcsconfig.Config{Conventions: vcsconfig.Conventions{BackportMethod: value}}.Sentence(c.Key)
		case c.Key != vcsconfig.WorkBranchKey && value == unset.InForce(c.Key):
			option = sets(option.ID, option.Label, c.stay(), c.Key).hinted("like any other change")
		}
		v.Options = append(v.Options, option)
	}
	if stored := p.Config.Conventions.Get(c.Key); len(v.Options) == 0 {
		v.Options = []Option{sets("keep", "As it is stored", c.stay(), c.Key, stored...).hinted(shownValues(stored))}
	}
	v.Options = append(v.Options, leads("rule-"+c.Key, "Something else", c.aboutRule(c.Key)),
		leads("not-sure", "Not sure", p.NextQuestion(c.passing(c.Key))))
	return v
}

// rulesOf lists the sentences that have a value of their own behind them.
func rulesOf(config vcsconfig.Config) []vcsconfig.Sentence {
	return immutable.Without(config.Sentences(), func(s vcsconfig.Sentence) bool {
		return config.Type != vcsconfig.Git || len(config.Conventions.Get(s.Key)) == 0
	})
}

func (p Presenter) reviewView(c Screen) View {
	v := View{
		Question: "Your words are stored. **Do these rules still hold?**",
		Lines:    []string{"Your words: " + phrase.ShortCode(p.Config.Details, vcsconfig.MaxDetails)},
		Options:  []Option{corrects("all-hold", "They all do", c.stay(), p.kept(answer.NewWords)...).combining()},
		Remarks:  []string{"Until then, agents get both, and are told that your words come first."},
	}
	listed := *p.Config
	listed.Conventions = listed.Conventions.Or(c.Listed)
	listed.Adaptations = vcsconfig.AdaptationsFor(listed)
	c.Listed = listed.Conventions
	for _, rule := range rulesOf(listed) {
		option := sets("drop-"+rule.Key, "**Drop:** "+rule.Text, c.stay(), rule.Key).combining()
		switch {
		case len(p.Config.Conventions.Get(rule.Key)) == 0:
			option = sets("restore-"+rule.Key, "**Dropped.** Bring back: "+rule.Text, c.stay(),
				rule.Key, c.Listed.Get(rule.Key)...).combining()
		case rule.Key == vcsconfig.WorkBranchKey && p.Config.Workflow != workflow.Custom: // The workflow needs one.
			option = leads("rule-"+rule.Key, "**Change:** "+rule.Text, c.aboutRule(rule.Key))
		}
		v.Options = append(v.Options, option)
	}
	return v
}

// kept says the corrections that are in one doubt once more.
func (p Presenter) kept(doubt answer.Doubt) (corrections []answer.Correction) {
	for _, c := range p.Doubted(doubt) {
		corrections = append(corrections, c.Kept())
	}
	return corrections
}

func (p Presenter) earlierView(c Screen) View {
	v := View{
		Question: p.storedLine() + " **Does what was said of the earlier answer still hold?**",
		Remarks:  []string{"Until you choose, agents still get it."},
	}
	for _, said := range p.Doubted(answer.MayBeOutdated) {
		shown, removal := shownText(said.Key, said.Values), answer.Correction{Key: said.Key}
		name := "the " + labelOf(said.Key)
		if !answer.IsText(said.Key) {
			name = "your correction of " + name
			removal, shown = answer.TakeBack(said.Key), fmt.Sprintf("Your %s, %s, in place of %s.",
				labelOf(said.Key), shownValues(said.Values), shownValues(p.Stored().Detected().Get(said.Key)))
		}
		keep := corrects("keep-"+said.Key, "Keep "+name, c.stay(), said.Kept()).combining()
		remove := corrects("remove-"+said.Key, "Remove "+name, c.stay(), removal).combining()
		remove.Opposite = keep.ID
		v.Lines, v.Options = append(v.Lines, shown), append(v.Options, keep, remove)
	}
	return v
}

// leftOutRules offers the detected rules that are not stored beside the team's words, and that nobody dropped.
// A custom workflow starts without any, and an earlier release left out those that the words seemed to mention.
func (p Presenter) leftOutRules() (options []Option) {
	if p.Config.Details == "" || p.Inherits() {
		return nil
	}
	whole, detected := *p.Config, p.Stored().Detected()
	if whole.Workflow == workflow.Custom {
		detected = p.Basis.Reading.Conventions
	}
	whole.Conventions = answer.Corrected(p.Basis.Uncorrected.Or(detected), p.Corrections)
	whole.Adaptations = vcsconfig.AdaptationsFor(whole)
	for _, rule := range rulesOf(whole) {
		if _, said := p.Corrections.Of(rule.Key); said || len(p.Config.Conventions.Get(rule.Key)) > 0 {
			continue
		}
		added := append(p.kept(answer.NewWords),
			answer.Correction{Key: rule.Key, Values: whole.Conventions.Get(rule.Key)})
		for _, key := range answer.Dependents[rule.Key] {
			if values := whole.Conventions.Get(key); len(values) > 0 && whole.Sentence(key) == "" {
				added = append(added, answer.Correction{Key: key, Values: values})
			}
		}
		options = append(options,
			corrects("keep-"+rule.Key, "**Add:** "+rule.Text, Screen{Step: Done}, added...).combining())
	}
	return options
}
