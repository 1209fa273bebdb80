package detect

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/branchwise/branchwise/internal/detect/history"
)

const day = history.Day

// inUse is the strength from which a branch is named in the conventions.
const inUse = 0.25

// layout is the part that each long-lived branch plays beside the work branch, the strongest first.
type layout struct {
	*history.History
	everyday []history.Change
	recent   []history.Change // those on the work branch

	production  []part // receive an integration branch's work
	deployed    []part // are named for production, or take the mainline's work under the name release or stable
	stages      []part // come before production
	versions    []part // are kept up beside the mainline
	integration []part // take work too, although the mainline takes more
}

// part is a branch, and how surely it plays a part: from 0 to 1.
type part struct {
	history.Side
	strength float64
}

func layoutOf(h *history.History) *layout {
	l := &layout{History: h, everyday: h.Everyday(), recent: h.Recent()}
	for _, side := range h.Sides {
		l.place(side)
	}
	for _, line := range h.Lines {
		add(&l.versions, history.Side{Name: line.Name, Idle: line.Idle, Own: line.Own, Releases: line.Releases, Contained: line.Contained, Role: history.Versioned}, l.upkeep(line))
	}
	for _, parts := range [][]part{l.production, l.deployed, l.stages, l.integration} {
		slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(b.strength, a.strength) })
	}
	return l
}

func add(parts *[]part, side history.Side, strength float64) {
	if strength >= 0.05 {
		*parts = append(*parts, part{side, strength})
	}
}

// alive is 1 for a branch that moved within grace, and halves with each further grace.
func alive(idle, grace time.Duration) float64 { return history.Fade(idle-grace, grace) }

func (l *layout) place(side history.Side) {
	work := history.RoleOf(l.Work)
	integrates := work == history.Integration || work == history.Staging || work == history.Topic && side.Idle < 90*day
	// Fixes start on such a branch and are merged forward, while new work never reaches it.
	feedsWork := side.BackMerges >= 2 && side.Promotions == 0
	switch {
	case side.Role == history.Live:
		add(&l.deployed, side, alive(side.Idle, 120*day))
		if work == history.Integration {
			add(&l.production, side, releasing(side))
		}
	case side.Role == history.Staging:
		add(&l.stages, side, alive(side.Idle, 45*day)*receiving(side))
	case side.Role == history.Integration && !integrates && slices.ContainsFunc(l.Sides, isLive):
		add(&l.stages, side, alive(side.Idle, 30*day)*receiving(side))
	case side.Role == history.Integration && !integrates:
		add(&l.integration, side, min(1, 2*side.Work)*alive(side.Idle, 30*day))
	case side.Role == history.Integration || side.Role == history.Topic:
	case integrates:
		add(&l.production, side, releasing(side))
	case work == history.Versioned && side.Role == history.Mainline && side.Promotions+side.Own > 0 && !side.Contained:
		add(&l.versions, side, alive(side.Idle, 45*day)) // the next major version
	case side.Role == history.Mainline:
		add(&l.production, side, releasing(side)*saturating(side.Promotions, 1))
	case feedsWork && side.Own >= 3:
		add(&l.versions, side, alive(side.Idle, 60*day))
	case feedsWork:
		add(&l.deployed, side, alive(side.Idle, 45*day)/4)
	case side.Name == l.Snapshot.DefaultBranch:
		add(&l.production, side, releasing(side))
	// A branch that is only fast-forwarded may be no more than a bookmark for the last release.
	case side.Releases >= 2:
		add(&l.production, side, alive(side.Idle, 45*day)*saturating(1+side.Promotions, 1))
	default:
		add(&l.deployed, side, alive(side.Idle, 45*day)*saturating(1+side.Promotions, 1))
	}
}

func isLive(side history.Side) bool { return side.Role == history.Live && side.Idle < 120*day }

