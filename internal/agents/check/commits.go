package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/basecheck"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// HasRulesForCommits reports whether a config asks anything of a commit's message.
func HasRulesForCommits(config vcsconfig.Config) bool {
	return config.IsConventional() || config.Conventions.SignOff || config.Conventions.TicketGoesIn(vcsconfig.InCommit)
}

func (c checker) commitStyle() *Finding {
	if !c.config.IsConventional() {
		return nil
	}
	types, ofType, example := c.rules.CommitTypes, "", "feat"
	if len(types) > 0 {
		ofType = " of type " + phrase.List(phrase.Codes(types), "or")
		if !slices.Contains(types, example) {
			example = types[0]
		}
	}
	misses := func(message string) bool {
		subject, ok := gitnames.ParseConventional(message)
		return !ok || len(types) > 0 &&
			!slices.ContainsFunc(types, func(allowed string) bool { return strings.EqualFold(allowed, subject.Type) })
	}
	return c.subjectMiss("commit-style", misses, "is not a Conventional Commit"+ofType,
		"are not Conventional Commits"+ofType, example+": SUMMARY")
}

// subjectMiss applies a test to the messages that will land: the commits', or under a squash the title.
// The fault is worded for one and for many. Better is a subject that passes, with words in capitals to fill in.
func (c checker) subjectMiss(rule string, test func(message string) bool, one, many, better string) *Finding {
	misses := func(message string) bool { return !gitnames.WrittenByGit(message) && test(message) }
	if c.titleLands() && c.Title != "" && c.isWork() && misses(c.Title) {
		return &Finding{
			Rule:    rule,
			Message: "The title becomes the squashed commit's subject, and " + one + ".",
			Fix:     "Edit it to read like " + code(better) + ".",
		}
	}
	missed := c.commitsThat(misses)
	if c.titleLands() || len(missed) == 0 {
		return nil
	}
	finding := &Finding{
		Rule:    rule,
		Message: "These commits " + many + ": " + listIDs(missed) + ".",
		Fix:     "Fill in the words in capitals. " + c.reword(missed, better).sentence(),
		// A ticket is often missing because there is none.
		hardToUndo: rule != "ticket" && (c.landsByPush() || !c.squashed() && !c.titleMayStandIn()),
	}
	if c.squashed() {
		finding.Message += " A squash of one commit keeps its subject."
	}
	return finding
}

// titleMayStandIn reports whether the team may ask the style only of the title, which a merge commit carries.
// A linter's list of types shows that it is asked of each commit.
func (c checker) titleMayStandIn() bool {
	return c.rules.MergeMethod == vcsconfig.MergeCommit && len(c.rules.CommitTypes) == 0
}

// landsByPush reports whether the commits go straight to a long-lived branch.
func (c checker) landsByPush() bool {
	return c.Base == "" && c.IsLongLived(c.Head) || c.Base != "" && c.Push != nil
}

func (c checker) squashed() bool {
	return c.rules.MergeMethod == vcsconfig.Squash && c.verdict.Sort != basecheck.Transfer && !c.landsByPush()
}

// titleLands reports whether the title is the only subject that will land.
// Until there is a title, a lone commit's subject stands in for it, as it does on GitHub.
func (c checker) titleLands() bool {
	lone := len(basecheck.WithoutMerges(c.Own)) == 1
	return c.squashed() && (!lone || c.Title != "" && !c.SquashKeepsLoneSubject)
}

func (c checker) signOff() *Finding {
	missed := c.commitsThat(func(message string) bool { return c.rules.SignOff && !gitnames.SignedOff(message) })
	if len(missed) == 0 {
		return nil
	}
	return &Finding{
		Rule: "sign-off", hardToUndo: true,
		Message: "These commits are not signed off: " + listIDs(missed) + ".",
		Fix:     c.signOffCommits(missed).sentence(),
	}
}

// commitsThat lists the own commits whose message misses. Those of a transfer have landed already.
func (c checker) commitsThat(misses func(message string) bool) []snapshot.Commit {
	if c.verdict.Sort == basecheck.Transfer && c.Base != "" {
		return nil
	}
	return slices.DeleteFunc(c.written(c.Own), func(commit snapshot.Commit) bool { return !misses(commit.Message) })
}

// written leaves the commits that the author answers for: no merge, none of a tool's, and none that is settled.
func (c checker) written(commits []snapshot.Commit) []snapshot.Commit {
	return slices.DeleteFunc(basecheck.WithoutMerges(commits), func(commit snapshot.Commit) bool {
		return c.Settled[commit.ID] || commit.Author.Automated() && !commit.Author.IsCodingAgent()
	})
}

func listIDs(commits []snapshot.Commit) string {
	const shown = 5
	var ids []string
	for _, commit := range commits[:min(len(commits), shown)] {
		ids = append(ids, short(commit.ID))
	}
	if len(commits) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(ids, ", "), len(commits)-shown)
	}
	return strings.Join(ids, ", ")
}

func short(id string) string { return id[:min(len(id), 10)] }
