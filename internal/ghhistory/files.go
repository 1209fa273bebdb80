package ghhistory

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/github/failure"
	"github.com/branchwise/branchwise/internal/github/graphql"
	"github.com/branchwise/branchwise/internal/snapshot"
)

// fileReader reads the files that may state a rule, in two requests. The repository's settings go with the
// first, and the history of its changelogs with the second. It shares nothing with the rounds that run beside it.
type fileReader struct {
	api graphql.Repository
	*listing
	top      []snapshot.Entry
	tip      string            // of the default branch
	followed []snapshot.Branch // for changelogs
	earlier  []string          // the commits in which their folders are listed
	focus    []string

	allowance snapshot.Allowance
	contents  map[string]string
	found     snapshot.Snapshot // only what addTo copies
}

func (r *reader) newFileReader() *fileReader {
	f := &fileReader{
		api: r.api, listing: &r.listing, top: r.top, focus: r.Focus(),
		tip: r.Branch(r.DefaultBranch).Tip, followed: r.ChangelogBranches(r.workName), contents: map[string]string{},
	}
	for ago, id := 1, f.tip; ago <= slices.Max(snapshot.EarlierListings) && len(r.Commits[id].Parents) > 0; ago++ {
		if id = r.Commits[id].Parents[0]; slices.Contains(snapshot.EarlierListings, ago) {
			f.earlier = append(f.earlier, id)
		}
	}
	return f
}

func (f *fileReader) addTo(s *snapshot.Snapshot) {
	s.Files, s.Changelogs = f.found.Files, f.found.Changelogs
	s.FilesMissed = s.FilesMissed || f.found.FilesMissed
	s.MergeMethods, s.Rulesets = f.found.MergeMethods, f.found.Rulesets
	s.Gaps = append(s.Gaps, slices.Compact(f.found.Gaps)...)
}

func (f *fileReader) Content(id string) string { return f.contents[id] }

// loader makes a snapshot.Tree of a fileReader, for one read.
type loader struct {
	*fileReader
	load func(files, folders []snapshot.Entry) error
}

func (l loader) Load(files, folders []snapshot.Entry) error { return l.load(files, folders) }

// A part is something that a request asks for, and that the read can do without.
type part struct {
	// ask adds to a query. The function that it returns keeps the answer.
	ask func(*graphql.Query) (keep func())
	// lost names what is missing without it. It is empty if that needs no warning.
	lost string
}

const (
	lostFiles   = "some of the project's guides and settings"
	lostFolders = "the documentation folders"
)

func (f *fileReader) read(ctx context.Context) (err error) {
	// Older Enterprise Servers know no rulesets, and a token may be refused them or the merge settings.
	settings := []part{{ask: f.askMergeMethods}, {ask: f.askRulesets}}
	changelogs := []part{{f.askChangelogs, "the history of the changelog"}}
	extras := [][]part{settings, changelogs}
	f.found.Files, err = snapshot.ReadFiles(loader{f, func(files, folders []snapshot.Entry) error {
		parts := []part{{f.askFiles(files), lostFiles}}
		if len(folders) > 0 {
			parts = append(parts, part{f.askFolders(folders), lostFolders})
		}
		parts, extras = append(parts, extras[0]...), extras[1:]
		return f.request(ctx, parts)
	}}, f.top)
	return err
}

// request asks for all the parts at once. While GitHub times out or rejects the query, it asks again without
// the last. The settings are too light to cause a timeout, so after one they stay.
func (f *fileReader) request(ctx context.Context, parts []part) error {
	for len(parts) > 0 {
		q := &graphql.Query{}
		var keeps []func()
		for _, p := range parts {
			keeps = append(keeps, p.ask(q))
		}
		err := f.api.Run(ctx, q)
		if err == nil {
			all(keeps)()
			return nil
		}
		drop := len(parts) - 1
		if errors.Is(err, graphql.ErrTimeout) {
			for drop > 0 && parts[drop].lost == "" {
				drop--
			}
		} else if !isRejection(err) {
			return err
		}
		f.noteLost(parts[drop].lost)
		parts = slices.Delete(parts, drop, drop+1)
	}
	return nil
}

// isRejection reports that GitHub found the repository, but would not answer some field of the query.
func isRejection(err error) bool {
	kind := failure.KindOf(err)
	return failure.Status(err) == http.StatusOK && (kind == failure.Refusal || kind == failure.Other)
}

