package comment

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/branchwise/branchwise/internal/dialogue/command"
	"github.com/branchwise/branchwise/internal/phrase"
)

// maxCommands is enough to choose a workflow and set every convention in one comment.
const maxCommands = 32

// MayHoldCommand is a quick test that is true of every comment with a command, and of few others.
func MayHoldCommand(body string) bool {
	for line := range strings.Lines(lineEndings.Replace(body)) {
		if startsWithVerb(strings.TrimLeft(line, indentation)) {
			return true
		}
	}
	return false
}

// indentation is what may stand before a command on its line.
const indentation = " \t\u00a0\ufeff"

// startsLine reports whether what follows before is the first thing on its line.
func startsLine(before string) bool {
	before = strings.TrimRight(before, indentation)
	return before == "" || strings.HasSuffix(before, "\n")
}

func startsWithVerb(text string) bool {
	verb := text[:min(len(text), len("/workflow"))] // as long as "/redetect"
	return strings.EqualFold(verb, "/workflow") || strings.EqualFold(verb, "/redetect")
}

// Commands finds the commands in a comment. A command starts a line of an
// ordinary paragraph: in a quote, a list, code or HTML it is only talked about.
func Commands(commentBody string) []command.Command {
	if !MayHoldCommand(commentBody) {
		return nil
	}
	lines := proseLines(commentBody)
	var commands []command.Command
	for i, line := range lines {
		if !line.isCommand() {
			continue
		}
		typed, _ := command.Parse(line.text)
		typed = withDescription(typed, line, lines[i+1:])
		if len(commands) < maxCommands && (len(commands) == 0 || commands[len(commands)-1] != typed) {
			commands = append(commands, typed)
		}
	}
	return commands
}

// withDescription gives a command the rest of the comment, up to the next command. After a standard
// workflow's bare name that is conversation, unless a colon or a list ties it to the name.
func withDescription(c command.Command, first line, following []line) command.Command {
	switch rest := ownText(first, following); {
	case rest == "":
	case c.Continues():
		c, _ = command.Parse(first.text + " " + rest)
	case c.Workflow == "" && c.System == "":
	case strings.HasSuffix(first.text, ":") || following[0].listed:
		c.Text = phrase.OneLine(rest, command.MaxText+1)
	default:
		c.Below = phrase.OneLine(rest, command.MaxText+1)
	}
	return c
}

// ownText joins the lines after a command, up to the next one. A quote is someone else's words,
// unless a colon brings it in.
func ownText(first line, following []line) string {
	var texts []string
	last := first
	for i, next := range following {
		if next.isCommand() || startsQuotedMail(following[i:]) {
			break
		}
		if !next.quoted {
			last = next
		}
		if !next.quoted || strings.HasSuffix(last.text, ":") {
			texts = append(texts, next.text)
		}
	}
	return strings.Join(texts, " ")
}

// startsQuotedMail finds a mail program's "On Monday, Ann wrote:", which it may have wrapped.
func startsQuotedMail(lines []line) bool {
	if !strings.HasPrefix(lines[0].text, "On ") {
		return false
	}
	for i := 1; i < min(3, len(lines)); i++ {
		if lines[i].quoted && strings.HasSuffix(lines[i-1].text, "wrote:") {
			return i == 1 || !strings.HasPrefix(lines[1].text, "On ")
		}
	}
	return false
}

// line is a line of a comment's text.
type line struct {
	text   string
	listed bool // it is in a list
	quoted bool // it is in a quote
	plain  bool // it starts in a paragraph's ordinary text
}

func (l line) isCommand() bool {
	if !l.plain || !startsWithVerb(l.text) {
		return false
	}
	_, ok := command.Parse(l.text)
	return ok
}

// signatureLine is where a mail program's signature starts.
const signatureLine = "\n-- \n"

func proseLines(body string) []line {
	document, source := parse(body)
	var lines []line
	signature := strings.Index(source+signatureLine, signatureLine)
	for node := document.FirstChild(); node != nil; node = node.NextSibling() {
		starts, segments := plainStarts(node), segmentsOf(node)
		for i, segment := range segments {
			_, plain := slices.BinarySearch(starts, segment.Start)
			next := line{
				plain:  plain && startsLine(source[:segment.Start]),
				listed: node.Kind() == ast.KindList, quoted: node.Kind() == ast.KindBlockquote,
			}
			if next.listed { // The numbers of the steps are part of a description.
				segment.Start = strings.LastIndex(source[:segment.Start], "\n") + 1
			}
			next.text = strings.TrimSpace(source[segment.Start:segment.Stop])
			if node.Kind() == ast.KindFencedCodeBlock && next.text != "" && i+1 < len(segments) {
				next.text += ";" // A description is one line, in which two commands would read as one.
			}
			if segment.Start <= signature || next.isCommand() {
				lines = append(lines, next)
			}
		}
	}
	return lines
}

// plainStarts lists, in order, where a block's own runs of ordinary text begin.
// Code spans and HTML comments can span lines, and hold no such run.
func plainStarts(block ast.Node) []int {
	var starts []int
	for node := block.FirstChild(); node != nil; node = node.NextSibling() {
		if run, ok := node.(*ast.Text); ok {
			starts = append(starts, run.Segment.Start)
		}
	}
	return starts
}

// segmentsOf lists the source lines of a block that a reader sees.
func segmentsOf(node ast.Node) []text.Segment {
	switch node.Kind() {
	// A signature's dashes make a heading of the line above.
	case ast.KindParagraph, ast.KindTextBlock, ast.KindHeading, ast.KindFencedCodeBlock, ast.KindCodeBlock:
		return node.Lines().Sliced(0, node.Lines().Len())
	case ast.KindHTMLBlock:
		if node.(*ast.HTMLBlock).HTMLBlockType != ast.HTMLBlockType2 { // That is a comment.
			return node.Lines().Sliced(0, node.Lines().Len())
		}
	case ast.KindList, ast.KindListItem, ast.KindBlockquote:
		var segments []text.Segment
		for child := node.FirstChild(); child != nil; child = child.NextSibling() {
			segments = append(segments, segmentsOf(child)...)
		}
		return segments
	}
	return nil
}
