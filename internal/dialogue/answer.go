package dialogue

import (
	"slices"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// wholeAnswer is a choice of workflow with the conventions that were detected for it.
// What people said besides is kept in corrections, which outlast it.
type wholeAnswer struct {
	Config  vcsconfig.Config `json:"config"`
	Reading detect.Reading   `json:"reading,omitzero"` // where its conventions came from
	Moment  moment           `json:"moment"`
	Source  string           `json:"source,omitempty"` // who ticked which box on which screen
	// Textbook marks a workflow that a person picked with no history to go on.
	Textbook bool `json:"textbook,omitempty"`
	// Finished marks a Config that came with its corrections in it, as from the file.
	Finished bool `json:"finished,omitempty"`
	FromFile bool `json:"from_file,omitempty"`

	says     []correction // what the person says, or takes back, along with it
	proposal int          // the detection in view
	judges   bool         // whether the answer is a verdict on that detection
	renews   bool         // it only says that the stored answer is still right
}

// choice is the answer that names a workflow. The conventions are those of the
// repository read as that workflow, so that they cannot contradict it.
func (s State) choice(c screen, w workflow.Name, method vcsconfig.Method) wholeAnswer {
	given := wholeAnswer{Config: vcsconfig.New(w, vcsconfig.Conventions{}), proposal: c.Proposal, judges: true}
	config := &given.Config
	config.DetectionMethod, config.ConfidenceScore = method, 1
	switch {
	case c.Company:
		given.says = []correction{{Key: serverKey, Values: []string{companyServer}}}
	case c.Hosted:
		given.says = []correction{{Key: serverKey}}
	}
	if c.Switched {
		given.says = append(given.says, s.takeBackInferredBranches()...)
	}
	given.Textbook = true
	if p := s.proposal(c.Proposal); p != nil {
		config.Cache = vcsconfig.Cache{DetectedAt: p.At, ValidUntil: p.At.Add(Validity)}
		detected := w == p.Result.Best() && proposes(&p.Result)
		if detected {
			config.ConfidenceScore, config.DetectionEvidence = p.Result.Confidence, p.Result.Evidence
		}
		given.Reading = readAs(p.Result, w)
		config.Conventions = startingConventions(w, given.Reading.Conventions)
		given.Textbook = !detected && len(given.Reading.Conventions.Get(roleKey(w))) == 0
	}
	if method == vcsconfig.UserSelected && !c.Switched && s.fileNames(w) {
		config.Conventions, given.Textbook = s.Answer.Config.Conventions, false
	}
	return given
}

// fileNames reports whether the answer comes from a file that has this workflow and its branches.
// Naming the workflow again adds nothing to such a file.
func (s State) fileNames(w workflow.Name) bool {
	return s.Answer != nil && s.Answer.FromFile && s.Config.Workflow == w && s.Config.Base() != ""
}

// startingConventions is the part of a reading that can be stored without asking.
func startingConventions(w workflow.Name, read vcsconfig.Conventions) vcsconfig.Conventions {
	switch {
	case w == workflow.Custom:
		// Any detected rule may contradict the team's words, so each waits for a tick.
		return vcsconfig.Conventions{DefaultBranch: read.DefaultBranch}
	case w.Describe().Role == workflow.ProductionRole && read.ProductionBranch == "" &&
		read.WorkBranch == read.DefaultBranch && gitnames.KindOf(read.WorkBranch) != gitnames.Integration:
		// The one branch there is will hold the releases. The branch for everyday work is asked for.
		style := read.Style()
		style.ProductionBranch = read.WorkBranch
		return style
	}
	return read
}

// detected is the conventions that history gave the answer.
func (a wholeAnswer) detected() vcsconfig.Conventions {
	if a.Config.Workflow == workflow.Custom {
		return a.Reading.Conventions
	}
	return startingConventions(a.Config.Workflow, a.Reading.Conventions)
}

func roleKey(w workflow.Name) string { return string(w.Describe().Role) }

// systemChoice is the answer that names a version control system, which history has no say in.
func (s State) systemChoice(c screen, system vcsconfig.System) wholeAnswer {
	config := vcsconfig.New(workflow.Custom, vcsconfig.Conventions{})
	config.Type, config.DetectionMethod = system, vcsconfig.UserSelected
	if system == vcsconfig.NoSystem {
		config.Workflow = workflow.None
	}
	return wholeAnswer{Config: config, proposal: c.Proposal, judges: true}
}

// withNote adds a sentence of ours, such as that a move is under way. It ends with the answer.
func (a wholeAnswer) withNote(note string) wholeAnswer {
	a.Config.Details = note
	return a
}

// withWords adds the person's own description, if there is one. It outlasts the answer.
func (a wholeAnswer) withWords(words string) wholeAnswer {
	if words != "" {
		a.says = append(slices.Clone(a.says), wordsFor(a.Config.Type, words))
	}
	return a
}

// renewal is the answer that a config is still right.
func (s State) renewal(c screen) wholeAnswer {
	config, _ := s.configShownOn(c)
	given := wholeAnswer{Config: config}
	if editionID(config) == editionID(*s.Config) {
		given = *s.Answer
		given.says, given.renews, given.FromFile = nil, true, false
	}
	given.proposal, given.judges = c.Proposal, c.Step == Drift
	return given
}

// readAs is the repository understood as one workflow. For a custom one, that is the likeliest.
func readAs(r detect.Result, w workflow.Name) detect.Reading {
	if reading, ok := r.Readings[w]; ok && w != r.Best() {
		return reading
	}
	return r.Reading
}
