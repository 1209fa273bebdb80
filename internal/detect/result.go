// Package detect works out a repository's workflow from a snapshot. It is pure:
// no network, database or clock.
package detect

import (
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// The lower edges of the confidence bands.
const (
	Confident = 0.70
	Likely    = 0.40
)

// Result is a detection. It is printed by `bot detect --json` and stored with
// each proposal, so its JSON names are a format.
//
// Sentences are inline Markdown in which all outside text sits in code spans.
type Result struct {
	Workflow   workflow.Name `json:"workflow"` // Unclear under Confident
	Confidence float64       `json:"confidence"`
	Candidates []Candidate   `json:"candidates"` // best first; never empty
	Evidence   []string      `json:"evidence"`   // for the first candidate
	Doubts     []string      `json:"doubts"`     // against it
	Warnings   []string      `json:"warnings"`
	Migration  *Migration    `json:"migration"`
	// Findings are the written rules that history contradicts.
	Findings []Finding `json:"findings,omitempty"`
	// Questions are the close calls among the first candidate's conventions, two at most.
	Questions []Question `json:"questions,omitempty"`
	// Fit is how well those conventions describe the latest pull requests.
	Fit Fit `json:"fit,omitzero"`
	// LiveBranches are the long-lived branches in use, the work branch first.
	LiveBranches []string `json:"live_branches,omitempty"`

	// Reading belongs to the first candidate, and Readings to each of the five.
	Reading
	Readings map[workflow.Name]Reading `json:"readings"`

	Fresh    bool `json:"fresh"` // under 10 commits
	Fork     bool `json:"fork"`
	Imported bool `json:"imported"`
	Monorepo bool `json:"monorepo"`
	Complex  bool `json:"complex"`
	// Partial means that too little could be read for a confident answer; Warnings says what is missing.
	Partial bool `json:"partial"`
	// FilesMissed means that a written rule may be missing, because some file could not be read.
	FilesMissed bool `json:"files_missed,omitempty"`
	// Suggestion is a workflow to start with, for a fresh repository with one branch.
	Suggestion workflow.Name `json:"suggestion,omitempty"`

	Habits  Habits             `json:"habits"`
	Pack    string             `json:"pack"`
	Signals map[string]float64 `json:"signals"` // one that could not be measured is absent
}

// Question is a convention that the evidence does not settle.
type Question struct {
	// Key is work_branch, fix_branch, breaking_branch, hotfix_base or backport_method.
	Key string `json:"key"`
	// Choices are two or three branches or methods. The first is the likeliest, and is what the conventions say.
	// A kind of change that has no base of its own is offered the base that it falls back to.
	Choices []string `json:"choices"`
}

// Fit is the outcome of the check on the latest merged pull requests, had the proposed rules been in force.
type Fit struct {
	// Count is how many the check would have let through, of Total. Both are 0 where none is known.
	Count int `json:"count"`
	Total int `json:"total"`
	// Stopped are the numbers of the others, newest first.
	Stopped []int `json:"stopped,omitempty"`
}

// Candidate is a workflow and how likely it is.
type Candidate struct {
	Workflow   workflow.Name `json:"workflow"`
	Confidence float64       `json:"confidence"`
}

// Migration is a recent change of workflow, with a sentence on each period.
type Migration struct {
	From   workflow.Name `json:"from"`
	To     workflow.Name `json:"to"`
	Before string        `json:"before"`
	Lately string        `json:"lately"`
}

// Reading is the repository understood as one workflow.
type Reading struct {
	Conventions vcsconfig.Conventions `json:"conventions"`
	// Support is keyed by a convention's JSON name; one that is no tally has none.
	Support map[string]Support `json:"support"`
	// Sources is keyed in the same way. A convention that only history shows has none.
	Sources map[string]Source `json:"sources,omitempty"`
	Flow    []Step            `json:"flow"`
}

// Source is where a rule is laid down.
type Source struct {
	// Enforced tells a tool's setting from a guide's prose.
	Enforced bool `json:"enforced,omitempty"`
	// Path is a file on the default branch, or empty for a setting on GitHub.
	Path string `json:"path,omitempty"`
	Line int    `json:"line,omitempty"`
}

// Finding is a written rule that history clearly contradicts.
type Finding struct {
	Key    string `json:"key"`
	Source Source `json:"source"`
	// Written is the value that the source gives.
	Written string `json:"written"`
	// Practised is a sentence: "The last 40 pull requests went to `main`".
	Practised string `json:"practised"`
}

// Support is how often a convention was followed: "41 of 44 pull requests".
type Support struct {
	Count int    `json:"count"`
	Total int    `json:"total"`
	Of    string `json:"of"` // what was counted, in the plural
}

// Step is one arrow in the diagram of a repository's flow. From and To are
// plain text: a branch, a pattern such as "feature/*", or words such as "topic branches".
type Step struct {
	From  string `json:"from"`
	To    string `json:"to"`
	Label string `json:"label"` // "41 pull requests"; may be empty
}

// Habits is what history suggests as answers to the dialogue's questions. Zero is unknown.
type Habits struct {
	People              int     `json:"people"`
	DaysBetweenReleases float64 `json:"days_between_releases"`
	Tests               bool    `json:"tests"`
	MaintainedVersions  int     `json:"maintained_versions"`
}

// Best is the first candidate, however unlikely.
func (r Result) Best() workflow.Name { return r.Candidates[0].Workflow }
