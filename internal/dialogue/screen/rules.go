package screen

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/dialogue/answer"
	"github.com/branchwise/branchwise/internal/dialogue/command"
	"github.com/branchwise/branchwise/internal/dialogue/immutable"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// maxValuesOffered bounds the boxes for one rule's values.
const maxValuesOffered = 10

// ruleSteps are the steps of correcting one rule.
var ruleSteps = []Step{Rules, MoreRules, Rule, Position}

// hasRules reports whether a config holds anything that can be corrected by itself.
func hasRules(config vcsconfig.Config) bool {
	return config.Type == vcsconfig.Git || config.Details != "" || len(config.Notes) > 0
}

func correctOneRule(c Screen) Option {
	return leads("correct", "Nearly, but one rule is wrong", c.Forward(Rules))
}

// aboutRule is the screen that asks what one rule should say.
func (c Screen) aboutRule(key string) Screen {
	c = c.Forward(Rule)
	c.Key = key
	return c
}

// stepBeforeRules is the step from which a person went to correct a rule.
func (c Screen) stepBeforeRules() Step {
	steps := immutable.Except(slices.Concat([]Step{Done}, c.Trail, []Step{c.Step}), ruleSteps...)
	return steps[len(steps)-1]
}

// AfterCorrection is the screen that a correction returns to. A correction to the stored answer completes it.
func (c Screen) AfterCorrection() Screen {
	switch step := c.stepBeforeRules(); {
	case !c.is(ruleSteps...) || c.asksForMissingBranch():
		return c.stay()
	case step == Done || step == Known:
		return Screen{Step: Done}
	default:
		return c.Forward(step)
	}
}

// InView is the answer whose rules a screen is about: the one on offer, or else the stored one.
func (p Presenter) InView(c Screen) answer.Offer {
	step, latest := c.stepBeforeRules(), p.Proposals.Latest()
	switch recommended, found := p.recommended(c); {
	case step == Proposal, step == Drift:
		return p.proposed(c)
	case step == Recommendation && found:
		return recommended
	case p.Config != nil:
		return answer.Offer{Answer: p.Stored(), Renews: true}
	case latest.Exists():
		return p.proposed(Screen{Proposal: latest.Number})
	}
	return p.choice(c, workflow.Custom, vcsconfig.UserSelected)
}

// rulesView lists the rules that are there or, on a second screen, those that could be added.
func (p Presenter) rulesView(c Screen) View {
	inView := p.InView(c)
	config := *p.Draft(inView).Config
	v := View{Question: "**Which rule is wrong?**"}
	if c.Step == MoreRules {
		v.Question = "**Which rule is missing?**"
	}
	keys := answer.TextKeys
	if config.Type == vcsconfig.Git {
		keys = slices.Concat(vcsconfig.Keys(), keys)
	}
	for _, key := range keys {
		option := leads("rule-"+key, heading(labelOf(key)), c.aboutRule(key))
		switch values := answer.ValuesIn(config, key); {
		case c.Step == Rules && len(values) > 0:
			option.Label += ": " + shownValues(values)
			v.Options = append(v.Options, option)
		case c.Step == MoreRules && len(values) == 0 && !answer.IsText(key) && inView.HasPlaceFor(key):
			v.Options = append(v.Options, option)
		}
	}
	if c.Step == Rules && config.Type == vcsconfig.Git {
		v.Options = append(v.Options, leads("missing", "A rule is missing", c.Forward(MoreRules)))
	}
	return v
}

var plainValue = regexp.MustCompile(`^\w[\w-]{0,28}\w$`)

// valueID names a value inside an option's id, which has room for few characters.
func valueID(value string) string {
	if plainValue.MatchString(value) && !strings.Contains(value, "--") {
		return value
	}
	return answer.Digest(value)
}

func textView(c Screen, config vcsconfig.Config) View {
	v := View{
		Question: "**Should this be removed?**",
		Lines:    []string{shownText(c.Key, answer.ValuesIn(config, c.Key))},
		Options:  []Option{sets("clear", "Remove the "+labelOf(c.Key), c.AfterCorrection(), c.Key)},
	}
	if c.Key == answer.WordsKey {
		v.Question = "**What should your words say?**"
		v.Prompt = &Prompt{command.Command{Verb: command.Set, Key: c.Key}, "We freeze on Fridays.", true}
	}
	return v
}

