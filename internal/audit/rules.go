package audit

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// ruleColumns are the columns of rule labels. The first four are the kinds of change that have a base.
var ruleColumns = []string{
	"feature", "fix", "breaking", "hotfix", "travel", "conventional", "sign_off", "ticket", "prefixes", "changelog",
}

// settledBy lists, for a column, the columns whose question settles it: a kind of change with no base of its own
// follows another's.
var settledBy = map[string][]string{
	"feature": {"feature"}, "fix": {"fix", "feature"}, "breaking": {"breaking", "feature"},
	"hotfix": {"hotfix", "fix", "feature"}, "travel": {"travel"},
}

var keyOfColumn = map[string]string{
	"feature": vcsconfig.WorkBranchKey, "fix": vcsconfig.FixBranchKey, "breaking": vcsconfig.BreakingBranchKey,
	"hotfix": vcsconfig.HotfixBaseKey, "travel": vcsconfig.BackportMethodKey,
}

// RuleScore is how well what an agent is told agrees with the rule labels.
type RuleScore struct {
	Source              string     `json:"source"`
	NothingWrong        Rate       `json:"nothing_wrong"`
	WithSeveralBranches Rate       `json:"nothing_wrong_with_several_branches"`
	Bases               Rate       `json:"bases"`
	BasesOffDefault     Rate       `json:"bases_off_default"`
	OtherRulesFound     Rate       `json:"other_rules_found"`
	RightOnceAsked      Rate       `json:"right_once_asked"`
	Asked               Rate       `json:"asked"`
	Misses              []RuleMiss `json:"misses"`
}

// RuleMiss is a rule that was stated wrongly, or that exists and was not stated.
type RuleMiss struct {
	Repo   string `json:"repo"`
	Column string `json:"column"`
	Label  string `json:"label"`
	Told   string `json:"told"`
	// Asked means that a question offers the right value.
	Asked bool `json:"asked"`
}

// told is what `bot mcp` says of an unconfirmed repository, by column. It is empty where that is silent.
func told(result detect.Result) map[string]string {
	config := vcsconfig.New(result.Best(), result.Conventions).Normal()
	c := config.Conventions
	said := map[string]string{
		"travel": c.BackportMethod, "prefixes": strings.Join(c.BranchPrefixes, ","), "changelog": c.Changelog,
	}
	for _, kind := range vcsconfig.Kinds {
		said[string(kind)] = config.BaseFor(kind)
	}
	if c.CommitStyle == vcsconfig.ConventionalCommits {
		said["conventional"] = "yes"
	}
	if c.SignOff {
		said["sign_off"] = "yes"
	}
	if !matches(c.TicketPattern, "123-topic") { // GitHub's issue numbers have no labels.
		said["ticket"] = c.TicketPattern
	}
	return said
}

func matches(pattern, text string) bool {
	matched, _ := regexp.MatchString(pattern, text) // Detection proposes only valid patterns.
	return matched
}

// Answers lists the values that are equally right for a column. An urgent fix with no route goes like any other.
func (l Label) Answers(column string) (values []string) {
	for _, value := range strings.FieldsFunc(l.Rules[column], func(r rune) bool { return r == '|' || r == ',' }) {
		if column == "hotfix" && value == "-" {
			values = append(values, l.Answers("fix")...)
		} else {
			values = append(values, value)
		}
	}
	return values
}

func (l Label) agrees(column, said string) bool {
	return said != "" && slices.ContainsFunc(l.Answers(column), func(answer string) bool {
		if column == "ticket" {
			return answer != "-" && matches(said, answer+"-123-")
		}
		return slices.Contains(strings.Split(said, ","), answer)
	})
}

// isOffered reports whether one of the questions has a choice that puts a column right.
func (l Label) isOffered(column string, questions []detect.Question) bool {
	for _, question := range questions {
		for _, about := range settledBy[column] {
			if question.Key == keyOfColumn[about] && slices.ContainsFunc(question.Choices, func(choice string) bool {
				return l.agrees(column, choice) && l.agrees(about, choice)
			}) {
				return true
			}
		}
	}
	return false
}

func scoreRules(source string, cases []Case) RuleScore {
	score := RuleScore{Source: source, Misses: []RuleMiss{}}
	for _, c := range cases {
		score.add(c.Label, c.Result)
	}
	return score
}

func (s *RuleScore) add(label Label, result detect.Result) {
	said := told(result)
	nothingWrong, rightOnceAsked := true, true
	several := !slices.Contains([]string{"-", "?"}, cmp.Or(label.Rules["travel"], "?"))
	for _, column := range ruleColumns {
		answers := label.Answers(column)
		if len(answers) == 0 || slices.Contains(answers, "?") {
			continue
		}
		right := label.agrees(column, said[column])
		exists := !slices.Contains(answers, "-") && !slices.Contains(answers, "no")
		if slices.Contains(vcsconfig.Kinds, vcsconfig.Kind(column)) {
			s.Bases.Add(right)
			if !slices.Contains(answers, result.Conventions.DefaultBranch) {
				s.BasesOffDefault.Add(right)
				several = true
			}
		} else if exists {
			s.OtherRulesFound.Add(right)
		}
		asked := label.isOffered(column, result.Questions)
		if !right && said[column] != "" {
			nothingWrong, rightOnceAsked = false, rightOnceAsked && asked
		}
		if !right && (said[column] != "" || exists) {
			s.Misses = append(s.Misses, RuleMiss{label.Repo, column, label.Rules[column], said[column], asked})
		}
	}
	s.NothingWrong.Add(nothingWrong)
	if several {
		s.WithSeveralBranches.Add(nothingWrong)
	}
	s.RightOnceAsked.Add(rightOnceAsked)
	s.Asked.Add(len(result.Questions) > 0)
}
