// Package replay holds a repository's merged pull requests against the check and the pre-push hook, with the refs as
// they were and the rules that would have been detected before the first. It needs no labels: a maintainer merged
// each of them, so a failure counts as a false alarm.
package replay

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/branchwise/branchwise/internal/agents/check"
	"github.com/branchwise/branchwise/internal/agents/checkout"
	"github.com/branchwise/branchwise/internal/audit"
	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/githistory"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/terminal"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// Result is the figures of a replay, and a line for each pull request that went against them.
type Result struct {
	Failed        audit.Rate `json:"failed"`
	FailedOffWork audit.Rate `json:"failed_off_work_branch"`
	Stopped       audit.Rate `json:"pushes_stopped"`
	Caught        audit.Rate `json:"caught_at_production"`
	Misses        []string   `json:"misses"`
}

// Add joins another repository's result to this one.
func (r *Result) Add(other Result) {
	for sum, part := range map[*audit.Rate]audit.Rate{
		&r.Failed: other.Failed, &r.FailedOffWork: other.FailedOffWork,
		&r.Stopped: other.Stopped, &r.Caught: other.Caught,
	} {
		sum.Count, sum.Total = sum.Count+part.Count, sum.Total+part.Total
	}
	r.Misses = append(r.Misses, other.Misses...)
}

// WriteMarkdown writes the result for a person.
func (r Result) WriteMarkdown(w io.Writer) error {
	text := "# Replay of merged pull requests\n\n| Figure | Result |\n|---|---|\n"
	row := func(name string, rate audit.Rate) {
		text += fmt.Sprintf("| %s | %.1f%% (%d of %d) |\n", name, 100*rate.Share(), rate.Count, rate.Total)
	}
	row("Merged pull requests that fail", r.Failed)
	row("The same, off the work branch", r.FailedOffWork)
	row("First pushes that the hook stops", r.Stopped)
	row("Everyday changes caught when aimed at production", r.Caught)
	if len(r.Misses) > 0 {
		text += "\n- " + strings.Join(r.Misses, "\n- ") + "\n"
	}
	_, err := io.WriteString(w, text)
	return err
}

// notEveryday chooses the changes that are aimed at production. The check has no say in that, and does not use it.
var notEveryday = regexp.MustCompile(
	`(?i)release|hot.?fix|back.?port|back.?merge|merge.?back|revert|dependabot|renovate|weblate|l10n|^v?\d+\.\d`)

// Run replays the full clone in source, which it only reads. Name is the repository's owner/name.
func Run(ctx context.Context, name, source string) (result Result, err error) {
	folder, err := os.MkdirTemp("", "branchwise-replay-")
	if err != nil {
		return result, err
	}
	defer os.RemoveAll(folder)
	r := replayer{scratch: newScratch(ctx, source, folder), name: name}
	r.rewind(math.MaxInt64, nil)
	r.today = r.detect().Conventions
	for _, branch := range r.today.Branches() {
		r.follow(branch)
	}
	owner, _, _ := strings.Cut(name, "/")
	if pulls := r.mergedPulls(owner, r.today.WorkBranch); len(pulls) > 0 {
		r.rewind(pulls[0].mergedAt, nil)
		if then := r.detect(); r.err == nil && len(then.Candidates) > 0 {
			options := terminal.Options{Dir: folder, Force: string(then.Candidates[0].Workflow), Now: time.Now}
			r.err = terminal.Init(ctx, terminal.Console{Out: io.Discard}, options)
			for _, p := range pulls {
				r.replay(p)
			}
		}
	}
	return r.Result, r.err
}

type replayer struct {
	*scratch
	Result
	name  string
	today vcsconfig.Conventions
}

func (r *replayer) detect() (result detect.Result) {
	var read *snapshot.Snapshot
	if r.err == nil {
		if read, r.err = githistory.Read(r.ctx, r.folder); r.err == nil {
			result = detect.Default().Detect(read)
		}
	}
	return result
}

func (r *replayer) replay(p pull) {
	refs := map[string]string{p.Base: p.baseTip}
	isTransfer := r.chains[p.Head] != nil && !p.Fork
	if !isTransfer && !p.Fork {
		refs[p.Head] = "" // Its first push is still to come.
	}
	r.rewind(p.mergedAt, refs)
	project, config := r.open()
	if r.err != nil {
		return
	}
	// judged runs the check, and gives the first miss that fails, or else the first warning.
	judged := func(change check.Change) (fails bool, said string) {
		report := check.Run(config, change, false)
		for _, finding := range report.Findings {
			if finding.Fails || report.Passed {
				return finding.Fails, " " + finding.Message
			}
		}
		return false, ""
	}
	checked := func(change check.Change) (bool, string) {
		change, _ = project.Complete(config, change) // Only a name that was typed can be refused.
		return judged(change)
	}
	note := func(isMiss bool, what string) bool {
		if isMiss {
			r.Misses = append(r.Misses, fmt.Sprintf("%s#%d, %s into %s (%s), %s", r.name, p.Number,
				phrase.Code(p.Head), phrase.Code(p.Base), phrase.ShortCode(p.Title, 50), what))
		}
		return isMiss
	}

	fails, said := checked(p.Change)
	if r.Failed.Add(note(fails, "fails:"+said)); p.Base != r.today.WorkBranch {
		r.FailedOffWork.Add(fails)
	}
	if p.Author.Bot || isTransfer {
		return
	}
	if !p.Fork {
		push := checkout.Push{Remote: "origin", From: p.Head, To: p.Head, Commit: p.Tip}
		fails, said = judged(project.ChangesOfPush(config, []checkout.Push{push})[0])
		r.Stopped.Add(note(fails, "is stopped at its first push:"+said))
	}
	mistake, work := p.Change, r.today.WorkBranch
	if mistake.Base = r.today.ProductionBranch; mistake.Base == "" || mistake.Base == work || p.Base != work ||
		notEveryday.MatchString(p.Head+" "+p.Title) ||
		r.git("", "rev-list", "-1", "--no-merges", p.Tip, "--not", remote+work, remote+mistake.Base, "--") == "" {
		return
	}
	// People reach the default branch without choosing it. Agents also pick production where it is not the default.
	if mistake.Base != r.today.DefaultBranch {
		mistake.Author = snapshot.Person{Name: "copilot-swe-agent[bot]", Bot: true}
	}
	fails, said = checked(mistake)
	r.Caught.Add(!note(!fails, "passes when it is aimed at "+phrase.Code(mistake.Base)+"."+said))
}

func (r *replayer) open() (project *checkout.Checkout, config vcsconfig.Config) {
	if r.err == nil {
		if project, r.err = checkout.Open(r.folder); r.err == nil {
			config, r.err = project.Config(r.ctx, checkout.Server{})
		}
	}
	return project, config
}
