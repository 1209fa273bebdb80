package githistory_test

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/githistory"
	"github.com/branchwise/branchwise/internal/githistory/gitdir"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/workflow"
)

var now = time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)

func hosted(t testing.TB, w workflow.Name) string {
	dir := filepath.Join(t.TempDir(), "app.git")
	require.NoError(t, sample.Write(dir, w, now))
	return dir
}

// shell runs a script in dir, with $ORIGIN as the URL of a repository.
func shell(t testing.TB, dir, origin, script string) {
	command := exec.Command("sh", "-ec", script)
	command.Dir = dir
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "ORIGIN=" + origin, "GIT_CONFIG_NOSYSTEM=1",
		// Nothing may outlive the script.
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=maintenance.auto", "GIT_CONFIG_VALUE_0=false",
		"GIT_AUTHOR_NAME=octocat", "GIT_AUTHOR_EMAIL=octocat@example.com",
		"GIT_COMMITTER_NAME=octocat", "GIT_COMMITTER_EMAIL=octocat@example.com",
	}
	out, err := command.CombinedOutput()
	require.NoError(t, err, "%s", out)
}

// follow runs the commands that a gap suggests.
func follow(t testing.TB, dir string, gap snapshot.Gap) {
	for _, command := range regexp.MustCompile("`(git [^`]*)`").FindAllStringSubmatch(gap.Note, -1) {
		shell(t, dir, "", command[1])
	}
}

func read(t testing.TB, path string) *snapshot.Snapshot {
	s, err := githistory.Read(t.Context(), path)
	require.NoError(t, err)
	return s
}

func TestBareRepository(t *testing.T) {
	s := read(t, hosted(t, workflow.GitFlow))
	assert.Equal(t, []string{"app", "main", "develop"}, []string{s.Name, s.DefaultBranch, s.LikelyWorkBranch()})
	assert.Positive(t, s.Branch("develop").Distance.Ahead)
	assert.Equal(t, "v1.6.1", s.Tags[0].Name)
	assert.Equal(t, s.Branch("main").Tip, s.Tags[0].Commit, "an annotated tag is peeled")
	assert.Contains(t, s.Paths, ".github/workflows/test.yml")
	assert.False(t, s.PullsRead)
	assert.Empty(t, s.Pulls)
	assert.Empty(t, s.Gaps)
}

