package detect

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/branchwise/branchwise/internal/workflow"
)

// Pack is a rule pack: the weights that turn signals into confidence.
type Pack struct {
	Name    string  `json:"name"`
	Scoring Scoring `json:"scoring"`
	// Priority breaks ties, the first winning. Workflows that it leaves out follow in menu order.
	Priority  []workflow.Name        `json:"priority"`
	Penalties Penalties              `json:"penalties"`
	Workflows map[workflow.Name]Rule `json:"workflows"`
}

// Scoring is how a pack turns scores into confidence.
type Scoring string

// The values of Pack.Scoring.
const (
	Sum     Scoring = "sum"     // each score is its own confidence, up to 1
	Softmax Scoring = "softmax" // scores are log-odds, and the confidences add up to 1
)

// Penalties are taken off the confidence in the special cases.
type Penalties struct {
	Monorepo  float64 `json:"monorepo"`
	Migration float64 `json:"migration"`
}

// Rule scores one workflow: its base, plus each signal times its weight.
type Rule struct {
	Base    float64            `json:"base,omitempty"`
	Weights map[string]float64 `json:"weights"`
}

var (
	//go:embed packs/default.yml
	defaultPack []byte
	//go:embed packs/classic.yml
	classicPack []byte

	// Default returns the pack that is fitted to real repositories.
	Default = builtIn(defaultPack)
	// Classic returns the pack of fixed weights on branch names, tags and merges.
	Classic = builtIn(classicPack)
)

func builtIn(text []byte) func() *Pack {
	return sync.OnceValue(func() *Pack {
		pack, err := ParsePack(text)
		if err != nil {
			panic(fmt.Errorf("built-in pack: %w", err))
		}
		return pack
	})
}

// Rank scores the five workflows on measured signals, best first, before any special case.
func (p *Pack) Rank(values map[string]float64) []Candidate {
	var candidates []Candidate
	top := math.Inf(-1)
	for _, name := range slices.Concat(p.Priority, workflow.Standard) {
		if slices.ContainsFunc(candidates, func(c Candidate) bool { return c.Workflow == name }) {
			continue
		}
		score := p.score(name, values)
		top = max(top, score)
		candidates = append(candidates, Candidate{name, score})
	}
	total := 0.0
	for _, c := range candidates {
		total += math.Exp(c.Confidence - top)
	}
	for i, c := range candidates {
		if p.Scoring == Softmax {
			c.Confidence = math.Exp(c.Confidence-top) / total
		}
		// Sums that differ only by floating-point error must tie.
		candidates[i].Confidence = math.Round(min(1, max(0, c.Confidence))*1e9) / 1e9
	}
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return cmp.Compare(b.Confidence, a.Confidence) })
	return candidates
}

func (p *Pack) score(name workflow.Name, values map[string]float64) float64 {
	rule, ok := p.Workflows[name]
	if !ok {
		return math.Inf(-1)
	}
	score := rule.Base
	for _, signal := range slices.Sorted(maps.Keys(rule.Weights)) {
		score += rule.Weights[signal] * values[signal]
	}
	return score
}
