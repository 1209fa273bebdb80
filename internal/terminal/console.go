package terminal

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/branchwise/branchwise/internal/dialogue/command"
	"github.com/branchwise/branchwise/internal/dialogue/screen"
	"github.com/branchwise/branchwise/internal/phrase"
)

// Console is where the dialogue is shown and answered.
type Console struct {
	Out   io.Writer
	Width int   // zero for no wrapping
	Asker Asker // nil without a terminal
}

// Asker gets a person's answers. Its text is plain.
type Asker interface {
	Choose(ctx context.Context, question, explanation string, options []screen.Option) (id string, err error)
	Write(ctx context.Context, question, explanation, example string) (string, error)
}

var (
	bold  = lipgloss.NewStyle().Bold(true)
	code  = lipgloss.NewStyle().Foreground(lipgloss.Cyan)
	faint = lipgloss.NewStyle().Faint(true)
)

// background prints what there is to read before a question, so that the question ends up beside the cursor.
func (c Console) background(view screen.View) {
	view.ListEvidence(c.list)
	view.ListRules(c.list, screen.SourceName)
	c.say(view.Stopped(func(number int) string { return fmt.Sprint("#", number) })...)
	c.say(slices.Concat(view.Notes, view.Remarks)...)
}

func (c Console) choose(ctx context.Context, view screen.View) (string, error) {
	var options []screen.Option
	for _, option := range view.Options {
		options = append(options, screen.Option{ID: option.ID, Label: plain(option.Label), Hint: plain(option.Hint)})
	}
	id, err := c.Asker.Choose(ctx, plain(view.Question), plainLines(view.Lines), options)
	if err == nil {
		c.recap(view, options[slices.IndexFunc(options, func(o screen.Option) bool { return o.ID == id })].Label)
	}
	return id, err
}

func (c Console) write(ctx context.Context, view screen.View) (string, error) {
	lines := slices.Concat(view.Lines, []string{"Leave it empty to go back."})
	words, err := c.Asker.Write(ctx, plain(view.Question), plainLines(lines), view.Prompt.Example)
	if words = phrase.OneLine(words, command.MaxText+1); err == nil && words != "" {
		c.recap(view, words)
	}
	return words, err
}

// recap leaves a question and its answer on the screen once the prompt has gone.
func (c Console) recap(view screen.View, answer string) {
	c.print("", faint.Render(plain(view.Question)))
	c.print("> ", answer)
	c.print("", "")
}

func (c Console) say(paragraphs ...string) {
	for _, paragraph := range paragraphs {
		if paragraph != "" {
			c.print("", c.styled(paragraph))
		}
	}
}

func (c Console) list(title string, items []string) {
	if len(items) == 0 {
		return
	}
	c.print("", bold.Render(title))
	for _, item := range items {
		c.print("  • ", c.styled(item))
	}
	c.print("", "")
}

// print wraps text under its first word. Colour is dropped where it is not wanted.
func (c Console) print(prefix, text string) {
	indent := lipgloss.Width(prefix)
	if c.Width > indent {
		// The library also breaks at hyphens, which would cut a flag or a branch name in two.
		const unbreakable = "\u2011"
		text = strings.ReplaceAll(
			lipgloss.Wrap(strings.ReplaceAll(text, "-", unbreakable), c.Width-indent, ""),
			unbreakable,
			"-",
		)
	}
	_, _ = lipgloss.Fprintln(c.Out, prefix+strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", indent)))
}

// styled sets code apart by its colour or, where there is none, by backticks.
func (c Console) styled(markdown string) string {
	if colorprofile.Detect(c.Out, os.Environ()) < colorprofile.ANSI {
		return styled(markdown, bold, lipgloss.NewStyle().Transform(phrase.Code))
	}
	return styled(markdown, bold, code)
}

func plain(markdown string) string { return styled(markdown, lipgloss.NewStyle(), lipgloss.NewStyle()) }

func plainLines(lines []string) string {
	var out []string
	for _, line := range lines {
		out = append(out, plain(line))
	}
	return strings.Join(out, "\n")
}

// styled turns a line of inline Markdown into text without control characters of its own.
func styled(markdown string, strong, literal lipgloss.Style) string {
	source := []byte(phrase.OneLine(markdown, len(markdown)))
	var out strings.Builder
	_ = ast.Walk(
		goldmark.DefaultParser().Parse(text.NewReader(source)),
		func(node ast.Node, entering bool) (ast.WalkStatus, error) {
			if run, ok := node.(*ast.Text); ok && entering {
				switch words := string(run.Value(source)); node.Parent().Kind() {
				case ast.KindCodeSpan:
					out.WriteString(literal.Render(words))
				case ast.KindEmphasis:
					out.WriteString(strong.Render(words))
				default:
					out.WriteString(words)
				}
			}
			return ast.WalkContinue, nil
		},
	)
	return out.String()
}
