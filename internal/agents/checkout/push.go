package checkout

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/agents/check"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// Push is one branch's part in a `git push`.
type Push struct {
	check.Push
	Remote string // a name or an address
	From   string // the local branch; empty for a bare commit
	Commit string // empty if it is not known
	To     string // the branch on the remote
	// Replaces is the commit that the push would take the remote's branch off, even by force.
	Replaces string
}

// ChangesOfPush gathers the facts about each branch of a push. The name that counts is the one on the remote.
func (c *Checkout) ChangesOfPush(config vcsconfig.Config, pushes []Push) (changes []check.Change) {
	config.Conventions.Changelog = "" // An entry can be added at any time, so no files are read for it.
	together, clone, longLived := c.read(), c.Clone(), config.Conventions.Branches()
	for _, push := range pushes {
		if push.Commit != "" {
			together.tips = append(together.tips, push.Commit)
		}
	}
	for _, push := range pushes {
		change, reading := check.Change{Push: &push.Push}, together
		change.Head, change.Tip, change.Submitted, change.DefaultBranch = push.To, push.Commit, true, c.remoteDefault()
		change.Fork, change.Local.Clone = !c.isProjectRemote(push.Remote), clone
		shared := !change.Fork && (slices.Contains(longLived, push.To) || gitnames.IsUsualBase(push.To))
		switch {
		case push.Deletes || push.From == push.To:
		case shared: // It is judged like a pull request into that branch.
			change.Head, change.Base = push.From, push.To
		default:
			change.Local.Branch = push.From
		}
		if push.Commit != "" {
			if shared && push.Replaces != "" {
				_, err := c.dir.Git("merge-base", "--is-ancestor", push.Replaces, push.Commit)
				if change.Push.Rewrites = err != nil; err == nil {
					reading = c.read(push.Commit)
					reading.pushedOver = push.Replaces
				}
			}
			reading.locate(&change.Local, push.From, push.Commit)
			reading.gather(config, &change)
			change.Settled = together.settled(config, change)
		}
		changes = append(changes, change)
	}
	return changes
}

// PushCommand is the arguments of a `git push` that has not run yet.
type PushCommand struct {
	Remote             string
	Refspecs           []string
	All, Force, Delete bool
}

// Pushes works out what a command would push, as Git does, but without asking the remote.
func (c *Checkout) Pushes(command PushCommand) (pushes []Push) {
	setting, current := c.dir.Config.Get, c.dir.Head.Branch
	remote := cmp.Or(command.Remote, setting("branch."+current+".pushRemote"), setting("remote.pushDefault"),
		setting("branch."+current+".remote"), "origin")
	refspecs := command.Refspecs
	if len(refspecs) == 0 {
		refspecs = c.dir.Config.All("remote." + remote + ".push")
	}
	if command.All {
		refspecs = slices.Sorted(maps.Keys(c.dir.Local))
	} else if len(refspecs) == 0 {
		refspecs = []string{current}
	}
	for _, refspec := range refspecs {
		refspec, forced := strings.CutPrefix(refspec, "+")
		source, to, explicit := strings.Cut(refspec, ":")
		if to = strings.TrimPrefix(to, "heads/"); !explicit && c.refs.Tags[source] != "" && c.dir.Local[source] == "" {
			continue
		}
		push := Push{Remote: remote, From: strings.TrimPrefix(source, headsPrefix)}
		if source == "HEAD" || source == "@" {
			push.From = current
		} else if !explicit {
			to = c.pushDestination(push.From, remote)
		}
		push.To = strings.TrimPrefix(cmp.Or(to, push.From), headsPrefix)
		if push.Deletes = command.Delete || explicit && source == ""; push.Deletes {
			push.To = strings.TrimPrefix(refspec[strings.Index(refspec, ":")+1:], headsPrefix)
		} else if push.Commit = c.dir.Local[push.From]; push.Commit == "" {
			push.Commit = c.commitOf(source)
		}
		if push.From != current && c.dir.Local[push.From] == "" {
			push.From = c.sharedName(push.From)
		}
		if forced || command.Force {
			push.Replaces = c.dir.Remotes[remote].Branches[push.To]
		}
		if vcsconfig.CheckBranchName(push.To) == nil && !strings.HasPrefix(push.To, "refs/") {
			pushes = append(pushes, push)
		}
	}
	return pushes
}

// PushOf describes a line of a pre-push hook's input, whose source is a ref, HEAD or whatever was typed.
func (c *Checkout) PushOf(remote, source, commit, to, replaces string) Push {
	push := Push{Remote: remote, Commit: knownID(commit), To: to, Replaces: knownID(replaces)}
	push.Deletes = push.Commit == ""
	push.Updates = push.Replaces != "" && c.dir.Remotes[remote].Branches[to] != "" // pre-commit always gives an id
	if branch, local := strings.CutPrefix(source, headsPrefix); local {
		push.From = branch
	} else if source == "HEAD" {
		push.From = c.dir.Head.Branch
	} else {
		push.From = c.sharedName(source)
	}
	return push
}

// sharedName is develop for origin/develop, and empty for anything but a remote's branch.
func (c *Checkout) sharedName(source string) string {
	name, remote := strings.CutPrefix(strings.TrimPrefix(source, "refs/remotes/"), c.refs.Remote+"/")
	if !remote || c.refs.Branches[name] == "" {
		return ""
	}
	return name
}

func (c *Checkout) pushDestination(branch, remote string) string {
	mode := c.dir.Config.Get("push.default")
	if upstream, name := c.dir.Upstream(branch); upstream == remote && (mode == "upstream" || mode == "tracking") {
		return name
	}
	return branch
}

func (c *Checkout) commitOf(revision string) string {
	id, _ := c.dir.Git("rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}")
	return strings.TrimSpace(id)
}

// knownID is empty for the id of zeros, with which Git says that there is no object.
func knownID(id string) string {
	if strings.Trim(id, "0") == "" {
		return ""
	}
	return id
}
