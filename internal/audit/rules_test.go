package audit_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/audit"
	"github.com/branchwise/branchwise/internal/audit/source"
	"github.com/branchwise/branchwise/internal/detect"
)

func TestRulesAreScoredAsAnAgentIsToldThem(t *testing.T) {
	dir, _ := samples(t, 2)
	labels, err := audit.ReadLabels(strings.NewReader(strings.ReplaceAll(`repo feature fix breaking hotfix sign_off
team-0/gitflow develop next|develop ? main no
team-0/github-flow main main main - yes
team-1/gitflow develop develop develop - ?`, " ", "\t")))
	require.NoError(t, err)
	plan := audit.Plan{
		Labels: labels, Sources: []audit.Source{source.Clones(dir)}, Packs: []*detect.Pack{detect.Default()},
	}
	report := run(t, plan)

	score := report.Rules[0]
	assert.Equal(t, audit.Rate{Count: 2, Total: 3}, score.NothingWrong, "silence about the sign-off is not wrong")
	assert.Equal(t, audit.Rate{Count: 10, Total: 11}, score.Bases)
	assert.Equal(t, audit.Rate{Count: 0, Total: 1}, score.OtherRulesFound)
	assert.Equal(t, []audit.RuleMiss{
		{Repo: "team-0/github-flow", Column: "sign_off", Label: "yes"},
		{Repo: "team-1/gitflow", Column: "hotfix", Label: "-", Told: "main"},
	}, score.Misses)
	assert.Contains(t, markdown(t, report), "| Told nothing wrong | 66.7% (2 of 3) |")
	assert.ErrorContains(t, report.Gate(0.8), "the rules are right on 66.7%")

	plan.Fit = "ours"
	_, err = plan.Run(t.Context(), func() {})
	assert.ErrorContains(t, err, "these are labels of rules")
}
