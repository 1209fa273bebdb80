package ghhistory

import (
	"fmt"
	"slices"

	"github.com/branchwise/branchwise/internal/snapshot"
)

type entryNode struct{ Name, Type string }

func (e entryNode) path(folder string) string {
	if e.Type == "tree" {
		return folder + e.Name + "/"
	}
	return folder + e.Name
}

type treeNode[Entry any] struct {
	Tree struct{ Entries []Entry } `graphql:"... on Tree"`
}

type nestedEntryNode struct {
	Name, Type string
	Object     treeNode[entryNode]
}

// askPaths adds to q the root's entries or, if deep, all that snapshot.ListsFolder names.
// The function that it returns gives the answer.
func askPaths(q *query, deep bool) func() []string {
	object := func(folder string) string { return fmt.Sprintf("object(expression:%q)", "HEAD:"+folder) }
	if !deep {
		root := selection[treeNode[entryNode]](q, object(""))
		return func() []string { return pathsIn("", *root) }
	}
	trees := map[string]*treeNode[nestedEntryNode]{"": selection[treeNode[nestedEntryNode]](q, object(""))}
	for _, folder := range snapshot.ParentFolders {
		trees[folder+"/"] = selection[treeNode[nestedEntryNode]](q, object(folder))
	}
	return func() []string {
		var paths []string
		for folder, tree := range trees {
			for _, entry := range tree.Tree.Entries {
				path := entryNode{entry.Name, entry.Type}.path(folder)
				paths = append(append(paths, path), pathsIn(path, entry.Object)...)
			}
		}
		slices.Sort(paths)
		return slices.Compact(paths)
	}
}

func pathsIn(folder string, tree treeNode[entryNode]) []string {
	var paths []string
	for _, entry := range tree.Tree.Entries {
		paths = append(paths, entry.path(folder))
	}
	return paths
}
