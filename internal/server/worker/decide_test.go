package worker

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/google/go-github/v93/github"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/comment"
	"github.com/branchwise/branchwise/internal/dialogue"
	"github.com/branchwise/branchwise/internal/dialogue/dialoguetest"
	"github.com/branchwise/branchwise/internal/server/job"
	"github.com/branchwise/branchwise/internal/webhook"
	"github.com/branchwise/branchwise/internal/workflow"
)

const listLag = 45 * time.Second

var (
	now        = time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)
	maintainer = webhook.Person{Login: "maintainer"}
	outsider   = webhook.Person{Login: "outsider"}
	routine    = job.Visit{}
)

// asked is a repository that was read an hour ago, and whose issue shows the proposal.
func asked() *repoState {
	s := &repoState{
		row:    db.Repository{ID: 1, FullName: "acme/widgets", Watched: true, PushedAt: db.At(now.Add(-day))},
		github: githubState{DefaultBranch: "main"},
	}
	found := contentFacts{file: &fileFacts{}, detection: new(dialoguetest.Result(workflow.GitFlow, 0.95))}
	s.takeContents(found, routine, now.Add(-time.Hour))
	s.github.CreatingSince, s.github.Title = now, s.wanted().Title
	s.adopt(s.live("open"))
	return s
}

func (s *repoState) wanted() comment.Issue { return comment.Render(s.dialogue, comment.Repository{}) }

func (s *repoState) live(state string) *github.Issue {
	at, want := &github.Timestamp{Time: now}, s.wanted()
	return &github.Issue{
		Number: new(7), State: &state, Title: &want.Title, Body: &want.Body, UpdatedAt: at, ClosedAt: at,
	}
}

func saying(text string) job.Visit {
	return job.Visit{Sender: maintainer, At: now, Comment: &webhook.Comment{ID: 5, Commands: comment.Commands(text)}}
}

func TestWhatIsRead(t *testing.T) {
	pushed := func(s *repoState) { s.row.PushedAt = db.At(now) }
	expired := func(s *repoState) { s.row.RefreshAt = db.At(now) }
	confirmed := func(s *repoState) { s.takeComment(saying("/workflow gitflow"), nil) }
	tick := job.Visit{Sender: maintainer}
	all := reading{file: true, history: true}
	for name, c := range map[string]struct {
		since   []func(*repoState)
		request job.Visit
		want    reading
	}{
		"nothing happened":            {nil, routine, reading{}},
		"a push":                      {steps(pushed), routine, reading{file: true}},
		"expired with no push":        {steps(expired), routine, reading{}},
		"expired after a push":        {steps(expired, pushed), routine, all},
		"a tick waits for no reading": {steps(expired, pushed), tick, reading{}},
		"a new default branch":        {steps(func(s *repoState) { s.github.DefaultBranch = "2.x" }), routine, all},
		"an answer's branches":        {steps(confirmed), routine, reading{branches: true}},
		"a history has them too":      {steps(confirmed, expired, pushed), routine, all},
		"a tick after a push":         {steps(confirmed, pushed), tick, reading{branches: true}},
		"a pushed config":             {nil, job.Visit{FilesChanged: true}, reading{file: true}},
		"a plain answer":              {nil, saying("/workflow gitflow"), reading{}},
		"a command names a branch": {
			nil, saying("/workflow set work_branch next"), reading{branches: true, typedBranches: true},
		},
		"redetect":                 {nil, saying("/redetect"), all},
		"excluded and never asked": {steps(func(s *repoState) { *s = repoState{} }), routine, reading{}},
	} {
		s := asked()
		for _, change := range c.since {
			change(s)
		}
		require.Equal(t, c.want, s.readingDue(c.request, now), name)
	}
}

func steps(changes ...func(*repoState)) []func(*repoState) { return changes }

func TestWhatTheIssuesStateMeans(t *testing.T) {
	for name, c := range map[string]struct {
		found  issueFacts
		status string
		issue  int
	}{
		"still open":     {issueFacts{readAt: now, live: asked().live("open")}, StatusAsked, 7},
		"closed":         {issueFacts{readAt: now, live: asked().live("closed")}, StatusDismissed, 7},
		"deleted":        {issueFacts{readAt: now}, StatusDismissed, 0},
		"issues are off": {issueFacts{}, StatusAsked, 7},
	} {
		s := asked()
		s.takeIssue(c.found, listLag)
		require.Equal(t, []any{c.status, c.issue, false}, []any{s.status(), s.github.Issue, s.needsIssue(now)}, name)
	}
}

