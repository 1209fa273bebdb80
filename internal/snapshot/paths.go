package snapshot

import (
	"slices"
	"strings"
)

// ParentFolders are the folders at the root that usually hold a folder for each package or workflow.
var ParentFolders = []string{".github", "apps", "components", "crates", "libs", "modules", "packages", "pkgs", "plugins", "projects", "services", "src"}

// ListsFolder reports whether Paths has the entries of a folder: it has those of the root,
// of the folders there, and of the folders in ParentFolders.
func ListsFolder(folder string) bool {
	top, rest, nested := strings.Cut(strings.TrimSuffix(folder, "/"), "/")
	return !nested || !strings.Contains(rest, "/") && slices.Contains(ParentFolders, top)
}
