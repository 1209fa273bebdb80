package where

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/copies"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/snapshot"
)

// mostParts is the most commits of a merged branch that are sought one by one.
const mostParts = 100

// resolve finds the change that a person means.
func (f Finder) resolve(name string) (change copies.Change, err error) {
	id, _ := f.dir.Git("rev-parse", "--quiet", "--verify", "--end-of-options", cmp.Or(f.tip(name), name)+"^{commit}")
	unknown := "this clone has no commit called " + phrase.ShortCode(name, longestText)
	if number := regexp.MustCompile(`(?:^#?|/pull/)(\d{1,6})/?$`).FindStringSubmatch(name); number != nil {
		id = f.landingOf(number[1])
		unknown = "no commit on a long-lived branch says that it landed #" + number[1] + ", so give the commit"
	}
	commit, err := f.dir.Commit(strings.TrimSpace(id))
	switch {
	case err != nil && f.clone.NoRemote:
		return change, errors.New(unknown)
	case err != nil:
		return change, f.askToFetch(unknown + "; it may also be still to fetch")
	case slices.Contains(f.dir.Shallow, commit.ID):
		return change, f.askToFetch(tooShallow)
	}
	if change.Commit = commit.Commit; len(commit.Parents) < 2 {
		return change, nil
	}
	parts, err := f.dir.Commits("", "--no-merges", commit.Parents[0]+".."+commit.ID)
	for _, part := range parts[:min(len(parts), mostParts)] {
		change.Parts = append(change.Parts, part.Commit)
	}
	return change, err
}

// landingOf finds the commit whose subject says that it landed a pull request. Copies often say so too, but later.
func (f Finder) landingOf(number string) string {
	pattern := `^Merge (pull request|PR) #` + number + `( |$)|\(#` + number + `\)\.?$`
	var tips strings.Builder
	for _, branch := range f.branches {
		tips.WriteString(f.tip(branch) + "\n")
	}
	found, _ := f.dir.Commits(tips.String(), "--extended-regexp", "--grep="+pattern, "--max-count=1")
	if len(found) > 0 {
		since := fmt.Sprint("--max-age=", found[0].CommittedAt.Add(-snapshot.Year).Unix())
		found, _ = f.dir.Commits(tips.String(), "--extended-regexp", "--grep="+pattern, since)
	}
	for _, c := range slices.Backward(found) {
		if regexp.MustCompile(pattern).MatchString(gitnames.Subject(c.Message)) {
			return c.ID
		}
	}
	return ""
}
