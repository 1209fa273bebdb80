package mcpserver_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/agents/checkout"
	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/agents/mcpserver"
	"github.com/branchwise/branchwise/internal/sandbox/needs"
)

// TestClonesAcceptThePlan plans a fix in real projects, from detection alone, and holds it to their gates and habits.
func TestClonesAcceptThePlan(t *testing.T) {
	clones := needs.Clones(t)
	table, err := os.ReadFile("testdata/gates.tsv")
	require.NoError(t, err)
	var met, total int
	for line := range strings.Lines(string(table)) {
		cells := strings.Split(strings.TrimSpace(line), "\t")
		clone := filepath.Join(clones, cells[0])
		if _, err := os.Stat(clone); err != nil || strings.HasPrefix(line, "#") {
			continue
		}
		project, err := mcpserver.Open(t.Context(), clone, checkout.Server{})
		require.NoError(t, err, cells[0])
		plan, err := project.Plan(guidance.Request{
			Kind: guidance.Fix, Description: "stop the crash", Scope: "core", Ticket: cells[1],
		})
		require.NoError(t, err, cells[0])
		meets := true
		parts := []string{plan.Title, plan.ChangelogFile, strings.Join(plan.Labels, ","), plan.Template}
		for i, planned := range parts {
			if want := cells[i+2]; want != "-" && !regexp.MustCompile(want).MatchString(planned) {
				t.Logf("%s wants %s, and the plan has %q", cells[0], want, planned)
				meets = false
			}
		}
		if total++; meets {
			met++
		}
	}
	t.Logf("%d of %d plans meet the title, changelog file, labels and template", met, total)
	assert.GreaterOrEqual(t, float64(met), 0.75*float64(total)) // a little under what was measured
}
