package guard

import (
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"github.com/google/go-github/v93/github"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/agents/check"
	"github.com/branchwise/branchwise/internal/agents/checkout"
	"github.com/branchwise/branchwise/internal/basecheck"
	"github.com/branchwise/branchwise/internal/github/graphql"
	"github.com/branchwise/branchwise/internal/sandbox/gitdata"
	"github.com/branchwise/branchwise/internal/sandbox/graph"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

var (
	testLines  = []string{"develop", "staging", "main"}
	testTopics = []string{"feature/a", "fix/b", "hotfix/c", "copilot/d"}
)

// tangle is a history in which topics are cut from any line, merge lines in, and are tried out on staging.
func tangle(random *rand.Rand, busy bool) *sample.Builder {
	pick := func(names []string) string { return names[random.IntN(len(names))] }
	b := sample.New("main", time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC))
	b.Commit("main", "maintainer", "Begin")
	b.Branch("develop", "main")
	b.Branch("staging", "main")
	var topics []string
	for step := 0; step < 30 || len(topics) < len(testTopics); step++ {
		b.Wait(sample.Day)
		switch roll := random.IntN(10); {
		case roll < 2 && len(topics) < len(testTopics):
			topics = append(topics, testTopics[len(topics)])
			b.Branch(topics[len(topics)-1], pick(testLines))
			b.Commit(topics[len(topics)-1], "dev-1", fmt.Sprint("Start ", step))
		case roll < 4 && len(topics) > 0:
			b.Commit(pick(topics), "dev-1", fmt.Sprint("Go on ", step))
		case roll == 4 && len(topics) > 0:
			b.Merge(pick(testLines), pick(topics), "dev-1")
		case roll == 5 && len(topics) > 0:
			b.Merge(pick(topics), "staging", "dev-1")
		case roll == 6:
			from := random.IntN(len(testLines))
			b.Merge(testLines[from], testLines[(from+1)%len(testLines)], "maintainer")
		case roll == 7 && busy:
			for n := range 70 {
				b.Wait(time.Hour)
				b.Commit("develop", "dev-2", fmt.Sprint("Step ", step, " ", n))
			}
		default:
			b.Commit(pick(testLines), "dev-2", fmt.Sprint("Land ", step))
		}
	}
	return b
}

func fromAPI(t *testing.T, git *gitdata.Repo, config vcsconfig.Config, head, base string) *facts {
	pull := graph.LivePull{Number: 1, Author: "dev-1", Head: head, Base: base, State: "OPEN"}
	pull.HeadSHA, _ = git.Branch(head)
	pulls := func() []graph.LivePull { return []graph.LivePull{pull} }
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet { // These commits have no files, so no comparison lists any.
			_, _ = io.WriteString(w, "{}")
			return
		}
		query, _ := io.ReadAll(r.Body)
		answer, _ := graph.Execute(r.Context(), query, func(string, string) *graph.Repository {
			return &graph.Repository{ID: 7, Git: git, LivePulls: pulls}
		})
		_, _ = w.Write(answer)
	}))
	defer server.Close()
	client := graphql.Client{HTTP: server.Client(), URL: server.URL}
	api := graphql.Repository{Client: client, Owner: "acme", Name: "app"}
	r := reader{api: api, repositoryID: 7, number: 1, head: pull.HeadSHA}
	f, err := r.readPullRequest(t.Context(), linesOf(config))
	require.NoError(t, err)
	rest, err := github.NewClient(github.WithURLs(new(server.URL+"/"), new(server.URL+"/")))
	require.NoError(t, err)
	_, err = r.gather(t.Context(), rest, config, f)
	require.NoError(t, err)
	return f
}

// In a busy history the API shows too little to be exact. It must then err towards passing, and towards not moving.
func TestTheAPIGivesTheVerdictThatACloneDoes(t *testing.T) {
	config := vcsconfig.New(workflow.GitLabFlow, vcsconfig.Conventions{
		WorkBranch: "develop", DefaultBranch: "main", Environments: []string{"staging", "main"}, HotfixBase: "main",
	})
	seen := map[string]int{}
	for seed := range uint64(16) {
		busy := seed%5 == 0
		b, folder := tangle(rand.New(rand.NewPCG(seed, 0)), busy), t.TempDir()
		require.NoError(t, b.Write(folder))
		clone, err := checkout.Open(folder)
		require.NoError(t, err)
		git := b.Repo()
		for _, head := range testTopics {
			for _, base := range testLines {
				where := fmt.Sprintf("seed %d: %s into %s", seed, head, base)
				f := fromAPI(t, git, config, head, base)
				change, exact := f.change(base), newFacts(1)
				exact.pull, exact.repository = f.pull, f.repository
				inClone, err := clone.Complete(config, exact.change(base))
				require.NoError(t, err)
				inClone.Local = check.Local{}
				got, want := check.Run(config, change, false), check.Run(config, inClone, false)
				if !busy {
					require.Equal(t, want.Findings, got.Findings, where)
				}
				require.True(t, got.Passed || !want.Passed, where)
				for _, finding := range got.Findings {
					seen[finding.Rule]++
					if finding.RightBase != "" && f.staysOwnOn(finding.RightBase) {
						seen["movable"]++
						require.Empty(t, inClone.Into[finding.RightBase].Carried, where)
					}
				}
			}
		}
	}
	require.Subset(t, slices.Collect(maps.Keys(seen)), []string{basecheck.BaseRule, basecheck.StartRule, "movable"})
}

func TestNothingIsMovedOffAMergeThatHasChangesOfItsOwn(t *testing.T) {
	config := vcsconfig.New(workflow.GitFlow, vcsconfig.Conventions{WorkBranch: "develop", ProductionBranch: "main"})
	for _, edited := range []bool{false, true} {
		b := sample.New("main", time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC))
		b.Commit("main", "maintainer", "Begin")
		b.Branch("develop", "main")
		b.File("search.go", "package search")
		b.Commit("develop", "dev-2", "Add search")
		if edited {
			b.File("VERSION", "1.0.0")
		}
		b.Merge("main", "develop", "maintainer")
		b.Branch("feature/a", "main")
		b.Commit("feature/a", "dev-1", "Sort results")
		require.Equal(t, !edited, fromAPI(t, b.Repo(), config, "feature/a", "main").staysOwnOn("develop"))
	}
}
