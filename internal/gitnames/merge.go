package gitnames

import (
	"regexp"
	"strings"
)

// Merge is what a merge commit's message says about it.
type Merge struct {
	Source      string
	PullRequest bool
	// Title is the pull request's, where GitHub wrote it into the message.
	Title string
	// CatchUp marks the merge that `git pull` makes of a branch into itself.
	CatchUp bool
}

var (
	pullMerge   = regexp.MustCompile(`^Merge pull request #\d+ (?:from|in \S+ from) (?:[^/:\s]+[/:])?(\S+)`)
	branchMerge = regexp.MustCompile(`^Merge (?:remote-tracking branch '[^/']+/|branch '|tag ')([^']+)'( of )?`)
	// forgeMerge is the subject that Gitea or Bitbucket writes.
	forgeMerge = regexp.MustCompile(`^(?:Merge pull request '.*' \(#\d+\) from (?:\S+:)?(\S+) into \S+|` +
		`Merged in (\S+) \(pull request #\d+\))$`)
	pullNumber  = anyOf(`^Merge pull request #\d+`, `\(#\d+\)$`)
	numberLast  = regexp.MustCompile(`^(\(#\d+\)\.?| #\d+)( \[[^\]]+\])?$`)
	numberFirst = regexp.MustCompile(`^(Auto merge of|Merge|Merge PR|Merged PR|Merge pull request|Pull request) #?\d+`)
)

// ParseMerge reads the message of a merge commit, which the named committer made.
func ParseMerge(message, committer string) Merge {
	subject := Subject(message)
	if m := pullMerge.FindStringSubmatch(subject); m != nil {
		_, body, _ := strings.Cut(message, "\n")
		return Merge{Source: m[1], PullRequest: true, Title: Subject(strings.TrimSpace(body))}
	}
	if m := forgeMerge.FindStringSubmatch(subject); m != nil {
		return Merge{Source: m[1] + m[2], PullRequest: true}
	}
	// GitLab, unlike Git, quotes the target of a merge request.
	parsed := Merge{PullRequest: NamesPullOnAnyForge(message) || strings.Contains(subject, "' into '")}
	if m := branchMerge.FindStringSubmatch(subject); m != nil {
		parsed.Source, parsed.CatchUp = m[1], m[2] != ""
	} else if committer == "GitHub" { // with Git's own subject, it would be the "Update branch" button
		parsed.PullRequest = true
		if !strings.HasPrefix(subject, "Merge ") {
			parsed.Title = subject
		}
	}
	return parsed
}

// PullNumber is the number that GitHub adds to a subject when it lands a pull request, or 0.
func PullNumber(message string) int {
	return append(VersionIn(pullNumber().FindString(Subject(message))), 0)[0]
}

// NamesPullOnAnyForge reports whether a message has such a number, in the form of any forge or merging tool.
func NamesPullOnAnyForge(message string) bool {
	subject := Subject(message)
	hash := strings.LastIndexByte(subject, '#')
	return hash > 0 && numberLast.MatchString(subject[hash-1:]) || numberFirst.MatchString(subject) ||
		LinksPull(message)
}

// LinksPull recognises the words with which other forges and merging tools point to a pull request.
// Unlike a bare number, they cannot mean an issue.
func LinksPull(message string) bool {
	return containsAny(message, "\nSee merge request ", "\nPR-URL: ", "\nPull-request: ", "\nPull Request: ",
		"\nPull-Request: ", "\nPart-of: <", "\n(Merged from http") ||
		strings.HasPrefix(message, "Merge") && forgeMerge.MatchString(Subject(message))
}

// ReviewedElsewhere recognises what Gerrit and the exporters of internal repositories leave in a message.
func ReviewedElsewhere(message string) bool {
	return strings.HasPrefix(message, `Merge "`) || containsAny(message,
		"\nChange-Id: ", "\nPiperOrigin-RevId: ", "\nGitOrigin-RevId: ", "\nDifferential Revision: ",
		"\nfbshipit-source-id: ")
}
