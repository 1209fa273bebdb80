package report

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/attention"
	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/sandbox/browsertest"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

const hostile = "</script><img/src=/x/onerror=alert(1)>\"'`](/x)\u202e{{.}}"

func gitFlowEntry(name, work string) Entry {
	return Entry{
		Repository: name, URL: "https://github.example.com/" + name, Status: "read",
		Workflow: workflow.GitFlow, Confidence: 0.96,
		Conventions: vcsconfig.Conventions{WorkBranch: work, ProductionBranch: "main", MergeMethod: vcsconfig.Squash},
		Support:     map[string]detect.Support{"work_branch": {Count: 41, Total: 44, Of: "changes"}},
		Flow:        []detect.Step{{From: "feature/*", To: work, Label: "41 pull requests"}, {From: work, To: "main"}},
		Attention: attention.Assessment{
			Score: 47, WrongBases: 2, PullsChecked: 44, Bases: []string{work, "main"}, Reasons: []attention.Reason{{
				Kind: attention.WrongBase, NextStep: attention.Kinds[attention.WrongBase].NextStep,
				Sentence: "2 recent pull requests went to `main`, but everyday changes go to " +
					phrase.Code(work) + ".",
				Links: []attention.Link{{Text: "#12", Path: "pull/12"}, {Text: "#9", Path: "pull/9"}},
			}},
		},
	}
}

func someEntries() []Entry {
	answered := gitFlowEntry("acme/billing", "develop")
	answer := vcsconfig.New(workflow.GitFlow, answered.Conventions)
	answer.ConfirmedBy, answer.Details = "octocat", hostile
	answered.SetAnswer(answer)
	answered.Status, answered.Issue = "confirmed", 412
	answered.Guard = Guard{Checked: 30, Caught: 3, Moved: 2, Accepted: 1}
	return []Entry{
		{Repository: "acme/api-10", Status: "glanced", Note: hostile},
		{
			Repository: "acme/api-9", Status: "read", Workflow: workflow.Unclear, Confidence: 0.55,
			Conventions: vcsconfig.Conventions{WorkBranch: "4.10"}, LiveBranches: []string{"4.10", "live-line"},
		},
		gitFlowEntry(hostile+strings.Repeat("long", 25), strings.ReplaceAll(hostile, "\u202e", "")),
		answered,
	}
}

