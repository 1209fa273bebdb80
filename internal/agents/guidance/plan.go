package guidance

import (
	"cmp"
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
	Kind        Kind   `json:"kind" jsonschema:"feature, fix, breaking, hotfix, docs, backport or release"`
	Description string `json:"description" jsonschema:"such as: add CSV export; for a release, its version"`
	Ticket      string `json:"ticket,omitempty" jsonschema:"the ticket or issue, such as PROJ-123"`
	Scope       string `json:"scope,omitempty" jsonschema:"the part of the project, for titles that name one"`
	Affects     string `json:"affects,omitempty" jsonschema:"the oldest version or version branch that has the bug"`
	Target      string `json:"target,omitempty" jsonschema:"a backport's version or its branch; the newest by default"`
}

// Plan is how to make one change.
type Plan struct {
	ReadFirst     string   `json:"read_first,omitempty" jsonschema:"path:line of the policy on AI contributions"`
	Branch        string   `json:"branch,omitempty" jsonschema:"the name of the new branch"`
	StartFrom     string   `json:"start_from" jsonschema:"where to cut it"`
	Base          string   `json:"base" jsonschema:"the base of its pull request"`
	CommitMessage string   `json:"commit_message,omitempty" jsonschema:"a sample in the repository's style"`
	Title         string   `json:"title" jsonschema:"the title of its pull request"`
	ChangelogFile string   `json:"changelog_file,omitempty" jsonschema:"where to describe the change for users"`
	Labels        []string `json:"labels,omitempty" jsonschema:"the labels that its pull request needs"`
	Template      string   `json:"template,omitempty" jsonschema:"the template for its pull request's body"`
	MergeMethod   string   `json:"merge_method,omitempty" jsonschema:"how a release's pull request is merged"`
	Tag           string   `json:"tag,omitempty" jsonschema:"a release's tag"`
	Commands      []string `json:"commands,omitempty" jsonschema:"in order; stage the change before git commit"`
	Then          []Step   `json:"then,omitempty" jsonschema:"what must happen after the merge, in order"`
	Notes         []string `json:"notes,omitempty"`
}

// Step is one thing to do after the merge.
type Step struct {
	What     string   `json:"what"`
	Commands []string `json:"commands,omitempty"`
}

// WithoutCommands leaves the facts, for an agent whose policy is to take no commands from a tool.
func (p Plan) WithoutCommands() Plan {
	p.Branch, p.Commands, p.Then = "", nil, slices.Clone(p.Then)
	for i := range p.Then {
		p.Then[i].Commands = nil
	}
	p.Notes = append(slices.Clone(p.Notes),
		"Name the branch and write the commands as the project's instructions say, with this base.")
	return p
}

// planner holds a plan in the making, and what it is made from.
type planner struct {
	Plan
	config vcsconfig.Config
	clone  Clone
	pages  Pages
	kind   Kind
	change gitnames.Conventional
	ticket string
	// affected are the lines that have the bug, oldest first, where the request says so.
	affected []string
	start    string // the branch that the change is cut from, which is its base but for a release
}

var plannedKinds = []Kind{Feature, Fix, Breaking, Hotfix, Docs, Backport, Release}

// PlanChange says how to make a change, from its branch to what follows its merge.
func PlanChange(c vcsconfig.Config, request Request, clone Clone, pages Pages) (Plan, error) {
	c = c.Normal()
	if c.Type != vcsconfig.Git {
		return Plan{}, errors.New(introduction(c) + " " + strings.Join(Rules(c, Developer), " "))
	}
	request.Kind = Kind(strings.ToLower(strings.TrimSpace(string(request.Kind))))
	p := planner{
		config: c, clone: clone, pages: pages, kind: request.Kind,
		change: parseDescription(c, request), ticket: spelledTicket(c, request.Ticket),
	}
	if err := p.chooseBase(strings.TrimSpace(request.Affects), strings.TrimSpace(request.Target)); err != nil {
		return Plan{}, err
	}
	// What is checked out may stand in for the work branch, but for no other.
	if p.StartFrom = clone.startPoint(p.start); p.StartFrom == "HEAD" && p.start != c.Base() {
		return Plan{}, fmt.Errorf("this change starts from %s, but the clone has no such branch and no remote: "+
			"tell the user", phrase.Code(p.start))
	}
	if err := p.nameBranch(); err != nil {
		return Plan{}, err
	}
	p.writeSubjects()
	p.ReadFirst, p.Template = pages.AIPolicy, pages.templateFor(p.kind)
	p.ChangelogFile, p.Labels = p.changelogFile(), p.labels()
	p.Commands = slices.Concat(p.startCommands(), []string{p.commitCommand()}, p.publishCommands())
	if p.isPromotion() {
		p.CommitMessage, p.Commands = "", p.mergeCommands(p.start, p.Base, p.Title)
	}
	p.Then, p.Notes = p.nextSteps(), p.notes()
	return p.Plan, nil
}

