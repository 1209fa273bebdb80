package audit

import (
	"context"
	"slices"

	"github.com/branchwise/branchwise/internal/detect"
)

// Plan is an audit to run.
type Plan struct {
	Labels  []Label
	Sources []Source
	// Packs are those to score, the one in use first. A repeated one is scored once.
	Packs []*detect.Pack
	// Answers is nil where the server's database was not read.
	Answers []Answer
	// Fit names a new pack to fit, if one is wanted.
	Fit string
}

// Run reads, scores and fits. It calls progress after each repository of each source.
func (p Plan) Run(ctx context.Context, progress func()) (Report, error) {
	var packs []*detect.Pack
	for _, pack := range p.Packs {
		if !slices.Contains(packs, pack) {
			packs = append(packs, pack)
		}
	}
	report := Report{Scores: []Score{}, Unread: []Unread{}}
	if p.Answers != nil {
		report.Corrections = correctionsIn(p.Answers)
	}
	var inUse []Run
	for _, source := range p.Sources {
		runs, unread, err := source.detect(ctx, p.Labels, packs, progress)
		if err != nil {
			return Report{}, err
		}
		inUse, report.Unread = append(inUse, runs[0]), append(report.Unread, unread...)
		for i, run := range runs {
			report.Scores = append(report.Scores, run.score(i == 0 && p.Fit == ""))
		}
	}
	if p.Fit == "" {
		return report, nil
	}
	fitted, err := fit(p.Fit, inUse, p.Answers)
	report.Fitted, report.FittedOnAnswers = fitted.pack, fitted.answers
	for i, run := range fitted.crossValidated {
		report.Scores = slices.Insert(report.Scores, i, run.score(true))
	}
	return report, err
}
