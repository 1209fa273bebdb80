package guard

import (
	"slices"
	"time"

	"github.com/branchwise/branchwise/internal/agents/check"
	"github.com/branchwise/branchwise/internal/basecheck"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// maxLines is how many of the answer's branches a pull request is compared with, besides its base.
const maxLines = 16

// facts is what has been read of one pull request. Its methods use no network, database or clock.
type facts struct {
	number     int64
	repository struct {
		URL, SquashMergeCommitTitle string
		PullRequest                 *pullRequest
	}
	pull    *pullRequest
	lines   map[string]*line
	commits map[string]snapshot.Commit // those whose parents are known
	// sameFiles gives, for a commit that changes nothing against one of its parents, that parent.
	sameFiles map[string]string
	// gathered is the pull request with the facts about its commits, once those have been read.
	gathered basecheck.Change
}

// line is a long-lived branch, or the base.
type line struct {
	tip     commit
	aheadBy int                  // how many commits of the head it lacks
	lacks   map[string]time.Time // the newest of those, with their dates
	oldest  time.Time            // among lacks
	history []commit             // its newest commits, if they were read
}

func newFacts(number int64) *facts {
	return &facts{
		number: number, lines: map[string]*line{},
		commits: map[string]snapshot.Commit{}, sameFiles: map[string]string{},
	}
}

func (f *facts) isOpen() bool { return f.pull.State == "OPEN" }

func linesOf(config vcsconfig.Config) []string {
	branches := config.Normal().Conventions.Branches()
	return branches[:min(len(branches), maxLines)]
}

func (f *facts) add(asked []branchField, branches []*branch) error {
	for i, b := range branches {
		if b == nil {
			continue
		}
		name := asked[i].name
		f.addCommits(b.Target.History.Nodes)
		if b.Compare == nil {
			if known := f.lines[name]; known != nil {
				known.tip, known.history = b.Target.commit, b.Target.History.Nodes
			}
			continue
		}
		if b.Compare.HeadTarget.Oid != f.pull.HeadRefOid {
			return errPushedMeanwhile
		}
		f.addCommits(b.Compare.Commits.Nodes)
		l := &line{tip: b.Target.commit, aheadBy: b.Compare.AheadBy, lacks: map[string]time.Time{}}
		for _, c := range b.Compare.Commits.Nodes {
			if l.lacks[c.Oid] = c.CommittedDate; l.oldest.IsZero() || c.CommittedDate.Before(l.oldest) {
				l.oldest = c.CommittedDate
			}
		}
		if _, hasHead := l.lacks[f.pull.HeadRefOid]; !hasHead { // GitHub cut a long list at its new end.
			clear(l.lacks)
		}
		f.lines[name] = l
	}
	return nil
}

func (f *facts) addCommits(commits []commit) {
	for _, c := range commits {
		if c.Parents == nil || c.Tree.Oid == "" && f.commits[c.Oid].ID != "" {
			continue
		}
		known := snapshot.Commit{
			ID: c.Oid, Message: c.Message, CommittedAt: c.CommittedDate, AuthoredAt: c.AuthoredDate,
			Author: snapshot.Person{Name: c.Author.Name, Email: c.Author.Email},
		}
		for _, parent := range c.Parents.Nodes {
			known.Parents = append(known.Parents, parent.Oid)
			if c.Tree.Oid != "" && c.Tree == parent.Tree {
				f.sameFiles[c.Oid] = parent.Oid
			}
		}
		f.commits[c.Oid] = known
	}
}

func (l *line) isWhole() bool { return len(l.lacks) == l.aheadBy }

// has reports whether the line is known to have one of the head's commits.
func (l *line) has(id string, at time.Time) bool {
	_, lacking := l.lacks[id]
	return !lacking && (l.isWhole() || len(l.lacks) > 0 && at.After(l.oldest))
}

// change is the pull request as package check takes it, if it had the given base.
func (f *facts) change(base string) check.Change {
	pull := f.pull
	change := check.Change{
		Change: f.gathered, Number: int(f.number), CloneURL: f.repository.URL + ".git",
		SquashKeepsLoneSubject: f.repository.SquashMergeCommitTitle == "COMMIT_OR_PR_TITLE",
	}
	change.Head, change.Base, change.Tip, change.Title = pull.HeadRefName, base, pull.HeadRefOid, pull.Title
	change.Author = snapshot.Person{Name: pull.Author.Login, Bot: pull.Author.Kind == "Bot"}
	change.Fork, change.Submitted = pull.IsCrossRepository, true
	if change.Author.Bot {
		change.Author.Name += "[bot]" // as events have it
	}
	if slices.Contains(change.Unread, base) {
		change.Gaps = []string{"Commits were not checked: GitHub lists too few of them to tell the author's own. " +
			"Run `bot check` in a clone."}
	}
	return change
}

// staysOwnOn reports whether, with another base, the pull request would hold its author's commits and no others.
func (f *facts) staysOwnOn(base string) bool {
	added := f.gathered.Into[base]
	own := basecheck.WithoutMerges(added.Own)
	if len(own) == 0 || added.Partial || len(added.Carried) > 0 || f.startsOnEditedMerge(base) {
		return false
	}
	// The branch may have been cut from a release's branch, or from someone else's change.
	return !slices.ContainsFunc(own, func(c snapshot.Commit) bool {
		_, inDiffNow := f.lines[f.pull.BaseRefName].lacks[c.ID]
		return !inDiffNow || !basecheck.SameAuthor(c, own[0])
	})
}

// startsOnEditedMerge reports whether the author's commits build on a merge that a base lacks, and whose files are
// those of no commit that it has. A version that was set in a release's merge is one such case.
func (f *facts) startsOnEditedMerge(base string) bool {
	return slices.ContainsFunc(f.gathered.Into[base].Beneath, func(id string) bool {
		lacks := func(id string) bool { _, lacking := f.lines[base].lacks[id]; return lacking }
		for lacks(id) && f.sameFiles[id] != "" {
			id = f.sameFiles[id]
		}
		return lacks(id) && basecheck.IsMerge(f.commits[id])
	})
}
