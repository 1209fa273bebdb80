package detect

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/detect/convention"
	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/detect/stated"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// readings understands the repository as each of the five, given the one that fits it best.
func readings(l *layout, best workflow.Name) (map[workflow.Name]Reading, []Finding) {
	shared, findings := sharedRules(l)
	all := map[workflow.Name]Reading{}
	for _, name := range workflow.Standard {
		r := Reading{Conventions: shared.Conventions, Flow: []Step{}}
		r.Support, r.Sources = maps.Clone(shared.Support), maps.Clone(shared.Sources)
		if l.Work != "" {
			r.addBranches(l, name, best)
		}
		if r.Conventions.BackportMethod != vcsconfig.BackportBot {
			r.Conventions.BackportLabel = ""
			delete(r.Sources, stated.BackportLabel)
		}
		if len(r.Sources) == 0 {
			r.Sources = nil
		}
		all[name] = r
	}
	return all, append(l.staleGuides(all[best].Conventions), findings...)
}

func (r *Reading) addBranches(l *layout, name, best workflow.Name) {
	c, role := &r.Conventions, name.Describe().Role
	work := workBranchAs(l, name, best)
	c.WorkBranch = work
	if landed := l.landedOn(work); landed.Share() > 0.5 {
		r.support(stated.WorkBranch, landed, "changes")
	}
	switch role {
	case workflow.ProductionRole:
		r.addProduction(l, work)
	case workflow.EnvironmentRole:
		r.addEnvironments(l)
	}
	// A person who picks another workflow has said that the branches are not used as they seem to be.
	asSeen := work == l.Work && (name == best || role == workflow.VersionRole)
	if asSeen {
		r.addBases(l)
	}
	if c.FixBranch != "" || c.BreakingBranch != "" {
		r.Flow = append(baseSteps(l, *c), r.Flow...)
	} else {
		r.Flow = append(topicSteps(l, name, *c), r.Flow...)
	}
	if work == l.Work && (c.ProductionBranch != "" || len(c.Environments) > 0) {
		r.addHotfixes(l)
		r.addPromotionMethod(l)
		c.ReleaseNames = l.releaseNames(releasedOn(*c))
	}
	if asSeen && (role == workflow.VersionRole || l.rankings.Method() != "") {
		r.addVersionLines(l)
	}
	r.cite(l, stated.WorkBranch, c.WorkBranch)
}

func (r *Reading) support(key string, tally convention.Tally, of string) {
	if tally.Count > 0 {
		r.Support[key] = Support{tally.Count, tally.Total, of}
	}
}

// cite notes where a value is stated, if it is.
func (r *Reading) cite(l *layout, key, value string) {
	if claim := l.Claim(key, value); claim != nil && value != "" {
		r.Sources[key] = sourceOf(*claim)
	}
}

// workBranchAs is where work lands, unless the workflow that a person picks rules that branch out.
func workBranchAs(l *layout, name, best workflow.Name) string {
	switch {
	case best.Promotes() && !name.Promotes() && l.Snapshot.DefaultBranch != "":
		return l.Snapshot.DefaultBranch
	case name.Describe().Role == workflow.ProductionRole && best != name && l.Role(l.Work) == history.Mainline:
		if integration := l.withRole(history.Integration); len(integration) > 0 {
			return integration[0].Name
		}
	}
	return l.Work
}

// landedOn counts the everyday changes that a branch took first. A commit that was the tip
// of another branch too may have been made on either, so it counts for neither.
func (l *layout) landedOn(branch string) (landed convention.Tally) {
	for _, change := range l.everyday {
		if !l.inDoubt(change) {
			landed.Add(change.Branch == branch)
		}
	}
	return landed
}

// inDoubt makes one exception: an environment that follows the mainline takes no changes of its own.
func (l *layout) inDoubt(change history.Landing) bool {
	return change.AlsoOn != "" &&
		(l.Role(change.Branch) != history.Mainline || l.Role(change.AlsoOn) == history.Integration)
}

func (r *Reading) addBases(l *layout) {
	c := &r.Conventions
	if feature := l.rankings.Best(stated.WorkBranch); feature != "" && !slices.Contains(releasedOn(*c), feature) {
		c.WorkBranch = feature
		delete(r.Support, stated.WorkBranch)
	}
	if fix := cmp.Or(l.rankings.Best(stated.FixBranch), l.Work); fix != c.WorkBranch {
		c.FixBranch = fix
		fixesOn := func(name string) int {
			return history.Count(l.ChangesOn(name, history.Recently), history.Landing.IsFix)
		}
		if there, elsewhere := fixesOn(fix), fixesOn(c.WorkBranch); there > elsewhere {
			r.support(stated.FixBranch, convention.Tally{Count: there, Total: there + elsewhere}, "fixes")
		}
	}
	if breaking := l.rankings.Best(stated.BreakingBranch); breaking != c.WorkBranch && breaking != c.FixBranch {
		c.BreakingBranch = breaking
	}
	r.cite(l, stated.FixBranch, c.FixBranch)
	r.cite(l, stated.BreakingBranch, c.BreakingBranch)
}

