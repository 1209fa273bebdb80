package guidance

import (
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// note is a sentence of a plan, and whether this plan needs it.
type note struct {
	applies bool
	text    string
}

func (p planner) notes() []string {
	c := p.config
	texts := append([]string{teamWords(c), c.GoneNotice(), c.UncertainNotice()}, p.Notes...)
	for _, note := range slices.Concat(p.ruleNotes(), p.cloneNotes()) {
		if note.applies {
			texts = append(texts, note.text)
		}
	}
	return withoutEmpty(texts)
}

// ruleNotes are the rules that bear on this change and that no command carries out.
func (p planner) ruleNotes() []note {
	c, rules := p.config, p.config.Conventions
	format, name := vcsconfig.Shape(rules.TitleFormat), vcsconfig.Shape(rules.ChangelogName)
	isNew := p.kind != Backport && p.kind != Release
	return []note{
		{p.ReadFirst != "", "Before you start, read the project's policy on AI contributions: " +
			phrase.Code(p.ReadFirst) + "."},
		{p.kind == Release && p.pages.ReleaseGuide != "", "The project's release guide comes before this plan: " +
			phrase.Code(p.pages.ReleaseGuide) + "."},
		{p.kind == Release && !p.isPromotion(), "Before the commit, set the version and complete the changelog."},
		{p.MergeMethod != "", "Have the pull request merged " + mergeMethods[p.MergeMethod] + "."},
		{p.kind == Backport, "Replace COMMIT with the id of the merged fix."},
		{p.kind == Backport && rules.BackportMethod != vcsconfig.CherryPick, c.Sentence(vcsconfig.BackportMethodKey)},
		{p.mayAffectOlderLines(), "If an older version has the bug too, plan again and say which it affects. " +
			c.Sentence(vcsconfig.ReleaseBranchesKey)},
		{isNew && p.kind != Docs && p.ChangelogFile == "", c.Sentence(vcsconfig.ChangelogKey)},
		{p.ChangelogFile != "",
			"If users will notice the change, describe it in " + phrase.Code(p.ChangelogFile) + "."},
		{strings.Contains(p.ChangelogFile, unknownNumber), unknownNumber + " is the pull request's number, " +
			"so rename the file once the pull request is open."},
		{p.ChangelogFile != "" && len(name.Types()) > 1, c.Sentence(vcsconfig.ChangelogNameKey)},
		{p.kind != Release && p.lacksTicket(),
			c.Sentence(vcsconfig.TicketPatternKey) + c.Sentence(vcsconfig.TicketInKey) +
				" Ask the user for it, and plan again."},
		{format.Has(vcsconfig.ScopeSlot) && p.change.Scope == "", unknownScope + " is the part of the project " +
			"that changes. See how recent commits name it, and plan again with that scope."},
		{len(format.Types()) > 1 || format.Has(vcsconfig.TicketSlot) && p.ticket == "",
			c.Sentence(vcsconfig.TitleFormatKey)},
		{isNew && format == "" && c.Adaptations.CommitStyle == vcsconfig.TeamSpecificCommits,
			"Reword the commit message in the style of the recent ones."},
		{isNew, c.Sentence(vcsconfig.CommitTypesKey)},
		{!p.hasRequiredLabel(p.Labels),
			c.Sentence(vcsconfig.RequiredLabelsKey) + " Choose it from the project's labels."},
		{len(p.Labels) > 0 && p.clone.isFork(), "Ask a maintainer to set the labels, which a fork's author cannot."},
		{p.Template != "" && !p.clone.NoRemote && !p.isPromotion(), "Fill in a copy of " + phrase.Code(p.Template) +
			" as the pull request's body, before you open it."},
	}
}

func (p planner) mayAffectOlderLines() bool {
	return (p.kind == Fix || p.kind == Hotfix) && p.affected == nil && len(p.config.Conventions.ReleaseBranches) > 0 &&
		slices.Index(linesOf(p.config), p.Base) != 0
}

// lacksTicket reports whether the rules want a ticket, and the request gives none that they accept.
func (p planner) lacksTicket() bool {
	rules := p.config.Conventions
	wanted := len(rules.TicketIn) > 0 || rules.TicketPattern != "" && !p.hasFixedName()
	inDescription := rules.TicketPattern != "" && matchesTicket(p.config, p.change.Description)
	return wanted && !inDescription && (p.ticket == "" || !matchesTicket(p.config, p.ticket))
}

// cloneNotes explain where the commands are not the usual ones.
func (p planner) cloneNotes() []note {
	return []note{
		{p.clone.NoRemote, "This clone has no remote, so nothing is fetched or pushed."},
		{p.clone.Unfinished != "", "A " + p.clone.Unfinished + " is under way in this clone. " +
			"Ask the user before you finish or abort it: these commands do not work until then."},
		{p.clone.Jujutsu, "This is a Jujutsu workspace, where `git` does not run: take the same steps with `jj`."},
		{p.StartFrom == "HEAD", "It has no branch " + phrase.Code(p.start) + " either, " +
			"so the change starts from what is checked out. Tell the user so."},
		{p.hasFixedName() && slices.Contains(slices.Concat(p.clone.Local, p.clone.Fetched), p.Branch),
			phrase.Code(p.Branch) + " exists already. If a command is refused, it holds another fix: " +
				"ask the user, and never force it."},
		{!Portable(p.Branch) || !Portable(p.Base) || !Portable(p.CommitMessage) || !Portable(p.Title),
			"These commands are quoted for a POSIX shell such as Git Bash, not for PowerShell."},
	}
}
