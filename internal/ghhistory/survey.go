package ghhistory

import (
	"context"
	"fmt"
	"reflect"

	"github.com/shurcooL/githubv4"

	"github.com/branchwise/branchwise/internal/snapshot"
)

// surveyCommits is shared out among the branches of a survey. A hundred cost a point.
const surveyCommits = 500

// survey is the short look taken at the other branches that matter.
type survey struct {
	distances map[string]snapshot.Distance
	logs      map[string][]snapshot.Commit
	cutShort  bool
	failed    bool
}

type logNode struct {
	Commit struct {
		History struct{ Nodes []commitNode } `graphql:"history(first:$size)"`
	} `graphql:"... on Commit"`
}

// readSurvey measures branches from the default one, and reads the latest commits of all but skip.
func (r *reader) readSurvey(ctx context.Context, branches []snapshot.Branch, skip string) error {
	return shrinking(new(fullPage), func(size int) error {
		q := &query{}
		logs, distances := map[string]*logNode{}, map[string]reflect.Value{}
		// Comparisons have no pages, so a smaller query has fewer of them.
		compared := max(2, len(branches)*size/fullPage)
		for i, b := range branches {
			if i < compared {
				distances[b.Name] = askDistance(q, b.Tip)
			}
			if b.Name != skip {
				logs[b.Name] = selection[logNode](q, objectAt(q, b.Tip))
			}
		}
		if len(logs) > 0 {
			q.named("size", githubv4.Int(max(1, min(fullPage, surveyCommits/len(logs))*size/fullPage)))
		}
		if err := r.run(ctx, q); err != nil {
			return err
		}

		r.survey = survey{distances: map[string]snapshot.Distance{}, logs: map[string][]snapshot.Commit{}, cutShort: size < fullPage}
		for name, log := range logs {
			if len(log.Commit.History.Nodes) == 0 {
				return errIncomplete
			}
			for _, node := range log.Commit.History.Nodes {
				r.survey.logs[name] = append(r.survey.logs[name], node.commit())
			}
		}
		for name, answer := range distances {
			if found := answer.Field(0).Interface().(*comparisonNode); found != nil {
				r.survey.distances[name] = snapshot.Distance{Ahead: found.AheadBy, Behind: found.BehindBy}
			}
		}
		return nil
	})
}

type comparisonNode struct{ AheadBy, BehindBy int }

// askDistance gives a struct whose one field will hold the comparison. Its tag names a variable of its own.
func askDistance(q *query, tip string) reflect.Value {
	field := fmt.Sprintf("compare(headRef:%s)", q.with(githubv4.String(tip)))
	return q.add("defaultBranchRef", reflect.StructOf([]reflect.StructField{tagged("Compare", field, reflect.TypeFor[*comparisonNode]())}))
}
