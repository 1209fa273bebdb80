package audit

import (
	"context"
	"errors"
	"slices"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/snapshot"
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

func (p Plan) labelsRules() bool { return len(p.Labels) > 0 && p.Labels[0].Rules != nil }

// study detects a repository's rules with the pack in use, or measures it for every pack to weigh.
func (p Plan) study(label Label, read *snapshot.Snapshot) Case {
	if p.labelsRules() {
		return Case{Label: label, Result: p.Packs[0].Detect(read)}
	}
	return Case{Label: label, measured: detect.Examine(read)}
}

// Run reads, scores and fits. It calls progress after each repository of each source.
func (p Plan) Run(ctx context.Context, progress func()) (Report, error) {
	if p.Fit != "" && p.labelsRules() {
		return Report{}, errors.New("a pack is fitted to labels of workflows, and these are labels of rules")
	}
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
		cases, unread, err := readEach(ctx, source, p.Labels, progress, p.study)
		if err != nil {
			return Report{}, err
		}
		report.Unread = append(report.Unread, unread...)
		if p.labelsRules() {
			report.Rules = append(report.Rules, scoreRules(source.Name, cases))
			continue
		}
		inUse = append(inUse, runOf(packs[0], source.Name, cases))
		for i, pack := range packs {
			report.Scores = append(report.Scores, runOf(pack, source.Name, cases).score(i == 0 && p.Fit == ""))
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
