package publish

import (
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/google/go-github/v93/github"

	"github.com/branchwise/branchwise/internal/guidance"
	"github.com/branchwise/branchwise/internal/mdtext"
)

const (
	branchStem = "branchwise-config"
	trailer    = "Generated-by: Branchwise"
	signOff    = "\nSigned-off-by: "
)

func (p *publisher) longLived(branch string) bool {
	return branch == p.defaultBranch || slices.Contains(p.config.Conventions.Branches(), branch)
}

// tip is empty for a branch that does not exist.
func (p *publisher) tip(ctx context.Context, branch string) (string, error) {
	ref, _, err := p.client.Git.GetRef(ctx, p.owner, p.name, "heads/"+branch)
	if status(err) == http.StatusNotFound {
		return "", nil
	}
	return ref.GetObject().GetSHA(), err
}

// claimBranch puts the files on a new branch, or on one that an earlier attempt or pull request of ours left behind.
func (p *publisher) claimBranch(ctx context.Context, files map[string][]byte) (string, error) {
	commit, err := p.commit(ctx, p.baseTip, files)
	if err != nil {
		return "", err
	}
	name := guidance.Prefix(p.config, guidance.Chore) + branchStem
	// The last is for a repository where a branch has the prefix as its whole name.
	for _, branch := range []string{name, name + "-2", name + "-3", strings.ReplaceAll(name, "/", "-") + "-4"} {
		if p.longLived(branch) {
			continue
		}
		tip, err := p.tip(ctx, branch)
		if err != nil {
			return "", err
		}
		if tip == "" {
			_, _, err := p.client.Git.CreateRef(ctx, p.owner, p.name, github.CreateRef{Ref: "refs/heads/" + branch, SHA: commit})
			if status(err) == http.StatusUnprocessableEntity {
				continue
			}
			return branch, err
		}
		if ours, err := p.onlyOurs(ctx, tip, p.baseTip); err != nil {
			return "", err
		} else if ours {
			return branch, p.move(ctx, branch, commit, true)
		}
	}
	return "", Problem(fmt.Sprintf("the branch %s and others like it are taken or not allowed: delete it, or let the App create it", mdtext.Code(name)))
}

// updateBranch adds a commit, which can lose nobody's work. It starts afresh only where
// the base or the rules for commits have changed, and every commit is ours.
func (p *publisher) updateBranch(ctx context.Context, branch, oldBase string, filesAtBase map[string][]byte) error {
	tip, err := p.tip(ctx, branch)
	if err != nil {
		return err
	}
	last, _, err := p.client.Git.GetCommit(ctx, p.owner, p.name, tip)
	if err != nil {
		return err
	}
	message := last.GetMessage()
	restyled := !strings.HasPrefix(message, p.subject()) || strings.Contains(message, signOff) != p.config.Conventions.SignOff
	if oldBase != p.base || restyled {
		oldBaseTip, err := p.tip(ctx, oldBase)
		if err != nil {
			return err
		}
		ours, err := p.onlyOurs(ctx, tip, slices.Compact([]string{p.baseTip, oldBaseTip})...)
		if err != nil {
			return err
		}
		if ours {
			return p.commitTo(ctx, branch, p.baseTip, filesAtBase, true)
		}
		if oldBase != p.base {
			return Problem(fmt.Sprintf("the open pull request from %s holds other people's commits, so it cannot move to %s: close it, or change its base yourself", mdtext.Code(branch), mdtext.Code(p.base)))
		}
	}
	files, err := p.changesAt(ctx, tip)
	if err != nil || len(files) == 0 {
		return err
	}
	return p.commitTo(ctx, branch, tip, files, false)
}

// onlyOurs reports whether we made tip and every other commit that it adds to one of the bases.
func (p *publisher) onlyOurs(ctx context.Context, tip string, bases ...string) (bool, error) {
	last, _, err := p.client.Git.GetCommit(ctx, p.owner, p.name, tip)
	if err != nil || !madeByUs(last) {
		return false, err
	}
	for _, base := range slices.DeleteFunc(bases, func(sha string) bool { return sha == "" }) {
		added, _, err := p.client.Repositories.CompareCommits(ctx, p.owner, p.name, base, tip, nil)
		if status(err) == http.StatusNotFound { // They share no history.
			continue
		} else if err != nil {
			return false, err
		}
		foreign := func(c *github.RepositoryCommit) bool { return !madeByUs(c.GetCommit()) }
		if len(added.Commits) == added.GetAheadBy() && !slices.ContainsFunc(added.Commits, foreign) {
			return true, nil
		}
	}
	return false, nil
}

// madeByUs also looks at the committer, because amending a commit keeps its author and message.
func madeByUs(commit *github.Commit) bool {
	author, committer := commit.GetAuthor().GetName(), commit.GetCommitter().GetName()
	return strings.Contains(commit.GetMessage(), "\n"+trailer) && strings.HasSuffix(author, "[bot]") && (committer == author || committer == "GitHub")
}

func (p *publisher) commitTo(ctx context.Context, branch, parent string, files map[string][]byte, force bool) error {
	commit, err := p.commit(ctx, parent, files)
	if err != nil {
		return err
	}
	return p.move(ctx, branch, commit, force)
}

func (p *publisher) move(ctx context.Context, branch, commit string, force bool) error {
	_, _, err := p.client.Git.UpdateRef(ctx, p.owner, p.name, "heads/"+branch, github.UpdateRef{SHA: commit, Force: &force})
	return err
}

// commit makes a commit that no branch points to yet.
func (p *publisher) commit(ctx context.Context, parent string, files map[string][]byte) (string, error) {
	tree, err := p.tree(ctx, parent, files)
	if err != nil {
		return "", err
	}
	create := func(message string) (*github.Commit, error) {
		commit, _, err := p.client.Git.CreateCommit(ctx, p.owner, p.name, github.Commit{
			Message: &message, Tree: &github.Tree{SHA: tree.SHA}, Parents: []*github.Commit{{SHA: &parent}},
		}, nil)
		return commit, err
	}
	message := p.subject() + "\n\nA maintainer confirmed this workflow. Tools and coding agents read it\nfrom these files.\n\n" + trailer
	commit, err := create(message)
	if err == nil && p.config.Conventions.SignOff {
		// A sign-off must name the author, and an installation learns its name only from a commit.
		commit, err = create(fmt.Sprintf("%s%s%s <%s>", message, signOff, commit.GetAuthor().GetName(), commit.GetAuthor().GetEmail()))
	}
	return commit.GetSHA(), err
}

func (p *publisher) tree(ctx context.Context, parent string, files map[string][]byte) (*github.Tree, error) {
	base, _, err := p.client.Git.GetCommit(ctx, p.owner, p.name, parent)
	if err != nil {
		return nil, err
	}
	var entries []*github.TreeEntry
	for _, path := range slices.Sorted(maps.Keys(files)) {
		entry := &github.TreeEntry{Path: &path, Mode: new("100644"), Type: new("blob")}
		if utf8.Valid(files[path]) {
			entry.Content = new(string(files[path]))
		} else { // JSON would replace the bytes of another encoding.
			blob, _, err := p.client.Git.CreateBlob(ctx, p.owner, p.name, github.Blob{Content: base64.StdEncoding.EncodeToString(files[path]), Encoding: new("base64")})
			if err != nil {
				return nil, err
			}
			entry.SHA = blob.SHA
		}
		entries = append(entries, entry)
	}
	tree, _, err := p.client.Git.CreateTree(ctx, p.owner, p.name, base.GetTree().GetSHA(), entries)
	return tree, err
}
