package copies_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/branchwise/branchwise/internal/copies"
	"github.com/branchwise/branchwise/internal/snapshot"
)

func commit(id, author string, day int, message string) snapshot.Commit {
	return snapshot.Commit{
		ID: strings.Repeat(id, 40), Message: message, AuthoredAt: time.Unix(1e9, 0).AddDate(0, 0, day),
		Author: snapshot.Person{Name: author, Email: author + "@example.com"},
	}
}

var fix = commit("a", "dev-1", 0, "Round the tax (#12)")

func TestCopiesByTheirCommitsAlone(t *testing.T) {
	for _, c := range []struct {
		author  string
		day     int
		message string
		want    bool
	}{
		{"dev-2", 1, "Other words\n\n(cherry picked from commit " + fix.ID + ")", true},
		{"dev-1", 0, "Other words", true},
		{"dev-1", 1, "Round the tax.", true},
		{"bot", 1, "[1.4] Round the tax (#12) (backport #15)", true},
		{"bot", 1, "release/1.4: round the tax (#12) [1.4]", true},
		{"dev-2", 1, "Round the tax", false},
		{"dev-1", 1, "Test what #12 did", false},
		{"dev-1", 1, "docs: Round the tax", false},
		{"dev-1", 1, "Revert \"Round the tax (#12)\"\n\nThis reverts commit " + fix.ID + ".", false},
	} {
		_, found := copies.NewIndex([]snapshot.Commit{commit("b", c.author, c.day, c.message)}).Find(fix, nil)
		assert.Equal(t, c.want, found, c.message)
	}
}

func TestDiffsConfirmOrFindACopy(t *testing.T) {
	change := copies.Diff{"tax.go": {"-floor(x)", "-old()", "+round(x)", "+new()"}}
	adapted := copies.Diff{"tax.go": {"-trunc(y)", "+round(y)"}}
	half := copies.Diff{"moved.go": {"-floor(x)", "+round(x)"}}
	for _, c := range []struct {
		message string
		diff    copies.Diff
		want    bool
	}{
		{"Round the tax", adapted, true},
		{"Round the tax", copies.Diff{"other.go": {"+x"}}, false},
		{"Backport #12", half, true},
		{"Backport #12", adapted, false},
		{"Catch up\n\n* Round the tax\n* More", half, true},
		{"Other words", change, true},
		{"Other words", half, false},
	} {
		other := commit("b", "dev-2", 1, c.message)
		diffs := map[string]copies.Diff{fix.ID: change, other.ID: c.diff}
		_, found := copies.NewIndex([]snapshot.Commit{other}).Find(fix, diffs)
		assert.Equal(t, c.want, found, "%s %v", c.message, c.diff)
	}
}

func TestARepeatedSubjectMustMatchInContent(t *testing.T) {
	change := commit("a", "dev-1", 0, "Fix CI")
	line := []snapshot.Commit{commit("b", "dev-1", 2, "Fix CI"), commit("c", "dev-1", 1, "Fix CI")}
	_, found := copies.NewIndex(line).Find(change, nil)
	assert.False(t, found)

	got, _ := copies.NewIndex(line).Find(change, map[string]copies.Diff{
		change.ID: {"ci.yml": {"+this"}}, line[0].ID: {"ci.yml": {"+this"}}, line[1].ID: {"ci.yml": {"+that"}},
	})
	assert.Equal(t, line[0], got)
}

func TestARevertedCopyIsNone(t *testing.T) {
	picked := commit("b", "dev-1", 0, fix.Message)
	revert := commit("c", "dev-1", 1, "Undo it\n\nThis reverts commit "+picked.ID+".")
	_, found := copies.NewIndex([]snapshot.Commit{revert, picked}).Find(fix, nil)
	assert.False(t, found)
}

func TestATrailerWithNoIDLinksNothing(t *testing.T) {
	const trailer = "\n\n(cherry picked from commit on main)"
	index := copies.NewIndex([]snapshot.Commit{commit("b", "dev-2", 1, "Other"+trailer)})
	_, found := index.Find(commit("a", "dev-1", 0, "Round the tax"+trailer), nil)
	assert.False(t, found)
}

func TestAPickIsFoundWhateverItsMessage(t *testing.T) {
	part := rapid.SampledFrom([]string{"[", "]", "(", ")", "#", "1.2", ": ", " ", "\n", "* ", "é", "abcdef0"})
	rapid.Check(t, func(t *rapid.T) {
		message := strings.Join(rapid.SliceOf(part).Draw(t, "message"), "")
		index := copies.NewIndex([]snapshot.Commit{commit("b", "dev-1", 0, message)})
		_, found := index.Find(commit("a", "dev-1", 0, message), nil)
		require.True(t, found)
	})
}
