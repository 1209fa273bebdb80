package base

import (
	"math"
	"slices"
	"time"

	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/detect/stated"
	"github.com/branchwise/branchwise/internal/gitnames"
)

// Usual is the column of the row that needs no evidence: the default branch, or no rule of its own.
const Usual = "usual"

func is(fact bool) float64 {
	if fact {
		return 1
	}
	return 0
}

// share imagines one more case for the rest, so that a stray one says little.
func share[N int | float64](part, rest N) float64 { return float64(part) / float64(part+rest+1) }

func stale(side history.Side) float64 { return history.Fade(side.Idle, history.Recently) - 1 }

// firstHand yields the changes that were made for their branch. A rebase commits many at once, and they count as one.
func (f Facts) firstHand(yield func(*history.Landing) bool) {
	const atOnce = 10 * time.Second
	later := map[string]time.Time{}
	for i := range f.Changes {
		change := &f.Changes[i]
		if !change.Copy && later[change.Branch].Sub(change.At).Abs() > atOnce && !yield(change) {
			return
		}
		later[change.Branch] = change.At
	}
}

// taken weighs the changes that each branch took, the older ones for less. Their sum is under the empty name.
func (f Facts) taken() map[string]float64 {
	// In a busy repository, a change also halves in weight with each this many later ones.
	const laterChangesPerHalving = 30
	taken, later := map[string]float64{}, 0.0
	for change := range f.firstHand {
		weight := history.Fade(f.Age(change.At), history.HalfLife) * math.Exp2(-later/laterChangesPerHalving)
		later++
		if change.Route != history.PullRequest {
			weight /= 2 // A pull request is often several commits.
		}
		if change.AlsoOn == "" {
			taken[change.Branch] += weight
			taken[""] += weight
		}
	}
	// Where work is collected on a branch for each release, the next one carries on from those that were merged.
	for _, ended := range f.SidesIn(history.Ended) {
		for _, next := range f.SidesIn(history.Ahead) {
			if ended.Contained && gitnames.Family(next.Name) == gitnames.Family(ended.Name) {
				taken[next.Name] += taken[ended.Name]
			}
		}
	}
	return taken
}

