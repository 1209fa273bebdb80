package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/db/dbtest"
	"github.com/branchwise/branchwise/internal/sandbox"
	"github.com/branchwise/branchwise/internal/sandbox/gitdata"
	"github.com/branchwise/branchwise/internal/sandbox/needs"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/webhook"
)

// BRANCHWISE_OLD_PROGRAMS lists released programs, as PATH lists folders. Each one confirms the corpus into a database
// of its own. This version then opens that database, and reads every history again a fortnight later.
func TestAnUpgradeReopensNoIssue(t *testing.T) {
	corpus, releases := needs.Corpus(t), filepath.SplitList(os.Getenv("BRANCHWISE_OLD_PROGRAMS"))
	if len(releases) == 0 {
		t.Skip("BRANCHWISE_OLD_PROGRAMS is not set")
	}
	for _, release := range releases {
		t.Run(filepath.Base(release), func(t *testing.T) {
			t.Parallel()
			w := newStoppedWorld(t)
			w.patience, w.options.DatabaseURL = 30*time.Minute, dbtest.SQLite(t)
			answers := w.confirmWithRelease(release, corpus)

			w.store = dbtest.Open(t, w.options.DatabaseURL)
			w.age(15*24*time.Hour, "repositories", "detected_at", "detected_push_at", "refresh_at")
			upgradedAt := time.Now()
			w.start()
			w.settle()
			reopened := 0
			for repo, answer := range answers {
				row, err := w.store.Repository(t.Context(), repo.ID)
				require.NoError(t, err)
				require.True(t, row.DetectedAt.Time().After(upgradedAt), "%s was read again", repo.FullName())
				assert.Equal(t, answer, w.config(repo), repo.FullName())
				if issue := w.onlyIssue(repo); issue.IsOpen() {
					reopened++
					question, _, _ := strings.Cut(issue.Body(), "- [ ]")
					t.Errorf("%s was reopened: %s", repo.FullName(), question)
				}
			}
			t.Logf("%d of %d issues were reopened", reopened, len(answers))
		})
	}
}

// confirmWithRelease runs a released server until each proposal has had its "Yes", and returns what it serves.
func (w *world) confirmWithRelease(program, corpus string) map[*sandbox.Repo]vcsconfig.Config {
	old, ownURL := &replica{world: w, port: freePort(w.t)}, w.url
	old.process = w.command(program, "serve")
	old.process.Env, old.process.Stderr = append(old.process.Env, fmt.Sprint("PORT=", old.port)), w.log
	require.NoError(w.t, old.process.Start())
	w.url = old.address()
	defer func() {
		assert.NoError(w.t, old.signal(syscall.SIGTERM))
		w.url = ownURL
		w.DeliverTo(w.url + webhook.Path)
	}()
	w.await("the release to be ready", func() bool { return get(w.url+"/readyz") == http.StatusOK })
	w.DeliverTo(w.url + webhook.Path)

	repos := w.installCorpus(corpus)
	w.await("the issues", func() bool {
		return !slices.ContainsFunc(repos, func(repo *sandbox.Repo) bool { return len(repo.BotIssues()) == 0 })
	})
	repos = slices.DeleteFunc(repos, func(repo *sandbox.Repo) bool {
		return w.onlyIssue(repo).Tick(maintainer, "confirm") != nil
	})
	answers := map[*sandbox.Repo]vcsconfig.Config{}
	for _, repo := range repos {
		w.await(repo.FullName()+" to close", func() bool {
			return !w.onlyIssue(repo).IsOpen() || w.onlyIssue(repo).Tick(maintainer, "back") == nil
		})
		answers[repo] = w.config(repo)
	}
	return answers
}

// installCorpus installs the App on each history of the corpus, under its own owner.
func (w *world) installCorpus(corpus string) (repos []*sandbox.Repo) {
	found, err := filepath.Glob(filepath.Join(corpus, "*", "*", "pulls.json"))
	require.NoError(w.t, err)
	require.NotEmpty(w.t, found)
	byOwner := map[string][]*sandbox.Repo{}
	for _, pulls := range found {
		dir := filepath.Dir(pulls)
		git, err := gitdata.Open(dir)
		require.NoError(w.t, err)
		owner := filepath.Base(filepath.Dir(dir))
		repo := w.addHistory(owner+"/"+filepath.Base(dir), git)
		repos, byOwner[owner] = append(repos, repo), append(byOwner[owner], repo)
	}
	for owner, picked := range byOwner {
		w.Install(owner, picked...)
	}
	return repos
}
