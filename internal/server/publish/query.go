package publish

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/github/graphql"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// commit is the tip of a branch.
type commit struct {
	Oid, Message      string
	Author, Committer person
	Tree              object

	folders map[string][]entry // those that have been read, by path
}

type person struct{ Name, Email string }

// object is a folder or a file.
type object struct {
	Oid     string
	Entries []entry
	Text    *string
}

type entry struct {
	Name, Oid string
	Mode      filemode.FileMode
}

// node is the answer to any field of a query.
type node struct {
	object
	Name   string
	Target *commit
}

const (
	entryFields = `entries{name oid mode}`
	tipField    = `ref(qualifiedName:%s){target{...on Commit{oid message author{name email} committer{name} ` +
		`tree{oid ` + entryFields + `}}}}`
	existsField = `ref(qualifiedName:%s){name}`
	pathField   = `object(expression:%s){oid ...on Blob{text} ...on Tree{` + entryFields + `}}`
)

// A field is one thing to ask of the repository. Its argument travels as a variable, so it stays text.
type field struct{ shape, argument string }

// readTips reads each branch that exists with the files that concern us, all in one call.
// It takes a second one only if any of the unlikely branches exists.
func (p *Publisher) readTips(ctx context.Context, likely, unlikely []string) (map[string]*commit, error) {
	likely = slices.Compact(slices.Sorted(slices.Values(likely)))
	var fields []field
	for _, name := range likely {
		fields = append(fields, field{tipField, "refs/heads/" + name})
		for _, path := range usualPaths {
			fields = append(fields, field{pathField, "refs/heads/" + name + ":" + path})
		}
	}
	for _, name := range unlikely {
		fields = append(fields, field{existsField, "refs/heads/" + name})
	}
	answers, err := p.query(ctx, fields)
	if err != nil {
		return nil, err
	}
	tips := map[string]*commit{}
	for _, name := range likely {
		if ref := answers[field{tipField, "refs/heads/" + name}]; ref.Target != nil {
			tips[name] = ref.Target
			tips[name].folders = map[string][]entry{"": ref.Target.Tree.Entries}
			for _, path := range usualPaths {
				p.keep(tips[name], path, answers[field{pathField, "refs/heads/" + name + ":" + path}])
			}
		}
	}
	unread := slices.DeleteFunc(slices.Clone(unlikely), func(name string) bool {
		return tips[name] != nil || answers[field{existsField, "refs/heads/" + name}].Name == ""
	})
	if len(unread) == 0 {
		return tips, nil
	}
	more, err := p.readTips(ctx, unread, nil)
	maps.Copy(tips, more)
	return tips, err
}

// usualPaths are read along with a branch's tip. Any other file or folder costs a call of its own.
var usualPaths = []string{
	".github", vcsconfig.Path, guidance.AgentsFile, "AGENTS.override.md",
	"CLAUDE.md", ".claude", ".claude/CLAUDE.md", "GEMINI.md",
	".github/copilot-instructions.md", ".cursorrules", ".windsurfrules",
}

// readPath reads one more file or folder of a commit.
func (p *Publisher) readPath(ctx context.Context, c *commit, path string) error {
	asked := field{pathField, c.Oid + ":" + path}
	answers, err := p.query(ctx, []field{asked})
	p.keep(c, path, answers[asked])
	return err
}

// keep files a text under its own hash. One that was cut short, re-encoded or read from a
// newer commit then matches no entry, and is fetched again as bytes.
func (p *Publisher) keep(c *commit, path string, found *node) {
	switch {
	case found.Text != nil:
		p.blobs[blobID([]byte(*found.Text))] = []byte(*found.Text)
	case found.Entries != nil:
		c.folders[path] = found.Entries
	}
}

func blobID(content []byte) string {
	return plumbing.ComputeHash(plumbing.BlobObject, content).String()
}

func (p *Publisher) query(ctx context.Context, fields []field) (map[field]*node, error) {
	q := &graphql.Query{}
	answers := map[field]*node{}
	for _, f := range fields {
		answers[f] = graphql.Select[node](q, fmt.Sprintf(f.shape, q.Text(f.argument)))
	}
	return answers, p.in.GraphQL.RunWhole(ctx, q)
}
