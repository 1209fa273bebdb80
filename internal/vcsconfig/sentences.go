package vcsconfig

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/workflow"
)

// Sentence is one rule in plain words, for people and agents alike.
type Sentence struct {
	Key   string // of the convention behind it
	Topic Topic
	Text  string // inline Markdown
}

// Sentences says what the conventions mean, topic by topic. A convention that is not set has no sentence,
// nor has one that adds nothing or that another's sentence covers, such as default_branch.
func (c Config) Sentences() []Sentence {
	c = c.Normal()
	var sentences []Sentence
	for _, convention := range AllConventions {
		if text := convention.sentence(c); text != "" {
			sentences = append(sentences, Sentence{Key: convention.Key, Topic: convention.Topic, Text: text})
		}
	}
	slices.SortStableFunc(sentences, func(a, b Sentence) int { return cmp.Compare(a.Topic, b.Topic) })
	return sentences
}

// Sentence is one convention's sentence, or empty if it has none.
func (c Config) Sentence(key string) string { return Describe(key).sentence(c.Normal()) }

func (f Convention) sentence(c Config) string {
	if f.say != nil {
		return f.say(c)
	}
	values := c.Conventions.Get(f.Key)
	if format, ok := namingSentences[f.Key]; ok {
		return withAll(format, values, "or")
	}
	return valueSentences[f.Key][cmp.Or(values...)]
}

// namingSentences only name a convention's values.
var namingSentences = map[string]string{
	BranchPrefixesKey: "Branch names start with %s.",
	RequiredLabelsKey: "A pull request needs the label %s.",
	ReleaseNamesKey:   "A release's branch is named %s.",
	TagPatternKey:     "Releases are tagged %s.",
}

// valueSentences has one sentence for each fixed value, whatever the other conventions say.
var valueSentences = map[string]map[string]string{
	BackportMethodKey: {
		MergeUp:     "Maintainers merge fixes upward into newer versions, so make each once and do not backport it.",
		CherryPick:  "A merged fix reaches other versions by cherry-pick.",
		BackportBot: "A bot backports merged fixes, so do that yourself only where it fails.",
	},
	MergeMethodKey: {
		MergeCommit: "Pull requests land as merge commits.",
		Squash:      "Pull requests are squashed, so write the title as a commit subject.",
		Rebase:      "Pull requests are rebased, so keep each commit clean and add no merge commits.",
	},
	SignOffKey: {"yes": "Sign off every commit: `git commit --signoff`."},
	GuardKey: {
		GuardReport: "Branchwise reports a pull request that has a wrong base.",
		GuardMove:   "Branchwise moves a pull request that has a wrong base, where that is safe.",
		GuardOff:    "Branchwise does not check pull requests.",
	},
}

// with puts a value in a sentence, as a code span. There is no sentence without the value.
func with(format, value string) string {
	if value == "" {
		return ""
	}
	return fmt.Sprintf(format, phrase.Code(value))
}

// withAll is with for a list of values.
func withAll(format string, values []string, conjunction string) string {
	if len(values) == 0 {
		return ""
	}
	return fmt.Sprintf(format, phrase.FirstCodes(values, conjunction))
}

// ownBase is the base for a kind of change, if it differs from that of the usual kind.
func ownBase(c Config, kind, usual Kind) string {
	if base := c.BaseFor(kind); base != c.BaseFor(usual) {
		return base
	}
	return ""
}

func sayWorkBranch(c Config) string {
	base := c.Base()
	if base == "" {
		return ""
	}
	start, open := "Start each change from %s.", " Open pull requests against %s"
	switch {
	case c.BaseFor(Fix) != base || c.BaseFor(Breaking) != base:
		start, open = "Start features from %s.", " Open their pull requests against %s"
	case c.Workflow == workflow.Custom || c.Workflow.Describe().DirectCommits: // There may be no pull requests at all.
		open = " Any pull request goes against %s"
	}
	sentence := with(start, base) + with(open, base)
	if c.Conventions.DefaultBranch != base {
		sentence += with(", not the default branch %s", c.Conventions.DefaultBranch)
	}
	return sentence + "."
}

func sayFixBranch(c Config) string {
	return with("Start bug fixes from %s, and open their pull requests against it.", ownBase(c, Fix, Feature))
}

func sayBreakingBranch(c Config) string {
	return with("Start incompatible changes from %s, and open their pull requests against it.",
		ownBase(c, Breaking, Feature))
}

// takesChanges reports whether everyday changes of some kind go to a branch.
func takesChanges(c Config, branch string) bool {
	return slices.Contains([]string{c.Base(), c.BaseFor(Fix), c.BaseFor(Breaking)}, branch)
}

