package dialogue

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/dialogue/answer"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// stateFormat is the format of the states that are stored now. The first has no number in it.
const stateFormat = 3

// UnmarshalJSON opens a state of any format.
func (s *State) UnmarshalJSON(data []byte) error {
	type fields State
	if err := json.Unmarshal(data, (*fields)(s)); err != nil || s.Format >= stateFormat {
		return err
	}
	var old oldState
	err := json.Unmarshal(data, &old)
	s.upgrade(old)
	return err
}

// oldConfig is a config as it was stored, without the upgrade that decoding a Config brings.
type oldConfig vcsconfig.Config

// oldState is what formats 1 and 2 held in another shape.
type oldState struct {
	Config  oldConfig
	Earlier []oldConfig
	Answer  struct {
		answer.Basis
		Config oldConfig // before corrections
	}
	Corrections []struct {
		Typed    string        `json:"value"`     // format 1 kept a correction as it was typed
		NamedFor workflow.Name `json:"named_for"` // format 2 tied some work branches to a workflow
	}
}

// upgrade leaves the answer as it is, and makes sure that a later correction changes nothing else in it.
func (s *State) upgrade(old oldState) {
	for i := range s.Proposals {
		s.Proposals[i].Outdated = true
	}
	for i, c := range old.Corrections {
		if setting, err := vcsconfig.ParseSetting(s.Corrections[i].Key, c.Typed); err == nil {
			s.Corrections[i].Key, s.Corrections[i].Values = setting.Key, setting.Values
		} else if c.NamedFor != "" {
			s.Corrections[i].InferredUnder = c.NamedFor
		}
	}
	stored := s.Corrections
	s.Corrections = nil
	if s.Config != nil {
		s.upgradeAnswer(old)
		s.renameEditions(old)
	}
	for _, c := range stored {
		s.Corrections = s.Corrections.With(c.By, c.At, c)
	}
	if s.Config != nil {
		// Format 2 left out the rules that the team's words seemed to mention. They wait for a tick to come back.
		for _, d := range answer.Differences(s.Stored().Derive(s.Corrections).Conventions, s.Config.Conventions) {
			_ = s.Basis.Uncorrected.Put(d.Key, d.Values...) // they were checked when they were stored
		}
	}
	s.Format = stateFormat
}

func (s *State) upgradeAnswer(old oldState) {
	given := vcsconfig.Config(old.Answer.Config)
	s.Basis = old.Answer.Basis
	s.Basis.Uncorrected, s.Basis.Method = given.Conventions, given.DetectionMethod
	var found []answer.Correction
	switch {
	case s.Format > 1: // Format 1 merged corrections into the answer at "still right".
	case s.Basis.FromFile || len(s.Basis.Reading.Conventions.Entries()) == 0:
		found = answer.InferredFrom(given)
	default:
		found = answer.Differences(s.Basis.Reading.Conventions, given.Conventions)
	}
	s.Corrections = s.Corrections.With(given.ConfirmedBy, s.Basis.Moment.At, found...)
	for _, text := range answer.TextsIn(*s.Config) {
		if len(text.Values) > 0 && !s.Inherits() {
			s.Corrections = s.Corrections.With(given.ConfirmedBy, s.Basis.Moment.At, text)
		}
	}
}

// renameEditions keeps ticks and the file tied to the configs whose content ids the upgrade has changed.
func (s *State) renameEditions(old oldState) {
	var pairs []string
	before := slices.Concat(old.Earlier, []oldConfig{old.Config})
	for i, config := range slices.Concat(s.Earlier, []vcsconfig.Config{*s.Config}) {
		pairs = append(pairs, answer.ContentID(vcsconfig.Config(before[i])), answer.ContentID(config))
	}
	rename := strings.NewReplacer(pairs...).Replace
	s.File = rename(s.File)
	for i := range s.Given {
		s.Given[i] = rename(s.Given[i])
	}
	for i := range s.Screens {
		s.Screens[i].Subject = rename(s.Screens[i].Subject)
	}
}
