package vcsconfig

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/branchwise/branchwise/internal/workflow"
)

// convention describes one field of Conventions. Exactly one of text, list and flag is set.
type convention struct {
	key, label string
	aliases    []string // as letters
	example    string
	about      string
	read       func(typed string) (string, error)

	text func(*Conventions) *string
	list func(*Conventions) *[]string
	flag func(*Conventions) *bool
}

var conventions = []convention{
	{
		key: "work_branch", label: "Work branch", aliases: []string{"work", "base", "basebranch", "prbase", "pullrequestbase", "integrationbranch", "developmentbranch"},
		example: "develop", about: "Everyday changes start from this branch, and their pull requests go against it.",
		read: branchName, text: func(c *Conventions) *string { return &c.WorkBranch },
	},
	{
		key: "default_branch", label: "Default branch", aliases: []string{"default"},
		example: "main", about: "The branch that GitHub shows first, and preselects for pull requests.",
		read: branchName, text: func(c *Conventions) *string { return &c.DefaultBranch },
	},
	{
		key: "production_branch", label: "Production branch", aliases: []string{"production", "prod", "prodbranch"},
		example: "main", about: "The branch that holds what is released.",
		read: branchName, text: func(c *Conventions) *string { return &c.ProductionBranch },
	},
	{
		key: "hotfix_base", label: "Hotfix base", aliases: []string{"hotfix", "hotfixes", "hotfixbranch"},
		example: "main", about: "Urgent fixes start from this branch, and their pull requests go against it.",
		read: branchName, text: func(c *Conventions) *string { return &c.HotfixBase },
	},
	{
		key: "release_branches", label: "Release branches", aliases: []string{"releases", "releasebranch"},
		example: "2.x, 1.x", about: "The versions that are still maintained, newest first.",
		read: branchName, list: func(c *Conventions) *[]string { return &c.ReleaseBranches },
	},
	{
		key: "environments", label: "Environments", aliases: []string{"environment", "envs", "environmentbranches"},
		example: "staging, production", about: "The branches that work is promoted through, in order, after the work branch.",
		read: branchName, list: func(c *Conventions) *[]string { return &c.Environments },
	},
	{
		key: "branch_prefixes", label: "Branch prefixes", aliases: []string{"prefixes", "prefix", "branchprefix"},
		example: "feature/, fix/", about: "What branch names start with, separator included.",
		read: branchPrefix, list: func(c *Conventions) *[]string { return &c.BranchPrefixes },
	},
	{
		key: "ticket_pattern", label: "Ticket pattern", aliases: []string{"ticket", "tickets"},
		example: "PROJ-[0-9]+", about: "A regular expression (RE2) for the ticket in a branch name.",
		read: ticketPattern, text: func(c *Conventions) *string { return &c.TicketPattern },
	},
	{
		key: "merge_method", label: "Merge method", aliases: []string{"merge", "mergestyle", "mergestrategy"},
		example: "squash", about: "How pull requests are merged.",
		read: mergeMethods.read, text: func(c *Conventions) *string { return &c.MergeMethod },
	},
	{
		key: "commit_style", label: "Commit style", aliases: []string{"commit", "commits", "commitmessages"},
		example: "conventional", about: "How commit messages are written.",
		read: commitStyles.read, text: func(c *Conventions) *string { return &c.CommitStyle },
	},
	{
		key: "sign_off", label: "Sign-off", aliases: []string{"dco", "signedoffby"},
		example: "yes", about: "Whether every commit needs a Signed-off-by line.",
		read: yesOrNo.read, flag: func(c *Conventions) *bool { return &c.SignOff },
	},
	{
		key: "tag_pattern", label: "Tag pattern", aliases: []string{"tag", "tags", "tagformat"},
		example: "vX.Y.Z", about: "The shape of release tags.",
		read: tagPattern, text: func(c *Conventions) *string { return &c.TagPattern },
	},
}

// Entry is a convention that is set. Its values are plain text from outside.
type Entry struct {
	Key, Label string
	Values     []string
}

// Entries lists the conventions that are set, in the order of the file.
func (c Conventions) Entries() []Entry {
	var entries []Entry
	for _, field := range conventions {
		if values := field.get(&c); len(values) > 0 {
			entries = append(entries, Entry{Key: field.key, Label: field.label, Values: values})
		}
	}
	return entries
}

