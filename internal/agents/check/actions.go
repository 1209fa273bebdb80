package check

import (
	"encoding/json"
	"fmt"

	"github.com/branchwise/branchwise/internal/basecheck"
	"github.com/branchwise/branchwise/internal/snapshot"
)

// FromEvent reads the pull request in a webhook or GitHub Actions event. The change is empty if there is none.
func FromEvent(payload []byte) (Change, error) {
	type side struct {
		Ref, SHA string
		Repo     struct { // null for a deleted fork
			ID            int64
			DefaultBranch string `json:"default_branch"`
			CloneURL      string `json:"clone_url"`
			SquashTitle   string `json:"squash_merge_commit_title"`
		}
	}
	var event struct {
		Pull struct {
			Number     int
			Title      string
			User       struct{ Login, Type string }
			Head, Base side
		} `json:"pull_request"`
	}
	if err := json.Unmarshal(payload, &event); err != nil {
		return Change{}, fmt.Errorf("reading the event in GITHUB_EVENT_PATH: %w", err)
	}
	pull := event.Pull
	return Change{
		Change: basecheck.Change{
			Head: pull.Head.Ref, Base: pull.Base.Ref, Tip: pull.Head.SHA, Title: pull.Title,
			Author: snapshot.Person{Name: pull.User.Login, Bot: pull.User.Type == "Bot"},
			Fork:   pull.Head.Repo.ID != pull.Base.Repo.ID, Submitted: pull.Number > 0,
			DefaultBranch: pull.Base.Repo.DefaultBranch,
		},
		Number: pull.Number, CloneURL: pull.Base.Repo.CloneURL,
		SquashKeepsLoneSubject: pull.Base.Repo.SquashTitle == "COMMIT_OR_PR_TITLE",
	}, nil
}