func TestEveryKindOfCopyReadsAlike(t *testing.T) {
	origin := hosted(t, workflow.GitFlow)
	want := read(t, origin)
	const clone = "git clone -q $ORIGIN app; cd app; "
	const jujutsu = clone + `mkdir -p .jj/repo/store; mv .git .jj/repo/store/git
		printf git >.jj/repo/store/git_target; git --git-dir .jj/repo/store/git config core.bare true; `
	for name, c := range map[string]struct{ script, path string }{
		"clone":            {clone, "app"},
		"subfolder":        {clone, "app/.github/workflows"},
		"file":             {clone, "app/README.md"},
		"git folder":       {clone, "app/.git/refs"},
		"symbolic link":    {clone + "ln -s app/src ../link", "link"},
		"linked worktree":  {clone + "git worktree add -q ../other -b topic", "other/src"},
		"separate git dir": {"git clone -q --separate-git-dir store $ORIGIN app", "app"},
		"shared":           {"git clone -q --shared $ORIGIN app", "app"},
		"shared twice": {`git clone -q --shared --bare $ORIGIN one; git clone -q --shared one app
			echo ../../../one/objects >app/.git/objects/info/alternates`, "app"},
		"quoted alternate": {`git clone -q --shared $ORIGIN app
			printf '# note\n/gone\n"%s/objects"\n.\n' $ORIGIN >app/.git/objects/info/alternates`, "app"},
		"mirror": {"git clone -q --mirror $ORIGIN app.git", "app.git/objects"},
		"bare with worktree": {`git clone -q --bare $ORIGIN app.git
			git -C app.git worktree add -q ../app develop`, "app"},
		"bare, fetching pull requests": {`git clone -q --bare $ORIGIN app.git
			git -C app.git config remote.origin.fetch '+refs/pull/*/head:refs/remotes/origin/pr/*'`, "app.git"},
		"detached":          {clone + "git checkout -q v1.1.0", "app"},
		"orphan branch":     {clone + "git checkout -q --orphan pages", "app"},
		"on another branch": {"git clone -q -b develop $ORIGIN app", "app"},
		"named remote":      {"git clone -q -o work $ORIGIN app", "app"},
		"remote with slash": {"git clone -q -o Team/a.b $ORIGIN app", "app"},
		"stale and unpushed": {clone + `git reset -q --hard v1.1.0; git checkout -qb production
			git commit -q --allow-empty -m mine`, "app"},
		"negative refspec": {clone + "git config --add remote.origin.fetch '^refs/heads/wip/*'", "app"},
		"fetched pull requests": {clone + `git update-ref refs/remotes/origin/pr/7 HEAD
			git config --add remote.origin.fetch '+refs/pull/*/head:refs/remotes/origin/pr/*'`, "app"},
		"branches stored elsewhere": {clone + `git config remote.origin.fetch '+refs/heads/*:refs/remotes/o/*'
			git for-each-ref --format='delete %(refname)' refs/remotes | git update-ref --no-deref --stdin
			git fetch -q; git symbolic-ref refs/remotes/o/HEAD refs/remotes/o/main`, "app"},
		"pull request checkout": {clone + "git config branch.main.merge refs/pull/7/head", "app"},
		"rebase with merges":    {clone + "git config branch.main.rebase merges", "app"},
		"included remote": {clone + `mv .git/config .git/more
			printf '[includeIf "gitdir:app/"]\npath = more\n' >.git/config`, "app"},
		"sparse": {clone + "git sparse-checkout set src", "app/src"},
		"extensions": {clone + `git config core.repositoryformatversion 1
			git config extensions.preciousObjects true`, "app"},
		"offset deltas":      {clone + "git gc -q --aggressive", "app"},
		"named deltas":       {clone + "git -c repack.useDeltaBaseOffset=false repack -adfq", "app"},
		"first index format": {clone + "git -c pack.indexVersion=1 repack -adfq", "app"},
		"loose objects":      {clone + "mv .git/objects/pack ..; cat ../pack/*.pack | git unpack-objects -q", "app"},
		"stray refs": {clone + `echo x >.git/refs/tags/.DS_Store; git rev-parse HEAD >.git/refs/remotes/origin/x.lock
			touch .git/refs/heads/y.lock .git/refs/remotes/origin/empty .git/packed-refs.lock
			git tag key HEAD:README.md`, "app"},
		"stray indexes": {clone + `cd .git/objects/pack; cp pack-*.idx no-pack.idx
			seq 999 >._pack-1.idx; seq 999 >._pack-1.pack; touch empty.idx empty.pack`, "app"},
		"edited config": {clone + `printf '\357\273\277' >c; sed 's/$/\r/' .git/config >>c
			printf '[Alias]\n l = "log \\"x\\"" ; c\n[pull]\n rebase\n' >>c; mv c .git/config`, "app"},
		"jujutsu": {jujutsu, "app/src"},
		"second jujutsu workspace": {jujutsu + `cd ..; mv app first; mkdir -p app/.jj
			echo ../../first/.jj/repo >app/.jj/repo`, "app"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			shell(t, dir, origin, c.script)
			assert.Equal(t, want, read(t, filepath.Join(dir, c.path)))

			repository, err := gitdir.Open(filepath.Join(dir, c.path))
			require.NoError(t, err)
			tip := cmp.Or(repository.Head.Commit, repository.Refs.Branches["main"])
			_, err = repository.File(tip, "package.json", 1<<10)
			assert.NoError(t, err)
		})
	}
}

func TestRefsBehindALink(t *testing.T) {
	origin, dir := hosted(t, workflow.GitFlow), t.TempDir()
	shell(t, dir, origin, `git clone -q $ORIGIN a; git clone -q $ORIGIN app; cd app/.git
		rm -r refs packed-refs; ln -s ../../a/.git/refs ../../a/.git/packed-refs .`)
	assert.Equal(t, read(t, origin), read(t, filepath.Join(dir, "app")))
}

func TestSHA256(t *testing.T) {
	origin, dir := hosted(t, workflow.GitFlow), t.TempDir()
	shell(t, dir, origin, `git init -q --bare -b main --object-format=sha256 app.git
		git -C $ORIGIN fast-export --all | git -C app.git fast-import --quiet
		git -C app.git config uploadpack.allowFilter true; git clone -q --filter=blob:none "file://$PWD/app.git" app`)
	want := read(t, origin)
	for _, path := range []string{"app.git", "app"} {
		got := read(t, filepath.Join(dir, path))
		assert.Len(t, got.Branch("main").Tip, 64)
		assert.Equal(t, want.Branch("develop").Distance, got.Branch("develop").Distance)
		assert.Equal(t, want.Commits[want.Tags[0].Commit].Message, got.Commits[got.Tags[0].Commit].Message)
		assert.Len(t, got.Commits, len(want.Commits))
		assert.Equal(t, want.Paths, got.Paths)
		assert.Equal(t, want.Files, got.Files)
	}
}

