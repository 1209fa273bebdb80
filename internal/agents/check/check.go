// Package check holds a change against a config, and gives a remedy for each miss. Package basecheck judges the base.
// It is pure: callers gather the facts.
package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/basecheck"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// checker is a change, a config, and the table's verdict on the two. Its methods are the rules.
type checker struct {
	Change
	basecheck.Routes
	config  vcsconfig.Config
	rules   vcsconfig.Conventions
	verdict basecheck.Verdict
}

// Run checks a change. A push also fails on what is hard to undo once it is published. With strict, every miss fails.
func Run(config vcsconfig.Config, change Change, strict bool) Report {
	config, change.Title = config.Normal(), strings.TrimSpace(change.Title)
	c := checker{change, basecheck.RoutesOf(config), config, config.Conventions, basecheck.Judge(config, change.Change)}
	report := Report{Passed: true, Findings: []Finding{}}
	if config.Type != vcsconfig.Git {
		report.Notes = []string{"There is nothing to check: this project uses " + config.Type.Title() + "."}
		return report
	} else if c.verdict.Sort == basecheck.ToolsChange && (c.Push == nil || c.Base == "") {
		report.Notes = []string{"Dependency, release, backport and translation tools are not checked."}
		return report
	}
	runsGit := false
	for _, rule := range []func() *Finding{
		c.lostCommits, c.base, c.directCommits, c.commitStyle, c.ticketInCommits, c.signOff,
		c.branchName, c.ticketInBranch, c.ticketInTitle, c.titleFormat, c.changelog,
	} {
		finding := rule()
		if finding == nil {
			continue
		}
		switch {
		case !strings.Contains(finding.Fix, "`git "):
		case c.Local.Unfinished != "": // The commands would undo its work.
			finding.Fix = "Finish or abort the " + c.Local.Unfinished + " that is under way, then check again."
		case runsGit: // The earlier commands change the commits or the branch that these would name.
			finding.Fix = "Mend the miss above first, then check again."
		default:
			runsGit = true
		}
		finding.Fails = finding.Fails || strict || finding.hardToUndo && c.Push != nil
		report.Passed = report.Passed && !finding.Fails
		report.Findings = append(report.Findings, *finding)
	}
	report.Notes = c.notes()
	words := slices.Concat(c.All, []string{c.Head, c.Local.Branch, c.Local.Worktree})
	if len(report.Findings) > 0 && slices.ContainsFunc(words, func(w string) bool { return !guidance.Portable(w) }) {
		report.Notes = append(report.Notes, "The commands are quoted for a POSIX shell, not for PowerShell.")
	}
	return report
}

// base gives the table's verdict its one remedy: a rebase if the branch needs one, and then the right base.
func (c checker) base() *Finding {
	found := c.verdict
	if c.BaseMissing && found.Message == "" {
		found.Rule, found.BelongsOn = basecheck.BaseRule, c.config.BaseFor(found.Kind)
		found.Message = code(c.Base) + " is no long-lived branch, and no other fetched branch has that name."
		found.Advice = "Ask a maintainer which base to use."
	}
	if found.Message == "" {
		return nil
	}
	finding := &Finding{Rule: found.Rule, Fails: found.Fails, Message: found.Message, Fix: found.Advice}
	// A push has no review, so what a pull request is only warned of would land on production at once.
	finding.hardToUndo = c.IsDeployed(c.Base) && !c.IsTrial(c.Base) && found.Sort != basecheck.Transfer
	if found.BelongsOn == "" {
		return finding
	}
	var steps []string
	if added := c.Into[found.BelongsOn]; len(added.Carried) > 0 && found.Sort == basecheck.Everyday {
		steps, finding.NeedsRebase = append(steps, c.moveOnto(found.BelongsOn, added).sentence()), true
	}
	if found.BelongsOn != c.Base && c.Base != "" {
		steps, finding.RightBase = append(steps, c.retarget(found.BelongsOn)), found.BelongsOn
	}
	finding.Fix = strings.Join(steps, " ")
	return finding
}

func (c checker) retarget(base string) string {
	switch {
	case c.Number > 0:
		return fmt.Sprintf("Run %s, or pick %s beside the pull request's title.",
			phrase.Code(fmt.Sprint("gh pr edit ", c.Number, " ", guidance.BaseOption(base))), code(base))
	case c.Push != nil:
		return c.pushAsTopic().sentence() + " Then open a pull request with " + c.createCommand(base) + "."
	}
	edit := "gh pr edit "
	if c.Local.Elsewhere && c.localBranch() != "" {
		edit += guidance.Quote(c.localBranch()) + " "
	}
	return fmt.Sprintf("Open the pull request with %s, or move an open one with %s.",
		c.createCommand(base), phrase.Code(edit+guidance.BaseOption(base)))
}

// createCommand has --fill, because gh cannot ask for a title where there is no terminal.
func (c checker) createCommand(base string) string {
	command := "gh pr create " + guidance.BaseOption(base)
	if c.Local.Elsewhere && c.localBranch() != "" {
		command += " --head " + guidance.Quote(c.localBranch())
	}
	return phrase.Code(command + " --fill")
}

// isWork reports whether the change is someone's new work, and not a transfer, a revert, a backport or a release.
func (c checker) isWork() bool { return c.verdict.Sort == basecheck.Everyday }

func (c checker) notes() (notes []string) {
	if notice := cmp.Or(c.config.GoneNotice(), c.config.UncertainNotice()); notice != "" {
		notes = append(notes, notice)
	} else if c.config.Base() == "" {
		notes = append(notes, "The base was not checked: set `work_branch` in the config.")
	}
	switch suggested := basecheck.SuggestedBase(c.config, c.Change.Change); {
	case suggested == "" || !c.isWork() || c.Push != nil:
	case c.Base == "":
		notes = append(notes, "No base was given. Open the pull request with "+c.createCommand(suggested)+".")
	case !c.IsLongLived(c.Base) && !c.BaseMissing && c.verdict.Message == "":
		notes = append(notes, fmt.Sprintf("%s is no long-lived branch, so this counts as a stacked pull request. "+
			"Everyday changes go to %s.", code(c.Base), code(suggested)))
	case c.verdict.Message != "" && c.verdict.BelongsOn != c.Base && c.IsDeployed(c.Base) && !c.Fork:
		notes = append(notes, c.namesThatGoTo(c.Base))
	}
	if c.squashed() && c.Title == "" && c.config.IsConventional() && len(basecheck.WithoutMerges(c.Own)) > 1 {
		notes = append(notes, "The commits will be squashed, so give the pull request a title like `feat: add search`.")
	}
	return append(notes, c.Gaps...)
}

// namesThatGoTo tells the author of a real release or urgent fix how the team marks one.
func (c checker) namesThatGoTo(base string) string {
	release := "A release goes on a branch named " + code(c.rules.ReleaseShapes()[0])
	if base != c.config.HotfixBase() {
		return release + "."
	}
	hotfix := guidance.FreeName(guidance.BranchName(c.config, vcsconfig.Hotfix, "*"), c.All)
	return release + ", and an urgent fix on one named " + code(hotfix) + "."
}

// code keeps outside text on one line and inside a code span.
func code(text string) string { return phrase.ShortCode(text, 255) }
