package check

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

// FromEvent reads the pull request in a GitHub Actions event, and the id of its
// last commit. That id is empty for an event with no pull request.
func FromEvent(payload []byte) (change Change, tip string, err error) {
	type side struct {
		Ref, SHA string
		Repo     struct{ ID int64 } // null for a deleted fork
	}
	var event struct {
		Pull struct {
			Number     int
			Title      string
			User       struct{ Type string }
			Head, Base side
		} `json:"pull_request"`
	}
	if err := json.Unmarshal(payload, &event); err != nil {
		return Change{}, "", fmt.Errorf("reading the event in GITHUB_EVENT_PATH: %w", err)
	}
	pull := event.Pull
	return Change{
		Head: pull.Head.Ref, Base: pull.Base.Ref, Number: pull.Number, Title: pull.Title,
		Fork: pull.Head.Repo.ID != pull.Base.Repo.ID, Bot: pull.User.Type == "Bot",
	}, pull.Head.SHA, nil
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
