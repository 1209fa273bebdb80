package snapshot

import (
	"slices"
	"strings"
	"time"

	"github.com/branchwise/branchwise/internal/gitnames"
)

// ChangelogBranches gives the branches on which changelogs are followed: the likely work branch,
// and the default one in case that guess is wrong.
func (s *Snapshot) ChangelogBranches(work string) []Branch {
	var branches []Branch
	for _, name := range slices.Compact([]string{work, s.DefaultBranch}) {
		branches = append(branches, *s.Branch(name))
	}
	return branches
}

// NoteChanges adds what one branch's history shows of a changelog: the commits that changed it since some time.
func (s *Snapshot) NoteChanges(path, branch string, commits []string, since time.Time) {
	i := slices.IndexFunc(s.Changelogs, func(c Changelog) bool { return c.Path == path })
	if i < 0 {
		i, s.Changelogs = len(s.Changelogs), append(s.Changelogs, Changelog{Path: path, ChangedBy: map[string]bool{}})
	}
	changelog := &s.Changelogs[i]
	changelog.Branches = append(changelog.Branches, branch)
	if since.After(changelog.Since) {
		changelog.Since = since
	}
	for _, id := range commits {
		changelog.ChangedBy[id] = true
	}
}

// EarlierListings says how many commits ago a changelog's folder is listed too, because each release empties it.
var EarlierListings = []int{4, 8, 16, 32, 48, 64, 96}

// NoteEarlierName adds an entry of such a listing, after NoteChanges.
func (s *Snapshot) NoteEarlierName(path, name string) {
	if i := slices.IndexFunc(s.Changelogs, func(c Changelog) bool { return c.Path == path }); i >= 0 {
		s.Changelogs[i].EarlierNames = append(s.Changelogs[i].EarlierNames, name)
	}
}

// ChangelogPaths picks the files and folders that may hold the changelog or its fragments.
func ChangelogPaths(top []Entry) []string {
	var paths []string
	for _, entry := range bestRanked(top, maxChangelogs, func(entry Entry) int {
		switch n := nameOf(entry.Path); {
		case !isChangelog(n) || isSkipped(n.folder):
		case entry.isFolder() && !slices.Contains(ParentFolders, strings.TrimSuffix(n.folder, "/")), // not a package
			!entry.isLink() && (n.isPage() || n.ext == "") && (n.folder == "" || inDocs(n.folder)):
			return 1
		}
		return 0
	}) {
		paths = append(paths, entry.Path)
	}
	return paths
}

// PackageChangelogs counts the folders in Paths that keep a changelog of their own. Those are not followed.
func (s *Snapshot) PackageChangelogs() (count int) {
	for _, path := range s.Paths {
		if n := nameOf(path); n.folder != "" && n.isPage() && isChangelog(n) && !inDocs(n.folder) &&
			!isSkipped(n.folder) {
			count++
		}
	}
	return count
}

func isChangelog(n fileName) bool { return gitnames.NamesChangelog(n.base) }
