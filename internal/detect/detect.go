package detect

import (
	"cmp"
	"math"
	"slices"

	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/detect/stated"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// The most confidence that a detection may claim.
const (
	HighestFitted  = 0.99 // from a fitted pack, whose labels are not that certain themselves
	HighestPartial = 0.60
	HighestFresh   = 0.30
)

// mostLiveBranches keeps a result small where hundreds of release branches are left lying.
const mostLiveBranches = 20

// Detect works out the workflow and conventions of a repository.
func (p *Pack) Detect(s *snapshot.Snapshot) Result {
	l := layoutOf(s)
	measured := examine(l)
	result := p.Weigh(measured)
	result.Readings, result.Findings = readings(l, result.Best())
	result.Reading = result.Readings[result.Best()]
	if l.Work != "" {
		live := l.liveBranches()
		result.LiveBranches, result.Questions = live[:min(len(live), mostLiveBranches)], l.questions(result.Conventions)
		result.Fit = l.fit(vcsconfig.New(result.Best(), result.Conventions).Normal())
		p.decide(&result, measured.routesUnclear)
	}
	return result
}

// liveBranches lists the work branch, and the other long-lived ones that moved in the last year.
func (l *layout) liveBranches() []string {
	live := []string{l.Work}
	for _, side := range l.Sides {
		if side.Idle <= history.Year {
			live = append(live, side.Name)
		}
	}
	return live
}

// Measurements is what was measured of a repository, before any pack has weighed it.
type Measurements struct {
	facts     Result
	sentences map[string]string // by signal
	// routesUnclear means that GitHub Flow cannot be told from trunk-based development.
	routesUnclear bool
}

// Examine measures a repository once, for several packs to weigh.
func Examine(s *snapshot.Snapshot) Measurements { return examine(layoutOf(s)) }

func examine(l *layout) Measurements {
	facts := Result{Signals: map[string]float64{}, Habits: habits(l), Warnings: []string{}}
	f := Measurements{facts, map[string]string{}, l.routesUnclear()}
	for _, signal := range Signals {
		if measured := signal.measure(l); measured.known {
			f.facts.Signals[signal.Name], f.sentences[signal.Name] = hundredths(measured.value), measured.sentence
		}
	}
	f.facts.Conventions.WorkBranch = cmp.Or(l.rankings.Best(stated.WorkBranch), l.Work)
	f.facts.noteSpecialCases(l)
	return f
}

// Weigh gives the pack's verdict and evidence. Of the conventions, the result holds only the work branch.
func (p *Pack) Weigh(f Measurements) Result {
	r := f.facts
	r.Pack = p.Name
	p.decide(&r, f.routesUnclear)
	if !r.Fresh {
		r.Evidence, r.Doubts = p.explain(r, f.sentences)
	}
	return r
}

func (p *Pack) decide(r *Result, routesUnclear bool) {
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
		confidence = min(confidence, HighestFresh)
	case r.Partial, p.Scoring == Softmax && (routesUnclear && r.Best().OneBranch() || r.Fit.isPoor()):
		confidence = min(confidence, HighestPartial)
	case p.Scoring == Softmax:
		confidence = min(confidence, HighestFitted)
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

// explain lists the findings that speak for the first candidate, and those that speak more for a rival.
func (p *Pack) explain(r Result, sentences map[string]string) (evidence, doubts []string) {
	const faintest, mostEvidence, mostDoubts, leastRival = 0.2, 5, 3, 0.03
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
			sentence := sentences[s.Name]
			if len(list) < most && !slices.Contains(list, sentence) && !slices.Contains(evidence, sentence) {
				list = append(list, sentence)
			}
		}
		return list
	}
	evidence = strongest(mostEvidence, func(signal string) float64 { return weight(r.Best(), signal) })
	doubts = strongest(mostDoubts, func(signal string) (against float64) {
		for i, rival := range r.Candidates[1:] {
			if i == 0 || rival.Confidence >= leastRival {
				against = max(against, weight(rival.Workflow, signal)-weight(r.Best(), signal))
			}
		}
		return against
	})
	return evidence, doubts
}
