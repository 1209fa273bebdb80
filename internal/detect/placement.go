package detect

import (
	"regexp"
	"slices"
	"time"

	"github.com/branchwise/branchwise/internal/detect/history"
)

// alive is 1 for a branch that moved within grace, and halves with each further grace.
func alive(idle, grace time.Duration) float64 { return history.Fade(idle-grace, grace) }

// place gives a branch its part, by its name and by what it does.
func (l *layout) place(side history.Side) {
	work := history.RoleOf(l.Work)
	integrates := work == history.Integration || work == history.Staging
	switch {
	case side.Role == history.Live:
		add(&l.deployed, side, alive(side.Idle, 120*day))
		if work == history.Integration {
			add(&l.production, side, releasing(side))
		}
	case side.Role == history.Staging:
		add(&l.stages, side, alive(side.Idle, 45*day)*receiving(side))
	case side.Role == history.Topic, side.Role == history.Integration && integrates:
	case side.Role == history.Integration && l.uses(history.Live):
		add(&l.stages, side, alive(side.Idle, 30*day)*receiving(side))
	case side.Role == history.Integration:
		add(&l.integration, side, min(0.5, side.Work)*alive(side.Idle, 30*day))
	case integrates, side.Name == l.Snapshot.DefaultBranch:
		add(&l.production, side, releasing(side))
	case side.Role == history.Mainline:
		l.placeSecondMainline(side, work)
	default:
		l.placeStable(side)
	}
}

// placeSecondMainline places a main or master that is not the default, beside a work branch that is no develop.
func (l *layout) placeSecondMainline(side history.Side, work history.Role) {
	switch {
	case work == history.Versioned && side.Promotions+side.Own > 0 && !side.Contained:
		add(&l.versions, side, alive(side.Idle, 45*day)) // the next major version
	case work == history.Topic:
		add(&l.production, side, alive(side.Idle, 90*day)*promoted(side))
	default:
		add(&l.production, side, releasing(side)*saturating(side.Promotions, 1)) // else left over from a rename
	}
}

// placeStable places a branch such as stable or release beside the mainline.
func (l *layout) placeStable(side history.Side) {
	const farBehind = 50
	feedsWork := side.BackMerges >= 2 && side.Promotions == 0
	wentItsOwnWay := side.Promotions == 0 && !side.Contained && side.Behind >= farBehind && maintenanceName.MatchString(side.Name)
	switch {
	case (feedsWork || wentItsOwnWay) && side.Own >= 3:
		add(&l.versions, side, alive(side.Idle, 60*day))
	case feedsWork:
		add(&l.deployed, side, alive(side.Idle, 45*day)/4) // more likely a bot's branch for release pull requests
	case side.Releases >= 2 && !l.uses(history.Staging):
		add(&l.production, side, alive(side.Idle, 45*day)*promoted(side))
	default:
		add(&l.deployed, side, alive(side.Idle, 45*day)*promoted(side))
	}
}

func (l *layout) uses(role history.Role) bool {
	return slices.ContainsFunc(l.Sides, func(side history.Side) bool { return side.Role == role && side.Idle < 90*day })
}

// promoted is lower for a branch that is only fast-forwarded, which may be no more than a mirror or a bookmark.
func promoted(side history.Side) float64 { return saturating(1+side.Promotions, 1) }

// releasing allows a production branch to rest as long as there is nothing to release.
func releasing(side history.Side) float64 {
	switch {
	case side.Missed >= 2, side.Releases == 0 && side.Promotions == 0 && side.Idle > 365*day:
		return alive(side.Idle, 100*day)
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
	kin := countIf(l.Lines, func(other history.Line) bool { return other.Family == line.Family })
	switch {
	case line.Family == history.FamilyOf(l.Work):
		strength = max(strength, 0.5) // work moves from one such branch to the next
	case !line.Released && line.Releases == 0 && kin < 3 && len(l.Releases) > 0:
		strength /= 4 // the number is more likely another product's, or that of a rewrite
	}
	if kin >= 3 && maintenanceName.MatchString(line.Name) {
		return alive(line.Idle, 100*day) * strength // a settled habit outlasts a quiet spell
	}
	return alive(line.Idle, 60*day) * strength
}
