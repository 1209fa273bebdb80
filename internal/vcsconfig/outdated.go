package vcsconfig

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/phrase"
)

// WithOutdatedBases is the config to serve after a release. Where the bases are numbered lines, the first release of
// one gives each of them another role. Their keys become uncertain, and Outdated says what happened.
// taggedAt gives the date of a tag's commit. The stored answer changes only by a person.
func (c Config) WithOutdatedBases(branches, tags []string, taggedAt func(tag string) time.Time) Config {
	// released says that a line has had its first release since the answer was confirmed, or nothing.
	released := func(line string) string {
		i := slices.IndexFunc(tags, func(tag string) bool { return isFirstRelease(tag, line) })
		if i < 0 || !taggedAt(tags[i]).After(c.ConfirmedAt) {
			return ""
		}
		return phrase.Code(line) + " has been released as " + phrase.Code(tags[i])
	}
	var happened []string
	for _, key := range []string{WorkBranchKey, FixBranchKey, BreakingBranchKey} {
		base, before := strings.Join(c.Conventions.Get(key), ""), len(happened)
		if !hasNumber(base) {
			continue
		}
		newer := slices.DeleteFunc(slices.Clone(branches), func(branch string) bool {
			return gitnames.Family(branch) != gitnames.Family(base) || gitnames.CompareLines(branch, base) <= 0
		})
		slices.SortFunc(newer, gitnames.CompareLines)
		for _, line := range newer {
			if release := released(line); release != "" {
				happened = append(happened, release)
			} else if key != FixBranchKey && !slices.Contains(c.Conventions.Branches(), line) && released(base) != "" {
				happened = append(happened, released(base), phrase.Code(line)+" has been cut")
			}
		}
		if len(happened) > before {
			c.Uncertain = append(slices.Clip(c.Uncertain), key)
		}
	}
	if len(happened) > 0 {
		c.Uncertain = inFileOrder(c.Uncertain)
		c.Outdated = "Since the rules were confirmed, " + phrase.List(distinct(happened), "and") +
			". A maintainer can confirm the new bases with `bot init`."
	}
	return c
}

// isFirstRelease reports whether a tag is a line's version followed by zeros, with nothing such as rc1 after it.
func isFirstRelease(tag, line string) bool {
	start := strings.IndexFunc(tag, unicode.IsDigit)
	if start < 0 || strings.Trim(tag[start:], "0123456789._") != "" {
		return false
	}
	version, ofLine := gitnames.VersionIn(tag), gitnames.VersionIn(line)
	return len(version) >= len(ofLine) && slices.Equal(version[:len(ofLine)], ofLine) &&
		!slices.ContainsFunc(version[len(ofLine):], func(n int) bool { return n != 0 })
}