func sayProduction(c Config) string {
	production := c.Conventions.ProductionBranch
	if production == "" || takesChanges(c, production) || slices.Contains(c.Conventions.Environments, production) {
		return ""
	}
	return with("%s holds what is released. Never commit to it directly.", production)
}

func sayEnvironments(c Config) string {
	if len(c.Conventions.Environments) == 0 {
		return ""
	}
	stages := strings.Join(phrase.Codes(c.Conventions.Environments), ", then ")
	return "Merged work is promoted to " + stages + ". Never commit there directly."
}

func sayHotfixBase(c Config) string {
	sentence := with("Only an urgent fix to a release starts from %s, and goes against it.", ownBase(c, Hotfix, Fix))
	if sentence != "" && c.HotfixBase() != c.Base() {
		sentence += with(" It must reach %s too.", c.Base())
	}
	return sentence
}

func sayHotfixName(c Config) string {
	if c.Gone.HotfixBase != "" {
		return ""
	}
	return with("An urgent fix's branch is named %s.", c.Conventions.HotfixName)
}

func sayPromotion(c Config) string {
	how := map[string]string{
		MergeCommit: "with a merge commit, never a squash", Squash: "by a squash", Rebase: "by a rebase",
	}[c.Conventions.PromotionMethod]
	if how == "" || c.Conventions.PromotionMethod == c.Conventions.MergeMethod {
		return ""
	}
	return "One long-lived branch is merged into another " + how + "."
}

func sayVersions(c Config) string {
	format := "Maintained versions: %s"
	if slices.ContainsFunc(c.Conventions.ReleaseBranches, hasNumber) {
		format += ", and new ones named like that"
	}
	return withAll(format+".", c.Conventions.ReleaseBranches, "and")
}

func sayBackportLabel(c Config) string {
	if c.Conventions.BackportMethod == MergeUp {
		return ""
	}
	return with("The label %s on a pull request asks for a backport.", c.Conventions.BackportLabel)
}

func sayTicket(c Config) string {
	if c.Conventions.TicketPattern == "" {
		return ""
	}
	return with("If the change has a ticket, matching %s, put it in ", c.Conventions.TicketPattern) +
		ticketPlacesIn(c) + "."
}

func sayTicketPlaces(c Config) string {
	if c.Conventions.TicketPattern != "" || len(c.Conventions.TicketIn) == 0 {
		return ""
	}
	return "If the change has a ticket, put it in " + ticketPlacesIn(c) + "."
}

func ticketPlacesIn(c Config) string {
	words := map[string]string{
		InBranch: "the branch name", InTitle: "the pull request's title", InCommit: "each commit's subject",
	}
	var places []string
	for _, place := range ticketPlaces.values {
		if c.Conventions.TicketGoesIn(place) {
			places = append(places, words[place])
		}
	}
	return phrase.List(places, "and")
}

func sayCommitStyle(c Config) string {
	switch style := c.Adaptations.CommitStyle; {
	case style == ConventionalCommits && len(c.Conventions.CommitTypes) > 0: // An example's type may not be allowed.
		return "Write Conventional Commits: `TYPE: description`."
	case style == ConventionalCommits:
		return "Write Conventional Commits: `feat: add search`, `fix(api): handle empty input`."
	case style == TeamSpecificCommits:
		return "Write commit messages in the style of the recent ones."
	}
	return ""
}

func sayCommitTypes(c Config) string {
	if len(c.Conventions.CommitTypes) == 0 {
		return ""
	}
	return "A commit's type is " + phrase.List(phrase.Codes(c.Conventions.CommitTypes), "or") + "."
}

func sayTitleFormat(c Config) string {
	if c.Conventions.TitleFormat == "" {
		return ""
	}
	return "Pull request titles have the form " + Shape(c.Conventions.TitleFormat).told() + "."
}

func sayChangelogName(c Config) string {
	if c.Conventions.ChangelogName == "" || c.Conventions.Changelog == ChangelogEdit {
		return ""
	}
	return "A new changelog file is named " + Shape(c.Conventions.ChangelogName).told() + "."
}

func sayChangelog(c Config) string {
	const start = "For a change that users will notice, add "
	switch path := c.Conventions.ChangelogPath; c.Conventions.Changelog {
	case Changeset:
		return start + "a changeset" + with(" in %s", path) + "."
	case ChangelogFragment:
		return start + "a changelog fragment" + with(" in %s", path) + "."
	case ChangelogEdit:
		return start + "an entry to " + cmp.Or(phrase.Code(path), "the changelog") + "."
	}
	return ""
}
