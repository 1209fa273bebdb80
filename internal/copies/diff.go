package copies

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/branchwise/branchwise/internal/gitnames"
)

// Diff gives, for each file that a change touches, the lines that it adds ("+text") and removes ("-text").
// The lines have no white space in them. Files may have none, where the clone lacks their content.
type Diff map[string][]string

// NewFile is among the lines of a file that the change creates.
const NewFile = "+"

// shareIn is the share of the lines that another diff has too, in whichever file: a branch may have moved it.
func (d Diff) shareIn(other Diff) float64 {
	has := map[string]bool{}
	for _, lines := range other {
		for _, line := range lines {
			has[line] = true
		}
	}
	found, all := 0, 0
	for _, lines := range d {
		for _, line := range lines {
			if all++; has[line] {
				found++
			}
		}
	}
	return float64(found) / float64(max(all, 1))
}

// sharesFile passes over the changelog, which most changes touch.
func (d Diff) sharesFile(other Diff) bool {
	names := map[string]bool{}
	for file := range other {
		names[path.Base(file)] = true
	}
	for file := range d {
		if names[path.Base(file)] && (len(d) == 1 || !gitnames.IsChangelog(file)) {
			return true
		}
	}
	return false
}

var version = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+\.\d[\w.+-]*`) })

// WithoutUpkeep leaves out changelogs, lock files, and the files in which only versions change.
func (d Diff) WithoutUpkeep() Diff {
	d = maps.Clone(d)
	maps.DeleteFunc(d, func(file string, lines []string) bool {
		balance := map[string]int{}
		for _, line := range lines {
			balance[version().ReplaceAllString(line[1:], "")] += map[byte]int{'+': 1, '-': -1}[line[0]]
		}
		maps.DeleteFunc(balance, func(_ string, count int) bool { return count == 0 })
		if len(lines) == 0 || strings.Contains(file, "lock") || path.Ext(file) == ".sum" {
			return gitnames.IsReleaseFile(file)
		}
		return len(balance) == 0 || gitnames.IsChangelog(file)
	})
	return d
}

// StillApplies reports whether a change is still part of the difference between the tips of the branch that lacks it
// and the branch that has it. It is not if it was undone, if the other branch got its lines in some other way, or if
// that branch no longer has the code that it changes. Where either diff is unknown, it is true.
func (d Diff) StillApplies(between Diff) bool {
	if d == nil || between == nil {
		return true
	}
	found, all := map[byte]int{}, map[byte]int{}
	for file, lines := range d {
		differs := map[string]bool{}
		for _, line := range between[file] {
			differs[line] = true
		}
		isGone := differs[NewFile] && !slices.Contains(lines, NewFile)
		for _, line := range lines {
			if all[line[0]]++; differs[line] && !isGone {
				found[line[0]]++
			}
		}
	}
	return len(all) > 0 && 2*found['+'] >= all['+'] && 2*found['-'] >= all['-']
}
