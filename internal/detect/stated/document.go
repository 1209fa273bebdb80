package stated

import (
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// sentence is a sentence, a table's row or a command, with what stands over it.
type sentence struct {
	words
	line int
	// raw is the text as written, with its links.
	raw string
	// heading is the nearest one, and headings are all that it stands under.
	heading, headings words
	// introduction is the line that leads into its list, table or code.
	introduction words
	// opening and previous are the first sentence of its paragraph or code, and the one before it.
	opening, previous words
	// code marks a line of a fenced block.
	code bool
	// forReleasers marks a step of a release.
	forReleasers bool
}

// The limits on a guide. Real ones stay far below them.
const (
	deepestNesting  = 40    // quotes, list markers and levels of indentation at the start of a line
	longestSentence = 1000  // bytes
	longestContext  = 300   // bytes of a heading or an introduction
	mostLines       = 10000 // the rest is not read
	mostSentences   = 1000  // of those with a keyword
)

// Only blocks are parsed. Inline markup differs between formats, and splitWords needs none of it.
var blockParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))
})

// document collects the sentences of a guide that may state a rule.
type document struct {
	text         string
	headings     [7]string // by level
	introduction string
	sentences    []sentence
	// line is the number of the line at the offset counted.
	line, counted int
}

func sentencesOf(g guide) []sentence {
	d := document{text: withoutOwnBlock(firstLines(g.Text)), line: 1}
	if extension := strings.ToLower(path.Ext(g.Path)); !strings.HasPrefix(extension, ".m") {
		d.text = asMarkdown(d.text)
	}
	if !hasKeyword(d.text) || nestedTooDeeply(d.text) {
		return nil
	}
	d.readBlocks(blockParser().Parse(text.NewReader([]byte(d.text))))
	return d.sentences
}

func firstLines(text string) string {
	if strings.Count(text, "\n") <= mostLines {
		return text
	}
	return strings.Join(strings.SplitN(text, "\n", mostLines+1)[:mostLines], "\n")
}

var ownBlock = pattern(`(?is)<!--\s*vcs-config:start\s*-->.*?(<!--\s*vcs-config:end\s*-->|$)`)

// withoutOwnBlock blanks the rules that Branchwise wrote, which would otherwise confirm themselves.
func withoutOwnBlock(text string) string {
	if !containsOneOf(text, "vcs-config|VCS-CONFIG") {
		return text
	}
	return ownBlock().ReplaceAllStringFunc(text, func(block string) string {
		return strings.Repeat("\n", strings.Count(block, "\n"))
	})
}

// asMarkdown respells the headings and lists of reStructuredText, AsciiDoc and plain text, line for line.
func asMarkdown(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		switch item := strings.TrimSpace(line); {
		case len(line) > 2 && strings.ContainsRune(`~^"*#+'`, rune(line[0])) && strings.Trim(item, line[:1]) == "":
			lines[i] = "---"
		case strings.HasPrefix(item, "#. "):
			lines[i] = strings.Replace(line, "#.", "1.", 1)
		case strings.HasPrefix(line, "=") && strings.HasPrefix(strings.TrimLeft(item, "="), " "):
			lines[i] = strings.ReplaceAll(line, "=", "#")
		}
	}
	return strings.Join(lines, "\n")
}

// nestedTooDeeply keeps from the parser what would take it quadratic time.
func nestedTooDeeply(text string) bool {
	for line := range strings.Lines(text) {
		markers := line[:len(line)-len(strings.TrimLeft(line, " \t>-*+.)0123456789"))]
		if len(markers) > deepestNesting && strings.ContainsAny(markers, ">-*+.)") &&
			strings.Count(markers, ">")+strings.Count(markers, "\t")+strings.Count(markers, " ")/2 > deepestNesting {
			return true
		}
	}
	return false
}

func (d *document) readBlocks(parent ast.Node) {
	outer := d.introduction
	for block := parent.FirstChild(); block != nil && len(d.sentences) < mostSentences; block = block.NextSibling() {
		lines := block.Lines()
		if lines.Len() == 0 {
			d.readBlocks(block)
			continue
		}
		start, stop := lines.At(0).Start, lines.At(lines.Len()-1).Stop
		if html, ok := block.(*ast.HTMLBlock); ok && html.HasClosure() {
			stop = html.ClosureLine.Stop
		}
		content := d.text[start:stop]
		if heading, ok := block.(*ast.Heading); ok {
			clear(d.headings[heading.Level:])
			d.headings[heading.Level], d.introduction = content[:min(len(content), longestContext)], ""
			continue
		}
		d.readBlock(start, content, block.Kind() == ast.KindFencedCodeBlock)
		// A paragraph introduces what follows if it ends in a colon, is a heading made with bold type,
		// or opens an item of a list.
		if last := strings.TrimSpace(content[strings.LastIndex(content, ". ")+1:]); !block.IsRaw() {
			d.introduction = outer
			if strings.HasSuffix(last, ":") || strings.HasSuffix(last, "**") || parent.Kind() == ast.KindListItem {
				d.introduction = last[max(0, len(last)-longestContext):]
			}
		}
	}
	d.introduction = outer
}

