package comment

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/phrase"
)

const (
	maxArrows = 12
	maxLabel  = 60
)

// diagram draws a Mermaid flowchart in which outside text appears only in quoted labels.
// It runs top down, because GitHub shrinks a wide one to fit a phone.
func (p *page) diagram(flow []detect.Step) {
	if len(flow) == 0 {
		return
	}
	flow = flow[:min(len(flow), maxArrows)]
	lines, ids := []string{"flowchart TD"}, map[string]string{}
	node := func(name string) string {
		if id, ok := ids[name]; ok {
			return id
		}
		ids[name] = fmt.Sprintf("n%d", len(ids))
		return ids[name] + "([" + label(name) + "])"
	}
	for _, step := range flow {
		arrow := "-->"
		if step.Label != "" {
			arrow += "|" + label(step.Label) + "|"
		}
		lines = append(lines, fmt.Sprintf("  %s %s %s", node(step.From), arrow, node(step.To)))
	}
	p.fenced("mermaid", strings.Join(lines, "\n"))
}

// label quotes text for Mermaid, which reads Markdown, HTML, icons and formulas
// in labels. All that is not plainly harmless becomes a character code.
func label(text string) string {
	runes := []rune(phrase.OneLine(text, maxLabel))
	var quoted strings.Builder
	for i, r := range runes {
		inner := i > 0 && i < len(runes)-1
		switch {
		case unicode.IsLetter(r) && r < 0xfb00, unicode.IsDigit(r), r == '/':
		case inner && (r == ' ' || r == ','):
		case inner && (r == '.' || r == '-') && (unicode.IsDigit(runes[i+1]) || unicode.IsLetter(runes[i+1])) &&
			!strings.Contains(text, "www."):
		case r == '*' && i > 0 && strings.Count(text, "*") == 1:
		default:
			fmt.Fprintf(&quoted, "#%d;", r)
			continue
		}
		quoted.WriteRune(r)
	}
	if quoted.Len() == 0 {
		return `" "`
	}
	return `"` + quoted.String() + `"`
}
