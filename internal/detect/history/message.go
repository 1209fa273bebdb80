package history

import (
	"regexp"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/snapshot"
)

// Subject is the first line of a commit message.
func Subject(message string) string {
	subject, _, _ := strings.Cut(message, "\n")
	return strings.TrimSpace(subject)
}

// merge is what a merge commit's message says about it.
type merge struct {
	source      string
	pullRequest bool
	// catchUp marks the merge that `git pull` makes of a branch into itself.
	catchUp bool
}

var (
	pullMerge   = regexp.MustCompile(`^Merge pull request #\d+ (?:from|in \S+ from) (?:[^/:\s]+[/:])?(\S+)`)
	branchMerge = regexp.MustCompile(`^Merge (?:remote-tracking branch '[^/']+/|branch '|tag ')([^']+)'( of )?`)
	numberLast  = regexp.MustCompile(`^(\(#\d+\)\.?| #\d+)$`)
	numberFirst = regexp.MustCompile(`^(Auto merge of|Merge|Merge PR|Merged PR|Merge pull request) #?\d+`)
	release     = regexp.MustCompile(`(?i)^(release|hotfix)(es|s)?[-/_]`)
)

func parseMerge(commit snapshot.Commit) merge {
	subject := Subject(commit.Message)
	if m := pullMerge.FindStringSubmatch(subject); m != nil {
		return merge{source: m[1], pullRequest: true}
	}
	// GitLab, unlike Git, quotes the target of a merge request.
	parsed := merge{pullRequest: namesPull(commit) || commit.Committer.Name == "GitHub" || strings.Contains(subject, "' into '")}
	if m := branchMerge.FindStringSubmatch(subject); m != nil {
		parsed.source, parsed.catchUp = m[1], m[2] != ""
	}
	return parsed
}

func namesPull(commit snapshot.Commit) bool {
	subject := Subject(commit.Message)
	hash := strings.LastIndexByte(subject, '#')
	return hash > 0 && numberLast.MatchString(subject[hash-1:]) || numberFirst.MatchString(subject) ||
		strings.Contains(commit.Message, "\nSee merge request ") || strings.Contains(commit.Message, "\nPR-URL: ")
}

// reviewedElsewhere recognises what Gerrit and the exporters of internal repositories leave in a message.
func reviewedElsewhere(commit snapshot.Commit) bool {
	for _, mark := range []string{"\nChange-Id: ", "\nPiperOrigin-RevId: ", "\nDifferential Revision: "} {
		if strings.Contains(commit.Message, mark) {
			return true
		}
	}
	return strings.HasPrefix(commit.Message, `Merge "`)
}

var (
	routineWords = []string{
		"bump ", "(deps", "update deps", "update dependenc", "update-dep", "dependency update", "dependencies update", "lock file maintenance",
		"pre-commit autoupdate", "translated using", "translation update", "translations update",
	}
	routineTitle = regexp.MustCompile(`^(update \S+ (action |digest )?to v?\d|(\w+(\(\S+\))?: )?(prepare |preparing )?(for )?(release|version)?:? ?v?\d+\.\d+\S*( \(#\d+\))?$)`)
)

// routine recognises version bumps and updates of dependencies or translations, which say nothing about how people work.
func routine(title string) bool {
	title = strings.ToLower(title) + " "
	return slices.ContainsFunc(routineWords, func(words string) bool { return strings.Contains(title, words) }) ||
		strings.ContainsAny(title, "0123456789") && routineTitle.MatchString(title[:len(title)-1])
}
