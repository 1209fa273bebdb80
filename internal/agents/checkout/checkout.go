// Package checkout reads, from a local project, the config that applies to it and the change under way.
package checkout

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/githistory/gitdir"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// Checkout is a folder, which may or may not be in a Git repository, at one moment.
type Checkout struct {
	path string

	// These are unset without Git.
	dir  *gitdir.Dir
	refs gitdir.Refs
}

// Open opens the project that holds path.
func Open(path string) (*Checkout, error) {
	dir, err := gitdir.Open(path)
	if err != nil && !errors.Is(err, gitdir.ErrNotARepository) {
		return nil, err
	}
	return Of(path, dir), nil
}

// Of is the project that holds path, in a repository that is open already. That is nil for none.
func Of(path string, dir *gitdir.Dir) *Checkout {
	if dir == nil {
		return &Checkout{path: path}
	}
	return &Checkout{path: path, dir: dir, refs: dir.Refs}
}

// Branches are those that the team shares, with their commits.
func (c *Checkout) Branches() map[string]string { return c.refs.Branches }

// Clone says what suggested commands must allow for here.
func (c *Checkout) Clone() guidance.Clone {
	if c.dir == nil {
		return guidance.Clone{}
	}
	clone := guidance.Clone{
		Fetch:    c.projectRemote(),
		Push:     c.firstRemote(c.dir.Config.Get("remote.pushDefault"), "fork", "origin", c.projectRemote()),
		NoRemote: len(c.dir.Remotes) == 0,
		Shallow:  len(c.dir.Shallow) > 0,
		Local:    slices.Collect(maps.Keys(c.dir.Local)),
		Jujutsu:  c.dir.Jujutsu, Unfinished: c.dir.Head.Unfinished, Tags: c.refs.Tags,
		Stored: c.dir.Remotes[c.refs.Remote].Stored,
	}
	clone.Mirror = c.dir.Config.IsTrue("remote." + clone.Push + ".mirror")
	clone.SingleBranch = c.dir.Remotes[clone.Push].SomeBranches
	if c.refs.Remote == "" {
		clone.Stored = map[string]string{}
		for name := range c.dir.Local {
			clone.Stored[name] = headsPrefix + name
		}
	}
	for _, remote := range c.dir.Remotes {
		clone.Fetched = slices.AppendSeq(clone.Fetched, maps.Keys(remote.Branches))
	}
	return clone
}

// projectRemote has the project's own branches. It may have been added, and never fetched.
func (c *Checkout) projectRemote() string {
	if upstream, added := c.dir.Remotes["upstream"]; added && len(upstream.Branches) == 0 {
		return "upstream"
	}
	return c.firstRemote(append([]string{c.refs.Remote, "origin"}, slices.Sorted(maps.Keys(c.dir.Remotes))...)...)
}

// firstRemote is the first of the names that is a remote's.
func (c *Checkout) firstRemote(names ...string) string {
	for _, name := range names {
		if _, known := c.dir.Remotes[name]; known {
			return name
		}
	}
	return ""
}

var hostAndName = regexp.MustCompile(`^(?:\w+://)?(?:[^/@]*@)?([^/:]+)(?::\d+/|:/?|/)([\w.-]+/[\w.-]+?)(\.git)?/?$`)

// parseAddress gives the host and the owner/name in an address, and neither for a folder's.
func parseAddress(address string) (host, name string) {
	if found := hostAndName.FindStringSubmatch(address); found != nil && strings.Contains(address, ":") {
		return found[1], found[2]
	}
	return "", ""
}

// hostedName is the owner/name in the remote's address.
func (c *Checkout) hostedName() (name string) {
	if c.dir != nil {
		_, name = parseAddress(c.dir.Remotes[cmp.Or(c.refs.Remote, "origin")].URL)
	}
	return name
}

// isProjectRemote takes a remote's name or an address, by any protocol.
// It is false for a contributor's fork, a mirror, or a host that deploys what is pushed to it.
func (c *Checkout) isProjectRemote(remote string) bool {
	project := c.projectRemote()
	address, own := cmp.Or(c.dir.Remotes[remote].URL, remote), c.dir.Remotes[project].URL
	host, name := parseAddress(address)
	ownHost, ownName := parseAddress(own)
	return remote == project || address == own || name != "" && strings.EqualFold(host+name, ownHost+ownName)
}

// HasGit reports whether the folder is in a Git repository.
// The methods below, and those for pushes, need one.
func (c *Checkout) HasGit() bool { return c.dir != nil }

// CurrentBranch is empty if HEAD is detached.
func (c *Checkout) CurrentBranch() string { return c.dir.Head.Branch }

// IsHostedAs reports whether gh's [HOST/]OWNER/NAME, or an address, is this project.
func (c *Checkout) IsHostedAs(name string) bool {
	own, name := strings.ToLower(c.hostedName()), strings.ToLower(strings.TrimSuffix(name, ".git"))
	return own != "" && strings.HasSuffix("/"+name, "/"+own)
}

// DefaultBase is the base that `gh pr create` picks when it is given none. It is empty if that is not known.
func (c *Checkout) DefaultBase(config vcsconfig.Config, head string) string {
	return cmp.Or(c.dir.Config.Get("branch."+head+".gh-merge-base"), config.Conventions.DefaultBranch,
		c.remoteDefault())
}

// remoteDefault passes over a single-branch clone, which records the branch that it was made from.
func (c *Checkout) remoteDefault() string {
	remote := c.dir.Remotes[c.refs.Remote]
	if remote.SomeBranches && !gitnames.IsUsualBase(remote.Default) {
		return ""
	}
	return remote.Default
}

// Dir is the repository.
func (c *Checkout) Dir() *gitdir.Dir { return c.dir }

// Worktree is the top of the checked-out files. It is empty in a bare repository.
func (c *Checkout) Worktree() string { return c.dir.Worktree }
