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

func refJSON(branch, sha string) object {
	return object{"ref": "refs/heads/" + branch, "object": object{"type": "commit", "sha": sha}}
}

func (g *GitHub) listBranchRefs(c *call) *reply {
	tips := c.repo.git.Branches()
	return ok(each(slices.Sorted(maps.Keys(tips)), func(name string) object { return refJSON(name, tips[name]) }))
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
	return notFound()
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

func (g *GitHub) compare(c *call) *reply {
	baseRef, headRef, _ := strings.Cut(c.PathValue("basehead"), "...")
	git := c.repo.git
	base, head := git.Resolve(baseRef), git.Resolve(headRef)
	if base == nil || head == nil {
		return notFound()
	}
	distance := git.Distance(base.ID, head.ID)
	commits, files := c.repo.ahead(base.ID, head.ID)
	return ok(object{
		"ahead_by": distance.Ahead, "behind_by": distance.Behind, "total_commits": distance.Ahead,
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
