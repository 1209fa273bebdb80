package screen

import (
	"fmt"
	"slices"

	"github.com/branchwise/branchwise/internal/dialogue/answer"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

func (p Presenter) doneView(c Screen) View {
	config, source := *p.Config, ""
	if p.Basis.FromFile && p.FileAgrees {
		source = " It comes from " + phrase.Code(vcsconfig.Path) + "."
	}
	v := View{Question: fmt.Sprintf("**Stored: %s**%s.%s", config.Title(), config.Credit(), source)}
	v.Sheet, v.Remarks = sheetOf(p.Record), p.Notices()
	if c.TextLeftOut {
		v.Remarks = append(v.Remarks, "The text under your command was not stored. "+
			"If agents should be told it, send it again with `/workflow set details` in front of it.")
	}
	if v.Options = p.leftOutRules(); len(v.Options) > 0 {
		v.Lines = []string{"Agents are not told these detected rules. Tick any that holds beside your words."}
	}
	here := Screen{Step: Done, Proposal: p.Proposals.Latest().Number}
	for _, open := range p.followUps() {
		open.Proposal = here.Proposal
		switch open.Step {
		case Earlier:
			v.Options = append(v.Options, leads("earlier", "Keep or remove what was said of the earlier answer", open))
		case CloseCall:
			v.Options = append(v.Options, leads("settle-"+open.Key, "Settle the "+labelOf(open.Key), open))
		case Review:
			v.Options = append(v.Options, leads("review", "Say whether the rules still hold beside your words", open))
		}
	}
	v.Options = append(v.Options,
		Option{ID: OptionPullRequest, Label: "Open a pull request with the config file and a block for `AGENTS.md`"})
	if key := answer.MissingBranches(config); key != "" {
		v.Remarks = append(v.Remarks, fmt.Sprintf("Agents are not told the %s yet. Tick “Name the %[1]s”, "+
			"or comment `/workflow set %s BRANCH`.", labelOf(key), key))
		v.Options = append(v.Options, leads("rule-"+key, "Name the "+labelOf(key), here.aboutRule(key)))
	}
	if config.Details != "" {
		v.Options = append(v.Options,
			leads("rule-"+answer.WordsKey, "Change or remove your words", here.aboutRule(answer.WordsKey)))
	}
	if hasRules(config) {
		v.Options = append(v.Options, leads("correct", "Correct one rule", here.Forward(Rules)))
	}
	v.Options = append(v.Options, leads("change", "Change this answer", Screen{Step: Known, Proposal: here.Proposal}))
	return v
}

// Notices says what a person should know about the stored answer: which corrections it has
// no place for, which it may have outdated, and which branches are still to be created.
func (p Presenter) Notices() []string {
	notices := setAsideRemarks(p.Record)
	for _, said := range p.Doubted(answer.MayBeOutdated) {
		notices = append(notices, shownCorrection(said)+" was said of an earlier answer, "+
			"and stays until somebody keeps or removes it.")
	}
	if p.Inherits() {
		notices = append(notices, "This repository's history agrees with the account's default, so nobody has to "+
			"answer. Any answer or correction given here wins over the default, for good.")
	}
	for _, branch := range p.Planned {
		if slices.Contains(p.Config.Conventions.Branches(), branch) {
			notices = append(notices, "Create "+phrase.Echo(branch)+" if you haven't yet: agents are told of it.")
		}
	}
	return notices
}

func (p Presenter) knownView(c Screen) View {
	renewal := p.renewal(c)
	config := renewal.Config
	renewal.Proposal = p.seenOn(c)
	switched, wrong, first := c.Forward(Detecting), c.Forward(Menu), c.Forward(p.firstStep(p.seenOn(c)))
	hint := "look at the history again"
	if c.Proposal == 0 && !p.NoHistory {
		first = switched
	}
	if config.Type != vcsconfig.Git || p.NoHistory {
		wrong = c.Forward(Systems)
	}
	if p.NoHistory {
		switched, hint = first, ""
	}
	v := View{
		Question: fmt.Sprintf("**Last time it was %s**%s. Still right?", config.Title(), config.Credit()),
		Options: []Option{
			stores("confirm", "Yes, still right", renewal),
			leads("changed", "No, we switched", switched.switching()).hinted(hint),
			leads("other", "No, it was wrong", wrong.rejecting(config.Workflow)).hinted("pick from a list"),
			leads("restart", "Let me choose again", first).hinted("start from the top"),
		},
		Sheet: sheetOf(p.Record), Remarks: p.Notices(),
	}
	if hasRules(config) {
		v.Options = append(v.Options, correctOneRule(c))
	}
	return v
}

func (Presenter) detectingView(c Screen) View {
	return View{
		Question: "**Looking at the history again.** A fresh proposal will appear here in a moment.",
		Options:  []Option{leads("other", "Don't wait", c.Forward(Menu)).hinted("pick from a list")},
	}
}
