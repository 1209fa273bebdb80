package comment

import (
	"fmt"
	"slices"

	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/dialogue"
	"github.com/branchwise/branchwise/internal/dialogue/command"
	"github.com/branchwise/branchwise/internal/dialogue/screen"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

const maxFile = 8000

// summary is the body of the closed issue, after its first lines. What is left to do comes first.
func (p *page) summary(state dialogue.State, view screen.View, repo Repository) {
	config := *state.Config
	offered := slices.IndexFunc(view.Options, func(o screen.Option) bool { return o.ID == screen.OptionPullRequest })
	p.boxes(view.Options[:offered]...)
	p.add(view.Remarks...)

	p.add("### Put it in the repository")
	p.fileProblem(repo)
	p.handover(state, view.Options[offered], repo)
	p.folded("The block for AGENTS.md", func() { p.file("markdown", guidance.Block(config)) })
	p.folded("vcs-config.yml", func() { p.file("yaml", string(config.YAML())) })
	p.folded("The same as JSON", func() {
		p.file("json", string(config.JSON()))
		if repo.ConfigURL != "" {
			p.add(fmt.Sprintf("Tools can fetch it from %s, with a GitHub token that can read this repository.",
				phrase.ShortCode(repo.ConfigURL, 400)))
		}
	})

	told := view.Sheet.Told(repo.sourceLink)
	if config.Type != vcsconfig.Git || len(told) == 0 {
		told = guidance.Rules(config, guidance.Developer)
	}
	p.add("### What agents will be told", bullets(told))
	p.diagram(view.Sheet.Flow)

	p.add("### Not right?")
	p.boxes(view.Options[offered+1:]...)
	p.folded("Commands", p.commands)
	p.earlier(state.Earlier, config.Details)
}

func (p *page) file(language, content string) {
	if len(content) > maxFile {
		p.add("It is too long to show here; `bot config` prints it.")
		return
	}
	p.fenced(language, content)
}

// earlier lists the answers before this one. Words that have since gone are there to be copied back.
func (p *page) earlier(configs []vcsconfig.Config, laterWords string) {
	var lines []string
	for _, config := range slices.Backward(configs) {
		line := config.Gist() + config.Credit()
		if config.Details != laterWords && config.Details != "" {
			line += ", with the words " + phrase.ShortCode(config.Details, command.MaxText)
		}
		lines, laterWords = append(lines, line), config.Details
	}
	if len(lines) > 0 {
		p.folded("Earlier answers", func() { p.add(bullets(lines)) })
	}
}
