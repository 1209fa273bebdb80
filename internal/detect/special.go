package detect

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/workflow"
)

const fewestCommits = 10

func (r *Result) noteSpecialCases(h *layout) {
	s := h.Snapshot
	warn := func(format string, args ...any) { r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...)) }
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
	if sign := importSign(h.History); sign != "" {
		r.Imported = true
		warn("This history looks imported: %s. It may show how the project worked elsewhere.", sign)
	}
	if packages := packageFolders(s.Paths); len(packages) >= 3 {
		r.Monorepo = true
		if series := ownSeries(h.History); len(series) >= 2 {
			r.Complex = true
			warn("This is a monorepo whose parts are released separately (%s), so one workflow may not describe them all.", codeList(series))
		} else {
			warn("This looks like a monorepo, with packages in %s.", codeList(packages))
		}
	}
	if !r.Fresh && !r.Partial {
		r.Migration = h.migration()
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
	return fmt.Sprintf("With only %s, there is too little history to tell", counted(commitCount(s), "commit"))
}

// importSign says which dates betray an import, if any do.
func importSign(h *history.History) string {
	gitWasWritten := time.Date(2005, 4, 1, 0, 0, 0, 0, time.UTC)
	s := h.Snapshot
	ancient, beforeCreation, busiest := 0, 0, 0
	sameHour := map[time.Time]int{}
	for _, commit := range s.Commits {
		if commit.AuthoredAt.Before(gitWasWritten) {
			ancient++
		}
		if commit.CommittedAt.Before(s.CreatedAt.Add(-30 * history.Day)) {
			beforeCreation++
		}
		if hour := commit.CommittedAt.Truncate(time.Hour); hour.Sub(commit.AuthoredAt) > 30*history.Day {
			sameHour[hour]++
			busiest = max(busiest, sameHour[hour])
		}
	}
	isFork := s.Fork != nil && *s.Fork
	switch {
	case 2*beforeCreation > len(s.Commits) && !isFork:
		return ofLast(beforeCreation, len(s.Commits), "commit") + " predate the repository"
	case 2*busiest > len(s.Commits) && busiest >= fewestCommits:
		return fmt.Sprintf("%d commits that were written long before were all committed in one hour", busiest)
	case 4*ancient > len(s.Commits):
		return counted(ancient, "commit") + plural(ancient, " is", " are") + " older than Git itself"
	}
	return ""
}

var (
	manifests   = []string{"package.json", "go.mod", "Cargo.toml", "pyproject.toml", "setup.py", "pom.xml", "build.gradle", "build.gradle.kts", "composer.json", "pubspec.yaml", "mix.exs", "Package.swift"}
	notPackages = []string{"node_modules", "vendor", "third_party", "test", "tests", "testdata", "fixtures", "example", "examples", "samples", "docs", "doc", "website", "benchmarks", "tools", ".github"}
)

func packageFolders(paths []string) []string {
	folders := map[string]bool{}
	for _, file := range paths {
		folder := path.Dir(file)
		if slices.Contains(manifests, path.Base(file)) && folder != "." &&
			!slices.ContainsFunc(strings.Split(folder, "/"), func(part string) bool { return slices.Contains(notPackages, part) }) {
			folders[folder] = true
		}
	}
	return slices.Sorted(maps.Keys(folders))
}

// ownSeries lists the series of tags and release branches that are in use side by side.
func ownSeries(h *history.History) []string {
	series := map[string]bool{}
	for _, release := range h.Releases {
		if h.Age(release.CommittedAt) <= 365*history.Day {
			series[strings.TrimSuffix(release.Prefix, "v")] = true
		}
	}
	delete(series, "")
	var patterns []string
	for _, prefix := range slices.Sorted(maps.Keys(series)) {
		patterns = append(patterns, prefix+"*")
	}
	return patterns
}
