package gitnames

import (
	"regexp"
	"strings"
)

var (
	breakingFooter = anyOf(`(?m-i:^BREAKING[ -]CHANGE: )`)
	ticketMention  = anyOf(`#\d+`, `(?-i:\b[A-Z][A-Z0-9]+-\d+)`)
)

// SaysBreaking reports whether a title or a commit message declares an incompatible change.
func SaysBreaking(message string) bool {
	subject, _ := ParseConventional(message)
	return subject.Breaking || breakingFooter().MatchString(message)
}

// NamesTicket reports whether a text refers to an issue or to a tracker's ticket.
func NamesTicket(text string) bool { return ticketMention().MatchString(text) }

var (
	routineWords = []string{
		"bump ", "(deps", "update deps", "update-dep", "update dependency", "dependency update", "dependencies", "lock file maintenance",
		"pre-commit autoupdate", "translated using", "translation update", "translations update",
		"[maven-release-plugin]", "[gradle release plugin]", "next development ", "back to development", "new crowdin ",
	}
	routineTitle = regexp.MustCompile(`^(update \S+ (action |digest )?to v?\d|` +
		`(\w+(\(\S+\))?: )?(prepare |preparing )?(for )?(release|version)?:? ?v?\d+\.\d+\S*` +
		`( \(#\d+\))?( \[(skip ci|ci skip)\])?$)`)
)

// IsRoutine recognises the titles of version bumps and of updates to dependencies or translations,
// which say nothing about how people work.
func IsRoutine(title string) bool {
	title = strings.ToLower(title) + " "
	return containsAny(title, routineWords...) ||
		strings.ContainsAny(title, "0123456789") && routineTitle.MatchString(title[:len(title)-1])
}
