package worker

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/dialogue"
	"github.com/branchwise/branchwise/internal/server/guard"
)

// savedRows is a repoState in the form in which it is written.
type savedRows struct {
	progress db.SaveProgressParams
	dialogue db.SaveDialogueParams
	served   string // the answer as the guard gets it, to notice a change
	guardOn  bool
}

func (v *visit) load(ctx context.Context) (err error) {
	v.repoState = repoState{}
	if v.row, err = db.Optional(v.Store.Repository(ctx, v.request.RepositoryID)); err != nil {
		return err
	}
	if v.installation, err = db.Optional(v.Store.Installation(ctx, v.row.InstallationID)); err != nil {
		return err
	}
	stored, err := db.Optional(v.Store.Dialogue(ctx, v.row.ID))
	if err != nil {
		return err
	}
	err = errors.Join(
		json.Unmarshal([]byte(cmp.Or(stored.State, "{}")), &v.dialogue),
		json.Unmarshal([]byte(cmp.Or(stored.Issue, "{}")), &v.github))
	if err != nil {
		return fmt.Errorf("read the stored dialogue: %w", err)
	}
	v.saved, err = v.rows(stored.Version)
	return err
}

// save writes whatever has changed in one transaction, even when the job is being stopped.
func (v *visit) save(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx)
	next, err := v.rows(v.saved.dialogue.Version)
	if err != nil || v.row.ID == 0 || next == v.saved {
		return err
	}
	answerChanged := next.served != v.saved.served
	err = v.Store.Transact(ctx, func(q *db.Queries) error {
		if next.dialogue != v.saved.dialogue {
			next.dialogue.Version++
			if saved, err := q.SaveDialogue(ctx, next.dialogue); err != nil || saved == 0 {
				return cmp.Or(err, errors.New("another server changed the dialogue meanwhile"))
			}
		}
		if answerChanged {
			if err := guard.NoteAnswer(ctx, q, v.row.ID, v.saved.guardOn && v.dialogue.Config == nil); err != nil {
				return err
			}
		}
		for _, answer := range v.newAnswers {
			if err := addAnswer(ctx, q, v.row.ID, answer); err != nil {
				return err
			}
		}
		return q.SaveProgress(ctx, next.progress)
	})
	if err != nil {
		return fmt.Errorf("save: %w", err)
	}
	for _, answer := range v.newAnswers {
		v.log.Info("answered", "workflow", answer.Config.Workflow)
	}
	if v.saved, v.newAnswers = next, nil; answerChanged {
		return v.Guard.Resume(ctx, v.row.InstallationID)
	}
	return nil
}

func (s *repoState) rows(version int64) (savedRows, error) {
	progress := db.SaveProgressParams{
		ID: s.row.ID, DetectedAt: s.row.DetectedAt, DetectedPushAt: s.row.DetectedPushAt, RefreshAt: s.row.RefreshAt,
		FilePushAt: s.row.FilePushAt, IssueSeenAt: s.row.IssueSeenAt, AdmittedAt: s.row.AdmittedAt,
		SetAsideAt: s.row.SetAsideAt, Problem: s.row.Problem,
		JudgedDefault: s.row.JudgedDefault, Attention: s.row.Attention, Worth: s.row.Worth,
		Status: s.status(), IssueNumber: int64(s.github.Issue), IssueOpen: s.github.Open,
	}
	if latest := s.dialogue.Latest(); latest != nil {
		progress.DetectedWorkflow, progress.DetectedConfidence = string(latest.Workflow), latest.Confidence
	}
	if s.dialogue.Config != nil {
		progress.ConfirmedWorkflow = string(s.dialogue.Config.Workflow)
	}
	state, stateErr := json.Marshal(s.dialogue)
	github, githubErr := json.Marshal(s.github)
	served, err := json.Marshal(db.StandingAnswer{Config: s.dialogue.Config, Gone: s.dialogue.Gone}.Served())
	saved := db.SaveDialogueParams{
		RepositoryID: s.row.ID, Version: version, State: string(state), Issue: string(github),
	}
	return savedRows{progress, saved, string(served), guard.IsOn(s.dialogue.Config)},
		errors.Join(stateErr, githubErr, err)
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
		row.ProposedWorkflow, row.ProposedConfidence = string(proposal.Best()), proposal.Confidence
		row.Signals = string(signals)
	}
	return q.AddAnswer(ctx, row)
}
