// Package where tells, from a clone, which long-lived branches have a change, and which changes are due on them.
package where

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/copies"
	"github.com/branchwise/branchwise/internal/githistory/gitdir"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// longestText cuts a title or a name that would fill the screen.
const longestText = 100

const tooShallow = "this clone is too shallow to tell"

// Finder answers from the project's branches as they were last fetched.
type Finder struct {
	dir      *gitdir.Dir
	clone    guidance.Clone
	config   vcsconfig.Config
	branches []string
}

// NewFinder fails if the clone lacks a branch that the config names.
func NewFinder(dir *gitdir.Dir, clone guidance.Clone, config vcsconfig.Config) (Finder, error) {
	if dir == nil {
		return Finder{}, errors.New("only a Git repository can tell where a change is")
	}
	f := Finder{dir: dir, clone: clone, config: config}
	var missing []string
	for _, branch := range append(config.Conventions.Branches(), dir.Refs.Default) {
		if f.tip(branch) != "" && !slices.Contains(f.branches, branch) {
			f.branches = append(f.branches, branch)
		} else if f.tip(branch) == "" && branch != "" && !dir.IsAbsent(branch) && !clone.NoRemote {
			missing = append(missing, branch)
		}
	}
	if len(missing) > 0 {
		return f, f.askToFetch("this clone lacks "+phrase.FirstCodes(missing, "and"), missing...)
	}
	return f, nil
}

func (f Finder) tip(branch string) string { return f.dir.Refs.Branches[branch] }

func (f Finder) askToFetch(cause string, missing ...string) error {
	command := f.clone.FetchCommand(slices.Concat(f.branches, missing)...)
	if f.dir.HasEveryBranch() {
		command = f.clone.FetchCommand()
	} else if f.clone.Shallow {
		command += " --unshallow"
	}
	return fmt.Errorf("%s: run %s", cause, phrase.Code(command))
}

// read reads the history of the tips since a time.
func (f Finder) read(since time.Time, tips ...string) (copies.Graph, error) {
	commits, err := f.dir.Commits(strings.Join(tips, "\n"), fmt.Sprint("--max-age=", max(since.Unix(), 0)))
	graph := make(copies.Graph, len(commits))
	for _, c := range commits {
		graph[c.ID] = c.Commit
	}
	return graph, err
}

// checkWhole fails if the edge of a shallow clone hides commits that one of two histories may have alone.
func (f Finder) checkWhole(a, b copies.Graph) error {
	if slices.ContainsFunc(f.dir.Shallow, func(id string) bool { return a.Has(id) != b.Has(id) }) {
		return f.askToFetch(tooShallow)
	}
	return nil
}

// Commit names a change.
type Commit struct {
	ID    string `json:"commit"`
	Title string `json:"title"`
	Date  string `json:"date"`
}

func describe(c snapshot.Commit) Commit {
	title := cmp.Or(phrase.OneLine(copies.Title(c), longestText), "(no title)")
	return Commit{ID: c.ID, Title: title, Date: c.CommittedAt.Format(time.DateOnly)}
}
