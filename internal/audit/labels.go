package audit

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/branchwise/branchwise/internal/workflow"
)

// Label is the workflow that a repository is known to follow, or its rules.
type Label struct {
	Repo     string        `json:"repo"` // owner/name
	Workflow workflow.Name `json:"label"`
	// Also is a second answer that a maintainer could fairly accept.
	Also       workflow.Name `json:"also,omitempty"`
	WorkBranch string        `json:"work_branch,omitempty"`
	// Rules holds the cells of a rule label by column, and is nil for a workflow's label.
	Rules map[string]string `json:"-"`
}

// Owner is the account that holds the repository.
func (l Label) Owner() string {
	owner, _, _ := strings.Cut(l.Repo, "/")
	return owner
}

func (l Label) accepts(name workflow.Name) bool {
	return name != "" && (name == l.Workflow || name == l.Also)
}

// IsRepoName says whether text is written as owner/name.
var IsRepoName = regexp.MustCompile(`^\w[\w.-]*/\.*[\w-][\w.-]*$`).MatchString

// ReadLabels reads tab-separated labels. The header names the column repo, and either label, with also and
// work_branch if there are any, or feature and the other ruleColumns. Other columns are ignored.
func ReadLabels(r io.Reader) ([]Label, error) {
	lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	var header []string
	var labels []Label
	lineOf := map[string]int{}
	for line := 1; lines.Scan(); line++ {
		// Tab-separated values have no quoting, so a stray quote cannot take in the rows after it.
		row := strings.Split(lines.Text(), "\t")
		for i := range row {
			row[i] = strings.Trim(strings.TrimSpace(row[i]), `" `)
		}
		switch {
		case strings.Join(row, "") == "":
		case header == nil:
			header = strings.Split(strings.ToLower(strings.Join(row, "\t")), "\t")
			if !slices.Contains(header, "repo") ||
				!slices.Contains(header, "label") && !slices.Contains(header, "feature") {
				return nil, fmt.Errorf("line %d: the header must name the columns repo and label, or repo and "+
					"feature, with tabs between them", line)
			}
		default:
			label, err := parseLabel(header, row)
			if err != nil {
				return nil, fmt.Errorf("line %d: %w", line, err)
			}
			key := strings.ToLower(label.Repo)
			if first := lineOf[key]; first != 0 {
				return nil, fmt.Errorf("line %d: %s is already labelled on line %d", line, label.Repo, first)
			}
			lineOf[key], labels = line, append(labels, label)
		}
	}
	if err := lines.Err(); err != nil {
		return nil, err
	}
	if len(labels) == 0 {
		return nil, errors.New("no repository is labelled")
	}
	return labels, nil
}

func parseLabel(header, row []string) (label Label, err error) {
	cell := func(column string) string {
		if i := slices.Index(header, column); i >= 0 && i < len(row) && row[i] != "-" {
			return row[i]
		}
		return ""
	}
	label = Label{Repo: cell("repo"), WorkBranch: cell("work_branch")}
	if !IsRepoName(label.Repo) {
		return label, fmt.Errorf("%q is not written as owner/name", label.Repo)
	}
	if !slices.Contains(header, "label") {
		label.Rules = map[string]string{}
		for i := range min(len(header), len(row)) {
			label.Rules[header[i]] = row[i]
		}
		return label, nil
	}
	if label.Workflow, err = parseWorkflow(cell("label")); err == nil && cell("also") != "" {
		label.Also, err = parseWorkflow(cell("also"))
	}
	return label, err
}

func parseWorkflow(typed string) (workflow.Name, error) {
	if strings.EqualFold(typed, string(workflow.Unclear)) {
		return workflow.Unclear, nil
	}
	if name, _ := workflow.Parse(typed); slices.Contains(workflow.Standard, name) {
		return name, nil
	}
	return "", fmt.Errorf("%q is neither unclear nor one of %v", typed, workflow.Standard)
}
