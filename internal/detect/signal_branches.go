package detect

import (
	"fmt"
	"slices"

	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/workflow"
)

var branchSignals = []Signal{
	{"single_branch", "No long-lived branch is in use beside the work branch",
		speaksFor(workflow.GitHubFlow, workflow.TrunkBased), singleBranch},
	{"production_branch", "Work lands on an integration branch, and a production branch that is in use receives it",
		speaksFor(workflow.GitFlow, workflow.GitLabFlow), productionBranch},
	{"tagged_production", "The latest releases are tagged on the branch that receives the work",
		speaksFor(workflow.GitFlow), taggedProduction},
	{"deployment_branch", "A branch such as `production` or `live` is kept up with the work branch",
		speaksFor(workflow.GitLabFlow), deploymentBranch},
	{"staging_branches", "Branches such as `staging` or `qa` are kept up with the work branch",
		speaksFor(workflow.GitLabFlow), stagingBranches},
	{"maintained_versions", "Versioned branches get commits and releases of their own",
		speaksFor(workflow.ReleaseBranches), maintainedVersions},
	{"travelling_fixes", "Fixes are copied to those branches, or merged upward from them",
		speaksFor(workflow.ReleaseBranches), travellingFixes},
	{"branch_per_version", "One release series after another has been given a branch",
		speaksFor(workflow.ReleaseBranches), branchPerVersion},
}

func singleBranch(l *layout) measurement {
	if l.Work == "" {
		return measurement{}
	}
	if l.alone() < 0.5 {
		return measurement{known: true, value: l.alone()}
	}
	sentence := code(l.Work) + " is the only long-lived branch in use"
	for _, side := range l.Sides {
		switch {
		case side.Role == history.Versioned:
		case side.Contained && side.Behind > 0:
			return found(l.alone(), "%s: %s is %s behind it with nothing ahead%s", sentence, code(side.Name),
				phrase.Counted(side.Behind, "commit"), idleFor(side, "and"))
		case side.Idle > history.Recently:
			return found(l.alone(), "%s: %s has not moved for %s", sentence, code(side.Name), span(side.Idle))
		}
	}
	return found(l.alone(), "%s", sentence)
}

func idleFor(side history.Side, conjunction string) string {
	if side.Idle < lineRest {
		return ""
	}
	return ", " + conjunction + " has not moved for " + span(side.Idle)
}

// keptUp says how a branch gets the work.
func (l *layout) keptUp(p placed) string {
	switch name, work := code(p.Name), code(l.Work); {
	case p.Given > 0:
		return fmt.Sprintf("%s receives the work from %s (%s)%s", name, code(p.Giver),
			phrase.Counted(p.Given, "recent merge"), idleFor(p.Side, "but"))
	case p.Behind == 0:
		return fmt.Sprintf("%s has all the work from %s", name, work)
	case p.Behind > 100: // the readers stop counting somewhere beyond
		return fmt.Sprintf("%s follows %s at a distance of over 100 commits%s", name, work, idleFor(p.Side, "but"))
	default:
		return fmt.Sprintf("%s follows %s at a distance of %s%s", name, work, phrase.Counted(p.Behind, "commit"),
			idleFor(p.Side, "but"))
	}
}

func productionBranch(l *layout) measurement {
	if len(l.production) == 0 {
		return absent
	}
	landed := l.landedOn(l.Work)
	if landed.Count == 0 {
		return found(l.production[0].strength, "%s", l.keptUp(l.production[0]))
	}
	return found(l.production[0].strength, "%s landed on %s, and %s", ofLast(landed.Count, landed.Total, "change"),
		code(l.Work), l.keptUp(l.production[0]))
}

func taggedProduction(l *layout) measurement {
	production, ok := l.productionBranch()
	if !ok || production.Releases == 0 {
		return absent
	}
	return found(production.strength*history.Saturating(production.Releases, 1), "%s %s tagged on %s",
		ofLast(production.Releases, min(history.LatestReleases, len(l.Releases)), "release"),
		phrase.Plural(production.Releases, "is", "are"), code(production.Name))
}

func deploymentBranch(l *layout) measurement {
	if len(l.deployed) == 0 {
		return absent
	}
	return found(l.deployed[0].strength, "%s", l.keptUp(l.deployed[0]))
}

func stagingBranches(l *layout) measurement {
	if len(l.stages) == 0 {
		return absent
	}
	return found(chanceOfAny(l.stages), "%s", l.keptUp(l.stages[0]))
}

func maintainedVersions(l *layout) measurement {
	lines := active(l.versions)
	if len(lines) == 0 {
		lines = l.versions
	}
	own, releases := 0, 0
	for _, line := range lines {
		own, releases = own+len(line.Own), releases+line.Releases
	}
	if own == 0 {
		return measurement{known: true, value: chanceOfAny(l.versions)}
	}
	got := phrase.Counted(own, "commit")
	if releases > 0 && !slices.ContainsFunc(lines, func(p placed) bool { return p.Role != history.Versioned }) {
		got += " and " + phrase.Counted(releases, "release")
	}
	return found(chanceOfAny(l.versions), "%s %s kept up beside %s, with %s of %s own lately",
		codeList(names(lines)), phrase.Plural(len(lines), "is", "are"), code(l.Work), got,
		phrase.Plural(len(lines), "its", "their"))
}

func travellingFixes(l *layout) measurement {
	copied, mergedUp := l.Travel()
	n, how := len(copied), "copied to older versions"
	if len(mergedUp) > n {
		n, how = len(mergedUp), "merged upward from older versions"
	}
	if n == 0 {
		return absent
	}
	return found(chanceOfAny(l.versions)*history.Saturating(n, 2), "%s %s %s",
		phrase.Counted(n, "recent change"), phrase.Plural(n, "was", "were"), how)
}

func branchPerVersion(l *layout) measurement {
	families, freshest := map[string][]string{}, map[string]float64{}
	if history.RoleOf(l.Work) == history.Versioned {
		families[gitnames.Family(l.Work)] = []string{l.Work}
	}
	best := absent
	for _, line := range l.Sides {
		if line.Role != history.Versioned || !history.IsSeries(line.Name) {
			continue
		}
		family := gitnames.Family(line.Name)
		if len(gitnames.VersionIn(line.Name)) == 0 {
			family = "" // Code names are one family.
		}
		families[family] = append(families[family], line.Name)
		if line.State == history.Maintained || line.TakesWork > 0 && !line.Contained {
			freshest[family] = max(freshest[family], freshness(line.Idle, seasonRest))
		}
		if value := freshest[family] * history.Saturating(len(families[family])-1, 2); value > best.value {
			best = found(value, "Release series have branches of their own: %s", codeList(families[family]))
		}
	}
	return best
}
