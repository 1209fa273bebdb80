package gitdata

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/branchwise/branchwise/internal/githistory/gitdir"
)

// maxFileSize is the most that GitHub stores in one file.
const maxFileSize = 100 << 20

// Entry is a file or folder.
type Entry = gitdir.Entry

// File reads a file at ref, which is anything that Resolve takes.
func (r *Repo) File(ref, file string) (content []byte, ok bool) {
	c := r.Resolve(ref)
	if c == nil {
		return nil, false
	}
	if overlaid := r.overlaid(c.ID); overlaid != nil {
		if text, ok := overlaid.files[file]; ok {
			return []byte(text), true
		}
	}
	entry := r.storedEntry(c.Tree, file)
	if entry.Kind != plumbing.BlobObject {
		return nil, false
	}
	content, err := r.objects.Blob(entry.ID, maxFileSize)
	return slices.Clone(content), err == nil
}

// List lists a folder at ref in name order; "" is the root. It is empty if there is no such folder.
func (r *Repo) List(ref, folder string) []Entry {
	c := r.Resolve(ref)
	if c == nil {
		return nil
	}
	entries := map[string]Entry{}
	if tree := r.storedEntry(c.Tree, folder); tree.Kind == plumbing.TreeObject {
		stored, _ := r.objects.Tree(tree.ID)
		for _, entry := range stored {
			entries[entry.Name] = entry
		}
	}
	if overlaid := r.overlaid(c.ID); overlaid != nil {
		for file, text := range overlaid.files {
			rest, inside := strings.CutPrefix("/"+file, strings.TrimSuffix("/"+folder, "/")+"/")
			if name, _, deeper := strings.Cut(rest, "/"); inside && deeper {
				id := hashOf(plumbing.TreeObject, c.ID+path.Join(folder, name))
				entries[name] = Entry{Name: name, Kind: plumbing.TreeObject, Mode: filemode.Dir, ID: id}
			} else if inside {
				id := hashOf(plumbing.BlobObject, text)
				entries[name] = Entry{Name: name, Kind: plumbing.BlobObject, Mode: filemode.Regular, ID: id}
			}
		}
	}
	return slices.SortedFunc(maps.Values(entries), func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
}

// Changed reports whether a file or folder differs between a commit and each of its parents.
func (r *Repo) Changed(c *Commit, file string) bool {
	now := r.BlobID(c, file)
	if len(c.Parents) == 0 {
		return now != ""
	}
	return !slices.ContainsFunc(c.Parents, func(parent string) bool { return r.BlobID(r.Lookup(parent), file) == now })
}

func (r *Repo) firstParent(c *Commit) *Commit {
	if len(c.Parents) == 0 {
		return nil
	}
	return r.Lookup(c.Parents[0])
}

// BlobID is the id of a file in a commit. It is empty if there is no such file.
func (r *Repo) BlobID(c *Commit, file string) string {
	if c == nil {
		return ""
	}
	if overlaid := r.overlaid(c.ID); overlaid != nil {
		if text, ok := overlaid.files[file]; ok {
			return hashOf(plumbing.BlobObject, text)
		}
	}
	return r.storedEntry(c.Tree, file).ID
}

func (r *Repo) storedEntry(tree, file string) Entry {
	entry, _ := gitdir.Find(r.objects.Tree, tree, file)
	return entry
}

func hashOf(kind plumbing.ObjectType, text string) string {
	return plumbing.ComputeHash(kind, []byte(text)).String()
}
