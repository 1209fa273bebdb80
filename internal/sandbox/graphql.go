package sandbox

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/sandbox/graph"
)

// graphQL runs without the lock, because reading a history is slow.
func (g *GitHub) graphQL(c *call) *reply {
	if c.token == nil {
		return needsAuth()
	}
	ctx := graph.WithLister(c.Context(), func(login string) ([]string, bool) { return g.namesSeenBy(c.token, login) })
	ctx = graph.WithRefusals(ctx, read(g, func() graph.Refusals { return g.faults.refusals }))
	response, points := graph.Execute(ctx, c.body, func(owner, name string) *graph.Repository {
		return read(g, func() *graph.Repository {
			r := g.reposByName[strings.ToLower(owner+"/"+name)]
			if !c.token.sees(r) {
				return nil
			}
			return &graph.Repository{
				ID: r.ID, NodeID: nodeID("R", r.ID), Owner: r.owner.login, Name: r.name,
				Private: r.private, Fork: r.fork, Archived: r.archived,
				CreatedAt: r.createdAt, PushedAt: r.pushedAt, Git: r.git, IssueEdits: r.issueEdits,
				ContentsHidden: !c.token.may(r, "contents", "read") && !g.faults.quirks[BranchesNeedNoContents],
				URL:            r.webURL(), LivePulls: r.livePulls, Quirks: maps.Clone(g.faults.quirks),
			}
		})
	})
	c.points = points
	if i := c.installation(); i != nil {
		g.locked(func() { i.budgets[graphQLResource].used += max(points-1, 0) }) // one was charged on arrival
	}
	return ok(json.RawMessage(response))
}

func (g *GitHub) namesSeenBy(t *token, login string) (names []string, exists bool) {
	g.locked(func() {
		owner := g.accounts[strings.ToLower(login)]
		exists = owner != nil
		for _, r := range g.reposByID {
			if r.owner == owner && t.sees(r) {
				names = append(names, r.name)
			}
		}
	})
	return names, exists
}

func (r *Repo) issueEdits(number int) (edits []graph.Edit, found bool) {
	r.gh.locked(func() {
		if issue := r.issues[number]; issue != nil && issue.isHere() && issue.pull == nil {
			edits, found = slices.Clone(issue.edits), true
		}
	})
	return edits, found
}

func graphQLFailure(problem object) *reply {
	return ok(object{"data": nil, "errors": []object{problem}})
}

// withoutLargestField spoils an answer as GitHub does when a query is too heavy.
func withoutLargestField(whole *reply) *reply {
	var response struct {
		Data map[string]map[string]json.RawMessage `json:"data"`
	}
	raw, isAnswer := whole.body.(json.RawMessage)
	if !isAnswer || json.Unmarshal(raw, &response) != nil || len(response.Data["repository"]) == 0 {
		return whole
	}
	fields := response.Data["repository"]
	largest := slices.MaxFunc(slices.Sorted(maps.Keys(fields)), func(a, b string) int {
		return len(fields[a]) - len(fields[b])
	})
	fields[largest] = nil
	return ok(object{"data": response.Data, "errors": []object{{
		"type": "RESOURCE_LIMITS_EXCEEDED", "path": []string{"repository", largest},
		"message": "Resource limits for this query exceeded.",
	}}})
}
