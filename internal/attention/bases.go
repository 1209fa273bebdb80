package attention

import (
	"fmt"
	"slices"

	"github.com/branchwise/branchwise/internal/basecheck"
	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

const mostLinks = 10

// misplaced is a merged pull request, and the base that it should have had.
type misplaced struct {
	snapshot.Pull
	rightBase string
}

// misplacedPulls holds the recent pull requests against the check's table. The rules are today's,
// so it leaves out those from a time, or of a habit, that the rules do not describe.
func misplacedPulls(s *snapshot.Snapshot, config vcsconfig.Config) (wrong []misplaced, checked int) {
	failedOn, passed := map[string]int{}, 0
	for _, pull := range s.Pulls {
		if s.Pulls[0].MergedAt.Sub(pull.MergedAt) > snapshot.Window {
			break
		}
		checked++
		switch found := basecheck.JudgeMerged(config, s, pull); {
		case found.Sort != basecheck.Everyday:
		case pull.Base == config.Base():
			passed++
		case found.Fails && found.BelongsOn != pull.Base:
			failedOn[pull.Base]++
			// A branch that is gone may be the right base under an earlier name, and versions change roles at a release.
			if s.Branch(pull.Base) != nil && len(gitnames.VersionIn(pull.Base)) == 0 &&
				wasUsualBase(s, found.BelongsOn, pull) && failsWithoutFiles(pull, found) {
				wrong = append(wrong, misplaced{pull, found.BelongsOn})
			}
		}
	}
	// What a team does often is one of its ways, and no mistake.
	const passedForEachMistake = 4
	isHabit := func(m misplaced) bool { return failedOn[m.Base]*passedForEachMistake > passed }
	return slices.DeleteFunc(wrong, isHabit), checked
}

// failsWithoutFiles reports whether a failure stands though the files were not read. They excuse a change to the docs
// or the version, which people send to production on purpose. A stated kind rules that out, and so does an agent.
func failsWithoutFiles(pull snapshot.Pull, found basecheck.Verdict) bool {
	return slices.Contains(vcsconfig.Kinds, found.Kind) ||
		basecheck.Change{Head: pull.Head, Author: pull.Author}.ByAgent()
}

// isEveryday picks out people's changes where there are no rules to go by, as at a glance.
func isEveryday(pull snapshot.Pull) bool {
	return !pull.Author.Automated() && !gitnames.IsToolBranch(pull.Head) && (pull.FromFork ||
		!gitnames.KindOf(pull.Head).LongLived() && !gitnames.IsReleaseBranch(pull.Head))
}

// wasUsualBase reports whether a branch took everyday changes both before a pull request was opened and after it.
func wasUsualBase(s *snapshot.Snapshot, base string, pull snapshot.Pull) bool {
	before, after := 0, 0
	for _, other := range s.Pulls {
		switch {
		case other.Base != base || !isEveryday(other):
		case other.MergedAt.After(pull.CreatedAt):
			after++
		case pull.CreatedAt.Sub(other.MergedAt) < snapshot.Window:
			before++
		}
	}
	return before >= history.Several && after > 0
}

// wrongBases gives a reason for each pair of a wrong base and the right one.
func wrongBases(wrong []misplaced) (reasons []Reason) {
	for len(wrong) > 0 && len(reasons) < mostOfOneKind {
		first, count := wrong[0], 0
		reason := Reason{Kind: WrongBase, LastAt: first.MergedAt}
		var others []misplaced
		for _, m := range wrong {
			if m.Base != first.Base || m.rightBase != first.rightBase {
				others = append(others, m)
			} else if count++; count <= mostLinks {
				reason.Links = append(reason.Links, linkTo(m.Pull))
			}
		}
		reason.Sentence = fmt.Sprintf("%s went to %s, but everyday changes go to %s.",
			phrase.Counted(count, "recent pull request"), code(first.Base), code(first.rightBase))
		reasons, wrong = append(reasons, reason), others
	}
	return reasons
}

func linkTo(pull snapshot.Pull) Link {
	return Link{Text: fmt.Sprintf("#%d", pull.Number), Path: fmt.Sprintf("pull/%d", pull.Number)}
}

// code keeps outside text short, on one line and inside a code span.
func code(text string) string { return phrase.ShortCode(text, 100) }
