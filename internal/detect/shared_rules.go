package detect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/detect/convention"
	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/detect/stated"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// fewestForAYear is how many changes the last year must have, to show the habits on its own.
const fewestForAYear = 10

// sharedRules finds the conventions that are the same under every workflow, and the claims that history contradicts.
func sharedRules(l *layout) (r Reading, findings []Finding) {
	r = Reading{Support: map[string]Support{}, Sources: map[string]Source{}}
	r.Conventions.DefaultBranch = l.Snapshot.DefaultBranch
	changes := l.ChangesOn(l.Work, history.Year)
	// A quiet project's habits take longer to show, and change as slowly.
	if len(changes) < fewestForAYear {
		changes = l.ChangesOn(l.Work, history.TwoYears)
	}
	evidence := convention.Evidence{History: l.History, Everyday: changes, Claims: l.Claims}
	for _, found := range convention.Find(evidence) {
		if claim := found.Contradicted; claim != nil {
			findings = append(findings, Finding{
				Key: found.Key, Source: sourceOf(*claim),
				Written: strings.Join(claim.Values, ", "), Practised: found.Practised,
			})
		}
		// A value that a config would refuse is left out.
		if found.Values == nil || r.Conventions.Put(found.Key, found.Values...) != nil {
			continue
		}
		r.support(found.Key, found.Tally, found.Of)
		if found.Source != nil {
			r.Sources[found.Key] = sourceOf(*found.Source)
		}
	}
	return r, findings
}

// staleGuides finds the guides that send changes to a mainline or a develop which hardly takes any,
// and that name no base in use.
func (l *layout) staleGuides(c vcsconfig.Conventions) (findings []Finding) {
	landed := l.landedOn(l.Work)
	if landed.Count < fewestForAYear || !landed.Firm() {
		return nil
	}
	written := history.Where(l.Claims, func(c stated.Claim) bool { return c.Key == stated.WorkBranch && !c.Denied })
	inUse := []string{l.Work, c.WorkBranch, c.FixBranch, c.BreakingBranch, stated.Default}
	settled := map[string]bool{}
	for _, file := range l.Snapshot.Files {
		settled[file.Path] = strings.Contains(file.Text, code(l.Work))
	}
	for _, claim := range written {
		settled[claim.Path] = settled[claim.Path] || !claim.ForContributors() ||
			slices.ContainsFunc(claim.Values, func(name string) bool { return slices.Contains(inUse, name) })
	}
	for _, claim := range written {
		role := l.Role(claim.Values[0])
		if !claim.Vague && !settled[claim.Path] && (role == history.Mainline || role == history.Integration) {
			settled[claim.Path] = true
			findings = append(findings, Finding{
				Key: claim.Key, Source: sourceOf(claim), Written: claim.Values[0],
				Practised: fmt.Sprintf("%s went to %s", ofLast(landed.Count, landed.Total, "change"), code(l.Work)),
			})
		}
	}
	return findings
}

func sourceOf(claim stated.Claim) Source {
	return Source{Enforced: claim.Enforced, Path: claim.Path, Line: claim.Line}
}
