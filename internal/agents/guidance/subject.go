package guidance

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

const (
	maxSubject = 72
	// unknownScope stands in a title until the agent has chosen the scope.
	unknownScope      = "SCOPE"
	conventionalStart = vcsconfig.TypeSlot + ": "
)

var summarySlot = regexp.MustCompile(`(?i)\{summary\}`)

// parseDescription reads a request's description, which may be a Conventional Commits subject already.
func parseDescription(c vcsconfig.Config, request Request) gitnames.Conventional {
	text := phrase.OneLine(request.Description, 2*maxSubject)
	format := vcsconfig.Shape(c.Conventions.TitleFormat)
	parsed, ok := gitnames.ParseConventional(text)
	types := slices.Concat(c.Conventions.CommitTypes, format.Types(), gitnames.UsualTypes)
	switch {
	case ok && format.Has(vcsconfig.ScopeSlot) && !format.Has(vcsconfig.TypeSlot):
		parsed.Scope = cmp.Or(parsed.Scope, parsed.Type)
	case !ok || spelledAsIn(types, parsed.Type) == "":
		parsed = gitnames.Conventional{Description: text}
	}
	parsed.Description = strings.TrimSuffix(parsed.Description, ".")
	parsed.Scope = cmp.Or(phrase.OneLine(strings.Trim(request.Scope, " ()[]:"), maxSubject/2), parsed.Scope)
	parsed.Breaking = parsed.Breaking || request.Kind == Breaking
	return parsed
}

// spelledAsIn returns a word as a list spells it, or nothing if the list lacks it in any letter case.
func spelledAsIn(list []string, word string) string {
	if i := slices.IndexFunc(list, func(item string) bool { return strings.EqualFold(item, word) }); i >= 0 {
		return list[i]
	}
	return ""
}

// writeSubjects sets the title and the commit's message, which is the title unless the rules set them apart.
func (p *planner) writeSubjects() {
	rules := p.config.Conventions
	format := vcsconfig.Shape(rules.TitleFormat)
	inCommit := rules.TicketGoesIn(vcsconfig.InCommit)
	inTitle := rules.TicketGoesIn(vcsconfig.InTitle) || format.Has(vcsconfig.TicketSlot)
	p.Title = p.subject(format, inTitle || inCommit)
	_, typed := gitnames.ParseConventional(p.Title)
	if p.config.IsConventional() && (!typed || !format.Has(vcsconfig.TypeSlot)) {
		format = ""
	}
	// In a squash, a lone commit's subject lands in place of the title.
	p.CommitMessage = p.subject(format, inCommit || inTitle && rules.MergeMethod == vcsconfig.Squash)
}

// subject fills in a format. With none, it writes in the style of the project's commits.
func (p planner) subject(format vcsconfig.Shape, withTicket bool) string {
	if format == "" {
		if format = vcsconfig.SummarySlot; p.config.IsConventional() {
			format = conventionalStart + vcsconfig.SummarySlot
		}
	}
	ticket, summary := p.ticket, p.change.Description
	named := regexp.MustCompile(`(?i)[\[(]?#?\b` + regexp.QuoteMeta(ticket) + `\b[\])]?:? ?`)
	switch {
	case ticket == "" || !withTicket:
		return p.fill(format.WithoutTicket(), summary)
	case format.Has(vcsconfig.TicketSlot) && !isNumber(ticket):
		return p.fill(format, cmp.Or(strings.TrimSpace(named.ReplaceAllString(summary, "")), summary))
	case format.Has(vcsconfig.TicketSlot) || named.MatchString(summary):
		return p.fill(format, summary)
	}
	// The format has no place for the ticket, so it goes where the ticket's pattern accepts it.
	afterSummary := func(mark string) vcsconfig.Shape { // A format may end in fixed text, such as a full stop.
		return vcsconfig.Shape(summarySlot.ReplaceAllString(string(format), "$0 "+mark))
	}
	formats := []vcsconfig.Shape{afterSummary("({ticket})"), afterSummary("[{ticket}]")}
	if isNumber(ticket) { // Git drops a line that starts with # when a message is edited.
		formats = []vcsconfig.Shape{afterSummary("(#{ticket})")}
	} else if format == vcsconfig.SummarySlot {
		formats = []vcsconfig.Shape{"{ticket}: " + format, "[{ticket}] " + format}
	}
	pattern := regexp.MustCompile(p.config.Conventions.TicketPattern)
	i := slices.IndexFunc(formats, func(f vcsconfig.Shape) bool { return pattern.MatchString(p.fill(f, summary)) })
	return p.fill(formats[max(i, 0)], summary)
}

