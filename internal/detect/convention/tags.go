package convention

import (
	"regexp"
	"strings"

	"github.com/branchwise/branchwise/internal/detect/history"
)

const longestShape = 60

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
	return release.Prefix + strings.Join(parts, separator)
}

// TagPattern finds the shape of the latest releases' tags.
func TagPattern(releases []history.Release) (string, Tally) {
	var shape string
	var tally Tally
	for _, release := range releases {
		if release.Suffix != "" || tally.Total == 10 {
			continue
		}
		if shape == "" {
			shape = Shape(release)
		}
		tally.Add(Shape(release) == shape)
	}
	// Tags are few and deliberate, so three alike are enough.
	if tally.Count < 3 || tally.Share() < 0.9 || len(shape) > longestShape {
		return "", Tally{}
	}
	return shape, tally
}