func (d *document) nearestHeading() string {
	for _, heading := range slices.Backward(d.headings[:]) {
		if heading != "" {
			return heading
		}
	}
	return ""
}

// readBlock splits a paragraph, a table, a comment or code into sentences.
func (d *document) readBlock(start int, content string, code bool) {
	var header string
	if strings.HasPrefix(content, "|") {
		header, _, _ = strings.Cut(content[:min(len(content), longestContext)], "\n")
	}
	introduction := d.introduction + header
	// The entries in a list of branches need no keyword of their own.
	listsBranches := strings.Contains(introduction, "ranch") || strings.Contains(d.nearestHeading(), "ranch")
	if !listsBranches && !hasKeyword(content) {
		return
	}
	context := sentence{
		heading:      splitWords(d.nearestHeading()),
		headings:     splitWords(strings.Join(d.headings[:], " ")),
		introduction: splitWords(introduction),
		code:         code,
	}
	for offset, raw := range splitSentences(content, code) {
		if len(raw) > longestSentence || len(d.sentences) == mostSentences || !listsBranches && !hasKeyword(raw) {
			continue
		}
		d.line += strings.Count(d.text[d.counted:start+offset], "\n")
		d.counted = start + offset
		context.previous, context.words, context.raw, context.line = context.words, splitWords(raw), raw, d.line
		if offset == 0 {
			context.opening = context.words
		}
		d.sentences = append(d.sentences, context)
		// A comment in a template is one block, with introductions of its own.
		if strings.HasSuffix(raw, ":\n") && !code {
			context.introduction, listsBranches = context.words, strings.Contains(raw, "ranch")
		}
	}
}

// splitSentences yields each sentence with its offset. Lines of code, rows and list items end without a full stop.
func splitSentences(content string, code bool) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start := 0
		for i := range len(content) {
			ends := i == len(content)-1
			switch content[i] {
			case '\n':
				ends = ends || code || startsItem(content[i+1:]) || endsSentence(content[start:i])
			case ' ':
				ends = ends || content[start] != '|' && endsSentence(content[start:i])
			}
			if !ends {
				continue
			}
			if !yield(start, content[start:i+1]) {
				return
			}
			start = i + 1
		}
	}
}

func startsItem(line string) bool {
	line = strings.TrimLeft(line[:min(len(line), deepestNesting)], " \t>0123456789")
	first, _, _ := strings.Cut(line, " ")
	marks := []string{"\n", "|", "- ", "* ", ". ", "$ ", "git ", "gh ", "<li", "<!--"}
	return line == "" || strings.HasSuffix(first, ":") ||
		slices.ContainsFunc(marks, func(mark string) bool { return strings.HasPrefix(line, mark) })
}

func endsSentence(text string) bool {
	text = strings.TrimRight(text[max(0, len(text)-len("(e.g.**")):], "*_)")
	if text == "" || !strings.ContainsRune(".!?", rune(text[len(text)-1])) {
		return strings.HasSuffix(text, "。")
	}
	return !slices.ContainsFunc([]string{"e.g.", "E.g.", "i.e.", " eg.", "(eg.", "(ie.", "(ex.", " vs.", "etc."},
		func(abbreviation string) bool { return strings.HasSuffix(text, abbreviation) })
}

// hasKeyword is the cheap test that spares most text from being split into words. It looks at how words start.
func hasKeyword(text string) bool {
	const lowerCase = 0x20
	inWord := false
	for i := 0; i+3 < len(text); i++ {
		first := text[i] | lowerCase
		letter := 'a' <= first && first <= 'z'
		if letter && !inWord {
			switch string([]byte{first, text[i+1] | lowerCase, text[i+2] | lowerCase, text[i+3] | lowerCase}) {
			case "bran", "pull", "targ", "agai", "comm", "chan", "news", "sign", "back", "cher", "merg", "hotf",
				"git ", "conv", "upme", "base", "feat", "fixe", "bugf", "brea", "cont", "patc", "star", "subm":
				return true
			}
			if text[i] == 'P' && text[i+1] == 'R' {
				return true
			}
		}
		inWord = letter
	}
	return strings.Contains(text, "分支")
}
