package detect

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/workflow"
)

const fewestCommits = 10

func (r *Result) noteSpecialCases(l *layout) {
	s := l.Snapshot
	warn := func(format string, args ...any) { r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...)) }
	r.FilesMissed = s.FilesMissed
	for _, gap := range s.Gaps {
		warn("%s", gap.Note)
		r.Partial = r.Partial || gap.Blinding
	}
	// A shallow clone has few commits too, but its repository need not.
	if r.Fresh = commitCount(s) < fewestCommits && !r.Partial; r.Fresh {
		r.Evidence, r.Doubts = []string{freshEvidence(s)}, []string{}
		if len(s.Branches) <= 1 {
			r.Suggestion = workflow.GitHubFlow
		}
	}
	if r.Fork = s.Fork != nil && *s.Fork; r.Fork {
		warn("This is a fork: the history that it inherited may show how the original project works, not how you do.")
	}
	if sign := importSign(s); sign != "" {
		r.Imported = true
		warn("This history looks imported: %s. It may show how the project worked elsewhere.", sign)
	}
	if packages := packageFolders(s.Paths); len(packages) >= 3 || len(packages) == 2 && path.Dir(packages[0]) != "." {
		r.Monorepo = true
		if series := ownSeries(l.History, packages); len(series) > 0 {
			r.Complex = true
			warn("This is a monorepo whose parts are released separately (%s), so one workflow may not describe "+
				"them all.", codeList(series))
		} else {
			warn("This looks like a monorepo, with packages in %s.", codeList(packages))
		}
	}
	if !r.Fresh && !r.Partial {
		r.Migration = l.migration
	}
}

// commitCount includes the work that has not reached the default branch.
func commitCount(s *snapshot.Snapshot) int {
	if s.CommitCount >= fewestCommits {
		return s.CommitCount
	}
	return max(s.CommitCount, len(s.Commits))
}

func freshEvidence(s *snapshot.Snapshot) string {
	if commitCount(s) == 0 {
		return "There are no commits yet"
	}
	return fmt.Sprintf("With only %s, there is too little history to tell", phrase.Counted(commitCount(s), "commit"))
}

// importSign says which dates betray an import, if any do.
func importSign(s *snapshot.Snapshot) string {
	const longestReview = 7 * history.Day
	gitWasWritten := time.Date(2005, 4, 1, 0, 0, 0, 0, time.UTC)
	ancient, beforeCreation, converted, busiest := 0, 0, 0, 0
	perStretch := map[time.Time]int{}
	for _, commit := range s.Commits {
		if commit.AuthoredAt.Before(gitWasWritten) {
			ancient++
		}
		if commit.CommittedAt.Before(s.CreatedAt.Add(-30 * history.Day)) {
			beforeCreation++
		}
		if strings.Contains(commit.Message, "\ngit-svn-id: ") || strings.Contains(commit.Message, "\n[git-p4: ") {
			converted++
		}
		// People can commit fast for an hour, but only their own new work.
		stretch := commit.CommittedAt.Truncate(time.Minute)
		if commit.CommittedAt.Sub(commit.AuthoredAt) > longestReview {
			stretch = stretch.Truncate(time.Hour)
		}
		perStretch[stretch.UTC()]++
		busiest = max(busiest, perStretch[stretch.UTC()])
	}
	total := len(s.Commits)
	ofAll := func(n int) string { return fmt.Sprintf("%d of the %s read", n, phrase.Counted(total, "commit")) }
	switch isFork := s.Fork != nil && *s.Fork; {
	case 2*beforeCreation > total && !isFork:
		return ofAll(beforeCreation) + phrase.Plural(beforeCreation, " is", " are") + " older than the repository"
	case 2*busiest > total && busiest >= fewestCommits:
		return ofAll(busiest) + " were committed at once"
	case 4*converted > total:
		return ofAll(converted) + " came from another version control system"
	case 4*ancient > total:
		return ofAll(ancient) + phrase.Plural(ancient, " is", " are") + " older than Git itself"
	}
	return ""
}

var (
	manifests = strings.Fields(`package.json go.mod Cargo.toml pyproject.toml setup.py pom.xml build.gradle
		build.gradle.kts composer.json pubspec.yaml mix.exs Package.swift`)
	notPackages = strings.Fields(`node_modules vendor third_party test tests testdata fixtures example examples
		samples docs doc website benchmarks tools .github`)
)

func packageFolders(paths []string) []string {
	folders := map[string]bool{}
	for _, file := range paths {
		folder := path.Dir(file)
		notAPackage := func(name string) bool { return slices.Contains(notPackages, name) }
		if slices.Contains(manifests, path.Base(file)) && folder != "." &&
			!slices.ContainsFunc(strings.Split(folder, "/"), notAPackage) {
			folders[folder] = true
		}
	}
	return slices.Sorted(maps.Keys(folders))
}

// ownSeries lists the series of tags and release branches in use, if there are several and some are named for a
// package.
// The series of bare versions is the whole project's, and is left out.
func ownSeries(h *history.History, packages []string) []string {
	series := map[string]bool{}
	for _, release := range h.Releases {
		if h.Age(release.CommittedAt) <= history.Year {
			series[release.Prefix+"*"] = true
		}
	}
	for _, line := range h.Sides {
		if at := strings.IndexAny(line.Name, "0123456789"); at > 0 && line.Role == history.Versioned &&
			line.Idle <= history.Year && namesAny(line.Name, packages) {
			series[line.Name[:at]+"*"] = true
		}
	}
	patterns := slices.Sorted(maps.Keys(series))
	namesAPackage := func(pattern string) bool { return namesAny(pattern, packages) }
	if len(patterns) < 2 || !slices.ContainsFunc(patterns, namesAPackage) {
		return nil
	}
	return slices.DeleteFunc(patterns, func(pattern string) bool { return pattern == "*" || pattern == "v*" })
}

func namesAny(name string, packages []string) bool {
	return slices.ContainsFunc(packages, func(folder string) bool { return strings.Contains(name, path.Base(folder)) })
}
