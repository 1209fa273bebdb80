package audit

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/audit/logit"
	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/workflow"
)

const (
	folds        = 10
	fewestOwners = folds
)

// example is something to learn from: a labelled repository as one source saw it, or a person's answer.
type example struct {
	Label
	signals map[string]float64
}

// fitting is a new pack, with how packs fitted the same way do on owners that they have not seen.
type fitting struct {
	pack           *detect.Pack
	crossValidated []Run
	// answers is how many of people's answers those packs get right.
	answers Rate
}

// fit makes a pack from the signals in one run for each source, and from people's answers.
func fit(name string, runs []Run, answers []Answer) (fitting, error) {
	var labelled, answered []example
	for _, run := range runs {
		for _, c := range run.Cases {
			if !c.Result.Fresh && !c.Result.Partial && c.Workflow != workflow.Unclear {
				labelled = append(labelled, example{c.Label, c.Result.Signals})
			}
		}
	}
	for _, answer := range answers {
		// An answer for a fresh repository states an intention, which its signals cannot show.
		if slices.Contains(workflow.Standard, answer.Answered) && answer.Confidence > detect.HighestFresh {
			answered = append(answered, example{Label{Repo: answer.Owner, Workflow: answer.Answered}, answer.Signals})
		}
	}
	examples := slices.Concat(labelled, answered)
	foldOf := assignFolds(examples)
	if len(foldOf) < fewestOwners {
		return fitting{}, fmt.Errorf("fitting needs repositories of at least %d owners, and these have %d",
			fewestOwners, len(foldOf))
	}

	fitted := fitting{pack: calibrated(name, examples)}
	packs := make([]*detect.Pack, folds)
	for fold := range packs {
		seen, _ := split(examples, foldOf, fold)
		packs[fold] = calibrated(name, seen)
	}
	for _, run := range runs {
		unseen := Run{Pack: name + ", cross-validated", Source: run.Source}
		for _, c := range run.Cases {
			pack := packs[foldOf[ownerKey(c.Label)]]
			unseen.Cases = append(unseen.Cases, caseOf(c.Label, pack, c.measured))
		}
		fitted.crossValidated = append(fitted.crossValidated, unseen)
	}
	for _, e := range answered {
		fitted.answers.Add(e.accepts(packs[foldOf[ownerKey(e.Label)]].Rank(e.signals)[0].Workflow))
	}
	return fitted, nil
}

func ownerKey(label Label) string { return strings.ToLower(label.Owner()) }

// assignFolds deals the owners out in turn, since one owner's repositories tend to be alike.
func assignFolds(examples []example) map[string]int {
	foldOf := map[string]int{}
	for _, e := range examples {
		foldOf[ownerKey(e.Label)] = 0
	}
	for i, owner := range slices.Sorted(maps.Keys(foldOf)) {
		foldOf[owner] = i % folds
	}
	return foldOf
}

func split(examples []example, foldOf map[string]int, fold int) (seen, unseen []example) {
	for _, e := range examples {
		if foldOf[ownerKey(e.Label)] == fold {
			unseen = append(unseen, e)
		} else {
			seen = append(seen, e)
		}
	}
	return seen, unseen
}

// calibrated fits weights, then scales them all by the one factor that makes the first
// choice's confidence best predict whether it is right on owners left out of the fit.
func calibrated(name string, examples []example) *detect.Pack {
	var scales []float64
	// The signals were designed on labelled repositories, so even unseen owners among those flatter them: never
	// sharpen.
	for percent := 50; percent <= 100; percent += 5 {
		scales = append(scales, float64(percent)/100)
	}
	surprise := make([]float64, len(scales))
	foldOf := assignFolds(examples)
	for fold := range folds {
		seen, unseen := split(examples, foldOf, fold)
		weights := regress(seen)
		for _, e := range unseen {
			rows := rowsOf(e)
			for i, scale := range scales {
				chances := logit.Chances(weights, rows, scale)
				best := slices.Index(chances, slices.Max(chances))
				p := min(chances[best], detect.HighestFitted)
				if !e.accepts(workflow.Standard[best]) {
					p = 1 - p
				}
				surprise[i] -= math.Log(p)
			}
		}
	}
	return regress(examples).pack(name, scales[slices.Index(surprise, slices.Min(surprise))])
}
