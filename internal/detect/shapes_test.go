package detect_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
	"github.com/branchwise/branchwise/internal/snapshot"
)

func TestTheShapeOfTitlesIsLearned(t *testing.T) {
	for titles, want := range map[string]string{
		"net: retry|ui/menu: hide it|docs: explain":     "{scope}: {summary}",
		"fix(net): retry|feat(ui): hide it":             "{type}({scope}): {summary}",
		"fix(net): Retry|feat: Hide it":                 "{type}: {Summary}",
		"[SHOP-N] Retry|[SHOP-N] Hide it|Tidy up":       "[{ticket}] {summary}",
		"fix: retry (SHOP-N)|feat: hide it (SHOP-N)":    "{type}: {summary} ({ticket})",
		"🐛 Retry|🐛 Wait|✨ Hide it":                      "{type=🐛,✨} {summary}",
		"[FIX] net: retry|[FIX] a: b|[IMP] ui: hide it": "[{type=FIX,IMP}] {scope}: {summary}",
		"Fixes #N - Retry|Refs #N - Wait":               "{type=Fixes,Refs} #{ticket} - {summary}",
		"GHN: Retry|Tidy up":                            "GH{ticket}: {summary}",
		"PR: Retry|PR: Hide it":                         "PR: {summary}",
		"Retry.|Hide it.":                               "{summary}.",
		"fix: retry|feat(ui): hide it":                  "", // commit_style says as much
		"Fix the retry|Add a menu":                      "",
		"net: retry|ui: hide it|Tidy up":                "",
	} {
		t.Run(titles, func(t *testing.T) {
			t.Parallel()
			history, each := newTeam("main"), strings.Split(titles, "|")
			for i := range 24 {
				title := strings.Replace(each[i%len(each)], "N", fmt.Sprint(i), 1)
				history.pulls(1, sample.Pull{Base: "main", Title: title, Method: "squash"})
			}
			assert.Equal(t, want, detect.Default().Detect(history.clone(t)).Conventions.TitleFormat)
		})
	}
}

func TestFragmentsAreNamedAsBeforeTheLastReleaseEmptiedTheirFolder(t *testing.T) {
	history := teamWithFile("towncrier.toml", "[tool.towncrier]\ndirectory = 'changes'")
	history.File("changes/README.md", "Add a file.")
	for i := range 12 {
		history.File(fmt.Sprintf("changes/%d.%s", 900+i, []string{"added", "fixed", "fixed"}[i%3]), "It works.")
		history.pushes(1, "main", "Rank titles first")
	}
	history.bothWays(t, func(t *testing.T, s *snapshot.Snapshot) {
		s.Paths = []string{"changes/", "changes/README.md"}
		assert.Regexp(t, `^\{ticket\}\.\{type=fixed,added,.*\}$`, detect.Default().Detect(s).Conventions.ChangelogName)
	})
}

func TestATicketIsSpelledAsInTheBranches(t *testing.T) {
	for head, want := range map[string]string{"shop-": `(?i)shop-\d+`, "SHOP-": `SHOP-\d+`} {
		history := newTeam("main")
		history.pulls(12, sample.Pull{Base: "main", Head: head, Title: "SHOP-1 Rank titles first"})
		assert.Equal(t, want, detect.Default().Detect(history.api(t)).Conventions.TicketPattern)
	}
}
