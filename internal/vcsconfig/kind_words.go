package vcsconfig

import (
	"slices"
	"strings"
	"unicode"
)

// These kinds of change have no base of their own.
const (
	Docs     Kind = "docs"
	Chore    Kind = "chore" // upkeep, such as adding the config itself
	Backport Kind = "backport"
	Release  Kind = "release"
)

// kindWords are what projects call each kind of change in prefixes, types and labels, the usual word first.
// They only choose among the names that a project has, and no rule rests on them.
var kindWords = map[Kind]string{
	Feature:  "feat feature features enhancement enh new add added improvement imp minor story ✨ sparkles",
	Fix:      "fix bugfix bug fixed fixes patch 🐛",
	Breaking: "breaking major removal removed ⚠ 💥 warning boom",
	Hotfix:   "hotfix hotfixes",
	Docs:     "docs doc documentation 📖 📝 book memo",
	Chore:    "chore misc maintenance housekeeping mnt other ci 🌱 seedling",
	Backport: "backport backports",
	Release:  "release releases 🚀 🔖",
}

// Among picks the name that stands for the kind, such as "type: bug" for a fix. It is empty if none does.
func (k Kind) Among(names []string) string {
	separates := func(r rune) bool { return !unicode.In(r, unicode.L, unicode.So) }
	for word := range strings.FieldsSeq(kindWords[k]) {
		for _, name := range names {
			if slices.Contains(strings.FieldsFunc(strings.ToLower(name), separates), word) {
				return name
			}
		}
	}
	return ""
}

// NamesKind reports whether a name stands for any kind of change.
func NamesKind(name string) bool {
	for kind := range kindWords {
		if kind.Among([]string{name}) != "" {
			return true
		}
	}
	return false
}