func (p Presenter) ruleView(c Screen) View {
	inView, next := p.InView(c), c.AfterCorrection()
	config := *p.Draft(inView).Config
	if answer.IsText(c.Key) {
		return textView(c, config)
	}
	convention, current := vcsconfig.Describe(c.Key), config.Conventions.Get(c.Key)
	v := View{
		Question: fmt.Sprintf("**%s: what is right?** Now: %s.", convention.Label, shownValues(current)),
		Lines:    []string{convention.Meaning}, // It also takes a second click on the first rule of the list before.
	}
	if c.asksForMissingBranch() {
		v.Question = fmt.Sprintf("**%s Which is its %s?**", p.storedLine(), labelOf(c.Key))
	}
	values := p.likelyValues(c, inView.Answer, config)
	for _, value := range values {
		if convention.IsList() {
			v.Options = append(v.Options, listOption(c, value, current))
		} else if !slices.Contains(current, value) {
			v.Options = append(v.Options, sets("set-"+valueID(value), phrase.Echo(value), next, c.Key, value))
		}
	}
	name := inView.BranchToCreate()
	if c.Key == vcsconfig.WorkBranchKey && name != "" && !slices.Contains(values, name) {
		create := sets("create-"+valueID(name), phrase.Echo(name)+", still to be created", next, c.Key, name)
		create.Plans = []string{name}
		v.Options = append(v.Options, create)
	}
	if len(current) > 0 && (c.Key != vcsconfig.WorkBranchKey || config.Workflow == workflow.Custom) {
		v.Options = append(v.Options, sets("clear", "We have no such rule", next, c.Key))
	}
	if _, corrected := p.Corrections.Of(c.Key); corrected && config.Workflow != workflow.Custom {
		back := corrects("detected", "Go by what the repository shows", next, answer.TakeBack(c.Key))
		v.Options = append(v.Options, back.hinted(shownValues(inView.Detected().Get(c.Key))))
	}
	if !c.asksForMissingBranch() {
		v.Options = append(v.Options, leads("unchanged", "Leave it as it is", next))
	}
	if len(convention.Choices()) == 0 && !isFlag(convention) {
		v.Prompt = &Prompt{command.Command{Verb: command.Set, Key: c.Key}, convention.Example, true}
	}
	return v
}

func isFlag(convention vcsconfig.Convention) bool { return convention.Example == "true" }

// listOption adds a value to a list, or takes it out. Several may be ticked at once,
// except environments to add, whose order only a person knows.
func listOption(c Screen, value string, current []string) Option {
	option, added := leads("add-"+valueID(value), "Add "+phrase.Echo(value), c.AfterCorrection()), []string{value}
	isEnvironment := c.Key == vcsconfig.EnvironmentsKey
	switch {
	case slices.Contains(current, value):
		option.ID, option.Label, added = "remove-"+valueID(value), "Remove "+phrase.Echo(value), nil
	case isEnvironment && len(current) > 0:
		option.Next = c.Forward(Position)
		option.Next.Picked = value
		return option
	}
	option.Combines = !isEnvironment || added == nil
	option.Corrects = func(now vcsconfig.Conventions) []answer.Correction {
		values := append(immutable.Except(now.Get(c.Key), value), added...)
		if c.Key == vcsconfig.ReleaseBranchesKey {
			slices.SortStableFunc(values, func(a, b string) int { return gitnames.CompareLines(b, a) })
		}
		return []answer.Correction{{Key: c.Key, Values: values}}
	}
	return option
}

func (p Presenter) positionView(c Screen) View {
	v := View{Question: "**Where does " + phrase.Echo(c.Picked) + " go?** Work is promoted in this order."}
	others := immutable.Except(p.Draft(p.InView(c)).Config.Conventions.Environments, c.Picked)
	for i := range len(others) + 1 {
		order := slices.Concat(others[:i], []string{c.Picked}, others[i:])
		v.Options = append(v.Options, sets(fmt.Sprint("position-", i+1), strings.Join(phrase.Codes(order), ", then "),
			c.AfterCorrection(), c.Key, order...))
	}
	return v
}

// likelyValues are the values that a rule can be given by a tick.
func (p Presenter) likelyValues(c Screen, inView answer.Answer, config vcsconfig.Config) (likely []string) {
	convention := vcsconfig.Describe(c.Key)
	values := slices.Concat(inView.Reading.Conventions.Get(c.Key), config.Conventions.Get(c.Key))
	switch {
	case isFlag(convention):
		return []string{"yes"}
	case len(convention.Choices()) > 0:
		return immutable.Except(convention.Choices(), vcsconfig.NoCommitStyle)
	case convention.NamesBranches():
		values = append(values, immutable.Without(p.Proposals.Latest().Branches(), func(branch string) bool {
			return !convention.IsList() && isOneRelease(branch)
		})...)
		values = immutable.Without(values, func(branch string) bool {
			return p.IsGone(branch) ||
				slices.Contains(answer.RoleKeys, c.Key) && branch == config.Conventions.WorkBranch ||
				c.asksForMissingBranch() && slices.Contains(answer.RoleBranches(config.Conventions), branch)
		})
	}
	for _, value := range values {
		valid := new(vcsconfig.Conventions).Put(c.Key, value) == nil
		if valid && !slices.Contains(likely, value) && len(likely) < maxValuesOffered {
			likely = append(likely, value)
		}
	}
	return likely
}

// isOneRelease reports whether a branch is for a single release, as hotfix/1.6.1 is, and so no base to offer.
func isOneRelease(branch string) bool { return len(gitnames.VersionIn(branch)) > 2 }
