package attention

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/branchwise/branchwise/internal/basecheck"
	"github.com/branchwise/branchwise/internal/copies"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// timeToMergeBack is how long work may go on without a hotfix before that is worth saying.
const timeToMergeBack = 7 * 24 * time.Hour

// lostHotfixes is the list of `bot where`, as far as it can be had without diffs. So it keeps to branches and pull
// requests that people landed on production, and takes anything that could be a change's way back for one.
func lostHotfixes(s *snapshot.Snapshot, config vcsconfig.Config) (reasons []Reason) {
	routes, work, graph := basecheck.RoutesOf(config), s.Branch(config.Base()), copies.Graph(s.Commits)
	released := routes.Pipeline[len(routes.Pipeline)-1]
	if s.Branch(released) == nil || !work.HistoryRead {
		return nil
	}
	onWork := graph.History(work.Tip)
	index, since := copies.NewIndex(onWork.Without(nil)), lastCatchUp(s, onWork, work.Name, released)
	for _, change := range slices.Backward(graph.Unmerged(s.Branch(released).Tip, onWork)) {
		age, title := work.CommittedAt.Sub(change.CommittedAt), copies.Title(change.Commit)
		merge := gitnames.ParseMerge(change.Message, change.Committer.Name)
		head, link := merge.Source, Link{Text: fmt.Sprintf("%.7s", change.ID), Path: "commit/" + change.ID}
		for _, pull := range slices.Concat(s.Pulls, s.OlderProductionPulls) {
			if pull.MergeCommit != nil && pull.MergeCommit.ID == change.ID {
				head, title, link = pull.Head, pull.Title, linkTo(pull)
			}
		}
		isRelease := config.Conventions.IsReleaseName(head) || gitnames.IsRoutine(title) ||
			gitnames.HasSeveralNumbers(head) && !gitnames.IsHotfixBranch(head)
		isHotfix := head != "" && !routes.IsLongLived(head) && !isRelease
		mayBeBack := slices.ContainsFunc(change.Commits(), func(c snapshot.Commit) bool {
			return !c.CommittedAt.After(since) || c.Author.Automated() || len(index.Related(c)) > 0
		})
		if isHotfix && !mayBeBack && age >= timeToMergeBack && age <= snapshot.Year {
			reasons = append(reasons, Reason{Kind: LostHotfix, Links: []Link{link}, Sentence: fmt.Sprintf(
				"%s was merged into %s on %s, and no merge or copy of it is on %s.",
				code(head), code(released), change.CommittedAt.UTC().Format("2 January 2006"), code(work.Name))})
		}
	}
	return reasons[:min(len(reasons), mostOfOneKind)]
}

// lastCatchUp is the time until which the work branch may have everything: its history was not read from before
// then, or it took a squash of the released branch.
func lastCatchUp(s *snapshot.Snapshot, onWork copies.Graph, work, released string) time.Time {
	times := []time.Time{{}}
	for _, c := range onWork {
		lacksParent := slices.ContainsFunc(c.Parents, func(id string) bool { return !onWork.Has(id) })
		if lacksParent || len(c.Parents) < 2 && slices.Contains(strings.Fields(gitnames.Subject(c.Message)), released) {
			times = append(times, c.CommittedAt)
		}
	}
	for _, pull := range s.Pulls {
		if pull.Head == released && pull.Base == work {
			times = append(times, pull.MergedAt)
		}
	}
	return slices.MaxFunc(times, time.Time.Compare)
}
