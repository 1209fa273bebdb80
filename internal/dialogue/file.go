package dialogue

import (
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// FileAgrees reports whether the vcs-config.yml last read says what the config says.
func (s State) FileAgrees() bool {
	return s.Config != nil && strings.HasPrefix(s.File, contentID(*s.Config))
}

func (s *State) fileRead(stamp Stamp, file FileRead) *Answer {
	config := asInFile(file.Config)
	config.DefaultForAccount, config.InheritedFrom = false, "" // Whatever it was copied from, it is an answer here.
	if editionID(config) == s.File && !s.ForeignFile {
		return nil
	}
	// Going back to an edition that the file once held is a revert, and so a new answer.
	s.Given = without(s.Given, func(given string) bool { return given == s.File })
	s.File, s.ForeignFile = editionID(config), false
	if slices.Contains(s.Given, s.File) && !s.Answer.FromFile {
		return nil // as old as the answer that it repeats, which has been weighed already
	}
	original, edited := s.editedFrom(config)
	if s.ForeignFile = !edited && isForeign(file); s.ForeignFile {
		return nil
	}
	found := inferredFrom(config)
	if edited {
		found = differences(original.Conventions, config.Conventions)
		config = creditEdit(config, original, stamp)
	}
	unanswered, at := !s.hasOwnAnswer(), moment{At: stamp.At}
	given := wholeAnswer{Config: config, Moment: at, FromFile: true}
	if s.adoptFinished(given, stamp.By, found) && (unanswered || !at.before(s.Moved)) {
		s.Open = false
	}
	return &Answer{Config: config}
}

// isForeign reports whether a file was written for another repository. A version line
// may be deleted at any time, so only the branches that take changes or releases count.
func isForeign(file FileRead) bool {
	c := file.Config.Conventions
	c.ReleaseBranches = nil
	return file.Inherited || slices.ContainsFunc(c.Branches(), func(branch string) bool {
		return slices.Contains(file.Missing, branch)
	})
}

func (s *State) recovered(config vcsconfig.Config, open bool) *Answer {
	config = asInFile(config)
	if config.InheritedFrom != "" || s.hasOwnAnswer() &&
		(!config.ConfirmedAt.After(s.Config.ConfirmedAt) || contentID(config) == contentID(*s.Config)) {
		return nil
	}
	var found []correction
	before, given := s.Config, wholeAnswer{Config: config, Moment: moment{At: config.ConfirmedAt}}
	if !s.adoptFinished(given, config.ConfirmedBy, found) {
		return nil
	}
	s.markOwnAnswer(before)
	s.Open = open
	s.show(screen{Step: Known, Proposal: s.latest()})
	return &Answer{Config: config}
}

// adoptFinished takes a config that has its corrections in it, and keeps those for later answers.
// It takes back each earlier correction that the config goes against.
func (s *State) adoptFinished(given wholeAnswer, by string, found []correction) bool {
	if s.Answer != nil && given.Moment.before(s.Answer.Moment) {
		return false
	}
	config := given.Config
	kept := without(s.Corrections, func(c correction) bool {
		return !c.holdsIn(config) && !c.At.After(given.Moment.At)
	})
	found = without(found, func(c correction) bool {
		_, known := correctionOf(kept, c.Key)
		return known && c.InferredUnder != ""
	})
	for _, key := range config.Corrected {
		found = append(found, correction{Key: key, Values: config.Conventions.Get(key)})
	}
	found = append(found, saidInDetails(config)...)
	s.Corrections = withCorrections(kept, stamped(found, Stamp{By: by, At: given.Moment.At})...)
	given.Finished, given.proposal = true, s.latest()
	if latest := s.Latest(); latest != nil {
		given.Reading = readAs(*latest, config.Workflow)
	}
	return s.adopt(given)
}

// inferredFrom treats each rule in a config of unknown origin as a person's, since any may have been typed.
func inferredFrom(config vcsconfig.Config) (corrections []correction) {
	for _, entry := range config.Conventions.Entries() {
		if entry.Key != vcsconfig.DefaultBranchKey {
			corrections = append(corrections,
				correction{Key: entry.Key, Values: entry.Values, InferredUnder: config.Workflow})
		}
	}
	return corrections
}

// editedFrom finds the config that a file was before an edit by hand, which leaves its date in place.
func (s State) editedFrom(file vcsconfig.Config) (original vcsconfig.Config, found bool) {
	for _, old := range s.configs() {
		if old.InheritedFrom == "" && old.ConfirmedAt.Equal(file.ConfirmedAt) && contentID(old) != contentID(file) {
			return old, true
		}
	}
	return original, false
}

// creditEdit keeps an edited file's account of itself truthful.
func creditEdit(config, original vcsconfig.Config, edit Stamp) vcsconfig.Config {
	config.ConfirmedBy, config.ConfirmedAt = edit.By, edit.At
	if original.Workflow != config.Workflow {
		config.DetectionMethod, config.ConfidenceScore = vcsconfig.UserSelected, 1
		config.DetectionEvidence = []string{}
	} else if config.DetectionMethod == vcsconfig.AutoDetected {
		config.DetectionMethod = vcsconfig.Hybrid
	}
	return config
}

// configs lists the config that stands and those before it, newest first.
func (s State) configs() []vcsconfig.Config {
	if s.Config == nil {
		return nil
	}
	all := slices.Concat(s.Earlier, []vcsconfig.Config{*s.Config})
	slices.Reverse(all)
	return all
}
