// Package job describes the work in the queue. Jobs outlive upgrades, so their JSON is a format.
package job

import (
	"slices"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/branchwise/branchwise/internal/comment"
	"github.com/branchwise/branchwise/internal/dialogue"
	"github.com/branchwise/branchwise/internal/server/queue"
)

// oneAtATime drops a job while an equal one is unfinished.
var oneAtATime = river.UniqueOpts{ByArgs: true, ByState: []rivertype.JobState{
	rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateRunning,
	rivertype.JobStateRetryable, rivertype.JobStateScheduled,
}}

// Visit brings one repository up to date, starting with what a person just did there.
type Visit struct {
	Delivery       string `json:"delivery,omitempty"` // empty for a retry of a survey's visit
	InstallationID int64  `json:"installation_id"`
	RepositoryID   int64  `json:"repository_id"`

	// Issue is set for an event on an issue that looks like ours.
	Issue   int       `json:"issue,omitempty"`
	Opened  bool      `json:"opened,omitempty"`
	Sender  Person    `json:"sender,omitzero"`
	At      time.Time `json:"at,omitzero"`
	Edit    *Edit     `json:"edit,omitempty"`
	Comment *Comment  `json:"comment,omitempty"`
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

// Comment is a comment that holds commands.
type Comment struct {
	ID       int64              `json:"id"`
	Commands []dialogue.Command `json:"commands"`
}

// Kind names the job.
func (Visit) Kind() string { return "visit" }

// ForPerson reports whether somebody is waiting for the visit.
func (v Visit) ForPerson() bool { return v.Sender.Login != "" }

// InsertOpts picks the lane, and drops a delivery that was queued before.
func (v Visit) InsertOpts() river.InsertOpts {
	switch {
	case v.ForPerson():
		return river.InsertOpts{Queue: queue.People, UniqueOpts: river.UniqueOpts{ByArgs: true}}
	case v.Delivery == "":
		return river.InsertOpts{Queue: queue.Background, UniqueOpts: oneAtATime}
	}
	return river.InsertOpts{Queue: queue.Background}
}

// Listing matches our record of an installation and its repositories to GitHub's.
type Listing struct {
	Delivery       string `json:"delivery,omitempty"` // empty for a periodic one
	InstallationID int64  `json:"installation_id"`
	// Recheck has the installation's open issues looked at for ticks that we missed.
	Recheck bool `json:"recheck,omitempty"`
}

// Kind names the job.
func (Listing) Kind() string { return "listing" }

// InsertOpts picks the lane. A delivery's listing is never dropped as a repeat,
// since it has to follow whatever its delivery withdrew.
func (l Listing) InsertOpts() river.InsertOpts {
	if l.Delivery == "" {
		return river.InsertOpts{Queue: queue.Background, Priority: 2, UniqueOpts: oneAtATime}
	}
	return river.InsertOpts{Queue: queue.People}
}

// Survey visits those of an installation's repositories that are due.
type Survey struct {
	InstallationID int64 `json:"installation_id"`
}

// Kind names the job.
func (Survey) Kind() string { return "survey" }

// InsertOpts picks the lane.
func (Survey) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: queue.Background, Priority: 2}
}

// Reconcile lists every installation, for changes whose deliveries never came.
type Reconcile struct {
	AfterStart bool `json:"after_start,omitempty"`
}

// Kind names the job.
func (Reconcile) Kind() string { return "reconcile" }

// InsertOpts picks the lane.
func (Reconcile) InsertOpts() river.InsertOpts { return housekeeping() }

// Redeliver asks GitHub to send again the deliveries that failed.
type Redeliver struct{}

// Kind names the job.
func (Redeliver) Kind() string { return "redeliver" }

// InsertOpts picks the lane.
func (Redeliver) InsertOpts() river.InsertOpts { return housekeeping() }

// Prune erases what is past keeping.
type Prune struct{}

// Kind names the job.
func (Prune) Kind() string { return "prune" }

// InsertOpts picks the lane.
func (Prune) InsertOpts() river.InsertOpts { return housekeeping() }

func housekeeping() river.InsertOpts {
	return river.InsertOpts{Queue: queue.Background, UniqueOpts: oneAtATime}
}

// Subject is the ids that a job's log lines carry, as slog's key and value pairs.
func Subject(args river.JobArgs) []any {
	switch a := args.(type) {
	case Visit:
		return []any{"delivery", a.Delivery, "installation", a.InstallationID, "repository", a.RepositoryID}
	case Listing:
		return []any{"delivery", a.Delivery, "installation", a.InstallationID}
	case Survey:
		return []any{"installation", a.InstallationID}
	}
	return nil
}
