package where

import (
	"cmp"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/branchwise/branchwise/internal/copies"
)

const (
	// longestWait is how long before a change its original is looked for.
	longestWait = 90 * day
	// mostCompared is how many of a branch's commits are searched for a copy that only has the lines in common.
	mostCompared = 300
)

// The states of a branch.
const (
	Merged = "merged"
	Copied = "copied"
	Due    = "due"
	Absent = "absent"
)

// Branch says whether a long-lived branch has a change.
type Branch struct {
	Name       string   `json:"branch"`
	State      string   `json:"state" jsonschema:"merged, copied, due (it should have it) or absent (it need not)"`
	Commit     string   `json:"commit,omitempty" jsonschema:"the change or its copy"`
	ReleasedIn string   `json:"released_in,omitempty" jsonschema:"the first version tag on this branch that has it"`
	RevertedBy string   `json:"reverted_by,omitempty"`
	Next       []string `json:"next,omitempty" jsonschema:"the commands that bring a change that is due"`
}

// follow follows a commit, or a pull request by its number or address.
func (f Finder) follow(name string) (Report, error) {
	change, err := f.resolve(name)
	if err != nil {
		return Report{}, err
	}
	begun, tips := change.CommittedAt, []string{change.ID}
	for _, c := range change.Commits() {
		if c.AuthoredAt.Before(begun) {
			begun = c.AuthoredAt
		}
	}
	for _, branch := range f.branches {
		tips = append(tips, f.tip(branch))
	}
	var tags map[string][]string
	var graph copies.Graph
	var reading, searching errgroup.Group
	reading.Go(func() error { tags = f.versionTags(); return nil })
	reading.Go(func() (err error) { graph, err = f.read(begun.Add(-longestWait), tips...); return err })
	diffs := map[string]copies.Diff{}
	if err := cmp.Or(f.readDiffs(diffs, change.Commits()), reading.Wait()); err != nil {
		return Report{}, err
	}

	branches, before := make([]Branch, len(f.branches)), graph.History(change.ID)
	for i, name := range f.branches {
		searching.Go(func() (err error) {
			history := graph.History(f.tip(name))
			branches[i], err = f.search(change, before, history, maps.Clone(diffs))
			branches[i].Name, branches[i].ReleasedIn = name, firstRelease(history, branches[i].Commit, tags)
			return err
		})
	}
	if err := searching.Wait(); err != nil {
		return Report{}, err
	}
	err = f.markDue(branches, diffs[change.ID].WithoutUpkeep())
	return Report{Change: new(describe(change.Commit)), Branches: branches}, err
}

// search looks for a change in the history of a branch. Before is the change's own history.
func (f Finder) search(
	change copies.Change, before, history copies.Graph, diffs map[string]copies.Diff,
) (Branch, error) {
	later, landed := history.Without(before), change.ID
	if len(change.Parts) > 0 && !history.Has(landed) { // its branch may have been merged twice
		landed = change.Parts[0].ID
	}
	if history.Has(landed) {
		reverts := copies.Reverts(later)
		if revert := reverts[landed]; reverts[revert] == "" {
			return Branch{State: Merged, Commit: landed, RevertedBy: revert}, nil
		}
		return Branch{State: Merged, Commit: landed}, nil
	}
	index := copies.NewIndex(later)
	err := f.readDiffs(diffs, withRelated(index, change))
	found, ok := index.FindChange(change, diffs)
	if files := slices.Sorted(maps.Keys(diffs[change.ID].WithoutUpkeep())); !ok && err == nil && len(files) > 0 {
		err = f.readDiffs(diffs, nearest(later, change.Commit, mostCompared), files...)
		found, ok = index.FindChange(change, diffs)
	}
	if ok {
		return Branch{State: Copied, Commit: found.ID}, err
	}
	return Branch{State: Absent}, cmp.Or(err, f.checkWhole(before, history))
}

// markDue marks the branches that lack a change, and that a route would bring it to.
func (f Finder) markDue(branches []Branch, diff copies.Diff) error {
	named := func(name string) *Branch { return &branches[slices.Index(f.branches, name)] }
	for _, r := range f.routes() {
		from, to := named(r.from), named(r.to)
		if from.State == Absent || to.State != Absent || diff != nil && len(diff) == 0 {
			continue
		}
		between, err := f.between(r, diff)
		if err != nil {
			return err
		}
		if from.State == Due || diff.StillApplies(between) {
			to.State, to.Next = Due, r.commands
		}
	}
	return nil
}
