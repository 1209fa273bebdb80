package check

import (
	"fmt"
	"io"
	"strings"
)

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
			fmt.Fprintf(&out, "::%s title=Branchwise %s::%s\n", level, finding.Rule, commandData.Replace(finding.Message+"\n"+finding.Fix))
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
