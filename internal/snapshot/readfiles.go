package snapshot

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Tree gives a reader's access to the default branch's folders and files.
type Tree interface {
	Folders
	// Load comes before a use of some files, and of some folders down to DocsDepth levels. It lets the API reader
	// get them all in one request. It takes the files in order, and passes over those beyond its Allowance.
	Load(files, folders []Entry) error
	// Content gives a loaded file's bytes. It is empty if they are unknown.
	Content(id string) string
}

// Allowance counts the bytes of files that a Tree has loaded.
type Allowance struct{ Used int }

// Next is the size of the largest file that may still be loaded.
func (a Allowance) Next() int { return min(MaxFileSize, maxTotalSize-a.Used) }

// ReadFiles reads the files that may state a rule, the most telling first. top comes from ListTop.
//
// It calls Load twice, so that the API reader needs two requests: first for the files near the root and the
// documentation folders, then for the guides found in those folders and for what the first files point to.
func ReadFiles(tree Tree, top []Entry) ([]File, error) {
	r := &fileReader{tree: tree, listed: map[string]Entry{}, loaded: map[string]bool{}}
	r.note(top)
	var chosen []Entry
	for _, group := range topFiles {
		chosen = r.addNew(chosen, top, group.limit, group.rank)
	}
	docs := bestRanked(top, maxDocsFolders, rankDocsFolder)
	if err := r.load(chosen, docs); err != nil {
		return nil, err
	}

	var nested []Entry
	if len(docs) > 0 {
		nested = walk(tree, slices.Clone(docs), func(folder string) bool {
			return !isSkipped(folder) && slices.ContainsFunc(docs, func(start Entry) bool {
				return strings.HasPrefix(folder, start.Path) && depth(folder)-depth(start.Path) < DocsDepth
			})
		})
	}
	r.note(nested)
	first := len(chosen)
	chosen = r.addMentioned(r.addNew(chosen, nested, maxNestedGuides, rankGuide), r.files(chosen))
	later := slices.Clone(chosen[first:])
	for _, entry := range chosen[:first] {
		if target, ok := r.linkTarget(entry); ok && !r.loaded[target.Path] {
			later = append(later, target)
		}
	}
	if err := r.load(later, nil); err != nil {
		return nil, err
	}
	return r.files(chosen), nil
}

// rankDocsFolder picks the documentation folders whose entries are not in Paths.
func rankDocsFolder(entry Entry) int {
	switch {
	case !entry.isFolder() || ListsFolder(entry.Path) || !inDocs(entry.Path) || isSkipped(entry.Path),
		strings.HasPrefix(entry.Path, ".github/"):
		return 0
	case containsAny(nameOf(entry.Path).base,
		"contribut", "dev", "community", "releas", "maintain", "project", "internal"):
		return 1
	}
	return 2
}

type fileReader struct {
	tree   Tree
	listed map[string]Entry // by path
	loaded map[string]bool  // by path
}

func (r *fileReader) note(entries []Entry) {
	for _, entry := range entries {
		if entry.hasText() {
			r.listed[entry.Path] = entry
		}
	}
}

func (r *fileReader) load(files, folders []Entry) error {
	for _, file := range files {
		r.loaded[file.Path] = true
	}
	return r.tree.Load(files, folders)
}

func (r *fileReader) addNew(chosen, from []Entry, limit int, rank ranking) []Entry {
	added := choose(from, limit+len(chosen), rank)
	added = slices.DeleteFunc(added, func(entry Entry) bool { return slices.Contains(chosen, entry) })
	return append(chosen, added[:min(len(added), limit)]...)
}

func (r *fileReader) addMentioned(chosen []Entry, guides []File) []Entry {
	limit := len(chosen) + maxLinkedPages
	for _, guide := range guides {
		for _, page := range mentionedPages(guide) {
			if entry, ok := r.listed[page]; ok && len(chosen) < limit && !slices.Contains(chosen, entry) {
				chosen = append(chosen, entry)
			}
		}
	}
	return chosen
}

// linkTarget finds the listed file that a symbolic link points to. A link to anywhere else leads nowhere.
func (r *fileReader) linkTarget(entry Entry) (Entry, bool) {
	if !entry.isLink() || !r.loaded[entry.Path] {
		return Entry{}, false
	}
	to := r.tree.Content(entry.ID)
	target, ok := r.listed[path.Join(path.Dir(entry.Path), to)]
	return target, ok && !path.IsAbs(to) && !target.isLink()
}

// files gives the texts of the entries. A link to a file that is among them is left out, so that no text counts twice.
func (r *fileReader) files(entries []Entry) []File {
	var files []File
	for _, entry := range entries {
		source := entry
		if target, ok := r.linkTarget(entry); ok && !slices.Contains(entries, target) {
			source = target
		}
		if source.isLink() || !r.loaded[source.Path] {
			continue
		}
		if text := cleanText(r.tree.Content(source.ID)); text != "" {
			files = append(files, File{Path: entry.Path, Text: text})
		}
	}
	return files
}

// cleanText gives valid UTF-8 with plain line ends. It is empty for a binary file.
func cleanText(content string) string {
	// The decoder reads UTF-16 by its byte order mark. It replaces what is invalid, and never fails.
	decoder := transform.Chain(unicode.BOMOverride(transform.Nop), unicode.UTF8.NewDecoder())
	text, _, _ := transform.String(decoder, content)
	if strings.ContainsRune(text, 0) {
		return ""
	}
	return strings.ReplaceAll(text, "\r\n", "\n")
}
