package webhook

import (
	"slices"
	"time"

	"github.com/branchwise/branchwise/internal/comment"
	"github.com/branchwise/branchwise/internal/dialogue"
)

// Work is what a delivery calls for. Only Repository and Pull may be set together.
type Work struct {
	Repository   *RepositoryEvent
	Installation *InstallationEvent
	Pull         *PullEvent
}

// InstallationEvent is a change to an installation, or to the repositories that it covers.
type InstallationEvent struct {
	Delivery       string
	InstallationID int64
	Whole          bool // the installation itself changed: it is new, resumed, or has new permissions

	// The access that was taken from the App.
	Uninstalled, Suspended bool
	RemovedIDs             []int64
}

// RepositoryEvent is what happened in one repository. It is queued as JSON, so the names are a format.
type RepositoryEvent struct {
	Delivery       string `json:"delivery,omitempty"`
	InstallationID int64  `json:"installation_id"`
	RepositoryID   int64  `json:"repository_id"`

	// Issue is set for an event on an issue that looks like ours.
	Issue   int       `json:"issue,omitempty"`
	Opened  bool      `json:"opened,omitempty"`
	Sender  Person    `json:"sender,omitzero"`
	At      time.Time `json:"at,omitzero"`
	Edit    *Edit     `json:"edit,omitempty"`
	Comment *Comment  `json:"comment,omitempty"`

	// FilesChanged is set for a push of the config or the block, and when our pull request closes, reopens or moves.
	FilesChanged bool `json:"files_changed,omitempty"`
	// Overridden comes from the guard, not from a delivery.
	Overridden *dialogue.Override `json:"overridden,omitempty"`
	// AfterStart stands for a change of some issue that may have come before a restore from a backup.
	AfterStart bool `json:"after_start,omitempty"`
}

// Person is whoever caused an event.
type Person struct {
	Login string `json:"login"`
	Bot   bool   `json:"bot,omitempty"`
}

// Edit is a change of an issue's body.
type Edit struct {
	Before Boxes `json:"before"`
	After  Boxes `json:"after"`
}

// Boxes is all that matters of an issue's body: its screen and what is ticked.
type Boxes struct {
	Screen string   `json:"screen"`
	Ticked []string `json:"ticked,omitempty"`
}

// BoxesOf reads an issue's body.
func BoxesOf(body string) Boxes {
	screen, ticked := comment.Boxes(body)
	return Boxes{Screen: screen, Ticked: ticked}
}

// Equal reports whether both have the same ticks on the same screen.
func (b Boxes) Equal(other Boxes) bool {
	return b.Screen == other.Screen && slices.Equal(b.Ticked, other.Ticked)
}

// Comment is a comment that holds commands, or a plain one where our issue asks for words.
type Comment struct {
	ID       int64              `json:"id"`
	Commands []dialogue.Command `json:"commands"`
	// Associated is GitHub's word that the author is a member, collaborator or contributor. It proves no access.
	Associated bool `json:"associated,omitempty"`
}
