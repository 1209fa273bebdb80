package vcsconfig

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/phrase"
)

// Shape is the form of a title or of a file's name: fixed text around slots, as in "[{ticket}] {summary}".
// The slot for a type may list the project's own: "{number}.{type=feature,bugfix}.rst".
type Shape string

// The slots of a shape.
const (
	TypeSlot, ScopeSlot, TicketSlot, NumberSlot = "{type}", "{scope}", "{ticket}", "{number}"
	// CapitalSlot is a summary that starts with a capital letter.
	SummarySlot, CapitalSlot = "{summary}", "{Summary}"
)

// The patterns that slots are recognised by.
const (
	EmojiPattern  = `(?:\p{So}\x{FE0F}?|:\w+:)`
	TicketPattern = `(?:[A-Za-z][A-Za-z0-9]+-)?\d+\b`
	ScopePattern  = `[^\s:()\[\]]+(?: [^\s:()\[\]]+){0,2}`
)

var (
	typeList = regexp.MustCompile(`\{type=([^{}]+)\}`)
	anySlot  = regexp.MustCompile(`\{[^{}]*\}`)
	isEmoji  = regexp.MustCompile(`^` + EmojiPattern + `$`).MatchString
	// ticketPart is the ticket's slot with the marks that only set it off.
	ticketPart  = regexp.MustCompile(`^\[\{ticket\}\]:? ?| ?[\[(][\w/#-]*\{ticket\}[\])]|[\w/#-]*\{ticket\}[ :|-]*`)
	namesTicket = regexp.MustCompile(`\b[A-Z][A-Z0-9]+-\d+|#\d+|^\d{3}`).MatchString
)

// Types are those that the shape lists.
func (s Shape) Types() []string {
	if list := typeList.FindStringSubmatch(string(s)); list != nil {
		return strings.Fields(strings.ReplaceAll(list[1], ",", " "))
	}
	return nil
}

// Plain is the shape without its list of types.
func (s Shape) Plain() string { return typeList.ReplaceAllString(string(s), TypeSlot) }

// Has reports whether the shape has a slot.
func (s Shape) Has(slot string) bool { return strings.Contains(s.Plain(), slot) }

// WithoutTicket is a title's shape for a change that has no ticket.
func (s Shape) WithoutTicket() Shape {
	return Shape(strings.TrimSpace(ticketPart.ReplaceAllString(string(s), "")))
}

// Matcher accepts the texts that have the shape. A type need only be spelled like those listed, because a list
// that was learned lacks the rare ones.
func (s Shape) Matcher() *regexp.Regexp {
	typePattern := `\pL[\pL\d/_-]*`
	if types := strings.Join(s.Types(), ""); slices.ContainsFunc(s.Types(), isEmoji) {
		typePattern = EmojiPattern
	} else if types != strings.ToLower(types) && types == strings.ToUpper(types) {
		typePattern = `[A-Z/]{2,}\b`
	}
	quote := regexp.QuoteMeta
	return regexp.MustCompile("^" + strings.NewReplacer(
		quote(TypeSlot+": "), typePattern+`(?:\([^()]+\))?!?: `, // as Conventional Commits allow
		quote("): "), `\)!?: `,
		quote(TypeSlot), typePattern,
		quote(ScopeSlot), ScopePattern,
		quote(TicketSlot), `#?`+TicketPattern+`(?:[, ]+`+TicketPattern+`)*`,
		quote(NumberSlot), `\d+`,
		quote(SummarySlot), `\S.*`,
		quote(CapitalSlot), `[^\p{Ll}\s].*`,
		": ", ": ",
		" ", " ?",
	).Replace(quote(s.Plain())) + "$")
}

// TitleTest makes the test of whether a title has the shape. One with no ticket is held to the rest of the shape,
// and the test does not apply to it where there is no rest.
func (s Shape) TitleTest() func(title string) (fits, applies bool) {
	rest := s.WithoutTicket()
	whole, matchesRest := s.Matcher(), rest.Matcher().MatchString
	return func(title string) (bool, bool) {
		if fits := whole.MatchString(title); fits || namesTicket(title) {
			return fits, true
		}
		return matchesRest(title), rest != SummarySlot
	}
}

// told is the shape for a sentence, in inline Markdown.
func (s Shape) told() string {
	if len(s.Types()) == 0 {
		return phrase.Code(string(s))
	}
	return phrase.Code(s.Plain()) + ", with a type such as " + phrase.List(phrase.Codes(s.Types()), "or")
}

// hasOnly reports whether a shape is one short line whose slots are all among these.
func (s Shape) hasOnly(slots ...string) bool {
	unknown := func(slot string) bool { return !slices.Contains(slots, slot) }
	return shortLine(string(s)) && !slices.ContainsFunc(anySlot.FindAllString(s.Plain(), -1), unknown) &&
		!strings.ContainsAny(anySlot.ReplaceAllString(string(s), ""), "{}")
}

func titleFormat(typed string) (string, error) {
	if s := Shape(typed); !s.hasOnly(TypeSlot, ScopeSlot, TicketSlot, SummarySlot, CapitalSlot) ||
		strings.Count(strings.ToLower(typed), SummarySlot) != 1 {
		return "", fmt.Errorf("%s is not a title format: write one like `[{ticket}] {summary}`, with `{summary}` "+
			"and any of `{type}`, `{scope}` and `{ticket}`", quote(typed))
	}
	return typed, nil
}

func changelogName(typed string) (string, error) {
	name, err := projectPath(typed)
	if s := Shape(name); err != nil || !s.hasOnly(TypeSlot, NumberSlot, TicketSlot, SummarySlot) ||
		!strings.Contains(name, "{") || strings.Contains(strings.Join(s.Types(), " "), "..") {
		return "", fmt.Errorf("%s cannot name a changelog file: write a name like `{number}.{type}.md`, with any of "+
			"`{number}`, `{ticket}`, `{type}` and `{summary}`", quote(typed))
	}
	return name, nil
}
