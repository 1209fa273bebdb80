package gitdir

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/branchwise/branchwise/internal/snapshot"
)

const (
	commitFormat = "--format=%x00%H%x00%T%x00%P%x00%an%x00%ae%x00%at%x00%cn%x00%ce%x00%ct%x00%B%x00"
	commitFields = 11 // with the line that rev-list puts before each commit
)

// Commits runs `git rev-list` with the given revisions and options. Input, if any, holds more revisions, one a line.
// As everywhere in Git, a commit at the edge of a shallow clone has no parents.
func (d *Dir) Commits(input string, args ...string) ([]Commit, error) {
	// With --missing, a partial clone does not look for an absent object among those it was promised, which is slow.
	options := []string{"rev-list", "--missing=allow-any", commitFormat}
	if input != "" {
		options = append(options, "--stdin")
		if i := slices.Index(args, "--ignore-missing"); i >= 0 { // it only covers the revisions after it
			options = slices.Insert(options, 1, args[i])
		}
	}
	if !slices.Contains(args, "--") { // a file may have a revision's name
		args = append(slices.Clip(args), "--")
	}
	listing, err := d.GitWithInput(input, slices.Concat(options, args)...)
	var commits []Commit
	for field := range slices.Chunk(strings.Split(listing, "\x00"), commitFields) {
		if len(field) == commitFields {
			commits = append(commits, Commit{Tree: field[2], Commit: snapshot.Commit{
				ID: field[1], Parents: strings.Fields(field[3]),
				Author: snapshot.Person{Name: field[4], Email: field[5]}, AuthoredAt: unixTime(field[6]),
				Committer: snapshot.Person{Name: field[7], Email: field[8]}, CommittedAt: unixTime(field[9]),
				Message: strings.TrimRight(field[10], "\n"),
			}})
		}
	}
	return commits, err
}

func unixTime(seconds string) time.Time {
	n, _ := strconv.ParseInt(seconds, 10, 64)
	return time.Unix(n, 0).UTC()
}