// trunkRows has a row for the default branch and for each other long-lived one.
func (f Facts) trunkRows() []Row {
	main, taken := f.Snapshot.Branch(f.Snapshot.DefaultBranch), f.taken()
	if main == nil {
		return nil
	}
	takes := func(name string, idle time.Duration, evidence Evidence) Row {
		const quietSpell = 2 * history.Day // A release leaves commits on one of two branches just after.
		since := history.Count(f.Changes, func(l history.Landing) bool { return f.Age(l.At) < idle-quietSpell })
		evidence["stopped"] = -history.Saturating(since, history.Several)
		evidence["share of changes"] = share(taken[name], taken[""]-taken[name])
		evidence["nominated"] = max(f.trust(stated.WorkBranch, name), f.trust(stated.FixBranch, name))
		return Row{Value: name, Evidence: evidence}
	}
	// Such a default is meant, unless it takes nothing while the mainline does.
	chosen := (f.Role(main.Name) == history.Integration || f.Role(main.Name) == history.Versioned) &&
		(taken[main.Name] > 0.25 || !slices.ContainsFunc(f.Sides, func(s history.Side) bool {
			return s.Role == history.Mainline && taken[s.Name] > 1
		}))
	rows := []Row{takes(main.Name, f.Age(main.CommittedAt), Evidence{Usual: 1, "chosen as default": is(chosen)})}
	for _, side := range f.Sides {
		kind, nominated := gitnames.NamedFor(side.Name), f.Claim(stated.WorkBranch, side.Name) != nil
		if kind != "" && kind != "fix" || !nominated && f.Claim(stated.BreakingBranch, side.Name) != nil {
			continue // It is kept for a later version.
		}
		// One that was only cut from the default branch has the same past, and shows nothing.
		used := !side.Contained ||
			slices.ContainsFunc(f.Transfers, func(t history.Landing) bool { return t.From == side.Name })
		rows = append(rows, takes(side.Name, side.Idle, Evidence{
			"named for development": is(used && side.Role == history.Integration && gitnames.NamesDevelopment(side.Name)),
			"named for production":  -is(side.Role == history.Stable || side.Role == history.Deployed),
			"version line":          -is(side.Role == history.Versioned),
			"ahead":                 -is(side.State == history.Ahead) * history.Saturating(taken[main.Name], 1),
			"may be a long topic":   -is(side.Role == history.Standing && kind == "" && !nominated),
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
	for l := range f.firstHand {
		if (l.Branch == branch || l.Branch == f.Work) && f.Age(l.At) <= history.Year && ofSort(*l) {
			weights[l.Branch] += history.Fade(f.Age(l.At), history.HalfLife)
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
	divided := f.divides(side.Name, "")
	if !mayLead(side) && (!divided || side.State != 0 || side.Idle > history.HalfYear) {
		return nil
	}
	taken := f.shareOf(side.Name, history.Landing.IsFeature)
	onTrunk := history.Count(f.ChangesOn(f.Work, history.Recently), history.Landing.IsFeature)
	// Beside a mainline, a branch for the next minor version is more often cut to release it.
	staysOpen := f.Role(f.Work) == history.Versioned || side.Role == history.Standing
	return Evidence{
		"share of features":    taken,
		"trunk takes features": -history.Saturating(onTrunk, history.Several) * (1 - taken),
		"takes the trunk":      history.Saturating(side.TakesWork, 1),
		"next minor":           is(f.isNextMinor(side.Name) && staysOpen),
		"next major":           -is(f.isNextMajor(side.Name) || side.Previews),
		"for one release":      -is(!history.IsSeries(side.Name)),
		"nominated":            f.states(stated.WorkBranch, side.Name),
		"trunk nominated":      -f.states(stated.WorkBranch, f.Work) * is(!divided),
		"stale":                stale(side),
	}
}

func (f Facts) forBreakingChanges(side history.Side) Evidence {
	nominated := f.states(stated.BreakingBranch, side.Name)
	longTopic := side.Role == history.Standing && side.State == 0 && gitnames.NamedFor(side.Name) == ""
	if !mayLead(side) || longTopic && nominated == 0 {
		return nil
	}
	reviewed := slices.ContainsFunc(side.Own, func(l history.Landing) bool { return l.Route == history.PullRequest })
	return Evidence{
		"ahead":         is(side.State == history.Ahead),
		"named next":    is(gitnames.NamesLaterVersion(side.Name)),
		"not in use":    -is(side.Contained || !reviewed && side.TakesWork == 0 && nominated == 0),
		"next major":    is(f.isNextMajor(side.Name) || side.Previews || side.Role == history.Mainline),
		"next minor":    -is(f.isNextMinor(side.Name)),
		"released":      -is(!f.FirstReleaseOf(side.Name).IsZero()),
		"for a release": -is(gitnames.IsReleaseBranch(side.Name) || !history.IsSeries(side.Name)),
		"nominated":     nominated,
	}
}

func isKeptSeries(side history.Side) bool {
	return side.State == history.Maintained && history.IsSeries(side.Name)
}

// isOnTheWay recognises a stage before production, or a release's branch there. It takes fixes and is merged back,
// but only until it is released.
func (f Facts) isOnTheWay(side history.Side) bool {
	return side.Role == history.Staging ||
		side.Role == history.Versioned && f.Role(f.Work) == history.Integration && f.hasProduction()
}

func (f Facts) forFixes(side history.Side) Evidence {
	if side.State == history.Ahead || side.State == history.Ended || f.isOnTheWay(side) {
		return nil
	}
	named, mainline := gitnames.NamedFor(side.Name) == "fix", side.Role == history.Mainline
	merges := f.Merges(side.Name, f.Work, history.HalfYear)
	copied, mergedUp := f.Travel()
	fixes := math.Sqrt(f.shareOf(side.Name, history.Landing.IsFix))
	return Evidence{
		"nominated":           is(f.divides(f.Work, side.Name)),
		"fixes merged upward": fixes * history.Saturating(merges, history.Several),
		"share of changes":    math.Sqrt(f.shareOf(side.Name, func(history.Landing) bool { return true })),
		"fixes are copied":    -share(len(copied), len(mergedUp)),
		"never merged":        -is(merges == 0 && len(side.Own) > 0),
		"current release":     is(side.Name == f.currentReleaseLine()),
		"trunk is unreleased": is(side.Name == f.currentReleaseLine() && f.IsUnreleased(f.Work)),
		"named for fixes":     is(named),
		"no series":           -is(!named && !mainline && !isKeptSeries(side)),
		"mainline":            -is(mainline),
		"stale":               stale(side),
	}
}

// Hotfixes lists the changes that call themselves hotfixes and that started from a branch, newest first.
// One that is named for a version is a release of its own, so it started from production wherever it is seen to land.
func (f Facts) Hotfixes(branch string) []history.Landing {
	counted := map[string]bool{}
	return history.Where(f.Landings, func(l history.Landing) bool {
		named := gitnames.IsHotfixBranch(l.Head)
		if named && gitnames.KindOf(l.Head) == gitnames.Version {
			isNew := !counted[l.Head]
			counted[l.Head] = true
			return isNew && branch != f.Work
		}
		return named && l.AlsoOn == branch ||
			l.Branch == branch && l.AlsoOn == "" && (named || l.IsHotfix() && !l.IsTransfer())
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
	weigh := func(branch string) (weight float64) {
		for _, hotfix := range f.Hotfixes(branch) {
			weight += history.Fade(f.Age(hotfix.At), history.Year)
		}
		return weight
	}
	left := history.Count(f.Sides, func(s history.Side) bool {
		return gitnames.IsHotfixBranch(s.Name) && s.Idle <= history.TwoYears
	})
	taken := weigh(side.Name) + float64(left)
	names := history.Count(f.Landings, func(l history.Landing) bool { return gitnames.IsHotfixBranch(l.Head) })
	// Words about hotfixes say nothing for a route that the team's own hotfixes pass by.
	open := is(taken > 0 || weigh(f.Work) < 2)
	return Evidence{
		"hotfixes":     history.Saturating(taken, 0.5),
		"hotfix names": open * history.Saturating(names, 1),
		"stated":       open * f.states(stated.HotfixBase, side.Name),
		"name stated":  open * f.states(stated.HotfixName, ""),
		"dead":         -is(side.Idle > history.Year),
	}
}
