package detect

import (
	"math"
	"regexp"
	"slices"
	"time"

	"github.com/branchwise/branchwise/internal/detect/history"
)

var testPath = regexp.MustCompile(`(^|/)(tests?|spec|__tests__)(/|$)|_test\.\w+$|` +
	`^\.github/workflows/.*(test|ci|build|check)|^(\.travis\.yml|\.gitlab-ci\.yml|\.circleci|Jenkinsfile)|` +
	`^(tox\.ini|pytest\.ini|phpunit\.xml|(jest|vitest)\.config)`)

// latestGaps is how many gaps between releases show today's pace.
const latestGaps = 10

func habits(l *layout) Habits {
	found := Habits{People: people(l.everyday), Tests: slices.ContainsFunc(l.Snapshot.Paths, testPath.MatchString)}
	var gaps []time.Duration
	var later time.Time
	for _, release := range l.Releases {
		if release.Suffix != "" || len(gaps) == latestGaps || l.Age(release.CommittedAt) > history.TwoYears {
			continue
		}
		// Tags made together, as for the packages of a monorepo, are one release.
		if gap := later.Sub(release.CommittedAt); gap > time.Hour {
			gaps = append(gaps, gap)
		}
		later = release.CommittedAt
	}
	if len(gaps) >= 2 {
		found.DaysBetweenReleases = max(0.1, math.Round(median(gaps).Hours()/24*10)/10)
	}
	if len(l.Releases) > 0 || len(active(l.versions)) > 0 {
		found.MaintainedVersions = 1 + len(active(l.versions))
	}
	return found
}

// people counts the team: those with more than one recent change, which leaves out passers-by.
func people(recent []history.Landing) int {
	changes, team := map[string]int{}, 0
	for _, change := range recent {
		if changes[change.Author]++; changes[change.Author] == 2 {
			team++
		}
	}
	return max(team, min(1, len(changes)))
}
