// Package gitdir reads a local Git repository, and never changes it.
//
// Config, refs and objects are stored in more forms than any library accepts, so the git program is asked for them.
package gitdir

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
)

// ErrNotARepository means that neither a folder nor any above it holds Git history.
var ErrNotARepository = errors.New("not a Git repository, nor inside one")

// Dir is a repository as it was when it was opened. It is safe for concurrent use. Callers must not change it.
type Dir struct {
	*Objects
	Worktree string // empty for a bare repository
	Common   string // the Git folder that all worktrees share
	// Jujutsu marks a workspace with no .git, where Git commands that a person types find no repository.
	Jujutsu bool
	Config  Config
	Head    Head
	// Local are the repository's own branches, with their tips.
	Local   map[string]string
	Remotes map[string]Remote
	// Refs are the branches and tags that the team shares.
	Refs Refs
	// Shallow lists the commits whose parents a shallow clone left out.
	Shallow []string

	git           program
	objectsFolder string
}

// Head is what is checked out.
type Head struct {
	Branch string // empty if HEAD is detached
	Commit string // empty if the branch has no commit yet
	// Unfinished names what Git stopped in the middle of, such as a rebase. Branch is then the one being rebased.
	Unfinished string
}

// Open finds the repository that holds path, as git does. A Jujutsu workspace counts as one.
func Open(path string) (*Dir, error) {
	path = cmp.Or(path, ".")
	d, err := open(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return d, nil
}

func open(path string) (*Dir, error) {
	folder, err := realFolder(path)
	if err != nil {
		return nil, err
	}
	git := programIn(folder)
	top, marker := findTop(folder)
	if marker == ".jj" {
		git = git.with("GIT_DIR", jujutsuStore(top))
	}

	var where, config, refs string
	var whereErr, configErr, refsErr error
	var asked sync.WaitGroup
	asked.Go(func() { refs, refsErr = git.run("", listRefs...) })
	asked.Go(func() { config, configErr = git.run("", "config", "--null", "--list") })
	where, whereErr = git.run("", "rev-parse", "--git-common-dir", "--git-path", "objects", "--git-dir",
		"--is-inside-work-tree", "--show-cdup", "--quiet", "--verify", "HEAD")
	asked.Wait()
	if errors.Is(whereErr, ErrNo) { // HEAD has no commit yet
		whereErr = nil
	}
	if err := cmp.Or(whereErr, configErr, refsErr); errors.Is(err, exec.ErrNotFound) && marker == "" {
		return nil, ErrNotARepository // a project with no Git needs no git
	} else if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("reading a Git repository needs the git program, which is not on the PATH")
	} else if err != nil {
		return nil, err
	}

	d := &Dir{Config: parseConfig(config), git: git}
	d.Objects = d.Store()
	if err := d.readLocation(folder, where); err != nil {
		return nil, err
	}
	d.Shallow = strings.Fields(readText(filepath.Join(d.Common, "shallow")))
	d.readRefs(refs)
	if marker == ".jj" {
		d.Jujutsu, d.Worktree, d.Head = true, top, Head{} // it keeps its own record of what is checked out
	}
	return d, nil
}

// readLocation takes the answer of rev-parse.
func (d *Dir) readLocation(folder, answer string) error {
	lines := strings.Split(strings.TrimSuffix(answer, "\n"), "\n")
	if len(lines) < 4 || lines[3] != "false" && (lines[3] != "true" || len(lines) < 5) {
		return fmt.Errorf("cannot tell where it is from git's answer, %q", answer)
	}
	d.Common, d.objectsFolder = resolve(folder, lines[0]), resolve(folder, lines[1])
	d.Head = unfinishedIn(resolve(folder, lines[2]))
	if lines[3] == "true" {
		d.Worktree = resolve(folder, lines[4])
	} else if filepath.Base(d.Common) == ".git" && !d.Config.IsTrue("core.bare") {
		d.Worktree = filepath.Dir(d.Common)
	}
	if last := lines[len(lines)-1]; isID(last) {
		d.Head.Commit = last
	}
	return nil
}

// unfinishedIn looks for the files that Git keeps in a worktree's own folder until an operation ends.
func unfinishedIn(folder string) Head {
	for _, mark := range []struct{ file, operation string }{
		{"rebase-merge/head-name", "rebase"}, {"rebase-apply/head-name", "rebase"},
		{"MERGE_HEAD", "merge"}, {"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
	} {
		text := readText(filepath.Join(folder, mark.file))
		if branch, named := strings.CutPrefix(text, headsPrefix); named {
			return Head{Branch: branch, Unfinished: mark.operation}
		} else if text != "" {
			return Head{Unfinished: mark.operation}
		}
	}
	return Head{}
}

// realFolder is path, or the folder of a file there, with no symbolic link in it.
func realFolder(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", errors.Unwrap(err) // the caller names the path
	}
	if path, err = filepath.Abs(path); err != nil {
		return "", err
	}
	if path, err = filepath.EvalSymlinks(path); err != nil || info.IsDir() {
		return path, err
	}
	return filepath.Dir(path), nil
}

// findTop finds the nearest folder that looks like the top of a repository, and the name that marks it.
func findTop(folder string) (top, marker string) {
	for ; ; folder = filepath.Dir(folder) {
		for _, marker := range []string{".git", "objects/pack", ".jj"} {
			if _, err := os.Lstat(filepath.Join(folder, marker)); err == nil {
				return folder, marker
			}
		}
		if folder == filepath.Dir(folder) {
			return "", ""
		}
	}
}

// jujutsuStore finds the Git folder behind a workspace. In a second workspace, .jj/repo is a file that names
// the first one's.
func jujutsuStore(workspace string) string {
	jj := filepath.Join(workspace, ".jj")
	store := filepath.Join(resolve(jj, cmp.Or(readText(filepath.Join(jj, "repo")), "repo")), "store")
	return resolve(store, readText(filepath.Join(store, "git_target")))
}

func resolve(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

// readText reads a small optional file.
func readText(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	text, _ := os.ReadFile(path)
	return strings.TrimSpace(string(text))
}

// isID recognises a SHA-1 or a SHA-256 in full.
func isID(text string) bool {
	return (len(text) == 40 || len(text) == 64) && strings.Trim(text, "0123456789abcdefABCDEF") == ""
}
