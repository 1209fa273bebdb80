package publish

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/google/go-github/v93/github"

	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/github/failure"
	"github.com/branchwise/branchwise/internal/handover"
	"github.com/branchwise/branchwise/internal/phrase"
)

const (
	trailer = "Generated-by: Branchwise"
	signOff = "\nSigned-off-by: "
)

func (p *Publisher) isLongLived(branch string) bool {
	return slices.Contains(p.namedBranches(), branch)
}

// headNames lists the names to try for a new pull request's branch.
func (p *Publisher) headNames(t *target) []string {
	name := guidance.Prefix(p.in.Config, guidance.Chore) + handover.BranchStem
	if t.Name != p.workBranch() {
		name += "-" + strings.ReplaceAll(t.Name, "/", "-")
	}
	unused := slices.DeleteFunc([]string{name, name + "-2", name + "-3"}, func(name string) bool {
		return slices.ContainsFunc(p.pulls, func(earlier *pull) bool { return earlier.head == name })
	})
	// This is for a repository with many leftovers, or where a branch has the prefix as its whole name.
	last := fmt.Sprintf("%s-%.7s", strings.ReplaceAll(name, "/", "-"), t.tip.Oid)
	return slices.DeleteFunc(append(unused, last), p.isLongLived)
}

// claimBranch puts the files on a new branch, or on one that an earlier attempt of ours left behind.
func (p *Publisher) claimBranch(ctx context.Context, t *target) (string, error) {
	first, err := p.commit(ctx, t, t.tip, t.holds)
	if err != nil {
		return "", err
	}
	names := p.headNames(t)
	for _, name := range names {
		ref := github.CreateRef{Ref: "refs/heads/" + name, SHA: first}
		if _, _, err := p.in.REST.Git.CreateRef(ctx, p.in.Owner, p.in.Name, ref); err == nil {
			return name, nil
		} else if failure.Status(err) != http.StatusUnprocessableEntity {
			return "", err
		}
		if reused, err := p.reuse(ctx, t, name); err != nil {
			return "", err
		} else if reused {
			return name, nil
		}
	}
	return "", Problem(fmt.Sprintf("the branch %s and others like it are taken or not allowed: "+
		"delete it, or let the App create it", phrase.Code(names[0])))
}

// reuse brings an existing branch up to date, if all that it adds to the target is ours.
func (p *Publisher) reuse(ctx context.Context, t *target, name string) (bool, error) {
	tips, err := p.readTips(ctx, []string{name}, nil)
	tip := tips[name]
	if err != nil || tip == nil || !p.inStyle(tip) {
		return false, err
	}
	if ours, behind, err := p.compare(ctx, t.tip, tip); err != nil || !ours || behind {
		return false, err
	}
	holds, err := p.inspect(ctx, tip, t.Required)
	if err == nil && holds.lacks(t.Branch) {
		err = p.extend(ctx, t, name, tip, holds)
	}
	return err == nil, err
}

func (p *Publisher) inStyle(c *commit) bool {
	return strings.HasPrefix(c.Message, p.subject()) &&
		strings.Contains(c.Message, signOff) == p.in.Config.Conventions.SignOff
}

// compare reports whether we made tip and every other commit that it adds to base, and whether it lacks any of base.
func (p *Publisher) compare(ctx context.Context, base, tip *commit) (ours, behind bool, err error) {
	if !tip.madeByUs() {
		return false, false, nil
	}
	added, _, err := p.in.REST.Repositories.CompareCommits(ctx, p.in.Owner, p.in.Name, base.Oid, tip.Oid, nil)
	if failure.Status(err) == http.StatusNotFound { // They share no history.
		return false, false, nil
	} else if err != nil {
		return false, false, err
	}
	foreign := slices.ContainsFunc(added.Commits, func(listed *github.RepositoryCommit) bool {
		c := listed.GetCommit()
		return !madeByUs(c.GetMessage(), c.GetAuthor().GetName(), c.GetCommitter().GetName())
	})
	return len(added.Commits) == added.GetAheadBy() && !foreign, added.GetBehindBy() > 0, nil
}

