package ghhistory

import (
	"fmt"

	"github.com/branchwise/branchwise/internal/github/graphql"
	"github.com/branchwise/branchwise/internal/snapshot"
)

// rootID stands for the default branch's top folder in a listing.
const rootID = "root"

// listing holds the folders that GitHub has listed, and the sizes of their files, by id.
type listing struct {
	folders map[string][]snapshot.Entry
	sizes   map[string]int
}

func (l *listing) List(id string) []snapshot.Entry { return l.folders[id] }

// folderFields lists a folder, so many levels deep.
func folderFields(levels int) string {
	within := ""
	if levels > 1 {
		within = " object" + folderFields(levels-1)
	}
	return "{...on Tree{entries{name oid mode size" + within + "}}}"
}

type folderNode struct{ Entries []entryNode }

func (n folderNode) keep(l *listing, id string) {
	var entries []snapshot.Entry
	for _, entry := range n.Entries {
		entries = append(entries, entry.keep(l))
	}
	if entries != nil {
		l.folders[id] = entries
	}
}

type entryNode struct {
	Name, Oid  string
	Mode, Size int
	Object     folderNode
}

func (n entryNode) keep(l *listing) snapshot.Entry {
	n.Object.keep(l, n.Oid)
	l.sizes[n.Oid] = n.Size
	return snapshot.NewEntry(n.Name, n.Oid, n.Mode)
}

// askTop adds to q the root's entries or, if deep, all that snapshot.ListsFolder names.
// The function that it returns keeps the answer.
func (l *listing) askTop(q *graphql.Query, deep bool) func() {
	l.folders, l.sizes = map[string][]snapshot.Entry{}, map[string]int{}
	list := func(folder string, levels int) *folderNode {
		return graphql.Select[folderNode](q, fmt.Sprintf("object(expression:%q)", "HEAD:"+folder)+folderFields(levels))
	}
	if !deep {
		root := list("", 1)
		return func() { root.keep(l, rootID) }
	}
	root := list("", 2)
	var parents []*folderNode
	for _, folder := range snapshot.ParentFolders {
		parents = append(parents, list(folder, 2))
	}
	return func() {
		root.keep(l, rootID)
		for _, parent := range parents {
			for _, entry := range parent.Entries { // the root's answer has the parent's own entries
				entry.keep(l)
			}
		}
	}
}
