package guidance

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/snapshot"
)

// Pages are the project's own pages that a plan points to. Only their paths reach an agent.
type Pages struct {
	Commit       string   // which has them
	Template     string   // the one that GitHub fills a pull request with
	Templates    []string // those that an author must ask for
	AIPolicy     string   // as path:line
	ReleaseGuide string
}

const shortID = 12

// PagesOf finds the pages among the files that were read from a commit.
func PagesOf(commit string, s *snapshot.Snapshot) Pages {
	template := regexp.MustCompile(`^(\.github/|docs/)?pull_request_template(\.md|\.txt|/[\w.-]+\.md)?$`)
	forContributor := regexp.MustCompile(`^[\w./-]*(contribut|pull_request_template)[\w./-]*$`)
	releaseGuide := regexp.MustCompile(`^(\.github/)?([\w-]+/)*(how.to.|make.)?releas(e|ing)` +
		`(.?(process|guide|checklist|procedure)\w*)?\.(mdx?|rst|txt|adoc)$`)
	aiPolicyName := regexp.MustCompile(`(?i)^(\.github/|docs?/)?(gen\w*.)?(ai|llm)s?[-_]\w*` +
		`(polic|guideline|contribut)[\w-]*\.(md|rst)$`)
	pages := Pages{Commit: commit[:min(len(commit), shortID)]}
	var inGuide, inTemplate string
	for _, file := range s.Files {
		name, policy := strings.ToLower(file.Path), &inGuide
		switch {
		case template.MatchString(name) && strings.Contains(name, "template/"):
			pages.Templates, policy = append(pages.Templates, file.Path), &inTemplate
		case template.MatchString(name):
			if policy = &inTemplate; pages.Template == "" || strings.HasPrefix(name, ".github/") {
				pages.Template = file.Path
			}
		case releaseGuide.MatchString(name):
			pages.ReleaseGuide = cmp.Or(pages.ReleaseGuide, file.Path)
		}
		if *policy == "" && forContributor.MatchString(name) {
			*policy = aiPolicyIn(file)
		}
	}
	pages.AIPolicy = cmp.Or(inGuide, inTemplate) // A template only asks about the policy.
	if i := slices.IndexFunc(s.Paths, aiPolicyName.MatchString); i >= 0 {
		pages.AIPolicy = s.Paths[i] + ":1"
	}
	return pages
}

func aiPolicyIn(file snapshot.File) string {
	// Many products have to do with AI, so the word alone is no policy.
	aiPolicy := regexp.MustCompile(`\b(AI|LLMs?)(?i:[ -](generated|assist|driven|written|tool|usage|polic|contrib))` +
		`|(?i:\b(use of|using|used?|by|generative) (an? )?)(AI|LLMs?)\b`)
	at := aiPolicy.FindStringIndex(file.Text)
	if at == nil {
		return ""
	}
	return fmt.Sprintf("%s:%d", file.Path, 1+strings.Count(file.Text[:at[0]], "\n"))
}

// templateFor prefers a template that is named for the kind of change.
func (p Pages) templateFor(kind Kind) string {
	return cmp.Or(kind.Among(p.Templates), p.Template, nameFor(kind, p.Templates))
}