// Branches lists every branch that the conventions name, once each.
func (c Conventions) Branches() []string {
	return distinct(slices.Concat([]string{c.WorkBranch, c.DefaultBranch, c.ProductionBranch, c.HotfixBase}, c.ReleaseBranches, c.Environments))
}

// Keys lists the names of all conventions.
func Keys() []string {
	keys := make([]string, len(conventions))
	for i, field := range conventions {
		keys[i] = field.key
	}
	return keys
}

// Set changes one convention, taking key and value as people type them; the words of a key
// such as "work branch" may run on into the value. The value none clears a convention, and a
// branch of that name goes in quotes. An error is inline Markdown for a maintainer, and leaves c as it was.
func (c *Conventions) Set(key, typedValue string) error {
	field, value, ok := splitSetting(key, typedValue)
	if !ok {
		return fmt.Errorf("there is no convention %s: use one of `%s`", quote(key), strings.Join(Keys(), "`, `"))
	}
	switch word := strings.ToLower(value); {
	case word == "":
		return fmt.Errorf("`%s` needs a value, such as `%s`, or `none` to clear it", field.key, field.example)
	case word == "none", word == "clear", word == "unset", word == "-", word == `""`:
		return field.set(c, nil)
	case field.list != nil:
		return field.set(c, splitList(value))
	}
	return field.set(c, []string{unquote(value)})
}

func splitSetting(key, value string) (convention, string, bool) {
	value = strings.TrimSpace(value)
	field, found := conventionNamed(key)
	longer, rest := key, value
	for range 2 {
		var word string
		word, rest, _ = strings.Cut(rest, " ")
		longer, rest = longer+word, strings.TrimSpace(rest)
		if other, ok := conventionNamed(longer); ok && workflow.Letters(word) != "" {
			field, value, found = other, rest, true
		}
	}
	for _, filler := range []string{"= ", ": ", "to "} {
		value = strings.TrimSpace(strings.TrimPrefix(value, filler))
	}
	return field, value, found
}

func conventionNamed(typed string) (convention, bool) {
	plain := workflow.Letters(typed)
	for _, field := range conventions {
		if workflow.Letters(field.key) == plain || slices.Contains(field.aliases, plain) {
			return field, true
		}
	}
	return convention{}, false
}

// splitList reads "a, b", "a and b", "[a, b]" and "a -> b".
func splitList(typed string) []string {
	var items []string
	for item := range strings.FieldsFuncSeq(strings.Trim(unquote(typed), "[]"), func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		if !slices.Contains([]string{"and", "then", "->", "→", ">"}, item) {
			items = append(items, unquote(item))
		}
	}
	return items
}

func unquote(typed string) string {
	for _, marks := range [][2]string{{"`", "`"}, {`"`, `"`}, {"'", "'"}, {"“", "”"}, {"‘", "’"}} {
		rest, opened := strings.CutPrefix(typed, marks[0])
		if inner, closed := strings.CutSuffix(rest, marks[1]); opened && closed && !strings.Contains(inner, marks[1]) {
			return strings.TrimSpace(inner)
		}
	}
	return typed
}

func (f convention) get(c *Conventions) []string {
	switch {
	case f.list != nil:
		return distinct(*f.list(c))
	case f.text != nil:
		return distinct([]string{*f.text(c)})
	case *f.flag(c):
		return []string{"yes"}
	}
	return nil
}

// set checks and stores the values; none clears the convention.
func (f convention) set(c *Conventions, typed []string) error {
	if len(typed) > maxListed {
		return fmt.Errorf("`%s` takes at most %d names", f.key, maxListed)
	}
	values := make([]string, max(len(typed), 1))
	for i, item := range typed {
		var err error
		if values[i], err = f.read(item); err != nil {
			return err
		}
	}
	switch {
	case f.list != nil:
		*f.list(c) = distinct(values)
	case f.text != nil:
		*f.text(c) = values[0]
	default:
		*f.flag(c) = values[0] == "yes"
	}
	return nil
}

// distinct copies the values that are neither empty nor repeated.
func distinct(values []string) []string {
	var kept []string
	for _, value := range values {
		if value != "" && !slices.Contains(kept, value) {
			kept = append(kept, value)
		}
	}
	return kept
}
