package guidance

import (
	"errors"
	"fmt"
	"slices"

	"github.com/branchwise/branchwise/internal/basecheck"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// linesOf lists the branches that a fix passes through, from the oldest maintained version to the work branch.
func linesOf(c vcsconfig.Config) []string {
	lines := basecheck.RoutesOf(c).Lines
	slices.Reverse(lines)
	return slices.DeleteFunc(lines, func(line string) bool { return line == c.BaseFor(Breaking) && line != c.Base() })
}

// compareToLine compares a version with a line's, as far as both go: 1.4.2 is level with 1.4 and with 1.x.
func compareToLine(version []int, line string) int {
	own := gitnames.VersionIn(line)
	shared := min(len(version), len(own))
	return slices.Compare(version[:shared], own[:shared])
}

// lineOf is the oldest line that is level with a version. It is empty if there is none, or the text is no version.
func lineOf(c vcsconfig.Config, version string) string {
	for _, line := range linesOf(c) {
		if startsAsVersion(version) && gitnames.VersionIn(line) != nil &&
			compareToLine(gitnames.VersionIn(version), line) == 0 {
			return line
		}
	}
	return ""
}

// findAffected finds the lines that have a bug. Where fixes are merged upward, the oldest is the base.
func (p *planner) findAffected(affects string) error {
	lines, version := linesOf(p.config), gitnames.VersionIn(affects)
	oldest := slices.Index(lines, affects)
	switch {
	case len(lines) == 0:
		return errors.New("no version's branch is recorded: plan the change without the version that it affects")
	case oldest < 0 && version == nil:
		return fmt.Errorf("%s is no version: give one such as `1.4`, or the branch %s",
			phrase.ShortCode(affects, maxSubject), phrase.FirstCodes(lines, "or"))
	case oldest < 0:
		oldest = slices.IndexFunc(lines, func(line string) bool {
			return compareToLine(version, line) <= 0 || line == p.config.Base()
		})
	}
	p.affected = lines[max(oldest, 0):]
	if p.config.Conventions.BackportMethod == vcsconfig.MergeUp && slices.Contains(lines, p.Base) {
		p.Base = p.affected[0]
	}
	if compareToLine(version, lines[0]) < 0 || len(lines) == 1 && affects != lines[0] {
		p.Notes = append(p.Notes, "No line older than "+phrase.Code(lines[0])+" is maintained. Tell the user so.")
	}
	return nil
}

// backportLines are those that need a copy of the change, newest first: the affected ones, and any above its base.
func (p planner) backportLines() (needing []string) {
	if p.config.Conventions.BackportMethod == vcsconfig.MergeUp || p.kind == Backport || p.kind == Release {
		return nil
	}
	lines := linesOf(p.config)
	base := slices.Index(lines, p.Base)
	for i, line := range slices.Backward(lines) {
		// The work branch gets a hotfix by the merge back.
		if base >= 0 && i > base || line != p.Base && line != p.config.Base() && slices.Contains(p.affected, line) {
			needing = append(needing, line)
		}
	}
	return needing
}

func (p planner) backportsByLabel(line string) bool {
	return p.config.Conventions.BackportLabel != "" && line != p.config.Base()
}

// nextSteps are what must happen after the merge, for the change to reach every branch that needs it.
func (p planner) nextSteps() (steps []Step) {
	c := p.config
	lines := slices.Compact(withoutEmpty(append(linesOf(c), c.BaseFor(Breaking))))
	base := slices.Index(lines, p.Base)
	switch {
	case p.kind == Release:
		return p.releaseSteps()
	case p.kind == Backport, base < 0 && c.Base() == "":
	case base < 0:
		steps = append(steps, p.mergeStep("Merge %s back into %s", p.Base, c.Base()))
	case p.kind == Hotfix && p.Base == c.Base() && len(p.stages()) > 0:
		steps = append(steps, Step{What: "Urgent fixes have no shorter way to production here, so plan a release."})
	case c.Conventions.BackportMethod == vcsconfig.MergeUp && p.Base != c.Base():
		for i := base + 1; i < len(lines); i++ {
			steps = append(steps, p.mergeStep("A maintainer merges %s upward into %s", lines[i-1], lines[i]))
		}
	}
	for _, line := range p.backportLines() {
		steps = append(steps, p.backportStep(line))
		p.clone.Shallow = false // Git refuses to fetch the full history twice.
	}
	return steps
}

func (p planner) backportStep(line string) Step {
	rules := p.config.Conventions
	switch {
	case p.backportsByLabel(line):
		return Step{What: fmt.Sprintf("The label %s asks for the backport to %s. Plan one yourself only if that fails.",
			phrase.Code(rules.BackportLabelFor(line)), phrase.Code(line))}
	case rules.BackportMethod == vcsconfig.BackportBot:
		return Step{What: "Have a maintainer ask the bot for a backport to " + phrase.Code(line) + "."}
	case rules.BackportMethod == "":
		return Step{What: "It must reach " + phrase.Code(line) + " too. Ask a maintainer how that is done here."}
	}
	request := Request{
		Kind: Backport, Description: p.change.Description, Ticket: p.ticket, Scope: p.change.Scope, Target: line,
	}
	// If the clone has neither the line nor a remote, the step has no commands.
	backport, _ := PlanChange(p.config, request, p.clone, p.pages)
	return Step{
		What:     "Cherry-pick it to " + phrase.Code(line) + ", with the id of the merged commit for COMMIT.",
		Commands: backport.Commands,
	}
}

var mergeMethods = map[string]string{
	vcsconfig.MergeCommit: "with a merge commit", vcsconfig.Squash: "by a squash", vcsconfig.Rebase: "by a rebase",
}

// mergeStep brings one long-lived branch into another. The sentence's format takes the two.
func (p planner) mergeStep(format, from, into string) Step {
	if method := p.config.Conventions.PromotionMethod; method != "" {
		format += ", " + mergeMethods[method]
	}
	p.kind, p.change = Chore, gitnames.Conventional{Description: "merge " + from + " into " + into}
	title := vcsconfig.Shape(p.config.Conventions.TitleFormat)
	if title.Has(vcsconfig.ScopeSlot) { // A whole branch has no scope.
		title = ""
	}
	return Step{
		What:     fmt.Sprintf(format, phrase.Code(from), phrase.Code(into)) + ".",
		Commands: p.mergeCommands(from, into, p.subject(title, false)),
	}
}

// MergeCommands bring one long-lived branch into another.
func MergeCommands(config vcsconfig.Config, clone Clone, from, into string) []string {
	return planner{config: config, clone: clone}.mergeStep("Merge %s into %s", from, into).Commands
}

func (p planner) mergeCommands(from, into, title string) []string {
	if p.clone.NoRemote {
		return []string{"git switch " + Quote(into), "git merge --no-edit " + p.clone.Ref(from)}
	}
	return []string{fmt.Sprintf("%s %s %s --body %s", pullRequestCommand(into), option("--head", from),
		option("--title", title), Quote("Brings "+into+" up to date with "+from+"."))}
}
