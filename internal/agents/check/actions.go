package check

import (
	"encoding/json"
	"fmt"
)

// FromEvent reads the pull request in a GitHub Actions event, and the id of its
// last commit. That id is empty for an event with no pull request.
func FromEvent(payload []byte) (change Change, tip string, err error) {
	type side struct {
		Ref, SHA string
		Repo     struct{ ID int64 } // null for a deleted fork
	}
	var event struct {
		Pull struct {
			Number     int
			Title      string
			User       struct{ Type string }
			Head, Base side
		} `json:"pull_request"`
	}
	if err := json.Unmarshal(payload, &event); err != nil {
		return Change{}, "", fmt.Errorf("reading the event in GITHUB_EVENT_PATH: %w", err)
	}
	pull := event.Pull
	return Change{
		Head: pull.Head.Ref, Base: pull.Base.Ref, Number: pull.Number, Title: pull.Title,
		Fork: pull.Head.Repo.ID != pull.Base.Repo.ID, Bot: pull.User.Type == "Bot",
	}, pull.Head.SHA, nil
}
