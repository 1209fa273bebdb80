package check

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/basecheck"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// repair is commands that mend a change. They need no terminal, and they name the change's branch,
// so that they touch no other.
type repair struct {
	lead     string // a sentence before the commands
	commands []string
}

func (r repair) sentence() string {
	if len(r.commands) == 0 {
		return r.lead
	}
	var spans []string
	for _, command := range r.commands {
		spans = append(spans, phrase.Code(command))
	}
	return strings.TrimSpace(r.lead + " Run " + strings.Join(spans, ", then ") + ".")
}

// moveOnto takes the change's own commits off another line's, and puts them on target.
func (c checker) moveOnto(target string, added basecheck.Addition) repair {
	own := basecheck.WithoutMerges(added.Own)
	if len(own) == 0 {
		return repair{lead: "It has no commit of its own, so start again from " + code(target) + "."}
	}
	onto, fetch := c.Local.Ref(target), []string{}
	switch { // Whoever reads a pull request's report may never have fetched the target.
	case c.Fork && c.CloneURL != "": // Their name for the project's remote is not known, if they have one.
		fetch = []string{"git fetch " + guidance.Quote(c.CloneURL) + " " + guidance.Quote("refs/heads/"+target)}
		onto = "FETCH_HEAD"
	case c.Number > 0:
		fetch = []string{c.Local.FetchCommand(target)}
	}
	starts := basecheck.StartingPoints(added.Own)
	if len(own) == len(added.Own) {
		return c.rewriting("", fetch, []string{c.rebase("", "--onto "+onto+" "+short(starts[0]))})
	} else if added.Partial { // A commit that was not read may be the author's.
		starts = added.Beneath
	}
	return c.rewriting(joinsCommits, c.join(own, starts, ""), fetch, []string{c.rebase("", "--onto "+onto+" HEAD~")})
}

const joinsCommits = "A rebase would drop what was edited in the branch's merges, " +
	"so this joins its commits into one. Start with nothing staged."

// signOffCommits adds the trailer to commits.
func (c checker) signOffCommits(missed []snapshot.Commit) repair {
	if parent := c.parentBelow(missed); parent != "" {
		return c.rewriting("", []string{c.rebase("", "--signoff "+parent)})
	}
	return c.joinToEdit("--signoff ")
}

// reword gives commits a new subject and keeps their bodies. Git folds each amend! commit into the one that it names.
func (c checker) reword(missed []snapshot.Commit, subject string) repair {
	const mostCommands = 5
	message := func(commit snapshot.Commit) string {
		if !strings.Contains(strings.TrimSpace(commit.Message), "\n") {
			return "-m " + guidance.Quote(subject)
		}
		return "-m " + guidance.Quote(subject) + ` -m "$(` + c.git("log -1 --format=%b "+short(commit.ID)) + `)"`
	}
	missed = missed[max(0, len(missed)-mostCommands):]
	parent := c.parentBelow(missed)
	if parent == "" {
		return c.joinToEdit("", c.git("commit --amend --only --allow-empty "+message(missed[len(missed)-1])))
	}
	var amends []string
	for _, commit := range missed {
		amends = append(amends, c.git("commit --only --allow-empty -m 'amend! "+short(commit.ID)+"' "+message(commit)))
	}
	fold := c.rebase("-c sequence.editor=: ", "-i --autosquash "+parent)
	return c.rewriting("", c.switchToBranch(), amends, []string{fold})
}

// parentBelow is where a rebase that edits some commits starts. It is empty if that rebase would cross a merge.
func (c checker) parentBelow(missed []snapshot.Commit) string {
	oldest := missed[len(missed)-1]
	for _, commit := range c.Own {
		if basecheck.IsMerge(commit) {
			break
		} else if commit.ID == oldest.ID {
			return short(commit.Parents[0])
		}
	}
	return ""
}

// joinToEdit makes one commit of those that may be rewritten, where some are merges, so that its message can be edited.
func (c checker) joinToEdit(options string, then ...string) repair {
	var settled []string
	for id, is := range c.Settled {
		if is {
			settled = append(settled, id)
		}
	}
	_, commits := basecheck.Ancestry(c.Own, settled...)
	if len(basecheck.WithoutMerges(commits)) == 0 {
		return repair{lead: "A tagged commit builds on them, so ask a maintainer how to go on."}
	}
	join := c.join(basecheck.WithoutMerges(commits), basecheck.StartingPoints(commits), options)
	return c.rewriting(joinsCommits, join, then)
}

// join replaces commits by one with the same files and the first one's message. Its parent has all that they built on,
// so that it holds no one else's changes.
func (c checker) join(commits []snapshot.Commit, starts []string, options string) []string {
	stage := []string{c.git("reset --soft " + short(starts[0]))}
	if len(starts) > 1 {
		merge := "merge --ff --no-edit -X ours"
		for _, id := range starts[1:] {
			merge += " " + short(id)
		}
		stage = []string{
			c.git("reset --keep " + short(starts[0])), c.git(merge), c.git("read-tree -m -u HEAD " + c.backup()),
		}
	}
	commit := c.git("commit --allow-empty " + options + "-C " + short(commits[len(commits)-1].ID))
	return slices.Concat(c.switchToBranch(), stage, []string{commit})
}

