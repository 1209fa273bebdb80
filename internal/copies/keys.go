package copies

import (
	"fmt"
	"strings"

	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/snapshot"
)

// A link is what two commits have in common, as a set of these.
type link uint8

const (
	trailer     link = 1 << iota // Git's own line says that one was picked from the other, or both from a third
	sameMoment                   // author and date of writing, which a cherry-pick keeps
	sameSubject                  // but for the marks that a backport puts around it
	sameNumber                   // of a pull request or an issue
	mention                      // a commit's id, or its subject in the list that a squash writes
)

const (
	digits    = "0123456789"
	hexDigits = digits + "abcdef"
	shortID   = 7
	usualKeys = 7 // of one commit
)

// Title is a commit's subject, or the title of the pull request that it merged.
func Title(c snapshot.Commit) string {
	if isMerge(c) {
		if title := gitnames.ParseMerge(c.Message, c.Committer.Name).Title; title != "" {
			return title
		}
	}
	return gitnames.Subject(c.Message)
}

// bare takes off a subject the marks around it, as in "[1.4] Fix it (#12) (backport #15)" and "v1.4: Fix it [2.x]".
func bare(subject string) string {
	for {
		subject = strings.Trim(subject, " .:\r\n")
		label, rest, labelled := strings.Cut(subject, ": ")
		closes, opens := strings.IndexAny(subject, "])"), strings.LastIndexAny(subject, "[(")
		switch {
		case closes > 0 && strings.ContainsAny(subject[:1], "[("):
			subject = subject[closes+1:]
		case labelled && !strings.ContainsAny(label, " (") && gitnames.KindOf(label) == gitnames.Version:
			subject = rest
		case opens > 0 && strings.ContainsAny(subject[len(subject)-1:], "])") &&
			strings.ContainsAny(subject[opens:], digits):
			subject = subject[:opens]
		default:
			return strings.ToLower(subject)
		}
	}
}

// named gives the ids that follow a phrase of Git's own in a message.
func named(message, phrase string) (ids []string) {
	for _, rest := range strings.Split(message, phrase)[1:] {
		if id := strings.TrimSuffix(rest, strings.TrimLeft(rest, hexDigits)); len(id) >= shortID {
			ids = append(ids, id)
		}
	}
	return ids
}

// Reverts maps the id of each commit that one of these undoes, by Git's own line, to the one that does.
func Reverts(commits []snapshot.Commit) map[string]string {
	reverts := map[string]string{}
	for _, c := range commits {
		for _, id := range named(c.Message, "This reverts commit ") {
			reverts[id] = c.ID
		}
	}
	return reverts
}

type key struct {
	link
	text string
}

// keysOf gives all that a commit can have in common with a copy.
// The subjects that a squash lists in its message count as each of the given links.
func keysOf(c snapshot.Commit, listedAs ...link) []key {
	subject := bare(Title(c))
	keys := append(make([]key, 0, usualKeys), key{trailer, c.ID}, key{mention, c.ID[:min(shortID, len(c.ID))]})
	if subject != "" {
		keys = append(keys, key{sameSubject, subject}, key{mention, subject})
	}
	if !c.AuthoredAt.IsZero() {
		keys = append(keys, key{sameMoment, fmt.Sprint(c.Author.Email, c.AuthoredAt.Unix())})
	}
	for _, id := range named(c.Message, "(cherry picked from commit ") {
		keys = append(keys, key{trailer, id})
	}
	for line := range strings.Lines(c.Message) {
		if strings.HasPrefix(line, "* ") || strings.HasPrefix(line, "- ") {
			listed := bare(line[2:])
			for _, as := range listedAs {
				keys = append(keys, key{as, listed})
			}
		}
	}
	for word := range strings.FieldsFuncSeq(strings.ReplaceAll(c.Message, "#", " #"), isSeparator) {
		if len(word) > 1 && word[0] == '#' && strings.Trim(word[1:], digits) == "" {
			keys = append(keys, key{sameNumber, word})
		} else if len(word) >= shortID && strings.Trim(word, hexDigits) == "" {
			keys = append(keys, key{mention, word[:shortID]})
		}
	}
	return keys
}

func isSeparator(r rune) bool { return r != '#' && (r < '0' || r > '9') && (r < 'a' || r > 'z') }
