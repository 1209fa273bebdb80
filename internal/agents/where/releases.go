package where

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/copies"
	"github.com/branchwise/branchwise/internal/gitnames"
)

// versionTags gives the tags that have a number in their names, by their commits.
func (f Finder) versionTags() map[string][]string {
	listing, _ := f.dir.Git("show-ref", "--tags", "--dereference")
	tags := map[string][]string{}
	for line := range strings.Lines(listing) {
		id, name, _ := strings.Cut(strings.TrimSuffix(strings.TrimSpace(line), "^{}"), " refs/tags/")
		if len(gitnames.VersionIn(name)) > 0 {
			tags[id] = append(tags[id], name)
		}
	}
	return tags
}

// firstRelease is the oldest tag in a history that has a commit. A pre-release counts until a release follows it.
func firstRelease(history copies.Graph, commit string, tags map[string][]string) (first string) {
	children := map[string][]string{}
	for _, c := range history {
		for _, parent := range c.Parents {
			children[parent] = append(children[parent], c.ID)
		}
	}
	after := copies.Graph{}
	for queue := []string{commit}; len(queue) > 0; queue = queue[1:] {
		if id := queue[0]; history.Has(id) && !after.Has(id) {
			after[id], queue = history[id], append(queue, children[id]...)
		}
	}
	isFinal := regexp.MustCompile(`^(\D*|.*[-/@]v?)\d+([._]\d+)+$`).MatchString
	for _, c := range slices.Backward(after.Without(nil)) {
		for _, tag := range slices.Backward(tags[c.ID]) {
			if first = cmp.Or(first, tag); isFinal(tag) {
				return tag
			}
		}
	}
	return first
}
