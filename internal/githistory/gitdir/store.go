package gitdir

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/branchwise/branchwise/internal/snapshot"
)

// maxTreeOrCommit is far more bytes than any real folder listing or commit has.
const maxTreeOrCommit = 64 << 20

// plainFileMode is the mode of a file that is no link or submodule, without its permission bits.
const plainFileMode = 0o100000

// Store reads objects by their ids through one `git cat-file --batch`, which starts at the first read.
// It serves one goroutine at a time. Close it when done.
type Store struct {
	dir      *Dir
	requests io.Writer
	answers  *bufio.Reader
	timeout  *time.Timer
	stop     func() // nil while no git runs
}

// Store makes a reader of the repository's objects.
func (d *Dir) Store() *Store { return &Store{dir: d} }

// Close ends the git process. A later read starts another.
func (s *Store) Close() {
	if s.stop != nil {
		s.stop()
		s.stop = nil
	}
}

func (s *Store) start() error {
	git, scratch, err := s.dir.withoutPromises()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.Background())
	command := git.command(ctx, "cat-file", "--batch")
	s.timeout = time.AfterFunc(gitTimeout, cancel)
	s.stop = func() {
		s.timeout.Stop()
		cancel()
		_ = command.Wait()
		_ = os.RemoveAll(scratch)
	}
	requests, inErr := command.StdinPipe()
	answers, outErr := command.StdoutPipe()
	s.requests, s.answers = requests, bufio.NewReader(answers)
	return cmp.Or(inErr, outErr, command.Start())
}

// withoutPromises shows a partial clone's objects to git through an empty repository, in the folder scratch.
// In the clone itself, git answers a request for an absent object by unpacking all the others, and then exits.
func (d *Dir) withoutPromises() (git program, scratch string, err error) {
	if !d.IsPartial() {
		return d.git, "", nil
	}
	if scratch, err = os.MkdirTemp("", "branchwise-"); err != nil {
		return git, "", err
	}
	config := "[core]\nrepositoryFormatVersion=1\n[extensions]\nobjectFormat=" +
		cmp.Or(d.Config.Get("extensions.objectFormat"), "sha1")
	git = d.git.with("GIT_DIR", scratch).with("GIT_COMMON_DIR", scratch).with("GIT_OBJECT_DIRECTORY", d.objects)
	return git, scratch, errors.Join(os.Mkdir(filepath.Join(scratch, "refs"), 0o700),
		os.WriteFile(filepath.Join(scratch, "HEAD"), []byte("ref: refs/heads/main"), 0o600),
		os.WriteFile(filepath.Join(scratch, "config"), []byte(config), 0o600))
}

// IsPartial reports whether the clone was made with a filter, and so may lack files and folders.
func (d *Dir) IsPartial() bool {
	return len(d.Config.names("remote", "promisor")) > 0 || len(d.Config.names("remote", "partialclonefilter")) > 0 ||
		d.Config.Get("extensions.partialClone") != ""
}

// read gives the object that name stands for, with its id. The error is ErrNotFetched if the clone lacks it.
func (s *Store) read(name string, limit int64) (id string, content []byte, err error) {
	defer func() {
		if err != nil && !errors.Is(err, ErrNotFetched) {
			s.Close() // the rest of the answer is never unpacked
		}
	}()
	if s.stop == nil {
		if err := s.start(); err != nil {
			return "", nil, err
		}
	}
	s.timeout.Reset(gitTimeout)
	_, _ = io.WriteString(s.requests, name+"\n") // if git has ended, the read below fails
	header, err := s.answers.ReadString('\n')
	if err != nil {
		return "", nil, fmt.Errorf("read Git object %s: %w", name, errDamaged)
	}
	field := strings.Fields(header) // id, type and size; or the name and "missing"
	if len(field) != 3 {
		return "", nil, ErrNotFetched
	}
	size, err := strconv.ParseInt(field[2], 10, 64)
	if err != nil || size > limit {
		return "", nil, ErrTooLarge
	}
	content = make([]byte, size+1)
	if _, err := io.ReadFull(s.answers, content); err != nil {
		return "", nil, fmt.Errorf("read Git object %s: %w", name, errDamaged)
	}
	return field[0], content[:size], nil
}

// Blob reads a file's content. One of more than limit bytes gives ErrTooLarge.
func (s *Store) Blob(id string, limit int64) ([]byte, error) {
	_, content, err := s.read(id, limit)
	return content, err
}

// Tree lists a folder. The name of a folder in it ends in a slash.
func (s *Store) Tree(id string) ([]snapshot.Entry, error) {
	id, content, err := s.read(id, maxTreeOrCommit)
	var entries []snapshot.Entry
	for idSize := len(id) / 2; len(content) > 0; {
		modeAndName, rest, _ := bytes.Cut(content, []byte{0})
		octal, name, _ := strings.Cut(string(modeAndName), " ")
		mode, err := strconv.ParseInt(octal, 8, 32)
		if err != nil || len(rest) < idSize {
			return nil, fmt.Errorf("read Git object %s: %w", id, errDamaged)
		}
		entries = append(entries, snapshot.NewEntry(name, hex.EncodeToString(rest[:idSize]), int(mode)))
		content = rest[idSize:]
	}
	return entries, err
}

// File reads a plain file of at most limit bytes from the commit with that id. The error wraps fs.ErrNotExist if
// the commit has none there, and is ErrNotFetched if the clone lacks the content or a folder above it.
func (s *Store) File(commit, path string, limit int64) ([]byte, error) {
	if commit == "" {
		return nil, fs.ErrNotExist
	}
	entry, err := s.Find(commit+"^{tree}", path)
	if err != nil {
		return nil, err
	}
	if entry.Mode&^0o777 != plainFileMode {
		return nil, fs.ErrNotExist
	}
	return s.Blob(entry.ID, limit)
}

// Find finds the entry at a path in a tree. The error is fs.ErrNotExist if there is none.
func (s *Store) Find(tree, path string) (snapshot.Entry, error) {
	found := snapshot.Entry{ID: tree}
	for name := range strings.SplitAfterSeq(path, "/") {
		entries, err := s.Tree(found.ID)
		i := slices.IndexFunc(entries, func(entry snapshot.Entry) bool { return entry.Path == name })
		if i < 0 {
			return snapshot.Entry{}, cmp.Or(err, fs.ErrNotExist)
		}
		found = entries[i]
	}
	return found, nil
}

// File reads one file as Store.File does. To read several, use one Store.
func (d *Dir) File(commit, path string, limit int64) ([]byte, error) {
	store := d.Store()
	defer store.Close()
	return store.File(commit, path, limit)
}
