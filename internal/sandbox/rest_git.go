package sandbox

import (
	"encoding/base64"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/branchwise/branchwise/internal/sandbox/gitdata"
	"github.com/branchwise/branchwise/internal/snapshot"
)

// The contents API leaves out the text of a larger file.
const maxInlineContent = 1 << 20

func (g *GitHub) getBranch(c *call) *reply {
	name := c.PathValue("branch")
	sha, found := c.repo.git.Branch(name)
	if !found {
		return failure(http.StatusNotFound, "Branch not found")
	}
	return ok(object{"name": name, "protected": false, "commit": c.repo.commitJSON(c.repo.git.Lookup(sha))})
}

func (r *Repo) refs() map[string]string {
	refs := map[string]string{}
	for name, sha := range r.git.Branches() {
		refs["heads/"+name] = sha
	}
	for name, sha := range r.git.Tags() {
		refs["tags/"+name] = sha
	}
	return refs
}

func refJSON(ref, sha string) object {
	return object{"ref": "refs/" + ref, "object": object{"type": "commit", "sha": sha}}
}

func (g *GitHub) getRef(c *call) *reply {
	if sha, found := c.repo.refs()[c.PathValue("ref")]; found {
		return ok(refJSON(c.PathValue("ref"), sha))
	}
	return notFound()
}

func (g *GitHub) listMatchingRefs(c *call) *reply {
	refs := c.repo.refs()
	maps.DeleteFunc(refs, func(ref, _ string) bool { return !strings.HasPrefix(ref, c.PathValue("ref")) })
	return ok(each(slices.Sorted(maps.Keys(refs)), func(ref string) object { return refJSON(ref, refs[ref]) }))
}

func blobID(content []byte) string {
	return plumbing.ComputeHash(plumbing.BlobObject, content).String()
}

func (g *GitHub) getContents(c *call) *reply {
	git, ref, file := c.repo.git, c.URL.Query().Get("ref"), strings.Trim(c.PathValue("path"), "/")
	switch {
	case git.Empty():
		return failure(http.StatusNotFound, "This repository is empty.")
	case git.Resolve(ref) == nil:
		return failure(http.StatusNotFound, "No commit found for the ref "+ref)
	}
	if content, found := git.File(ref, file); found {
		answer := object{
			"type": "file", "name": path.Base(file), "path": file, "sha": blobID(content), "size": len(content),
			"encoding": "none", "content": "",
		}
		if len(content) <= maxInlineContent {
			answer["encoding"], answer["content"] = "base64", base64.StdEncoding.EncodeToString(content)+"\n"
		}
		return ok(answer)
	}
	entries := git.List(ref, file)
	if len(entries) == 0 {
		return notFound()
	}
	return ok(each(entries, func(e gitdata.Entry) object {
		kind := map[bool]string{true: "dir", false: "file"}[e.Kind == plumbing.TreeObject]
		return object{"type": kind, "name": e.Name, "path": path.Join(file, e.Name), "sha": e.ID}
	}))
}

func (g *GitHub) listCommits(c *call) *reply {
	git, file := c.repo.git, c.URL.Query().Get("path")
	tip := git.Resolve(c.URL.Query().Get("sha"))
	if tip == nil {
		return notFound()
	}
	// One past the page asked for is enough to link to the next, and spares a walk of the whole history.
	enough := c.pageNumber()*c.perPage() + 1
	until, _ := time.Parse(time.RFC3339, c.URL.Query().Get("until"))
	var commits []*gitdata.Commit
	for commit := range git.Graph().Log(tip.ID) {
		if (until.IsZero() || !commit.CommittedAt.After(until)) && (file == "" || c.repo.changes(commit, file)) {
			commits = append(commits, commit)
		}
		if len(commits) == enough {
			break
		}
	}
	return paged(c, commits, c.repo.commitJSON)
}

// changes follows git log: a merge counts only if the file differs from every parent's.
func (r *Repo) changes(commit *gitdata.Commit, file string) bool {
	content, exists := r.git.File(commit.ID, file)
	return (exists || len(commit.Parents) > 0) && !slices.ContainsFunc(commit.Parents, func(parent string) bool {
		before, existed := r.git.File(parent, file)
		return exists == existed && slices.Equal(before, content)
	})
}

func (g *GitHub) getGitCommit(c *call) *reply {
	if commit := c.repo.git.Lookup(c.PathValue("sha")); commit != nil {
		return ok(c.repo.gitCommitJSON(commit))
	}
	return notFound()
}

func (g *GitHub) compare(c *call) *reply {
	baseRef, headRef, _ := strings.Cut(c.PathValue("basehead"), "...")
	git := c.repo.git
	base, head := git.Resolve(baseRef), git.Resolve(headRef)
	if base == nil || head == nil {
		return notFound()
	}
	distance, status := git.Distance(base.ID, head.ID), "identical"
	switch {
	case distance.Ahead > 0 && distance.Behind > 0:
		status = "diverged"
	case distance.Ahead > 0:
		status = "ahead"
	case distance.Behind > 0:
		status = "behind"
	}
	commits, files := c.repo.ahead(base.ID, head.ID)
	return ok(object{
		"status": status, "ahead_by": distance.Ahead, "behind_by": distance.Behind, "total_commits": distance.Ahead,
		"base_commit": c.repo.commitJSON(base), "commits": each(commits, c.repo.commitJSON),
		"files": each(slices.Sorted(maps.Keys(files)), func(file string) object {
			return object{"filename": file, "status": "modified", "sha": git.BlobID(head, file)}
		}),
	})
}

// ahead gives up to 250 commits that only head has, oldest first, and the files that those made on the stand-in wrote.
func (r *Repo) ahead(base, head string) (commits []*gitdata.Commit, files map[string]string) {
	for commit := range r.git.Graph().Log(head) {
		if len(commits) == 250 || r.git.Distance(base, commit.ID).Ahead == 0 {
			break
		}
		commits = append(commits, commit)
	}
	slices.Reverse(commits)
	files = map[string]string{}
	for _, commit := range commits {
		for file, content := range r.treeOf(commit).files {
			if r.changes(commit, file) {
				files[file] = content
			}
		}
	}
	return commits, files
}

func (r *Repo) gitCommitJSON(commit *gitdata.Commit) object {
	person := func(p snapshot.Person, date any) object {
		return object{"name": p.Name, "email": p.Email, "date": date}
	}
	return object{
		"sha": commit.ID, "message": commit.Message, "tree": object{"sha": r.treeOf(commit).id},
		"author":    person(commit.Author, timeOrNull(commit.AuthoredAt)),
		"committer": person(commit.Committer, timeOrNull(commit.CommittedAt)),
		"parents":   each(commit.Parents, func(sha string) object { return object{"sha": sha} }),
	}
}

func (r *Repo) commitJSON(commit *gitdata.Commit) object {
	inner := r.gitCommitJSON(commit)
	var author any
	if a := r.gh.accounts[strings.ToLower(commit.Author.Name)]; a != nil {
		author = r.gh.accountJSON(a)
	}
	return object{"sha": commit.ID, "commit": inner, "parents": inner["parents"], "author": author, "committer": author}
}
