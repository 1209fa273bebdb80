package checkout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/agents/check"
	"github.com/branchwise/branchwise/internal/basecheck"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

const headsPrefix = "refs/heads/"

// Complete adds to what is known of a change what the repository can tell. With no
// head it is the current branch; with no tip, the commit that the head points to.
func (c *Checkout) Complete(config vcsconfig.Config, change check.Change) (check.Change, error) {
	// A pre-push hook spells the base in full, and may be about to create it.
	mayBeNew := strings.HasPrefix(change.Base, headsPrefix)
	if change.Tip == "" {
		if err := c.readTypedNames(&change); err != nil {
			return change, err
		}
	}
	if c.dir == nil {
		change.Gaps = append(change.Gaps, "Commits were not checked: this folder is not in a Git repository.")
		return change, nil
	}
	if change.Head == "" {
		change.Head, change.Tip = c.dir.Head.Branch, c.dir.Head.Commit
	}
	change.Tip = cmp.Or(change.Tip, c.dir.Local[change.Head], c.refs.Branches[change.Head])
	change.Local.Clone, change.DefaultBranch = c.Clone(), cmp.Or(change.DefaultBranch, c.remoteDefault())
	if hint := strings.TrimPrefix(c.GoneNotice(config), config.GoneNotice()); hint != "" {
		change.Gaps = append(change.Gaps, strings.TrimSpace(hint))
	}
	reading := c.read(change.Tip)
	if change.Number == 0 {
		// From a fork, main into main is a pull request. Anywhere else it is a push.
		if change.Base == change.Head && (mayBeNew || change.Local.Fetch == change.Local.Push) {
			change.Base = ""
		}
		change.Base = cmp.Or(change.Base, c.dir.Config.Get("branch."+change.Head+".gh-merge-base"))
		change.BaseMissing = !mayBeNew && c.lacksBranch(config, change.Base)
		// A pull request from a contributor's own develop is no promotion.
		change.Fork = c.tracksAFork(change.Head) || change.Base != "" && change.Local.Fetch != change.Local.Push &&
			slices.Contains(config.Conventions.Branches(), change.Head) && change.Tip != c.refs.Branches[change.Head]
		reading.locate(&change.Local, change.Head, change.Tip)
	}
	if change.Tip == "" {
		change.Gaps = append(change.Gaps, "Commits were not checked: there are none on a branch of that name.")
		return change, nil
	}
	reading.gather(config, &change)
	if change.Base == "" {
		change.Settled = reading.settled(config, change)
	}
	return change, nil
}

// gather adds the facts about the commits, and says how to fetch what the clone lacks.
func (r *reading) gather(config vcsconfig.Config, change *check.Change) {
	facts := change.Change
	if change.BaseMissing || r.tipOf(facts.Base) == "" && !slices.Contains(config.Conventions.Branches(), facts.Base) {
		facts.Base = "" // Its commits are then those that the base of its kind lacks.
	}
	facts = basecheck.Gather(config.Normal(), facts, history{r, change.Tip})
	facts.Base = change.Base
	change.Change = facts
	if len(change.Unread) == 0 {
		return
	}
	names, why := phrase.FirstCodes(change.Unread, "and"), ""
	switch {
	case slices.ContainsFunc(change.Unread, func(branch string) bool { return r.tipOf(branch) == "" }):
		why = "this clone lacks " + names + "." + r.howToFetch(change.Unread)
	case len(r.dir.Shallow) > 0:
		why = "their history is not here." + r.howToFetch(change.Unread)
	default:
		why = fmt.Sprintf("they do not lead to %s within %d commits.", names, maxCommits)
	}
	change.Gaps = append(change.Gaps, "Commits were not checked: "+why)
}

