package replay

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

const remote = "refs/remotes/origin/"

// dated is a commit or a tag, with the time of its making in seconds.
type dated struct {
	id string
	at int64
}

// scratch is a copy of a clone, whose refs can be set back to an earlier day. After an error it does nothing more.
type scratch struct {
	ctx    context.Context
	folder string
	refs   map[string]dated
	// chains has the first parents of each long-lived branch, newest first.
	chains  map[string][]dated
	written map[string]string
	err     error
}

func newScratch(ctx context.Context, source, folder string) *scratch {
	s := &scratch{ctx: ctx, folder: folder, refs: map[string]dated{}, chains: map[string][]dated{}}
	s.git("", "clone", "--quiet", "--shared", "--no-checkout", "--no-tags", "--template=", "--", source, ".")
	s.git("", "update-ref", "--no-deref", "HEAD", "HEAD")
	// The copy has the source's local branches for its remote ones. Only its record of the default branch is kept.
	s.written = map[string]string{}
	for ref := range strings.FieldsSeq(s.git("", "for-each-ref", "--format=%(refname)")) {
		s.written[ref] = "cloned"
	}
	delete(s.written, remote+"HEAD")
	listing := s.git("", "-C", source, "for-each-ref", "--format=%(refname) %(objectname) %(creatordate:unix)",
		remote, "refs/tags")
	for line := range strings.Lines(listing) {
		if ref, rest, _ := strings.Cut(line, " "); ref != remote+"HEAD" {
			s.refs[ref] = parseDated(rest)
		}
	}
	return s
}

func parseDated(line string) dated {
	id, seconds, _ := strings.Cut(strings.TrimSpace(line), " ")
	at, _ := strconv.ParseInt(seconds, 10, 64)
	return dated{id, at}
}

func (s *scratch) git(input string, args ...string) string {
	if s.err != nil {
		return ""
	}
	var said bytes.Buffer
	command := exec.CommandContext(s.ctx, "git", append([]string{"-c", "core.hooksPath=" + os.DevNull}, args...)...)
	command.Dir, command.Stdin, command.Stderr = s.folder, strings.NewReader(input), &said
	out, err := command.Output()
	if err != nil {
		s.err = fmt.Errorf("git %s: %w: %s", args[0], err, strings.TrimSpace(said.String()))
	}
	return string(out)
}

// follow makes a branch move back through its history. Any other is absent until the day of its last commit.
func (s *scratch) follow(branch string) {
	listing := s.git("", "rev-list", "--first-parent", "--max-count=5000", "--timestamp", remote+branch, "--")
	for line := range strings.Lines(listing) {
		at, id, _ := strings.Cut(strings.TrimSpace(line), " ")
		s.chains[branch] = append(s.chains[branch], parseDated(id+" "+at))
	}
}

// rewind sets the refs to what they were just before a moment.
// A pinned branch gets that commit, or none if it is empty.
func (s *scratch) rewind(moment int64, pinned map[string]string) {
	refs := map[string]string{}
	for ref, tip := range s.refs {
		if tip.at < moment {
			refs[ref] = tip.id
		}
	}
	for branch, chain := range s.chains {
		for _, commit := range chain {
			if commit.at < moment {
				refs[remote+branch] = commit.id
				break
			}
		}
	}
	for branch, id := range pinned {
		refs[remote+branch] = id
	}
	var updates strings.Builder
	for ref, id := range s.written {
		if id != "" && refs[ref] == "" {
			fmt.Fprintln(&updates, "delete", ref)
		}
	}
	for ref, id := range refs {
		if id != "" && s.written[ref] != id {
			fmt.Fprintln(&updates, "update", ref, id)
		}
	}
	s.git(updates.String(), "update-ref", "--stdin")
	s.written = refs
}
