package detect

import (
	"cmp"
	"math"
	"slices"

	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/workflow"
)

// The most confidence that a detection may claim: at all, from a blinded read, and under 10 commits.
const (
	highestFitted  = 0.99
	highestBlinded = 0.60
	highestFresh   = 0.30
)

// Detect works out the workflow and conventions of a repository.
func (p *Pack) Detect(s *snapshot.Snapshot) Result {
	h := history.Of(s)
	result := Result{Pack: p.Name, Signals: map[string]float64{}, Habits: habits(h), Warnings: []string{}}
	sentences := map[string]string{}
	for _, signal := range Signals {
		if f := signal.measure(h); f.known {
			result.Signals[signal.Name], sentences[signal.Name] = hundredths(f.value), f.sentence
		}
	}
	result.noteSpecialCases(h)
	p.Decide(&result)
	result.Evidence, result.Doubts = p.explain(result, sentences)
	if result.Fresh {
		result.Evidence, result.Doubts = []string{freshEvidence(s)}, []string{}
	}
	result.Readings = readings(h, result.Best())
	result.Reading = result.Readings[result.Best()]
	return result
}

// Decide sets a result's candidates, confidence and workflow from its signals and special cases.
func (p *Pack) Decide(r *Result) {
	r.Candidates = p.Rank(r.Signals)
	top := r.Candidates[0].Confidence
	confidence := top
	if r.Monorepo {
		confidence -= p.Penalties.Monorepo
	}
	if r.Migration != nil {
		confidence -= p.Penalties.Migration
	}
	switch {
	case r.Fresh:
		confidence = min(confidence, highestFresh)
	case r.Partial:
		confidence = min(confidence, highestBlinded)
	case p.Scoring == Softmax:
		confidence = min(confidence, highestFitted)
	}
	// The others fall in proportion, which keeps their order and their ties.
	for i, c := range r.Candidates {
		if top > 0 {
			r.Candidates[i].Confidence = hundredths(c.Confidence * max(0, confidence) / top)
		}
	}
	r.Confidence, r.Workflow = r.Candidates[0].Confidence, workflow.Unclear
	if r.Confidence >= Confident {
		r.Workflow = r.Best()
	}
}

func hundredths(x float64) float64 { return math.Round(x*100) / 100 }

// explain lists the findings that speak for the first candidate, and those that speak more for another.
func (p *Pack) explain(r Result, sentences map[string]string) (evidence, doubts []string) {
	const faintest, mostEvidence, mostDoubts = 0.2, 5, 3
	weight := func(name workflow.Name, signal string) float64 {
		return p.Workflows[name].Weights[signal] * r.Signals[signal]
	}
	strongest := func(most int, strength func(signal string) float64) []string {
		signals := slices.DeleteFunc(slices.Clone(Signals), func(s Signal) bool {
			return sentences[s.Name] == "" || r.Signals[s.Name] < faintest || strength(s.Name) <= 0
		})
		slices.SortStableFunc(signals, func(a, b Signal) int { return cmp.Compare(strength(b.Name), strength(a.Name)) })
		list := []string{}
		for _, s := range signals {
			if len(list) < most && !slices.Contains(list, sentences[s.Name]) && !slices.Contains(evidence, sentences[s.Name]) {
				list = append(list, sentences[s.Name])
			}
		}
		return list
	}
	best, rival := r.Best(), r.Candidates[1].Workflow
	evidence = strongest(mostEvidence, func(signal string) float64 { return weight(best, signal) })
	doubts = strongest(mostDoubts, func(signal string) float64 { return weight(rival, signal) - weight(best, signal) })
	return evidence, doubts
}
