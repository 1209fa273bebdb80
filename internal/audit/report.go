package audit

import (
	_ "embed"
	"fmt"
	"io"
	"slices"
	"sync"
	"text/template"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/workflow"
)

// Report is the outcome of an audit.
type Report struct {
	Scores      []Score      `json:"scores"`
	Rules       []RuleScore  `json:"rules,omitempty"`
	Unread      []Unread     `json:"unread"`
	Corrections *Corrections `json:"corrections"` // nil without a database
	Fitted      *detect.Pack `json:"fitted,omitempty"`
	// FittedOnAnswers is how many of people's answers a newly fitted pack gets right, cross-validated.
	FittedOnAnswers Rate `json:"fitted_on_answers,omitzero"`
}

// Gate returns an error if the pack in use agrees with under that share of the labels: it names the right workflow,
// or tells no wrong rule. A repository that could not be read counts as a miss, so that a broken set-up cannot pass.
func (r Report) Gate(share float64) (err error) {
	hold := func(subject, source string, right Rate) {
		for _, unread := range r.Unread {
			if unread.Source == source {
				right.Add(false)
			}
		}
		if err == nil && right.Share() < share {
			err = fmt.Errorf("%s right on %s from source %s, under the gate of %.4g%%", subject, percent(right),
				source, 100*share)
		}
	}
	for _, score := range r.Scores {
		if score.Gated {
			hold(fmt.Sprintf("pack %q is", score.Pack), score.Source, score.Right)
		}
	}
	for _, score := range r.Rules {
		hold("the rules are", score.Source, score.NothingWrong)
	}
	return err
}

func percent(r Rate) string {
	if r.Total == 0 {
		return "none"
	}
	return fmt.Sprintf("%.1f%% (%d of %d)", 100*r.Share(), r.Count, r.Total)
}

//go:embed report.md.tmpl
var reportText string

var reportTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("report").Funcs(template.FuncMap{
		"percent": percent,
		"code":    phrase.Code,
		"choices": func() []workflow.Name { return append(slices.Clone(workflow.Standard), workflow.Unclear) },
	}).Parse(reportText))
})

// WriteMarkdown writes the report for people.
func (r Report) WriteMarkdown(w io.Writer) error { return reportTemplate().Execute(w, r) }
