package sandbox

import (
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/branchwise/branchwise/internal/sandbox/gitdata"
)

// A tree is a stored commit's files with others laid over them. As in Git, equal content gives an equal id.
type tree struct {
	id    string
	base  *gitdata.Commit // nil in a repository that began empty
	files map[string]string
}

// written holds the Git objects that were made on the stand-in, or that a caller was shown.
type written struct {
	blobs       map[string]string
	trees       map[string]tree
	commitTrees map[string]tree
}

func newWritten() written {
	return written{blobs: map[string]string{}, trees: map[string]tree{}, commitTrees: map[string]tree{}}
}

func (r *Repo) treeOf(commit *gitdata.Commit) tree {
	if commit == nil {
		return tree{}
	}
	t, madeHere := r.written.commitTrees[commit.ID]
	if !madeHere {
		t = tree{id: commit.Tree, base: commit}
		r.written.trees[t.id] = t
	}
	return t
}

// findTree takes the id of a tree that REST or GraphQL has shown.
func (r *Repo) findTree(id string) (_ tree, found bool) {
	if t, known := r.written.trees[id]; known {
		return t, true
	}
	for _, tip := range r.git.Branches() {
		for commit := range r.git.Graph().Log(tip) {
			if r.git.TreeID(commit) == id {
				return r.treeOf(commit), true
			}
		}
	}
	return tree{}, false
}

func (r *Repo) extend(t tree, files map[string]string) tree {
	extended := tree{base: t.base, files: map[string]string{}}
	maps.Copy(extended.files, t.files)
	maps.Copy(extended.files, files)
	if t.base != nil {
		extended.id = t.base.Tree
		maps.DeleteFunc(extended.files, func(file, content string) bool {
			stored, exists := r.git.File(t.base.ID, file)
			return exists && string(stored) == content
		})
	}
	if len(extended.files) > 0 {
		extended.id = plumbing.ComputeHash(plumbing.TreeObject, fmt.Append(nil, extended.id, extended.files)).String()
	}
	r.written.trees[extended.id] = extended
	return extended
}

func (r *Repo) commit(parent, message, author string, files map[string]string) string {
	sha := r.git.Commit(parent, message, author, r.gh.now(), files)
	r.written.commitTrees[sha] = r.extend(r.treeOf(r.git.Lookup(parent)), files)
	return sha
}

func unprocessable(message string) *reply { return failure(http.StatusUnprocessableEntity, message) }

func (g *GitHub) createBlob(c *call) *reply {
	var input struct{ Content, Encoding string }
	if refusal := c.decode(&input); refusal != nil {
		return refusal
	}
	content := []byte(input.Content)
	if input.Encoding == "base64" {
		var err error
		if content, err = base64.StdEncoding.DecodeString(input.Content); err != nil {
			return unprocessable("content is not valid Base64")
		}
	}
	c.repo.written.blobs[blobID(content)] = string(content)
	return created(object{"sha": blobID(content)})
}

func (g *GitHub) createTree(c *call) *reply {
	var input struct {
		BaseTree string `json:"base_tree"`
		Tree     []struct {
			Path, Mode, Type, SHA string
			Content               *string
		}
	}
	if refusal := c.decode(&input); refusal != nil {
		return refusal
	}
	base, known := c.repo.findTree(input.BaseTree)
	if !known {
		return unprocessable("base_tree is not a valid tree oid")
	}
	files := map[string]string{}
	for _, entry := range input.Tree {
		content, stored := c.repo.written.blobs[entry.SHA]
		switch {
		case entry.Mode != "100644" && entry.Mode != "100755":
			return unprocessable("Must supply a valid tree.mode")
		case entry.Content != nil:
			content = *entry.Content
		case !stored:
			return unprocessable("tree.sha " + entry.SHA + " is not a valid blob")
		}
		files[entry.Path] = content
	}
	return created(object{"sha": c.repo.extend(base, files).id, "truncated": false})
}

func (g *GitHub) createGitCommit(c *call) *reply {
	var input struct {
		Message, Tree string
		Parents       []string
	}
	if refusal := c.decode(&input); refusal != nil {
		return refusal
	}
	t, known := c.repo.written.trees[input.Tree]
	switch {
	case !known:
		return unprocessable("Tree SHA does not exist")
	case len(input.Parents) == 0 || c.repo.git.Lookup(input.Parents[0]) == nil:
		return unprocessable("Parent SHA does not exist or is not a commit object")
	}
	sha := c.repo.commit(input.Parents[0], input.Message, g.author(c).login, t.files)
	return created(c.repo.gitCommitJSON(c.repo.git.Lookup(sha)))
}

func (g *GitHub) createRef(c *call) *reply {
	var input struct{ Ref, SHA string }
	if refusal := c.decode(&input); refusal != nil {
		return refusal
	}
	branch, isBranch := strings.CutPrefix(input.Ref, "refs/heads/")
	if !isBranch || plumbing.ReferenceName(input.Ref).Validate() != nil {
		return unprocessable(input.Ref + " is not a valid ref name.")
	}
	if c.repo.git.Lookup(input.SHA) == nil {
		return unprocessable("Object does not exist")
	}
	for other := range c.repo.git.Branches() {
		if other == branch {
			return unprocessable("Reference already exists")
		}
		if strings.HasPrefix(other, branch+"/") || strings.HasPrefix(branch, other+"/") {
			return unprocessable("Reference update failed")
		}
	}
	c.repo.moveBranch(branch, input.SHA, g.author(c))
	return created(refJSON(branch, input.SHA))
}

func (g *GitHub) updateRef(c *call) *reply {
	var input struct {
		SHA   string
		Force bool
	}
	if refusal := c.decode(&input); refusal != nil {
		return refusal
	}
	branch := c.PathValue("branch")
	tip, exists := c.repo.git.Branch(branch)
	switch {
	case !exists:
		return unprocessable("Reference does not exist")
	case c.repo.git.Lookup(input.SHA) == nil:
		return unprocessable("Object does not exist")
	case !input.Force && c.repo.git.Distance(tip, input.SHA).Behind > 0:
		return unprocessable("Update is not a fast forward")
	}
	c.repo.moveBranch(branch, input.SHA, g.author(c))
	return ok(refJSON(branch, input.SHA))
}
