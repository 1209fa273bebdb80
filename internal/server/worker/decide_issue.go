package worker

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"time"

	"github.com/google/go-github/v93/github"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/comment"
	"github.com/branchwise/branchwise/internal/dialogue"
	"github.com/branchwise/branchwise/internal/server/job"
)

// issueFacts is what a visit read of the App's issue.
type issueFacts struct {
	readAt      time.Time     // zero where issues are off
	live        *github.Issue // nil if there is none
	replyPosted bool          // The reply that GitHub never confirmed is among its comments.
}

// shownIssue is what the App's issue showed when it was last read or written.
type shownIssue struct {
	Title  string `json:"title"`
	Body   string `json:"body"` // a digest
	Locked bool   `json:"locked,omitempty"`
}

func shown(live *github.Issue) shownIssue {
	return shownIssue{Title: live.GetTitle(), Body: digest(live.GetBody()), Locked: live.GetLocked()}
}

// digest ignores line endings and trailing space, which GitHub's web editor changes.
func digest(body string) string {
	hash := sha256.New()
	for line := range strings.Lines(strings.TrimRight(body, " \t\r\n")) {
		hash.Write([]byte(strings.TrimRight(line, " \t\r\n") + "\n"))
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

func isOpen(issue *github.Issue) bool { return issue.GetState() == "open" }

func (s *repoState) isInstalled(installationID int64) bool {
	return s.row.InstallationID == installationID && s.row.RemovedAt == 0 && isActive(s.installation)
}

// ignores reports whether an event needs no call to GitHub. That is so for a plain comment while the issue asks for
// no words, for the opening of the App's own issue, and for anything on another issue that only looks like it.
func (s *repoState) ignores(request job.Visit) bool {
	if request.Comment != nil && len(request.Comment.Commands) == 0 && !s.dialogue.AwaitsWords() {
		return true
	}
	return request.Issue != 0 && s.github.Issue != 0 && (request.Opened || request.Issue != s.github.Issue)
}

// takePlaceInDailyCap reserves one of the day's unprompted issues for the repository. The visit calls it before it
// asks GitHub anything, so that the repository keeps its place if a request fails.
func (s *repoState) takePlaceInDailyCap(now time.Time) {
	status := s.status()
	// A repository that could not be read gets no place, or it would use one up every day.
	wanted := status == StatusWaiting || status == StatusRefused || status == "" && s.row.Problem == ""
	if wanted && s.row.SkipReason == "" && !s.hasPlaceInDailyCap(now) {
		s.row.AdmittedAt = db.At(now)
	}
}

func (s *repoState) hasPlaceInDailyCap(now time.Time) bool {
	return s.row.AdmittedAt > db.At(now.Add(-day))
}

func (s *repoState) mayAskUnprompted(now time.Time) bool {
	return s.row.SkipReason == "" && (s.installation.HandPicked || s.hasPlaceInDailyCap(now))
}

// mayHaveUnknownIssue says whether to search for an issue of the App whose number is not stored. GitHub may have
// created one without replying, or a restored database may have forgotten it. To avoid a duplicate, the visit
// searches whenever it might go on to create an issue.
func (s *repoState) mayHaveUnknownIssue(request job.Visit, now time.Time) bool {
	mayCreate := request.ForPerson() || s.github.Prompted || s.mayAskUnprompted(now)
	return mayCreate || !s.github.CreatingSince.IsZero() || request.AfterStart || s.row.DetectedAt == 0 && s.row.Watched
}

// takeIssue tells the dialogue if a person closed, reopened or removed the issue. It also settles a write that GitHub
// never confirmed: if the issue or the reply is still not listed after listLag, the write failed and can be repeated.
func (s *repoState) takeIssue(found issueFacts, listLag time.Duration) {
	if found.readAt.IsZero() {
		return
	}
	g := &s.github
	if found.replyPosted {
		g.Replies = g.Replies[1:]
	}
	// GitHub doesn't say when an issue was removed or reopened. The event takes the time of the last
	// thing that a person did, so the dialogue accepts it, and still accepts any later tick.
	undated := dialogue.Stamp{At: s.dialogue.Moved.At}
	if found.live != nil {
		if found.live.GetNumber() != g.Issue {
			s.adopt(found.live)
		}
		open := isOpen(found.live)
		// If the issue changed to the state that the dialogue wants, the App changed it and lost GitHub's reply.
		byPerson := open != g.Open && open != s.dialogue.Open
		g.Open, g.Shown = open, shown(found.live)
		if byPerson && open {
			s.apply(dialogue.Reopened{Stamp: undated})
		} else if byPerson {
			s.apply(dialogue.Closed{Stamp: dialogue.Stamp{At: found.live.GetClosedAt().Time}})
		}
	} else if g.Issue != 0 {
		g.FormerIssue, g.Issue, g.Open, g.Replies = g.Issue, 0, false, nil
		s.apply(dialogue.Closed{Stamp: undated})
	}
	if since := s.unknownWriteSince(); !since.IsZero() && found.readAt.Sub(since) >= listLag {
		if g.CreatingSince = (time.Time{}); len(g.Replies) > 0 {
			g.Replies[0].SendingSince = time.Time{}
		}
	}
}

// adopt stores an issue as the App's own. It sets Open to the state that the App last left the issue in, so that
// takeIssue notices if a person has closed or reopened it since.
func (s *repoState) adopt(issue *github.Issue) {
	g := &s.github
	switch {
	case issue.GetNumber() == g.FormerIssue:
		g.Open = false
	case !g.CreatingSince.IsZero():
		g.Open = true
	default:
		g.Open, g.Title = isOpen(issue) || s.dialogue.Open, issue.GetTitle()
	}
	g.Issue, g.Shown = issue.GetNumber(), shown(issue)
	g.CreatingSince, g.Prompted, g.Refusal = time.Time{}, false, ""
}

// unknownWriteSince is when the App sent an issue or a reply that GitHub never confirmed. It is zero if there is none.
func (s *repoState) unknownWriteSince() time.Time {
	if s.github.Issue != 0 && len(s.github.Replies) > 0 {
		return s.github.Replies[0].SendingSince
	}
	return s.github.CreatingSince
}

func (s *repoState) takesIssues() bool { return !s.github.IssuesOff && !s.github.Archived }

func (s *repoState) needsIssue(now time.Time) bool {
	wanted := s.github.Prompted || s.dialogue.Open && s.mayAskUnprompted(now)
	return wanted && s.github.Issue == 0 && s.dialogue.Started() && s.takesIssues()
}

// issueChange is what makes the issue match the dialogue, if anything.
func (s *repoState) issueChange(want comment.Issue) (change github.UpdateIssueRequest, needed bool) {
	g := s.github
	if g.Shown.Body != digest(want.Body) {
		change.Body = &want.Body
	}
	if g.Shown.Title == g.Title && want.Title != g.Title {
		change.Title = &want.Title
	}
	if s.dialogue.Open && !g.Open {
		change.State = new("open")
	} else if !s.dialogue.Open && g.Open {
		change.State, change.StateReason = new("closed"), new("completed")
	}
	return change, change.Body != nil || change.Title != nil || change.State != nil
}
