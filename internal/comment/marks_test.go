package comment_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/comment"
	"github.com/branchwise/branchwise/internal/dialogue"
)

func TestEveryScreenCarriesTheStoredAnswer(t *testing.T) {
	d := gitflow().Say("/workflow gitflow: 語 --> ``` <!-- answer:AAAA -->").Say("/workflow set sign_off yes").
		Tick("all-hold")
	for _, body := range []string{render(d), render(d.Reopen()), render(d.Tick("other"))} {
		read, ok := comment.StoredAnswer(strings.ReplaceAll(body, "\n", "\r\n"))
		require.True(t, ok)
		assert.Equal(t, d.Config.Normal(), read.Normal())
	}
	for _, body := range []string{
		"", render(gitflow()), strings.Replace(render(d), "\n<!-- answer:", "\n<!-- answer:x", 1),
	} {
		_, ok := comment.StoredAnswer(body)
		assert.False(t, ok)
	}
}

// The file is a summary as the first release wrote it. It is never regenerated.
func TestAnswerIsReadFromAStoredSummary(t *testing.T) {
	body, err := os.ReadFile("testdata/stored-summary.md")
	require.NoError(t, err)
	read, ok := comment.StoredAnswer(string(body))
	require.True(t, ok)
	assert.Equal(t, []string{"develop", "octocat"}, []string{read.Base(), read.ConfirmedBy})
}

func TestBodyAwaitsWordsUntilTheHintIsGiven(t *testing.T) {
	d := gitflow()
	assert.False(t, comment.AwaitsWords(render(d)))
	assert.True(t, comment.AwaitsWords(render(d.Tick("other", "workflow-custom"))))
	assert.False(t, comment.AwaitsWords(render(d.Deliver(dialogue.Commented{}))))
}
