package audit

import (
	"math"
	"slices"

	"github.com/branchwise/branchwise/internal/audit/logit"
	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/workflow"
)

// shrinkage pulls weights towards zero, so that a few examples cannot make a large one.
const shrinkage = 0.05

// term is one weight to fit: a signal's for a workflow, or with no signal the workflow's base.
type term struct {
	workflow int
	signal   string
}

var terms = func() (all []term) {
	for w, name := range workflow.Standard {
		all = append(all, term{workflow: w})
		for _, signal := range detect.Signals {
			if slices.Contains(signal.For, name) {
				all = append(all, term{w, signal.Name})
			}
		}
	}
	return all
}()

// weights has a number for each of terms.
type weights []float64

// rowsOf has a row for each workflow, in the order of workflow.Standard.
func rowsOf(e example) [][]float64 {
	rows := make([][]float64, len(workflow.Standard))
	for w := range rows {
		rows[w] = make([]float64, len(terms))
	}
	for i, t := range terms {
		if rows[t.workflow][i] = e.signals[t.signal]; t.signal == "" {
			rows[t.workflow][i] = 1
		}
	}
	return rows
}

func regress(examples []example) weights {
	var choices []logit.Choice
	for _, e := range examples {
		target := make([]float64, len(workflow.Standard))
		target[slices.Index(workflow.Standard, e.Workflow)] = 1
		choices = append(choices, logit.Choice{Rows: rowsOf(e), Target: target})
	}
	signed := make([]bool, len(terms))
	for i, t := range terms {
		signed[i] = t.signal == ""
	}
	return logit.Fit(choices, signed, 0, shrinkage)
}

func (w weights) pack(name string, scale float64) *detect.Pack {
	pack := &detect.Pack{
		Name: name, Scoring: detect.Softmax, Priority: workflow.Standard,
		Penalties: detect.Penalties{Migration: 0.2}, Workflows: map[workflow.Name]detect.Rule{},
	}
	for i, t := range terms {
		name, weight := workflow.Standard[t.workflow], math.Round(w[i]*scale*100)/100
		if t.signal == "" {
			pack.Workflows[name] = detect.Rule{Base: weight, Weights: map[string]float64{}}
		} else if weight > 0 {
			pack.Workflows[name].Weights[t.signal] = weight
		}
	}
	return pack
}
