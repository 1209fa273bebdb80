package history_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/githistory"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
	"github.com/branchwise/branchwise/internal/snapshot"
)

// project builds a repository with the default branch main, one change a day.
type project struct {
	*sample.Builder
	made int
}

func newProject() *project {
	p := &project{Builder: sample.New("main", time.Date(2025, 1, 6, 9, 0, 0, 0, time.UTC))}
	p.Commit("main", "dev-1", "Begin")
	return p
}

func (p *project) pulls(n int, base string) {
	for range n {
		p.made++
		p.Wait(sample.Day)
		p.Pull(sample.Pull{Base: base, Head: fmt.Sprint("topic-", p.made), Title: fmt.Sprint("Make part ", p.made)})
	}
}

func (p *project) read(t *testing.T) *snapshot.Snapshot {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, p.Write(dir))
	s, err := githistory.Read(t.Context(), dir)
	require.NoError(t, err)
	return s
}

func routesOf(landings []history.Landing) map[string]int {
	routes := map[string]int{}
	for _, landing := range landings {
		routes[landing.From+">"+landing.Branch]++
	}
	return routes
}

func statesOf(h *history.History) map[string]history.State {
	states := map[string]history.State{}
	for _, side := range h.Sides {
		states[side.Name] = side.State
	}
	return states
}

func TestAPromotionIsNoChangeUnderAnyName(t *testing.T) {
	t.Parallel()
	for _, names := range [][2]string{{"develop", "staging"}, {"prova", "staging"}, {"team/work-2", "vetrina"}} {
		p, first, second := newProject(), names[0], names[1]
		p.Branch(first, "main")
		p.Branch(second, "main")
		for range 4 {
			p.pulls(3, first)
			p.Pull(sample.Pull{Base: second, Head: first})
			p.Pull(sample.Pull{Base: "main", Head: second})
		}
		h := history.Of(p.read(t)).WorkingOn(first)
		assert.Equal(t, map[string]int{">" + first: 13}, routesOf(h.Changes), first)
		assert.Equal(t, map[string]int{first + ">" + second: 4, second + ">main": 4}, routesOf(h.Transfers), first)
	}
}

func TestATransferIsKnownByItsCommitsWhicheverHeadCarriesThem(t *testing.T) {
	t.Parallel()
	p := newProject()
	p.Branch("develop", "main")
	p.pulls(4, "develop")
	p.Branch("ship-it", "develop")
	p.Commit("ship-it", "dev-1", "Write the notes")
	p.Pull(sample.Pull{Base: "main", Head: "ship-it"})
	p.pulls(1, "main")
	h := history.Of(p.read(t))
	assert.Equal(t, map[string]int{"develop>main": 1}, routesOf(h.Transfers))
	assert.Equal(t, "ship-it", h.Transfers[0].Head)
	assert.Len(t, h.ChangesOn("main", history.Year), 1)
}

func TestALineIsAheadMaintainedOrEnded(t *testing.T) {
	t.Parallel()
	p := newProject()
	p.pulls(2, "main")
	p.Tag("v3.0.0", "main")
	p.Branch("3.x", "main")
	p.Branch("release-4.0", "main")
	p.pulls(3, "release-4.0")
	p.Merge("main", "release-4.0", "dev-1")
	p.Tag("v4.0.0", "main")
	p.Branch("release-4.1", "main")
	p.pulls(3, "main")
	p.pulls(2, "release-4.1")
	p.Merge("release-4.1", "main", "dev-1")
	p.pulls(2, "3.x")
	assert.Equal(t, map[string]history.State{
		"release-4.1": history.Ahead, "release-4.0": history.Ended, "3.x": history.Maintained,
	}, statesOf(history.Of(p.read(t))))

	p.Wait(history.Year)
	p.pulls(12, "main")
	assert.Equal(t, history.Ended, statesOf(history.Of(p.read(t)))["3.x"])
}

func TestALineThatWasAheadEndsWhenItIsMergedEvenWithoutATag(t *testing.T) {
	t.Parallel()
	p := newProject()
	p.Branch("release-4.2", "main")
	for range 4 {
		p.pulls(1, "release-4.2")
		p.pulls(12, "main")
		p.Merge("release-4.2", "main", "dev-1")
	}
	p.Merge("main", "release-4.2", "dev-1")
	assert.Equal(t, history.Ended, statesOf(history.Of(p.read(t)))["release-4.2"])
}

func TestCopiesMakeALineUnlessTheyAreRoutine(t *testing.T) {
	t.Parallel()
	p := newProject()
	p.Branch("jazzy", "main")
	p.Branch("words", "main")
	for n := range 4 {
		for line, title := range map[string]string{"jazzy": "Stop crash %d", "words": "Translated using Weblate (%d)"} {
			p.Commit("main", "dev-1", fmt.Sprintf(title, n))
			p.Wait(sample.Day)
			p.Commit(line, "dev-1", fmt.Sprintf(title, n))
		}
	}
	h := history.Of(p.read(t))
	assert.Equal(t, map[string]history.State{"jazzy": history.Maintained}, statesOf(h))
	assert.Equal(t, 4, history.Count(h.Sides[0].Own, history.Landing.IsCopy))
	assert.Zero(t, history.Count(h.ChangesOn("main", history.Year), history.Landing.IsCopy))
}

func TestOnlyAWholeFirstWordTellsAChangesKind(t *testing.T) {
	for title, want := range map[string][2]bool{
		"Add search": {true, false}, "feat(api): search": {true, false}, "[ui] Fix the menu": {false, true},
		"Address review comments": {}, "Fixtures for search": {},
	} {
		change := history.Landing{Title: title}
		assert.Equal(t, want, [2]bool{change.IsFeature(), change.IsFix()}, title)
	}
}

func TestAnUnreleasedLineThatKeepsFeedingTheWorkBranchIsNotAhead(t *testing.T) {
	t.Parallel()
	p := newProject()
	p.Tag("v4.0.0", "main")
	p.Branch("5.0", "main")
	for range 3 {
		p.pulls(2, "5.0")
		p.pulls(1, "main")
		p.Merge("main", "5.0", "dev-1")
	}
	p.pulls(1, "5.0")
	assert.Equal(t, history.Maintained, statesOf(history.Of(p.read(t)))["5.0"])
}
