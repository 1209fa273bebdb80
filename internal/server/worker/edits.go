package worker

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shurcooL/githubv4"

	"github.com/branchwise/branchwise/internal/server/job"
)

// ourselves stands for the App as an editor.
var ourselves = job.Person{Login: "[self]", Bot: true}

type editHistoryQuery struct {
	Repository struct {
		Issue struct {
			UserContentEdits struct {
				Nodes []struct { // newest first
					EditedAt time.Time
					Diff     *string // the whole body after the edit
					Editor   struct {
						Type  string `graphql:"__typename"`
						Login string
					}
				}
			} `graphql:"userContentEdits(first: 100)"`
		} `graphql:"issue(number: $number)"`
	} `graphql:"repository(owner: $owner, name: $name)"`
}

// editHistory lists the changes of our issue's body, oldest first.
func (v *visit) editHistory(ctx context.Context) ([]edit, error) {
	var query editHistoryQuery
	err := githubv4.NewEnterpriseClient(v.App.Host.GraphQL, v.client.HTTP).Query(ctx, &query, map[string]any{
		"owner": githubv4.String(v.owner), "name": githubv4.String(v.name), "number": githubv4.Int(v.issue.Number),
	})
	if err != nil {
		return nil, fmt.Errorf("read the issue's edit history: %w", err)
	}
	// GraphQL names a bot without the suffix.
	self := strings.TrimSuffix(v.live.GetUser().GetLogin(), "[bot]")
	var edits []edit
	var before *job.Boxes // nil where the revision before is unknown, and a tick could be anyone's
	for _, revision := range slices.Backward(query.Repository.Issue.UserContentEdits.Nodes) {
		if revision.Diff == nil {
			before = nil
			continue
		}
		after := job.BoxesOf(*revision.Diff)
		by := job.Person{Login: revision.Editor.Login, Bot: revision.Editor.Type == "Bot"}
		if by.Bot && by.Login == self {
			by = ourselves
		}
		if before != nil {
			edits = append(edits, edit{Edit: job.Edit{Before: *before, After: after}, by: by, at: revision.EditedAt})
		}
		before = &after
	}
	return edits, nil
}
