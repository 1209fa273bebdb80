// Package graph answers GitHub's GraphQL API for the stand-in, over the part of
// the schema that concerns history, pull requests and issue edits.
package graph

import (
	"time"

	"github.com/branchwise/branchwise/internal/sandbox/gitdata"
)

// Repository is what can be asked about one repository.
type Repository struct {
	ID                      int64
	NodeID, Owner, Name     string
	Private, Fork, Archived bool
	CreatedAt               time.Time
	PushedAt                time.Time // zero for the time of the newest commit
	Git                     *gitdata.Repo
	// ContentsHidden is set for a caller who may see the repository, but not its files.
	ContentsHidden bool
	// MergeMethods are those allowed: merge, squash, rebase. With none, all three
	// settings read false, as they may for an App without write access.
	MergeMethods []string
	// Rules are those of the active rulesets, by branch.
	Rules  map[string][]Rule
	URL    string
	Quirks map[Quirk]bool
	// LivePulls gives the pull requests that were opened on the stand-in.
	LivePulls func() []LivePull
	// IssueEdits gives the revisions of an issue's body, oldest (the original) first.
	IssueEdits func(number int) (edits []Edit, ok bool)
}

// Edit is an issue's whole body after one edit.
type Edit struct {
	At     time.Time
	Editor string
	Bot    bool
	Body   string
}
