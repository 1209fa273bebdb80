// Package base chooses where each kind of change starts, and how fixes travel between versions.
// Each candidate gets one row of evidence for each kind, and one scorer ranks the rows.
package base

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/detect/stated"
)

// Trunk is the kind for the branch that the others are seen from: the default branch if any everyday change
// goes there, and otherwise the one where they go. The other kinds are named by their conventions' keys.
const Trunk = "trunk"

// Evidence is a row's columns by name. What speaks against a candidate is negative, so no weight is.
type Evidence map[string]float64

// Row is one candidate for one kind. Its value is empty for "no rule of its own".
type Row struct {
	Value    string
	Evidence Evidence
	Chance   float64
}

// Weights holds a weight for each kind and column.
type Weights map[string]map[string]float64

//go:embed weights.json
var fitted []byte

// Fitted returns the weights that were fitted to labelled repositories.
var Fitted = sync.OnceValue(func() (weights Weights) {
	if err := json.Unmarshal(fitted, &weights); err != nil {
		panic(err)
	}
	return weights
})

// Rankings holds the rows of each kind, the likeliest first.
type Rankings map[string][]Row

// Best is the likeliest value of a kind.
func (r Rankings) Best(kind string) string {
	if len(r[kind]) == 0 {
		return ""
	}
	return r[kind][0].Value
}

// Method is the likeliest way in which fixes travel. It is left out unless it is fairly sure that they do.
func (r Rankings) Method() string {
	const mostDoubt = 1.0 / 3
	doubts := func(row Row) bool { return row.Value == "" && row.Chance > mostDoubt }
	if slices.ContainsFunc(r[stated.BackportMethod], doubts) {
		return ""
	}
	return r.Best(stated.BackportMethod)
}

// Rank finds the trunk, and then ranks the candidates for every other kind. It returns history as seen from the trunk.
func (w Weights) Rank(h *history.History, claims []stated.Claim) (*history.History, Rankings) {
	rankings := Rankings{Trunk: w.score(Trunk, Facts{h, claims}.trunkRows())}
	f := Facts{h.WorkingOn(rankings.Best(Trunk)), claims}
	for kind, rows := range map[string][]Row{
		stated.WorkBranch:     f.rows(f.forFeatures),
		stated.FixBranch:      f.rows(f.forFixes),
		stated.BreakingBranch: f.rows(f.forBreakingChanges),
		stated.HotfixBase:     f.rows(f.forHotfixes),
	} {
		rankings[kind] = w.score(kind, rows)
	}
	rankings[stated.BackportMethod] = w.score(stated.BackportMethod, f.methodRows(rankings))
	return f.History, rankings
}

// score turns weighted sums into chances that add up to 1, and sorts by them. Of equals, the earlier row wins.
func (w Weights) score(kind string, rows []Row) []Row {
	total := 0.0
	for i, row := range rows {
		sum := 0.0
		for _, column := range slices.Sorted(maps.Keys(row.Evidence)) {
			sum += w[kind][column] * row.Evidence[column]
		}
		rows[i].Chance = math.Exp(sum)
		total += rows[i].Chance
	}
	for i := range rows {
		rows[i].Chance /= total
	}
	slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(b.Chance, a.Chance) })
	return rows
}
