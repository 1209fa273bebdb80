package vcsconfig

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/workflow"
)

// Set changes one convention, taking key and value as ParseSetting does. An error leaves c as it was.
func (c *Conventions) Set(key, typedValue string) error {
	entry, err := ParseSetting(key, typedValue)
	if err != nil {
		return err
	}
	return c.Put(entry.Key, entry.Values...)
}

// ParseSetting reads a key and a value as people type them; the words of a key such as "work branch"
// may run on into the value. The value none gives no values, and a branch of that name goes in quotes.
// An error is inline Markdown for a maintainer.
func ParseSetting(key, typedValue string) (Entry, error) {
	convention, value, ok := splitSetting(key, typedValue)
	var typed []string
	var err error
	switch {
	case !ok:
		return Entry{}, noSuchConvention(key)
	case value == "":
		return Entry{}, fmt.Errorf("`%s` needs a value, such as `%s`, or `none` to clear it",
			convention.Key, convention.Example)
	case convention.choice.spellings[strings.ToLower(value)] != "": // "guard none" means off, not the default.
		typed = []string{value}
	case slices.Contains([]string{"none", "clear", "unset", "-", `""`}, strings.ToLower(value)):
	case convention.IsList():
		typed, err = convention.split(strings.TrimSuffix(value, "."))
	case convention.parse != nil && !convention.spaced && unquote(value) == value && strings.Contains(value, " "):
		err = fmt.Errorf("%s is more than one word: leave the others out, or put the value in backticks", quote(value))
	default:
		typed = []string{unquote(value)}
	}
	var parsed Conventions
	if err == nil {
		err = convention.put(&parsed, typed)
	}
	return Entry{Key: convention.Key, Label: convention.Label, Values: convention.get(&parsed)}, err
}

func noSuchConvention(key string) error {
	return fmt.Errorf("there is no convention %s: use one of `%s`", quote(key), strings.Join(Keys(), "`, `"))
}

// splitSetting finds the longest run of up to three words that is a key.
func splitSetting(key, value string) (Convention, string, bool) {
	value = strings.TrimSpace(value)
	convention, found := ConventionNamed(key)
	longer, rest := key, value
	for range 2 {
		var word string
		word, rest, _ = strings.Cut(rest, " ")
		longer, rest = longer+word, strings.TrimSpace(rest)
		if other, ok := ConventionNamed(longer); ok && workflow.Letters(word) != "" {
			convention, value, found = other, rest, true
		}
	}
	for _, filler := range []string{"= ", ": ", "to "} {
		value = strings.TrimSpace(strings.TrimPrefix(value, filler))
	}
	return convention, value, found
}

// ConventionNamed finds a convention by its key, however that is typed.
func ConventionNamed(typed string) (Convention, bool) {
	i := slices.IndexFunc(AllConventions, func(f Convention) bool { return f.Key == typed })
	if i < 0 {
		letters := workflow.Letters(typed)
		i = slices.IndexFunc(AllConventions, func(f Convention) bool {
			return workflow.Letters(f.Key) == letters || slices.Contains(f.aliases, letters)
		})
	}
	if i < 0 {
		return Convention{}, false
	}
	return AllConventions[i], true
}

// Describe is the convention with a key, or an empty one if there is none.
func Describe(key string) Convention {
	convention, _ := ConventionNamed(key)
	return convention
}

var (
	listToken      = regexp.MustCompile("`[^`]*`|\"[^\"]*\"|,|[^\\s,]+")
	listSeparators = []string{",", "and", "or", "and/or", "then", "&", "+", "|", "->", "→", ">"}
	// itemEnd is how an item ends. Any other mark there belongs to a remark, as in "thanks!" or "(please)".
	itemEnd   = regexp.MustCompile("[\\pL\\pM\\d/_*:`\"'”’-]$")
	plainWord = regexp.MustCompile(`^@?\pL+[.!?]*$`)
)

// split reads a list on one line, as in "a, b or c", "[a, b]" and "a -> b". The error is about a word that may be no
// item: one with no separator beside it, one that ends a remark, or one among prefixes that have a slash.
func (f Convention) split(typed string) (items []string, leftOver error) {
	tokens := listToken.FindAllString(strings.ReplaceAll(strings.Trim(unquote(typed), "[]"), "; ", ", "), -1)
	isItem := func(i int) bool {
		return i >= 0 && i < len(tokens) && !slices.Contains(listSeparators, strings.ToLower(tokens[i]))
	}
	amongPrefixes := f.Key == BranchPrefixesKey && strings.Contains(typed, "/")
	for i, token := range tokens {
		switch {
		case !isItem(i):
			continue
		case f.spaced && isItem(i-1):
			items[len(items)-1] += " " + token
			continue
		case !f.spaced && !itemEnd.MatchString(token), plainWord.MatchString(token) &&
			(!f.spaced && (isItem(i-1) || isItem(i+1)) || amongPrefixes || strings.ContainsAny(token, ".!?")):
			leftOver = fmt.Errorf("%s is left over: leave it out, or quote it as one item of a list like `%s`",
				quote(token), f.Example)
		}
		items = append(items, unquote(token))
	}
	return items, leftOver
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