func TestReftable(t *testing.T) {
	if exec.Command("git", "init", "--ref-format=reftable", t.TempDir()).Run() != nil {
		t.Skip("reftable needs git 2.45")
	}
	origin, dir := hosted(t, workflow.GitFlow), t.TempDir()
	shell(t, dir, origin, "git clone -q --ref-format=reftable $ORIGIN app; "+
		"git -C app worktree add -q ../other -b topic; "+
		"git clone -q --bare --ref-format=reftable $ORIGIN app.git; git init -q --ref-format=reftable empty")
	assert.Empty(t, read(t, filepath.Join(dir, "empty")).DefaultBranch)
	for path, branch := range map[string]string{"app": "main", "other": "topic", "app.git": "main"} {
		assert.Equal(t, read(t, origin), read(t, filepath.Join(dir, path)))
		repository, err := gitdir.Open(filepath.Join(dir, path))
		require.NoError(t, err)
		assert.Equal(t, branch, repository.Head.Branch)
	}
}

func TestTheCommandInAGapClosesIt(t *testing.T) {
	origin := hosted(t, workflow.GitFlow)
	shell(t, origin, "", "git config uploadpack.allowFilter true")
	want := read(t, origin)
	for _, c := range []struct {
		flags, says string
		blinding    bool
	}{
		{"--depth 1", "shallow", true},
		{"--depth 10 --no-single-branch", "shallow", true},
		{"--single-branch", "single-branch", true},
		{"--single-branch -o work -b v1.1.0", "single-branch", true},
		{"--bare --single-branch", "one branch", false},
		{"--no-tags", "without tags", false},
		{"--filter=blob:none", "partial clone", false},
		{"--filter=tree:0 --no-checkout", "list of files", false},
	} {
		t.Run(c.flags, func(t *testing.T) {
			t.Parallel()
			dir := filepath.Join(t.TempDir(), "app")
			shell(t, filepath.Dir(dir), origin, "git clone -q "+c.flags+" file://$ORIGIN app")
			s := read(t, dir)
			require.NotEmpty(t, s.Gaps)
			assert.Contains(t, s.Gaps[0].Note, c.says)
			assert.Equal(t, c.blinding, s.Gaps[0].Blinding)

			for _, gap := range s.Gaps {
				follow(t, dir, gap)
			}
			for _, gap := range read(t, dir).Gaps { // a clone of one tag has yet to learn its default branch
				assert.Contains(t, gap.Note, "does not record the default branch")
				follow(t, dir, gap)
			}
			assert.Equal(t, want, read(t, dir))
		})
	}
}

func TestACloneOfOneTagIsNotEmpty(t *testing.T) {
	origin := hosted(t, workflow.GitFlow)
	for _, flags := range []string{"--depth 1", "--single-branch"} {
		dir := t.TempDir()
		shell(t, dir, origin, "git clone -q -b v1.1.0 "+flags+" file://$ORIGIN .")
		s := read(t, dir)
		require.NotEmpty(t, s.Gaps, flags)
		assert.True(t, s.Gaps[0].Blinding, flags)
	}
}

func TestSeveralRemotes(t *testing.T) {
	project := hosted(t, workflow.GitFlow)
	const fork = "git clone -q --bare --single-branch $ORIGIN fork; git -C fork update-ref refs/heads/main main~1; " +
		"git clone -q fork app; cd app; git remote add upstream $ORIGIN; git fetch -q upstream; "
	commits := func(count int) string {
		return fmt.Sprintf(`for i in $(seq %d); do git commit -q --allow-empty -m ours; done
			git push -qf origin HEAD:main; `, count)
	}
	for script, want := range map[string]string{
		fork:               "upstream",
		fork + commits(2):  "upstream",
		fork + commits(11): "origin",
		fork + "git checkout -q --orphan new; " + commits(2):                                          "origin",
		fork + commits(11) + "git config remote.upstream.gh-resolved base":                            "upstream",
		"git clone -q $ORIGIN app; cd app; git remote add -f a-friend " + hosted(t, workflow.Unclear): "origin",
	} {
		dir := t.TempDir()
		shell(t, dir, project, script)
		s := read(t, filepath.Join(dir, "app"))
		note := "Of this clone's 2 remotes, only the branches of `" + want + "` were read."
		assert.Equal(t, snapshot.Gap{Note: note}, s.Gaps[0])
		assert.Equal(t, "main", s.DefaultBranch)
	}
}

