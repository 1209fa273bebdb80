package dialogue

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// maxValuesOffered bounds the boxes for one rule's values.
const maxValuesOffered = 10

// hasRules reports whether a config holds anything that can be corrected by itself.
func hasRules(config vcsconfig.Config) bool {
	return config.Type == vcsconfig.Git || wordsIn(config) != ""
}

func correctOneRule(c screen) Option {
	return leads("correct", "Nearly, but one rule is wrong", c.forward(Rules))
}

// aboutRule is the screen that asks what one rule should say.
func (c screen) aboutRule(key string) screen {
	c = c.forward(Rule)
	c.Key = key
	return c
}

// asksForMissingBranch tells the question that follows an answer from the correction of a rule.
func (c screen) asksForMissingBranch() bool { return c.Step == Rule && len(c.Trail) == 0 }

// stepBeforeRules is the step from which a person went to correct a rule.
func (c screen) stepBeforeRules() Step {
	for _, step := range slices.Backward(slices.Concat(c.Trail, []Step{c.Step})) {
		if step != Rules && step != MoreRules && step != Rule {
			return step
		}
	}
	return Done
}

// beforeRules is the screen that a correction returns to. A correction to the stored answer completes it.
func (c screen) beforeRules() screen {
	if step := c.stepBeforeRules(); step != Done && step != Known {
		return c.forward(step)
	}
	return screen{Step: Done, Review: c.Review}
}

// answerInView is the answer whose rules a screen is about: the one on offer, or else the stored one.
func (s State) answerInView(c screen) wholeAnswer {
	switch step := c.stepBeforeRules(); {
	case step == Proposal, step == Drift:
		return s.proposed(c)
	case step == Recommendation:
		return s.recommended(c)
	case s.Answer != nil:
		return *s.Answer
	case s.Latest() != nil:
		return s.proposed(screen{Proposal: s.latest()})
	}
	return s.choice(c, workflow.Custom, vcsconfig.UserSelected)
}

// rulesView lists the rules that are there or, on a second screen, those that could be added.
func (s State) rulesView(c screen) View {
	answer := s.answerInView(c)
	config, _ := derive(answer, s.Corrections)
	v := View{Question: "**Which rule is wrong?**"}
	if c.Step == MoreRules {
		v.Question = "**Which rule is missing?**"
	}
	if words := wordsIn(config); words != "" && c.Step == Rules {
		v.Options = append(v.Options, leads("rule-"+wordsKey, "Your words: "+echo(words), c.aboutRule(wordsKey)))
	}
	if config.Type != vcsconfig.Git {
		return v
	}
	for _, convention := range vcsconfig.AllConventions {
		key, values := convention.Key, config.Conventions.Get(convention.Key)
		option := leads("rule-"+key, convention.Label, c.aboutRule(key))
		switch {
		case c.Step == Rules && len(values) > 0:
			option.Label += ": " + shownValues(values)
			v.Options = append(v.Options, option)
		case c.Step == MoreRules && len(values) == 0 && !needsOtherBranches(answer.Config, key):
			v.Options = append(v.Options, option)
		}
	}
	if c.Step == Rules {
		v.Options = append(v.Options, leads("missing", "A rule is missing", c.forward(MoreRules)))
	}
	return v
}

// sets is an option that gives a key these values, or none.
func sets(id, label string, next screen, key string, values ...string) Option {
	return corrects(id, label, next, correction{Key: key, Values: values})
}

func corrects(id, label string, next screen, corrections ...correction) Option {
	option := leads(id, label, next)
	option.corrects = func(vcsconfig.Conventions) []correction { return corrections }
	return option
}

var plainValue = regexp.MustCompile(`^\w[\w-]{0,28}\w$`)

// valueID names a value inside an option's id, which has room for few characters.
func valueID(value string) string {
	if plainValue.MatchString(value) && !strings.Contains(value, "--") {
		return value
	}
	return digest(value)
}

