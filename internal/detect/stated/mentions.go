package stated

import (
	"cmp"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/gitnames"
)

// mention is where a sentence names or describes a branch. It has several values for "main or master".
type mention struct {
	from, to int // positions in the sentence
	values   []string
}

// usualBases are worth a claim even when they are gone, for the guide that names one is then out of date.
var usualBases = []string{"main", "master", "trunk", "develop", "dev", "devel", "development"}

// mostMentions is more than a sentence that states a rule has.
const mostMentions = 8

func (repo repository) mentionsIn(s words) (mentions []mention) {
	for i := 0; i < len(s.list) && len(mentions) < mostMentions; i++ {
		value, end := repo.namedAt(s, i), i+1
		if value == "" {
			value, end = describedAt(s, i)
		}
		if value == "" {
			continue
		}
		if last := len(mentions) - 1; last >= 0 && joinsOn(s.between(mentions[last].to, i), mentions[last]) {
			mentions[last].to, mentions[last].values = end, including(mentions[last].values, value)
		} else {
			mentions = append(mentions, mention{i, end, []string{value}})
		}
		i = end - 1
	}
	for i, m := range mentions {
		// "The default branch, `5.x`" and "`main` or `master`" mean the one that exists.
		if live := repo.liveBranches(m.values); len(live) > 0 {
			mentions[i].values = live
		}
	}
	return mentions
}

// joinsOn reports whether the words between two mentions make them one: alternatives, or a description and its name.
func joinsOn(gap words, earlier mention) bool {
	allowed := "or|branch"
	if strings.Contains(earlier.values[0], " ") {
		allowed = "or|,|:|currently|i.e|e.g|ie|now|is|which|usually|the|named|called"
	}
	return gap.isOnly(allowed)
}

// namedAt gives the branch that a word names. Most names are ordinary words too, so they must stand out as names.
func (repo repository) namedAt(s words, i int) string {
	w := s.list[i]
	name, plain := repo.liveBranch(w.lower), withoutRemote(w.lower)
	usual := slices.Contains(usualBases, plain)
	if name == "" && !usual || s.is(i+1, "major|minor") {
		return ""
	}
	marked := w.quoted || plain != w.lower || i == 0 && s.is(1, ":")
	// "Against master" needs no more, but "against the main repository" is no branch.
	placed := s.is(i+1, "branch") && !s.is(i-1, "a|an|your|new|each|every") ||
		s.is(i-1, "against|from|off|on|into|target*|base|branch|:|checkout|switch") ||
		s.is(i-1, "to") && plain != "develop"
	// "The development branch" may describe one with another name.
	if marked || placed && (name != "" && gitnames.KindOf(name).LongLived() || usual && plain != "development") {
		return cmp.Or(name, plain)
	}
	return ""
}

// describedAt reads a phrase such as "the oldest supported branch" or a placeholder, and gives where it ends.
func describedAt(s words, i int) (value string, end int) {
	const longest = 5
	phrase := s.between(i, i+longest)
	switch s.list[i].lower {
	case "oldest", "lowest", "earliest":
		value = OldestMaintained
	case "x.y", "x.y.x", "<major>.<minor>", "<major>.<minor>.x", "major.minor", "major.minor.x":
		if s.has("oldest|lowest|earliest") {
			return OldestMaintained, i + 1
		} else if s.has("latest|current|most recent") {
			return CurrentRelease, i + 1
		}
	case "default":
		value = Default
	case "next", "upcoming":
		if phrase.has("major") {
			value = NextMajor
		} else if phrase.has("minor") {
			value = NextMinor
		}
	case "current", "latest", "newest", "recent":
		if phrase.before("branch").has("stable|release|maintenance|patch|bugfix|maintained") {
			value = CurrentRelease
		}
	}
	if value == "" || !phrase.has("branch") {
		return "", 0
	}
	return value, i + phrase.position("branch") + 1
}
