// Package convention finds the rules that hold under any workflow: how branches are named, commits written,
// changes noted, pull requests merged and releases tagged. It weighs what a repository states against what
// people do there.
package convention

import (
	"fmt"
	"slices"

	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/detect/stated"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// Evidence is what the rules are found from.
type Evidence struct {
	*history.History
	// Everyday are people's recent changes to the work branch, newest first.
	Everyday []history.Landing
	Claims   []stated.Claim
}

// Found is what the evidence says of one convention. With no values, there is no rule.
type Found struct {
	Key    string
	Values []string
	// Tally is how often the rule was followed, and Of names what was counted, in the plural.
	Tally Tally
	Of    string
	// Source is the claim that lays the rule down, if any does.
	Source *stated.Claim
	// Contradicted is a claim that history clearly contradicts, and Practised a sentence on how.
	Contradicted *stated.Claim
	Practised    string
}

// Find weighs the evidence on every convention.
func Find(e Evidence) []Found {
	style, changelog := e.commitStyle(), e.changelog()
	return slices.Concat(style, e.ticket(), changelog, []Found{
		e.titleFormat(slices.Contains(style[0].Values, vcsconfig.ConventionalCommits)), e.changelogName(changelog),
		e.signOff(), e.prefixes(), e.mergeMethod(), e.tagPattern(),
		e.claimed(stated.BackportLabel), e.claimed(stated.RequiredLabels),
	})
}

// claim is the most trustworthy one for a key, or nil if there is none or it denies the rule.
func (e Evidence) claim(key string) *stated.Claim {
	i := slices.IndexFunc(e.Claims, func(c stated.Claim) bool { return c.Key == key })
	if i >= 0 && !e.Claims[i].Denied {
		return &e.Claims[i]
	}
	return nil
}

// people counts the authors of the changes that followed a rule.
func (e Evidence) people(rule Rule) int {
	authors := map[string]bool{}
	for _, change := range e.Everyday {
		if followed, applies := rule(change); followed && applies {
			authors[change.Author] = true
		}
	}
	return len(authors)
}

// weigh decides on a rule that a change either follows or not. History alone must show a habit.
// A claim stands unless history contradicts it.
func (e Evidence) weigh(key, value string, rule Rule, whatFollowersDo string) Found {
	claim, tally := e.claim(key), rule.Count(e.Everyday)
	found := Found{Key: key, Values: []string{value}, Tally: tally, Of: "changes", Source: claim}
	switch {
	case tally.Habitual(), claim != nil && !tally.Contradicts():
		return found
	case claim == nil:
		return Found{}
	}
	if latest := rule.countLatest(e.Everyday, newRuleSample); latest.Count == newRuleSample {
		found.Tally = latest
		return found
	}
	return contradicted(claim, tally, "changes "+whatFollowersDo)
}

func contradicted(claim *stated.Claim, tally Tally, what string) Found {
	count := "None"
	if tally.Count > 0 {
		count = fmt.Sprint("Only ", tally.Count)
	}
	practised := fmt.Sprintf("%s of the last %d %s", count, tally.Total, what)
	return Found{Key: claim.Key, Contradicted: claim, Practised: practised}
}

// claimed is a rule that rests on a claim alone, as history shows no labels.
func (e Evidence) claimed(key string) Found {
	if claim := e.claim(key); claim != nil {
		return Found{Key: claim.Key, Values: claim.Values, Source: claim}
	}
	return Found{}
}
