package audit_test

import (
	"crypto/sha256"
	"flag"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/audit"
	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/detect/convention"
	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/githistory"
	"github.com/branchwise/branchwise/internal/sandbox/needs"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

var shapesHalf = flag.Int("shapes-half", 1, "the owners to measure shapes on: 0 were tuned on, 1 were not")

// TestClonesKeepToTheirShapes learns each clone's shapes with its last 20 changes hidden, and counts how many
// of those changes' titles and changelog files have them.
func TestClonesKeepToTheirShapes(t *testing.T) {
	clones, err := filepath.Glob(filepath.Join(needs.Clones(t), "*", "*", ".git"))
	require.NoError(t, err)
	totals, stated, measured := map[string]audit.Rate{}, map[string]int{}, 0
	for _, clone := range clones {
		clone = filepath.Dir(clone)
		owner := filepath.Base(filepath.Dir(clone))
		if int(sha256.Sum256([]byte(strings.ToLower(owner)))[0]%2) != *shapesHalf {
			continue
		}
		rules, titles, files, ok := splitInTime(t, clone)
		if !ok {
			continue
		}
		measured++
		count := func(key, shape string, texts []string, test func(string) (fits, applies bool)) {
			var rate audit.Rate
			for _, text := range texts {
				if fits, applies := test(text); applies {
					rate.Add(fits)
				}
			}
			t.Logf("%s/%s: %s: %d of %d", owner, filepath.Base(clone), shape, rate.Count, rate.Total)
			totals[key] = audit.Rate{Count: totals[key].Count + rate.Count, Total: totals[key].Total + rate.Total}
			stated[key]++
		}
		if shape := rules.TitleFormat; shape != "" {
			count(vcsconfig.TitleFormatKey, shape, titles, vcsconfig.Shape(shape).TitleTest())
		}
		if shape := rules.ChangelogName; shape != "" {
			count(vcsconfig.ChangelogNameKey, shape, files, func(name string) (bool, bool) {
				return vcsconfig.Shape(shape).Matcher().MatchString(name), true
			})
		}
	}
	require.NotEmpty(t, totals)
	var all audit.Rate
	for key, rate := range totals {
		all = audit.Rate{Count: all.Count + rate.Count, Total: all.Total + rate.Total}
		t.Logf("%s: %.1f%% (%d of %d) in %d of %d repositories", key, 100*rate.Share(), rate.Count, rate.Total,
			stated[key], measured)
	}
	assert.GreaterOrEqual(t, all.Share(), 0.9)
}

// splitInTime gives the conventions that a clone had 20 changes ago, and the titles and changelog files since.
func splitInTime(t *testing.T, clone string) (rules vcsconfig.Conventions, titles, files []string, ok bool) {
	const hidden = 20
	git := func(folder string, args ...string) string {
		out, err := exec.Command("git", append([]string{"-C", folder}, args...)...).Output()
		require.NoError(t, err, "%s: %v", clone, args)
		return strings.TrimSpace(string(out))
	}
	now, err := githistory.Read(t.Context(), clone)
	require.NoError(t, err)
	h := history.Of(now)
	later := h.ChangesOn(h.Work, history.TwoYears)
	if len(later) <= hidden {
		return rules, nil, nil, false
	}
	tip, before := now.Branch(h.Work).Tip, later[hidden-1].At.Add(-time.Second).Format(time.RFC3339)
	cut := git(clone, "rev-list", "--first-parent", "--max-count=1", "--before="+before, tip)
	if cut == "" {
		return rules, nil, nil, false
	}
	past := t.TempDir()
	git(past, "clone", "--quiet", "--bare", "--shared", "--single-branch", "--no-tags", "--template=", clone, ".")
	git(past, "update-ref", "HEAD", cut)
	then, err := githistory.Read(t.Context(), past)
	require.NoError(t, err)
	rules = detect.Default().Detect(then).Conventions
	if rules.ChangelogName != "" && rules.ChangelogPath != "" {
		for file := range strings.FieldsSeq(git(clone, "log", "--first-parent", "--diff-filter=A", "--no-renames",
			"--name-only", "--format=", cut+".."+tip, "--", rules.ChangelogPath)) {
			files = append(files, strings.TrimPrefix(file, rules.ChangelogPath))
		}
	}
	return rules, convention.Titles(later[:hidden]), files, true
}
