package attention

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/agents/codingagent"
	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

func staleDocs(result detect.Result) (reasons []Reason) {
	for _, finding := range result.Findings {
		// A guide may take a sign-off in a comment, which history does not show.
		if finding.Key == vcsconfig.SignOffKey || len(reasons) == mostOfOneKind {
			continue
		}
		reason, place := Reason{Kind: StaleDocs}, "A setting on GitHub"
		if source := finding.Source; source.Path != "" {
			link := Link{Text: source.Path, Path: (&url.URL{Path: "blob/HEAD/" + source.Path}).EscapedPath()}
			if place = code(source.Path); source.Line > 0 {
				place += fmt.Sprintf(", line %d,", source.Line)
				link.Path += fmt.Sprintf("?plain=1#L%d", source.Line)
			}
			reason.Links = []Link{link}
		}
		reason.Sentence = fmt.Sprintf("%s %s. %s.", place, finding.Claim(), finding.Practised)
		reasons = append(reasons, reason)
	}
	return reasons
}

// wrongStart concerns cloud agents, which start from the default branch before they read any file.
func wrongStart(s *snapshot.Snapshot, result detect.Result) []Reason {
	rules := result.Conventions
	if rules.WorkBranch == s.DefaultBranch || result.Confidence < detect.Likely ||
		agentsAreToldOf(s, rules.WorkBranch) {
		return nil
	}
	changes, counted := "everyday changes", ""
	support := result.Support["work_branch"]
	switch {
	case rules.FixBranch != "":
		changes = "features"
	case support.Count < history.Several || 2*support.Count <= support.Total:
		return nil
	default:
		counted = fmt.Sprintf(" (%d of %d %s)", support.Count, support.Total, support.Of)
	}
	return []Reason{{Kind: WrongStart, Minor: rules.FixBranch == s.DefaultBranch, Sentence: fmt.Sprintf(
		"The default branch is %s, but %s go to %s%s.",
		code(s.DefaultBranch), changes, code(rules.WorkBranch), counted)}}
}

// agentsAreToldOf reports whether a guide that agents read names a branch, in our block or in the team's own words.
func agentsAreToldOf(s *snapshot.Snapshot, branch string) bool {
	guides := []string{guidance.AgentsFile}
	for _, agent := range codingagent.All {
		guides = append(guides, agent.Guides...)
	}
	return slices.ContainsFunc(s.Files, func(file snapshot.File) bool {
		return slices.Contains(guides, file.Path) && strings.Contains(file.Text, code(branch))
	})
}

func deadDevelop(s *snapshot.Snapshot, result detect.Result) []Reason {
	work := s.Branch(result.Conventions.WorkBranch)
	for _, b := range s.Branches {
		if isLeftBehind(b, *work) && !slices.Contains(result.Conventions.Branches(), b.Name) {
			return []Reason{{Kind: DeadDevelop, Sentence: fmt.Sprintf(
				"%s has not moved since %s. Work lands on %s.",
				code(b.Name), b.CommittedAt.UTC().Format("January 2006"), code(work.Name))}}
		}
	}
	return nil
}

// isLeftBehind reports whether b is named like the branch for work, and stopped long before the one that is.
func isLeftBehind(b, work snapshot.Branch) bool {
	return gitnames.KindOf(b.Name) == gitnames.Integration && gitnames.IsUsualBase(b.Name) &&
		!b.CommittedAt.IsZero() && work.CommittedAt.Sub(b.CommittedAt) > history.HalfYear
}
