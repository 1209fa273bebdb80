// Package dialogue is the conversation that ends in a confirmed config: one pure state machine behind both the
// issue and the terminal. It applies events. The packages below it hold the answer, find drift and make the screens.
package dialogue

import (
	"slices"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/dialogue/answer"
	"github.com/branchwise/branchwise/internal/dialogue/drift"
	"github.com/branchwise/branchwise/internal/dialogue/screen"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// Validity is how long a detection stands before it is redone.
const Validity = answer.Validity

// How much a State remembers.
const (
	keptEvents    = 200
	keptScreens   = 30
	keptProposals = 5 // besides the latest and the baseline
	keptEditions  = 30
)

// State is all that is known of one repository's dialogue. The zero value is
// a dialogue that has not begun. It is stored as JSON, so the names are a format.
type State struct {
	Format int `json:"format,omitempty"`
	answer.Record
	// Open says whether the issue should be open.
	Open bool `json:"open,omitempty"`
	// WantsDetection asks for a Detected event, and WantsPullRequest for a Published one.
	WantsDetection   bool `json:"wants_detection,omitempty"`
	WantsPullRequest bool `json:"wants_pull_request,omitempty"`
	// MayReopenPullRequest is set while a person is asking for the pull request.
	// Without it, one that somebody closed must stay closed.
	MayReopenPullRequest bool `json:"may_reopen_pull_request,omitempty"`
	// PullRequest is set once one has been asked for.
	PullRequest *PullRequest `json:"pull_request,omitempty"`

	Screens   []screen.Screen  `json:"screens,omitempty"` // the last is showing
	Moved     answer.Moment    `json:"moved,omitzero"`    // when a person last moved the screen
	Proposals answer.Proposals `json:"proposals,omitempty"`

	Baseline int          `json:"baseline,omitempty"` // the proposal that drift is measured from
	Raised   drift.Raised `json:"heard,omitempty"`
	Hinted   bool         `json:"hinted,omitempty"` // a plain comment has had its hint
	// Dismissed is set if the issue had been closed unanswered when the account's default was inherited.
	Dismissed bool `json:"dismissed,omitempty"`

	File        string   `json:"file,omitempty"`         // the edition of the vcs-config.yml last read
	ForeignFile bool     `json:"foreign_file,omitempty"` // that file was written for another repository
	Given       []string `json:"given,omitempty"`        // the editions of our own answers
	Seen        []string `json:"seen,omitempty"`         // digests of event ids

	NoHistory bool             `json:"no_history,omitempty"`
	Hint      vcsconfig.System `json:"hint,omitempty"`
}

// PullRequest is how the last attempt to put the config into the repository ended.
type PullRequest struct {
	URL     string `json:"url,omitempty"`
	Problem string `json:"problem,omitempty"`
}

// Started reports whether there is something to show in an issue.
func (s State) Started() bool { return len(s.Screens) > 0 }

// Latest is the newest detection, or nil.
func (s State) Latest() *detect.Result {
	if len(s.Proposals) == 0 {
		return nil
	}
	return &s.Proposals[len(s.Proposals)-1].Result
}

func (s State) latest() int { return s.Proposals.Latest().Number }

// View is the screen that is showing.
func (s State) View() screen.View {
	switch {
	case s.Started():
		return s.presenter().View(s.showing())
	case s.Config != nil:
		return s.presenter().View(screen.Screen{Step: screen.Done})
	}
	return s.presenter().View(s.presenter().First())
}

// Notices says what a person should know about the stored answer.
func (s State) Notices() []string { return s.presenter().Notices() }

// Knows reports whether a screen, as the body names it, is one that this dialogue showed lately.
func (s State) Knows(token string) bool {
	return slices.ContainsFunc(s.Screens, func(c screen.Screen) bool { return c.Token() == token })
}

func (s State) showing() screen.Screen {
	if !s.Started() {
		return screen.Screen{}
	}
	return s.Screens[len(s.Screens)-1]
}

func (s State) presenter() screen.Presenter {
	return screen.Presenter{
		Record: s.Record, Proposals: s.Proposals, NoHistory: s.NoHistory, Hint: s.Hint,
		ForeignFile: s.ForeignFile, FileAgrees: s.FileAgrees(),
	}
}
