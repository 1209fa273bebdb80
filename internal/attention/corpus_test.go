package attention_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-github/v93/github"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/attention"
	"github.com/branchwise/branchwise/internal/audit"
	"github.com/branchwise/branchwise/internal/audit/source"
	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/ghhistory"
	"github.com/branchwise/branchwise/internal/sandbox"
	"github.com/branchwise/branchwise/internal/sandbox/gitdata"
	"github.com/branchwise/branchwise/internal/sandbox/needs"
)

// With -v this prints the figures that the manual quotes, and every reason that is given.
func TestCorpusAsOneAccount(t *testing.T) {
	corpus := needs.Corpus(t)
	file, err := os.Open(filepath.Join(corpus, "labels.tsv"))
	require.NoError(t, err)
	defer file.Close()
	labels, err := audit.ReadLabels(file)
	require.NoError(t, err)

	type ranked struct {
		estimate int
		attention.Assessment
	}
	var all []ranked
	for _, label := range labels {
		git, err := gitdata.Open(filepath.Join(corpus, label.Repo))
		require.NoError(t, err)
		gh := sandbox.Start(sandbox.Options{})
		gh.AddRepo("acme/app", git)
		client := clientOf(t, gh)
		glances, err := ghhistory.Glance(t.Context(), client, gh.Host().GraphQL, []string{"acme/app"})
		require.NoError(t, err)
		read, err := source.API(client, gh.Host().GraphQL).Read(t.Context(), "acme/app")
		require.NoError(t, err)
		gh.Close()
		r := ranked{attention.Estimate(&glances[0]), attention.Assess(read, detect.Default().Detect(read), time.Now())}
		all = append(all, r)
		if r.estimate == 0 && r.Score > 0 {
			t.Logf("%s: not noticed at a glance", label.Repo)
		}
		for _, reason := range r.Reasons {
			t.Logf("%s (labelled %s): %s %v", label.Repo, label.WorkBranch, reason.Sentence, reason.Links)
		}
	}
	slices.SortStableFunc(all, func(a, b ranked) int { return b.estimate - a.estimate })
	first, promising, worthy, noticed, wrong, checked := 0, 0, 0, 0, 0, 0
	for i, r := range all {
		wrong, checked = wrong+r.WrongBases, checked+r.PullsChecked
		if r.estimate > 0 {
			promising++
		}
		if r.Score == 0 {
			continue
		}
		if worthy++; r.estimate > 0 {
			noticed++
		}
		if i < 25 {
			first++
		}
	}
	t.Logf("%d of the first 25 have several branches or a finding", first)
	t.Logf("the glance picks %d of %d, with %d of the %d that do", promising, len(all), noticed, worthy)
	t.Logf("%d of %d recent pull requests went to a wrong base", wrong, checked)
	require.GreaterOrEqual(t, first, 18)
}

func clientOf(t *testing.T, gh *sandbox.GitHub) *http.Client {
	url := gh.Host().GraphQL
	client, err := github.NewClient(github.WithAuthToken(gh.UserToken("octocat")), github.WithURLs(&url, &url))
	require.NoError(t, err)
	return client.Client()
}