// serve counts every request, so that a test sees whether the page loads anything.
func serve(t *testing.T, entries []Entry) (url string, requests *atomic.Int32) {
	requests = &atomic.Int32{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/favicon.ico" {
			requests.Add(1)
			_ = Page{Subject: "acme", Made: time.Now(), Entries: entries}.Write(w)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, requests
}

const shownNames = "tbody:not([hidden]) th"

func TestThePageInABrowser(t *testing.T) {
	b := browsertest.Start(t)
	url, requests := serve(t, someEntries())
	b.Open(url)
	require.Equal(t, []string{"Start with these", "All findings", "Workflows", "All repositories"}, b.Texts("h2"))
	require.Len(t, b.Texts("article"), 2)
	require.Contains(t, b.Text("article"), "Next step: With the App installed")
	require.NotContains(t, b.Texts("thead th"), "Last active", "it is empty in every row")
	require.Equal(t, []string{"GitFlow", "Unclear"}, b.Texts(".chart dt"))
	require.Equal(t, []string{"#12", "#9"}, b.Texts(`article a[href^="https://github.example.com/acme/billing/pull/"]`))
	require.Contains(t, b.Text("article"), "</script><img/src=/x/onerror=alert(1)>")
	require.Empty(t, b.Texts(`img, a[href="/x"]`))
	require.NotContains(t, b.Texts("body")[0], "\u202e")

	press := func(keys string) { browsertest.Run(b, keys, chromedp.KeyEvent(keys)) }
	press(kb.Tab + kb.Enter + kb.Tab + "API")
	require.Equal(t, []string{"acme/api-10", "acme/api-9"}, b.Texts(shownNames))
	press(kb.Tab + kb.Tab + kb.Tab + kb.Enter)
	require.Equal(t, []string{"acme/api-9", "acme/api-10"}, b.Texts(shownNames))
	require.Equal(t, "2 of 4 shown", b.Text("#shown"))
	press(strings.Repeat(kb.Tab, 7) + kb.Enter + kb.Tab + " ")
	opened := b.Texts(".open .more")
	require.Contains(t, opened[0], "does not make the workflow clear")
	require.Contains(t, opened[0], "4.10")
	require.Contains(t, opened[1], "no rule is known")

	b.Click("article .to-row")
	require.Len(t, b.Texts(shownNames), 4, "a card's row is shown in spite of the filter")
	require.Contains(t, b.Text(":target.open .more"), "(41 of 44 changes)")
	b.Type("#text", "live-line")
	require.Equal(t, []string{"acme/api-9"}, b.Texts(shownNames))
	require.Empty(t, b.Texts("details[open]"))
	browsertest.Run(b, "print", chromedp.PrintToPDF())
	require.Len(t, b.Texts("details[open] dt"), 2)

	b.Open(url)
	b.Click("tbody:nth-of-type(1) button")
	b.Click("tbody:nth-of-type(2) button")
	require.Contains(t, b.Text("tbody:nth-of-type(1) .more"), "(41 of 44 changes)")
	require.Contains(t, b.Text("tbody:nth-of-type(2) .more"), "This is its answer, confirmed by octocat.")
	require.Contains(t, b.Text("tbody:nth-of-type(2) .more"), "checked 30")
	require.Len(t, b.Texts(".open .flowchart"), 2)
	b.Screenshot("report")

	b.UsePhone()
	b.UseDarkTheme()
	require.True(t, b.FitsWindow())
	require.Equal(t, "rgb(13, 17, 23)",
		browsertest.Evaluate[string](b, "getComputedStyle(document.body).backgroundColor"))
	b.Screenshot("report-phone-dark")
	require.EqualValues(t, 2, requests.Load(), "the page, twice")

	var many []Entry
	for i := range 200 {
		many = append(many, gitFlowEntry(fmt.Sprint("acme/app-", i), "develop"))
	}
	url, _ = serve(t, many)
	b.Open(url)
	require.Len(t, b.Texts("article"), 5)
	require.Equal(t, "Stop pull requests to the wrong base in 200 repositories", b.Text("summary"))
	b.Click("thead button")
	b.Click("thead button")
	require.Equal(t, "acme/app-199", b.Text(shownNames))
	b.Type("#text", "app-12")
	require.Equal(t, "11 of 200 shown", b.Text("#shown"))
}

func TestEntriesStayTextInASpreadsheetAndATerminal(t *testing.T) {
	entries := append(someEntries(), Entry{Repository: "=cmd()", Status: "failed", Note: "a;+b\n\x1b[2J"})
	var csv, table strings.Builder
	require.NoError(t, EntryCSV(&csv, entries))
	require.Contains(t, csv.String(), "\nacme/api-9,read,,0,,,,,unclear,detected,0.55,'4.10,")
	require.Contains(t, csv.String(), "\n'=cmd(),failed,a;'+b [2J,,,,,,,,,")
	require.Contains(t, csv.String(), "/acme/billing/pull/9,2,44,gitflow,answer,,develop,")
	require.NoError(t, EntryTable(&table, entries))
	require.NotContains(t, table.String(), "\x1b")
	require.Contains(t, table.String(), "\n    https://github.example.com/acme/billing/pull/12\n")
}

func TestARuleThatAReleaseOutdatedIsAFindingInEveryFormat(t *testing.T) {
	entry := gitFlowEntry("acme/shop", "develop")
	answer := vcsconfig.New(workflow.ReleaseBranches, vcsconfig.Conventions{WorkBranch: "4.x"})
	answer.Uncertain = []string{vcsconfig.WorkBranchKey}
	leftOpen := entry
	leftOpen.SetAnswer(answer)
	require.Empty(t, leftOpen.Attention.Reasons)
	require.Equal(t, answer.UncertainNotice(), leftOpen.Note)

	answer.Outdated = "There has been a release."
	entry.SetAnswer(answer)
	entries, rows := []Entry{entry}, []Row{{Attention: entry.Attention, entry: entry}}
	for name, write := range map[string]func(io.Writer) error{
		"page":         Page{Entries: entries}.Write,
		"scan table":   func(out io.Writer) error { return EntryTable(out, entries) },
		"scan CSV":     func(out io.Writer) error { return EntryCSV(out, entries) },
		"scan JSON":    func(out io.Writer) error { return json.NewEncoder(out).Encode(entries) },
		"report table": func(out io.Writer) error { return Table(out, rows) },
		"report CSV":   func(out io.Writer) error { return CSV(out, rows) },
		"report JSON":  func(out io.Writer) error { return json.NewEncoder(out).Encode(rows) },
	} {
		var out strings.Builder
		require.NoError(t, write(&out))
		require.Contains(t, out.String(), answer.UncertainNotice(), name)
		require.Contains(t, out.String(), "Agents have to stop and ask", name)
		require.Contains(t, out.String(), "/redetect", name)
	}
}
