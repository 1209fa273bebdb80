package comment

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/dialogue"
	"github.com/branchwise/branchwise/internal/dialogue/screen"
	"github.com/branchwise/branchwise/internal/handover"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

const (
	maxLink     = 6000 // GitHub refuses an address of about 8 KB, also after sending it through its sign-in
	maxBranches = 10
	maxName     = 255
)

// handover says how far the answer has got into the repository, and offers what is left to do.
func (p *page) handover(state dialogue.State, offer screen.Option, repo Repository) {
	facts := repo.Handover
	if !facts.Describes(*state.Config) {
		facts = unreadFacts(state, repo)
	}
	if state.PullRequest != nil && state.PullRequest.Problem != "" && facts.Problem == "" {
		facts.Problem = state.PullRequest.Problem
	}
	var upToDate []string
	for _, branch := range facts.Branches {
		if branch.File == handover.Current && branch.Block == handover.Current && len(upToDate) < maxBranches {
			upToDate = append(upToDate, phrase.ShortCode(branch.Name, maxName))
		}
	}
	if len(upToDate) > 0 {
		p.add("The config file and the block say this on " + phrase.List(upToDate, "and") + ".")
	}
	pending := facts.Pending()
	pending = pending[:min(len(pending), maxBranches)]
	var lines []string
	for _, branch := range pending {
		if line := branchLine(branch); line != "" {
			lines = append(lines, line)
		}
	}
	if len(lines) > 0 {
		p.add(bullets(lines))
	}
	left := slices.DeleteFunc(
		pending,
		func(b handover.Branch) bool { return b.HasPull(handover.Open) && !b.Pull.Outdated },
	)
	switch {
	case len(left) == 0:
	case !repo.CanOpenPullRequests:
		p.byHand(*state.Config, left, repo)
	case state.WantsPullRequest:
		p.add("A pull request with the config file and the block is on its way.")
	case facts.Problem != "" || slices.ContainsFunc(left, func(b handover.Branch) bool { return b.Problem != "" }):
		if facts.Problem != "" {
			p.add("The pull request could not be opened or updated: " + problem(facts.Problem))
		}
		offer.Label = "Try again"
		p.boxes(offer)
		p.add("Or do it by hand:")
		p.byHand(*state.Config, left, repo)
	default:
		if len(left) > 1 {
			offer.Label = "Open a pull request into each, with the config file and a block for `AGENTS.md`"
		}
		p.add("Branchwise can do it for you:")
		p.boxes(offer)
	}
}

// unreadFacts is the little that is known before the branches have been compared with this answer.
func unreadFacts(state dialogue.State, repo Repository) handover.Facts {
	branch := handover.Branch{Name: repo.DefaultBranch, Required: true, File: handover.Missing, Block: handover.Unknown}
	switch {
	case repo.HasConfigFile && repo.FileProblem == "" && state.FileAgrees():
		branch.File = handover.Current
	case repo.HasConfigFile || repo.FileProblem != "":
		branch.File = handover.Outdated
	}
	if pull := state.PullRequest; pull != nil && pull.URL != "" && repo.Handover.Answer == "" {
		branch.Pull = &handover.Pull{URL: pull.URL, State: handover.Open}
	}
	return handover.Facts{Branches: []handover.Branch{branch}}
}

// branchLine says what a branch that needs a change holds, and what became of its pull request.
func branchLine(branch handover.Branch) string {
	name := phrase.ShortCode(branch.Name, maxName)
	var sentences []string
	switch {
	case branch.Block == handover.Outdated:
		sentences = append(sentences, name+" **still tells agents something else.**")
	case branch.Problem != "": // A file with a mistake in it says nothing.
	case branch.File == handover.Outdated:
		sentences = append(sentences, "The config file on "+name+" says something else.")
	case branch.Block == handover.Missing && branch.File == handover.Current:
		sentences = append(sentences, name+" has the config file, but no block for agents.")
	case branch.Block == handover.Current && branch.File == handover.Missing:
		sentences = append(sentences, name+" has the block for agents, but no config file.")
	case branch.Block == handover.Missing:
		sentences = append(sentences, name+" doesn't have the answer yet.")
	}
	link := func(words string) string { return fmt.Sprintf("[%s](<%s>)", words, branch.Pull.URL) }
	switch {
	case branch.HasPull(handover.Open) && branch.Pull.Outdated:
		sentences = append(sentences, link("The open pull request")+" carries an earlier answer.")
	case branch.HasPull(handover.Open):
		sentences = append(sentences, "Merge "+link("this pull request")+" to bring it up to date.")
	case branch.HasPull(handover.Closed):
		sentences = append(sentences, link("The pull request")+" was closed without a merge.")
	}
	if branch.Problem != "" {
		sentences = append(sentences, name+" needs a fix by hand: "+problem(branch.Problem))
	}
	return strings.Join(sentences, " ")
}

// byHand lists the steps that bring each branch up to date without the App.
func (p *page) byHand(config vcsconfig.Config, branches []handover.Branch, repo Repository) {
	var steps, needBlock []string
	filledLinks := 0
	for _, branch := range branches {
		name, path := phrase.ShortCode(branch.Name, maxName), escapedPath(branch.Name)
		create := fmt.Sprintf("%s/new/%s?filename=%s", repo.WebURL, path, vcsconfig.Path)
		filled := create + "&value=" + strings.ReplaceAll(url.QueryEscape(string(config.YAML())), "+", "%20")
		switch {
		case !branch.Needs(branch.File):
		case branch.File != handover.Missing:
			steps = append(steps, fmt.Sprintf("[Edit `%s`](%s/edit/%s/%[1]s) on %[4]s, and replace its text with "+
				"the one below.", vcsconfig.Path, repo.WebURL, path, name))
		case len(filled) > maxLink || filledLinks == 2:
			steps = append(steps, fmt.Sprintf("[Create `%s`](%s) on %s, and paste in its text from below.",
				vcsconfig.Path, create, name))
		default:
			filledLinks++
			steps = append(steps, fmt.Sprintf("[Create `%s`](%s) on %s. The link opens GitHub's editor "+
				"with the file filled in.", vcsconfig.Path, filled, name))
		}
		if branch.Needs(branch.Block) {
			needBlock = append(needBlock, name)
		}
	}
	if len(needBlock) > 0 {
		steps = append(steps, "Put the block below into `AGENTS.md` on "+phrase.List(needBlock, "and")+
			", in place of any earlier one.")
	}
	for i, step := range steps {
		steps[i] = fmt.Sprintf("%d. %s", i+1, step)
	}
	p.add(strings.Join(steps, "\n"))
}

func escapedPath(path string) string { return strings.ReplaceAll(url.PathEscape(path), "%2F", "/") }
