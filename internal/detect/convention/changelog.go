package convention

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/detect/stated"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// leastWhenStated is the share of noticeable changes that must touch a changelog which a guide asks for.
// It is low because a title does not tell surely whether users will notice a change.
const leastWhenStated = 0.15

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
		isNamed := found.Source != nil && named != nil && strings.HasPrefix(named.Values[0], log.Path)
		if isNamed && named.Enforced {
			place = named.Values[0]
		}
		switch {
		case kind != "" && e.isKept(found, log, isNamed):
			if best.Values == nil || isBetter(found, best) {
				best, bestPlace = found, place
			}
		case isNamed && found.Tally.Total >= fewestUntouched && found.Tally.Count == 0:
			ignored = contradicted(named, found.Tally, "features and fixes touch it")
		}
	}
	// A release may remove a tool's folder, which leaves history silent.
	if tool := e.claimed(stated.Changelog); tool.Values != nil && !isEdit(tool.Values) &&
		!slices.Contains(kinds, tool.Values[0]) && !e.abandonedChangelogs() {
		if named != nil && named.Enforced {
			return []Found{tool, e.claimed(stated.ChangelogPath)}
		}
		return []Found{tool}
	}
	if best.Values != nil {
		return []Found{best, {Key: stated.ChangelogPath, Values: []string{bestPlace}, Source: best.Source}}
	}
	// History is silent on packages' own changelogs too. Only the template, which every author sees, is believed.
	if claim := e.changelogClaim(vcsconfig.ChangelogEdit); claim != nil && claim.InTemplate() &&
		e.Snapshot.PackageChangelogs() >= history.Several {
		return []Found{{Key: claim.Key, Values: []string{vcsconfig.ChangelogEdit}, Source: claim}}
	}
	return []Found{ignored}
}

// abandonedChangelogs reports whether many changes have passed every changelog by, so that no tool writes them.
func (e Evidence) abandonedChangelogs() bool {
	return len(e.Snapshot.Changelogs) > 0 && len(e.Everyday) >= fewestUntouched &&
		!slices.ContainsFunc(e.Snapshot.Changelogs, func(log snapshot.Changelog) bool { return len(log.ChangedBy) > 0 })
}

func (e Evidence) isKept(found Found, log snapshot.Changelog, named bool) bool {
	tally, claim, edited := found.Tally, found.Source, isEdit(found.Values)
	denies := func(c stated.Claim) bool { return c.Key == stated.Changelog && c.Denied }
	switch {
	case claim != nil && tally.Total < newRuleSample:
		return named || claim.Enforced || tally.Count > 1 || tally.Count > 0 && claim.InTemplate()
	case claim != nil && claim.Enforced && !edited: // The tool may have been set up only lately.
		return tally.Count > 0
	case claim != nil:
		return tally.Count > 1 && tally.Share() >= leastWhenStated
	case edited && slices.ContainsFunc(e.Claims, denies):
		return tally.Habitual()
	// Nobody adds a fragment by accident, but whoever makes the releases edits the changelog with no rule for others.
	case edited && e.people(e.touches(log)) < 2:
		return tally.cautiousShare(2) >= majority
	}
	return tally.cautiousShare(2) >= ignoredShare
}

func isEdit(kind []string) bool { return kind[0] == vcsconfig.ChangelogEdit }

// isBetter prefers fragments to the file that they are gathered into, and then the place that changes more.
func isBetter(a, b Found) bool {
	if isEdit(a.Values) != isEdit(b.Values) {
		return isEdit(b.Values)
	}
	return a.Tally.Share() > b.Tally.Share()
}

// changelogClaim is the most trustworthy claim that fits one kind of entry. A guide that forbids editing
// the changelog may want a fragment instead.
func (e Evidence) changelogClaim(kind string) *stated.Claim {
	e.Claims = slices.DeleteFunc(slices.Clone(e.Claims), func(c stated.Claim) bool {
		return c.Enforced && !slices.Contains(c.Values, kind) || c.Denied && kind != vcsconfig.ChangelogEdit
	})
	return e.claim(stated.Changelog)
}

var (
	versionInName  = regexp.MustCompile(`\d\.[\dx]|\bv\d|^20\d\d[./]`)
	fragmentFolder = regexp.MustCompile(`(?i)(\.d|fragments?|unreleased|upcoming.*|chloggen|/notes|/next|/current)/$`)
)

// kindOf says what kind of entry a changelog takes, and where. A folder holds fragments, or a page for each
// version, which is edited. It has no kind if it holds source code.
func (e Evidence) kindOf(log snapshot.Changelog) (kind, place string) {
	switch {
	case !strings.HasSuffix(log.Path, "/"):
		return vcsconfig.ChangelogEdit, log.Path
	case log.Path == ".changeset/":
		return vcsconfig.Changeset, log.Path
	case fragmentFolder.MatchString(log.Path):
		return vcsconfig.ChangelogFragment, log.Path
	}
	var versions, notes Tally
	for _, name := range e.namesIn(log.Path) {
		if fragmentFolder.MatchString(log.Path + name) {
			return vcsconfig.ChangelogFragment, log.Path + name
		}
		versions.Add(versionInName.MatchString(name))
		notes.Add(gitnames.IsChangelog(log.Path+name) || unicode.IsDigit(rune(name[0]))) // as in 123.bugfix
	}
	switch claim := e.changelogClaim(vcsconfig.ChangelogFragment); {
	case claim != nil && claim.Enforced:
		return vcsconfig.ChangelogFragment, log.Path
	case versions.Share() >= majority:
		return vcsconfig.ChangelogEdit, log.Path
	case notes.Share() > majority, claim != nil && len(e.Snapshot.Changelogs) == 1: // A guide can mean nothing else.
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
