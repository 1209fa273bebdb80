package detect

import (
	"cmp"
	"slices"
	"time"

	"github.com/branchwise/branchwise/internal/detect/base"
	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/detect/stated"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/snapshot"
)

// The strength from which a branch is weighed at all, and that from which it is named in the conventions.
const noticeable, inUse = 0.05, 0.25

// How long a branch may rest and still count fully. It then counts half as much with each further such span.
const (
	// Work reaches a test environment every few weeks at least.
	stagingRest = history.HalfLife
	// One that is only fast-forwarded looks just like one that was left, so it must have moved more lately.
	fastForwardRest = 14 * history.Day
	// A version line gets something when there is something to fix.
	lineRest = 75 * history.Day
	// A running system is updated, and a release series begun, a few times a year.
	seasonRest = 120 * history.Day
	// Production moves only at a release, and small projects make one or two a year.
	productionRest = 300 * history.Day
)

// layout is what each long-lived branch is used for beside the work branch, the surest first.
type layout struct {
	base.Facts
	rankings  base.Rankings
	everyday  []history.Landing
	recent    []history.Landing // those on the work branch
	migration *Migration
	// replayedAsPushes is the part of the replayed commits that is taken for direct pushes.
	replayedAsPushes float64

	production []placed // receive an integration branch's work
	deployed   []placed // are named for production, or take the mainline's work under the name release or stable
	stages     []placed // come before production
	versions   []placed // are kept up beside the mainline, highest version first
}

// placed is a branch, and how surely it belongs where the layout puts it: from 0 to 1.
type placed struct {
	history.Side
	strength float64
}

func layoutOf(s *snapshot.Snapshot) *layout {
	claims := stated.Read(s)
	h, rankings := base.Fitted().Rank(history.Of(s, base.Nominated(claims)...), claims)
	l := &layout{Facts: base.Facts{History: h, Claims: claims}, rankings: rankings}
	l.everyday, l.recent = h.Everyday(), h.Recent()
	for _, side := range h.Sides {
		if group, strength := l.place(side); strength >= noticeable {
			*group = append(*group, placed{side, strength})
		}
	}
	for _, group := range [][]placed{l.production, l.deployed, l.stages} {
		slices.SortStableFunc(group, func(a, b placed) int { return cmp.Compare(b.strength, a.strength) })
	}
	// After a migration, only the new way of working describes the repository.
	if l.migration = l.findMigration(); l.migration != nil {
		earlier := func(change history.Landing) bool { return l.Age(change.At) >= history.Lately }
		l.everyday, l.recent = slices.DeleteFunc(l.everyday, earlier), slices.DeleteFunc(l.recent, earlier)
	}
	l.replayedAsPushes = l.judgeReplayed()
	return l
}

// place says where a branch belongs, and how surely.
func (l *layout) place(side history.Side) (*[]placed, float64) {
	fresh := func(rest time.Duration) float64 { return freshness(side.Idle, rest) }
	work := l.Role(l.Work)
	integrates := work == history.Integration || work == history.Staging
	switch {
	case side.State == history.Maintained:
		return &l.versions, fresh(lineRest) * l.maintenance(side)
	case side.State == history.Ahead && side.Role != history.Integration && side.TakesWork > 0:
		return &l.versions, fresh(lineRest) * history.Saturating(len(side.Own)+side.Promotions, 2)
	case side.State != 0, side.Role == history.Standing,
		side.Role == history.Integration && (integrates || !l.uses(history.Deployed)):
		return nil, 0
	case side.Role == history.Deployed:
		return &l.deployed, fresh(seasonRest)
	case side.Role == history.Staging, side.Role == history.Integration: // Beside production, a dev is an environment.
		if side.Promotions == 0 {
			return &l.stages, fresh(fastForwardRest)
		}
		return &l.stages, fresh(stagingRest)
	case integrates, side.Name == l.Snapshot.DefaultBranch:
		return &l.production, releasing(side)
	case side.Role == history.Mainline && side.Promotions == 0: // It is left over from a rename.
		return nil, 0
	}
	// A branch that is only fast-forwarded may be no more than a mirror or a bookmark.
	strength := fresh(stagingRest) * history.Saturating(1+side.Promotions, 1)
	if side.Releases >= 2 && !l.uses(history.Staging) {
		return &l.production, strength
	}
	return &l.deployed, strength
}

// freshness is 1 for a branch that moved within rest, and halves with each further rest.
func freshness(idle, rest time.Duration) float64 { return history.Fade(idle-rest, rest) }

func (l *layout) uses(role history.Role) bool {
	return slices.ContainsFunc(l.withRole(role), func(p placed) bool { return p.Idle < history.Recently })
}

// releasing lets a production branch rest long, unless nothing shows that releases ever went there.
func releasing(side history.Side) float64 {
	if side.Releases == 0 && side.Promotions == 0 && side.Idle > history.Year {
		return freshness(side.Idle, lineRest)
	}
	return freshness(side.Idle, productionRest)
}

// maintenance is how much shows that a line is kept up.
func (l *layout) maintenance(line history.Side) float64 {
	// A bare number may as well name an experiment or a snapshot, and takes twice the commits to convince.
	half := 4.0
	if gitnames.NamesMaintenance(line.Name) {
		half = 2
	}
	strength := history.Saturating(len(line.Own)+2*line.Releases, half)
	if gitnames.Family(line.Name) == gitnames.Family(l.Work) {
		return max(strength, 0.5) // Work moves from one such branch to the next.
	}
	return strength
}

// chanceOfAny is the chance that at least one of the branches is rightly placed.
func chanceOfAny(groups ...[]placed) float64 {
	none := 1.0
	for _, p := range slices.Concat(groups...) {
		none *= 1 - p.strength
	}
	return 1 - none
}

// alone is how surely the work branch is the only long-lived one in use.
func (l *layout) alone() float64 {
	return 1 - chanceOfAny(l.production, l.deployed, l.stages, l.versions)
}

func active(groups ...[]placed) []placed {
	return history.Where(slices.Concat(groups...), func(p placed) bool { return p.strength >= inUse })
}

func names(group []placed) (list []string) {
	for _, p := range group {
		list = append(list, p.Name)
	}
	return list
}

// productionBranch holds what is released, if that is not the work branch.
func (l *layout) productionBranch() (placed, bool) {
	if group := slices.Concat(active(l.production, l.deployed), l.production, l.deployed); len(group) > 0 {
		return group[0], true
	}
	return placed{}, false
}

// withRole lists branches however idle they are. They count once a person says that the workflow needs them.
func (l *layout) withRole(roles ...history.Role) (group []placed) {
	for _, side := range l.Sides {
		if slices.Contains(roles, side.Role) {
			group = append(group, placed{Side: side})
		}
	}
	slices.SortStableFunc(group, func(a, b placed) int { return cmp.Compare(a.Idle, b.Idle) })
	return group
}
