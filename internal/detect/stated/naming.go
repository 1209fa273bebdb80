package stated

import (
	"cmp"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/gitnames"
)

// namingClaims gathers how a guide names branches, which it usually spreads over a list or a table.
func namingClaims(sentences []sentence) (claims []Claim) {
	prefixes := Claim{Key: BranchPrefixes}
	for _, s := range sentences {
		if !s.has("branch*|checkout  b|switch  c") && !s.heading.has("branch*") && !s.introduction.has("branch*") {
			continue
		}
		for _, w := range s.before(negations).list {
			switch prefix := gitnames.TopicPrefix(w.text); {
			case prefix == "hotfix/" || prefix == "hotfix-" && strings.ContainsAny(w.text, "<{0123456789"):
				claims = append(claims, Claim{Key: HotfixName, Values: []string{prefix + "*"}, Line: s.line})
			case w.text == "patch" && w.quoted && slices.Contains(kindsIn(s.heading), HotfixBase):
				claims = append(claims, Claim{Key: HotfixName, Values: []string{w.text}, Line: s.line})
			// A name with an extension is a file in a folder such as docs/.
			case strings.HasSuffix(prefix, "/") && !s.forReleasers && !strings.Contains(w.text, "."):
				prefixes.Values, prefixes.Line = including(prefixes.Values, prefix), cmp.Or(prefixes.Line, s.line)
			}
		}
	}
	// Without one for features or fixes, they are more likely folders.
	if containsOneOf(strings.Join(prefixes.Values, ""), "feat|fix") {
		claims = append(claims, prefixes)
	}
	return claims
}
