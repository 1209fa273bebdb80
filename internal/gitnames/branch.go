// Package gitnames is what names mean in Git: the kinds of branch name, who is automation,
// and the grammar of commit subjects and trailers. Detection and the check both ask it.
package gitnames

import (
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Kind is what a branch's name suggests. It says which branches are worth reading;
// only their history says what they are.
type Kind int

// The kinds of branch name.
const (
	Topic       Kind = iota // anything else
	Mainline                // main, master, trunk
	Integration             // develop, next, unstable
	Production              // production, stable, live, release
	Environment             // staging, qa, deploy/eu
	Version                 // 2.x, release/1.4, stable33, REL_18_STABLE, hotfix/1.0.1
	Automation              // dependabot/…, gh-pages, backports and merge queues
	Numbered                // flatpak-1.18 is a version line and python-3.12 a topic, but the names do not tell
)

// LongLived reports whether such a name is usually given to a branch that stays.
func (k Kind) LongLived() bool { return k != Topic && k != Automation && k != Numbered }

// wellKnown gives the usual names of each kind: the most usual first, and those in other languages last.
//
//nolint:misspell // Some are not English.
var wellKnown = map[Kind]string{
	Mainline: "main master trunk mainline",
	Integration: `develop dev development next devel unstable beta canary integration nightly edge alpha experimental
		developing developer vnext next-release dev-next upcoming release/current
		desarrollo desenvolvimento developpement entwicklung sviluppo ontwikkeling utveckling`,
	Production: `production prod stable release live releases released latest prd published mainnet maintenance maint
		producao produção produccion producción produktion produzione productie produkcja produksjon tuotanto`,
	Environment: `staging stage qa uat test testing preprod pre-production preproduction pre-prod stg acceptance
		sandbox preview demo release-candidate rc prerelease pre-release testnet deploy sit preprd pre-staging acc
		homolog homologacao homologação homologacion homologation hml hmg hom teste pruebas calidad certificacion
		preproduccion recette qualif qualification abnahme collaudo acceptatie testowa`,
}

var kindByName = sync.OnceValue(func() map[string]Kind {
	kinds := map[string]Kind{}
	for kind, names := range wellKnown {
		for name := range strings.FieldsSeq(names) {
			kinds[name] = kind
		}
	}
	return kinds
})

var (
	automationPrefixes = strings.Fields(`dependabot/ renovate/ gh-readonly-queue/ gh-pages release-please
		changeset-release/ backport cherry-pick mergify/ patchback/ snyk- greenkeeper/ depfu/ pre-commit-ci revert-
		l10n_ weblate whitesource imgbot automated update/`)
	topicWords = strings.Fields(`feature features feat fix fixes bugfix bug chore docs doc bump update upgrade
		prepare prep post notes issue pr wip revert refactor ci test add changelog to merge sync backup old tmp temp
		deprecated archived`)
	deployWords = strings.Fields("env envs environment deploy deployment release stages")
)

// WellKnownBranches lists the names to ask for when there are too many branches to list.
func WellKnownBranches() []string {
	const perKind = 7
	var names []string
	for _, kind := range []Kind{Mainline, Integration, Production, Environment} {
		usual := strings.Fields(wellKnown[kind])
		names = append(names, usual[:min(perKind, len(usual))]...)
	}
	return names
}

// KindOf classifies a branch by its name alone, whatever its letter case.
func KindOf(branch string) Kind {
	name := strings.ToLower(branch)
	if kind, ok := kindByName()[strings.ReplaceAll(name, "_", "-")]; ok {
		return kind
	}
	if slices.Contains([]string{"qa", "uat", "staging", "stage"}, strings.TrimRight(name, "123456789")) {
		return Environment // qa2
	}
	if slices.ContainsFunc(automationPrefixes, func(p string) bool { return strings.HasPrefix(name, p) }) {
		return Automation
	}
	if strings.ContainsFunc(name, unicode.IsDigit) {
		if kind := kindOfNumbered(name); kind != Topic {
			return kind
		}
	}
	return kindOfCompound(name)
}

// kindOfCompound reads a usual name with one more word: deploy/prod, dev-branch, main-dev.
func kindOfCompound(name string) Kind {
	i := strings.IndexAny(name, "/-_")
	if i <= 0 {
		return Topic
	}
	first, rest := name[:i], name[i+1:]
	switch a, b := kindByName()[first], kindByName()[rest]; {
	case slices.Contains(deployWords, first):
		if b == Production {
			return Production
		} else if b == Environment || b != Topic && first != "release" || name[i] == '/' && first != "release" {
			return Environment
		}
	case rest == "branch" && a != Environment: // test-branch tries something out
		return a
	case a == Mainline && slices.Contains(developWords, rest), b == Mainline && slices.Contains(developWords, first):
		return Integration
	}
	return Topic
}

// IsDeployed tells a production branch that is named for a running system from one such as stable or release.
func IsDeployed(branch string) bool {
	return KindOf(branch) == Production && slices.ContainsFunc(wordsOf(branch), func(word string) bool {
		return strings.HasPrefix(word, "prod") ||
			slices.Contains([]string{"prd", "live", "mainnet", "published", "tuotanto"}, word)
	})
}

// CouldStay picks out the topic-like names that teams also give to long-lived branches:
// one word, or two of which one is a usual name. Examples are heroku, jazzy, prod-eu and noetic-devel.
func CouldStay(branch string) bool {
	words := wordsOf(branch)
	if len(words) > 2 || strings.ContainsAny(branch, "0123456789/.") {
		return false
	}
	return len(words) == 1 || !hasAny(words, topicWords) &&
		slices.ContainsFunc(words, func(word string) bool { return kindByName()[word] != Topic })
}

// NamedFor says which kind of change a standing branch is named for, if any: "fix" for bugfix,
// "feature" for minor-next, "breaking" for next-major.
func NamedFor(branch string) string {
	words := slices.DeleteFunc(wordsOf(branch), func(word string) bool {
		return word == "next" || slices.Contains(developWords, word)
	})
	if len(words) != 1 || strings.ContainsAny(branch, "0123456789") {
		return ""
	}
	switch words[0] {
	case "bugfix", "bugfixes", "fixes", "patch":
		return "fix"
	case "minor", "feature", "features":
		return "feature"
	case "major", "breaking", "future":
		return "breaking"
	}
	return ""
}

var webEdit = anyOf(`(^|-)patch-\d+$`)

// IsUsualBase reports whether people take a branch of this name for the base, whatever the team decided:
// the master from before a rename, or the develop of an abandoned GitFlow.
func IsUsualBase(branch string) bool {
	return slices.Contains([]string{"main", "master", "develop", "development"}, branch)
}

// NamedByGitHub reports whether GitHub's web editor chose a branch's name.
func NamedByGitHub(branch string) bool { return webEdit().MatchString(branch) }

var releaseName = anyOf(`^(release|hotfix)(es|s)?[-/_]`)

// IsReleaseBranch recognises the short-lived branch on which one release or hotfix is prepared.
func IsReleaseBranch(name string) bool { return releaseName().MatchString(name) }

// IsHotfixBranch recognises the hotfixes among them.
func IsHotfixBranch(name string) bool { return strings.HasPrefix(strings.ToLower(name), "hotfix") }
