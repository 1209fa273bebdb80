package githistory

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/branchwise/branchwise/internal/githistory/gitdir"
	"github.com/branchwise/branchwise/internal/snapshot"
)

// A branch's commits are compared with their parents until one of these is reached.
const (
	changelogCommits = 150
	changelogEntries = 200_000 // in all the folders read for that
)

// storedTree reads folders and files from the objects that the clone has. It never fetches one.
type storedTree struct {
	objects                  *gitdir.Objects
	contents                 map[string]string
	allowance                snapshot.Allowance
	lacksFolders, lacksFiles bool
}

func (t *storedTree) Load(files, _ []snapshot.Entry) error {
	for _, file := range files {
		content, err := t.objects.Blob(file.ID, int64(t.allowance.Next()))
		t.lacksFiles = t.lacksFiles || err != nil && !errors.Is(err, gitdir.ErrTooLarge)
		if err == nil {
			t.contents[file.ID] = string(content)
			t.allowance.Used += len(content)
		}
	}
	return nil
}

func (t *storedTree) Content(id string) string { return t.contents[id] }

func (t *storedTree) List(id string) []snapshot.Entry {
	stored, err := t.objects.Tree(id)
	t.lacksFolders = t.lacksFolders || err != nil
	entries := make([]snapshot.Entry, len(stored))
	for i, entry := range stored {
		entries[i] = snapshot.NewEntry(entry.Name, entry.ID, int(entry.Mode))
	}
	return entries
}

// readFiles fills in Paths, Files and Changelogs.
func (r *reader) readFiles(root string, followed []snapshot.Branch) (err error) {
	r.tree = storedTree{objects: r.dir.Store(), contents: map[string]string{}}
	top := r.ListTop(&r.tree, root)
	if paths := snapshot.ChangelogPaths(top); len(paths) > 0 {
		versions := &versionFinder{objects: r.tree.objects, trees: map[string][]gitdir.Entry{}}
		for _, branch := range followed {
			r.readChangelogs(paths, branch, versions)
		}
	}
	r.Files, err = snapshot.ReadFiles(&r.tree, top)
	return err
}

// readChangelogs finds the recent commits that changed each path. As in `git log -- PATH`,
// a merge counts only if it differs from all of its parents.
func (r *reader) readChangelogs(paths []string, branch snapshot.Branch, versions *versionFinder) {
	changedBy := map[string][]string{}
	var since time.Time
	var listed []string // trees
	compared := 0
	for c := range r.graph.Log(branch.Tip) {
		changed, known := versions.changedBy(c, r.graph, paths)
		if !known || compared == changelogCommits || branch.CommittedAt.Sub(c.CommittedAt) > snapshot.Year {
			break
		}
		if slices.Contains(snapshot.EarlierListings, compared) {
			listed = append(listed, c.Tree)
		}
		compared, since = compared+1, c.CommittedAt
		for _, path := range changed {
			changedBy[path] = append(changedBy[path], c.ID)
		}
	}
	if compared > 0 {
		for _, path := range paths {
			r.NoteChanges(path, branch.Name, changedBy[path], since)
			r.noteEarlierNames(path, listed, versions)
		}
	}
}

func (r *reader) noteEarlierNames(path string, trees []string, versions *versionFinder) {
	for _, tree := range trees {
		if id, _ := versions.find(tree, path); id != "" && strings.HasSuffix(path, "/") {
			for _, entry := range r.tree.List(id) {
				r.NoteEarlierName(path, entry.Path)
			}
		}
	}
}

// versionFinder finds the id that a path has in a commit, and reads each tree once.
type versionFinder struct {
	objects     *gitdir.Objects
	trees       map[string][]gitdir.Entry
	entriesRead int
}

// changedBy gives the paths that a commit changed. That is not known where the clone lacks an object.
func (f *versionFinder) changedBy(c *gitdir.Commit, graph gitdir.Graph, paths []string) ([]string, bool) {
	var changed []string
	for _, path := range paths {
		version, known := f.find(c.Tree, path)
		differs := len(c.Parents) > 0 || version != ""
		for _, id := range c.Parents {
			parent := graph(id)
			if parent == nil {
				return nil, false
			}
			before, knownBefore := f.find(parent.Tree, path)
			known, differs = known && knownBefore, differs && before != version
		}
		if !known {
			return nil, false
		}
		if differs {
			changed = append(changed, path)
		}
	}
	return changed, true
}

// find gives an empty id for a path that is absent.
func (f *versionFinder) find(tree, path string) (id string, known bool) {
	entry, err := gitdir.Find(f.list, tree, path)
	return entry.ID, !errors.Is(err, errNotRead)
}

var errNotRead = errors.New("the folder is missing, or past the limit")

func (f *versionFinder) list(id string) ([]gitdir.Entry, error) {
	if _, read := f.trees[id]; !read {
		entries, err := f.objects.Tree(id)
		if err != nil || f.entriesRead > changelogEntries {
			return nil, errNotRead
		}
		f.trees[id] = entries
		f.entriesRead += len(entries)
	}
	return f.trees[id], nil
}
