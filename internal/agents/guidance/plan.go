package guidance

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// Request describes a change to plan.
type Request struct {
	Kind        Kind   `json:"kind" jsonschema:"feature, fix, breaking, hotfix (urgent, to a release) or backport"`
	Description string `json:"description" jsonschema:"what the change does, in a few words, such as: add CSV export"`
	Ticket      string `json:"ticket,omitempty" jsonschema:"the ticket or issue, such as PROJ-123"`
	Target      string `json:"target,omitempty" jsonschema:"a backport's version branch; the newest by default"`
}

// Plan is how to make one change.
type Plan struct {
	Branch        string   `json:"branch" jsonschema:"the name of the new branch"`
	StartFrom     string   `json:"start_from" jsonschema:"where to cut it"`
	Base          string   `json:"base" jsonschema:"the base of its pull request"`
	CommitMessage string   `json:"commit_message" jsonschema:"a sample in the repository's style"`
	Title         string   `json:"title" jsonschema:"the title of its pull request"`
	Commands      []string `json:"commands" jsonschema:"shell commands, in order; stage the change before git commit"`
	Notes         []string `json:"notes,omitempty"`
}

// planner holds a plan in the making, and what it is made from.
type planner struct {
	Plan
	config vcsconfig.Config
	clone  Clone
	kind   Kind
	ticket string
}

// PlanChange names the branch, base, commit and commands for a change.
func PlanChange(c vcsconfig.Config, request Request, clone Clone) (Plan, error) {
	c = c.Normal()
	first := []string{teamWords(c), c.GoneNotice(), c.UncertainNotice()}
	if c.Type != vcsconfig.Git {
		return Plan{}, errors.New(introduction(c) + " " + strings.Join(Rules(c, Developer), " "))
	}
	p := planner{config: c, clone: clone, kind: request.Kind, ticket: spelledTicket(c, request.Ticket)}
	var err error
	if p.Base, err = baseFor(c, request); err != nil {
		return Plan{}, err
	}
	if !clone.canStartFrom(p.Base, c) {
		return Plan{}, fmt.Errorf("this change starts from %s, but the clone has no such branch and no remote: "+
			"tell the user", phrase.Code(p.Base))
	}
	change := parseDescription(c, request.Description)
	if p.Branch, err = p.branchName(change.Description); err != nil {
		return Plan{}, err
	}
	inCommit, inTitle := c.Conventions.TicketGoesIn(vcsconfig.InCommit), c.Conventions.TicketGoesIn(vcsconfig.InTitle)
	squashed := c.Conventions.MergeMethod == vcsconfig.Squash // A lone commit's subject lands in place of the title.
	p.CommitMessage = subject(c, p.kind, change, p.ticketIf(inCommit || inTitle && squashed))
	p.Title = subject(c, p.kind, change, p.ticketIf(inTitle || inCommit))
	p.StartFrom = clone.startPoint(p.Base)
	p.Commands = slices.Concat(p.startCommands(), []string{p.commitCommand()}, p.publishCommands())
	p.Notes = withoutEmpty(slices.Concat(first, p.ruleNotes(), p.cloneNotes()))
	return p.Plan, nil
}

func baseFor(c vcsconfig.Config, request Request) (string, error) {
	maintained, target := c.Conventions.ReleaseBranches, strings.TrimSpace(request.Target)
	switch base := c.BaseFor(request.Kind); {
	case request.Kind != Backport && !slices.Contains(vcsconfig.Kinds, request.Kind):
		return "", errors.New("the kind must be feature, fix, breaking, hotfix or backport")
	case request.Kind != Backport && target != "":
		return "", errors.New("only a backport takes a target")
	case request.Kind != Backport && base == "":
		return "", errors.New(strings.Join(withoutEmpty([]string{teamWords(c), missingBase(c)}), " "))
	case request.Kind != Backport:
		return base, nil
	case slices.Contains(c.Gone.Branches(), target):
		return "", errors.New(c.GoneNotice())
	case target != "":
		return target, vcsconfig.CheckBranchName(target)
	case c.Conventions.BackportMethod == vcsconfig.MergeUp:
		return "", errors.New("fixes are merged upward here, not backported: plan a fix, " +
			"or give a target if one was merged into too new a version")
	case len(maintained) == 0:
		return "", errors.New("no maintained versions are recorded: " +
			"give the version's branch as the target, or plan a fix or hotfix")
	}
	return maintained[0], nil
}

