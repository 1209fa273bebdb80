package snapshot

import (
	"path"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// strictTree gives only what was loaded, as the API reader does. An entry's id is its path.
type strictTree struct {
	folders  map[string][]Entry
	contents map[string]string
	loaded   map[string]bool
	loads    int
}

func (s *strictTree) add(file string, mode int) {
	folder, name := path.Split(strings.TrimSuffix(file, "/"))
	if entry := NewEntry(name, file, mode); !slices.Contains(s.folders[folder], entry) {
		s.folders[folder] = append(s.folders[folder], entry)
	}
	if folder != "" {
		s.add(folder, modeFolder)
	}
}

func (s *strictTree) List(id string) []Entry { return s.folders[id] }

func (s *strictTree) Load(files, _ []Entry) error {
	s.loads++
	for _, file := range files {
		s.loaded[file.ID] = true
	}
	return nil
}

func (s *strictTree) Content(id string) string {
	if !s.loaded[id] {
		panic(id + " was not loaded")
	}
	return s.contents[id]
}

func TestAnyTreeGivesCleanFilesInTwoLoadsWhateverItsOrder(t *testing.T) {
	folder := rapid.SampledFrom([]string{"", "docs/", ".github/", "contributing/", "a/"})
	name := rapid.SampledFrom([]string{"CONTRIBUTING.md", "readme.RST", "AGENTS.md", "release.adoc", "a.md"})
	file := rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(folder, 0, 3).Draw(t, "folders"), "") + name.Draw(t, "name")
	})
	piece := rapid.OneOf(file, rapid.SampledFrom([]string{"../", "/", " ", "\r\n", "\x00", "\xff", "/blob/"}))
	rapid.Check(t, func(t *rapid.T) {
		tree := &strictTree{folders: map[string][]Entry{}, contents: map[string]string{}}
		for _, path := range rapid.SliceOfDistinct(file, rapid.ID).Draw(t, "files") {
			tree.add(path, rapid.SampledFrom([]int{modeFile, modeLink}).Draw(t, "mode"))
			tree.contents[path] = strings.Join(rapid.SliceOfN(piece, 0, 4).Draw(t, "content"), "")
		}
		read := func() []File {
			tree.loaded, tree.loads = map[string]bool{}, 0
			files, err := ReadFiles(tree, new(Snapshot).ListTop(tree, ""))
			require.NoError(t, err)
			require.Equal(t, 2, tree.loads)
			return files
		}
		files, seen := read(), map[string]bool{}
		for _, file := range files {
			require.True(t, utf8.ValidString(file.Text) && !containsAny(file.Text, "\x00", "\r\n"), "%q", file.Text)
			require.False(t, seen[file.Path], file.Path)
			seen[file.Path] = true
		}
		for _, entries := range tree.folders {
			slices.Reverse(entries)
		}
		require.Equal(t, files, read())
	})
}

func TestFilesReadTheSameHoweverTheyWereSaved(t *testing.T) {
	for _, saved := range []string{
		"dev\n", "\ufeffdev\r\n", "\xff\xfed\x00e\x00v\x00\r\x00\n\x00", "\xfe\xff\x00d\x00e\x00v\x00\n",
	} {
		require.Equal(t, "dev\n", cleanText(saved))
	}
	require.Equal(t, "# caf\ufffd\ndev", cleanText("# caf\xe9\ndev"))
	require.Empty(t, cleanText("\x89PNG\x00"))
}