func (p planner) fill(format vcsconfig.Shape, summary string) string {
	text, listsTypes := format.Plain(), len(format.Types()) > 0
	if p.change.Scope != "" && !format.Has(vcsconfig.ScopeSlot) && !listsTypes {
		text = strings.Replace(text, conventionalStart, "{type}({scope}): ", 1)
	}
	if p.change.Breaking && strings.HasPrefix(text, vcsconfig.TypeSlot) && !listsTypes {
		text = strings.Replace(text, ": ", "!: ", 1)
	}
	// A summary goes on in lower case after a type or a scope, unless it starts with a word such as "CSV".
	first, size := utf8.DecodeRuneInString(summary)
	second, _ := utf8.DecodeRuneInString(summary[size:])
	before, _, usual := strings.Cut(text, vcsconfig.SummarySlot)
	if !usual || !strings.Contains(before, ": ") || !strings.Contains(before, vcsconfig.TypeSlot) &&
		!strings.Contains(before, vcsconfig.ScopeSlot) {
		first = unicode.ToUpper(first)
	} else if !unicode.IsUpper(second) {
		first = unicode.ToLower(first)
	}
	write := func(summary string) string {
		return strings.NewReplacer(
			vcsconfig.TypeSlot, cmp.Or(p.typeAmong(format.Types()), p.typeAmong(p.config.Conventions.CommitTypes),
				p.typeAmong(gitnames.UsualTypes)),
			vcsconfig.ScopeSlot, cmp.Or(p.change.Scope, unknownScope), vcsconfig.TicketSlot, p.ticket,
			vcsconfig.SummarySlot, summary, vcsconfig.CapitalSlot, summary,
		).Replace(text)
	}
	room := max(maxSubject-utf8.RuneCountInString(write("")), maxSubject/2)
	return write(phrase.OneLine(string(first)+summary[size:], room))
}

// typeAmong is the type that the description names, else the one for the kind of change, else the first, if any.
func (p planner) typeAmong(types []string) string {
	return cmp.Or(spelledAsIn(types, p.change.Type), nameFor(p.kind, types), cmp.Or(types...))
}

func isNumber(ticket string) bool { return strings.Trim(ticket, "0123456789") == "" }

// spelledTicket writes a ticket in the way that the repository's pattern accepts, in capitals if that will do.
func spelledTicket(c vcsconfig.Config, typed string) string {
	ticket := slug(typed[strings.LastIndex(strings.TrimRight(typed, "/ "), "/")+1:]) // It may be a link.
	for _, spelling := range []string{strings.ToUpper(ticket), strings.ToLower(ticket)} {
		if c.Conventions.TicketPattern != "" && matchesTicket(c, spelling) {
			return spelling
		}
	}
	return ticket
}

// ticketInBranch is in lower case where the pattern takes any case, and spells the ticket's key so.
func (p planner) ticketInBranch() string {
	pattern, anyCase := strings.CutPrefix(p.config.Conventions.TicketPattern, "(?i)")
	if anyCase && pattern == strings.ToLower(pattern) {
		return strings.ToLower(p.ticket)
	}
	return p.ticket
}

// matchesTicket tries the pattern on a ticket alone, and with what stands around it in a name or a title.
func matchesTicket(c vcsconfig.Config, ticket string) bool {
	inPlace := []string{ticket, "#" + ticket, ticket + "-", "/" + ticket + "-", ticket + ": ", "[" + ticket + "] "}
	return slices.ContainsFunc(inPlace, regexp.MustCompile(c.Conventions.TicketPattern).MatchString)
}
