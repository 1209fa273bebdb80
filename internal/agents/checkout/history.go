package checkout

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/branchwise/branchwise/internal/basecheck"
	"github.com/branchwise/branchwise/internal/githistory/gitdir"
	"github.com/branchwise/branchwise/internal/snapshot"
)

const (
	// maxCommits bounds the commits that are listed for one change. Each further change of a push adds some.
	maxCommits, maxCommitsOfEach = 500, 50
	// maxOriginals bounds the commits that are searched for what a backport copies.
	maxOriginals = 2000
)

// reading is what Git has said of some changes. Each question is asked once for all of them, so a push of many
// branches starts no more processes than a push of one.
type reading struct {
	*Checkout
	tips []string
	// pushedOver is the commit that a remote's branch is at now, which may be newer than the last fetch.
	pushedOver string

	lacking map[string]map[string]snapshot.Commit // by branch, and then by id
	commits map[string]*gitdir.Commit
	answers map[string]string
	// onlyOurs has, for some refs, the commits of the changes that those lack.
	onlyOurs map[string]map[string]bool
}

func (c *Checkout) read(tips ...string) *reading {
	return &reading{
		Checkout: c, tips: tips,
		lacking: map[string]map[string]snapshot.Commit{}, commits: map[string]*gitdir.Commit{},
		answers: map[string]string{}, onlyOurs: map[string]map[string]bool{},
	}
}

// history is the basecheck.History of one of the changes.
type history struct {
	*reading
	tip string
}

func (r *reading) limit() int { return maxCommits + maxCommitsOfEach*(len(r.tips)-1) }

// list gives the commits that rev-list selects, or false if Git cannot tell.
func (r *reading) list(revisions []string, options ...string) (commits []snapshot.Commit, ok bool) {
	listed, err := r.dir.Commits(strings.Join(revisions, "\n")+"\n", options...)
	for _, commit := range listed {
		commits = append(commits, commit.Commit)
	}
	return commits, err == nil
}

func (h history) Lacking(branch string) ([]snapshot.Commit, bool) {
	if h.lacking[branch] == nil && h.tipOf(branch) != "" {
		revisions := append(slices.Clone(h.tips), "^"+h.tipOf(branch))
		if h.pushedOver != "" {
			revisions = append(revisions, "^"+h.pushedOver)
		}
		if listed, ok := h.list(revisions, fmt.Sprint("--max-count=", h.limit())); ok {
			h.lacking[branch] = map[string]snapshot.Commit{}
			for _, commit := range listed {
				h.lacking[branch][commit.ID] = commit
			}
		}
	}
	all := h.lacking[branch]
	commits, whole := basecheck.ChildrenFirst(all, h.tip, nil), all != nil && len(all) < h.limit()
	// Unless the two histories meet, a shallow clone cannot show what the branch has.
	if len(h.dir.Shallow) > 0 && (!whole || slices.ContainsFunc(commits, func(c snapshot.Commit) bool {
		return len(c.Parents) == 0
	})) {
		return nil, false
	}
	return commits, whole
}

func (h history) NewestTip(branch string, among []snapshot.Commit) (string, bool) {
	tip, _ := basecheck.NewestFirstParent(h.tipOf(branch), among, func(id string) (snapshot.Commit, bool) {
		if _, asked := h.commits[id]; !asked && id != "" {
			h.commits[id], _ = h.dir.Commit(id)
		}
		if h.commits[id] == nil {
			return snapshot.Commit{}, false
		}
		return h.commits[id].Commit, true
	})
	return tip, true // Where the clone lacks the branch, nothing can be said to have come with it.
}

func (h history) Since(day time.Time, branches []string) ([]snapshot.Commit, bool) {
	var tips []string
	for _, branch := range branches {
		if tip := h.tipOf(branch); tip != "" {
			tips = append(tips, tip)
		}
	}
	if len(tips) == 0 {
		return nil, false
	}
	commits, ok := h.list(tips, fmt.Sprint("--max-age=", max(0, day.Unix())), fmt.Sprint("--max-count=", maxOriginals))
	return commits, ok && len(commits) < maxOriginals && len(tips) == len(branches) && len(h.dir.Shallow) == 0
}

// ask gives the fields of Git's answer, which are none where it cannot tell, as in a clone without trees.
func (r *reading) ask(args ...string) []string { return r.askAbout("", args...) }

func (r *reading) askAbout(input string, args ...string) []string {
	question := input + strings.Join(args, "\x00")
	if _, asked := r.answers[question]; !asked {
		r.answers[question], _ = r.dir.GitWithInput(input, args...)
	}
	return strings.FieldsFunc(r.answers[question], func(r rune) bool { return r == 0 })
}

// isOn reports whether one of the changes' commits is in the history of some refs.
func (r *reading) isOn(id string, refs ...string) bool {
	question := strings.Join(refs, " ")
	if r.onlyOurs[question] == nil {
		r.onlyOurs[question] = map[string]bool{}
		args := slices.Concat([]string{"rev-list", "--ignore-missing", "--stdin", "--not"}, refs, []string{"--"})
		listing, _ := r.dir.GitWithInput(strings.Join(r.tips, "\n")+"\n", args...)
		for id := range strings.FieldsSeq(listing) {
			r.onlyOurs[question][id] = true
		}
	}
	return !r.onlyOurs[question][id]
}

func (h history) Files(commits []snapshot.Commit) map[string]bool {
	ids, files := "", map[string]bool{}
	for _, commit := range slices.Backward(commits) {
		ids += commit.ID + "\n"
	}
	listing := h.askAbout(ids, "diff-tree", "--stdin", "--no-commit-id", "-r", "-z", "--name-status", "--no-renames")
	for fields := range slices.Chunk(listing, 2) {
		files[fields[len(fields)-1]] = fields[0] != "D"
	}
	return files
}

func (h history) ChangesNothing(branch string, commits []snapshot.Commit) bool {
	touched := h.Files(commits)
	differing := h.ask("diff-tree", "-r", "-z", "--name-only", "--no-renames", h.tipOf(branch), commits[0].ID)
	return len(touched) > 0 && !slices.ContainsFunc(differing, func(file string) bool {
		_, isTouched := touched[file]
		return isTouched
	})
}
