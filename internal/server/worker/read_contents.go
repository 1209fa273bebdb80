package worker

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"

	"github.com/branchwise/branchwise/internal/attention"
	"github.com/branchwise/branchwise/internal/github/failure"
	"github.com/branchwise/branchwise/internal/github/pacing"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// readContents reads what is due. What cannot be read holds up no tick, and no command but one that names a branch.
func (v *visit) readContents(ctx context.Context, due reading) (found contentFacts, _ error) {
	if due.file {
		found.file, found.err = v.readFile(ctx)
	}
	if due.branches || found.file != nil && found.file.config != nil {
		branches, err := v.readBranches(ctx)
		if err != nil && (due.typedBranches || pacing.IsWait(err)) {
			return found, err
		} else if err != nil {
			return contentFacts{err: err}, nil //nolint:nilerr // it is in the facts; a file cannot be judged alone
		}
		found.branches, due.history = branches, due.history || v.branchesHaveMoved(branches)
	}
	if due.history && found.err == nil {
		found.err = v.readHistory(ctx, &found)
	}
	if due.history && found.branches == nil && v.namesBranches() && !pacing.IsWait(found.err) {
		branches, err := v.readBranches(ctx)
		found.branches, found.err = branches, cmp.Or(found.err, err)
	}
	if pacing.IsWait(found.err) {
		return found, found.err
	}
	return found, nil
}

func (v *visit) readHistory(ctx context.Context, found *contentFacts) error {
	history, err := v.ReadHistory(ctx, v.client.HTTP, v.App.Host.GraphQL, v.owner(), v.name())
	if err != nil {
		return while("read the history", err)
	}
	found.detection, found.empty = new(v.Pack.Detect(history)), history.DefaultBranch == ""
	found.assessment = attention.Assess(history, *found.detection, time.Now())
	v.OnDetection(*found.detection)
	v.log.Info("detected", "workflow", found.detection.Workflow, "confidence", found.detection.Confidence)
	listsAll := len(history.Gaps) == 0 && len(history.Branches) == history.BranchCount
	if listsAll && found.branches == nil {
		found.branches = map[string]bool{}
		for _, branch := range history.Branches {
			found.branches[branch.Name] = true
		}
	}
	return nil
}

// readBranches costs one call, however many there are.
func (v *visit) readBranches(ctx context.Context) (map[string]bool, error) {
	refs, _, err := v.client.REST.Git.ListMatchingRefs(ctx, v.owner(), v.name(), "heads/")
	if err != nil && failure.Status(err) != http.StatusConflict { // 409: the repository is empty
		return nil, while("list the branches", err)
	}
	branches := make(map[string]bool, len(refs))
	for _, ref := range refs {
		branches[strings.TrimPrefix(ref.GetRef(), "refs/heads/")] = true
	}
	return branches, nil
}

// readFile reads the default branch's vcs-config.yml, and who changed it last if it is new to us.
func (v *visit) readFile(ctx context.Context) (*fileFacts, error) {
	file, _, _, err := v.client.REST.Repositories.GetContents(ctx, v.owner(), v.name(), vcsconfig.Path, nil)
	if err != nil && failure.KindOf(err) != failure.Gone && failure.Status(err) != http.StatusConflict {
		return nil, while("read "+vcsconfig.Path, err)
	}
	found := &fileFacts{blob: file.GetSHA()}
	if found.blob == "" || found.blob == v.github.File && !v.dialogue.ForeignFile {
		return found, nil
	}
	content, err := file.GetContent()
	if err != nil {
		found.invalid = fmt.Errorf("the file is too large to be a config (%d bytes)", file.GetSize())
		return found, nil //nolint:nilerr // the file's fault, which no retry cures
	}
	config, err := vcsconfig.Parse([]byte(content))
	if found.invalid = err; err != nil {
		v.log.Warn("the repository's config file is not valid; `bot report` says why")
		return found, nil //nolint:nilerr // the same
	}
	if config.DefaultForAccount && mayHoldDefault(v.name()) {
		return found, nil // It speaks of the account. This repository is held against it like any other.
	}
	last, err := lastChange(ctx, v.client.REST, v.repository, vcsconfig.Path)
	if err != nil {
		return nil, err
	}
	found.config, found.inherited = &config, isInherited(config, last, v.repository)
	found.by, found.committedAt = last.GetAuthor().GetLogin(), last.GetCommit().GetCommitter().GetDate().Time
	if !found.inherited {
		if found.inherited, err = v.predatesProject(ctx, config.ConfirmedAt); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// predatesProject reports that an answer is older than both the repository and all its commits, and so was
// given for another project. An imported repository is young too, but has commits from before its answer.
func (v *visit) predatesProject(ctx context.Context, confirmedAt time.Time) (bool, error) {
	until := confirmedAt.Add(day) // A new project may answer before its first commit, and a date may lack a time.
	if confirmedAt.IsZero() || !until.Before(v.repository.GetCreatedAt().Time) {
		return false, nil
	}
	older, _, err := v.client.REST.Repositories.ListCommits(ctx, v.owner(), v.name(),
		&github.CommitsListOptions{Until: until, ListOptions: github.ListOptions{PerPage: 1}})
	return len(older) == 0, while("date "+vcsconfig.Path, err)
}

// lastChange is the commit that last changed a file, or nil.
func lastChange(
	ctx context.Context, rest *github.Client, repository *github.Repository, path string,
) (*github.RepositoryCommit, error) {
	changes, _, err := rest.Repositories.ListCommits(ctx, repository.GetOwner().GetLogin(), repository.GetName(),
		&github.CommitsListOptions{Path: path, ListOptions: github.ListOptions{PerPage: 1}})
	if len(changes) == 0 {
		return nil, while("date "+path, err)
	}
	return changes[0], nil
}
