// Package answer is the confirmed answer and people's corrections to it: what a tick would store,
// how the config is derived, and which of two answers stands. It knows nothing of screens.
package answer

import (
	"slices"
	"time"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// Answer is a config with what it rests on.
type Answer struct {
	Config vcsconfig.Config
	Basis
}

// Basis is what a config is derived from, besides corrections. It is stored as JSON.
type Basis struct {
	// Uncorrected and Method are the config's conventions and detection method before any correction.
	Uncorrected vcsconfig.Conventions `json:"uncorrected,omitzero"`
	Method      vcsconfig.Method      `json:"method,omitempty"`
	Reading     detect.Reading        `json:"reading,omitzero"`      // where those conventions came from
	CloseCalls  map[string][]string   `json:"close_calls,omitempty"` // the likely values of the uncertain ones
	Moment      Moment                `json:"moment,omitzero"`
	Source      string                `json:"source,omitempty"` // who ticked which box on which screen
	// Textbook marks a workflow that a person picked with no history to go on.
	Textbook bool `json:"textbook,omitempty"`
	FromFile bool `json:"from_file,omitempty"`
}

// Moment orders people's actions. GitHub's clock has whole seconds, so two
// ticks within one are told apart by the screens that they were made on.
type Moment struct {
	At   time.Time `json:"at"`
	Turn int       `json:"turn,omitempty"` // zero for anything but a tick
}

// Before reports whether m is known to be the earlier.
func (m Moment) Before(other Moment) bool {
	if !m.At.Equal(other.At) {
		return m.At.Before(other.At)
	}
	return m.Turn != 0 && m.Turn < other.Turn
}

// Of is the answer that a config gives as it stands.
func Of(config vcsconfig.Config) Answer {
	return Answer{config, Basis{Uncorrected: config.Conventions, Method: config.DetectionMethod}}
}

// Offer is an answer that a tick or a command would give.
type Offer struct {
	Answer
	Says     []Correction // what the person says, or takes back, along with it
	Proposal Proposal     // the detection in view
	Judges   bool         // the answer is a verdict on that detection
	Renews   bool         // it only says that the stored answer is still right
}

// ForWorkflow is the answer that names a workflow. The conventions are those of the
// repository read as that workflow, so that they cannot contradict it.
func ForWorkflow(w workflow.Name, method vcsconfig.Method, seen Proposal) Offer {
	reading, proposed := seen.ReadAs(w), w == seen.Workflow()
	config := vcsconfig.New(w, startingConventions(w, reading.Conventions))
	config.DetectionMethod, config.ConfidenceScore, config.Cache = method, 1, seen.cache()
	offer := Offer{Answer: Of(config), Proposal: seen, Judges: true}.WithNote()
	offer.Reading = reading
	offer.Textbook = !proposed && len(reading.Conventions.Get(string(w.Describe().Role))) == 0
	if proposed {
		offer.Config.ConfidenceScore, offer.Config.DetectionEvidence = seen.Result.Confidence, seen.Result.Evidence
		offer.CloseCalls = seen.closeCalls()
	}
	return offer
}

// ForSystem is the answer that names a version control system, which history has no say in.
func ForSystem(system vcsconfig.System, seen Proposal) Offer {
	config := vcsconfig.Config{Type: system}.Normal()
	return Offer{Answer: Of(config), Proposal: seen, Judges: true}.WithNote()
}

// Saying adds corrections to the offer.
func (o Offer) Saying(corrections ...Correction) Offer {
	o.Says = slices.Concat(o.Says, corrections)
	return o
}

// WithNote replaces the note on the answer before.
func (o Offer) WithNote(note ...string) Offer {
	return o.Saying(Correction{Key: NoteKey, Values: note})
}

// WithWords adds the person's own description, if there is one.
func (o Offer) WithWords(words string) Offer {
	if words == "" {
		return o
	}
	return o.Saying(Words(o.Config.Type, words))
}

// startingConventions is the part of a reading that can be stored without asking.
func startingConventions(w workflow.Name, read vcsconfig.Conventions) vcsconfig.Conventions {
	switch {
	case w == workflow.Custom:
		// The person has rejected each workflow that the rules were read for, so each rule waits for a tick.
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

// Detected is the conventions that history gives the answer's workflow.
func (a Answer) Detected() vcsconfig.Conventions {
	return startingConventions(a.Config.Workflow, a.Reading.Conventions)
}

// BranchToCreate is the usual name of the work branch, for an answer that has none.
func (a Answer) BranchToCreate() string {
	names := a.Config.Workflow.Describe().WorkBranchNames
	if vcsconfig.New(a.Config.Workflow, a.Uncorrected).Base() != "" || len(names) == 0 {
		return ""
	}
	return names[0]
}

// MissingBranches is the key of the first branches that a config's workflow needs and that it lacks.
func MissingBranches(config vcsconfig.Config) string {
	switch role := string(config.Workflow.Describe().Role); {
	case config.Type != vcsconfig.Git:
		return ""
	case config.Base() == "":
		return vcsconfig.WorkBranchKey
	case role != "" && len(config.Conventions.Get(role)) == 0:
		return role
	}
	return ""
}
