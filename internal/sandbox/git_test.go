package sandbox_test

import (
	"testing"

	"github.com/google/go-github/v93/github"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/sandbox"
)

func TestReadingBranchesFilesAndTheirCommits(t *testing.T) {
	w, ctx := newWorld(t, sandbox.Options{}), t.Context()
	changed := w.repo.Push("dev-1", "release/1.x", "Add notes", map[string]string{"docs/notes.md": "Notes"})
	tip := w.repo.Push("dev-1", "release/1.x", "Change the rest", map[string]string{"README.md": "New"})

	refs, _, err := w.bot.Git.ListMatchingRefs(ctx, "acme", "widgets", "heads/")
	require.NoError(t, err)
	assert.Equal(t, []string{"refs/heads/release/1.x", tip}, []string{refs[1].GetRef(), refs[1].Object.GetSHA()})

	file, _, _, err := w.bot.Repositories.GetContents(ctx, "acme", "widgets", "docs/notes.md",
		&github.RepositoryContentGetOptions{Ref: "release/1.x"})
	require.NoError(t, err)
	text, _ := file.GetContent()
	assert.Equal(t, "Notes", text)

	commits, _, err := w.bot.Repositories.ListCommits(ctx, "acme", "widgets",
		&github.CommitsListOptions{SHA: "release/1.x", Path: "docs/notes.md"})
	require.NoError(t, err)
	require.Len(t, commits, 1)
	assert.Equal(t, changed, commits[0].GetSHA())

	_, shared := w.git.Branch("release/1.x")
	assert.False(t, shared, "a push stays in its own repository")
}

func TestAPullRequestFromTreeToMerge(t *testing.T) {
	w, ctx := newWorld(t, sandbox.Options{Permissions: sandbox.PublishPermissions}), t.Context()
	main, _ := w.git.Branch("main")
	commits, _, err := w.bot.Repositories.ListCommits(ctx, "acme", "widgets", nil)
	require.NoError(t, err)
	base := commits[0].Commit
	treeWith := func(path, content string) *github.Tree {
		tree, _, err := w.bot.Git.CreateTree(ctx, "acme", "widgets", base.Tree.GetSHA(), []*github.TreeEntry{
			{Path: &path, Mode: new("100644"), Content: &content},
		})
		require.NoError(t, err)
		return tree
	}
	assert.Equal(t, base.Tree.GetSHA(), treeWith("README.md", "Widgets\n").GetSHA(), "equal content, equal tree")
	commit, _, err := w.bot.Git.CreateCommit(ctx, "acme", "widgets", github.Commit{
		Message: new("Add"), Tree: treeWith("AGENTS.md", "Rules"), Parents: []*github.Commit{base},
	}, nil)
	require.NoError(t, err)

	const pull = `{"title":"Add","head":"config","base":"main"}`
	for _, step := range []struct {
		method, path, body string
		want               int
	}{
		{"POST", "/pulls", pull, 422},
		{"POST", "/git/refs", `{"ref":"refs/heads/main/config","sha":"` + main + `"}`, 422},
		{"POST", "/git/refs", `{"ref":"refs/heads/config","sha":"` + main + `"}`, 201},
		{"POST", "/pulls", pull, 422},
		{"PATCH", "/git/refs/heads/config", `{"sha":"` + commit.GetSHA() + `"}`, 200},
		{"PATCH", "/git/refs/heads/config", `{"sha":"` + main + `"}`, 422},
		{"POST", "/pulls", pull, 201},
		{"POST", "/pulls", pull, 422},
		{"PATCH", "/pulls/1", `{"title":"Add rules"}`, 200},
	} {
		require.Equal(t, step.want, w.raw(step.method, "/repos/acme/widgets"+step.path, step.body).StatusCode, step)
	}
	comparison, _, err := w.bot.Repositories.CompareCommits(ctx, "acme", "widgets", "main", "config", nil)
	require.NoError(t, err)
	assert.Equal(t, 1, comparison.GetAheadBy())
	assert.Equal(t, "AGENTS.md", comparison.Files[0].GetFilename())

	w.repo.PullRequests()[0].Merge("maintainer")
	merged, _ := w.repo.Git().File("main", "AGENTS.md")
	assert.Equal(t, "Rules", string(merged))
	pulls, _, err := w.bot.PullRequests.List(ctx, "acme", "widgets",
		&github.PullRequestListOptions{State: "closed", Head: "acme:config"})
	require.NoError(t, err)
	assert.Equal(t, "Add rules", pulls[0].GetTitle())
	assert.NotNil(t, pulls[0].MergedAt)
}
