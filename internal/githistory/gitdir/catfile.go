package gitdir

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"
)

// idleTime is how long a catFile's git waits for another request. So its users need not close it.
const idleTime = time.Second

// catFile is a Source that asks one `git cat-file --batch`, which it starts whenever none is running.
type catFile struct {
	dir *Dir

	mu       sync.Mutex
	requests io.Writer
	answers  *bufio.Reader
	timer    *time.Timer // ends git
	end      func()      // nil before the first request
}

// Store gives the repository's objects through a git process of their own, for reading side by side.
func (d *Dir) Store() *Objects { return &Objects{&catFile{dir: d}} }

// IsPartial reports whether the clone was made with a filter, and so may lack files and folders.
func (d *Dir) IsPartial() bool {
	return len(d.Config.names("remote", "promisor")) > 0 || len(d.Config.names("remote", "partialclonefilter")) > 0 ||
		d.Config.Get("extensions.partialClone") != ""
}

func (c *catFile) Object(id string, limit int64) (kind string, content []byte, err error) {
	if !isID(id) {
		return "", nil, ErrNotFetched // git would take it for a revision, or for several
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.end == nil || !c.timer.Stop() {
		git, scratch, err := c.dir.withoutPromises()
		defer os.RemoveAll(scratch) // git has read it by the time that it answers
		if err == nil {
			err = c.start(git)
		}
		if err != nil {
			return "", nil, err
		}
	}
	c.timer.Reset(gitTimeout)
	_, _ = io.WriteString(c.requests, id+"\n") // if git has ended, there is no answer to read
	if _, kind, content, err = readAnswer(c.answers, id, limit); err == nil || errors.Is(err, ErrNotFetched) {
		c.timer.Reset(idleTime)
	} else {
		c.end() // so the rest of the answer is never unpacked
	}
	return kind, content, err
}

// readAnswer reads what cat-file says to one request.
func readAnswer(answers *bufio.Reader, asked string, limit int64) (id, kind string, content []byte, err error) {
	header, err := answers.ReadString('\n')
	fields := strings.Fields(header)
	if header == asked+" missing\n" {
		return "", "", nil, ErrNotFetched
	} else if err != nil || len(fields) != 3 {
		return "", "", nil, damaged(asked)
	}
	size, err := strconv.ParseInt(fields[2], 10, 64)
	if size > limit {
		return "", "", nil, ErrTooLarge
	}
	content = make([]byte, size+1) // a line end follows
	if _, readErr := io.ReadFull(answers, content); err != nil || readErr != nil {
		return "", "", nil, damaged(asked)
	}
	return fields[0], fields[1], content[:size], nil
}

// Peel reads in one request the commits that some tags point to. It leaves out those that it cannot read.
func (d *Dir) Peel(ids []string) map[string]*Commit {
	const peeled = "^{commit}"
	git, scratch, err := d.withoutPromises()
	defer os.RemoveAll(scratch)
	if err != nil || len(ids) == 0 {
		return nil
	}
	listing, _ := git.run(strings.Join(ids, peeled+"\n")+peeled, "cat-file", "--batch", "--buffer")
	commits, answers := map[string]*Commit{}, bufio.NewReader(strings.NewReader(listing))
	for _, tag := range ids {
		if id, _, content, err := readAnswer(answers, tag+peeled, maxTreeOrCommit); err == nil {
			commits[tag] = parseCommit(id, string(content))
		} else if !errors.Is(err, ErrNotFetched) {
			break
		}
	}
	return commits
}

func (c *catFile) start(git program) error {
	ctx, cancel := context.WithCancel(context.Background())
	command := git.command(ctx, "cat-file", "--batch")
	requests, inErr := command.StdinPipe()
	answers, outErr := command.StdoutPipe()
	if err := cmp.Or(inErr, outErr, command.Start()); err != nil {
		cancel()
		return err
	}
	timer := time.AfterFunc(gitTimeout, cancel)
	context.AfterFunc(ctx, func() { _ = command.Wait() })
	c.requests, c.answers, c.timer, c.end = requests, bufio.NewReader(answers), timer, func() { timer.Stop(); cancel() }
	return nil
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
	git = d.git.with("GIT_DIR", scratch).with("GIT_COMMON_DIR", scratch).with("GIT_OBJECT_DIRECTORY", d.objectsFolder)
	return git, scratch, errors.Join(os.Mkdir(filepath.Join(scratch, "refs"), 0o700),
		os.WriteFile(filepath.Join(scratch, "HEAD"), []byte("ref: refs/heads/main"), 0o600),
		os.WriteFile(filepath.Join(scratch, "config"), []byte(config), 0o600))
}
