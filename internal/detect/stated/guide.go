package stated

import (
	"path"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/snapshot"
)

// audience is whom a guide is written for. The earlier ones are trusted more.
type audience int

const (
	pullRequestAuthors audience = iota // a template, which every contributor sees and so is kept up
	contributors
	agents
	developers
	users     // a README, most of which is about the product
	releasers // whose steps are no rules for an everyday change
)

// guide is a file of prose.
type guide struct {
	snapshot.File
	audience audience
}

func guideOf(file snapshot.File) (guide, bool) {
	lower := strings.ToLower(file.Path)
	name, extension := path.Base(lower), path.Ext(lower)
	prose := []string{".md", ".mdx", ".mdc", ".markdown", ".rst", ".txt", ".adoc", ".asciidoc"}
	plainText := extension == "" && name != "commit-msg" && name != "dangerfile" ||
		strings.HasSuffix(extension, "rules") // .cursorrules
	if !plainText && !slices.Contains(prose, extension) {
		return guide{}, false
	}
	g := guide{file, developers}
	switch {
	case containsOneOf(name, "releas|maintain|deploy|committer|admin"):
		g.audience = releasers
	case strings.Contains(lower, "pull_request_template"):
		g.audience = pullRequestAuthors
	case strings.Contains(lower, "contribut"):
		g.audience = contributors
	case containsOneOf(name, "agent|claude|gemini|instructions|rules"):
		g.audience = agents
	case strings.HasPrefix(name, "readme"):
		g.audience = users
	}
	return g, true
}

func containsOneOf(text, parts string) bool {
	for part := range strings.SplitSeq(parts, "|") {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

// Headings under which a README speaks to contributors, and under which any guide speaks to those who release.
const (
	contributingHeadings = "contribut*|develop*|pull request*|branch*|commit*"
	releasingHeadings    = "releas*|publish*|deploy*|maintainer*|committer*|promot*"
)

func (repo repository) readGuide(g guide) (claims []Claim) {
	var toContributors []sentence
	for _, s := range sentencesOf(g) {
		s.forReleasers = g.audience == releasers || s.heading.has(releasingHeadings) &&
			!s.heading.has("note*|branch*|contribut*|pull request*|changelog*|changeset*")
		found := repo.nominations(s)
		// A product may do backports, lint commits or write changelogs, and its README then says how.
		if g.audience != users || s.headings.has(contributingHeadings) {
			found = slices.Concat(found, commitStyleClaims(s), signOffClaims(s), repo.changelogClaims(s),
				repo.backportClaims(s))
			toContributors = append(toContributors, s)
		}
		for _, claim := range found {
			claim.Line = s.line
			claims = append(claims, claim)
		}
	}
	claims = append(claims, namingClaims(toContributors)...)
	for i := range claims {
		claims[i].Path = g.Path
	}
	return claims
}
