// Package guidance turns a config into instructions for coding agents: a few lines with
// literal commands. Outside text in them is bounded, quoted and kept in code spans.
package guidance

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// The lines that fence our part of a file.
const (
	StartMarker = "<!-- vcs-config:start -->"
	EndMarker   = "<!-- vcs-config:end -->"
)

// Block is the marked block for AGENTS.md. It ends with a newline.
func Block(c vcsconfig.Config) string { return ForRole(c, Developer) }

// ForRole is the marked block for an agent in the given role: a heading, an introduction and up to eight rules.
func ForRole(c vcsconfig.Config, role Role) string {
	c = c.Normal()
	heading, opening := "Version control", introduction(c)
	switch c.Type {
	case vcsconfig.Git:
		heading = "Branches and pull requests"
		if role == Developer {
			opening += " Where Branchwise is installed, `bot plan KIND DESCRIPTION` plans a change in full."
		}
	case vcsconfig.NoSystem:
		heading = "Delivering work"
	}
	return marked(fmt.Sprintf("## %s\n\n%s\n\n- %s", heading, opening, strings.Join(Rules(c, role), "\n- ")))
}

// marked puts blank lines inside the markers, as Prettier would.
func marked(body string) string {
	body = strings.ReplaceAll(body, "<!-- vcs-config:", "<!-- vcs-config ")
	return StartMarker + "\n\n" + body + "\n\n" + EndMarker + "\n"
}

func introduction(c vcsconfig.Config) string {
	switch {
	case c.Type != vcsconfig.Git:
		return "This project uses " + c.Type.Title() + "."
	case c.Workflow == workflow.None:
		return "This repository has no set workflow."
	}
	return "This repository uses " + c.Workflow.Title() + "."
}

// Rules are the block's list items, for any clone: sentences of inline Markdown, the most important first.
func Rules(c vcsconfig.Config, role Role) []string { return rulesFor(c, role, howTo(c.Normal(), nil)) }

// RulesIn is Rules with commands that fit one clone.
func RulesIn(clone Clone, c vcsconfig.Config, role Role) []string {
	return rulesFor(c, role, howTo(c.Normal(), &clone))
}

// RulesWithoutCommands are for an agent whose policy is to take no commands from a tool.
func RulesWithoutCommands(c vcsconfig.Config, role Role) []string {
	c.Conventions.SignOff = false // Its sentence is a command.
	return rulesFor(c, role, "")
}

// rulesFor gives each topic of the conventions one line, which is what keeps the block short.
func rulesFor(c vcsconfig.Config, role Role, commands string) []string {
	c = c.Normal()
	rules := []string{teamWords(c), advice(c, role)}
	if c.Type != vcsconfig.Git {
		return withoutEmpty(append(rules, rulesWithoutGit(c)...))
	}
	lines := make([][]string, vcsconfig.MaintainersTopic+1)
	lines[vcsconfig.WorkTopic] = []string{c.GoneNotice(), c.UncertainNotice(), unknownBase(c)}
	for _, sentence := range c.Sentences() {
		if needs(role, c, sentence) {
			lines[sentence.Topic] = append(lines[sentence.Topic], sentence.Text)
		}
	}
	if role == Developer {
		lines[vcsconfig.WorkTopic] = append(lines[vcsconfig.WorkTopic], commands)
	}
	for _, line := range lines {
		rules = append(rules, strings.Join(withoutEmpty(line), " "))
	}
	return withoutEmpty(rules)
}

// needs leaves out what changes nothing in the work of an agent in this role.
func needs(role Role, c vcsconfig.Config, sentence vcsconfig.Sentence) bool {
	switch {
	case role != Developer:
		return sentence.Topic <= vcsconfig.VersionsTopic
	case sentence.Key == vcsconfig.MergeMethodKey:
		return c.Conventions.MergeMethod != vcsconfig.MergeCommit
	}
	return sentence.Topic != vcsconfig.MaintainersTopic
}

func teamWords(c vcsconfig.Config) string { return strings.Join(c.Texts(), " ") }

func unknownBase(c vcsconfig.Config) string {
	switch {
	case c.Base() != "", c.Gone.WorkBranch != "":
		return ""
	case c.Details != "" && c.Workflow.Describe().Role == "": // The team's words may well name it.
		return ""
	case c.Workflow.Describe().WorksOnDefault:
		return "Start each change from the default branch. Any pull request goes against that."
	}
	return "No work branch is recorded: ask which branch to start from, and do not assume the default branch."
}

// howTo gives the commands for a change, once. Without a clone they must suit any.
func howTo(c vcsconfig.Config, known *Clone) string {
	// The team's words may rule out branches and pull requests.
	if c.Base() == "" || c.Workflow == workflow.Custom && c.Details != "" {
		return ""
	}
	clone := *cmp.Or(known, &Clone{})
	base, branch := c.Base(), clone.freeName(BranchName(c, Feature, "NAME"), c)
	// A semicolon, because Windows PowerShell has no &&.
	how := "Run " + phrase.Code(strings.Join(clone.startCommands(branch, base), "; "))
	if !clone.NoRemote {
		how += ", and later " + phrase.Code(pullRequestCommand(base)+" --fill")
	}
	if !Portable(base) || !Portable(branch) {
		how += ", in a POSIX shell"
	}
	how += "."
	if slices.ContainsFunc(vcsconfig.Kinds, func(kind Kind) bool { return c.BaseFor(kind) != base }) {
		how += " For another base, write its name for " + phrase.Code(base) + "."
	}
	if known == nil {
		how += " In a fork, write `upstream` for `origin`; with no remote, start from the local branch."
	}
	return how
}

func rulesWithoutGit(c vcsconfig.Config) []string {
	if c.Type == vcsconfig.NoSystem || c.Type == vcsconfig.CustomSystem {
		return systemRules[c.Type]
	}
	return append(slices.Clone(systemRules[c.Type]), c.Sentence(vcsconfig.CommitStyleKey))
}

var systemRules = map[vcsconfig.System][]string{
	vcsconfig.Subversion: {"Run `svn update` before you start, and `svn add` for new files. " +
		"`svn commit` publishes a revision at once, so ask first."},
	vcsconfig.Perforce: {"Run `p4 sync` before you start, and `p4 edit` before you change a file. " +
		"Keep each task in one changelist, and ask before `p4 submit`."},
	vcsconfig.Mercurial: {"Run `hg pull --update` before you start, record each change with `hg commit`, " +
		"and ask before `hg push`."},
	vcsconfig.TFS: {"Run `tf get` before you start, keep each task in one changeset, and ask before `tf checkin`."},
	vcsconfig.NoSystem: {
		"Deliver complete, self-contained files, and put the date in each deliverable's name (`report-YYYY-MM-DD.md`).",
		"Nothing can be undone here: keep a dated copy of a file before you change or delete it.",
	},
	vcsconfig.CustomSystem: {"Assume no particular tool. Deliver self-contained changes, and ask how to hand them in."},
}
