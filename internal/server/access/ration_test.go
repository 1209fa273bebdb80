package access

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/db"
)

func TestWhoseCommentIsChecked(t *testing.T) {
	asked := func(count int, login string, repositoryID int64, allowance string) []db.Outsider {
		check := db.Outsider{Login: login, RepositoryID: repositoryID, Allowance: allowance, CheckedAt: db.Now()}
		return slices.Repeat([]db.Outsider{check}, count)
	}
	stranger := claimant{login: "a", repositoryID: 1}
	member := claimant{login: "a", repositoryID: 1, associated: true}
	writer := claimant{login: "a", repositoryID: 1, wroteIn: []int64{1}}
	flood := asked(questionsForAll, "b", 1, strangers)
	for name, c := range map[string]struct {
		who      claimant
		lastHour []db.Outsider
		want     step
	}{
		"a stranger's third":         {stranger, asked(2, "a", 2, strangers), askGitHub},
		"a stranger's fourth":        {stranger, asked(3, "a", 2, strangers), ignore},
		"a member refused elsewhere": {member, asked(9, "a", 2, colleagues), askGitHub},
		"a member refused here":      {member, asked(3, "a", 1, colleagues), ignore},
		"a stranger who joined":      {member, asked(3, "a", 1, strangers), askGitHub},
		"a member in a flood":        {member, flood, askGitHub},
		"a writer among members":     {writer, asked(500, "b", 1, colleagues), askGitHub},
		"a stranger in a flood":      {stranger, flood, listWriters},
		"once writers were listed":   {stranger, append(asked(1, "", 1, strangers), flood...), ignore},
		"when lists are used up too": {stranger, append(asked(writerListCalls, "", 2, strangers), flood...), ignore},
	} {
		require.Equal(t, c.want, c.who.nextStep(c.lastHour, time.Now()), name)
	}
	later := time.Now().Add(2 * askAgainAfter)
	require.Equal(t, askGitHub, member.nextStep(asked(3, "a", 1, colleagues), later))
	require.Equal(t, ignore, stranger.nextStep(asked(3, "a", 1, strangers), later))
}
