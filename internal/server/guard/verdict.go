package guard

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/agents/check"
	"github.com/branchwise/branchwise/internal/basecheck"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// A run's conclusions.
const (
	failed  = "failure"
	neutral = "neutral"
	passed  = "success"
)

// verdict is what a check found of one pull request. It is stored as JSON, so the names are a format.
type verdict struct {
	Conclusion string `json:"conclusion"`
	Title      string `json:"title"`
	Summary    string `json:"summary"`

	Author    string `json:"author,omitempty"`
	Base      string `json:"base,omitempty"`
	RightBase string `json:"right_base,omitempty"` // set if the base is wrong
	Movable   bool   `json:"movable,omitempty"`    // the App can move it there, and the diff stays the author's
	Move      move   `json:"move,omitzero"`
	// BaseChanges counts those before a wrong base was found, so that a late press cannot undo the next one.
	BaseChanges int `json:"base_changes,omitempty"`
	// Faults has a digest of each thing that fails it. An acceptance covers those that it was given for.
	Faults []string `json:"faults,omitempty"`
	// Basis is what it was judged on. It is empty if the next listing must have it checked again in any case.
	Basis string `json:"basis,omitempty"`

	whyWrong     string // the sentence that says why the base is wrong
	movesUnasked bool
}

func verdictOf(row db.PullRequest) (v verdict, err error) {
	return v, json.Unmarshal([]byte(cmp.Or(row.Verdict, "{}")), &v)
}

// rule names what a failing pull request goes against.
func (v verdict) rule() string { return digest(v.Base, v.RightBase) }

// externalID ties a run's buttons to one pull request, and to the bases and faults that the run spoke of.
func (v verdict) externalID(number int64) string {
	return fmt.Sprint(number, ":", digest(v.rule(), v.BaseChanges), strings.Join(v.Faults, ""))
}

func digest(values ...any) string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(values) // only plain data is passed
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}

// notChecked is the verdict where the guard is off, or the answer has ended. It blocks no merge.
func (s repoState) notChecked(pull *pullRequest) verdict {
	v := verdict{Conclusion: neutral, Title: "Not checked"}
	v.Basis = s.basis(pull.HeadRefOid, pull.BaseRefName, pull.Title)
	v.Summary = "Branchwise no longer checks this repository's pull requests."
	if s.config == nil {
		v.Summary = "This repository has no confirmed rules any more. Comment `/redetect` to be asked for them."
	}
	return v
}

// judge holds a pull request against the answer, as if it had the given base. It is pure.
func (s repoState) judge(row db.PullRequest, f *facts, base string, last move) verdict {
	config := *s.config
	change := f.change(base)
	report := check.Run(config, change, false)
	v := verdict{Base: base, Author: change.Author.Name, Move: last, Faults: faultsOf(report, f, base)}
	v.Conclusion, v.Title = conclude(config, report)
	v.Basis = s.basis(f.pull.HeadRefOid, base, f.pull.Title)
	var blocks []string
	if last.ledTo(base) {
		blocks = append(blocks, last.describe(config))
	}
	for _, finding := range report.Findings {
		blocks = append(blocks, "**"+finding.Message+"**", finding.Fix)
		if finding.Rule == basecheck.BaseRule {
			options := s.moveOptions(row, f, finding, last)
			v.RightBase, v.whyWrong, v.BaseChanges = finding.RightBase, finding.Message, len(f.pull.BaseChanges.Nodes)
			v.Movable, v.movesUnasked, blocks = options.byButton, options.unasked, append(blocks, options.note)
		}
	}
	if slices.Contains(f.pull.missingBranches, v.RightBase) {
		v.Basis = "" // No listing shows when that branch is created.
	}
	wasAccepted := row.AcceptedBy != "" && row.AcceptedBase == base
	switch {
	case len(f.lines) == 0 && len(linesOf(config)) > 0: // Without the commits, what would excuse a base cannot be seen.
		v.Conclusion, v.Title, v.Basis = neutral, "Not fully checked", ""
		blocks = append(blocks, "GitHub did not deliver the commits. Branchwise will try again.")
	case v.Conclusion == failed && wasAccepted && covers(row.AcceptedFaults, v.Faults):
		v.Conclusion, v.Title, v.Movable = passed, "Accepted as it is", false
		v.Summary = fmt.Sprintf("%s accepted this pull request into %s as it is. That holds across later pushes, "+
			"unless they bring another fault.", phrase.Code(row.AcceptedBy), phrase.Code(base))
		return v
	case v.Conclusion == failed && wasAccepted:
		blocks = append(blocks, phrase.Code(row.AcceptedBy)+" accepted it earlier, but not as it is now.")
	}
	if f.pull.IsCrossRepository && (v.Conclusion == failed || v.Movable) {
		blocks = append(blocks, forForks(v))
	}
	if blocks = append(blocks, report.Notes...); len(report.Findings) > 0 {
		blocks = append(blocks, authority(config))
	}
	blocks = slices.DeleteFunc(blocks, func(block string) bool { return block == "" })
	v.Summary = cmp.Or(strings.Join(blocks, "\n\n"), "Nothing goes against the confirmed rules.")
	return v
}

func conclude(config vcsconfig.Config, report check.Report) (conclusion, title string) {
	wrongBase := slices.IndexFunc(report.Findings, func(f check.Finding) bool {
		return f.Rule == basecheck.BaseRule && f.Fails
	})
	switch {
	case wrongBase >= 0 && report.Findings[wrongBase].RightBase != "":
		return failed, "Wrong base: this belongs on " + phrase.OneLine(report.Findings[wrongBase].RightBase, 100)
	case wrongBase >= 0:
		return failed, "Wrong base"
	case !report.Passed:
		return failed, "The branch has another line's commits"
	case len(report.Findings) > 0:
		return neutral, phrase.Counted(len(report.Findings), "thing") + " to look at"
	case config.Base() == "":
		return passed, "The base was not checked"
	}
	return passed, "Follows this repository's rules"
}

// faultsOf counts bringing others' commits into the base as a fault of its own, since a report may name only the
// wrong base. Each fault belongs to the base as it has been since its last change.
func faultsOf(report check.Report, f *facts, base string) (faults []string) {
	add := func(what ...any) { faults = append(faults, digest(base, len(f.pull.BaseChanges.Nodes), what)) }
	for _, finding := range report.Findings {
		if finding.Fails {
			add(finding.Rule, finding.RightBase)
		}
	}
	if !report.Passed && len(f.gathered.Into[base].Carried) > 0 {
		add("others' commits")
	}
	return faults
}

func covers(accepted string, faults []string) bool {
	isNew := func(fault string) bool { return !strings.Contains(accepted, fault) }
	return accepted == "" || !slices.ContainsFunc(faults, isNew)
}

// forForks tells the author of a fork's pull request what they can do, as GitHub shows them no buttons.
func forForks(v verdict) string {
	text := "Only people with write access see this check's buttons."
	if v.RightBase != "" {
		text += " The author can change the base with **Edit**, beside the pull request's title."
	}
	if v.Conclusion == failed {
		text += " If the pull request is meant as it is, ask a maintainer to accept it."
	}
	return text
}

// authority says whose rules these are, and how to change them.
func authority(config vcsconfig.Config) string {
	return fmt.Sprintf("The rules are this repository's own: %s%s. If one is wrong, a maintainer can correct it "+
		"in a comment, such as `/workflow set work_branch BRANCH`.", config.Title(), config.Credit())
}
