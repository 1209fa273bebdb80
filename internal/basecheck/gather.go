package basecheck

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/branchwise/branchwise/internal/copies"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// History is a repository as one change sees it: a clone, GitHub's API, or a snapshot.
// Where it cannot tell, it says false or gives nothing.
type History interface {
	// Lacking lists the change's commits that a branch lacks, children first. Of too many, it gives the newest.
	Lacking(branch string) (commits []snapshot.Commit, whole bool)
	// NewestTip finds, among commits from Lacking, the newest that a branch has pointed at: one of its first parents.
	// A commit that was merged into the branch is no such commit, and stays its author's work.
	NewestTip(branch string, among []snapshot.Commit) (id string, known bool)
	// Since lists the commits of some branches from a day on.
	Since(day time.Time, branches []string) (commits []snapshot.Commit, whole bool)
	// Files has the paths that some commits touch, with false for one that they delete. Children come first.
	Files(commits []snapshot.Commit) map[string]bool
	// ChangesNothing reports whether a branch already has each file that some commits touch, as the first leaves it.
	ChangesNothing(branch string, commits []snapshot.Commit) bool
}

const (
	// fewCommits is the most commits of another line that are tested for changing nothing.
	fewCommits = 10
	// A copy that was made by hand has a date of its own, some time after its original's.
	longestWaitForCopy = 30 * 24 * time.Hour
)

// Gather reads the facts that the table needs. An everyday change on its own base needs only one list of commits.
func Gather(config vcsconfig.Config, change Change, history History) Change {
	g := gatherer{newJudge(config, change), history}
	if g.isByTool() || change.Base != "" && g.isTransfer() {
		return change
	}
	start := g.Base
	if g.isTransfer() { // What matters of a long-lived branch is what was committed to it here.
		start = change.Head
	}
	change.Into = map[string]Addition{}
	if !g.compare(&change, start) {
		return change
	}
	change.Own = change.Into[start].Own
	if g.isTransfer() {
		return change
	}
	if change.Base == "" { // The commits may state a kind, or show which line the branch was cut from.
		g.compare(&change, newJudge(config, change).rightBase)
		g.compare(&change, SuggestedBase(config, change))
	}

	// Each further fact is read only where it could change the verdict.
	verdict := Judge(config, change)
	if verdict.Message != "" || verdict.Sort == Backport && g.Base != config.Base() {
		g.findCopies(&change)
		g.dropWhatChangesNothing(change.Into[start], start)
		verdict = Judge(config, change)
	}
	wantsFiles := verdict.Message != "" && change.Base != "" ||
		config.Conventions.Changelog != "" && verdict.Sort == Everyday
	failsAnyway := verdict.Fails && len(change.Into[start].Carried) > 0 && !g.mayBeRelease()
	if own := WithoutMerges(change.Own); wantsFiles && !failsAnyway && len(own) > 0 {
		change.Files = history.Files(own)
		verdict = Judge(config, change)
	}
	if target := verdict.BelongsOn; target != start && verdict.Sort == Everyday && g.compare(&change, target) {
		g.dropWhatChangesNothing(change.Into[target], target)
	}
	return change
}

type gatherer struct {
	judge
	history History
}

// compare adds what the change would bring into a branch. It is false if the own commits cannot be told.
func (g gatherer) compare(change *Change, target string) bool {
	if _, done := change.Into[target]; done || target == "" || slices.Contains(change.Unread, target) {
		return done
	}
	added, known := g.addition(target)
	if known {
		change.Into[target] = added
	} else {
		change.Unread = append(change.Unread, target)
	}
	return known
}

