package check_test

import (
	"cmp"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/agents/check"
	"github.com/branchwise/branchwise/internal/audit"
	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/ghhistory"
	"github.com/branchwise/branchwise/internal/sandbox/gitdata"
	"github.com/branchwise/branchwise/internal/sandbox/graph"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// An everyday change is a person's, into the labelled work branch, from a branch that is neither long-lived
// nor named like this. The checker's own rules have no say in it, so its other exemptions count against it.
var notEveryday = regexp.MustCompile(`^(release|hotfix|backport|dependabot)[/-]`)

// With -v this prints the figures that docs/check.md quotes.
func TestCorpusReplay(t *testing.T) {
	corpus := os.Getenv("BRANCHWISE_CORPUS")
	if corpus == "" {
		t.Skip("BRANCHWISE_CORPUS is not set")
	}
	file, err := os.Open(filepath.Join(corpus, "labels.tsv"))
	require.NoError(t, err)
	defer file.Close()
	labels, err := audit.ReadLabels(file)
	require.NoError(t, err)

	var failed, caught, caughtOfAll audit.Rate
	count := func(rate *audit.Rate, hit bool) {
		rate.Total++
		if hit {
			rate.Count++
		}
	}
	for _, label := range labels {
		git, err := gitdata.Open(filepath.Join(corpus, label.Repo))
		require.NoError(t, err)
		config := detected(t, git)
		pulls := slices.SortedFunc(slices.Values(git.Pulls()), func(a, b *gitdata.Pull) int { return b.MergedAt.Compare(a.MergedAt) })
		for _, pull := range pulls[:min(len(pulls), 20)] {
			change := check.Change{Head: pull.Head, Base: pull.Base, Number: pull.Number, Title: pull.Title, Fork: pull.Fork, Bot: strings.HasSuffix(pull.Author, "[bot]")}
			report := check.Run(config, change, false)
			count(&failed, !report.Passed)
			if !report.Passed {
				t.Logf("fails: %s (%s): %s into %s, not %s: %q", label.Repo, config.Workflow, pull.Head, pull.Base, config.Base(), pull.Title)
			}

			production := cmp.Or(config.Conventions.ProductionBranch, last(config.Conventions.Environments))
			backMerge := !pull.Fork && slices.Contains(config.Conventions.Branches(), pull.Head)
			if production == "" || production == label.WorkBranch || pull.Base != label.WorkBranch || change.Bot || backMerge {
				continue
			}
			change.Base = production
			report = check.Run(config, change, false)
			count(&caughtOfAll, !report.Passed)
			if notEveryday.MatchString(pull.Head) {
				continue
			}
			count(&caught, !report.Passed)
			if report.Passed {
				t.Logf("missed: %s: %s into %s: %q", label.Repo, pull.Head, production, pull.Title)
			}
		}
	}
	for name, rate := range map[string]audit.Rate{"failed": failed, "everyday changes caught": caught, "caught, whatever their name": caughtOfAll} {
		t.Logf("%s: %d of %d (%.1f%%)", name, rate.Count, rate.Total, 100*rate.Share())
	}
	assert.Less(t, failed.Share(), 0.03)
	assert.GreaterOrEqual(t, caught.Share(), 0.95)
}

func last(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return names[len(names)-1]
}

// detected is the config that the App would store if its first candidate were confirmed.
func detected(t *testing.T, git *gitdata.Repo) vcsconfig.Config {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		query, _ := io.ReadAll(r.Body)
		answer, _ := graph.Execute(r.Context(), query, func(owner, name string) *graph.Repository {
			return &graph.Repository{Owner: owner, Name: name, Git: git}
		})
		_, _ = w.Write(answer)
	}))
	defer server.Close()
	history, err := ghhistory.Read(t.Context(), server.Client(), server.URL, "octo-org", "app")
	require.NoError(t, err)
	result := detect.Default().Detect(history)
	return vcsconfig.Config{Workflow: result.Best(), Conventions: result.Conventions}
}
