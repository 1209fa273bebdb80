// Package markdown renders issues and comments for the demo, much as GitHub does.
package markdown

import (
	"bytes"
	"fmt"
	"html/template"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"
	"golang.org/x/net/html"

	"github.com/branchwise/branchwise/internal/flowchart"
)

var (
	converter = sync.OnceValue(func() goldmark.Markdown {
		return goldmark.New(
			goldmark.WithExtensions(extension.GFM),
			goldmark.WithRendererOptions(
				goldhtml.WithHardWraps(),
				renderer.WithNodeRenderers(util.Prioritized(likeGitHub{}, 1)),
			),
		)
	})
	harmlessTags = []string{"details", "summary", "b", "i", "code", "kbd", "sub", "sup", "br"}
	optionMark   = regexp.MustCompile(`^<!-- option:(\S+) `)
	alertStart   = regexp.MustCompile(`<blockquote>\n<p>\[!(NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]<br>`)
)

// HTML is safe to put in a page, whoever wrote the text. A checkbox marked as an
// option is live, and carries its id in data-option.
func HTML(text string) template.HTML {
	var page bytes.Buffer
	_ = converter().Convert([]byte(text), &page) // a buffer takes every write
	return template.HTML(alertStart.ReplaceAllStringFunc(page.String(), func(start string) string {
		kind := alertStart.FindStringSubmatch(start)[1]
		return fmt.Sprintf(`<blockquote class="alert %s"><p class="title">%[1]s</p><p>`, strings.ToLower(kind))
	}))
}

type likeGitHub struct{}

func (likeGitHub) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	register := func(kind ast.NodeKind, render func(ast.Node, []byte) string) {
		write := func(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
			if !entering {
				return ast.WalkContinue, nil
			}
			_, err := w.WriteString(render(node, source))
			return ast.WalkSkipChildren, err
		}
		registry.Register(kind, write)
	}
	register(ast.KindHTMLBlock, htmlBlock)
	register(ast.KindRawHTML, inlineHTML)
	register(ast.KindFencedCodeBlock, fencedCode)
	register(extast.KindTaskCheckBox, checkbox)
}

func htmlBlock(node ast.Node, source []byte) string {
	block := node.(*ast.HTMLBlock)
	text := string(block.Lines().Value(source))
	if block.HasClosure() {
		text += string(block.ClosureLine.Value(source))
	}
	return harmless(text)
}

func inlineHTML(node ast.Node, source []byte) string {
	return harmless(string(node.(*ast.RawHTML).Segments.Value(source)))
}

// harmless writes HTML anew from its escaped text and its harmless tags, without their attributes.
func harmless(raw string) string {
	var out strings.Builder
	for tokens := html.NewTokenizer(strings.NewReader(raw)); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		isTag := token.Type == html.StartTagToken || token.Type == html.EndTagToken ||
			token.Type == html.SelfClosingTagToken
		if token.Attr = nil; token.Type == html.TextToken || isTag && slices.Contains(harmlessTags, token.Data) {
			out.WriteString(token.String())
		}
	}
	return out.String()
}

func fencedCode(node ast.Node, source []byte) string {
	code := string(node.Lines().Value(source))
	if string(node.(*ast.FencedCodeBlock).Language(source)) == "mermaid" {
		if svg := flowchart.Draw(flowchart.Parse(code)); svg != "" {
			return `<div class="diagram">` + svg + "</div>"
		}
	}
	return "<pre><code>" + html.EscapeString(code) + "</code></pre>"
}

// checkbox makes the rest of its paragraph its label, which can be clicked and names it for screen readers.
func checkbox(node ast.Node, source []byte) string {
	attributes := "disabled"
	for next := node.NextSibling(); next != nil; next = next.NextSibling() {
		if raw, isHTML := next.(*ast.RawHTML); isHTML {
			if match := optionMark.FindSubmatch(raw.Segments.Value(source)); match != nil {
				attributes = `data-option="` + html.EscapeString(string(match[1])) + `"`
			}
		}
	}
	if node.(*extast.TaskCheckBox).IsChecked {
		attributes += " checked"
	}
	end := ast.NewString([]byte("</label>"))
	end.SetCode(true) // written as it is
	node.Parent().AppendChild(node.Parent(), end)
	return `<label><input type="checkbox" ` + attributes + `>`
}