func (f *fileReader) noteLost(what string) {
	if what != "" {
		f.found.FilesMissed = true
		f.found.AddGap(false, "GitHub did not give %s, so a rule may have gone unnoticed.", what)
	}
}

// objectIn names a path in the default branch's commit.
func (f *fileReader) objectIn(q *graphql.Query, path string) string {
	expression := f.tip + ":" + strings.TrimSuffix(path, "/")
	return fmt.Sprintf("object(expression:%s)", q.Text(expression))
}

const blobFields = `{...on Blob{text}}`

type blobNode struct{ Text string } // A binary file has no text.

func (f *fileReader) askFiles(files []snapshot.Entry) func(*graphql.Query) func() {
	var allowed []snapshot.Entry
	for _, file := range files {
		if size := f.sizes[file.ID]; size <= f.allowance.Next() {
			allowed = append(allowed, file)
			f.allowance.Used += size
		}
	}
	return func(q *graphql.Query) func() {
		blobs := map[string]**blobNode{}
		for _, file := range allowed {
			blobs[file.ID] = graphql.Select[*blobNode](q, f.objectIn(q, file.Path)+blobFields)
		}
		return func() {
			for id, blob := range blobs {
				if *blob != nil {
					f.contents[id] = (*blob).Text
				} else {
					f.noteLost(lostFiles)
				}
			}
		}
	}
}

func (f *fileReader) askFolders(folders []snapshot.Entry) func(*graphql.Query) func() {
	return func(q *graphql.Query) func() {
		trees := map[string]**folderNode{}
		for _, folder := range folders {
			field := f.objectIn(q, folder.Path) + folderFields(snapshot.DocsDepth)
			trees[folder.ID] = graphql.Select[*folderNode](q, field)
		}
		return func() {
			for id, tree := range trees {
				if *tree != nil {
					(*tree).keep(f.listing, id)
				} else {
					f.noteLost(lostFolders)
				}
			}
		}
	}
}

func (f *fileReader) askChangelogs(q *graphql.Query) func() {
	var keeps []func()
	for _, branch := range f.followed {
		for _, path := range snapshot.ChangelogPaths(f.top) {
			keeps = append(keeps, f.askChanges(q, branch, path))
		}
	}
	for _, path := range snapshot.ChangelogPaths(f.top) {
		for _, commit := range f.earlier {
			if strings.HasSuffix(path, "/") {
				keeps = append(keeps, f.askEarlierNames(q, commit, path))
			}
		}
	}
	return all(keeps)
}

func (f *fileReader) askEarlierNames(q *graphql.Query, commit, path string) func() {
	expression := q.Text(commit + ":" + strings.TrimSuffix(path, "/"))
	folder := graphql.Select[folderNode](q, fmt.Sprintf("object(expression:%s)", expression)+folderFields(1))
	return func() {
		for _, entry := range folder.Entries {
			f.found.NoteEarlierName(path, snapshot.NewEntry(entry.Name, entry.Oid, entry.Mode).Path)
		}
	}
}

// askChanges asks for the last hundred changes of a path, within a year.
func (f *fileReader) askChanges(q *graphql.Query, branch snapshot.Branch, path string) func() {
	since := branch.CommittedAt.Add(-snapshot.Year)
	field := fmt.Sprintf("%s{...on Commit{history(first:%d,path:%s,since:%s){%s nodes{oid committedDate}}}}",
		q.Object(branch.Tip), fullPage, q.Text(strings.TrimSuffix(path, "/")), q.Time(since), pageFields)
	answer := graphql.Select[struct {
		History *struct {
			PageInfo pageInfo
			Nodes    []*datedCommit
		}
	}](q, field)
	return func() {
		if answer.History == nil || slices.Contains(answer.History.Nodes, nil) {
			return
		}
		var commits []string
		for _, commit := range answer.History.Nodes {
			if commits = append(commits, commit.Oid); answer.History.PageInfo.HasNextPage {
				since = commit.CommittedDate
			}
		}
		f.found.NoteChanges(path, branch.Name, commits, since)
	}
}

func all(keeps []func()) func() {
	return func() {
		for _, keep := range keeps {
			keep()
		}
	}
}
