package convention

import (
	"regexp"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/detect/stated"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// The shares of noticeable changes that must touch a changelog. They are low because a title does not tell
// surely whether users will notice a change.
const (
	leastWhenStated = 0.15
	// Nobody adds a fragment by accident, but a changelog file is also edited for other reasons.
	leastFragments = 0.3
	leastEdits     = 0.5
)

// fewestUntouched is how many changes in a row must pass a changelog by before its rule counts as ignored.
const fewestUntouched = 20

// changelog finds what a change that users will notice must add, and where.
func (e Evidence) changelog() []Found {
	var best, ignored Found
	var bestPlace string
	var kinds []string
	named := e.claim(stated.ChangelogPath)
	for _, log := range e.Snapshot.Changelogs {
		kind, place := e.kindOf(log)
		kinds = append(kinds, kind)
		found := Found{Key: stated.Changelog, Values: []string{kind}, Source: e.changelogClaim(kind)}
		found.Tally, found.Of = e.touches(log).Count(e.Everyday), "features and fixes"
		if found.Source == nil && len(e.Snapshot.Changelogs) == 1 { // "A changelog entry" can mean nothing else.
			found.Source = e.changelogClaim(vcsconfig.ChangelogEdit)
		}
		isNamed := found.Source != nil && named != nil && strings.HasPrefix(named.Values[0], log.Path)
		if isNamed && named.Enforced {
			place = named.Values[0]
		}
		switch {
		case kind != "" && e.isKept(found, isNamed):
			if best.Values == nil || isBetter(found, best) {
				best, bestPlace = found, place
			}
		case isNamed && found.Tally.Total >= fewestUntouched && found.Tally.Count == 0:
			ignored = contradicted(named, found.Tally, "features and fixes touch it")
		}
	}
	// A tool's folder that was not followed leaves history silent.
	tool := e.claim(stated.Changelog)
	if tool != nil && tool.Enforced && !isEdit(tool.Values) && !slices.Contains(kinds, tool.Values[0]) {
		found := []Found{{Key: tool.Key, Values: tool.Values, Source: tool}}
		if named != nil && named.Enforced {
			found = append(found, Found{Key: named.Key, Values: named.Values, Source: named})
		}
		return found
	}
	if best.Values != nil {
		return []Found{best, {Key: stated.ChangelogPath, Values: []string{bestPlace}, Source: best.Source}}
	}
	// History is silent on packages' own changelogs too. Only the template, which every author sees, is believed.
	if claim := e.changelogClaim(vcsconfig.ChangelogEdit); claim != nil && claim.InTemplate() &&
		e.Snapshot.PackageChangelogs() >= history.Several {
		return []Found{{Key: claim.Key, Values: claim.Values, Source: claim}}
	}
	return []Found{ignored}
}

func (e Evidence) isKept(found Found, named bool) bool {
	tally, edited := found.Tally, isEdit(found.Values)
	switch {
	case found.Source != nil && tally.Total < newRuleSample && (named || found.Source.Enforced):
		return true
	case found.Source != nil && found.Source.Enforced && !edited: // The tool may have been set up only lately.
		return tally.Count > 0
	case found.Source != nil:
		return tally.Count > 1 && tally.Share() >= leastWhenStated
	case !edited:
		return tally.cautiousShare(2) >= leastFragments
	case slices.ContainsFunc(e.Claims, func(c stated.Claim) bool { return c.Key == stated.Changelog && c.Denied }):
		return tally.Habitual()
	}
	return tally.cautiousShare(2) >= leastEdits
}

func isEdit(kind []string) bool { return kind[0] == vcsconfig.ChangelogEdit }

// isBetter prefers fragments to the file that they are gathered into, and then the place that changes more.
func isBetter(a, b Found) bool {
	if isEdit(a.Values) != isEdit(b.Values) {
		return isEdit(b.Values)
	}
	return a.Tally.Share() > b.Tally.Share()
}

// changelogClaim is the most trustworthy claim on one kind of entry, unless it denies that kind.
func (e Evidence) changelogClaim(kind string) *stated.Claim {
	e.Claims = slices.DeleteFunc(slices.Clone(e.Claims), func(c stated.Claim) bool {
		return !slices.Contains(c.Values, kind)
	})
	return e.claim(stated.Changelog)
}

var (
	fragmentFolder = regexp.MustCompile(`(?i)(\.d|fragments?|unreleased|upcoming.*|chloggen|/notes|/next|/current)/$`)
	versionInName  = regexp.MustCompile(`\d\.[\dx]|\bv\d|^20\d\d[./]`)
)

// kindOf says what kind of entry a changelog takes and where, or gives no kind if that cannot be told.
// A folder holds either fragments, or a page for each version, which is edited.
func (e Evidence) kindOf(log snapshot.Changelog) (kind, place string) {
	switch {
	case !strings.HasSuffix(log.Path, "/"):
		return vcsconfig.ChangelogEdit, log.Path
	case log.Path == ".changeset/":
		return vcsconfig.Changeset, log.Path
	}
	var versions Tally
	for _, entry := range append([]string{log.Path}, e.Snapshot.Paths...) {
		if name, inside := strings.CutPrefix(entry, log.Path); inside && fragmentFolder.MatchString(entry) {
			return vcsconfig.ChangelogFragment, entry
		} else if inside && name != "" {
			versions.Add(versionInName.MatchString(name))
		}
	}
	claim := e.changelogClaim(vcsconfig.ChangelogFragment)
	switch {
	case claim != nil && claim.Enforced:
		return vcsconfig.ChangelogFragment, log.Path
	case versions.Share() >= majority:
		return vcsconfig.ChangelogEdit, log.Path
	case claim != nil || versions.Total > 0:
		return vcsconfig.ChangelogFragment, log.Path
	}
	return "", ""
}

// touches is the rule that a change which users will notice adds to a changelog.
func (e Evidence) touches(log snapshot.Changelog) Rule {
	followed := slices.Contains(log.Branches, e.Work)
	return func(change history.Landing) (bool, bool) {
		touched := slices.ContainsFunc(change.Commits, func(c snapshot.Commit) bool { return log.ChangedBy[c.ID] })
		known := followed && len(change.Commits) > 0 && !firstCommit(change).CommittedAt.Before(log.Since)
		return touched, known && !isHousekeeping(change)
	}
}
