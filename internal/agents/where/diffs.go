package where

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/branchwise/branchwise/internal/copies"
	"github.com/branchwise/branchwise/internal/snapshot"
)

// mostPaths keeps a command line short enough for every system.
const mostPaths = 100

// readDiffs adds to diffs what each commit changes from its first parent, in the given files or else in all.
// A partial clone gives the files without their lines. One that lacks folders too gives nothing.
func (f Finder) readDiffs(diffs map[string]copies.Diff, commits []snapshot.Commit, files ...string) error {
	var request strings.Builder
	asked := map[string]bool{}
	for _, c := range commits {
		if !asked[c.ID] && diffs[c.ID] == nil && len(c.Parents) > 0 {
			asked[c.ID] = true
			request.WriteString(c.ID + " " + c.Parents[0] + "\n")
		}
	}
	filter := f.dir.Config.Get("remote." + f.dir.Refs.Remote + ".partialCloneFilter")
	if request.Len() == 0 || strings.Contains(filter, "tree:") {
		return nil
	}
	args := []string{"-c", "core.bigFileThreshold=1m", "diff-tree", "--stdin", "-r", "--raw", "--no-renames"}
	if !f.dir.IsPartial() {
		args = append(args, "--unified=0", "--no-prefix", "--full-index", "--no-ext-diff", "--no-textconv")
	}
	if len(files) == 0 {
		args = append(args, "--always")
	}
	args = append(args, "--")
	for _, file := range files[:min(len(files), mostPaths)] {
		args = append(args, ":(top,literal)"+file)
	}
	listing, err := f.dir.GitWithInput(request.String(), args...)
	maps.Copy(diffs, parseDiffs(listing))
	return err
}

// between is the difference between the tips of a route, in the files that the diffs touch. It is nil if unknown.
func (f Finder) between(r route, diffs ...copies.Diff) (copies.Diff, error) {
	if f.dir.IsPartial() {
		return nil, nil
	}
	files, all := copies.Diff{}, copies.Diff{}
	for _, diff := range diffs {
		maps.Copy(files, diff)
	}
	tips := snapshot.Commit{ID: f.tip(r.from), Parents: []string{f.tip(r.to)}}
	for some := range slices.Chunk(slices.Sorted(maps.Keys(files)), mostPaths) {
		found := map[string]copies.Diff{}
		if err := f.readDiffs(found, []snapshot.Commit{tips}, some...); err != nil {
			return nil, err
		}
		maps.Copy(all, found[tips.ID])
	}
	return all, nil
}

// parseDiffs takes the output of diff-tree: for each commit its id, a line for each file, and then their patches.
func parseDiffs(listing string) map[string]copies.Diff {
	diffs := map[string]copies.Diff{}
	var diff copies.Diff
	var file, versions string
	inHunk := false
	for line := range strings.FieldsFuncSeq(listing, func(r rune) bool { return r == '\n' }) {
		switch word, rest, _ := strings.Cut(line, " "); {
		case inHunk && (line[0] == '+' || line[0] == '-'):
			// Brackets and blank lines are alike in all changes.
			if strings.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
				diff[file] = append(diff[file], strings.Join(strings.Fields(line), ""))
			}
		case line[0] == ':':
			_, name, _ := strings.Cut(line, "\t")
			diff[unquote(name)] = nil
		case word == "diff": // "--git NAME NAME"
			names := strings.TrimPrefix(rest, "--git ")
			file, inHunk = unquote(names[:len(names)/2]), false
		case word == "index":
			versions, _, _ = strings.Cut(rest, " ")
		case word == "Binary":
			_, after, _ := strings.Cut(versions, "..")
			diff[file] = append(diff[file], "+"+after)
		case strings.HasPrefix(line, "new file"):
			diff[file] = append(diff[file], copies.NewFile)
		case word == "@@":
			inHunk = true
		case rest == "" && len(word) >= 40:
			diff = copies.Diff{}
			diffs[word], inHunk = diff, false
		}
	}
	return diffs
}

func unquote(name string) string {
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return name
}
