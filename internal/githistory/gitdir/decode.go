package gitdir

import (
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/branchwise/branchwise/internal/snapshot"
)

// ErrNotACommit is returned for a tag of a file or a tree.
var ErrNotACommit = errors.New("not a commit")

// Commit is a commit and the id of its tree.
type Commit struct {
	snapshot.Commit
	Tree string
}

// Entry is a file or folder in a tree.
type Entry struct {
	Name, ID string
	Kind     plumbing.ObjectType // a submodule is a commit
}

// Commit reads the commit with that id, or the one that an annotated tag points to.
func (d *Dir) Commit(id string) (*Commit, error) {
	const maxNestedTags = 10
	for range maxNestedTags {
		kind, data, err := d.Object(id)
		if err != nil {
			return nil, err
		}
		if kind == plumbing.CommitObject {
			return decodeCommit(id, string(data)), nil
		}
		if kind != plumbing.TagObject {
			break
		}
		id, _, _ = strings.Cut(strings.TrimPrefix(string(data), "object "), "\n")
	}
	return nil, fmt.Errorf("%s: %w", id, ErrNotACommit)
}

func decodeCommit(id, text string) *Commit {
	header, message, _ := strings.Cut(text, "\n\n")
	c := &Commit{Commit: snapshot.Commit{ID: id, Message: strings.TrimRight(message, "\n")}}
	for line := range strings.SplitSeq(header, "\n") {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "tree":
			c.Tree = value
		case "parent":
			c.Parents = append(c.Parents, value)
		case "author":
			c.Author, c.AuthoredAt = decodeSignature(value)
		case "committer":
			c.Committer, c.CommittedAt = decodeSignature(value)
			return c
		}
	}
	return c
}

// decodeSignature reads "Name <address> seconds zone".
func decodeSignature(text string) (snapshot.Person, time.Time) {
	name, rest, _ := strings.Cut(text, "<")
	email, rest, _ := strings.Cut(rest, ">")
	stamp, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
	seconds, _ := strconv.ParseInt(stamp, 10, 64)
	return snapshot.Person{Name: strings.TrimSpace(name), Email: email}, time.Unix(seconds, 0).UTC()
}

// Tree lists a tree.
func (d *Dir) Tree(id string) ([]Entry, error) {
	_, data, err := d.Object(id)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for text, size := string(data), d.objects.hashSize; text != ""; {
		header, rest, _ := strings.Cut(text, "\x00")
		if len(rest) < size {
			return nil, fmt.Errorf("read Git object %s: %w", id, errDamaged)
		}
		mode, name, _ := strings.Cut(header, " ")
		entry := Entry{Name: name, ID: hex.EncodeToString([]byte(rest[:size])), Kind: plumbing.BlobObject}
		switch mode {
		case "40000", "040000":
			entry.Kind = plumbing.TreeObject
		case "160000":
			entry.Kind = plumbing.CommitObject
		}
		entries, text = append(entries, entry), rest[size:]
	}
	return entries, nil
}
