package base

import (
	"math"
	"slices"
	"time"

	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/detect/stated"
	"github.com/branchwise/branchwise/internal/gitnames"
)

const (
	// Usual is the column of the row that needs no evidence: the default branch, or no rule of its own.
	Usual = "usual"
	// DirectFixes is the column for the fixes that production took first. It is a half at three of them.
	DirectFixes = "direct fixes"
)

func is(fact bool) float64 {
	if fact {
		return 1
	}
	return 0
}

// share imagines one more case for the rest, so that a stray one says little.
func share[N int | float64](part, rest N) float64 { return float64(part) / float64(part+rest+1) }

func stale(side history.Side) float64 { return history.Fade(side.Idle, history.Recently) - 1 }

// trunkRows has a row for the default branch and for each other long-lived one.
func (f Facts) trunkRows() []Row {
	// In a busy repository, a change also halves in weight with each this many later ones.
	const laterChangesPerHalving = 30
	taken, total := map[string]float64{}, 0.0
	for i, change := range f.Changes {
		weight := history.Fade(f.Age(change.At), history.HalfLife) * math.Exp2(-float64(i)/laterChangesPerHalving)
		if change.Route != history.PullRequest {
			weight /= 2 // A pull request is often several commits.
		}
		if change.AlsoOn != "" {
			weight /= 10
		}
		if !change.Copy && (change.AlsoOn == "" || change.Branch == f.Work) {
			taken[change.Branch], total = taken[change.Branch]+weight, total+weight
		}
	}
	takes := func(name string, idle time.Duration, evidence Evidence) Row {
		const quietSpell = 2 * history.Day // A release leaves commits on one of two branches just after.
		since := history.Count(f.Changes, func(l history.Landing) bool { return f.Age(l.At) < idle-quietSpell })
		evidence["stopped"] = -history.Saturating(since, history.Several)
		promotions := f.Weigh(history.Where(f.On(name, history.Year, f.Transfers), func(t history.Landing) bool {
			return f.Role(t.From) <= f.Role(name) // The others are merges back or upward.
		}))
		evidence["share of changes"] = share(taken[name], total-taken[name])
		evidence["takes promotions"] = -share(promotions, f.Weigh(f.ChangesOn(name, history.Year)))
		return Row{Value: name, Evidence: evidence}
	}
	main := f.Snapshot.DefaultBranch
	if f.Snapshot.Branch(main) == nil {
		return nil
	}
	chosen := f.Role(main) == history.Integration || f.Role(main) == history.Versioned
	rows := []Row{takes(main, f.Age(f.Snapshot.Branch(main).CommittedAt), Evidence{
		Usual:               1,
		"chosen as default": is(chosen) * min(1, 2*taken[main]), // One new commit shows that it is meant.
		"default nominated": max(f.states(stated.WorkBranch, main), f.states(stated.FixBranch, main)),
	})}
	for _, side := range f.Sides {
		nominated := f.states(stated.WorkBranch, side.Name)
		unusual := side.Role == history.Standing && gitnames.NamedFor(side.Name) == ""
		rows = append(rows, takes(side.Name, side.Idle, Evidence{
			"named for integration": is(side.Role == history.Integration),
			"named for production":  -is(side.Role == history.Stable || side.Role == history.Deployed),
			"version line":          -is(side.Role == history.Versioned),
			"ahead":                 -is(side.State == history.Ahead),
			"nominated":             nominated,
			"may be a long topic":   -is(unusual && nominated == 0),
			"for breaking changes":  -f.states(stated.BreakingBranch, side.Name),
			"stale":                 stale(side),
		}))
	}
	return rows
}

// rows has the row for no rule of its own, and one for each branch of which there is evidence.
func (f Facts) rows(evidenceOn func(history.Side) Evidence) []Row {
	rows := []Row{{Evidence: Evidence{Usual: 1}}}
	for _, side := range f.Sides {
		if evidence := evidenceOn(side); evidence != nil {
			rows = append(rows, Row{Value: side.Name, Evidence: evidence})
		}
	}
	return rows
}

// shareOf compares the changes of some sort that a branch took first with those that the trunk took.
func (f Facts) shareOf(branch string, ofSort func(history.Landing) bool) float64 {
	weights := map[string]float64{}
	for i := range f.Changes {
		l := &f.Changes[i]
		if (l.Branch == branch || l.Branch == f.Work) && !l.Copy && f.Age(l.At) <= history.Year && ofSort(*l) {
			weights[l.Branch] += f.Weigh(f.Changes[i : i+1])
		}
	}
	return share(weights[branch], weights[f.Work])
}

// mayLead reports whether a branch could be for a later version than the trunk.
func mayLead(side history.Side) bool {
	return side.State == history.Ahead ||
		(side.Role == history.Standing || side.Role == history.Integration) && side.Idle <= history.HalfYear
}

