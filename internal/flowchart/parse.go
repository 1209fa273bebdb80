package flowchart

import (
	"cmp"
	"html"
	"regexp"
	"strings"
)

const nodePattern = `(\w+)(?:\(\["([^"]*)"\]\))?`

var (
	firstLine     = regexp.MustCompile(`^flowchart (LR|TD|TB)\s*$`)
	arrowLine     = regexp.MustCompile(`^` + nodePattern + ` -->(?:\|"([^"]*)"\|)? ` + nodePattern + `$`)
	characterCode = regexp.MustCompile(`#\d+;`)
)

// Parse reads the small part of Mermaid that the App writes. It gives no arrows for any other.
func Parse(source string) (arrows []Arrow) {
	lines := strings.Split(strings.TrimSpace(source), "\n")
	if !firstLine.MatchString(lines[0]) || len(lines) > maxArrows+1 {
		return nil
	}
	texts := map[string]string{}
	node := func(id, label string) string {
		texts[id] = cmp.Or(texts[id], decode(label), id)
		return texts[id]
	}
	for _, line := range lines[1:] {
		match := arrowLine.FindStringSubmatch(strings.TrimSpace(line))
		if match == nil {
			return nil
		}
		arrows = append(arrows, Arrow{node(match[1], match[2]), node(match[4], match[5]), decode(match[3])})
	}
	return arrows
}

func decode(label string) string {
	return characterCode.ReplaceAllStringFunc(label, func(code string) string {
		return html.UnescapeString("&" + code)
	})
}