func TestAWriteOfUnknownOutcomeIsRepeatedOnlyOnceListsHaveCaughtUp(t *testing.T) {
	for age, stillUnknown := range map[time.Duration]bool{listLag - 1: true, listLag: false} {
		creating := &repoState{github: githubState{CreatingSince: now.Add(-age)}}
		creating.takeIssue(issueFacts{readAt: now}, listLag)
		require.Equal(t, stillUnknown, !creating.unknownWriteSince().IsZero())

		replying := asked()
		replying.github.Replies = []reply{{To: 5, SendingSince: now.Add(-age)}}
		replying.takeIssue(issueFacts{readAt: now, live: replying.live("open")}, listLag)
		require.Equal(t, stillUnknown, !replying.unknownWriteSince().IsZero())
		replying.takeIssue(issueFacts{readAt: now, live: replying.live("open"), replyPosted: true}, listLag)
		require.Empty(t, replying.github.Replies)
	}
}

func TestWhichTicksCount(t *testing.T) {
	type step struct {
		by     webhook.Person
		ticked []string
	}
	yes, no := []string{"confirm"}, []string{"other"}
	for name, c := range map[string]struct {
		edits  []step
		status string
	}{
		"a maintainer's":            {[]step{{maintainer, yes}}, StatusConfirmed},
		"an outsider's":             {[]step{{outsider, yes}}, StatusAsked},
		"taken back":                {[]step{{maintainer, yes}, {maintainer, nil}}, StatusAsked},
		"taken back by an outsider": {[]step{{maintainer, yes}, {outsider, nil}}, StatusConfirmed},
		"put back by an outsider":   {[]step{{maintainer, yes}, {maintainer, nil}, {outsider, yes}}, StatusAsked},
		"a change of mind":          {[]step{{maintainer, no}, {maintainer, nil}, {maintainer, yes}}, StatusConfirmed},
		"erased by our own write":   {[]step{{maintainer, yes}, {theApp, nil}}, StatusConfirmed},
	} {
		s := asked()
		before := webhook.Boxes{Screen: s.dialogue.View().Screen}
		var history []edit
		for _, e := range c.edits {
			after := webhook.Boxes{Screen: before.Screen, Ticked: e.ticked}
			history = append(history, edit{Edit: webhook.Edit{Before: before, After: after}, by: e.by, at: now})
			before = after
		}
		runs := s.newRuns(routine, s.live("open"), history)
		s.takeTicks(tickFacts{runs: runs, mayAnswer: map[webhook.Person]bool{maintainer: true}})
		require.Equal(t, c.status, s.status(), name)
	}
}

func TestOnlyWhatDiffersIsWritten(t *testing.T) {
	s := asked()
	_, needed := s.issueChange(s.wanted())
	require.False(t, needed)

	s.github.Shown.Title = "A person's own title"
	for range 2 { // the second is a redelivery
		s.takeContents(contentFacts{}, saying("/workflow waterfall\n/workflow gitflow"), now)
	}
	change, _ := s.issueChange(s.wanted())
	require.Equal(t, github.UpdateIssueRequest{
		Body: new(s.wanted().Body), State: new("closed"), StateReason: new("completed"),
	}, change)
	require.Equal(t, []int64{5}, s.github.ReactTo)
	require.Len(t, s.github.Replies, 1)
}

func TestErrorsLoseTheRepositorysName(t *testing.T) {
	cause := errors.New("cause")
	for text, want := range map[string]string{
		`Get "https://h/repos/old/name/git/ref/heads/secret": EOF`: `Get "https://h/[repository]": EOF`,
		`GET https://h/repos/acme/widgets/issues/1: 500`:           `GET https://h/[repository]: 500`,
		`no Repository with the name 'ACME/Widgets'`:               `no Repository with the name '[repository]'`,
	} {
		err := asked().withoutNames(fmt.Errorf("%s %w", text, cause))
		require.EqualError(t, err, want+" cause")
		require.ErrorIs(t, err, cause)
	}
}
func TestRefreshesSpreadOverTheWeekAndThenComeWeekly(t *testing.T) {
	installed := time.Date(2027, 1, 4, 10, 30, 0, 0, time.UTC)
	perDay := map[time.Weekday]int{}
	for id := int64(9000); id < 16000; id++ {
		first := refreshTime(id, installed)
		require.WithinRange(t, first, installed.Add(dialogue.Validity), installed.Add(2*dialogue.Validity))
		perDay[first.Weekday()]++

		redone := first.Add(time.Hour)
		require.WithinRange(t, refreshTime(id, redone), redone.Add(dialogue.Validity), redone.Add(2*dialogue.Validity))
	}
	for day := range time.Weekday(7) {
		require.InDelta(t, 1000, perDay[day], 150, day)
	}
}
