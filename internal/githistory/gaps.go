package githistory

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/snapshot"
)

// noteGaps says what this copy lacks, and how to get it.
func (r *reader) noteGaps() {
	remote := r.refs.Remote
	if _, hasOrigin := r.dir.Remotes["origin"]; remote == "" && hasOrigin {
		remote = "origin"
	} else if remote == "" && len(r.dir.Remotes) > 0 {
		remote = slices.Min(slices.Collect(maps.Keys(r.dir.Remotes)))
	}
	r.noteMissingHistory(remote)
	r.noteMissingFiles(remote)
	if r.damaged.Load() {
		r.AddGap(true, "Some commits are missing or damaged. Check the repository with `git fsck`, or clone it again.")
	}
	if len(r.refs.OtherRemotes) > 0 {
		r.AddGap(false, "Of this clone's %d remotes, only the branches of %s were read.",
			len(r.refs.OtherRemotes)+1, phrase.Code(remote))
	}
	if r.DefaultBranch == "" {
		return
	}
	const recordDefault = "remote set-head REMOTE --auto"
	switch {
	case r.refs.RenamedFrom != "":
		r.AddGap(false, "This clone records %s as the default branch, but it seems to have been renamed %s. "+
			"Bring the clone up to date with %s.", phrase.Code(r.refs.RenamedFrom), phrase.Code(r.DefaultBranch),
			commands(remote, "fetch --prune REMOTE", recordDefault))
	case r.refs.DefaultGuessed && r.dir.Jujutsu:
		r.AddGap(false, "Jujutsu does not record the default branch in Git, so %s was assumed.",
			phrase.Code(r.DefaultBranch))
	case r.refs.DefaultGuessed && r.refs.Remote != "":
		r.AddGap(false, "This clone does not record the default branch, so %s was assumed. Record it with %s.",
			phrase.Code(r.DefaultBranch), commands(remote, recordDefault))
	}
	if !r.damaged.Load() {
		r.NoteUnlistedBranches()
	}
}

func (r *reader) noteMissingHistory(remote string) {
	const shallow = "This is a shallow clone, so older commits are missing. "
	if len(r.dir.Shallow) > 0 && remote == "" {
		r.AddGap(r.shallowMatters(), shallow+"It has no remote to get them from: clone the project again.")
	} else if len(r.dir.Shallow) > 0 {
		r.AddGap(r.shallowMatters(), shallow+"Get them with %s.", commands(remote, "fetch --unshallow REMOTE"))
	}
	if r.dir.Remotes[remote].SomeBranches {
		r.AddGap(true, "This is a single-branch clone, so other branches are missing. Get them with %s.",
			commands(remote, "remote set-branches REMOTE '*'", "fetch REMOTE"))
	} else if remote != "" && r.setting(remote, "fetch") == "" && r.BranchCount == 1 {
		r.AddGap(false, "This bare clone has one branch. If it was made with `--single-branch`, "+
			"get the others with %s.", commands(remote, "fetch REMOTE 'refs/heads/*:refs/heads/*'"))
	}
	if r.setting(remote, "tagOpt") == "--no-tags" && len(r.refs.Tags) == 0 {
		r.AddGap(false, "This clone was made without tags, so releases are missing. Get them with %s.",
			commands(remote, "fetch --tags REMOTE"))
	}
}

func (r *reader) noteMissingFiles(remote string) {
	r.FilesMissed = r.tree.lacksFolders || r.tree.lacksFiles
	refetch := commands(remote, "fetch --refetch --no-filter REMOTE", "config --unset remote.REMOTE.partialCloneFilter")
	switch partial := r.setting(remote, "partialCloneFilter") != ""; {
	case partial && r.tree.lacksFolders:
		r.AddGap(false, "This is a partial clone that lacks the list of files, so a monorepo and the project's "+
			"written rules would go unnoticed. Get it with %s.", refetch)
	case partial && r.tree.lacksFiles:
		r.AddGap(false, "This is a partial clone that lacks some guides or settings, "+
			"so their rules would go unnoticed. Get them with %s.", refetch)
	case partial:
		r.AddGap(false, "This is a partial clone. It lacks only old files, which detection does not need. "+
			"Get them with %s.", refetch)
	case r.FilesMissed:
		r.AddGap(false, "Some folders or files could not be read. Check the repository with `git fsck`.")
	}
}

func (r *reader) setting(remote, name string) string {
	return r.dir.Config.Get("remote." + remote + "." + name)
}

// shallowMatters is false only for a clone with all its branches, cut off well before the recent past.
func (r *reader) shallowMatters() bool {
	if r.BranchCount <= 1 || r.DefaultBranch == "" {
		return true
	}
	newest := r.Branch(r.DefaultBranch).CommittedAt
	return slices.ContainsFunc(r.dir.Shallow, func(id string) bool {
		c, read := r.Commits[id]
		return read && (newest.Sub(c.CommittedAt) < 2*snapshot.Window || r.CommitCount < otherHistory)
	})
}

// commands writes Git commands for a person to paste, one by one, since not every shell joins them alike.
// REMOTE stands for the remote, and stays if its name is not safe in a shell.
func commands(remote string, steps ...string) string {
	if !regexp.MustCompile(`^\w[\w./-]*$`).MatchString(remote) {
		remote = "REMOTE"
	}
	var spans []string
	for _, step := range steps {
		spans = append(spans, phrase.Code("git "+strings.ReplaceAll(step, "REMOTE", remote)))
	}
	return strings.Join(spans, ", then ")
}
