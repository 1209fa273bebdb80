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

const (
	entryFields = `entries{name oid mode}`
	tipFields   = `{target{...on Commit{oid message author{name email} committer{name} tree{oid ` + entryFields + `}}}}`
)

func selectPath(q *graphql.Query, revision, path string) *object {
	const field = `object(expression:%s){oid ...on Blob{text} ...on Tree{` + entryFields + `}}`
	return graphql.Select[object](q, fmt.Sprintf(field, q.Text(revision+":"+path)))
}

// readTips reads each branch that exists with the files that concern us, all in one call.
// It takes a second one only if any of the unlikely branches exists.
func (p *Publisher) readTips(ctx context.Context, likely, unlikely []string) (map[string]*commit, error) {
	type branch struct {
		tip   *struct{ Target *commit }
		paths map[string]*object
	}
	q, branches, names := &graphql.Query{}, map[string]branch{}, map[string]*struct{ Name string }{}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(likely))) {
		tip := graphql.Select[struct{ Target *commit }](q, q.Branch(name)+tipFields)
		branches[name] = branch{tip, map[string]*object{}}
		for _, path := range usualPaths {
			branches[name].paths[path] = selectPath(q, "refs/heads/"+name, path)
		}
	}
	for _, name := range unlikely {
		names[name] = graphql.Select[struct{ Name string }](q, q.Branch(name)+"{name}")
	}
	if err := p.in.GraphQL.RunWhole(ctx, q); err != nil {
		return nil, err
	}
	tips := map[string]*commit{}
	for name, found := range branches {
		if tip := found.tip.Target; tip != nil {
			tips[name], tip.folders = tip, map[string][]entry{"": tip.Tree.Entries}
			for path, object := range found.paths {
				p.keep(tip, path, object)
			}
		}
	}
	unread := slices.DeleteFunc(slices.Clone(unlikely), func(name string) bool {
		return tips[name] != nil || names[name].Name == ""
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
	q := &graphql.Query{}
	found := selectPath(q, c.Oid, path)
	err := p.in.GraphQL.RunWhole(ctx, q)
	p.keep(c, path, found)
	return err
}

// keep files a text under its own hash. One that was cut short, re-encoded or read from a
// newer commit then matches no entry, and is fetched again as bytes.
func (p *Publisher) keep(c *commit, path string, found *object) {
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
