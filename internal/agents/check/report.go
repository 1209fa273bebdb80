package check

import (
	"fmt"
	"io"
	"strings"
)

// Finding is one miss. Its sentences are inline Markdown, and never hold a commit message or a title.
type Finding struct {
	Rule string `json:"rule"`
	// Fails is set where the evidence is strong and the harm real. Anything else is a warning.
	Fails   bool   `json:"fails"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
	// RightBase is the base to move to. With NeedsRebase, moving alone would bring another line's commits.
	RightBase   string `json:"right_base,omitempty"`
	NeedsRebase bool   `json:"needs_rebase,omitempty"`

	hardToUndo bool // once it has been pushed
}

// Report is the outcome of a check.
type Report struct {
	Passed   bool      `json:"passed"`
	Findings []Finding `json:"findings"`
	Notes    []string  `json:"notes,omitempty"` // what was not checked, and why
}

var commandData = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")

// Write prints the report for a person or, with annotate, as GitHub Actions annotations.
func (r Report) Write(w io.Writer, annotate bool) error {
	var out strings.Builder
	for _, finding := range r.Findings {
		level := "warning"
		if finding.Fails {
			level = "error"
		}
		if annotate {
			text := commandData.Replace(finding.Message + "\n" + finding.Fix)
			fmt.Fprintf(&out, "::%s title=Branchwise %s::%s\n", level, finding.Rule, text)
		} else {
			fmt.Fprintf(&out, "%s: %s\n  fix: %s\n", level, finding.Message, finding.Fix)
		}
	}
	for _, note := range r.Notes {
		fmt.Fprintf(&out, "note: %s\n", note)
	}
	if len(r.Findings) == 0 {
		out.WriteString("No misses.\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}
