package guidance

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// Clone is what commands must allow for in the clone where they run. The zero value is a plain clone of origin.
type Clone struct {
	Fetch, Push  string // remotes; they differ in a fork
	NoRemote     bool
	Shallow      bool
	Jujutsu      bool     // a workspace where git does not run
	SingleBranch bool     // `git push` leaves no remote-tracking branch for a new name
	Local        []string // branch names
	Fetched      []string // the names of all remotes' branches
	Mirror       bool     // Git would fetch over local branches, and push nothing but all of them
	Unfinished   string   // a rebase, a merge or the like that Git stopped in the middle of
	// Tags holds the tags' names. Git reads a short name as a tag's before a branch's.
	Tags map[string]string
	// Stored gives the full ref of each of the project's branches that is not kept in the usual place.
	Stored map[string]string
}

// remoteName is what to call a remote in a command.
func remoteName(name string) string {
	if !UsableName(name) {
		return "origin"
	}
	return name
}

// isFork reports whether the clone pushes to another repository than the project's.
func (c Clone) isFork() bool { return remoteName(c.Fetch) != remoteName(c.Push) }

// startPoint names the newest known commit of a long-lived branch.
func (c Clone) startPoint(base string) string {
	switch {
	case c.NoRemote && slices.Contains(c.Local, base):
		return "refs/heads/" + base
	case c.NoRemote: // A sandbox often has one branch, under a name of its own.
		return "HEAD"
	}
	return c.tracking(base)
}

// tracking names the ref that FetchCommand writes, in full where Git would find the short name ambiguous.
func (c Clone) tracking(branch string) string {
	name := remoteName(c.Fetch) + "/" + branch
	if slices.Contains(c.Local, name) || c.Tags[name] != "" {
		return "refs/remotes/" + name
	}
	return name
}

// Ref is one of the project's branches as it was last fetched, as a word of a command.
func (c Clone) Ref(branch string) string {
	if c.NoRemote {
		return Quote("refs/heads/" + branch)
	}
	return Quote(cmp.Or(c.Stored[branch], c.tracking(branch)))
}

// LocalRef is a branch of the clone's own, as a word of a command that would take a tag too.
func (c Clone) LocalRef(branch string) string {
	if c.Tags[branch] != "" {
		branch = "refs/heads/" + branch
	}
	return Quote(branch)
}

// FetchCommand brings branches of the project up to date, even in a clone that tracks only one other.
// The source is written in full: with fetch.prune set, Git deletes the destination of a short one.
func (c Clone) FetchCommand(branches ...string) string {
	remote := remoteName(c.Fetch)
	command := "git fetch " + Quote(remote)
	for _, branch := range branches {
		command += " " + Quote("+refs/heads/"+branch+":refs/remotes/"+remote+"/"+branch)
	}
	if c.Mirror {
		command += " --refmap="
	}
	return command
}

// PushCommand publishes a refspec, which is a word of a command already.
func (c Clone) PushCommand(refspec string) string {
	git, push := "git", remoteName(c.Push)
	if c.Mirror {
		git += " -c " + Quote("remote."+push+".mirror=false")
	}
	return git + " push -u " + Quote(push) + " " + refspec
}

// startCommands cut a new branch from the newest commit of base.
func (c Clone) startCommands(branch, base string) []string {
	// --no-track keeps a later `git push` from aiming at the base.
	create := "git switch --no-track -c " + Quote(branch) + " " + Quote(c.startPoint(base))
	if c.NoRemote { // Git refuses HEAD by name while it has no commit.
		return []string{strings.TrimSuffix(create, " HEAD")}
	}
	return []string{c.FetchCommand(base), create}
}

// FreeName changes a new branch's name as little as it takes for Git to accept it beside the taken ones.
// Names are paths, so hotfix/x cannot stand beside hotfix, and on macOS and Windows their case does not count.
func FreeName(name string, taken []string) string {
	branches, folders := map[string]bool{}, map[string]bool{}
	for _, branch := range taken {
		branch = strings.ToLower(branch)
		branches[branch] = true
		for i := range branch {
			if branch[i] == '/' {
				folders[branch[:i]] = true
			}
		}
	}
	for i := range len(name) {
		if name[i] == '/' && branches[strings.ToLower(name[:i])] {
			name = name[:i] + "-" + name[i+1:]
		}
	}
	free := name
	for n := 2; branches[strings.ToLower(free)] || folders[strings.ToLower(free)]; n++ {
		free = fmt.Sprintf("%s-%d", name, n)
	}
	return free
}

// freeName is FreeName beside the branches of the clone and of the config.
func (c Clone) freeName(name string, config vcsconfig.Config) string {
	return FreeName(name, slices.Concat(c.Local, c.Fetched, config.Conventions.Branches()))
}
