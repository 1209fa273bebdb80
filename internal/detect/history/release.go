package history

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/snapshot"
)

// Release is a tag that names a version.
type Release struct {
	snapshot.Tag
	// Prefix is what comes before the version: "v", or "parser-v" where a package has its own series.
	Prefix  string
	Version string
	// Suffix marks a pre-release or a build: "-rc.1".
	Suffix string
	// Ending is a word in the place of a suffix that marks a final release, as Java projects write: ".Final".
	Ending string

	numbers []int
}

var (
	dottedTag = regexp.MustCompile(`^(.*?)(\d+(?:\.\d+)+)(.*)$`)
	// Projects that began in CVS, which allowed no dots, still write REL_1_2_3.
	underscoredTag = regexp.MustCompile(`^(\D*)(\d{1,3}(?:_\d{1,3})+)(\D.*|)$`)
	finalEndings   = []string{".final", ".release", ".ga"}
)

func releases(tags []snapshot.Tag) []Release {
	var found []Release
	for _, tag := range tags {
		m := dottedTag.FindStringSubmatch(tag.Name)
		if m == nil {
			m = underscoredTag.FindStringSubmatch(tag.Name)
		}
		if m != nil {
			release := Release{Tag: tag, Prefix: m[1], Version: m[2], Suffix: m[3], numbers: gitnames.VersionIn(m[2])}
			if slices.Contains(finalEndings, strings.ToLower(release.Suffix)) {
				release.Suffix, release.Ending = "", release.Suffix
			}
			found = append(found, release)
		}
	}
	slices.SortFunc(found, func(a, b Release) int {
		return cmp.Or(b.CommittedAt.Compare(a.CommittedAt), strings.Compare(b.Name, a.Name))
	})
	return found
}

// In says whether the release belongs to a series: 1.4.2 is in 1.4 and in 1.
func (r Release) In(series []int) bool {
	return len(series) <= len(r.numbers) && slices.Equal(series, r.numbers[:len(series)])
}

// usualFinals keeps the final releases whose prefix is the commonest of late, which leaves out a stray nightly.
func usualFinals(all []Release) []Release {
	const latest = 10
	uses, usual := map[string]int{}, ""
	finals := Where(all, func(r Release) bool { return r.Suffix == "" })
	for _, release := range finals[:min(latest, len(finals))] {
		if uses[release.Prefix]++; uses[release.Prefix] > uses[usual] {
			usual = release.Prefix
		}
	}
	return Where(finals, func(r Release) bool { return r.Prefix == usual })
}

// LatestVersion is the highest that has been released. It is nil if none has.
func (h *History) LatestVersion() []int {
	if len(h.finals) == 0 {
		return nil
	}
	return slices.MaxFunc(h.finals, func(a, b Release) int { return slices.Compare(a.numbers, b.numbers) }).numbers
}

// IsUnreleased reports whether a branch is numbered for a version that is still to come.
// A number that is far beyond the releases is a date, or another product's.
func (h *History) IsUnreleased(name string) bool {
	const furthestStep = 2
	version, latest := gitnames.VersionIn(name), h.LatestVersion()
	for i := range min(len(version), len(latest)) {
		if step := version[i] - latest[i]; step != 0 {
			return step > 0 && step <= furthestStep &&
				!slices.ContainsFunc(h.Releases, func(r Release) bool { return r.Suffix == "" && r.In(version) })
		}
	}
	return false
}

// FirstReleaseOf is when the series in a branch's name had its first final release. It is zero if that is not known.
func (h *History) FirstReleaseOf(name string) (first time.Time) {
	version := gitnames.VersionIn(name)
	for _, release := range h.finals {
		if len(version) > 0 && release.In(version) {
			first = release.CommittedAt
		}
	}
	return first
}

// previewsNextMajor reports whether a branch has pre-releases of a later major version, while the work branch
// goes on making releases of the current one.
func (h *History) previewsNextMajor(b, work *branch) bool {
	return len(h.finals) > 0 && work.holds(h.finals[0].Commit) && !gitnames.NamesDevelopment(b.Name) &&
		slices.ContainsFunc(h.Releases, func(preview Release) bool {
			return preview.Suffix != "" && b.holds(preview.Commit) && !work.holds(preview.Commit) &&
				preview.numbers[0] > h.LatestVersion()[0] && h.finals[0].CommittedAt.After(preview.CommittedAt)
		})
}
