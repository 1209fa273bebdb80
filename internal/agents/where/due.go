package where

import (
	"cmp"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/basecheck"
	"github.com/branchwise/branchwise/internal/copies"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

const day = 24 * time.Hour

// route says that one branch is to get all that lands on another.
type route struct {
	from, to string
	commands []string
	isUpward bool // such merges are made from time to time, and not after each change
}

// routes come in the order in which a change travels.
func (f Finder) routes() (routes []route) {
	all, rules := basecheck.RoutesOf(f.config), f.config.Conventions
	add := func(from, to string, isUpward bool) {
		if f.tip(to) != "" {
			routes = append(routes, route{from, to, guidance.MergeCommands(f.config, f.clone, from, to), isUpward})
		}
	}
	for _, branch := range f.branches {
		if all.IsDeployed(branch) && !all.IsTrial(branch) {
			add(branch, f.config.Base(), false)
		}
	}
	if rules.BackportMethod == vcsconfig.MergeUp && !f.config.IsUncertain(vcsconfig.BackportMethodKey) {
		lines := slices.DeleteFunc(all.Lines, func(line string) bool { return f.tip(line) == "" })
		for i := len(lines) - 1; i > 0; i-- {
			add(lines[i], lines[i-1], true)
		}
	}
	return routes
}

// Gap is what one branch lacks of another, which it should have.
type Gap struct {
	From    string   `json:"from"`
	To      string   `json:"to"`
	Changes []Commit `json:"changes" jsonschema:"the changes that are due, the oldest first"`
	Next    []string `json:"next,omitempty" jsonschema:"the commands that bring them"`
	// The other changes that were neither merged nor copied are only counted.
	Upkeep   int `json:"upkeep" jsonschema:"how many more only change versions or changelogs"`
	Outdated int `json:"outdated" jsonschema:"how many more were undone, or no longer apply"`
	Waiting  int `json:"waiting" jsonschema:"how many more have not yet waited longer than is usual"`
}

// due compares the last year of each pair of branches of which one is to get all that lands on the other.
func (f Finder) due(now time.Time) ([]Gap, error) {
	routes := f.routes()
	gaps := make([]Gap, len(routes))
	var compared errgroup.Group
	for i, r := range routes {
		compared.Go(func() (err error) {
			gaps[i], err = f.compare(r, now)
			return err
		})
	}
	return gaps, compared.Wait()
}

func (f Finder) compare(r route, now time.Time) (Gap, error) {
	gap := Gap{From: r.from, To: r.to, Changes: []Commit{}}
	newest, err := f.dir.Commit(f.tip(r.to))
	if err != nil {
		return gap, err
	}
	since := newest.CommittedAt.Add(-snapshot.Year)
	graph, err := f.read(since.Add(-longestWait), f.tip(r.from), f.tip(r.to))
	from, to := graph.History(f.tip(r.from)), graph.History(f.tip(r.to))
	if err := cmp.Or(err, f.checkWhole(from, to)); err != nil {
		return gap, err
	}
	changes := slices.DeleteFunc(graph.Unmerged(f.tip(r.from), to), func(c copies.Change) bool {
		return c.CommittedAt.Before(since)
	})

	index, diffs := copies.NewIndex(to.Without(nil)), map[string]copies.Diff{}
	if err := f.readDiffs(diffs, withRelated(index, changes...)); err != nil {
		return gap, err
	}
	var lacking []copies.Diff
	changes = slices.DeleteFunc(changes, func(c copies.Change) bool {
		_, isCopied := index.FindChange(c, diffs)
		if !isCopied {
			lacking = append(lacking, diffs[c.ID].WithoutUpkeep())
		}
		return isCopied
	})
	between, err := f.between(r, lacking...)
	overdue := now.Add(-usualWait(graph, f.tip(r.from), f.tip(r.to)))
	for i, c := range changes {
		switch {
		case lacking[i] != nil && len(lacking[i]) == 0:
			gap.Upkeep++
		case !lacking[i].StillApplies(between):
			gap.Outdated++
		case r.isUpward && c.CommittedAt.After(overdue):
			gap.Waiting++
		default:
			gap.Changes, gap.Next = append(gap.Changes, describe(c.Commit)), r.commands
		}
	}
	return gap, err
}

// usualWait is the time within which nine in ten of a branch's changes were merged into another.
func usualWait(graph copies.Graph, fromTip, toTip string) time.Duration {
	const fewest, otherwise = 5, 7 * day
	landed := copies.Graph{}
	for _, landing := range graph.Landings(fromTip) {
		landed[landing.ID] = landing.Commit
	}
	var waits []time.Duration
	for _, merge := range graph.Landings(toTip) {
		for _, part := range merge.Parts {
			if landed.Has(part.ID) {
				waits = append(waits, merge.CommittedAt.Sub(part.CommittedAt))
			}
		}
	}
	if len(waits) < fewest {
		return otherwise
	}
	slices.Sort(waits)
	return max(day, waits[len(waits)*9/10])
}

// withRelated gives the commits whose diffs show whether the changes were copied.
func withRelated(index copies.Index, changes ...copies.Change) (commits []snapshot.Commit) {
	const mostRelated = 20
	for _, change := range changes {
		commits = append(commits, change.Commit)
		for _, c := range change.Commits() {
			if related := index.Related(c); len(related) > 0 {
				commits = append(append(commits, c), nearest(related, c, mostRelated)...)
			}
		}
	}
	return commits
}

// nearest keeps the commits that were made closest in time to one.
func nearest(commits []snapshot.Commit, to snapshot.Commit, limit int) []snapshot.Commit {
	slices.SortStableFunc(commits, func(a, b snapshot.Commit) int {
		return cmp.Compare(a.CommittedAt.Sub(to.CommittedAt).Abs(), b.CommittedAt.Sub(to.CommittedAt).Abs())
	})
	return commits[:min(len(commits), limit)]
}