func missingBase(c vcsconfig.Config) string {
	if notice := c.GoneNotice(); notice != "" {
		return notice
	}
	return "no work branch is recorded: ask the user which branch to start from, " +
		"and have `work_branch` set in the config"
}

func (p planner) ticketIf(wanted bool) string {
	if !wanted {
		return ""
	}
	return p.ticket
}

// hasFixedName reports whether the branch must have one particular name, taken or not.
func (p planner) hasFixedName() bool {
	name := p.config.Conventions.HotfixName
	return p.kind == Hotfix && name != "" && !strings.Contains(name, "*") && name != p.Base
}

func (p planner) branchName(description string) (string, error) {
	words := slug(strings.ToLower(description))
	if words == "" {
		return "", errors.New("describe the change in a few words")
	}
	rules := p.config.Conventions
	if ticket := p.ticketIf(len(rules.TicketIn) == 0 || rules.TicketGoesIn(vcsconfig.InBranch)); ticket != "" {
		words = ticket + "-" + strings.TrimPrefix(words, strings.ToLower(ticket)+"-")
	}
	if p.kind == Backport { // The same fix often goes to several versions.
		words += "-to-" + slug(p.Base)
	}
	branch := BranchName(p.config, p.kind, words)
	if branch == words && p.Base != p.config.Base() && gitnames.PurposeOf(branch, "") == gitnames.ForFeature &&
		p.kind != Breaking {
		branch = "fix-" + words // The check would take feature-flag-crash for a feature.
	}
	if !p.hasFixedName() {
		branch = p.clone.freeName(branch, p.config)
	}
	return branch, vcsconfig.CheckBranchName(branch)
}

func (p planner) startCommands() []string {
	commands := p.clone.startCommands(p.Branch, p.Base)
	if slices.Contains(p.clone.Local, p.Branch) { // A fixed name. A fast-forward loses none of its commits.
		commands = append(commands[:len(commands)-1],
			"git switch "+Quote(p.Branch), "git merge --ff-only "+Quote(p.StartFrom))
	}
	if p.kind == Backport && !p.clone.NoRemote {
		// The fix must be here with its parent: without that, Git takes every file for part of it.
		sources := withoutEmpty([]string{p.Base, p.config.Base(), p.config.BaseFor(Fix), p.config.HotfixBase()})
		slices.Sort(sources)
		commands[0] = p.clone.FetchCommand(slices.Compact(sources)...)
		if p.clone.Shallow {
			commands[0] += " --unshallow"
		}
	}
	return commands
}

func (p planner) commitCommand() string {
	options := ""
	if p.config.Conventions.SignOff {
		options = " --signoff"
	}
	if p.kind == Backport {
		return cherryPickCommand(options)
	}
	command := "git commit" + options + " -m " + Quote(p.CommitMessage)
	if p.kind == Breaking && p.Base != p.config.Base() && !isConventional(p.config) {
		// With no "!" in the subject, this explains the base to reviewers and to the check.
		command += " -m " + Quote("BREAKING CHANGE: this is not compatible with earlier versions.")
	}
	return command
}

func (p planner) publishCommands() []string {
	if p.clone.NoRemote {
		return nil
	}
	fetch, push := p.clone.remotes()
	commands, open := []string{p.clone.PushCommand(p.clone.LocalRef(p.Branch))}, pullRequestCommand(p.Base)
	// gh looks for the remote-tracking branch, unless it is given the head. A fork's head needs its owner's name.
	if p.clone.SingleBranch && fetch == push {
		open += " " + option("--head", p.Branch)
	} else if p.clone.SingleBranch {
		commands = append(commands, fetchCommand(push, p.Branch))
	}
	if p.config.Conventions.TicketGoesIn(vcsconfig.InTitle) && p.ticket != "" || p.Title != p.CommitMessage {
		open += " " + option("--title", p.Title)
	}
	return append(commands, open+" --fill")
}

func withoutEmpty(texts []string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}
