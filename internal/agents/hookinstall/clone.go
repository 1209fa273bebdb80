// Package hookinstall puts Branchwise's hooks into Git, a project's hook manager and coding agents,
// takes them out again, and says where they are.
package hookinstall

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/agents/checkout"
	"github.com/branchwise/branchwise/internal/agents/codingagent"
	"github.com/branchwise/branchwise/internal/githistory/gitdir"
	"github.com/branchwise/branchwise/internal/projectfile"
)

// Clone is a repository that hooks go in. Its methods give the files that they have set up or changed.
type Clone struct {
	*checkout.Checkout
	// MayEditGlobal allows changes in a core.hooksPath that all of the user's repositories share.
	MayEditGlobal bool
}

// Open opens the repository that holds path.
func Open(path string) (*Clone, error) {
	dir, err := gitdir.Open(path)
	return &Clone{Checkout: checkout.Of(path, dir)}, err
}

// Uses reports whether the project or the user has an agent.
func (c *Clone) Uses(agent codingagent.Agent) bool {
	_, err := exec.LookPath(agent.Program)
	home, _ := os.UserHomeDir()
	inProject := func(name string) bool { return exists(filepath.Join(c.Worktree(), name)) }
	return err == nil || exists(filepath.Join(home, "."+agent.Program)) ||
		slices.ContainsFunc(slices.Concat(agent.Signs, agent.Guides), inProject)
}

// keepOutOfGit makes Git ignore a file in this clone.
func (c *Clone) keepOutOfGit(name string) error {
	list, _, err := projectfile.Read(c.Dir().Common, "info/exclude")
	if err != nil || slices.Contains(strings.Fields(string(list)), "/"+name) {
		return err
	}
	return projectfile.Write(c.Dir().Common, "info/exclude", append(list, "\n/"+name+"\n"...))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
