package graph

import (
	"cmp"
	"path"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/branchwise/branchwise/internal/sandbox/gitdata"
)

// gitObject is one of the four kinds of object.
type gitObject struct {
	id     objectID
	commit *commit
	tag    *tag
	tree   *tree
	blob   *blob
}

func (o *gitObject) Oid() objectID             { return o.id }
func (o *gitObject) ToCommit() (*commit, bool) { return o.commit, o.commit != nil }
func (o *gitObject) ToTag() (*tag, bool)       { return o.tag, o.tag != nil }
func (o *gitObject) ToTree() (*tree, bool)     { return o.tree, o.tree != nil }
func (o *gitObject) ToBlob() (*blob, bool)     { return o.blob, o.blob != nil }

type tag struct {
	Oid    objectID
	Target *gitObject
}

// objectAt finds a commit or an annotated tag.
func objectAt(git *gitdata.Repo, sha string) *gitObject {
	c := git.Lookup(sha)
	switch {
	case c == nil:
		return nil
	case c.ID != sha:
		return &gitObject{id: objectID(sha), tag: &tag{objectID(sha), objectAt(git, c.ID)}}
	}
	return &gitObject{id: objectID(sha), commit: newCommit(git, c)}
}

// Object takes an id, a revision, or "revision:path".
func (r *repository) Object(args struct {
	Expression *string
	Oid        *objectID
},
) *gitObject {
	git := r.of.Git
	if args.Oid != nil {
		return objectAt(git, string(*args.Oid))
	}
	revision, file, hasPath := strings.Cut(*cmp.Or(args.Expression, new("")), ":")
	c := git.Resolve(revision)
	switch {
	case c == nil || revision == "":
		return nil
	case !hasPath:
		return objectAt(git, c.ID)
	}
	root := newCommit(git, c).Tree()
	found := &gitObject{id: root.Oid, tree: root}
	for name := range strings.FieldsFuncSeq(file, func(r rune) bool { return r == '/' }) {
		if found = found.child(name); found == nil {
			return nil
		}
	}
	return found
}

func (o *gitObject) child(name string) *gitObject {
	if o.tree != nil {
		for _, entry := range *o.tree.Entries() {
			if entry.Name() == name {
				return entry.Object()
			}
		}
	}
	return nil
}

// place is a path in a commit.
type place struct {
	git          *gitdata.Repo
	commit, path string
}

func (p place) content() string {
	content, _ := p.git.File(p.commit, p.path)
	return string(content)
}

type tree struct {
	Oid objectID
	at  place
}

func (t *tree) Entries() *[]*treeEntry {
	entries := []*treeEntry{}
	for _, entry := range t.at.git.List(t.at.commit, t.at.path) {
		entries = append(entries, &treeEntry{entry, place{t.at.git, t.at.commit, path.Join(t.at.path, entry.Name)}})
	}
	return &entries
}

type treeEntry struct {
	of gitdata.Entry
	at place
}

func (e *treeEntry) Mode() int32   { return int32(e.of.Mode) }
func (e *treeEntry) Oid() objectID { return objectID(e.of.ID) }
func (e *treeEntry) Size() int32   { return int32(len(e.at.content())) }
func (e *treeEntry) Name() string  { return e.of.Name }

// Type is read by the first release, which the upgrade test runs.
func (e *treeEntry) Type() string { return e.of.Kind.String() }

func (e *treeEntry) Object() *gitObject {
	switch id := objectID(e.of.ID); e.of.Kind {
	case plumbing.TreeObject:
		return &gitObject{id: id, tree: &tree{id, e.at}}
	case plumbing.BlobObject:
		return &gitObject{id: id, blob: &blob{id, e.at}}
	}
	return nil // a submodule
}

type blob struct {
	Oid objectID
	at  place
}

// Text is null for a binary file.
func (b *blob) Text() *string {
	text := b.at.content()
	if strings.ContainsRune(text, 0) {
		return nil
	}
	return &text
}