func TestRepositoriesWithNoRemote(t *testing.T) {
	dir := t.TempDir()
	shell(t, dir, "", "git init -q -b master")
	assert.Empty(t, read(t, dir).DefaultBranch)

	shell(t, dir, "", `touch a; git add a; git commit -qm one; git tag -am note master
		git commit -q --allow-empty -m two; git checkout -qb topic; git gc -q`)
	s := read(t, dir)
	assert.Equal(t, "master", s.DefaultBranch, "not the branch that happens to be checked out")
	assert.Equal(t, 2, s.CommitCount, "not the tag of the same name")
	assert.Equal(t, "one", s.Commits[s.Tags[0].Commit].Message)
	assert.Equal(t, []string{"a"}, s.Paths)
	assert.Empty(t, s.Gaps)
}

func TestClearErrors(t *testing.T) {
	dir := t.TempDir()
	_, err := githistory.Read(t.Context(), dir)
	assert.ErrorIs(t, err, githistory.ErrNotARepository)
	assert.EqualError(t, err, dir+": not a Git repository, nor inside one")
	_, err = githistory.Read(t.Context(), filepath.Join(dir, "absent"))
	assert.ErrorIs(t, err, os.ErrNotExist)

	origin := hosted(t, workflow.GitFlow)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = githistory.Read(cancelled, origin)
	assert.ErrorIs(t, err, context.Canceled)

	for script, want := range map[string]string{
		"git clone -q $ORIGIN a; git -C a worktree add -q ../app; rm -rf a":    "which is gone",
		"git clone -q --bare $ORIGIN a; git clone -q --shared a app; rm -rf a": `cannot read the branch "main"`,
	} {
		dir := t.TempDir()
		shell(t, dir, origin, script)
		_, err := githistory.Read(t.Context(), filepath.Join(dir, "app"))
		assert.ErrorContains(t, err, want)
	}
}

func TestMissingCommitsBlind(t *testing.T) {
	dir := hosted(t, workflow.GitFlow)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "refs/heads/develop"), []byte(strings.Repeat("a", 40)), 0o644))
	s := read(t, dir)
	require.Len(t, s.Gaps, 1)
	assert.True(t, s.Gaps[0].Blinding)
}

func TestHugeRepositoryIsReadInPart(t *testing.T) {
	b := sample.Huge(sample.Size{Commits: 6000, Branches: 1000, Pulls: 3000}, now)
	b.Branch("production", "v1.1.0")
	for i := range 1000 {
		b.Tag(fmt.Sprintf("w%d", i), "v1.1.0")
	}
	dir := t.TempDir()
	require.NoError(t, b.Write(dir))
	s := read(t, dir)

	assert.Less(t, len(s.Commits), 1500)
	assert.Equal(t, []string{"main", "develop", "production"}, s.Focus())
	assert.True(t, s.Branch("production").Distance.AtLeast)
	assert.Greater(t, s.Branch("develop").Distance.Ahead, 300)
	assert.Equal(t, "v1.11.0", s.Tags[0].Name, "a release is found behind other tags")
	require.Len(t, s.Gaps, 1)
	assert.Contains(t, s.Gaps[0].Note, "Only 503 of the 1003 branches")
}

func BenchmarkRead(b *testing.B) {
	for _, size := range []sample.Size{
		{Commits: 10_000, Branches: 500, Pulls: 5_000},
		{Commits: 100_000, Branches: 500, Pulls: 50_000},
		sample.Largest,
	} {
		dir := b.TempDir()
		require.NoError(b, sample.Huge(size, now).Write(dir))
		b.Run(fmt.Sprintf("commits=%d/branches=%d/branchwise", size.Commits, size.Branches), func(b *testing.B) {
			for b.Loop() {
				read(b, dir)
			}
		})
		b.Run(fmt.Sprintf("commits=%d/branches=%d/git", size.Commits, size.Branches), func(b *testing.B) {
			for b.Loop() {
				shell(b, dir, "", "git for-each-ref >/dev/null; git log --all -n 2000 >/dev/null")
			}
		})
	}
}
