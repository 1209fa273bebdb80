package audit_test

import (
	"context"
	"encoding/json"
	"flag"
	"hash/crc32"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"github.com/branchwise/branchwise/internal/audit"
	"github.com/branchwise/branchwise/internal/audit/logit"
	"github.com/branchwise/branchwise/internal/audit/source"
	"github.com/branchwise/branchwise/internal/detect/base"
	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/detect/stated"
	"github.com/branchwise/branchwise/internal/sandbox/needs"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/workflow"
)

var refit = flag.Bool("refit", false, "rewrite detect/base/weights.json")

// Each column was written to speak one way, and some have only a few examples. So weights start from one prior.
const prior, shrinkage = 3.0, 0.6

// lesson is one kind's rows in one repository, with those that its label accepts.
type lesson struct {
	owner, kind string
	rows        []base.Row
	right       []bool
}

func foldOf(owner string) uint32 { return crc32.ChecksumIEEE([]byte(strings.ToLower(owner))) % 10 }

func lessonsOf(label audit.Label, s *snapshot.Snapshot) (lessons []lesson) {
	claims := stated.Read(s)
	h, rankings := base.Fitted().Rank(history.Of(s, base.Nominated(claims)...), claims)
	// The row for no rule of its own is right if what the kind falls back to is.
	teach := func(kind string, answers []string, fallback ...string) {
		l := lesson{owner: label.Owner(), kind: kind, rows: rankings[kind]}
		for _, row := range l.rows {
			l.right = append(l.right, slices.ContainsFunc(answers, func(answer string) bool {
				return answer == row.Value || row.Value == "" && slices.Contains(fallback, answer)
			}))
		}
		if slices.Contains(l.right, true) && slices.Contains(l.right, false) &&
			(kind == base.Trunk || !slices.Contains(answers, "?")) {
			lessons = append(lessons, l)
		}
	}
	everyday := slices.Concat(label.Answers("feature"), label.Answers("fix"), []string{label.WorkBranch})
	if slices.Contains([]string{label.WorkBranch, label.Rules["feature"], label.Rules["fix"]}, s.DefaultBranch) {
		everyday = []string{s.DefaultBranch}
	}
	if teach(base.Trunk, everyday); slices.Contains(everyday, h.Work) {
		teach(stated.WorkBranch, label.Answers("feature"), h.Work)
		teach(stated.FixBranch, label.Answers("fix"), h.Work)
		teach(stated.BreakingBranch, label.Answers("breaking"), label.Answers("feature")...)
		teach(stated.HotfixBase, label.Answers("hotfix"), label.Answers("fix")...)
		teach(stated.BackportMethod, label.Answers("travel"), "-")
	}
	return lessons
}

func fitKind(lessons []lesson) map[string]float64 {
	fitted := map[string]float64{}
	for _, l := range lessons {
		for _, row := range l.rows {
			maps.Copy(fitted, row.Evidence)
		}
	}
	columns := slices.Sorted(maps.Keys(fitted))
	choices, signed := make([]logit.Choice, len(lessons)), make([]bool, len(columns))
	signed[slices.Index(columns, base.Usual)] = true
	for i, l := range lessons {
		for _, row := range l.rows {
			numbers := make([]float64, len(columns))
			for c, column := range columns {
				numbers[c] = row.Evidence[column]
			}
			choices[i].Rows = append(choices[i].Rows, numbers)
		}
	}
	// Where several rows are right, each round shares the target out as the last round's weights would.
	weights := make([]float64, len(columns))
	for range 4 {
		for i, l := range lessons {
			target := logit.Chances(weights, choices[i].Rows, 1)
			for r, right := range l.right {
				if !right {
					target[r] = 0
				}
			}
			floats.Scale(1/floats.Sum(target), target)
			choices[i].Target = target
		}
		weights = logit.Fit(choices, signed, prior, shrinkage)
	}
	for c, column := range columns {
		if fitted[column] = math.Round(weights[c]*100) / 100; !signed[c] {
			fitted[column] = max(0, fitted[column])
		}
	}
	return fitted
}

func fitBases(lessons []lesson) base.Weights {
	weights := base.Weights{}
	for kind := range base.Fitted() {
		weights[kind] = fitKind(history.Where(lessons, func(l lesson) bool { return l.kind == kind }))
	}
	return weights
}

// TestClonesRulesCrossValidated fits the scorer of bases to the tuning labels that have a clone, and holds it to
// the owners that each fit left out. The corpus adds work branches as the API shows them.
func TestClonesRulesCrossValidated(t *testing.T) {
	clones, read := source.Clones(needs.Clones(t)), map[string]*snapshot.Snapshot{}
	var labels []audit.Label
	var lessons []lesson
	for _, label := range readLabels(t, "labels/rules-tuning.tsv") {
		if s, err := clones.Read(t.Context(), label.Repo); err == nil {
			labels, lessons, read[label.Repo] = append(labels, label), append(lessons, lessonsOf(label, s)...), s
		}
	}
	if len(labels) < 300 {
		t.Skipf("only %d of the tuning labels have a clone", len(labels))
	}
	dir, named := corpus(t, "")
	for _, label := range named {
		if label.Workflow != workflow.ReleaseBranches { // There one work branch does not say which line takes what.
			s, err := source.Sandbox(dir).Read(t.Context(), label.Repo)
			require.NoError(t, err)
			lessons = append(lessons, lessonsOf(label, s)...)
		}
	}
	if *refit {
		text, err := json.MarshalIndent(fitBases(lessons), "", "  ")
		require.NoError(t, err)
		require.NoError(t, os.WriteFile("../detect/base/weights.json", append(text, '\n'), 0o644))
	}

	defer func(shipped func() base.Weights) { base.Fitted = shipped }(base.Fitted)
	cached := audit.Source{Read: func(_ context.Context, repo string) (*snapshot.Snapshot, error) {
		return read[repo], nil
	}}
	totals := map[string]audit.Rate{}
	for fold := range uint32(10) {
		weights := fitBases(history.Where(lessons, func(l lesson) bool { return foldOf(l.owner) != fold }))
		base.Fitted = func() base.Weights { return weights }
		unseen := history.Where(labels, func(l audit.Label) bool { return foldOf(l.Owner()) == fold })
		score := run(t, audit.Plan{Labels: unseen, Sources: []audit.Source{cached}}).Rules[0]
		for name, rate := range map[string]audit.Rate{
			"told nothing wrong": score.NothingWrong, "with several branches": score.WithSeveralBranches,
			"bases off the default branch": score.BasesOffDefault, "other rules found": score.OtherRulesFound,
			"right once asked": score.RightOnceAsked, "asked": score.Asked,
		} {
			totals[name] = audit.Rate{Count: totals[name].Count + rate.Count, Total: totals[name].Total + rate.Total}
		}
	}
	t.Log(totals)
	for name, floor := range map[string]float64{
		"with several branches": 0.88, "bases off the default branch": 0.90, "other rules found": 0.90,
		"right once asked": 0.97,
	} {
		assert.GreaterOrEqual(t, totals[name].Share(), floor, name)
	}
}
