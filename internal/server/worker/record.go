package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/dialogue"
)

// Where a repository stands. One that has not been read has no status.
const (
	StatusEmpty     = "empty"     // it has no commits
	StatusWaiting   = "waiting"   // there is a question, and no issue yet
	StatusRefused   = "refused"   // GitHub would not take the issue
	StatusAsked     = "asked"     // the issue is open and unanswered
	StatusDismissed = "dismissed" // the issue was closed or deleted unanswered
	StatusConfirmed = "confirmed"
	StatusReviewing = "reviewing" // confirmed, with the issue open again
)

// issueRecord is what we have done on GitHub and have still to do. It is stored as JSON.
type issueRecord struct {
	Number int    `json:"number,omitempty"`
	Open   bool   `json:"open,omitempty"`  // as last seen or set
	Title  string `json:"title,omitempty"` // as last set; another on GitHub is a person's choice
	// Prompted is set while a command awaits an issue, which the daily cap doesn't hold back.
	Prompted bool `json:"prompted,omitempty"`
	// CreatingSince is set while it is unknown whether a create went through.
	CreatingSince time.Time `json:"creating_since,omitzero"`
	RefusedOnce   bool      `json:"refused_once,omitempty"`
	Refusal       string    `json:"refusal,omitempty"`
	// UpdatedAt is GitHub's time for the issue's last change, as of the last whole visit.
	UpdatedAt time.Time `json:"updated_at,omitzero"`
	Former    int       `json:"former,omitempty"` // an issue that was deleted or moved away
	Replies   []reply   `json:"replies,omitempty"`

	// File is the blob id of the repository's vcs-config.yml, and FileProblem what is wrong with it.
	File        string `json:"file,omitempty"`
	FileProblem string `json:"file_problem,omitempty"`
}

// record is everything stored about one repository.
type record struct {
	row   db.Repository
	state dialogue.State
	issue issueRecord

	store         *db.Store
	unsaved       []dialogue.Answer
	savedProgress db.SaveProgressParams
	savedDialogue db.SaveDialogueParams
}

func loadRecord(ctx context.Context, store *db.Store, id int64) (r *record, err error) {
	r = &record{store: store}
	if r.row, err = db.Optional(store.Repository(ctx, id)); err != nil {
		return nil, err
	}
	stored, err := db.Optional(store.Dialogue(ctx, id))
	if err != nil {
		return nil, err
	}
	if stored.Version == 0 {
		stored = db.Dialogue{RepositoryID: id, State: "{}", Issue: "{}"}
	}
	if err := errors.Join(json.Unmarshal([]byte(stored.State), &r.state), json.Unmarshal([]byte(stored.Issue), &r.issue)); err != nil {
		return nil, fmt.Errorf("read the stored dialogue: %w", err)
	}
	r.savedProgress, r.savedDialogue = r.progress(), db.SaveDialogueParams(stored)
	return r, nil
}

// save writes whatever has changed in one transaction.
func (r *record) save(ctx context.Context) error {
	if r.row.ID == 0 {
		return nil
	}
	progress := r.progress()
	next, err := r.dialogue()
	if err != nil || (progress == r.savedProgress && next == r.savedDialogue) {
		return err
	}
	err = r.store.Transact(ctx, func(q *db.Queries) error {
		if next != r.savedDialogue {
			next.Version++
			if saved, err := q.SaveDialogue(ctx, next); err != nil {
				return err
			} else if saved == 0 {
				return errors.New("another server changed the dialogue meanwhile")
			}
		}
		for _, answer := range r.unsaved {
			if err := addAnswer(ctx, q, r.row.ID, answer); err != nil {
				return err
			}
		}
		return q.SaveProgress(ctx, progress)
	})
	if err == nil {
		r.savedProgress, r.savedDialogue, r.unsaved = progress, next, nil
	}
	return err
}

func (r *record) dialogue() (db.SaveDialogueParams, error) {
	var config []byte
	state, stateErr := json.Marshal(r.state)
	issue, err := json.Marshal(r.issue)
	if r.state.Config != nil && err == nil {
		config, err = json.Marshal(r.state.Config)
	}
	return db.SaveDialogueParams{
		RepositoryID: r.row.ID, Version: r.savedDialogue.Version,
		State: string(state), Issue: string(issue), Config: string(config),
	}, errors.Join(stateErr, err)
}

func (r *record) progress() db.SaveProgressParams {
	p := db.SaveProgressParams{
		ID: r.row.ID, DetectedAt: r.row.DetectedAt, DetectedPushAt: r.row.DetectedPushAt, RefreshAt: r.row.RefreshAt,
		FilePushAt: r.row.FilePushAt, IssueSeenAt: r.row.IssueSeenAt, AdmittedAt: r.row.AdmittedAt,
		SetAsideAt: r.row.SetAsideAt, Problem: r.row.Problem,
		Status: r.status(), IssueNumber: int64(r.issue.Number), IssueOpen: r.issue.Open,
	}
	if latest := r.state.Latest(); latest != nil {
		p.DetectedWorkflow, p.DetectedConfidence = string(latest.Workflow), latest.Confidence
	}
	if r.state.Config != nil {
		p.ConfirmedWorkflow = string(r.state.Config.Workflow)
	}
	return p
}

func (r *record) status() string {
	confirmed := r.state.Config != nil
	switch {
	case r.state.Open && r.issue.Number == 0 && r.issue.Refusal != "":
		return StatusRefused
	case r.state.Open && r.issue.Number == 0:
		return StatusWaiting
	case r.state.Open && confirmed:
		return StatusReviewing
	case r.state.Open:
		return StatusAsked
	case confirmed:
		return StatusConfirmed
	case r.state.Started():
		return StatusDismissed
	case r.row.DetectedAt != 0:
		return StatusEmpty
	}
	return ""
}

func addAnswer(ctx context.Context, q *db.Queries, repositoryID int64, answer dialogue.Answer) error {
	config, err := json.Marshal(answer.Config)
	if err != nil {
		return err
	}
	row := db.AddAnswerParams{
		RepositoryID: repositoryID, AnsweredBy: answer.Config.ConfirmedBy, AnsweredAt: db.At(answer.Config.ConfirmedAt),
		Workflow: string(answer.Config.Workflow), Config: string(config), Signals: "{}",
	}
	if proposal := answer.Proposal; proposal != nil {
		signals, err := json.Marshal(proposal.Signals)
		if err != nil {
			return err
		}
		row.ProposedWorkflow, row.ProposedConfidence, row.Signals = string(proposal.Best()), proposal.Confidence, string(signals)
	}
	return q.AddAnswer(ctx, row)
}

// apply moves the dialogue, and returns its reply to a mistake, if any.
func (v *visit) apply(event dialogue.Event) (reply string) {
	var outcome dialogue.Outcome
	if v.state, outcome = v.state.Apply(event); outcome.Answer != nil {
		v.unsaved = append(v.unsaved, *outcome.Answer)
		v.log.Info("answered", "workflow", outcome.Answer.Config.Workflow)
	}
	return outcome.Reply
}
