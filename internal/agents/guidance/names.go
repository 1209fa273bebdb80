package guidance

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// Kind is a kind of change.
type Kind = vcsconfig.Kind

// The kinds of change.
const (
	Feature, Fix, Breaking, Hotfix = vcsconfig.Feature, vcsconfig.Fix, vcsconfig.Breaking, vcsconfig.Hotfix
	Docs, Chore, Backport, Release = vcsconfig.Docs, vcsconfig.Chore, vcsconfig.Backport, vcsconfig.Release
)

// nearestKind is the kind whose name will do where a project has none for this one.
var nearestKind = map[Kind]Kind{Breaking: Feature, Hotfix: Fix, Backport: Fix, Docs: Chore, Chore: Docs, Release: Chore}

// nameFor picks the prefix, type or label that suits a kind of change. It is empty if none does.
func nameFor(kind Kind, names []string) string {
	return cmp.Or(kind.Among(names), nearestKind[kind].Among(names))
}

// BranchName is the name of a branch for this kind of change, around the given words.
// A hotfix may have a fixed name, which leaves them out.
func BranchName(c vcsconfig.Config, kind Kind, words string) string {
	if name := c.Conventions.HotfixName; kind == Hotfix && name != "" {
		return strings.Replace(name, "*", words, 1)
	}
	return Prefix(c, kind) + words
}

// Prefix is what the name of a branch for this kind of change starts with, hotfix_name aside. It may be empty.
func Prefix(c vcsconfig.Config, kind Kind) string {
	prefixes := c.Conventions.BranchPrefixes
	if own := kind.Among(prefixes); own != "" {
		return own
	}
	// The name explains an unusual base, to the check too. A feature's prefix would contradict it.
	if kind == Backport || kind == Hotfix && c.HotfixBase() != c.BaseFor(Fix) ||
		kind == Breaking && c.BaseFor(Breaking) != c.Base() && !c.IsConventional() && Feature.Among(prefixes) != "" {
		if slices.Contains(c.Conventions.Branches(), string(kind)) {
			return string(kind) + "-"
		}
		return string(kind) + "/"
	}
	everyday := slices.DeleteFunc(slices.Clone(prefixes), func(prefix string) bool {
		one := []string{prefix}
		return Hotfix.Among(one)+Backport.Among(one)+Release.Among(one) != ""
	})
	neutral := slices.DeleteFunc(slices.Clone(everyday), vcsconfig.NamesKind)
	return cmp.Or(slices.Concat([]string{nameFor(kind, everyday), Feature.Among(everyday)}, neutral, everyday)...)
}

// slug joins the first words of a text with dashes.
func slug(text string) string {
	const maxLength = 40
	var joined []rune
	separates := func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.Nd) }
	for word := range strings.FieldsFuncSeq(text, separates) {
		if len(joined) > 0 {
			if len(joined)+1+utf8.RuneCountInString(word) > maxLength {
				break
			}
			joined = append(joined, '-')
		}
		joined = append(joined, []rune(word)...)
	}
	return string(joined[:min(len(joined), maxLength)])
}
