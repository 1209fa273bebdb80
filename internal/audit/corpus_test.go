package audit_test

import (
	"cmp"
	"encoding/csv"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/branchwise/branchwise/internal/audit"
	"github.com/branchwise/branchwise/internal/audit/source"
	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/sandbox/gitdata"
	"github.com/branchwise/branchwise/internal/sandbox/needs"
)

// With -v these tests print figures for the repositories that were tuned on. The floors are a miss or two
// under those, so that a rule which serves only one repository can be removed.

func corpus(t *testing.T, folder string) (dir string, labels []audit.Label) {
	t.Helper()
	dir = filepath.Join(needs.Corpus(t), folder)
	return dir, readLabels(t, filepath.Join(dir, "labels.tsv"))
}

func readLabels(t *testing.T, path string) []audit.Label {
	t.Helper()
	file, err := os.Open(path)
	require.NoError(t, err)
	defer file.Close()
	labels, err := audit.ReadLabels(file)
	require.NoError(t, err)
	return labels
}

// eachHistory calls visit for several histories at once, and what it returns for one at a time.
func eachHistory(t *testing.T, dir string, labels []audit.Label,
	visit func(audit.Label, *gitdata.Repo) (record func(), err error)) {
	t.Helper()
	var group errgroup.Group
	var recording sync.Mutex
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, label := range labels {
		group.Go(func() error {
			git, err := gitdata.Open(filepath.Join(dir, label.Repo))
			if err != nil {
				return err
			}
			record, err := visit(label, git)
			if err == nil {
				recording.Lock()
				defer recording.Unlock()
				record()
			}
			return err
		})
	}
	require.NoError(t, group.Wait())
}

func TestCorpusAccuracy(t *testing.T) {
	dir, labels := corpus(t, "")
	clones := t.TempDir()
	for _, label := range labels {
		out, err := exec.Command("git", "clone", "--quiet", "--shared", "--no-checkout", "--template=",
			filepath.Join(dir, label.Repo), filepath.Join(clones, label.Repo)).CombinedOutput()
		require.NoError(t, err, "%s", out)
	}
	report := run(t, audit.Plan{
		Labels: labels, Sources: []audit.Source{source.Sandbox(dir), source.Clones(clones)},
		Packs: []*detect.Pack{detect.Default()},
	})
	require.Empty(t, report.Unread)
	summary, _, _ := strings.Cut(markdown(t, report), "\n## Pack default, source")
	t.Log(summary)

	for i, floor := range []struct{ right, byLabel, proposed, wrongProposals, workBranch, migrations int }{
		{224, 211, 201, 2, 224, 2},
		{223, 211, 205, 3, 223, 2},
	} {
		score := report.Scores[i]
		assert.GreaterOrEqual(t, score.Right.Count, floor.right, score.Source)
		assert.GreaterOrEqual(t, score.RightByLabel.Count, floor.byLabel, score.Source)
		assert.GreaterOrEqual(t, score.Proposed.Count, floor.proposed, score.Source)
		assert.LessOrEqual(t, score.RightProposals.Total-score.RightProposals.Count, floor.wrongProposals, score.Source)
		assert.GreaterOrEqual(t, score.WorkBranch.Count, floor.workBranch, score.Source)
		assert.LessOrEqual(t, score.Migrations.Count, floor.migrations, score.Source)
		for _, band := range score.Calibration {
			assert.GreaterOrEqual(t, band.Right.Share(), band.MeanConfidence-0.05, "%s is overconfident from %v",
				score.Source, band.From)
		}
	}
}

func TestCorpusMigrationsAreFound(t *testing.T) {
	dir, labels := corpus(t, "migrations")
	for _, c := range []struct {
		from  audit.Source
		floor int
	}{{source.Sandbox(dir), 4}, {source.Clones(dir), 1}} {
		var found []string
		for _, label := range labels {
			read, err := c.from.Read(t.Context(), label.Repo)
			require.NoError(t, err)
			m := detect.Default().Detect(read).Migration
			if m != nil && m.To == label.Workflow && string(m.From) == column(t, dir, "before")[label.Repo] {
				found = append(found, label.Repo)
			}
		}
		t.Logf("%s: %d of %d found: %v", c.from.Name, len(found), len(labels), found)
		assert.GreaterOrEqual(t, len(found), c.floor, c.from.Name)
	}
}

func TestCorpusConventionsHoldForwardInTime(t *testing.T) {
	dir, labels := corpus(t, "")
	totals, statedBy := map[string]audit.Rate{}, map[string]int{}
	eachHistory(t, dir, labels, func(label audit.Label, git *gitdata.Repo) (func(), error) {
		rates, err := conventionsOnReplay(t.Context(), detect.Default(), label.Repo, git)
		return func() {
			for key, rate := range rates {
				totals[key] = audit.Rate{Count: totals[key].Count + rate.Count, Total: totals[key].Total + rate.Total}
				statedBy[key]++
			}
		}, err
	})
	assert.GreaterOrEqual(t, len(totals), 7)
	// Prefixes are stated although passers-by ignore them.
	lowerFloors := map[string]float64{"branch_prefixes": 0.85}
	for _, key := range slices.Sorted(maps.Keys(totals)) {
		t.Logf("%s: %.1f%% (%d of %d) in %d repositories", key, 100*totals[key].Share(), totals[key].Count,
			totals[key].Total, statedBy[key])
		assert.GreaterOrEqual(t, totals[key].Share(), cmp.Or(lowerFloors[key], 0.90), key)
	}
}

func TestCorpusMigrationsRaiseDrift(t *testing.T) {
	dir, labels := corpus(t, "migrations")
	assert.GreaterOrEqual(t, len(drifting(t, dir, labels)), 4)
}

func TestCorpusSteadyHistoriesSeldomRaiseDrift(t *testing.T) {
	dir, labels := corpus(t, "")
	tags := column(t, dir, "tags")
	migrated := func(label audit.Label) bool { return strings.Contains(tags[label.Repo], "migrated") }
	assert.LessOrEqual(t, len(drifting(t, dir, slices.DeleteFunc(labels, migrated))), 5)
}

func drifting(t *testing.T, dir string, labels []audit.Label) (repos []string) {
	eachHistory(t, dir, labels, func(label audit.Label, git *gitdata.Repo) (func(), error) {
		drifts, err := driftsOnReplay(t.Context(), detect.Default(), label.Repo, git)
		return func() {
			if drifts {
				repos = append(repos, label.Repo)
			}
		}, err
	})
	slices.Sort(repos)
	t.Logf("%d of %d raise drift: %v", len(repos), len(labels), repos)
	return repos
}

// column reads one of the columns that an audit ignores, by repository.
func column(t *testing.T, dir, name string) map[string]string {
	t.Helper()
	file, err := os.Open(filepath.Join(dir, "labels.tsv"))
	require.NoError(t, err)
	defer file.Close()
	table := csv.NewReader(file)
	table.Comma, table.LazyQuotes = '\t', true
	rows, err := table.ReadAll()
	require.NoError(t, err)
	cells := map[string]string{}
	for _, row := range rows[1:] {
		cells[row[0]] = row[slices.Index(rows[0], name)]
	}
	return cells
}
