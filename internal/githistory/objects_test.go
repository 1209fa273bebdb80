package githistory_test

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/githistory/gitdir"
)

const twoCommits = `git init -q -b main app; cd app; git config uploadpack.allowFilter true
	mkdir docs; echo one >docs/a.md; ln -s docs/a.md link; touch main; git add .; git commit -qm one
	echo second >docs/a.md; git commit -qam 'Café' -m body --date '@1000000000 +0200'; `

func TestCommitsIgnoreTheUsersConfig(t *testing.T) {
	path := t.TempDir()
	shell(t, path, "", twoCommits+`git replace --graft HEAD; git rev-parse HEAD >.git/info/grafts
		git config i18n.logOutputEncoding ISO-8859-1; git notes add -m note; echo 'Other <octocat@example.com>' >.mailmap`)
	dir, err := gitdir.Open(filepath.Join(path, "app"))
	require.NoError(t, err)

	commits, err := dir.Commits("", "main")
	require.NoError(t, err)
	require.Len(t, commits, 2)
	assert.Equal(t, []string{commits[1].ID}, commits[0].Parents)
	assert.Equal(t, "Café\n\nbody", commits[0].Message)
	assert.Equal(t, "octocat", commits[0].Author.Name)
	assert.EqualValues(t, 1e9, commits[0].AuthoredAt.Unix())

	own, err := dir.Commits("main\n^main~1\n^absent\n", "--ignore-missing")
	require.NoError(t, err)
	assert.Equal(t, commits[:1], own)
	_, err = dir.Git("merge-base", "--is-ancestor", "main", "main~1")
	assert.ErrorIs(t, err, gitdir.ErrNo)
}

func TestFilesOfACommit(t *testing.T) {
	path := t.TempDir()
	shell(t, path, "", twoCommits+`git clone -q --filter=blob:none "file://$PWD" ../partial`)
	dir, err := gitdir.Open(filepath.Join(path, "partial"))
	require.NoError(t, err)
	commits, err := dir.Commits("", "HEAD")
	require.NoError(t, err)
	store := dir.Store()

	_, err = store.File(commits[1].ID, "docs/a.md", 100)
	assert.ErrorIs(t, err, gitdir.ErrNotFetched)
	_, err = store.File(commits[0].ID, "docs/a.md", 6)
	assert.ErrorIs(t, err, gitdir.ErrTooLarge)
	for _, name := range []string{"link", "docs", "docs/b.md", "main/a.md"} {
		_, err = store.File(commits[0].ID, name, 100)
		assert.Equal(t, fs.ErrNotExist, err, name)
	}
	content, err := store.File(commits[0].ID, "docs/a.md", 7)
	require.NoError(t, err)
	assert.Equal(t, "second\n", string(content))
}

func TestPeelReadsOnPastATagThatIsNoCommit(t *testing.T) {
	path := t.TempDir()
	shell(t, path, "", `git init -q; touch a; git add a; git commit -qm one
		git tag file HEAD:a; git tag light; git tag -am note noted; git tag -am note nested noted`)
	dir, err := gitdir.Open(path)
	require.NoError(t, err)
	tags, absent := dir.Refs.Tags, strings.Repeat("1", 40)

	peeled := dir.Peel([]string{tags["file"], absent, tags["light"], tags["noted"], tags["nested"]})

	head, err := dir.Commit(dir.Head.Commit)
	require.NoError(t, err)
	assert.Equal(t, map[string]*gitdir.Commit{tags["light"]: head, tags["noted"]: head, tags["nested"]: head}, peeled)
}
