package copies

import "path"

// Diff gives, for each file that a change touches, the lines that it adds ("+text") and removes ("-text").
// The lines have no white space in them. Files may have none, where the clone lacks their content.
type Diff map[string][]string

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

func (d Diff) sharesFile(other Diff) bool {
	names := map[string]bool{}
	for file := range other {
		names[path.Base(file)] = true
	}
	for file := range d {
		if names[path.Base(file)] {
			return true
		}
	}
	return false
}
