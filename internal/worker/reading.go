package worker

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/google/go-github/v93/github"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/dialogue"
	"github.com/branchwise/branchwise/internal/ghapp"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// readRepository looks at the config file and the history, where either is asked for or due.
func (v *visit) readRepository(ctx context.Context) error {
	asked := v.state.WantsDetection
	inDialogue := v.state.Started() && v.status() != StatusWaiting || v.state.Config != nil
	// A tick's answer is not kept waiting for routine reading.
	routine := (v.row.Watched || inDialogue) && !v.request.ForPerson()
	if !asked && !routine && !v.commanded {
		return nil
	}
	unread := v.row.DetectedAt == 0
	if asked && v.detection == nil || unread || v.row.FilePushAt != v.row.PushedAt {
		if err := v.readFile(ctx); err != nil {
			return err
		}
		v.row.FilePushAt = v.row.PushedAt
	}
	expired := v.row.RefreshAt <= db.Now() && v.row.DetectedPushAt != v.row.PushedAt
	lacking := v.state.Latest() == nil && (v.commanded || v.installation.HandPicked)
	if asked || unread || expired || lacking {
		return v.detect(ctx)
	}
	return nil
}

func (v *visit) detect(ctx context.Context) error {
	now := time.Now()
	if v.detection == nil {
		history, err := v.ReadHistory(ctx, v.client.HTTP, v.App.Host.GraphQL, v.owner, v.name)
		if err != nil {
			return fmt.Errorf("read the history: %w", err)
		}
		v.row.DetectedAt, v.row.DetectedPushAt, v.row.RefreshAt = db.At(now), v.row.PushedAt, db.At(refreshTime(v.row.ID, now))
		if history.DefaultBranch == "" {
			v.row.RefreshAt = 0 // the first push is worth a look at once
			if !v.commanded && !v.installation.HandPicked && !v.state.WantsDetection {
				return nil
			}
		}
		v.detection = new(v.Pack.Detect(history))
		v.OnDetection(*v.detection)
		v.log.Info("detected", "workflow", v.detection.Workflow, "confidence", v.detection.Confidence)
	}
	v.apply(dialogue.Detected{Stamp: dialogue.Stamp{At: now}, Result: *v.detection})
	return nil
}

// refreshTime is the repository's first weekly slot after a detection has
// expired. Slots are scattered by id, so an installation's work spreads over the week.
func refreshTime(repositoryID int64, detectedAt time.Time) time.Time {
	const (
		week = dialogue.Validity
		// Surveys run a little after their slot; that must not cost a whole week.
		grace   = 3 * time.Hour
		scatter = 0x9E3779B97F4A7C15 // 2^64 over the golden ratio
	)
	offset := time.Duration(uint64(repositoryID) * scatter % uint64(week))
	slot := detectedAt.Add(2*week - grace - offset).Truncate(week).Add(offset)
	if expiry := detectedAt.Add(week); slot.Before(expiry) {
		return expiry
	}
	return slot
}

// readFile gives the dialogue the default branch's vcs-config.yml, if it has changed.
func (v *visit) readFile(ctx context.Context) error {
	file, _, _, err := v.client.REST.Repositories.GetContents(ctx, v.owner, v.name, vcsconfig.Path, nil)
	if status := ghapp.Status(err); status == http.StatusNotFound || status == http.StatusConflict || (err == nil && file == nil) {
		v.issue.File, v.issue.FileProblem = "", ""
		return nil
	} else if err != nil {
		return fmt.Errorf("read %s: %w", vcsconfig.Path, err)
	}
	if file.GetSHA() == v.issue.File {
		return nil
	}
	config, err := parseFile(file)
	if err != nil {
		v.issue.File, v.issue.FileProblem = file.GetSHA(), err.Error()
		return nil
	}
	changes, _, err := v.client.REST.Repositories.ListCommits(ctx, v.owner, v.name,
		&github.CommitsListOptions{Path: vcsconfig.Path, ListOptions: github.ListOptions{PerPage: 1}})
	if err != nil {
		return fmt.Errorf("date %s: %w", vcsconfig.Path, err)
	}
	// A commit's date is its author's word, and cannot be later than its push.
	stamp := dialogue.Stamp{At: v.row.PushedAt.Time()}
	if len(changes) > 0 {
		stamp.By = changes[0].GetAuthor().GetLogin()
		if at := changes[0].GetCommit().GetCommitter().GetDate().Time; at.Before(stamp.At) {
			stamp.At = at
		}
	}
	v.issue.File, v.issue.FileProblem = file.GetSHA(), ""
	v.apply(dialogue.FileRead{Stamp: stamp, Config: config})
	return nil
}

func parseFile(file *github.RepositoryContent) (vcsconfig.Config, error) {
	content, err := file.GetContent()
	if err != nil {
		return vcsconfig.Config{}, fmt.Errorf("the file is too large to be a config (%d bytes)", file.GetSize())
	}
	return vcsconfig.Parse([]byte(content))
}
