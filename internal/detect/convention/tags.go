package convention

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

const (
	longestShape = 60
	// Tags are few and deliberate, so three alike are enough, if no more than one of the latest ten differs.
	latestTags  = 10
	fewestAlike = 3
	leastAlike  = 0.9
)

var year = regexp.MustCompile(`^20\d\d\.`)

// Shape is a release's tag with letters for its numbers: "vX.Y.Z".
func Shape(release history.Release) string {
	separator := "."
	if strings.Contains(release.Version, "_") {
		separator = "_"
	}
	parts := []string{"X", "Y", "Z", "N"}[:min(4, strings.Count(release.Version, separator)+1)]
	if year.MatchString(release.Version) {
		parts[0] = "YYYY"
	}
	return release.Prefix + strings.Join(parts, separator) + release.Ending
}

// tagPattern finds the shape of the latest releases' tags.
func (e Evidence) tagPattern() Found {
	var shape string
	found := Found{Key: vcsconfig.TagPatternKey, Of: "releases"}
	for _, release := range e.Releases {
		if release.Suffix == "" && found.Tally.Total < latestTags {
			shape = cmp.Or(shape, Shape(release))
			found.Tally.Add(Shape(release) == shape)
		}
	}
	if found.Tally.Count < fewestAlike || found.Tally.Share() < leastAlike || len(shape) > longestShape {
		return Found{}
	}
	found.Values = []string{shape}
	return found
}
