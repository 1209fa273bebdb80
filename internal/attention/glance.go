package attention

import (
	"slices"

	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/snapshot"
)

// Estimate guesses from a glance what Score a full read would give, so that the likeliest are read first.
// It is 0 where there is no sign of a second long-lived branch. It is a guess, to be shown to nobody.
func Estimate(glance *snapshot.Glance) int {
	s := &glance.Snapshot
	main := s.Branch(s.DefaultBranch)
	if main == nil {
		return 0
	}
	elsewhere, everyday, intoOthers := 0, 0, 0
	for _, pull := range s.Pulls {
		isOther := pull.Base != main.Name && gitnames.KindOf(pull.Base).LongLived() && s.Branch(pull.Base) != nil
		if isOther {
			intoOthers++
		}
		if isEveryday(pull) {
			if everyday++; isOther {
				elsewhere++
			}
		}
	}
	inUse := history.Count(s.Branches, func(b snapshot.Branch) bool {
		return b.Name != main.Name && main.CommittedAt.Sub(b.CommittedAt) < history.HalfYear &&
			(gitnames.KindOf(b.Name).LongLived() || gitnames.NamedFor(b.Name) != "")
	})

	// Each further sign makes it surer that several branches are in play.
	estimate := 2*min(inUse, history.Several) + min(intoOthers, 3*history.Several)
	switch {
	case elsewhere >= history.Several && 2*elsewhere > everyday:
		estimate += Kinds[WrongStart].Weight
	case s.LikelyWorkBranch() != main.Name:
		estimate += Kinds[WrongStart].Weight / 2
	case slices.ContainsFunc(s.Branches, func(b snapshot.Branch) bool { return isLeftBehind(b, *main) }):
		estimate += Kinds[DeadDevelop].Weight
	case estimate == 0 && slices.ContainsFunc(s.PullBases(), func(base string) bool {
		return base != main.Name && s.Branch(base) != nil
	}):
		estimate = 1 // A branch with a name of the team's own takes pull requests.
	}
	return estimate
}