func (r *Reading) addProduction(l *layout, work string) {
	c := &r.Conventions
	production, ok := l.productionBranch()
	idle := l.withRole(history.Mainline, history.Stable, history.Deployed)
	switch {
	case work != l.Work:
		production = placed{Side: history.Side{Name: l.Work}}
	case ok:
	case len(idle) > 0 && l.Role(l.Work) != history.Mainline:
		production = idle[0]
	default:
		return
	}
	c.ProductionBranch = production.Name
	r.Flow = append(r.Flow, promotionStep(work, production))
}

func (r *Reading) addEnvironments(l *layout) {
	c := &r.Conventions
	from := l.Work
	for _, stage := range l.pipeline() {
		if c.Environments = append(c.Environments, stage.Name); l.canBeProduction(stage) {
			c.ProductionBranch = stage.Name
		}
		r.Flow = append(r.Flow, promotionStep(from, stage))
		from = stage.Name
	}
}

// addHotfixes names a route for urgent fixes only where the evidence shows one.
// Many teams with a production branch have none, and send every fix through the work branch.
func (r *Reading) addHotfixes(l *layout) {
	c, from := &r.Conventions, l.rankings.Best(stated.HotfixBase)
	if from == "" || from == c.FixBranch || !slices.Contains(releasedOn(*c), from) {
		return
	}
	c.HotfixBase = from
	hotfixes := l.Hotfixes(from)
	if claim := l.Claim(stated.HotfixName, ""); claim != nil {
		c.HotfixName = claim.Values[0]
	}
	for _, prefix := range []string{"hotfix/", "hotfix-"} {
		named := history.Count(hotfixes, func(h history.Landing) bool { return strings.HasPrefix(h.Head, prefix) })
		if named > 1 && named == history.Count(hotfixes, func(h history.Landing) bool { return h.Head != "" }) {
			c.HotfixName = prefix + "*"
		}
	}
	r.Flow = append(r.Flow, Step{"urgent fixes", from, countLabel(len(hotfixes), "change")})
	r.cite(l, stated.HotfixBase, c.HotfixBase)
	r.cite(l, stated.HotfixName, c.HotfixName)
}

// addPromotionMethod matters where pull requests are squashed: a squashed promotion parts the two branches for good.
func (r *Reading) addPromotionMethod(l *layout) {
	c := &r.Conventions
	var merged convention.Tally
	for _, t := range l.Transfers {
		if slices.Contains(releasedOn(*c), t.Branch) && l.Age(t.At) <= history.Year {
			merged.Add(t.Method == vcsconfig.MergeCommit || t.Route == history.Merged)
		}
	}
	if merged.Count >= history.Several && merged.Count == merged.Total &&
		c.MergeMethod != "" && c.MergeMethod != vcsconfig.MergeCommit {
		c.PromotionMethod = vcsconfig.MergeCommit
		r.support(vcsconfig.PromotionMethodKey, merged, "promotions")
	}
}

func (r *Reading) addVersionLines(l *layout) {
	const mostListed = 8
	c := &r.Conventions
	var lines []string
	if c.FixBranch == l.Work && l.Role(l.Work) != history.Mainline {
		lines = append(lines, l.Work)
	}
	// The newest line may not have needed a fix yet. An older one must show that it is kept up.
	kept := names(active(l.versions))
	for i, line := range l.SidesIn(history.Maintained) {
		if slices.Contains(kept, line.Name) || line.Name == c.FixBranch || i == 0 && len(kept) > 0 &&
			gitnames.Family(line.Name) == gitnames.Family(kept[0]) {
			lines = append(lines, line.Name)
		}
	}
	c.ReleaseBranches, c.BackportMethod = lines[:min(len(lines), mostListed)], l.rankings.Method()
	followed, others := l.Travel()
	if c.BackportMethod == vcsconfig.MergeUp {
		followed, others = others, followed
	}
	if c.BackportMethod != "" && len(followed) > len(others) {
		tally := convention.Tally{Count: len(followed), Total: len(followed) + len(others)}
		r.support(stated.BackportMethod, tally, "changes to older versions")
	}
	r.cite(l, stated.BackportMethod, c.BackportMethod)
	r.Flow = append(r.Flow, versionSteps(l, *c)...)
}
