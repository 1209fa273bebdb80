// Package sample makes up repository histories for the demo, tests and benchmarks.
// It needs no git program.
package sample

import (
	"cmp"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/branchwise/branchwise/internal/sandbox/gitdata"
)

// Day is 24 hours.
const Day = 24 * time.Hour

// Builder makes a history step by step. Its clock moves a minute with each commit.
// Naming a branch or commit that does not exist is a mistake in the caller, and panics.
type Builder struct {
	defaultBranch string
	now           time.Time
	objects       objects
	commits       map[string]*commit
	branches      map[string]*commit
	tags          map[string]string
	staged        map[string]file
	pulls         []gitdata.Pull
}

type commit struct {
	id   string
	tree *tree
}

// New starts a history at the given time. Its first commit creates the default branch.
func New(defaultBranch string, start time.Time) *Builder {
	return &Builder{
		defaultBranch: defaultBranch, now: start.UTC().Truncate(time.Second),
		commits: map[string]*commit{}, branches: map[string]*commit{}, tags: map[string]string{},
		staged: map[string]file{}, objects: objects{},
	}
}

// Now is the builder's clock.
func (b *Builder) Now() time.Time { return b.now }

// At sets the clock.
func (b *Builder) At(t time.Time) { b.now = t.UTC().Truncate(time.Second) }

// Wait moves the clock on.
func (b *Builder) Wait(d time.Duration) { b.At(b.now.Add(d)) }

// File makes the next commit write a file.
func (b *Builder) File(path, content string) { b.staged[path] = file{content, filemode.Regular} }

// Link makes the next commit write a symbolic link.
func (b *Builder) Link(path, target string) { b.staged[path] = file{target, filemode.Symlink} }

// Commit pushes a commit straight to a branch and returns its id.
// On a branch that does not exist yet, the commit has no parent.
func (b *Builder) Commit(branch, author, message string) string {
	var parents []*commit
	if tip := b.branches[branch]; tip != nil {
		parents = append(parents, tip)
	}
	b.branches[branch] = b.commit(author, b.now, author, message, parents...)
	return b.branches[branch].id
}

// Branch points a branch at a branch, tag or commit: it creates or fast-forwards it.
func (b *Builder) Branch(name, from string) { b.branches[name] = b.resolve(from) }

// Delete removes a branch.
func (b *Builder) Delete(branch string) { delete(b.branches, branch) }

// Merge makes a merge commit as `git merge --no-ff` does, with no pull request.
func (b *Builder) Merge(into, from, author string) string {
	message := fmt.Sprintf("Merge branch '%s'", from)
	if into != "main" && into != "master" {
		message += " into " + into
	}
	b.branches[into] = b.commit(author, b.now, author, message, b.resolve(into), b.resolve(from))
	return b.branches[into].id
}

// Tag puts a lightweight tag on a branch, tag or commit.
func (b *Builder) Tag(name, target string) { b.tags[name] = b.resolve(target).id }

// AnnotatedTag puts an annotated tag on a branch, tag or commit.
func (b *Builder) AnnotatedTag(name, target, author string) {
	c := b.resolve(target)
	text := fmt.Appendf(nil, "object %s\ntype commit\ntag %s\n", c.id, name)
	text = fmt.Appendf(text, "tagger %s\n\n%s\n", signature(author, b.now), name)
	id := b.objects.add(plumbing.TagObject, text).String()
	b.tags[name], b.commits[id] = id, c
}

func (b *Builder) resolve(ref string) *commit {
	c := cmp.Or(b.branches[ref], b.commits[b.tags[ref]], b.commits[ref])
	if c == nil {
		panic("sample: no branch, tag or commit is called " + ref)
	}
	return c
}

func (b *Builder) commit(author string, authoredAt time.Time, committer, message string, parents ...*commit) *commit {
	c := &commit{tree: b.treeAfter(parents)}
	text := fmt.Appendf(nil, "tree %s\n", c.tree.hash)
	for _, parent := range parents {
		text = fmt.Appendf(text, "parent %s\n", parent.id)
	}
	text = fmt.Appendf(text, "author %s\ncommitter %s\n\n%s\n",
		signature(author, authoredAt), signature(committer, b.now), message)
	c.id = b.objects.add(plumbing.CommitObject, text).String()
	b.commits[c.id] = c
	b.Wait(time.Minute)
	return c
}

// treeAfter joins the parents' files and the staged ones; later ones win.
func (b *Builder) treeAfter(parents []*commit) *tree {
	if len(b.staged) == 0 && len(parents) > 0 && parents[0].tree.hash == parents[len(parents)-1].tree.hash {
		return parents[0].tree
	}
	files := map[string]file{}
	for _, parent := range parents {
		maps.Copy(files, parent.tree.files)
	}
	maps.Copy(files, b.staged)
	clear(b.staged)
	return &tree{files: files, hash: b.objects.addTree(files)}
}

// gitHub commits whatever is merged on the web.
const gitHub = "GitHub"

func signature(name string, at time.Time) string {
	address := strings.ReplaceAll(name, " ", "-") + "@example.com"
	if name == gitHub {
		address = "noreply@github.com"
	}
	return fmt.Sprintf("%s <%s> %d +0000", name, address, at.Unix())
}
