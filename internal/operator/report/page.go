package report

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/yuin/goldmark"

	"github.com/branchwise/branchwise/internal/flowchart"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/workflow"
)

var (
	//go:embed page/page.html
	pageTemplate string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/page.js
	pageScript string
)

// Page is the HTML report: one file that loads nothing.
type Page struct {
	Subject string   // whose repositories they are
	Notes   []string // inline Markdown: how they were read, and what was left out
	Made    time.Time
	Entries []Entry
}

// Write renders the page a repository at a time.
func (p Page) Write(out io.Writer) error {
	page, err := template.New("").Funcs(template.FuncMap{
		"plain": printable, "inline": inline, "counted": phrase.Counted, "plural": phrase.Plural,
		"anchor": anchor, "breakable": breakable,
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(out)
	if err := page.Execute(buffered, p.view()); err != nil {
		return err
	}
	return buffered.Flush()
}

// inline renders a sentence. Outside text is in its code spans, and goldmark lets no HTML through.
func inline(markdown string) template.HTML {
	var html bytes.Buffer
	_ = goldmark.Convert([]byte(printable(markdown)), &html) // a buffer takes every write
	return template.HTML(strings.TrimSuffix(strings.TrimPrefix(html.String(), "<p>"), "</p>\n"))
}

// anchor is the id of a repository's row, whatever its name holds.
func anchor(repository string) string {
	return fmt.Sprintf("row-%.6x", sha256.Sum256([]byte(repository)))
}

// breakable lets a name wrap after a separator, before a narrow screen has to break one of its words.
func breakable(name string) template.HTML {
	return template.HTML(afterSeparators.Replace(template.HTMLEscapeString(printable(name))))
}

var afterSeparators = strings.NewReplacer("/", "/<wbr>", "_", "_<wbr>", ".", ".<wbr>")

type pageView struct {
	Page
	Style  template.CSS
	Script template.JS
	Policy string

	advice
	Columns         []column
	Known, Answered int
	Bars            []bar
	Statuses        []string
	Guard           Guard
}

// Width is the number of the table's columns.
func (v pageView) Width() int { return 1 + len(v.Columns) }

// bar is one workflow in the chart. Width is in percent of the longest.
type bar struct {
	Title        string
	Count, Share int
	Width        float64
}

func (p Page) view() pageView {
	v := pageView{Page: p, Style: template.CSS(pageStyle), Script: template.JS(pageScript)}
	v.Policy = fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; style-src %s; script-src %s",
		hashSource(pageStyle), hashSource(pageScript))
	byWorkflow, statuses := map[string]int{}, map[string]bool{}
	slices.SortFunc(p.Entries, ByAttention)
	for _, row := range p.Entries {
		statuses[row.Status] = true
		if title := row.WorkflowTitle(); title != "" {
			byWorkflow[title]++
			v.Known++
		}
		if row.Answer != nil {
			v.Answered++
		}
		v.Guard.Checked += row.Guard.Checked
		v.Guard.Caught += row.Guard.Caught
	}
	v.advice, v.Columns, v.Statuses = adviceFor(p.Entries), filledColumns(p.Entries), slices.Sorted(maps.Keys(statuses))
	for title, count := range byWorkflow {
		v.Bars = append(v.Bars, bar{Title: title, Count: count, Share: (200*count + v.Known) / (2 * v.Known)})
	}
	slices.SortFunc(v.Bars, func(a, b bar) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Title, b.Title)) })
	for i, b := range v.Bars {
		v.Bars[i].Width = max(0.5, 100*float64(b.Count)/float64(v.Bars[0].Count))
	}
	return v
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// Branches are what a search finds a repository by, beside its name and its findings.
func (e Entry) Branches() string {
	return strings.Join(slices.Concat(e.config().Conventions.Branches(), e.LiveBranches), " ")
}

func (e Entry) WorkflowTitle() string {
	switch {
	case e.Answer != nil:
		return capitalised(e.Answer.Title())
	case e.Workflow == workflow.Unclear:
		return "Unclear"
	case e.Workflow == "":
		return ""
	}
	return capitalised(e.Workflow.Title())
}

func capitalised(text string) string {
	first := min(len(text), 1)
	return strings.ToUpper(text[:first]) + text[first:]
}

// Provenance says how far the rules can be trusted.
func (e Entry) Provenance() string {
	switch {
	case e.Answer != nil:
		return strings.TrimSpace("This is its answer" + e.Answer.Credit() + ". " + e.Answer.GoneNotice())
	case e.Workflow == workflow.Unclear:
		return "History does not make the workflow clear, and nobody has confirmed one."
	case e.Workflow == "":
		return "Its history was not read, so no rule is known."
	}
	return fmt.Sprintf("Detected with %.0f%% confidence. Nobody has confirmed it.", 100*e.Confidence)
}

type rule struct{ Text, Support string }

func (e Entry) Rules() (rules []rule) {
	if e.Answer == nil && e.Conventions.WorkBranch == "" {
		return nil
	}
	for _, sentence := range e.config().Sentences() {
		r := rule{Text: sentence.Text}
		if support, counted := e.Support[sentence.Key]; counted && e.Answer == nil {
			r.Support = fmt.Sprintf("%d of %d %s", support.Count, support.Total, support.Of)
		}
		rules = append(rules, r)
	}
	return rules
}

func (e Entry) Diagram() template.HTML {
	const longestName = 60
	short := func(text string) string { return phrase.OneLine(printable(text), longestName) }
	var arrows []flowchart.Arrow
	for _, step := range e.Flow {
		arrows = append(arrows, flowchart.Arrow{From: short(step.From), To: short(step.To), Label: short(step.Label)})
	}
	return template.HTML(flowchart.Draw(arrows))
}