func (c *commit) madeByUs() bool { return madeByUs(c.Message, c.Author.Name, c.Committer.Name) }

// madeByUs also looks at the committer, because amending a commit keeps its author and message.
func madeByUs(message, author, committer string) bool {
	return strings.Contains(message, "\n"+trailer) && strings.HasSuffix(author, "[bot]") &&
		(committer == author || committer == "GitHub")
}

// extend adds a commit with whatever tip lacks. It is the only way that we move a branch:
// GitHub refuses it if somebody has pushed meanwhile, whereas a forced update would erase their work.
func (p *Publisher) extend(ctx context.Context, t *target, branch string, tip *commit, holds holding) error {
	if tip.madeByUs() {
		p.author = tip.Author
	}
	next, err := p.commit(ctx, t, tip, holds)
	if err != nil {
		return err
	}
	move := github.UpdateRef{SHA: next, Force: new(false)}
	_, _, err = p.in.REST.Git.UpdateRef(ctx, p.in.Owner, p.in.Name, "heads/"+branch, move)
	if failure.Status(err) == http.StatusUnprocessableEntity {
		now, readErr := p.readTips(ctx, []string{branch}, nil)
		if readErr == nil && (now[branch] == nil || now[branch].Oid != tip.Oid) {
			return errBranchMoved
		}
	}
	return err
}

// errBranchMoved takes the place of GitHub's refusal, which callers would not retry.
var errBranchMoved = errors.New("the pull request's branch moved while it was being updated")

// commit makes a commit with what parent lacks. No branch points to it yet.
func (p *Publisher) commit(ctx context.Context, t *target, parent *commit, holds holding) (string, error) {
	files, err := holds.edits(t.Branch, p.fileConfig)
	if err != nil {
		return "", err
	}
	tree, err := p.tree(ctx, parent, files)
	if err != nil {
		return "", err
	}
	create := func(message string) (string, error) {
		made, _, err := p.in.REST.Git.CreateCommit(ctx, p.in.Owner, p.in.Name, github.Commit{
			Message: &message, Tree: &github.Tree{SHA: &tree}, Parents: []*github.Commit{{SHA: &parent.Oid}},
		}, nil)
		if err == nil {
			p.author = person{made.GetAuthor().GetName(), made.GetAuthor().GetEmail()}
		}
		return made.GetSHA(), err
	}
	message := p.subject() + "\n\nA maintainer confirmed this workflow. Tools and coding agents read it\n" +
		"from these files.\n\n" + trailer
	if !p.in.Config.Conventions.SignOff {
		return create(message)
	}
	// A sign-off must name the author, and an installation learns its name only from a commit.
	if p.author.Name == "" {
		if _, err := create(message); err != nil {
			return "", err
		}
	}
	return create(fmt.Sprintf("%s%s%s <%s>", message, signOff, p.author.Name, p.author.Email))
}

func (p *Publisher) tree(ctx context.Context, parent *commit, files map[string][]byte) (string, error) {
	var entries []*github.TreeEntry
	for _, path := range slices.Sorted(maps.Keys(files)) {
		entry := &github.TreeEntry{Path: &path, Mode: new("100644"), Type: new("blob")}
		if utf8.Valid(files[path]) {
			entry.Content = new(string(files[path]))
		} else { // JSON would replace the bytes of another encoding.
			encoded := github.Blob{Content: base64.StdEncoding.EncodeToString(files[path]), Encoding: new("base64")}
			blob, _, err := p.in.REST.Git.CreateBlob(ctx, p.in.Owner, p.in.Name, encoded)
			if err != nil {
				return "", err
			}
			entry.SHA = blob.SHA
		}
		entries = append(entries, entry)
	}
	tree, _, err := p.in.REST.Git.CreateTree(ctx, p.in.Owner, p.in.Name, parent.Tree.Oid, entries)
	return tree.GetSHA(), err
}
