package check

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

func (c checker) branchName() *Finding {
	if c.verdict.Kind == vcsconfig.Hotfix {
		return c.hotfixBranchName()
	}
	// FreeName turns feature/x into feature-x where a branch is called feature.
	hasPrefix := func(prefix string) bool {
		folder, nested := strings.CutSuffix(prefix, "/")
		return strings.HasPrefix(c.Head, prefix) ||
			nested && strings.HasPrefix(c.Head, folder+"-") && slices.Contains(c.takenNames(), folder)
	}
	prefixes, planned := c.rules.BranchPrefixes, guidance.Prefix(c.config, vcsconfig.Breaking)
	if len(prefixes) == 0 || !c.namedByTeam() || slices.ContainsFunc(prefixes, hasPrefix) ||
		c.verdict.Kind == vcsconfig.Breaking && planned != "" && hasPrefix(planned) {
		return nil
	}
	better := c.newTopicName(c.lastWord())
	if !guidance.UsableName(better) {
		better = prefixes[0] + "NAME"
	}
	return &Finding{
		Rule: "branch-name",
		Message: fmt.Sprintf("The branch name %s starts with none of %s.",
			code(c.Head), strings.Join(phrase.Codes(prefixes), ", ")),
		Fix: c.rename(better),
	}
}

func (c checker) hotfixBranchName() *Finding {
	wanted := c.rules.HotfixName
	folder, _, _ := strings.Cut(wanted, "/")
	blocked := folder != wanted && slices.Contains(c.takenNames(), folder)
	if wanted == "" || blocked || c.Head == "" || c.rules.IsHotfixName(c.Head) || !c.isWork() ||
		c.Base != "" && c.Base != c.config.HotfixBase() {
		return nil
	}
	better := strings.Replace(wanted, "*", c.lastWord(), 1)
	finding := &Finding{
		Rule:    "branch-name",
		Message: fmt.Sprintf("An urgent fix goes on a branch named %s, not %s.", code(wanted), code(c.Head)),
		Fix:     c.rename(better),
	}
	if better == wanted && slices.Contains(c.takenNames(), wanted) {
		finding.Fix = "There is a " + code(wanted) + " already: add the fix to it, or ask whether it can be deleted."
	}
	return finding
}

func (c checker) lastWord() string { return c.Head[strings.LastIndex(c.Head, "/")+1:] }

// namedByTeam reports whether the head's name is published, and was chosen by someone whom the team's rules bind.
func (c checker) namedByTeam() bool {
	givesNoName := c.Push != nil && (c.Base != "" || c.Push.Deletes || c.Push.Updates)
	return c.Head != "" && !c.Fork && c.isWork() && c.verdict.Kind != vcsconfig.Hotfix && !givesNoName &&
		c.Head != "gh-pages" && !c.rules.IsReleaseName(c.Head) &&
		!gitnames.NamedByGitHub(c.Head) && !gitnames.IsAgentBranch(c.Head)
}

func (c checker) ticketInBranch() *Finding {
	pattern := c.rules.TicketPattern
	if pattern == "" || !c.rules.TicketGoesIn(vcsconfig.InBranch) || !c.namedByTeam() ||
		regexp.MustCompile(pattern).MatchString(c.Head) {
		return nil
	}
	return &Finding{
		Rule:    "ticket",
		Message: fmt.Sprintf("The branch name %s holds no ticket matching %s.", code(c.Head), code(pattern)),
		Fix:     c.rename(guidance.Prefix(c.config, guidance.Feature) + "TICKET-NAME"),
	}
}

func (c checker) ticketInTitle() *Finding {
	if !c.rules.TicketGoesIn(vcsconfig.InTitle) || c.Title == "" || !c.isWork() || !c.lacksTicket()(c.Title) {
		return nil
	}
	return &Finding{Rule: "ticket", Message: "The title holds no " + c.ticket() + ".", Fix: "Edit it to add one."}
}

func (c checker) titleFormat() *Finding {
	if c.rules.TitleFormat == "" || c.Title == "" || !c.isWork() || gitnames.WrittenByGit(c.Title) {
		return nil
	}
	if fits, _ := vcsconfig.Shape(c.rules.TitleFormat).TitleTest()(c.Title); fits {
		return nil
	}
	return &Finding{
		Rule: "title", Message: "The title does not have the project's form.",
		Fix: "Edit it. " + c.config.Sentence(vcsconfig.TitleFormatKey),
	}
}

func (c checker) ticketInCommits() *Finding {
	if !c.rules.TicketGoesIn(vcsconfig.InCommit) || !c.isWork() {
		return nil
	}
	if c.titleLands() && c.rules.TicketGoesIn(vcsconfig.InTitle) { // ticketInTitle has it.
		return nil
	}
	better := "TICKET SUMMARY"
	if c.config.IsConventional() {
		better = "TYPE: TICKET SUMMARY"
	}
	return c.subjectMiss("ticket", c.lacksTicket(), "holds no "+c.ticket(), "hold no "+c.ticket(), better)
}

// lacksTicket tests a title or a message. An issue's number is 12- in a branch name, and #12 in a sentence.
func (c checker) lacksTicket() func(text string) bool {
	pattern := regexp.MustCompile(c.rules.TicketPattern)
	if pattern.MatchString("12-a") || pattern.MatchString("fix/12-a") {
		return func(text string) bool { return !gitnames.NamesTicket(text) }
	}
	return func(text string) bool { return !pattern.MatchString(text) }
}

func (c checker) ticket() string {
	if c.rules.TicketPattern == "" {
		return "ticket"
	}
	return "ticket matching " + code(c.rules.TicketPattern)
}