func (s State) ruleView(c screen) View {
	answer, next := s.answerInView(c), c.beforeRules()
	if c.asksForMissingBranch() {
		next = c // It gives way to what follows once the branch is known.
	}
	if c.Key == wordsKey {
		return View{
			Question: "**What should your words say?**",
			Options:  []Option{corrects("clear", "Remove them", next, wordsFor(answer.Config.Type, ""))},
			Prompt: &Prompt{
				Command:  Command{Verb: Set, Key: wordsKey},
				Example:  "We freeze on Fridays.",
				Optional: true,
			},
		}
	}
	config, _ := derive(answer, s.Corrections)
	convention, current := conventionOf(c.Key), config.Conventions.Get(c.Key)
	v := View{
		Question: fmt.Sprintf("**%s: what is right?** Now: %s.", convention.Label, shownValues(current)),
		Remarks:  []string{convention.Meaning},
	}
	if c.asksForMissingBranch() {
		v.Question = fmt.Sprintf("**%s is stored. Which is its %s?**",
			heading(config.Workflow), strings.ToLower(convention.Label))
	}
	values := s.likelyValues(c, answer, config)
	for _, value := range values {
		switch isSet := slices.Contains(current, value); {
		case convention.IsList():
			add, remove := listOptions(c.Key, value, next)
			if isSet {
				add, remove = remove, add
			}
			v.Options, v.unlisted = append(v.Options, add), append(v.unlisted, remove)
		case isSet:
			v.unlisted = append(v.unlisted, sets("set-"+valueID(value), "", next, c.Key, value))
		default:
			v.Options = append(v.Options, sets("set-"+valueID(value), echo(value), next, c.Key, value))
		}
	}
	name := answer.branchToCreate()
	if c.Key == vcsconfig.WorkBranchKey && name != "" && !slices.Contains(values, name) {
		create := sets("create-"+valueID(name), echo(name)+", still to be created", next, c.Key, name)
		create.plans = name
		v.Options = append(v.Options, create)
	}
	if len(current) > 0 && c.Key != vcsconfig.WorkBranchKey {
		v.Options = append(v.Options, sets("clear", "We have no such rule", next, c.Key))
	}
	if !c.asksForMissingBranch() {
		v.Options = append(v.Options, leads("unchanged", "Leave it as it is", next))
	}
	if _, corrected := correctionOf(s.Corrections, c.Key); corrected && config.Workflow != workflow.Custom {
		back := takeBack(c.Key, answer)
		v.Options = append(v.Options,
			corrects(takeBackWord, "Go by what the repository shows", next, back).hinted(shownValues(back.Values)))
	}
	if len(convention.Choices()) == 0 && !isFlag(convention) {
		v.Prompt = &Prompt{Command: Command{Verb: Set, Key: c.Key}, Example: convention.Example, Optional: true}
	}
	return v
}

func isFlag(convention vcsconfig.Convention) bool { return convention.Example == "true" }

// listOptions add a value to a list, and take it out. Several may be ticked at once.
func listOptions(key, value string, next screen) (add, remove Option) {
	others := func(c vcsconfig.Conventions) []string {
		return without(c.Get(key), func(listed string) bool { return listed == value })
	}
	add = leads("add-"+valueID(value), "Add "+echo(value), next)
	remove = leads("remove-"+valueID(value), "Remove "+echo(value), next)
	add.combines, remove.combines = true, true
	add.corrects = func(c vcsconfig.Conventions) []correction {
		return []correction{{Key: key, Values: append(others(c), value)}}
	}
	remove.corrects = func(c vcsconfig.Conventions) []correction { return []correction{{Key: key, Values: others(c)}} }
	return add, remove
}

// likelyValues are the values that a rule can be given by a tick.
func (s State) likelyValues(c screen, answer wholeAnswer, config vcsconfig.Config) []string {
	convention := conventionOf(c.Key)
	values := slices.Concat(answer.detected().Get(c.Key), config.Conventions.Get(c.Key))
	unfit := func(value string) bool { return new(vcsconfig.Conventions).Put(c.Key, value) != nil }
	switch {
	case isFlag(convention):
		return []string{"yes"}
	case len(convention.Choices()) > 0:
		return without(convention.Choices(), func(choice string) bool { return choice == vcsconfig.NoCommitStyle })
	case convention.NamesBranches():
		values = append(values, without(s.knownBranches(), func(branch string) bool {
			return !convention.IsList() && isOneRelease(branch)
		})...)
		values = without(values, func(branch string) bool {
			return s.isGone(branch) || slices.Contains(roleKeys, c.Key) && branch == config.Conventions.WorkBranch ||
				c.asksForMissingBranch() && hasRole(config.Conventions, branch)
		})
	}
	var distinct []string
	for _, value := range without(values, unfit) {
		if !slices.Contains(distinct, value) && len(distinct) < maxValuesOffered {
			distinct = append(distinct, value)
		}
	}
	return distinct
}

// isOneRelease reports whether a branch is for a single release, as hotfix/1.6.1 is, and so no base to offer.
func isOneRelease(branch string) bool { return len(gitnames.VersionIn(branch)) > 2 }

// knownBranches are the long-lived branches that the latest detection saw.
func (s State) knownBranches() []string {
	latest := s.Latest()
	if latest == nil {
		return nil
	}
	branches := slices.Clone(latest.LiveBranches)
	for _, w := range workflow.Standard {
		branches = append(branches, readAs(*latest, w).Conventions.Branches()...)
	}
	return branches
}
