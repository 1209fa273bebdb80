package basecheck_test

import (
	"hash/crc32"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/audit"
	"github.com/branchwise/branchwise/internal/audit/source"
	"github.com/branchwise/branchwise/internal/basecheck"
	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/sandbox/gitdata"
	"github.com/branchwise/branchwise/internal/sandbox/needs"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// An everyday change is a person's, into the labelled work branch, from a branch that is neither long-lived
// nor named like this. The table has no say in it, so its other exemptions count against it.
var notEveryday = regexp.MustCompile(`^(release|hotfix|backport|dependabot|renovate)[/-]`)

// The corpus has no files, so this holds only what the table does with a snapshot. `bot audit` replays full clones.
func TestCorpusReplay(t *testing.T) {
	corpus := needs.Corpus(t)
	file, err := os.Open(filepath.Join(corpus, "labels.tsv"))
	require.NoError(t, err)
	defer file.Close()
	labels, err := audit.ReadLabels(file)
	require.NoError(t, err)

	// Each half of the owners must pass alone, so that a gain in one hides no loss in the other.
	var failed, caught [2]audit.Rate
	count := func(rate *audit.Rate, hit bool) {
		if rate.Total++; hit {
			rate.Count++
		}
	}
	for _, label := range labels {
		git, err := gitdata.Open(filepath.Join(corpus, label.Repo))
		require.NoError(t, err)
		read, err := source.Serve(t.Context(), label.Repo, git)
		require.NoError(t, err)
		result := detect.Default().Detect(read)
		config := vcsconfig.New(result.Best(), result.Conventions).Normal()
		routes := basecheck.RoutesOf(config)
		owner, _, _ := strings.Cut(strings.ToLower(label.Repo), "/")
		half := crc32.ChecksumIEEE([]byte(owner)) % 2
		for _, pull := range read.Pulls[:min(len(read.Pulls), 20)] {
			verdict := basecheck.JudgeMerged(config, read, pull)
			if count(&failed[half], verdict.Fails); verdict.Fails {
				t.Logf("fails: %s: %s: %q: %s", label.Repo, pull.Head, pull.Title, verdict.Message)
			}
			if pull.Base != label.WorkBranch || pull.Author.Automated() && !pull.Author.IsCodingAgent() ||
				!pull.FromFork && routes.IsLongLived(pull.Head) || notEveryday.MatchString(pull.Head) ||
				len(routes.Pipeline) < 2 || routes.Pipeline[len(routes.Pipeline)-1] == pull.Base {
				continue
			}
			// People reach the default branch without choosing it, and agents pick production too.
			// With no files to go by, a typed docs: would stand in for them, so the change touches code.
			mistake := basecheck.Change{
				Head: pull.Head, Base: routes.Pipeline[len(routes.Pipeline)-1], Title: pull.Title,
				Author: pull.Author, Fork: pull.FromFork, Files: map[string]bool{"main.go": true},
			}
			if mistake.Base != config.Conventions.DefaultBranch {
				mistake.Author = snapshot.Person{Name: "Copilot", Bot: true}
			}
			verdict = basecheck.Judge(config, mistake)
			if count(&caught[half], verdict.Fails); !verdict.Fails {
				t.Logf("missed: %s: %s into %s: %q", label.Repo, pull.Head, mistake.Base, pull.Title)
			}
		}
	}
	for half := range 2 {
		t.Logf("half %d: %+v failed, %+v caught", half, failed[half], caught[half])
		assert.Less(t, failed[half].Share(), 0.02)
		assert.GreaterOrEqual(t, caught[half].Share(), 0.95)
	}
}
