package detect

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// pipeline is the branches that work is promoted through, in that order. It is traced back from production,
// so a branch that only takes deployments and gives to none is no stage.
func (l *layout) pipeline() (longest []placed) {
	stages := active(l.stages, l.production, l.deployed)
	if len(stages) == 0 {
		stages = l.withRole(history.Staging, history.Deployed)
	}
	slices.SortStableFunc(stages, func(a, b placed) int {
		return cmp.Or(cmp.Compare(a.Role, b.Role), cmp.Compare(a.Behind, b.Behind), stageOrder(a)-stageOrder(b))
	})
	ends := history.Where(stages, l.canBeProduction)
	if len(ends) == 0 {
		ends = stages
	}
	for _, end := range ends {
		chain := []placed{end}
		for before, ok := l.stageBefore(chain, stages); ok; before, ok = l.stageBefore(chain, stages) {
			chain = slices.Insert(chain, 0, before)
		}
		if last := len(longest) - 1; last < 0 ||
			cmp.Or(len(chain)-len(longest), end.Given-longest[last].Given, int(end.Role-longest[last].Role)) > 0 {
			longest = chain
		}
	}
	return longest
}

func (l *layout) canBeProduction(stage placed) bool {
	return stage.Role >= history.Mainline || stage.Name == l.Snapshot.DefaultBranch
}

// stageBefore finds the stage that is merged into the first of a chain, or that the first is fast-forwarded along.
// Fast-forwards look alike on any branch, so there the name must be a usual one.
func (l *layout) stageBefore(chain, stages []placed) (placed, bool) {
	first := chain[0]
	for _, stage := range slices.Backward(stages) {
		followed := first.Giver == "" && stage.Role <= first.Role && l.Follows(first.Name, stage.Name) &&
			gitnames.KindOf(path.Base(stage.Name)).LongLived()
		if (stage.Name == first.Giver || followed) && !slices.Contains(names(chain), stage.Name) {
			return stage, true
		}
	}
	return placed{}, false
}

// stageOrder is the customary order of environments that stand on the same commit.
func stageOrder(stage placed) int {
	switch name := strings.ToLower(stage.Name); {
	case strings.Contains(name, "test") || strings.Contains(name, "qa"):
		return 0
	case strings.Contains(name, "pre"):
		return 2
	}
	return 1
}

// releaseNames are the shapes of the heads that carried the work branch's commits into these branches more than once.
// A shape is a name up to its first number, or its folder. One that changes have too would excuse those.
func (l *layout) releaseNames(targets []string) (shapes []string) {
	const mostShapes = 3
	uses := map[string]int{}
	for _, t := range l.Transfers {
		end := strings.IndexAny(t.Head, "/0123456789")
		start := strings.TrimRight(t.Head[:end+1], "0123456789")
		if start == "" || !slices.Contains(targets, t.Branch) || t.FromFork || l.Age(t.At) > history.Year ||
			t.Head == t.From && !gitnames.IsReleaseBranch(t.Head) || gitnames.TopicPrefix(start) != "" {
			continue
		}
		startsSo := func(change history.Landing) bool { return strings.HasPrefix(change.Head, start) }
		if uses[start]++; uses[start] == 2 && len(shapes) < mostShapes && !slices.ContainsFunc(l.recent, startsSo) {
			shapes = append(shapes, start+"*")
		}
	}
	// The key replaces the usual shapes, which a team may use now and then beside its own.
	usual := vcsconfig.Conventions{}.ReleaseShapes()
	if shapes = history.Where(shapes, func(s string) bool { return !slices.Contains(usual, s) }); len(shapes) == 0 {
		return nil
	}
	return append(shapes, usual...)
}