func (g gatherer) addition(target string) (Addition, bool) {
	lacking, whole := g.history.Lacking(target)
	added := Addition{Carried: map[string][]snapshot.Commit{}, Lines: map[string]string{}, Partial: !whole}
	if len(lacking) == 0 {
		return added, whole
	}
	lines, trials := g.All, map[string]string{}
	if gitnames.IsUsualBase(g.Base) { // A leftover master is no other change's branch.
		lines = distinct(lines, []string{g.Base})
	}
	for _, line := range lines {
		if line == target {
			continue
		}
		switch tip, known := g.history.NewestTip(line, lacking); {
		case !known:
			return added, false
		case tip == "":
		case g.IsTrial(line):
			trials[line] = tip
		default:
			added.Lines[line] = tip
			commits, _ := Ancestry(lacking, tip)
			if commits = WithoutMerges(commits); len(commits) > 0 {
				added.Carried[line] = commits
			}
		}
	}
	tips := slices.Compact(slices.Sorted(maps.Values(added.Lines)))
	var carried []snapshot.Commit
	carried, added.Own = Ancestry(lacking, tips...)
	added.Beneath = slices.DeleteFunc(tips, func(tip string) bool {
		return slices.ContainsFunc(carried, func(c snapshot.Commit) bool { return slices.Contains(c.Parents, tip) })
	})
	for _, line := range slices.Sorted(maps.Keys(trials)) {
		added.separateTrial(line, trials[line], g.isNewer(line, target))
	}
	// A commit with no parent is a first commit, or the edge of a shallow clone. Neither is anyone's change.
	reachesRoot := slices.ContainsFunc(added.Own, func(c snapshot.Commit) bool { return len(c.Parents) == 0 })
	return added, !reachesRoot && (whole || len(carried) > 0)
}

// separateTrial deals with an environment that the change builds on. A commit that was only tried there is still
// the change's own, but other people's work that was merged into it is not.
func (a *Addition) separateTrial(environment, tip string, leadsToTarget bool) {
	tried, rest := Ancestry(a.Own, tip)
	// If the environment made its newest commit or took it from a line, this is no topic that was pushed over it.
	isItsOwn := slices.Contains(a.Beneath, tip) ||
		len(tried) > 0 && (IsMerge(tried[0]) || gitnames.NamesPullOnAnyForge(tried[0].Message))
	if leadsToTarget && isItsOwn && len(WithoutMerges(rest)) == 0 {
		a.Environments = append(a.Environments, environment)
		return
	}
	spine := WithoutMerges(FirstParents(a.Own))
	theirs := slices.DeleteFunc(WithoutMerges(tried), func(commit snapshot.Commit) bool {
		return slices.ContainsFunc(spine, func(own snapshot.Commit) bool { return SameAuthor(commit, own) })
	})
	var ids []string
	for _, commit := range theirs {
		ids = append(ids, commit.ID)
	}
	// If their work builds on the author's, no remedy could drop the one and keep the other.
	below, own := Ancestry(a.Own, ids...)
	if len(spine) > 0 && len(theirs) > 0 && len(WithoutMerges(below)) == len(theirs) {
		a.Own, a.Carried[environment] = own, theirs
	}
}

// dropWhatChangesNothing ignores a line's commits if the target has the same files, as when the config
// was committed to both.
func (g gatherer) dropWhatChangesNothing(added Addition, target string) {
	maps.DeleteFunc(added.Carried, func(_ string, commits []snapshot.Commit) bool {
		return !added.Partial && len(commits) <= fewCommits && g.history.ChangesNothing(target, commits)
	})
}

func (g gatherer) findCopies(change *Change) {
	own := WithoutMerges(change.Own)
	if len(own) == 0 || change.Base == "" || newJudge(g.config, *change).bringsNewerLine() {
		return
	}
	oldest := slices.MinFunc(own, func(a, b snapshot.Commit) int { return a.AuthoredAt.Compare(b.AuthoredAt) })
	others := slices.DeleteFunc(slices.Clone(g.All), func(line string) bool {
		return line == g.Base || g.IsTrial(line)
	})
	originals, whole := g.history.Since(oldest.AuthoredAt.Add(-longestWaitForCopy), others)
	change.Copies, change.CopiesAreComplete = map[string]bool{}, whole
	landed := map[string]bool{}
	originals = slices.DeleteFunc(originals, func(original snapshot.Commit) bool {
		landed[original.ID] = true
		return isAmong(own, original.ID)
	})
	index := copies.NewIndex(originals)
	for _, commit := range own {
		original, found := index.Find(commit, nil)
		// Commits that one script made share an author and a date, which alone must not excuse a base.
		a, b := gitnames.Subject(commit.Message), gitnames.Subject(original.Message)
		if landed[commit.ID] || found && (g.isLine(g.Base) || strings.Contains(a, b) || strings.Contains(b, a)) {
			change.Copies[commit.ID] = true
		}
	}
}
