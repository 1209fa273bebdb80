package guidance

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// codexLimit is how much of AGENTS.md Codex reads.
const codexLimit = 32 << 10

const byteOrderMark = "\ufeff"

// withBlock replaces the marked block, or adds it at the end. Every other byte stays.
// If the block would then end past limit, it goes near the top instead.
func withBlock(old []byte, block string, limit int) ([]byte, error) {
	if bytes.IndexByte(old, 0) >= 0 {
		return nil, errors.New("save the file as UTF-8 text")
	}
	newline := "\n"
	if bytes.Contains(old, []byte("\r\n")) {
		newline = "\r\n"
	} else if bytes.Contains(old, []byte("\r")) && !bytes.Contains(old, []byte("\n")) {
		newline = "\r"
	}
	fresh := []byte(strings.ReplaceAll(block, "\n", newline))
	before, held, after, err := cutBlock(old)
	if err != nil {
		return nil, err
	}
	if readsTheSame(held, fresh) { // A formatter's layout stays, or the two would undo each other.
		fresh = held
	}
	if held == nil {
		before = withBlankLine(before, newline)
	}
	if len(before)+len(fresh) > limit {
		rest := slices.Concat(before, after)
		if held == nil {
			rest = old
		}
		at := placeNearTop(withLineFeeds(rest), limit-len(fresh)-2*len(newline))
		before, after = withBlankLine(rest[:at], newline), slices.Concat([]byte(newline), rest[at:])
		fresh = slices.Concat(bytes.TrimRight(fresh, "\r\n"), []byte(newline))
	}
	content := slices.Concat(before, fresh, after)
	if len(markers(content)) != 2 {
		return nil, errors.New("the file ends inside a code block: close it")
	}
	return content, nil
}

// cutBlock splits a file around its marked block. With none, all of the file is before.
func cutBlock(file []byte) (before, block, after []byte, err error) {
	found := markers(file)
	switch {
	case len(found) == 0:
		return file, nil, nil, nil
	case len(found) != 2 || !isMarker(found[0], StartMarker) || !isMarker(found[1], EndMarker):
		return nil, nil, nil, fmt.Errorf("line %d: keep one `%s` and one `%s` after it, or remove them all",
			found[0].number, StartMarker, EndMarker)
	}
	return file[:found[0].start], file[found[0].start:found[1].end], file[found[1].end:], nil
}

func holdsBlock(file []byte, block string) bool {
	_, held, _, _ := cutBlock(file)
	return readsTheSame(held, []byte(block))
}

// addedToBlock lists the lines that a file's block has beside those of the fresh one. If it lacks any of those,
// the rules have changed, and an old line cannot be told from a person's.
func addedToBlock(file []byte, fresh string) []string {
	linesOf := func(text string) []string { return trimmedLine.FindAllString(text, -1) }
	_, held, _, _ := cutBlock(file)
	old, ours := linesOf(string(held)), linesOf(fresh)
	if slices.ContainsFunc(ours, func(line string) bool { return !slices.Contains(old, line) }) {
		return nil
	}
	return slices.DeleteFunc(old, func(line string) bool { return slices.Contains(ours, line) })
}

func withBlankLine(content []byte, newline string) []byte {
	for len(content) > 0 && string(content) != byteOrderMark && !bytes.HasSuffix(content, []byte(newline+newline)) {
		content = slices.Concat(content, []byte(newline))
	}
	return content
}

// readsTheSame compares Markdown as it is rendered, whatever its wrapping, bullets and blank lines.
func readsTheSame(a, b []byte) bool {
	rendered := func(markdown []byte) string {
		var html strings.Builder
		_ = goldmark.Convert(withLineFeeds(markdown), &html) // Only the writer can fail.
		withoutLayout := strings.NewReplacer("<p>", " ", "</p>", " ", "<li>", "<li> ", "</li>", " ")
		return strings.Join(strings.Fields(withoutLayout.Replace(html.String())), " ")
	}
	return rendered(a) == rendered(b)
}

var (
	frontMatter = regexp.MustCompile(`\A(\x{feff})?(---[ \t]*\r?\n(?s:.*?)\n(---|\.\.\.)[ \t]*\r?\n)?`)
	trimmedLine = regexp.MustCompile(`\S([^\r\n]*\S)?`)
	titleLine   = regexp.MustCompile(`\A\s*# .*\n(\r?\n)?`)
)

// placeNearTop is before the first section, so that the block's heading takes over no text.
// Where that is past limit, it is after the front matter and the title.
func placeNearTop(file []byte, limit int) int {
	top := len(frontMatter.Find(file))
	for node := parse(file[top:]).FirstChild(); node != nil; node = node.NextSibling() {
		if heading, ok := node.(*ast.Heading); ok && heading.Level == 2 && heading.Lines().Len() > 0 {
			if at := top + bytes.LastIndexByte(file[top:top+heading.Lines().At(0).Start], '\n') + 1; at <= limit {
				return at
			}
		}
	}
	return top + len(titleLine.Find(file[top:]))
}

// withLineFeeds is a copy in which a carriage return that ends a line alone is a line feed. No byte moves.
func withLineFeeds(markdown []byte) []byte {
	markdown = slices.Clone(markdown)
	for i, b := range markdown {
		if b == '\r' && !bytes.HasPrefix(markdown[i:], []byte("\r\n")) {
			markdown[i] = '\n'
		}
	}
	return markdown
}

func parse(markdown []byte) ast.Node { return goldmark.DefaultParser().Parse(text.NewReader(markdown)) }

// imports reports whether a file pulls in another with @path, as Claude Code and Gemini CLI allow.
func imports(markdown []byte, target string) bool {
	mention := regexp.MustCompile(`(^|\s)@(\./)?` + regexp.QuoteMeta(target) + `(\s|$)`)
	return slices.ContainsFunc(proseLines(markdown), func(l line) bool { return mention.MatchString(l.text) })
}

type line struct {
	text               string
	number, start, end int
}

func markers(markdown []byte) []line {
	return slices.DeleteFunc(proseLines(markdown), func(l line) bool {
		return !isMarker(l, StartMarker) && !isMarker(l, EndMarker)
	})
}

func isMarker(l line, marker string) bool {
	return strings.Contains(l.text, "<!--") &&
		strings.EqualFold(strings.Join(strings.Fields(l.text), ""), strings.ReplaceAll(marker, " ", ""))
}

// proseLines lists the lines outside fenced code, where a marker or an import is only an example.
func proseLines(markdown []byte) []line {
	body := bytes.TrimPrefix(withLineFeeds(markdown), []byte(byteOrderMark))
	at := len(markdown) - len(body)
	fenced := map[int]bool{} // by where the line ends
	_ = ast.Walk(parse(body), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && node.Kind() == ast.KindFencedCodeBlock {
			for i := range node.Lines().Len() {
				fenced[at+node.Lines().At(i).Stop] = true
			}
		}
		return ast.WalkContinue, nil
	})
	var lines []line
	number := 0
	for content := range bytes.Lines(body) {
		number++
		if at += len(content); !fenced[at] {
			lines = append(lines, line{text: string(content), number: number, start: at - len(content), end: at})
		}
	}
	return lines
}
