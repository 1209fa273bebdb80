package answer

import (
	"slices"
	"strings"
	"time"

	"github.com/branchwise/branchwise/internal/dialogue/immutable"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// The keys of the corrections that are no convention.
const (
	WordsKey  = vcsconfig.DetailsKey // the team's own words
	ServerKey = "server"             // our note that Git runs on a company server
	NoteKey   = "note"               // our note on one answer, such as that a transition is under way
)

// TextKeys lists them all.
var TextKeys = []string{WordsKey, ServerKey, NoteKey}

// Correction is what a person said about one key. It lasts, through any later answer,
// until a person says something else about that key.
type Correction struct {
	Key    string    `json:"key"`
	Values []string  `json:"values,omitempty"` // none means that there is no such rule
	By     string    `json:"by"`
	At     time.Time `json:"at"`
	// TakenBack hands the key back to detection.
	TakenBack bool `json:"taken_back,omitempty"`
	// InferredUnder is set for a value found in a file with this workflow, which a person may or may not have typed.
	InferredUnder workflow.Name `json:"inferred_under,omitempty"`
	// System is the version control system that the team's words describe.
	System vcsconfig.System `json:"system,omitempty"`
	// Doubt is what a person has still to be asked about the correction. It is in force meanwhile.
	Doubt Doubt `json:"doubt,omitempty"`
}

// Doubt is a reason to ask about a correction.
type Doubt string

// The reasons.
const (
	NewWords      Doubt = "new-words"       // the rules may go against them
	MayBeOutdated Doubt = "may-be-outdated" // it was said of an earlier answer
)

// Words is the correction that gives the team's own words, or removes them.
func Words(system vcsconfig.System, words string) Correction {
	if words == "" {
		return Correction{Key: WordsKey}
	}
	return Correction{Key: WordsKey, Values: []string{words}, System: system, Doubt: NewWords}
}

// TakeBack is the correction that hands a key back to detection.
func TakeBack(key string) Correction { return Correction{Key: key, TakenBack: true} }

// Kept is the correction said once more, which settles any doubt about it.
func (c Correction) Kept() Correction {
	c.Doubt = ""
	return c
}

// IsStated reports whether a person is known to have said this, and has not taken it back.
func (c Correction) IsStated() bool { return !c.TakenBack && c.InferredUnder == "" }

// HoldsIn reports whether a config says what the correction says.
func (c Correction) HoldsIn(config vcsconfig.Config) bool {
	return slices.Equal(c.Values, ValuesIn(config, c.Key))
}

// ValuesIn is what a config says for the key of any correction.
func ValuesIn(config vcsconfig.Config, key string) []string {
	others := immutable.Except(config.Notes, vcsconfig.CompanyServerNote)
	switch key {
	case WordsKey:
		return Words(config.Type, config.Details).Values
	case ServerKey:
		return immutable.Except(config.Notes, others...)
	case NoteKey:
		return others
	}
	return config.Conventions.Get(key)
}

// Corrections holds the latest correction for each key, sorted by key.
type Corrections []Correction

// With adds corrections that one person gave at one time. The order of arrival does not matter.
func (list Corrections) With(by string, at time.Time, added ...Correction) Corrections {
	list = slices.Clone(list)
	for _, c := range added {
		c.By, c.At = by, at
		i, found := slices.BinarySearchFunc(list, c.Key, func(old Correction, key string) int {
			return strings.Compare(old.Key, key)
		})
		if !found {
			list = slices.Insert(list, i, c)
		} else if !at.Before(list[i].At) {
			list[i] = c
		}
	}
	return list
}

// Of returns what has been said about a key and not taken back.
func (list Corrections) Of(key string) (Correction, bool) {
	i := slices.IndexFunc(list, func(c Correction) bool { return c.Key == key && !c.TakenBack })
	if i < 0 {
		return Correction{}, false
	}
	return list[i], true
}

// Differences are the corrections that turn one set of conventions into another.
func Differences(from, to vcsconfig.Conventions) (corrections []Correction) {
	for _, key := range vcsconfig.Keys() {
		if !slices.Equal(from.Get(key), to.Get(key)) {
			corrections = append(corrections, Correction{Key: key, Values: to.Get(key)})
		}
	}
	return corrections
}

// InferredFrom treats each rule in a config of unknown origin as a person's, since any may have been typed.
func InferredFrom(config vcsconfig.Config) (corrections []Correction) {
	for _, entry := range config.Conventions.Entries() {
		if entry.Key != vcsconfig.DefaultBranchKey {
			corrections = append(corrections,
				Correction{Key: entry.Key, Values: entry.Values, InferredUnder: config.Workflow})
		}
	}
	return corrections
}

// TextsIn is a config's words and notes, as corrections.
func TextsIn(config vcsconfig.Config) (corrections []Correction) {
	for _, key := range TextKeys {
		corrections = append(corrections, Correction{Key: key, Values: ValuesIn(config, key), System: config.Type})
	}
	return corrections
}

// IsText tells the team's words and our notes from conventions.
func IsText(key string) bool { return slices.Contains(TextKeys, key) }

// IsBranchRule reports whether a convention says what the long-lived branches are for, and so depends on the workflow.
func IsBranchRule(key string) bool {
	return !IsText(key) && vcsconfig.Describe(key).Topic <= vcsconfig.VersionsTopic
}
