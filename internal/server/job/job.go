// Package job describes the work in the queue. Jobs outlive upgrades, so their JSON is a format.
package job

import (
	"encoding/json"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/branchwise/branchwise/internal/server/queue"
	"github.com/branchwise/branchwise/internal/webhook"
)

// oneAtATime drops a job while an equal one is unfinished.
var oneAtATime = river.UniqueOpts{ByArgs: true, ByState: []rivertype.JobState{
	rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateRunning,
	rivertype.JobStateRetryable, rivertype.JobStateScheduled,
}}

// Visit brings one repository up to date, starting with what a person just did there.
// Without a Delivery it is our own idea, such as the retry of a visit that failed.
type Visit webhook.RepositoryEvent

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

// Write makes the writes that a visit decided on and had to put off.
type Write struct {
	InstallationID int64 `json:"installation_id"`
	RepositoryID   int64 `json:"repository_id"`
	ForPerson      bool  `json:"for_person,omitempty"`
}

// Kind names the job.
func (Write) Kind() string { return "write" }

// InsertOpts picks the lane.
func (w Write) InsertOpts() river.InsertOpts {
	if w.ForPerson {
		return river.InsertOpts{Queue: queue.People}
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

// VisitDue visits those of an installation's repositories that are due.
type VisitDue struct {
	InstallationID int64 `json:"installation_id"`
}

// Kind names the job.
func (VisitDue) Kind() string { return "survey" }

// InsertOpts picks the lane.
func (VisitDue) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: queue.Background, Priority: 2}
}

// Checks checks those of an installation's pull requests that are due.
type Checks struct {
	InstallationID int64 `json:"installation_id"`
}

// Kind names the job.
func (Checks) Kind() string { return "checks" }

// InsertOpts picks the lane.
func (Checks) InsertOpts() river.InsertOpts { return river.InsertOpts{Queue: queue.Checks} }

// Button is a press of one of a check run's buttons.
type Button webhook.PullEvent

// Kind names the job.
func (Button) Kind() string { return "button" }

// InsertOpts picks the lane, and drops a delivery that was queued before.
func (Button) InsertOpts() river.InsertOpts { return oncePerDelivery() }

// MergeGroup answers a merge queue.
type MergeGroup webhook.PullEvent

// Kind names the job.
func (MergeGroup) Kind() string { return "merge_group" }

// InsertOpts picks the lane, and drops a delivery that was queued before.
func (MergeGroup) InsertOpts() river.InsertOpts { return oncePerDelivery() }

// StopSuites switches off the check suites that GitHub makes for the App in a repository.
type StopSuites struct {
	RepositoryID int64 `json:"repository_id"`
}

// Kind names the job.
func (StopSuites) Kind() string { return "stop_suites" }

// InsertOpts picks the lane. Finished jobs are kept for a day, so a repository that refuses is asked once a day.
func (StopSuites) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: queue.Background, Priority: 3, UniqueOpts: river.UniqueOpts{ByArgs: true}}
}

func oncePerDelivery() river.InsertOpts {
	return river.InsertOpts{Queue: queue.Checks, UniqueOpts: river.UniqueOpts{ByArgs: true}}
}

// Reconcile erases what is past keeping, and lists every installation for changes whose deliveries never came.
type Reconcile struct {
	AfterStart bool `json:"after_start,omitempty"`
}

// Kind names the job.
func (Reconcile) Kind() string { return "reconcile" }

// KindAliases names a job that earlier versions queued.
func (Reconcile) KindAliases() []string { return []string{"prune"} }

// InsertOpts picks the lane.
func (Reconcile) InsertOpts() river.InsertOpts { return housekeeping() }

// Redeliver asks GitHub to send again the deliveries that failed.
type Redeliver struct {
	AfterStart bool `json:"after_start,omitempty"`
}

// Kind names the job.
func (Redeliver) Kind() string { return "redeliver" }

// InsertOpts picks the lane.
func (Redeliver) InsertOpts() river.InsertOpts { return housekeeping() }

func housekeeping() river.InsertOpts {
	return river.InsertOpts{Queue: queue.Background, UniqueOpts: oneAtATime}
}

// Subject is the ids that a job's log lines carry, as slog's key and value pairs.
func Subject(args river.JobArgs) []any {
	var ids webhook.RepositoryEvent // Every job has these under the same names, if at all.
	encoded, _ := json.Marshal(args)
	_ = json.Unmarshal(encoded, &ids)
	return []any{"delivery", ids.Delivery, "installation", ids.InstallationID, "repository", ids.RepositoryID}
}