// settled finds the own commits that the author does not answer for here: a tagged one, which is a release,
// and those that came from some other branches.
func (r *reading) settled(config vcsconfig.Config, change check.Change) map[string]bool {
	routes, settled := basecheck.RoutesOf(config), map[string]bool{}
	var others []string
	switch toLongLived := change.Base != "" || !change.Fork && routes.IsLongLived(change.Head); {
	case len(change.Own) == 0 || !toLongLived && !check.HasRulesForCommits(config):
		return nil
	case toLongLived && change.Base == "" && routes.IsDeployed(change.Head): // A topic may be merged with no commit.
		others = []string{"--exclude=" + change.Head, "--branches"}
	case toLongLived:
	case change.Push != nil: // Published commits may be someone else's.
		others = []string{"--remotes"}
	default: // So may those of a release's branch, or of another that the config leaves out.
		for branch, tip := range r.refs.Branches {
			if branch != change.Head && gitnames.KindOf(branch).LongLived() && !routes.IsLongLived(branch) {
				others = append(others, tip)
			}
		}
		others = others[:min(len(others), maxCommits)]
	}
	tags := strings.Join(r.ask("show-ref", "--tags", "--dereference"), "")
	for _, commit := range change.Own {
		settled[commit.ID] = strings.Contains(tags, commit.ID) || others != nil && r.isOn(commit.ID, others...)
	}
	return settled
}

// tracksAFork recognises what `gh pr checkout` makes of someone else's pull request: a branch that pulls from
// the pull request's ref, or from an address that has no remote.
func (c *Checkout) tracksAFork(branch string) bool {
	remote := c.dir.Config.Get("branch." + branch + ".remote")
	return strings.HasPrefix(c.dir.Config.Get("branch."+branch+".merge"), "refs/pull/") ||
		strings.Contains(remote, ":") && !c.isProjectRemote(remote)
}

// readTypedNames checks the head and the base, and takes origin/main and refs/heads/main for main.
func (c *Checkout) readTypedNames(change *check.Change) error {
	if change.Head == "HEAD" {
		change.Head = ""
	}
	prefixes := []string{headsPrefix, "refs/remotes/", cmp.Or(c.refs.Remote, "origin") + "/", "origin/", "heads/"}
	for _, branch := range []*string{&change.Head, &change.Base} {
		if *branch = strings.TrimSpace(*branch); *branch == "" || c.refs.Branches[*branch] != "" {
			continue
		}
		if err := vcsconfig.CheckBranchName(*branch); err != nil {
			return err
		}
		for _, prefix := range prefixes {
			*branch = strings.TrimPrefix(*branch, prefix)
		}
	}
	return nil
}

// lacksBranch reports whether a name is no branch, in a clone that would have it if it were.
func (c *Checkout) lacksBranch(config vcsconfig.Config, name string) bool {
	return name != "" && c.dir.IsAbsent(name) && c.tipOf(name) == "" &&
		!slices.Contains(config.Conventions.Branches(), name)
}

// tipOf is the team's commit of a branch, or failing that the local one.
func (c *Checkout) tipOf(branch string) string {
	return cmp.Or(c.refs.Branches[branch], c.dir.Local[branch])
}

// locate notes how commands can reach a branch from here.
func (r *reading) locate(local *check.Local, branch, tip string) {
	local.Elsewhere = branch != r.dir.Head.Branch || branch == "" && tip != r.dir.Head.Commit
	switch {
	case branch == "":
		local.Detached = tip
	case !local.Elsewhere:
	case r.dir.Local[branch] == "":
		local.RemoteOnly = tip != ""
	default:
		const checkedOut = "--format=%(if)%(worktreepath)%(then)%00%(refname) %(worktreepath)%00%(end)"
		for _, line := range r.ask("for-each-ref", checkedOut, headsPrefix) {
			if folder, found := strings.CutPrefix(line, headsPrefix+branch+" "); found {
				local.Worktree = folder
			}
		}
	}
}

// howToFetch is a sentence with the command that brings branches and their whole history, if there is a remote.
func (c *Checkout) howToFetch(branches []string) string {
	clone := c.Clone()
	if clone.NoRemote {
		return ""
	}
	command := clone.FetchCommand(branches...)
	if len(c.dir.Shallow) == 0 {
		return " Run " + phrase.Code(command) + "."
	}
	return " Run " + phrase.Code(command+" --unshallow") + ", or in GitHub Actions check out with `fetch-depth: 0`."
}
