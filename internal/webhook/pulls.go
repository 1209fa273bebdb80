package webhook

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// CheckName is the name of the guard's check run.
	CheckName = "Branchwise"
	// MergeGroupID is the external id of a run on a merge queue's commit. Other runs' ids start with
	// the pull request's number and a colon, because payloads list no pull request from a fork.
	MergeGroupID = "merge-group"
)

// PullEvent is a reason for the guard to look. Some are queued as JSON, so the names are a format.
type PullEvent struct {
	Delivery     string `json:"delivery,omitempty"`
	RepositoryID int64  `json:"repository_id"`
	Number       int64  `json:"number,omitempty"`
	Commit       string `json:"commit,omitempty"`

	// Head is the pull request's commit as of the event, and PushedAt is set if the event is the push that brought it.
	Head     string    `json:"-"`
	PushedAt time.Time `json:"-"`
	NewSuite bool      `json:"-"` // GitHub has made a check suite that the App did not ask for.

	// Outsider is the author of a fork's pull request to a public repository, unless GitHub counts them among the team.
	Outsider   string `json:"outsider,omitempty"`
	Closed     bool   `json:"closed,omitempty"`
	Rerun      bool   `json:"rerun,omitempty"`       // Commit's run is to be written again
	MergeGroup bool   `json:"merge_group,omitempty"` // a merge queue waits for a run on Commit

	Button string `json:"button,omitempty"` // the identifier of the one that Sender pressed
	RunID  string `json:"run_id,omitempty"` // the external id of its run
	Sender Person `json:"sender,omitzero"`
}

// checkPayload is the part of a check run, a check suite or a merge group that we need.
type checkPayload struct {
	Name       string `json:"name"`
	HeadSHA    string `json:"head_sha"`
	ExternalID string `json:"external_id"`
}

func (e *payload) pullEvent(delivery string) *PullEvent {
	if e.Action == "edited" && e.Changes.Title == nil && e.Changes.Base == nil {
		return nil
	}
	pull := e.PullRequest
	event := &PullEvent{Delivery: delivery, RepositoryID: e.Repository.ID, Number: e.Number}
	event.Closed, event.Head = e.Action == "closed", pull.Head.SHA
	if e.Action == "synchronize" {
		event.PushedAt = pull.UpdatedAt
	}
	// Only the team can edit someone else's pull request.
	byTeam := e.Action == "edited" && e.Sender != pull.User && !e.Sender.isBot()
	if IsOutsider(pull.Head.Repo.ID != e.Repository.ID, e.Repository.Private, pull.Association) && !byTeam {
		event.Outsider = pull.User.Login
	}
	return event
}

// IsOutsider reports whether a pull request's author could be anyone at all.
func IsOutsider(fromFork, private bool, association string) bool {
	return fromFork && !private && !slices.Contains([]string{"OWNER", "MEMBER", "COLLABORATOR"}, association)
}

func (e *payload) checkEvent(name, delivery string) *PullEvent {
	event := &PullEvent{Delivery: delivery, RepositoryID: e.Repository.ID}
	switch run := e.CheckRun; {
	case name == "merge_group":
		event.MergeGroup, event.Commit = true, e.MergeGroup.HeadSHA
	case name == "check_suite":
		event.Rerun, event.NewSuite = e.Action == "rerequested", e.Action == "requested"
		event.Commit = e.CheckSuite.HeadSHA
	case run.Name != CheckName:
		return nil
	case run.ExternalID == MergeGroupID:
		event.MergeGroup, event.Commit = true, run.HeadSHA
	default:
		number, _, _ := strings.Cut(run.ExternalID, ":")
		event.Number, _ = strconv.ParseInt(number, 10, 32)
		event.Commit, event.Rerun = run.HeadSHA, e.Action == "rerequested"
		event.Button, event.RunID, event.Sender = e.RequestedAction.Identifier, run.ExternalID, e.person()
	}
	if event.Commit == "" {
		return nil
	}
	return event
}