func (f Facts) forFeatures(side history.Side) Evidence {
	if !mayLead(side) {
		return nil
	}
	return Evidence{
		"share of features":     f.shareOf(side.Name, history.Landing.IsFeature),
		"takes the trunk":       history.Saturating(side.TakesWork, 1),
		"next minor":            is(f.isNextMinor(side.Name)),
		"next major":            -is(f.isNextMajor(side.Name) || side.Previews),
		"for one release":       -is(!history.IsSeries(side.Name)),
		"trunk is a patch line": is(len(gitnames.VersionIn(f.Work)) > 0 && !f.IsUnreleased(f.Work)),
		"nominated":             f.states(stated.WorkBranch, side.Name),
		"trunk nominated":       -f.states(stated.WorkBranch, f.Work),
		"stale":                 stale(side),
	}
}

func (f Facts) forBreakingChanges(side history.Side) Evidence {
	if !mayLead(side) {
		return nil
	}
	nominated := f.states(stated.BreakingBranch, side.Name)
	reviewed := slices.ContainsFunc(side.Own, func(l history.Landing) bool { return l.Route == history.PullRequest })
	return Evidence{
		"not ahead":     -is(side.State != history.Ahead),
		"not in use":    -is(side.Contained || !reviewed && side.TakesWork == 0 && nominated == 0),
		"next major":    is(f.isNextMajor(side.Name) || side.Role == history.Mainline),
		"next minor":    -is(f.isNextMinor(side.Name)),
		"released":      -is(!f.FirstReleaseOf(side.Name).IsZero()),
		"pre-releases":  is(side.Previews),
		"for a release": -is(gitnames.IsReleaseBranch(side.Name) || !history.IsSeries(side.Name)),
		"nominated":     nominated,
	}
}

func (f Facts) forFixes(side history.Side) Evidence {
	named := gitnames.NamedFor(side.Name) == "fix"
	// On the way to production, a release's branch takes fixes and is merged back, but only until it is released.
	onTheWay := side.Role == history.Staging ||
		side.Role == history.Versioned && f.Role(f.Work) == history.Integration && f.hasProduction()
	if side.State == history.Ahead || side.State == history.Ended || onTheWay {
		return nil
	}
	merges, copies := f.Merges(side.Name, f.Work, history.HalfYear), history.Count(side.Own, history.Landing.IsCopy)
	return Evidence{
		"share of fixes":      math.Sqrt(f.shareOf(side.Name, history.Landing.IsFix)),
		"share of changes":    math.Sqrt(f.shareOf(side.Name, func(history.Landing) bool { return true })),
		"merged upward":       history.Saturating(merges, history.Several),
		"never merged":        -is(merges == 0 && len(side.Own) > 0),
		"copies":              -share(copies, len(side.Own)-copies),
		"current release":     is(side.Name == f.currentReleaseLine()),
		"trunk is unreleased": is(side.Name == f.currentReleaseLine() && f.IsUnreleased(f.Work)),
		"named for fixes":     is(named),
		"no series":           -is(!named && (side.State != history.Maintained || !history.IsSeries(side.Name))),
		"nominated":           f.states(stated.FixBranch, side.Name),
		"trunk nominated":     -f.states(stated.FixBranch, f.Work),
		"stale":               stale(side),
	}
}

// Hotfixes lists the fixes that a branch took first and that call themselves hotfixes, newest first.
func (f Facts) Hotfixes(branch string) []history.Landing {
	return history.Where(f.On(branch, math.MaxInt64, f.Landings), func(l history.Landing) bool {
		return l.IsHotfix() && l.AlsoOn == "" && (!l.IsTransfer() || gitnames.IsHotfixBranch(l.Head))
	})
}

// isProduction reports whether a branch holds what is released, and gets it from the trunk.
func (f Facts) isProduction(side history.Side) bool {
	return side.Role == history.Deployed || (side.Role == history.Mainline || side.Role == history.Stable) &&
		side.State == 0 && (side.Promotions > 0 || f.Role(f.Work) < history.Mainline)
}

func (f Facts) hasProduction() bool {
	return slices.ContainsFunc(f.Sides, func(s history.Side) bool {
		return s.Idle <= history.Year && f.isProduction(s)
	})
}

func (f Facts) forHotfixes(side history.Side) Evidence {
	if !f.isProduction(side) {
		return nil
	}
	fixes := history.Count(f.ChangesOn(side.Name, history.Year), func(l history.Landing) bool {
		return l.Route == history.PullRequest && l.IsFix() && !l.Copy && l.AlsoOn == ""
	})
	left := history.Count(f.Sides, func(s history.Side) bool {
		return gitnames.IsHotfixBranch(s.Name) && s.Idle <= history.TwoYears
	})
	byReleaseBranch := func(l history.Landing) bool { return gitnames.IsReleaseBranch(l.Head) }
	lately := func(branch string) int { return len(f.On(branch, history.Year, f.Hotfixes(branch))) }
	return Evidence{
		"hotfixes":          history.Saturating(len(f.Hotfixes(side.Name)), 1),
		"recent hotfixes":   history.Saturating(lately(side.Name), 1),
		"hotfixes on trunk": -history.Saturating(max(0, lately(f.Work)-lately(side.Name)), 1),
		"hotfix branches":   history.Saturating(left, 1),
		DirectFixes:         history.Saturating(fixes, history.Several),
		"release branches":  is(slices.ContainsFunc(f.On(side.Name, history.Year, f.Transfers), byReleaseBranch)),
		"stated":            max(f.states(stated.HotfixBase, side.Name), f.states(stated.HotfixName, "")),
		"stale":             stale(side),
	}
}