func (c checker) backup() string { return c.freeName("backup-" + short(c.Tip)) }

func (c checker) switchToBranch() []string {
	if !c.Local.Elsewhere || c.Local.Worktree != "" || c.localBranch() == "" {
		return nil
	}
	return []string{"git switch " + guidance.Quote(c.localBranch())}
}

// rewriting is the only way to commands that rewrite a branch. It keeps a backup of the branch first.
func (c checker) rewriting(lead string, steps ...[]string) repair {
	backup, branch := "branch --no-track "+c.backup(), c.localBranch()
	if branch != "" {
		backup += " " + c.Local.LocalRef(branch)
	}
	commands := slices.Insert(slices.Concat(steps...), 0, c.git(backup))
	// Git refuses this push if the remote's branch has commits that were never in the local one.
	if slices.Contains(c.Local.Fetched, branch) && c.Number == 0 && c.Push == nil && !c.IsLongLived(branch) {
		const safely = "--force-with-lease --force-if-includes "
		commands = append(commands, c.Local.PushCommand(safely+c.Local.LocalRef(branch)))
	}
	return repair{lead, c.onBranch(commands...)}
}

// onBranch surrounds commands with those that get the branch to work on, and that publish it again.
func (c checker) onBranch(commands ...string) []string {
	branch := guidance.Quote(c.localBranch())
	switch {
	case c.Number > 0:
		push := "git push --force-with-lease"
		if c.localBranch() != "" {
			push += " origin " + branch
		}
		return slices.Concat([]string{"gh pr checkout " + strconv.Itoa(c.Number)}, commands, []string{push})
	case c.Local.RemoteOnly && c.localBranch() != "":
		return slices.Concat([]string{"git branch " + branch + " " + c.Local.Ref(c.Head)}, commands)
	case c.Local.Elsewhere && c.Local.Detached != "":
		return slices.Concat([]string{"git switch --detach " + short(c.Local.Detached)}, commands)
	}
	return commands
}

func (c checker) rebase(settings, options string) string {
	command := c.git(settings + "rebase --autostash " + options)
	if branch := c.localBranch(); branch != "" {
		return command + " " + guidance.Quote(branch)
	}
	return command
}

func (c checker) rename(better string) string {
	better = c.freeName(better)
	switch {
	case c.Number > 0: // Renaming its branch closes a pull request.
		return "Name the next one like " + code(better) + "."
	case c.Push != nil && (c.Local.Branch != "" || c.Local.Detached != ""):
		return "Push it as " + code(better) + "."
	}
	words := []string{"branch -m", guidance.Quote(better)}
	if branch := c.localBranch(); branch != "" {
		words = slices.Insert(words, 1, guidance.Quote(branch))
	}
	return repair{commands: c.onBranch(c.git(strings.Join(words, " ")))}.sentence()
}

// moveToTopic gives the commits on a long-lived branch a branch of their own, and sets that one back.
func (c checker) moveToTopic() repair {
	create := c.git("switch --no-track -c " + guidance.Quote(c.newTopicName("NAME")))
	branch := c.localBranch()
	if branch == "" {
		return repair{commands: []string{create}}
	}
	return repair{commands: []string{
		create + " " + c.Local.LocalRef(branch),
		c.git("branch --no-track -f " + guidance.Quote(branch) + " " + c.Local.Ref(c.Head)),
	}}
}

// pushAsTopic publishes what was about to be pushed to a long-lived branch under a name of its own.
func (c checker) pushAsTopic() repair {
	refspec := c.localBranch()
	if refspec == "" || c.IsLongLived(refspec) {
		refspec = cmp.Or(refspec, short(c.Local.Detached), "HEAD") + ":refs/heads/" + c.newTopicName("NAME")
	} else { // Naming both sides overrides an upstream that points at the long-lived branch.
		refspec += ":" + refspec
	}
	return repair{commands: []string{c.Local.PushCommand(guidance.Quote(refspec))}}
}

// newTopicName is a free name for a branch of the change's kind.
func (c checker) newTopicName(words string) string {
	kind := vcsconfig.Feature
	if c.verdict.Kind == vcsconfig.Fix {
		kind = vcsconfig.Fix
	}
	return c.freeName(guidance.Prefix(c.config, kind) + words)
}

// localBranch is the name for commands to use. It is empty where they must act on what is checked out:
// gh may call a fork's branch something else, and Git would read a name such as -x as an option.
func (c checker) localBranch() string {
	branch := cmp.Or(c.Local.Branch, c.Head)
	if c.Local.Detached != "" || c.Number > 0 && c.Fork || !guidance.UsableName(branch) {
		return ""
	}
	return branch
}

func (c checker) git(arguments string) string {
	if c.Local.Worktree != "" {
		return "git -C " + guidance.Quote(c.Local.Worktree) + " " + arguments
	}
	return "git " + arguments
}

func (c checker) freeName(name string) string { return guidance.FreeName(name, c.takenNames()) }

func (c checker) takenNames() []string { return slices.Concat(c.Local.Local, c.Local.Fetched, c.All) }
