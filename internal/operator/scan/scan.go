// Package scan reads all the repositories of an account, or a folder of clones, and writes nothing to them.
package scan

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/branchwise/branchwise/internal/attention"
	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/operator/report"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/server/rollout"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// How far a repository was read. Only Read comes with a workflow and rules.
const (
	Read    = "read"
	Partial = "partial"
	Glanced = "glanced"
	Skipped = "skipped"
	Failed  = "failed"
)

// Scan is what an account and a folder are scanned with.
type Scan struct {
	Pack   *detect.Pack
	Policy rollout.Policy // only its patterns count
	// All reads every repository in full, however many hours of the token's budget that takes.
	All bool
	// Progress, which may be nil, is called by one goroutine at a time.
	Progress func(Progress)

	progressMu sync.Mutex
	progress   Progress
}

// Progress is how far a stage of the scan has come. Waiting says why it stands still, if it does.
type Progress struct {
	Stage       string
	Done, Total int
	Waiting     string
}

func (s *Scan) tell(change func(*Progress)) {
	s.progressMu.Lock()
	defer s.progressMu.Unlock()
	s.progress.Waiting = ""
	if change(&s.progress); s.Progress != nil {
		s.Progress(s.progress)
	}
}

func (s *Scan) begin(stage string, total int) {
	s.tell(func(p *Progress) { *p = Progress{Stage: stage, Total: total} })
}

func (s *Scan) advance(by int) { s.tell(func(p *Progress) { p.Done += by }) }

// describe fills an entry from a full read, and from the text of the repository's vcs-config.yml if it has one.
func (s *Scan) describe(entry *report.Entry, read *snapshot.Snapshot, configFile string) {
	if read.DefaultBranch == "" && len(read.Gaps) == 0 {
		entry.Status, entry.Note = Skipped, rollout.Empty
		return
	}
	result := s.Pack.Detect(read)
	entry.Status, entry.Note = Read, ""
	entry.SetDetection(result, attention.Assess(read, result, time.Now()))
	if result.Partial {
		entry.Status = Partial
	}
	if result.Partial || !read.PullsRead { // What a clone lacks is for its owner to fetch.
		for _, gap := range read.Gaps {
			entry.Note = strings.TrimSpace(entry.Note + " " + gap.Note)
		}
	}
	if configFile == "" {
		return
	}
	answer, err := vcsconfig.Parse([]byte(configFile))
	if err != nil {
		entry.Note = "its vcs-config.yml is not valid: " + err.Error()
		return
	}
	var branches []string
	for _, branch := range read.Branches {
		branches = append(branches, branch.Name)
	}
	taggedAt := map[string]time.Time{}
	for _, tag := range read.Tags {
		taggedAt[tag.Name] = tag.CommittedAt
	}
	answer = answer.WithOutdatedBases(branches, slices.Sorted(maps.Keys(taggedAt)),
		func(tag string) time.Time { return taggedAt[tag] })
	listsAll := len(read.Branches) >= read.BranchCount && !result.Partial
	entry.SetAnswer(answer.WithoutGoneBranches(func(name string) bool { return !listsAll || read.Branch(name) != nil }))
}

// Summary says in sentences of inline Markdown how many repositories were read, and what became of the others.
func Summary(entries []report.Entry) (sentences []string) {
	counts := map[string]int{}
	for _, entry := range entries {
		counts[entry.Status]++
	}
	for _, status := range []struct{ name, sentence string }{
		{Read, "%d %s read."},
		{Partial, "%d %s only partly readable, as a shallow clone is, with no claim about workflow or rules."},
		{Glanced, "%d %s only glanced at, with no claim about workflow or rules."},
		{Skipped, "%d %s skipped: archived, forked, empty or idle for a year."},
		{Failed, "%d %s not readable."},
	} {
		if n := counts[status.name]; n > 0 {
			sentences = append(sentences, fmt.Sprintf(status.sentence, n, phrase.Plural(n, "was", "were")))
		}
	}
	return sentences
}

func (s *Scan) nothingIn(place string, found int) error {
	if found == 0 {
		return errors.New("there is no repository " + place)
	}
	return fmt.Errorf("none of the %d repositories %s is left by the patterns (include: %q, exclude: %q)",
		found, place, strings.Join(s.Policy.Include, ","), strings.Join(s.Policy.Exclude, ","))
}
