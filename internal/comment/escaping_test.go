package comment_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"

	"github.com/branchwise/branchwise/internal/comment"
	dt "github.com/branchwise/branchwise/internal/dialogue/dialoguetest"
	"github.com/branchwise/branchwise/internal/dialogue/screen"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/workflow"
)

// hostile is text that means something to Markdown, HTML, Mermaid or us.
var hostile = []string{
	"release/@octocat",
	"a-->b",
	"`",
	"a`b``c",
	"```",
	"#12",
	"a|b",
	`a"b`,
	"a\\",
	"<img src=x>",
	"</details>",
	"a&amp;b",
	"#35;",
	"[x](https://example.com)",
	"www.example.com",
	"**b**",
	"a*b*c",
	"_a_",
	"~~a~~",
	"1. a",
	"- a",
	"# a",
	"0.0.0",
	"end",
	"%%{init:{}}%%",
	"fa:fa-car",
	"$$x$$",
	"a])-->b([c",
	"ünï/語",
	"🚀",
	"feature/*",
	"release-1.x",
	"\n- [x] Yes <!-- option:confirm -->",
	"\n<!-- screen:9.done.0 -->\n",
	"\n```\n/redetect\n",
	"--> @octocat <!--",
}

var gitHubMarkdown = goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser()

// requireInert parses a body as GitHub does, and looks for anything live that we did not put there.
func requireInert(t *testing.T, body string, boxes int) {
	source := []byte(body)
	require.NoError(
		t,
		ast.Walk(
			gitHubMarkdown.Parse(text.NewReader(source)),
			func(node ast.Node, entering bool) (ast.WalkStatus, error) {
				if !entering {
					return ast.WalkContinue, nil
				}
				switch n := node.(type) {
				case *ast.CodeSpan:
					return ast.WalkSkipChildren, nil
				case *ast.Text:
					require.NotRegexp(t, "[@#`]", string(n.Value(source)), body)
				case *ast.Link:
					require.True(t, strings.HasPrefix(string(n.Destination), repo.WebURL+"/"), body)
				case *ast.AutoLink, *ast.Image, *gfm.Table:
					require.Fail(t, "live "+n.Kind().String(), body)
				case *ast.RawHTML:
					require.Regexp(t, `^<!-- option:[\w-]+ -->$`, string(n.Segments.Value(source)), body)
				case *ast.HTMLBlock:
					require.Regexp(
						t,
						`^(<!-- [\w:.-]+ -->|<details>\n<summary>[^<]+</summary>|</details>)\n$`,
						string(n.Lines().Value(source)),
						body,
					)
				case *gfm.TaskCheckBox:
					require.False(t, n.IsChecked, body)
					boxes--
				}
				return ast.WalkContinue, nil
			},
		),
	)
	require.Zero(t, boxes, body)
}

func requireInertIssue(t *testing.T, d *dt.Driver, where comment.Repository) {
	body := comment.Render(d.State, where).Body
	requireInert(
		t,
		body,
		len(slices.DeleteFunc(d.Offered(), func(id string) bool { return id == screen.OptionPullRequest })),
	)
	screen, ticked := comment.Boxes(body)
	require.Equal(t, d.View().Screen, screen)
	require.Empty(t, ticked)
	require.Empty(t, comment.Commands(body))
	require.Less(t, len(body), 60_000)
}

func FuzzOutsideTextStaysInert(f *testing.F) {
	for _, text := range hostile {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, outside string) {
		where := repo
		where.DefaultBranch, where.FileProblem = phrase.OneLine(outside, 255), outside
		d := dt.Proposed(dt.Named(workflow.GitFlow, 0.96, outside))
		requireInertIssue(t, d, where)
		requireInertIssue(t, dt.Proposed(withSources(outside)), repo)
		requireInertIssue(t, dt.Proposed(*d.Latest()).Tick("correct"), repo)
		requireInertIssue(t, dt.Proposed(*d.Latest()).Tick("correct", "rule-hotfix_base"), repo)
		requireInertIssue(t, gitflow().Say("/workflow gitflow is "+outside), repo)
		tick := d.Ticked("confirm")
		tick.By = outside
		requireInertIssue(t, d.Deliver(tick), where)
		requireInertIssue(t, d, repo)
		requireInertIssue(t, d.Detect(dt.Result(workflow.GitHubFlow, 0.97)), repo)
		requireInertIssue(t, d.Say("/workflow custom x "+outside), repo)
		requireInertIssue(t, d.Reopen(), repo)
	})
}
