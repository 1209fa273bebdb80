// Package hookinstall puts Branchwise's hooks into Git, a project's hook manager and coding agents,
// takes them out again, and says where they are.
package hookinstall

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/branchwise/branchwise/internal/agents/checkout"
	"github.com/branchwise/branchwise/internal/agents/codingagent"
	"github.com/branchwise/branchwise/internal/githistory/gitdir"
)

// Clone is a repository that hooks go in. Its methods give the files that they have set up or changed.
type Clone struct {
	path string
	dir  *gitdir.Dir
	// MayEditGlobal allows changes in a core.hooksPath that all of the user's repositories share.
	MayEditGlobal bool
}

// Open opens the repository that holds path.
func Open(path string) (*Clone, error) {
	dir, err := gitdir.Open(path)
	return &Clone{path: path, dir: dir}, err
}

// Root is the top of the checked-out files. It is empty in a bare repository, where no agent works.
func (c *Clone) Root() string { return c.dir.Worktree }

// Checkout reads the project's config.
func (c *Clone) Checkout() *checkout.Checkout { return checkout.Of(c.path, c.dir) }

// Uses reports whether the project or the user has an agent.
func (c *Clone) Uses(agent codingagent.Agent) bool {
	if _, err := exec.LookPath(agent.Program); err == nil {
		return true
	}
	if home, err := os.UserHomeDir(); err == nil && exists(filepath.Join(home, "."+agent.Program)) {
		return true
	}
	return slices.ContainsFunc(slices.Concat(agent.Signs, agent.Guides), func(name string) bool {
		return exists(filepath.Join(c.Root(), name))
	})
}

// keepOutOfGit makes Git ignore a file in this clone, unless it does already.
func (c *Clone) keepOutOfGit(name string) error {
	// The command reads the index, which would start the monitor that a repository's config may name.
	_, err := c.dir.Git("-C", c.Root(), "-c", "core.fsmonitor=false", "check-ignore", "--no-index", "--quiet", name)
	if !errors.Is(err, gitdir.ErrNo) {
		return nil
	}
	path := filepath.Join(c.dir.Common, "info", "exclude")
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	list, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	_, err = list.WriteString("\n/" + name + "\n")
	return errors.Join(err, list.Close())
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
