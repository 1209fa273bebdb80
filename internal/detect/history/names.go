package history

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/branchwise/branchwise/internal/snapshot"
)

// Role is what a branch's name suggests. What the branch does has the last word.
type Role int

// Roles, in the order in which work usually flows through them.
const (
	Topic Role = iota
	Integration
	Staging
	Mainline
	Versioned
	Stable
	Live
)

var roles = map[Role]*regexp.Regexp{
	Integration: regexp.MustCompile(`^(dev|devel|develop|development|next|unstable|canary|integration|beta|testing|nightly|edge)$|^(dev|develop)[-/_]v?\d+(\.[\dx]+)*$`),
	Staging:     regexp.MustCompile(`^((env|deploy)[-/])?(staging|stage|stg|qa\d?|uat|test|testnet|acceptance|pre-?prod(uction)?|release-candidate)$`),
	Mainline:    regexp.MustCompile(`^(main|master|trunk|mainline|default)$`),
	Stable:      regexp.MustCompile(`^(stable|releases?)$`),
	Live:        regexp.MustCompile(`^((env|deploy)[-/])?(prod|production|live|mainnet)$`),
	Versioned:   regexp.MustCompile(`^([a-z]+[-/_]?){0,2}\d+([._-](\d+|x))+([-_](stable|maintenance|maint|lts))?$|^(v|stable|release|rel|support|maint)[-/_]?v?\d+([-_]stable)?$`),
}

// RoleOf reads a branch's name.
func RoleOf(name string) Role {
	name = strings.ToLower(name)
	for role := Integration; role <= Live; role++ {
		if roles[role].MatchString(name) {
			return role
		}
	}
	return Topic
}

var digits = regexp.MustCompile(`\d+`)

func versionIn(name string) (version []int) {
	for _, part := range digits.FindAllString(name, 4) {
		n, _ := strconv.Atoi(part) // the largest int, when it overflows
		version = append(version, n)
	}
	return version
}

func compareVersions(a, b string) int { return slices.Compare(versionIn(a), versionIn(b)) }

var botName = regexp.MustCompile(`(?i)\bbot\b|github.actions?|weblate|renovate|dependabot`)

func isBot(p snapshot.Person) bool { return p.Bot || botName.MatchString(p.Name) }