func (p *planner) chooseBase(affects, target string) (err error) {
	c := p.config
	switch p.Base = c.BaseFor(p.kind); {
	case !slices.Contains(plannedKinds, p.kind):
		return errors.New("the kind must be feature, fix, breaking, hotfix, docs, backport or release")
	case p.kind != Backport && target != "":
		return errors.New("only a backport takes a target: for a fix, say which version it affects")
	case affects != "" && p.kind != Fix && p.kind != Hotfix && p.kind != Docs:
		return errors.New("only a fix, a hotfix or docs can affect an older version")
	case p.kind == Backport:
		p.Base, err = backportBase(c, target)
	case p.Base == "":
		return errors.New(strings.TrimSpace(teamWords(c) + " " + cmp.Or(c.GoneNotice(),
			"no work branch is recorded: ask the user which branch to start from, "+
				"and have `work_branch` set in the config")))
	case p.kind == Release:
		return p.routeRelease()
	case affects != "":
		err = p.findAffected(affects)
	}
	p.start = p.Base
	return err
}

func backportBase(c vcsconfig.Config, target string) (string, error) {
	if !slices.Contains(slices.Concat(c.Conventions.Branches(), c.Gone.Branches()), target) {
		target = cmp.Or(lineOf(c, target), target)
	}
	switch maintained := c.Conventions.ReleaseBranches; {
	case slices.Contains(c.Gone.Branches(), target):
		return "", errors.New(c.GoneNotice())
	case target != "" && len(maintained) > 0 && !slices.Contains(c.Conventions.Branches(), target):
		return "", fmt.Errorf("%s is not maintained: backport to %s, or have `release_branches` corrected",
			phrase.ShortCode(target, maxSubject), phrase.FirstCodes(maintained, "or"))
	case target != "":
		return target, vcsconfig.CheckBranchName(target)
	case c.Conventions.BackportMethod == vcsconfig.MergeUp:
		return "", errors.New("fixes are merged upward here, not backported: plan a fix and say which version it " +
			"affects, or give a target if one was merged into too new a version")
	case len(maintained) == 0:
		return "", errors.New("no maintained versions are recorded: " +
			"give the version's branch as the target, or plan a fix or hotfix")
	}
	return c.Conventions.ReleaseBranches[0], nil
}

// hasFixedName reports whether the branch must have one particular name, taken or not.
func (p planner) hasFixedName() bool {
	name := p.config.Conventions.HotfixName
	return p.kind == Hotfix && name != "" && !strings.Contains(name, "*") && name != p.Base
}

func (p *planner) nameBranch() error {
	words, rules := slug(strings.ToLower(p.change.Description)), p.config.Conventions
	switch {
	case p.Branch != "": // A release has its own.
		return vcsconfig.CheckBranchName(p.Branch)
	case words == "":
		return errors.New("describe the change in a few words")
	case p.kind == Backport: // The same fix often goes to several versions.
		words += "-to-" + slug(p.Base)
	}
	if p.ticket != "" && (len(rules.TicketIn) == 0 || rules.TicketGoesIn(vcsconfig.InBranch)) {
		words = p.ticketInBranch() + "-" + strings.TrimPrefix(words, strings.ToLower(p.ticket)+"-")
	}
	if p.Branch = BranchName(p.config, p.kind, words); !p.hasFixedName() {
		p.Branch = p.clone.freeName(p.Branch, p.config)
	}
	return vcsconfig.CheckBranchName(p.Branch)
}

func (p planner) startCommands() []string {
	commands := p.clone.startCommands(p.Branch, p.start)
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
	if p.kind == Backport { // -m 1 lets the commit be a pull request's merge, and does no harm to any other.
		return "git cherry-pick -x -m 1" + options + " COMMIT"
	}
	return "git commit" + options + " -m " + Quote(p.CommitMessage)
}

func (p planner) publishCommands() []string {
	if p.clone.NoRemote {
		return nil
	}
	commands, open := []string{p.clone.PushCommand(p.clone.LocalRef(p.Branch))}, pullRequestCommand(p.Base)
	// gh looks for the remote-tracking branch, unless it is given the head. A fork's head needs its owner's name.
	if p.clone.SingleBranch && !p.clone.isFork() {
		open += " " + option("--head", p.Branch)
	} else if p.clone.SingleBranch {
		commands = append(commands, Clone{Fetch: p.clone.Push}.FetchCommand(p.Branch))
	}
	for _, label := range p.Labels {
		if !p.clone.isFork() { // GitHub lets nobody label a pull request from outside the project.
			open += " " + option("--label", label)
		}
	}
	// Of several commits, --fill takes the branch's name for the title.
	if p.Template != "" || p.Title != p.CommitMessage || p.kind == Release || p.kind != Backport && p.titleHasRules() {
		open += " " + option("--title", p.Title)
	}
	if p.Template == "" {
		return append(commands, open+" --fill")
	}
	// The base may lack the template, and a copy that is made after the push is never committed.
	body := "body-of-" + slug(p.Branch) + ".md"
	return append(commands, "git show "+Quote(p.pages.Commit+":"+p.Template)+" > "+Quote(body),
		open+" --body-file "+Quote(body), "rm "+Quote(body))
}

func (p planner) titleHasRules() bool {
	rules := p.config.Conventions
	return rules.TitleFormat != "" || rules.TicketGoesIn(vcsconfig.InTitle) && p.ticket != ""
}

func withoutEmpty(texts []string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}
