// Package comment is the dialogue's face on GitHub: it renders the issue, and
// reads ticks and commands back. It is pure.
package comment

import (
	"fmt"
	"strings"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/dialogue"
	"github.com/branchwise/branchwise/internal/dialogue/screen"
	"github.com/branchwise/branchwise/internal/handover"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// Marker is in every body that Render makes. Anyone can copy it, so it
// identifies an issue only together with the issue's author.
const Marker = "<!-- branchwise -->"

// Repository is what an issue needs to know of the place where it is shown.
type Repository struct {
	WebURL              string // https://host/owner/name
	DefaultBranch       string
	CanOpenPullRequests bool
	CanCheck            bool   // the App may write check runs
	ConfigURL           string // of the HTTP API; may be empty
	HasConfigFile       bool
	FileProblem         string // why the repository's vcs-config.yml is invalid
	// Handover is what the long-lived branches hold. It counts only if it was read for the stored answer.
	Handover handover.Facts
}

// Issue is the text of our issue.
type Issue struct {
	Title string
	Body  string
}

// Render shows a state as an issue. The same input gives the same text.
func Render(state dialogue.State, repo Repository) Issue {
	view, title := state.View(), "Confirm this repository's branching workflow"
	var p page
	p.add(Marker + "\n" + screenMark(view.Screen))
	if view.Notice != "" {
		p.add("> [!WARNING]\n> " + view.Notice)
	}
	if view.Introduction != "" {
		p.add(view.Introduction)
	}
	p.add(view.Question)
	p.add(view.Lines...)
	if view.Step == screen.Done {
		title = "Workflow confirmed: " + state.Config.Title()
		if state.Inherits() {
			title = "Workflow inherited: " + state.Config.Title()
		}
		p.summary(state, view, repo)
	} else {
		p.question(view, repo)
	}
	if state.AwaitsWords() {
		p.add(awaitsWordsMark)
	}
	if state.Config != nil {
		p.add(answerMark(*state.Config)...)
	}
	return Issue{Title: title, Body: p.String()}
}

// question is the body of an open issue, after its first lines.
func (p *page) question(view screen.View, repo Repository) {
	if view.Prompt != nil && !view.Prompt.Optional {
		p.prompt("Write", *view.Prompt)
	}
	p.boxes(view.Options...)
	if view.Prompt != nil && view.Prompt.Optional {
		p.prompt("For anything else, write", *view.Prompt)
	}
	p.add(view.Stopped(func(n int) string { return fmt.Sprintf("[#%d](<%s/pull/%[1]d>)", n, repo.WebURL) })...)
	p.add(view.Remarks...)
	p.fileProblem(repo)
	view.ListRules(p.list, repo.sourceLink)
	if repo.CanCheck && view.Sheet != nil && view.Sheet.Guarded {
		p.add("Branchwise then checks each pull request against these rules, " +
			"and fails one that has a wrong base. `/workflow set guard off` stops that.")
	}
	if view.Unsure {
		p.grounds(view)
	}
	if view.Sheet != nil {
		p.diagram(view.Sheet.Flow)
	}
	if !view.Unsure && len(view.Detection.Evidence)+len(view.Detection.Doubts)+len(view.Notes) > 0 {
		p.folded("Evidence", func() { p.grounds(view) })
	}
	p.help()
}

func (repo Repository) sourceLink(source detect.Source) string {
	if source.Path == "" {
		return screen.SourceName(source)
	}
	address := fmt.Sprintf("%s/blob/%s/%s", repo.WebURL, escapedPath(repo.DefaultBranch), escapedPath(source.Path))
	if source.Line > 0 {
		address += fmt.Sprintf("?plain=1#L%d", source.Line) // a rendered page has no lines
	}
	return fmt.Sprintf("[%s](<%s>)", screen.SourceName(source), address)
}

func (p *page) boxes(options ...screen.Option) {
	var lines []string
	for _, option := range options {
		lines = append(lines, fmt.Sprintf("- [ ] %s <!-- option:%s -->", option.Text(), option.ID))
	}
	if len(lines) > 0 {
		p.add(strings.Join(lines, "\n"), "_Only people with write access can answer._")
	}
}

func (p *page) prompt(verb string, prompt screen.Prompt) {
	opening := prompt.Command.Opening()
	p.add(fmt.Sprintf("%s a comment that starts with `%s`, like this:", verb, opening),
		"> "+phrase.Code(opening+" "+prompt.Example))
}

func (p *page) grounds(view screen.View) {
	view.ListEvidence(p.list)
	p.add(view.Notes...)
}

func (p *page) fileProblem(repo Repository) {
	if repo.FileProblem != "" {
		p.add("> [!NOTE]\n> `" + vcsconfig.Path + "` is ignored until it is fixed: " + problem(repo.FileProblem))
	}
}

func (p *page) help() {
	p.folded("What is this, and what else can I do?", func() {
		p.add("Branchwise hands your answer to contributors, coding agents and tools, " +
			"so that their changes start from the right branch and go to the right one. " +
			"Closing this issue means “not now”.")
		p.commands()
	})
}

func (p *page) commands() {
	p.list("In a comment on any issue or pull request", []string{
		"`/redetect` looks at the history again.",
		"`/workflow` shows the menu.",
		"`/workflow gitflow` stores that workflow; a colon and a description may follow the name.",
		"`/workflow custom YOUR OWN WORDS` stores a workflow of your own.",
		"`/workflow set work_branch develop` corrects one rule, until someone sets it again or to `detected`. " +
			"The keys are " + strings.Join(phrase.Codes(vcsconfig.Keys()), ", ") + " and `details`.",
	})
}
