// Package gitdir reads the refs and objects of a local Git repository with go-git.
//
// It puts go-git's readers together itself, because go-git's storage loads
// every pack index before the first read, and again for each object of a
// --shared clone. Here a read costs the same however long the history is.
package gitdir

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/config"
)

// ErrNotARepository means that neither a folder nor any above it holds Git history.
var ErrNotARepository = errors.New("not a Git repository, nor inside one")

// Location is where a repository keeps its parts.
type Location struct {
	Worktree string // empty for a bare repository
	Private  string // holds HEAD; differs from Common in a linked worktree
	Common   string // holds objects, refs and config
}

// Dir is an open repository. It is safe for concurrent use.
type Dir struct {
	Location
	config  *config.Config
	objects *objectStore
}

// Open finds the repository that holds path, as git does.
func Open(path string) (*Dir, error) {
	location, err := locate(path)
	if err != nil {
		return nil, err
	}
	d := &Dir{Location: location, config: config.New()}
	configPath := filepath.Join(d.Common, "config")
	text, err := os.ReadFile(configPath)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	if err := config.NewDecoder(bytes.NewReader(text)).Decode(d.config); err != nil {
		return nil, fmt.Errorf("read %s: %w", configPath, err)
	}
	if d.option("extensions", "objectFormat") == "sha256" {
		return nil, fmt.Errorf("%s uses SHA-256 object names, which Branchwise cannot read", path)
	}
	d.objects, err = openObjects(filepath.Join(d.Common, "objects"))
	return d, err
}

// Config is the repository's own configuration. Callers must not change it.
func (d *Dir) Config() *config.Config { return d.config }

// option reads a setting. config.Section alone would add a section that is absent.
func (d *Dir) option(section, key string) string {
	if !d.config.HasSection(section) {
		return ""
	}
	return d.config.Section(section).Option(key)
}

// Remotes gives the settings of each remote.
func (d *Dir) Remotes() map[string]config.Options {
	remotes := map[string]config.Options{}
	if d.config.HasSection("remote") {
		for _, remote := range d.config.Section("remote").Subsections {
			remotes[remote.Name] = remote.Options
		}
	}
	return remotes
}

// Shallow lists the commits whose parents a shallow clone left out.
func (d *Dir) Shallow() []string {
	return strings.Fields(readText(filepath.Join(d.Common, "shallow")))
}

func locate(path string) (Location, error) {
	folder, err := filepath.Abs(path)
	if err != nil {
		return Location{}, err
	}
	if folder, err = filepath.EvalSymlinks(folder); errors.Is(err, os.ErrNotExist) {
		return Location{}, fmt.Errorf("%s: %w", path, os.ErrNotExist)
	} else if err != nil {
		return Location{}, err
	}
	for {
		dotGit := filepath.Join(folder, ".git")
		target, linked := strings.CutPrefix(readText(dotGit), "gitdir: ")
		if linked {
			dotGit = resolve(folder, target)
		}
		if location, ok := gitDirAt(dotGit); ok {
			location.Worktree = folder
			return location, nil
		}
		if linked {
			return Location{}, fmt.Errorf("%s: %w: its .git file points to %s, which is gone", path, ErrNotARepository, dotGit)
		}
		if location, ok := gitDirAt(folder); ok {
			if filepath.Base(folder) == ".git" {
				location.Worktree = filepath.Dir(folder)
			}
			return location, nil
		}
		if folder == filepath.Dir(folder) {
			return Location{}, fmt.Errorf("%s: %w", path, ErrNotARepository)
		}
		folder = filepath.Dir(folder)
	}
}

func gitDirAt(folder string) (Location, bool) {
	location := Location{Private: folder, Common: resolve(folder, readText(filepath.Join(folder, "commondir")))}
	_, headErr := os.Stat(filepath.Join(location.Private, "HEAD"))
	_, objectsErr := os.Stat(filepath.Join(location.Common, "objects"))
	return location, headErr == nil && objectsErr == nil
}

func resolve(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

// readText reads one of Git's small optional files.
func readText(path string) string {
	text, _ := os.ReadFile(path)
	return strings.TrimSpace(string(text))
}
