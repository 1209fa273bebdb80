// Package projectfile reads and writes files of a local project. It follows symbolic
// links, but only within the project: a cloned repository can hold links to anywhere.
package projectfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/moby/sys/atomicwriter"
)

// MaxSize is the largest file that Read returns.
const MaxSize = 1 << 20

// ErrOutside ends a sentence that starts with a file's name.
var ErrOutside = errors.New("links to a place outside the project's files: replace the link with a file")

// Read returns the file name, a slash-separated path under root.
func Read(root, name string) (content []byte, exists bool, err error) {
	path, _, err := resolve(root, name)
	if err != nil {
		return nil, false, err
	}
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, false, nil
	case err != nil:
		return nil, false, err
	case !info.Mode().IsRegular():
		return nil, false, fmt.Errorf("%s is not a regular file", name)
	case info.Size() > MaxSize:
		return nil, false, fmt.Errorf("%s is over %d MiB", name, MaxSize>>20)
	}
	content, err = os.ReadFile(path)
	return content, err == nil, err
}

// Write replaces the file atomically, keeping its permissions and any link to it.
func Write(root, name string, content []byte) error {
	path, _, err := resolve(root, name)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	permissions := fs.FileMode(0o644)
	if old, err := os.Stat(path); err == nil {
		permissions = old.Mode().Perm()
	}
	return atomicwriter.WriteFile(path, content, permissions)
}

// RealPath is the slash-separated path under root that name leads to, after any links.
func RealPath(root, name string) (string, error) {
	_, inside, err := resolve(root, name)
	return inside, err
}

// resolve gives the place that name leads to, in full and as RealPath does.
func resolve(root, name string) (path, inside string, err error) {
	if root, err = filepath.Abs(root); err != nil {
		return "", "", err
	}
	if root, err = filepath.EvalSymlinks(root); err != nil {
		return "", "", err
	}
	if path, err = followLinks(filepath.Join(root, name), 0); err != nil {
		return "", "", fmt.Errorf("%s: %w", name, err)
	}
	inside, err = filepath.Rel(root, path)
	inside = filepath.ToSlash(inside)
	if err != nil || !filepath.IsLocal(inside) || slices.Contains(strings.Split(strings.ToLower(inside), "/"), ".git") {
		return "", "", fmt.Errorf("%s %w", name, ErrOutside)
	}
	return path, inside, nil
}

// followLinks is filepath.EvalSymlinks for a path that may not exist yet.
func followLinks(path string, links int) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) || links > 40 || path == filepath.Dir(path) {
		return resolved, err
	}
	parent, err := followLinks(filepath.Dir(path), links)
	if err != nil {
		return "", err
	}
	path = filepath.Join(parent, filepath.Base(path))
	if target, err := os.Readlink(path); err == nil {
		if !filepath.IsAbs(target) {
			target = filepath.Join(parent, target)
		}
		return followLinks(target, links+1)
	}
	return path, nil
}
