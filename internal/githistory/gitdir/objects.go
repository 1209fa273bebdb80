package gitdir

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/branchwise/branchwise/internal/snapshot"
)

// maxTreeOrCommit is far more bytes than any real folder listing or commit has.
const maxTreeOrCommit = 64 << 20

var (
	// ErrNotACommit is returned for a tag of a file or a tree.
	ErrNotACommit = errors.New("not a commit")
	// ErrNotFetched is returned for an object that the clone lacks. It wraps fs.ErrNotExist.
	ErrNotFetched = fmt.Errorf("the clone has not fetched it: %w", fs.ErrNotExist)
	// ErrTooLarge means that an object is over the size that its reader allows.
	ErrTooLarge = errors.New("it is too large")
)

func damaged(id string) error {
	return fmt.Errorf("the Git object %s is damaged; run `git fsck`", id)
}

// Source gives the type and content of an object of at most limit bytes. It is safe for concurrent use.
type Source interface {
	Object(id string, limit int64) (kind string, content []byte, err error)
}

// Objects are a repository's commits, trees and files, by their ids.
type Objects struct{ Source }

// Commit is a commit and the id of its tree.
type Commit struct {
	snapshot.Commit
	Tree string
}

// Entry is a file or folder in a tree.
type Entry struct {
	Name, ID string
	Kind     plumbing.ObjectType // a submodule is a commit
	Mode     filemode.FileMode
}

// Commit reads the commit with that id, or the one that an annotated tag points to.
func (o *Objects) Commit(id string) (*Commit, error) {
	const maxNestedTags = 10
	kind, content, err := o.Object(id, maxTreeOrCommit)
	for nested := 0; kind == "tag" && nested < maxNestedTags; nested++ {
		id, _, _ = strings.Cut(strings.TrimPrefix(string(content), "object "), "\n")
		kind, content, err = o.Object(id, maxTreeOrCommit)
	}
	if kind != "commit" {
		return nil, cmp.Or(err, ErrNotACommit)
	}
	return parseCommit(id, string(content)), nil
}

func parseCommit(id, content string) *Commit {
	header, message, _ := strings.Cut(content, "\n\n")
	c := &Commit{Commit: snapshot.Commit{ID: id, Message: strings.TrimRight(message, "\n")}}
	for line := range strings.SplitSeq(header, "\n") {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "tree":
			c.Tree = value
		case "parent":
			c.Parents = append(c.Parents, value)
		case "author":
			c.Author, c.AuthoredAt = parseSignature(value)
		case "committer":
			c.Committer, c.CommittedAt = parseSignature(value)
		}
	}
	return c
}

// parseSignature reads "Name <email> seconds zone".
func parseSignature(signature string) (snapshot.Person, time.Time) {
	name, rest, _ := strings.Cut(signature, "<")
	email, date, _ := strings.Cut(rest, "> ")
	seconds, _, _ := strings.Cut(date, " ")
	return snapshot.Person{Name: strings.TrimSpace(name), Email: email}, unixTime(seconds)
}

// Tree lists a tree.
func (o *Objects) Tree(id string) ([]Entry, error) {
	const usualModeAndName = 16
	_, content, err := o.Object(id, maxTreeOrCommit)
	idSize := len(id) / 2
	entries := make([]Entry, 0, len(content)/(idSize+usualModeAndName))
	for text := string(content); text != ""; {
		modeAndName, rest, _ := strings.Cut(text, "\x00")
		octal, name, _ := strings.Cut(modeAndName, " ")
		mode, err := strconv.ParseUint(octal, 8, 32)
		if err != nil || len(rest) < idSize {
			return nil, damaged(id)
		}
		entry := Entry{name, hex.EncodeToString([]byte(rest[:idSize])), plumbing.BlobObject, filemode.FileMode(mode)}
		switch entry.Mode {
		case filemode.Dir:
			entry.Kind = plumbing.TreeObject
		case filemode.Submodule:
			entry.Kind = plumbing.CommitObject
		}
		entries, text = append(entries, entry), rest[idSize:]
	}
	return entries, err
}

// Find finds the entry at a path in a tree. The error is fs.ErrNotExist if there is none, or else that of list.
func Find(list func(tree string) ([]Entry, error), tree, path string) (Entry, error) {
	entry := Entry{ID: tree, Kind: plumbing.TreeObject, Mode: filemode.Dir}
	for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' }) {
		if entry.Kind != plumbing.TreeObject {
			return Entry{}, fs.ErrNotExist
		}
		entries, err := list(entry.ID)
		i := slices.IndexFunc(entries, func(e Entry) bool { return e.Name == name })
		if i < 0 {
			return Entry{}, cmp.Or(err, fs.ErrNotExist)
		}
		entry = entries[i]
	}
	return entry, nil
}

// File reads a plain file of at most limit bytes from a commit. The error wraps fs.ErrNotExist if the commit
// has none there, and is ErrNotFetched if the clone lacks the content or a folder above it.
func (o *Objects) File(commit, path string, limit int64) ([]byte, error) {
	c, err := o.Commit(commit)
	if errors.Is(err, ErrNotFetched) {
		return nil, fs.ErrNotExist
	} else if err != nil {
		return nil, err
	}
	entry, err := Find(o.Tree, c.Tree, path)
	if entry.Kind != plumbing.BlobObject || entry.Mode == filemode.Symlink {
		return nil, cmp.Or(err, fs.ErrNotExist)
	}
	return o.Blob(entry.ID, limit)
}

// Blob reads a file's content. One of more than limit bytes gives ErrTooLarge, and is not unpacked.
func (o *Objects) Blob(id string, limit int64) ([]byte, error) {
	_, content, err := o.Object(id, limit)
	return content, err
}
