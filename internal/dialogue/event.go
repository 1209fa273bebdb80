package dialogue

import (
	"time"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/dialogue/answer"
	"github.com/branchwise/branchwise/internal/dialogue/command"
	"github.com/branchwise/branchwise/internal/dialogue/drift"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// The values that events carry.
type (
	// Command is a parsed command.
	Command = command.Command
	// AccountDefault is the answer that an account gives for its repositories.
	AccountDefault = answer.AccountDefault
	// Override is a rule that maintainers keep going against.
	Override = drift.Override
)

// Event is something that happened to a dialogue. Events may arrive twice and in any order.
type Event interface{ stamp() Stamp }

// Stamp identifies and dates an event.
type Stamp struct {
	ID string // equal for two deliveries of one event; an empty one is never taken for a repeat
	By string
	At time.Time // orders the answers, to the second; it must not lie in the future
}

func (s Stamp) stamp() Stamp { return s }

func (s Stamp) moment() answer.Moment { return answer.Moment{At: s.At} }

// Detected is a finished detection. Apply one before a command while Latest
// is nil, or the answer will have no conventions.
type Detected struct {
	Stamp
	Result detect.Result
}

// DetectionFailed says that the history cannot be read, and that no retry will help.
type DetectionFailed struct {
	Stamp
	Problem string // plain text that says what to do
}

// Chose is the boxes that stand ticked on a screen after an edit by someone who may answer.
type Chose struct {
	Stamp
	Screen  string
	Options []string
}

// Commanded is a command from someone who may answer.
type Commanded struct {
	Stamp
	Command  Command
	Branches map[string]bool // which of Command.Branches exist
}

// FileRead is the repository's own valid vcs-config.yml. At is when it last changed.
type FileRead struct {
	Stamp
	Config    vcsconfig.Config
	Missing   []string // the branches that it names and that don't exist
	Inherited bool     // it came with a template or a fork
}

// DefaultOffered is the account's default as it stands, or nil if there is none.
// Apply it after each detection too, since that may agree where the last did not.
type DefaultOffered struct {
	Stamp
	Default *AccountDefault
}

// Commented is a comment without a command, on our issue, from someone who may answer.
type Commented struct{ Stamp }

// Recovered is the answer that our own issue shows. It counts if it is newer than the stored one,
// as after a restore from a backup.
type Recovered struct {
	Stamp
	Config vcsconfig.Config
	Open   bool // whether the issue is
}

// BranchesChecked says which of the branches that the config names don't exist.
// Apply it after a detection, which supplies their successors.
type BranchesChecked struct {
	Stamp
	Missing []string
}

// Overridden says that pull requests keep being accepted or merged in spite of the guard's failure.
type Overridden struct {
	Stamp
	Override
}

// Closed is a person closing the issue.
type Closed struct{ Stamp }

// Reopened is a person reopening the issue, or coming back to the dialogue in a terminal.
type Reopened struct{ Stamp }

// Published is how the pull request that was asked for turned out. With
// neither field set, the repository already holds everything.
type Published struct {
	Stamp
	URL     string
	Problem string // plain text
}

// FoundNoHistory says that the dialogue is about a folder without Git.
type FoundNoHistory struct {
	Stamp
	Hint vcsconfig.System // the system whose checkout it seems to be, if any
}

// Outcome is what an event calls for, besides showing the new state.
type Outcome struct {
	// Answer is set for every new answer, also for one that arrived after a later one.
	Answer *Answer
	// Reply tells a maintainer, in Markdown, how to fix a mistaken command.
	Reply string
}

// Answer is a config as somebody gave it.
type Answer struct {
	Config   vcsconfig.Config
	Proposal *detect.Result // the detection that it judged, if any
}
