package gitnames

import (
	"iter"
	"regexp"
	"slices"
	"strings"
)

// Subject is the first line of a commit message.
func Subject(message string) string {
	subject, _, _ := strings.Cut(message, "\n")
	return strings.TrimSpace(subject)
}

// UsualTypes are the types of Conventional Commits that need no list of a project's own.
var UsualTypes = []string{
	"feat", "fix", "docs", "style", "refactor", "perf", "test", "build", "ci", "chore", "revert", "deps",
}

// Conventional is a subject in the form of Conventional Commits: "feat(api)!: add search".
type Conventional struct {
	Type        string // as written: the specification allows any type, in any letter case
	Scope       string
	Breaking    bool
	Description string
}

var (
	conventionalSubject = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9]*)(?:\(([^()]*)\))?(!?): +(\S.*)`)
	writtenByGit        = regexp.MustCompile(`^((Revert|Reapply) "|(fixup|squash|amend)! )`)
	signOff             = regexp.MustCompile(`(?im)^Signed-off-by: *\S`)
)

// ParseConventional reads the subject of a message, or a pull request's title.
func ParseConventional(message string) (Conventional, bool) {
	parts := conventionalSubject.FindStringSubmatch(Subject(message))
	if parts == nil {
		return Conventional{}, false
	}
	return Conventional{Type: parts[1], Scope: parts[2], Breaking: parts[3] != "", Description: parts[4]}, true
}

// WrittenByGit reports whether Git chose the subject, so that no team's style applies to it.
func WrittenByGit(message string) bool { return writtenByGit.MatchString(message) }

// SignedOff reports whether a message has a Signed-off-by trailer.
func SignedOff(message string) bool {
	return strings.Contains(strings.ToLower(message), "signed-off-by:") && signOff.MatchString(message)
}

// notTrackers are spelled like a ticket's key when a number follows: standards, advisories, proposals and placeholders.
var notTrackers = strings.Fields(`CVE CWE GHSA RUSTSEC PYSEC GO RFC PEP ISO IEEE ECMA UTF SHA MD AES RSA TLS SSL HTTP
	GPL LGPL AGPL BSD MPL CC EIP ERC BIP KEP KIP FLIP PIP JEP JSR ADR GPT JDK PHP PY RHEL WCAG X86 ARM FIPS COVID
	GH PR ISSUE ISSUES BUG FIX HOTFIX FEATURE PATCH RELEASE REVERT STEP PHASE PART TASK TICKET JIRA ABC XYZ XXX PROJ`)

// IsTrackerKey reports whether the capitals before the number in "SHOP-12" can name a project in an issue tracker.
func IsTrackerKey(key string) bool { return !slices.Contains(notTrackers, key) }

// topicKinds are the words for a kind of change that branch names start with.
var topicKinds = slices.Concat(UsualTypes, strings.Fields(`feature features fixes bug bugfix hotfix doc tests task story
	issue enhancement improvement maintenance infra`))

// TopicPrefix gives the start of a branch's name that tells the kind of change, separator included, or else "".
func TopicPrefix(branch string) string {
	if end := strings.IndexAny(branch, "/_-"); end > 0 && slices.Contains(topicKinds, branch[:end]) {
		return branch[:end+1]
	}
	return ""
}

var ticket = regexp.MustCompile(`(?:^|[^A-Za-z0-9])([A-Za-z][A-Za-z0-9]{1,14})-(\d+)(\.\d)?`)

// Tickets yields the key, as it is written, and the number of each ticket in a subject or a branch's name.
func Tickets(text string) iter.Seq2[string, string] {
	return func(yield func(key, number string) bool) {
		if !strings.Contains(text, "-") {
			return
		}
		for _, parts := range ticket.FindAllStringSubmatch(text, -1) {
			isVersion := parts[3] != ""
			if !isVersion && IsTrackerKey(strings.ToUpper(parts[1])) && !yield(parts[1], parts[2]) {
				return
			}
		}
	}
}
