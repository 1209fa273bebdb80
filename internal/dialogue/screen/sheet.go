package screen

import (
	"fmt"
	"slices"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/dialogue/answer"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// Sheet shows a config, proposed or stored.
type Sheet struct {
	Flow      []detect.Step
	Sentences []Sentence // what agents are told
	Replaced  []string   // the stored sentences that would go
	Guarded   bool       // the answer has pull requests checked, and no sentence says so
}

// Sentence is one rule in plain words, with where it comes from: a Source, else a Basis, if either is known.
type Sentence struct {
	Text   string
	Source *detect.Source
	Basis  string
}

// Told gives each rule with where it comes from. Each face has its own way to name a source.
func (s Sheet) Told(name func(detect.Source) string) (lines []string) {
	for _, each := range s.Sentences {
		if each.Source != nil {
			each.Basis = name(*each.Source)
		}
		if each.Basis != "" {
			each.Text += " (" + each.Basis + ")"
		}
		lines = append(lines, each.Text)
	}
	return lines
}

// ListRules passes list what "Yes" would store and replace, and the written rules that it goes against.
func (v View) ListRules(list func(title string, items []string), name func(detect.Source) string) {
	const maxFindings = 5
	if v.Sheet != nil {
		list("“Yes” tells agents", v.Sheet.Told(name))
		list("In place of", v.Sheet.Replaced)
	}
	var findings []string
	for _, found := range v.Detection.Findings[:min(len(v.Detection.Findings), maxFindings)] {
		findings = append(findings, name(found.Source)+", "+found.Claim()+". "+sentence(found.Practised))
	}
	list("Written down, but not what happens", findings)
}

// ListEvidence passes list what speaks for a proposal, and what against.
func (v View) ListEvidence(list func(title string, items []string)) {
	list("What the history shows", v.Detection.Evidence)
	list("What doesn't fit", v.Detection.Doubts)
}

// Stopped is a paragraph on the recent pull requests that the proposed rules do not fit, if there are any.
func (v View) Stopped(name func(number int) string) []string {
	const maxNamed = 10
	var names []string
	for _, number := range v.Detection.Fit.Stopped {
		names = append(names, name(number))
	}
	if len(names) > maxNamed {
		names = append(names[:maxNamed], fmt.Sprint(len(names)-maxNamed, " more"))
	} else if len(names) == 0 {
		return nil
	}
	return []string{"These rules would have stopped " + phrase.List(names, "and") + "."}
}

// SourceName names the place where a rule is laid down.
func SourceName(source detect.Source) string {
	switch {
	case source.Path == "":
		return "a setting on GitHub"
	case source.Line == 0:
		return phrase.Echo(source.Path)
	}
	return fmt.Sprintf("%s, line %d", phrase.Echo(source.Path), source.Line)
}

// addDraft shows what an answer on offer would store, with people's corrections, and all that it would replace.
func (p Presenter) addDraft(v *View, offered answer.Offer) {
	draft := p.Draft(offered)
	v.Sheet = sheetOf(draft)
	v.Sheet.Guarded = draft.Config.Type == vcsconfig.Git && draft.Config.Conventions.Guard == ""
	v.Remarks = append(v.Remarks, setAsideRemarks(draft)...)
	if len(draft.Config.Uncertain) > 0 {
		v.Remarks = append(v.Remarks, "After “Yes”, you are asked about each rule that is uncertain.")
	}
	if p.Config == nil {
		return
	}
	for _, old := range sheetOf(p.Record).Sentences {
		if !slices.ContainsFunc(v.Sheet.Sentences, func(now Sentence) bool { return now.Text == old.Text }) {
			v.Sheet.Replaced = append(v.Sheet.Replaced, old.Text)
		}
	}
}

// setAsideRemarks says which corrections an answer has no place for.
func setAsideRemarks(record answer.Record) (remarks []string) {
	_, aside := record.Stored().SplitByFit(record.Corrections)
	for _, each := range aside {
		if each.IsStated() && len(each.Values) > 0 {
			remarks = append(remarks, fmt.Sprintf("**Set aside:** %s, since %s. "+
				"It comes back with an answer that it fits.", shownCorrection(each.Correction), each.Reason))
		}
	}
	return remarks
}

// sheetOf puts a config in plain words, and gives each rule its source.
func sheetOf(record answer.Record) *Sheet {
	config, from := *record.Config, record.Basis.Reading
	sheet := &Sheet{}
	if sameBranches(config.Conventions, from.Conventions) { // Otherwise the diagram would contradict the rules.
		sheet.Flow = from.Flow
	}
	for _, text := range config.Texts() {
		sheet.Sentences = append(sheet.Sentences, Sentence{Text: text})
	}
	for _, told := range config.Sentences() {
		values, detected := config.Conventions.Get(told.Key), from.Conventions.Get(told.Key)
		c, corrected := record.Corrections.Of(told.Key)
		source, written := from.Sources[told.Key]
		sentence := Sentence{Text: told.Text}
		switch support, same := from.Support[told.Key], slices.Equal(values, detected); {
		case same && written:
			sentence.Source = &source
		case same && support.Total > 0:
			sentence.Basis = fmt.Sprintf("%d of %d %s", support.Count, support.Total, support.Of)
		case same:
		case corrected:
			sentence.Basis = "your correction"
			if c.InferredUnder != "" {
				sentence.Basis = "as stored before"
			}
			if len(detected) > 0 {
				sentence.Basis += "; the repository shows " + shownValues(detected)
			}
		case config.InheritedFrom != "":
			sentence.Basis = "the account's default"
		case record.Basis.Textbook && answer.IsBranchRule(told.Key) && !vcsconfig.Describe(told.Key).IsList():
			sentence.Basis = "usual in " + config.Workflow.Title()
		}
		sheet.Sentences = append(sheet.Sentences, sentence)
	}
	if notice := config.UncertainNotice(); notice != "" {
		sheet.Sentences = append(sheet.Sentences, Sentence{Text: notice})
	}
	return sheet
}

// sameBranches reports whether two sets of conventions give the long-lived branches the same jobs.
func sameBranches(a, b vcsconfig.Conventions) bool {
	return !slices.ContainsFunc(answer.Differences(a, b), func(d answer.Correction) bool {
		namesBranches := vcsconfig.Describe(d.Key).NamesBranches() && d.Key != vcsconfig.DefaultBranchKey
		return namesBranches || d.Key == vcsconfig.BackportMethodKey
	})
}