// releasing allows a production branch to rest as long as there is nothing to release.
func releasing(side history.Side) float64 {
	switch {
	case side.Missed >= 2:
		return alive(side.Idle, 75*day)
	case side.Releases > 0:
		return alive(side.Idle, 420*day)
	}
	return alive(side.Idle, 240*day)
}

// receiving is lower for a branch that has only commits of its own, as an experiment has.
func receiving(side history.Side) float64 {
	if side.Promotions > 0 || side.Contained || side.Own == 0 {
		return 1
	}
	return 0.5
}

var maintenanceName = regexp.MustCompile(`(?i)stable|maint|support|release|lts|\.x$`)

// upkeep is how surely a versioned branch is a maintained line.
func (l *layout) upkeep(line history.Line) float64 {
	// A branch named for one release is a line only if it has outlived that release.
	if !line.Series && (line.Contained || line.Releases == 0 || line.Releases == 1 && line.Own < 8) {
		return 0
	}
	// A bare number may as well name an experiment or a snapshot, and takes more commits to convince.
	convincing := 4
	if maintenanceName.MatchString(line.Name) {
		convincing = 2
	}
	strength := saturating(line.Own+2*line.Releases, convincing)
	family := history.FamilyOf(line.Name)
	switch kin := countIf(l.Lines, func(other history.Line) bool { return history.FamilyOf(other.Name) == family }); {
	case family == history.FamilyOf(l.Work):
		strength = max(strength, 0.5) // work moves from one such branch to the next
	case !line.Released && line.Releases == 0 && kin < 3 && len(l.Releases) > 0:
		strength /= 4 // the number is more likely another product's, or that of a rewrite
	}
	return alive(line.Idle, 60*day) * strength
}

// saturating rises from 0 towards 1, and is a half at half.
func saturating(n, half int) float64 { return 1 - math.Exp2(-float64(n)/float64(half)) }

// anyOf is the chance that at least one of the parts is real.
func anyOf(groups ...[]part) float64 {
	none := 1.0
	for _, p := range slices.Concat(groups...) {
		none *= 1 - p.strength
	}
	return 1 - none
}

// alone is how surely the work branch is the only long-lived one in use.
func (l *layout) alone() float64 { return 1 - anyOf(l.production, l.deployed, l.stages, l.versions) }

func active(groups ...[]part) []part {
	return slices.DeleteFunc(slices.Concat(groups...), func(p part) bool { return p.strength < inUse })
}

func names(parts []part) (list []string) {
	for _, p := range parts {
		list = append(list, p.Name)
	}
	return list
}

// productionBranch holds what is released, if that is not the work branch.
func (l *layout) productionBranch() (part, bool) {
	if parts := slices.Concat(active(l.production, l.deployed), l.production, l.deployed); len(parts) > 0 {
		return parts[0], true
	}
	return part{}, false
}

// named lists the branches with those roles, however idle. They count once a person says that the workflow needs them.
func (l *layout) named(roles ...history.Role) (parts []part) {
	for _, side := range l.Sides {
		if slices.Contains(roles, side.Role) {
			parts = append(parts, part{Side: side})
		}
	}
	return parts
}

// environments are the branches that work is promoted through, in that order.
func (l *layout) environments() []part {
	stages := active(l.stages, l.production, l.deployed)
	if len(stages) == 0 {
		stages = l.named(history.Staging, history.Live)
	}
	slices.SortStableFunc(stages, func(a, b part) int {
		return cmp.Or(cmp.Compare(a.Role, b.Role), cmp.Compare(stageOrder(a), stageOrder(b)), cmp.Compare(a.Behind, b.Behind), cmp.Compare(a.Name, b.Name))
	})
	return slices.CompactFunc(stages, func(a, b part) bool { return a.Name == b.Name })
}

// stageOrder is the customary order of the environments before production, for history rarely shows it.
func stageOrder(stage part) int {
	switch name := strings.ToLower(stage.Name); {
	case strings.Contains(name, "test") || strings.Contains(name, "qa"):
		return 0
	case strings.Contains(name, "pre"):
		return 2
	}
	return 1
}
