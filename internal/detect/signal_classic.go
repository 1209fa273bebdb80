package detect

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

const week = 7 * history.Day

var classicSignals = []Signal{
	{"develop_branch", "A branch is named `develop` or `development`", nil, func(l *layout) measurement {
		return foundIf(developBranch(l) != "", "There is a %s branch", code(developBranch(l)))
	}},
	{"no_develop_branch", "No branch has either name", nil, func(l *layout) measurement {
		return foundIf(developBranch(l) == "", "There is no `develop` branch")
	}},
	{"release_prefix", "A `release/*` branch exists, or was merged in the last 90 days", nil, prefixed("release/")},
	{"hotfix_prefix", "The same for `hotfix/*`", nil, prefixed("hotfix/")},
	{"v_tags", "A tag is `v` and a version", nil, vTags},
	{"any_pull_requests", "A recent change arrived by pull request", nil, func(l *layout) measurement {
		n := history.Count(l.recent, func(c history.Landing) bool { return c.Route == history.PullRequest })
		return foundIf(n > 0, "%s arrived by pull request", ofLast(n, len(l.recent), "change"))
	}},
	{"any_squash_merges", "A recent pull request was squashed", nil, func(l *layout) measurement {
		n := history.Count(l.recent, func(c history.Landing) bool { return c.Method == vcsconfig.Squash })
		return foundIf(n > 0, "%s %s squashed", phrase.Counted(n, "recent pull request"),
			phrase.Plural(n, "was", "were"))
	}},
	{"topics_under_a_week", "The median topic branch lives under 7 days", nil, topicsLive(0, week, 1)},
	{"topics_under_a_day", "The median topic branch lives under a day", nil, topicsLive(0, history.Day, 1)},
	{"mostly_direct_commits", "Over half of the recent commits were made directly on the main branch", nil,
		mostlyDirectCommits},
	{"feature_flags", "Commit messages or file names mention feature flags", nil, featureFlags},
}

func developBranch(l *layout) string {
	for _, b := range l.Snapshot.Branches {
		if b.Name == "develop" || b.Name == "development" {
			return b.Name
		}
	}
	return ""
}

func prefixed(prefix string) func(*layout) measurement {
	return func(l *layout) measurement {
		var names []string
		for _, b := range l.Snapshot.Branches {
			names = append(names, b.Name)
		}
		for _, landing := range l.Landings {
			if l.Age(landing.At) <= history.Recently {
				names = append(names, landing.Head)
			}
		}
		names = slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, prefix) })
		slices.Sort(names)
		return foundIf(len(names) > 0, "%s branches are in use: %s", code(prefix+"*"), codeList(slices.Compact(names)))
	}
}

var vTag = regexp.MustCompile(`^v\d`)

func vTags(l *layout) measurement {
	for _, tag := range l.Snapshot.Tags {
		if vTag.MatchString(tag.Name) {
			return found(1, "Releases have tags such as %s", code(tag.Name))
		}
	}
	return absent
}

// topicsLive measures whether the median lifetime is in a range, if at least the fewest are known.
func topicsLive(from, to time.Duration, fewest int) func(*layout) measurement {
	return func(l *layout) measurement {
		var lifetimes []time.Duration
		for _, change := range l.recent {
			if change.Lifetime > 0 {
				lifetimes = append(lifetimes, change.Lifetime)
			}
		}
		if len(lifetimes) < fewest {
			return measurement{}
		}
		typical := median(lifetimes)
		return foundIf(typical >= from && typical < to,
			"A typical topic branch is merged %s after its first commit (%d measured)", span(typical), len(lifetimes))
	}
}

func median(durations []time.Duration) time.Duration {
	slices.Sort(durations)
	return durations[len(durations)/2]
}

func mostlyDirectCommits(l *layout) measurement {
	trunk := l.Work
	if production, ok := l.productionBranch(); ok && production.Role == history.Mainline {
		trunk = production.Name
	}
	direct, total := 0, 0
	for _, change := range l.Changes {
		if l.Age(change.At) > history.Recently {
			break
		}
		total += max(1, len(change.Commits))
		if change.Branch == trunk && change.Route != history.PullRequest && change.Route != history.Merged {
			direct += max(1, len(change.Commits))
		}
	}
	return foundIf(2*direct > total, "%s went straight to %s", ofLast(direct, total, "commit"), code(trunk))
}

var flagWords = []string{"launchdarkly", "unleash", "flagsmith", "behind a flag"}

func mentionsFlags(text string) bool {
	text = strings.ToLower(text)
	for _, rest := range strings.Split(text, "feature")[1:] {
		if rest = strings.TrimLeft(rest, " _-"); strings.HasPrefix(rest, "flag") || strings.HasPrefix(rest, "toggle") {
			return true
		}
	}
	return slices.ContainsFunc(flagWords, func(word string) bool { return strings.Contains(text, word) })
}

func featureFlags(l *layout) measurement {
	n := 0
	for _, change := range l.recent {
		for _, commit := range change.Commits {
			if mentionsFlags(commit.Message) {
				n++
			}
		}
	}
	if n > 0 {
		return found(1, "%s %s feature flags", phrase.Counted(n, "recent commit"),
			phrase.Plural(n, "mentions", "mention"))
	}
	if i := slices.IndexFunc(l.Snapshot.Paths, mentionsFlags); i >= 0 {
		return found(1, "%s suggests feature flags", code(l.Snapshot.Paths[i]))
	}
	return absent
}
