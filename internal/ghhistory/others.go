package ghhistory

import (
	"context"
	"fmt"
	"slices"

	"github.com/branchwise/branchwise/internal/github/graphql"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/snapshot"
)

// otherCommits is shared out among the other branches. A hundred cost a point.
const otherCommits = 500

// How many production branches are asked for their own pull requests, and for how many each.
const productionBranches, productionPulls = 2, 40

// otherBranches is the short look taken at the branches that matter, beside the default one.
type otherBranches struct {
	distances  map[string]snapshot.Distance
	logs       map[string][]snapshot.Commit
	pulls      []snapshot.Pull // into production
	unreadable []string        // the branches whose history failed
	cutShort   bool
	failed     bool
}

type logNode struct {
	History struct{ Nodes []*commitNode }
}

type comparisonNode struct {
	Compare *struct{ AheadBy, BehindBy int }
}

// readOthers measures branches from the default one, and reads the latest commits of all but skip.
func (r *reader) readOthers(ctx context.Context, branches []snapshot.Branch, skip string) error {
	return shrinking(new(fullPage), func(size int) error {
		q := &graphql.Query{}
		logs, distances := map[string]*logNode{}, map[string]*comparisonNode{}
		// Comparisons have no pages, so a smaller query has fewer of them.
		compared := max(2, len(branches)*size/fullPage)
		logged := slices.DeleteFunc(slices.Clone(branches), func(b snapshot.Branch) bool { return b.Name == skip })
		for _, b := range branches[:min(compared, len(branches))] {
			field := fmt.Sprintf("defaultBranchRef{compare(headRef:%s){aheadBy behindBy}}", q.Text(b.Tip))
			distances[b.Name] = graphql.Optional[comparisonNode](q, field)
		}
		for _, b := range logged {
			count := q.Number(max(1, min(fullPage, otherCommits/len(logged))*size/fullPage))
			logs[b.Name] = graphql.Select[logNode](q,
				fmt.Sprintf("%s{...on Commit{history(first:%s){nodes{%s}}}}", q.Object(b.Tip), count, commitFields))
		}
		pulls := r.selectProductionPulls(q, skip, size)
		if err := r.api.Run(ctx, q); err != nil {
			return err
		}

		r.others = otherBranches{
			distances: map[string]snapshot.Distance{}, logs: map[string][]snapshot.Commit{}, cutShort: size < fullPage,
		}
		for name, log := range logs {
			nodes := untilNull(log.History.Nodes)
			if len(nodes) == 0 {
				r.others.unreadable = append(r.others.unreadable, name)
			}
			for _, node := range nodes {
				r.others.logs[name] = append(r.others.logs[name], node.commit())
			}
		}
		for _, page := range pulls {
			for _, node := range untilNull(page.Nodes) {
				r.others.pulls = append(r.others.pulls, node.pull())
			}
		}
		for name, answer := range distances {
			if found := answer.Compare; found != nil {
				r.others.distances[name] = snapshot.Distance{Ahead: found.AheadBy, Behind: found.BehindBy}
			}
		}
		return nil
	})
}

type pullsNode struct{ Nodes []*pullNode }

// selectProductionPulls asks for the latest pull requests into production, unless all have been read already.
func (r *reader) selectProductionPulls(q *graphql.Query, work string, size int) (pages []*pullsNode) {
	const merged = "pullRequests(states:MERGED,orderBy:{field:CREATED_AT,direction:DESC},baseRefName:%s,first:%s)" +
		"{nodes{" + pullFields + "}}"
	if r.pulls.cutShort || len(r.Pulls) == len(r.pulls.found) && r.pulls.ended {
		return nil
	}
	count := q.Number(max(1, productionPulls*size/fullPage))
	for _, name := range r.Focus() {
		kind := gitnames.KindOf(name)
		isProduction := name != work && (kind == gitnames.Mainline || kind == gitnames.Production)
		if isProduction && len(pages) < productionBranches {
			field := fmt.Sprintf(merged, q.Text(name), count)
			pages = append(pages, graphql.Optional[pullsNode](q, field))
		}
	}
	return pages
}

// olderThan leaves out the pull requests that the unbroken run has.
func (o otherBranches) olderThan(run []snapshot.Pull) []snapshot.Pull {
	older := slices.DeleteFunc(slices.Clone(o.pulls), func(p snapshot.Pull) bool {
		return slices.ContainsFunc(run, func(listed snapshot.Pull) bool { return listed.Number == p.Number })
	})
	slices.SortFunc(older, newestMergeFirst)
	return older
}

// untilNull keeps a list as far as its first item that failed.
func untilNull[Node any](nodes []*Node) []*Node {
	if i := slices.Index(nodes, nil); i >= 0 {
		return nodes[:i]
	}
	return nodes
}
