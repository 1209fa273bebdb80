package history

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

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

	numbers []int
}

var (
	dottedTag = regexp.MustCompile(`^(.*?)(\d+(?:\.\d+)+)(.*)$`)
	// Projects that began in CVS, which allowed no dots, still write REL_1_2_3.
	underscoredTag = regexp.MustCompile(`^(\D*)(\d{1,3}(?:_\d{1,3})+)(\D.*|)$`)
)

func releases(tags []snapshot.Tag) []Release {
	var found []Release
	for _, tag := range tags {
		m := dottedTag.FindStringSubmatch(tag.Name)
		if m == nil {
			m = underscoredTag.FindStringSubmatch(tag.Name)
		}
		if m != nil {
			found = append(found, Release{Tag: tag, Prefix: m[1], Version: m[2], Suffix: m[3], numbers: versionIn(m[2])})
		}
	}
	slices.SortFunc(found, func(a, b Release) int {
		return cmp.Or(b.CommittedAt.Compare(a.CommittedAt), strings.Compare(b.Name, a.Name))
	})
	return found
}
