package ghhistory

import (
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/github/graphql"
	"github.com/branchwise/branchwise/internal/snapshot"
)

// askMergeMethods leaves them unknown if none seems allowed, which is how GitHub may answer an App that cannot write.
func (f *fileReader) askMergeMethods(q *graphql.Query) func() {
	methods := []string{"merge", "rebase", "squash"}
	allowed := []*bool{
		graphql.Optional[bool](q, "mergeCommitAllowed"),
		graphql.Optional[bool](q, "rebaseMergeAllowed"),
		graphql.Optional[bool](q, "squashMergeAllowed"),
	}
	return func() {
		for i, method := range methods {
			if *allowed[i] {
				f.found.MergeMethods = append(f.found.MergeMethods, method)
			}
		}
	}
}

const rulesFields = `{rules(first:100){nodes{type parameters{` +
	`...on PullRequestParameters{allowedMergeMethods} ...on MergeQueueParameters{mergeMethod}}}}}`

type ruleNode struct {
	Type       string
	Parameters struct {
		AllowedMergeMethods []string
		MergeMethod         string
	}
}

type rulesNode struct {
	Rules *struct{ Nodes []ruleNode }
}

// askRulesets asks for the active rules of the branches that matter, their organisation's included.
func (f *fileReader) askRulesets(q *graphql.Query) func() {
	answers := map[string]*rulesNode{}
	for _, name := range f.focus {
		answers[name] = graphql.Optional[rulesNode](q, q.Branch(name)+rulesFields)
	}
	return func() {
		for name, answer := range answers {
			if answer.Rules == nil || len(answer.Rules.Nodes) == 0 {
				continue
			}
			if f.found.Rulesets == nil {
				f.found.Rulesets = map[string]snapshot.Ruleset{}
			}
			f.found.Rulesets[name] = rulesetOf(answer.Rules.Nodes)
		}
	}
}

// rulesetOf joins a branch's rules. All of them apply, so a merge method must be allowed by each.
func rulesetOf(rules []ruleNode) snapshot.Ruleset {
	var ruleset snapshot.Ruleset
	methods, limited := []string{"merge", "rebase", "squash"}, false
	for _, rule := range rules {
		allowed := rule.Parameters.AllowedMergeMethods
		if method := rule.Parameters.MergeMethod; method != "" {
			allowed = []string{method}
		}
		if len(allowed) > 0 {
			limited = true
			methods = slices.DeleteFunc(methods, func(method string) bool {
				return !slices.Contains(allowed, strings.ToUpper(method))
			})
		}
		ruleset.LinearHistory = ruleset.LinearHistory || rule.Type == "REQUIRED_LINEAR_HISTORY"
	}
	if limited {
		ruleset.MergeMethods = methods
	}
	return ruleset
}
