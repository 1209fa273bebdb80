package dialogue

import (
	"fmt"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

func (s State) doneView(c screen) View {
	config, source := *s.Config, ""
	if s.Answer.FromFile && s.FileAgrees() {
		source = " It comes from " + phrase.Code(vcsconfig.Path) + "."
	}
	v := View{Question: fmt.Sprintf("**Stored: %s**%s.%s", Title(config), Credit(config), source)}
	v.Sheet, v.Remarks = sheetOf(config, *s.Answer, s.Corrections), s.Notices()
	if c.TextLeftOut {
		v.Remarks = append(v.Remarks, "The text under your command was not stored. "+
			"If agents should be told it, send it again with `/workflow set details` in front of it.")
	}
	here := screen{Step: Done, Proposal: s.latest()}
	if c.Review && config.Type == vcsconfig.Git && config.Details != "" {
		s.addReview(&v, here, c.Clicked.Place)
	}
	v.Options = append(v.Options,
		Option{ID: OptionPullRequest, Label: "Open a pull request with the config file and a block for `AGENTS.md`"})
	if key := missingBranches(config); key != "" {
		label := strings.ToLower(conventionOf(key).Label)
		v.Remarks = append(v.Remarks, fmt.Sprintf("Agents are not told the %s yet. Tick “Name the %[1]s”, "+
			"or comment `/workflow set %s BRANCH`.", label, key))
		v.Options = append(v.Options, leads("rule-"+key, "Name the "+label, here.aboutRule(key)))
	}
	if wordsIn(config) != "" {
		v.Options = append(v.Options, leads("rule-"+wordsKey, "Change or remove your words", here.aboutRule(wordsKey)))
	}
	if hasRules(config) {
		v.Options = append(v.Options, leads("correct", "Correct one rule", here.forward(Rules)))
	}
	v.Options = append(v.Options, leads("change", "Change this answer", screen{Step: Known, Proposal: s.latest()}))
	return v
}

// Notices says what a person should know about the stored answer: which corrections
// it has no place for, and which branches are still to be created.
func (s State) Notices() []string {
	_, misfits := derive(*s.Answer, s.Corrections)
	notices := misfitRemarks(misfits)
	if s.Inherits() {
		notices = append(notices, "This repository's history agrees with the account's default, so nobody has to "+
			"answer. Any answer or correction given here wins over the default, for good.")
	}
	for _, branch := range s.Planned {
		if slices.Contains(s.Config.Conventions.Branches(), branch) {
			notices = append(notices, "Create "+echo(branch)+" if you haven't yet: agents are told to start there.")
		}
	}
	return notices
}

func (s State) knownView(c screen) View {
	config, _ := s.configShownOn(c)
	switched, wrong, first := c.forward(Detecting), c.forward(Menu), c.forward(s.firstStep(c.Proposal))
	hint := "look at the history again"
	if c.Proposal == 0 && !s.NoHistory {
		first = switched
	}
	if config.Type != vcsconfig.Git || s.NoHistory {
		wrong = c.forward(Systems)
	}
	if s.NoHistory {
		switched, hint = first, ""
	}
	switched.Switched = true
	v := View{
		Question: fmt.Sprintf("**Last time it was %s**%s. Still right?", Title(config), Credit(config)),
		Options: []Option{
			stores("confirm", "Yes, still right", s.renewal(c)),
			leads("changed", "No, we switched", switched).hinted(hint),
			leads("other", "No, it was wrong", wrong.rejecting(config.Workflow)).hinted("pick from a list"),
			leads("restart", "Let me choose again", first).hinted("start from the top"),
		},
	}
	if hasRules(config) {
		v.Options = append(v.Options, correctOneRule(c))
	}
	v.Sheet, v.Remarks = sheetOf(config, *s.Answer, s.Corrections), s.Notices()
	return v
}

// drifted is the answer that follows a drift. Ticking it takes back the corrections that it names as replaced.
func (s State) drifted(c screen) wholeAnswer {
	c.Switched = true
	offered := s.proposed(c)
	for key := range baseKinds {
		old, corrected := correctionOf(s.Corrections, key)
		if now := offered.Config.Conventions.Get(key); corrected && len(now) > 0 && !slices.Equal(now, old.Values) {
			offered.says = append(offered.says, correction{Key: key, TakenBack: true})
		}
	}
	return offered
}

func (s State) driftView(c screen) View {
	config, _ := s.configShownOn(c)
	now, offered := s.proposal(c.Proposal).Result, s.drifted(c)
	switched := c
	switched.Switched = true
	v := View{
		Question: "**The way this repository works seems to have changed.** Should the stored answer follow?",
		Lines: []string{
			fmt.Sprintf("**Before:** %s%s.", Gist(config), Credit(config)),
			fmt.Sprintf("**Now:** %s.", Gist(offered.Config)),
		},
		Options: []Option{
			stores("confirm", "Yes, store the new way", offered),
			stores("keep", "No, keep the stored answer", s.renewal(c)),
			leads("changed", "We are in transition", switched.forward(Transition)),
			leads("other", "Neither is right", switched.forward(Menu).rejecting(config.Workflow, now.Best())),
		},
		Remarks: []string{askedOnce},
	}
	s.addDraft(&v, offered)
	v.addGrounds(now)
	v.addWarnings(now)
	if m := now.Migration; m != nil {
		v.Lines = append(v.Lines, sentence(m.Before)+" "+sentence(m.Lately))
	}
	return v
}

const askedOnce = "The stored answer stands until you choose, and Branchwise won't bring this change up again."

func goneSentence(gone []string) string {
	return phrase.FirstCodes(gone, "and") + " no longer " + phrase.Plural(len(gone), "exists.", "exist.")
}

func (s State) updateView(c screen) View {
	offered, stored := s.updated(c), s.Config.Conventions
	kept := s.renewal(c)
	kept.proposal = s.Baseline
	switched := c.forward(Menu)
	switched.Switched = true
	if c.Override.Count > 0 {
		return s.overrideView(c, kept, switched)
	}
	v := View{
		Question: "**The repository now shows other branch rules than the stored ones.** Should they follow?",
		Options: []Option{
			stores("confirm", "Yes, store these changes", offered),
			stores("keep", "No, keep the stored answer", kept),
			leads("correct", "No, it is something else", c.forward(Rules)).hinted("correct one rule"),
			leads("changed", "We changed our whole workflow", switched).hinted("pick from a list"),
		},
		Remarks: []string{askedOnce},
	}
	for _, each := range s.pendingChanges(c) {
		v.Lines = append(v.Lines, fmt.Sprintf("%s: %s, in place of %s.",
			conventionOf(each.Key).Label, shownValues(each.Values), shownValues(stored.Get(each.Key))))
	}
	if len(s.Gone) > 0 {
		v.Question = "**" + goneSentence(s.Gone) + "** Should the stored answer follow?"
		v.Remarks = append(v.Remarks, "Until then, agents are told not to go there.")
	}
	s.addDraft(&v, offered)
	return v
}

func detectingView(c screen) View {
	return View{
		Question: "**Looking at the history again.** A fresh proposal will appear here in a moment.",
		Options:  []Option{leads("other", "Don't wait", c.forward(Menu)).hinted("pick from a list")},
	}
}
