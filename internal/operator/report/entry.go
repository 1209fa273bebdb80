package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/branchwise/branchwise/internal/attention"
	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// Entry is all that is known of one repository, from a scan or from the server.
// `bot scan --format json` prints it, so its JSON names are a format.
type Entry struct {
	Repository string `json:"repository"`
	URL        string `json:"url,omitempty"`
	Status     string `json:"status"`
	Note       string `json:"note,omitempty"` // plain text: why it was not read, or what is wrong

	// Workflow and the fields after it are empty for a repository that was not read.
	Workflow     workflow.Name             `json:"workflow,omitempty"`
	Confidence   float64                   `json:"confidence,omitempty"`
	Conventions  vcsconfig.Conventions     `json:"conventions,omitzero"`
	Support      map[string]detect.Support `json:"support,omitempty"`
	Flow         []detect.Step             `json:"flow,omitempty"`
	Warnings     []string                  `json:"warnings,omitempty"`
	LiveBranches []string                  `json:"live_branches,omitempty"`
	Attention    attention.Assessment      `json:"attention,omitzero"`
	Answer       *vcsconfig.Config         `json:"answer,omitempty"`

	Issue int64 `json:"-"`
	Guard Guard `json:"-"`
}

// Guard counts what the App's check did with pull requests.
type Guard struct {
	Checked  int64 `json:"checked"`
	Caught   int64 `json:"caught"`
	Moved    int64 `json:"moved"`
	Accepted int64 `json:"accepted"`
}

// SetDetection keeps no rule of a detection that cannot tell what the workflow is, and nothing of a partial one.
func (e *Entry) SetDetection(result detect.Result, assessed attention.Assessment) {
	if e.Warnings = result.Warnings; result.Partial {
		return
	}
	e.Workflow, e.Confidence, e.LiveBranches = result.Workflow, result.Confidence, result.LiveBranches
	if e.Attention = assessed.Given(nil, time.Now()); result.Confidence >= detect.Likely {
		e.Conventions, e.Support, e.Flow = result.Conventions, result.Support, result.Flow
	}
}

// SetAnswer follows SetDetection. It takes away what the answer remedies, or shows to have been detected wrongly.
func (e *Entry) SetAnswer(answer vcsconfig.Config) {
	e.Answer, e.Attention = &answer, e.Attention.Given(&answer, time.Now())
	if answer.Outdated == "" { // A rule that a person left open is no finding.
		e.Note = strings.TrimSpace(e.Note + " " + answer.UncertainNotice())
	}
	if answer.Workflow != e.Workflow || !slices.Equal(answer.Conventions.Branches(), e.Conventions.Branches()) {
		e.Flow = nil
	}
}

// config is the answer, or else what was detected.
func (e Entry) config() vcsconfig.Config {
	if e.Answer != nil {
		return *e.Answer
	}
	return vcsconfig.New(e.Workflow, e.Conventions)
}

// ByAttention puts first the repositories with findings, where most is at stake, and then the others by name.
func ByAttention(a, b Entry) int {
	byName := strings.Compare(strings.ToLower(a.Repository), strings.ToLower(b.Repository))
	x, y := a.Attention, b.Attention
	if len(x.Reasons) == 0 || len(y.Reasons) == 0 {
		return cmp.Or(len(y.Reasons)-len(x.Reasons), byName)
	}
	return cmp.Or(y.Score-x.Score, y.Activity.LastAt.Compare(x.Activity.LastAt), byName)
}
