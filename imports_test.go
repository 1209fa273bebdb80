package branchwise_test

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/branchwise/branchwise/"

// layers lists the top folders from the bottom up. A folder may import only those in the rows before its own.
var layers = [][]string{
	{"api", "flowchart", "gitnames", "phrase", "projectfile", "workflow"},
	{"snapshot", "vcsconfig"},
	{"copies"},
	{"basecheck"},
	{"db", "detect", "handover"},
	{"github"},
	{"ghhistory", "githistory"},
	{"agents", "dialogue"},
	{"attention", "comment", "terminal"},
	{"sandbox", "webhook"},
	{"audit", "server"},
	{"demo", "operator"},
	{"cmd", "e2e"},
}

func topFolder(path string) string {
	folder, _, _ := strings.Cut(strings.TrimPrefix(path, "internal/"), "/")
	return folder
}

func layerOf(path string) int {
	return slices.IndexFunc(layers, func(row []string) bool { return slices.Contains(row, topFolder(path)) })
}

// imports gives what each package imports outside its tests.
func imports(t *testing.T) map[string][]string {
	all := map[string][]string{}
	for _, root := range []string{"api", "cmd", "db", "internal"} {
		require.NoError(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() {
				return err
			}
			if found, _ := build.ImportDir(path, 0); len(found.GoFiles) > 0 {
				all[filepath.ToSlash(path)] = found.Imports
			}
			return nil
		}))
	}
	require.Contains(t, all, "internal/detect")
	return all
}

func TestImportsRunOneWay(t *testing.T) {
	for path, imported := range imports(t) {
		require.NotEqual(t, -1, layerOf(path), "add %s to the layers", path)
		for _, other := range imported {
			if other, ours := strings.CutPrefix(other, module); ours && topFolder(other) != topFolder(path) {
				assert.Less(t, layerOf(other), layerOf(path), "%s imports %s", path, other)
			}
		}
	}
}

func TestThePureCoreReachesNoNetworkDatabaseOrFile(t *testing.T) {
	pure := []string{"attention", "comment", "copies", "detect", "dialogue", "gitnames", "snapshot"}
	for path, imported := range imports(t) {
		if slices.Contains(pure, topFolder(path)) {
			for _, impure := range []string{"database/sql", "net/http", "os", "os/exec", module + "db"} {
				assert.NotContains(t, imported, impure, path)
			}
		}
	}
}
