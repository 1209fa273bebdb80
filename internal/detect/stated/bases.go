package stated

import (
	"slices"
	"strings"
)

// Prose only nominates a branch: history decides whether it is a base. So a nomination may be wrong, and this file
// does not try to understand a sentence. The nearest word that says what is done with a branch decides.

const (
	// aiming is what is done with a base.
	aiming = "pull request*|pr|prs|merge request*|target*|base|based|basing|submit*|send*|sent|contribut*|patches|" +
		"go|goes|land*|create*|fork|start*|cut|branch from|branch off|branched|branches from|checkout  b|switch  c|" +
		"work on|development happens|active development|correct branch|which branch|hotfix/*|this is where"
	// handling is what else is done with a branch.
	handling = "merg*|push*|commit|committed|rebas*|sync*|pull origin|pull upstream|fetch|diff|test|tests|tested|" +
		"install*|deploy*|publish*|cherry*|backport*|promot*|tag|tagged|ci|trigger*|run|runs|up to date"
	// otherChanges have rules of their own.
	otherChanges = "doc|docs|documentation|translat*|website|security|typo*|releasing|backport*|cherry*|dependabot"
	refusals     = "ignored|rejected|closed|declined|not|never"
	// events open a description of what happens to a change later.
	events = "when a|when the|once a|once the|after a|after the"
	// noLonger marks a sentence about how things were.
	noLonger = "used to|no longer|previously|formerly|retired|obsolete|was|were|renamed"
	urgent   = "hotfix*|hot fix*|urgent*|emergency"
)

// nominations finds the branches that a sentence gives as bases, and for which kinds of change.
func (repo repository) nominations(s sentence) (claims []Claim) {
	switch named := len(repo.mentionsIn(s.words)) > 0; {
	case !named && s.has("checkout  b|switch  c") && s.previous.has("git"): // from the branch that was just checked out
		s.words = splitWords("git checkout -b from " + s.previous.list[len(s.previous.list)-1].text)
	case !named && s.has("here|this is where") && len(s.opening.list) > 0: // an entry in a list of branches
		s.words = splitWords("`" + s.opening.list[0].text + "`: " + s.raw)
	}
	mentions := repo.mentionsIn(s.words)
	if s.has(noLonger) || s.code && !s.has("git|gh") {
		return nil
	}
	start, vague := 0, !s.has("branch*|pull request*|pr|prs|merge request*|git|gh")
	for i, m := range mentions {
		end := len(s.list)
		if i+1 < len(mentions) {
			if gap := s.between(m.to, mentions[i+1].from); gap.has("to|into") && gap.isOnly("to|into|branch|the|back") {
				return nil // A branch at both ends makes it a promotion.
			}
			end = clauseEnd(s.words, start, m, mentions[i+1])
		}
		before, after := s.between(start, m.from), s.between(m.to, end).before("unless|except|;|but")
		start = end
		if !s.aimsAt(m) {
			continue
		}
		denied := before.negatesEnd() || before.has("instead of|rather than") ||
			after.before(",|and|or|:|so").has(refusals)
		// The name is left out, for a branch may be called `feature` or `bugfix`.
		for _, key := range s.kindsOf(splitWords(before.plain + after.plain)) {
			claims = append(claims, Claim{Key: key, Values: m.values, Denied: denied, Vague: vague})
		}
	}
	return claims
}

// aimsAt looks for the deciding word before a branch, then after it, and then in what leads to the sentence.
func (s sentence) aimsAt(m mention) bool {
	for i := m.from - 1; i >= 0; i-- {
		if rest := s.between(i, m.from); rest.has(aiming + "|" + handling) {
			return rest.has(aiming) && !s.between(0, m.from).has(events)
		}
	}
	const reach = 8
	if after := s.between(m.to, m.to+reach); after.has(aiming + "|" + handling) {
		return after.position(aiming) < after.position(handling)
	}
	return len(kindsIn(s.words)) > 0 && (s.introduction.has(aiming) || s.heading.has(aiming))
}

// clauseEnd divides the words between two mentions, so that each keeps the kind of change that belongs to it.
// In "fixes go to A and features to B" the kinds come first, and in "A for fixes and B for features" last.
func clauseEnd(s words, start int, m, next mention) int {
	gap, end := s.between(m.to, next.from), m.to
	for i := range gap.list {
		if gap.is(i, ",|;|and|or|but|while") {
			if end = m.to + i; gap.is(i, ";") || len(kindsIn(s.between(start, m.from))) > 0 {
				break
			}
		}
	}
	return end
}

// kindsOf says which kinds of change a clause is about, by the key of each one's base: its own words tell,
// or else those that lead to it. It gives none for a change that has rules of its own.
func (s sentence) kindsOf(clause words) []string {
	const longestTitle = 6
	keys := kindsIn(clause)
	if s.has("git") { // Of an example's name, only "hotfix" says more than that it is some change.
		keys = slices.DeleteFunc(keys, func(key string) bool { return key != HotfixBase })
	}
	for _, context := range []words{s.introduction, s.heading.between(0, longestTitle)} {
		// Among the steps of a hotfix, "the fix" is that hotfix.
		if given := kindsIn(context); len(keys) == 0 || slices.Contains(given, HotfixBase) && keys[0] == FixBranch {
			keys = given
		}
	}
	switch {
	case slices.Contains(keys, HotfixBase):
		return keys
	case s.forReleasers, s.heading.has(otherChanges), len(keys) == 0 && clause.has(otherChanges+"|release"):
		return nil
	case len(keys) == 0:
		return []string{WorkBranch}
	}
	return keys
}

func kindsIn(w words) (keys []string) {
	const incompatible = "breaking|incompatible|bc break*"
	if w.has(urgent) && !w.has("feature*") || len(w.list) == 1 && w.has("patch") {
		return []string{HotfixBase}
	}
	if w.has("feature*|enhancement*|improvement*") {
		keys = append(keys, WorkBranch)
	}
	if w.has("fix|fixes|fixing|bugfix*|bug|bugs") || strings.Contains(w.plain, "/bugfix ") {
		keys = append(keys, FixBranch)
	}
	if w.has(incompatible) && !w.has("non breaking") && !w.negates(incompatible) {
		keys = append(keys, BreakingBranch)
	}
	return keys
}
