package dialogue

import (
	"slices"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/workflow"
)

// joinNewVersionLines adds the lines that were cut since confirmation, as the proposal said it would.
func (s *State) joinNewVersionLines(was, now detect.Result) {
	w := s.Config.Workflow
	known := slices.Concat(was.LiveBranches, readAs(was, w).Conventions.Branches())
	lines := without(readAs(now, w).Conventions.ReleaseBranches, func(line string) bool {
		return slices.Contains(known, line) || s.wasRaised(digest("joined", line)) || !s.Config.IsNewVersionLine(line)
	})
	if len(lines) == 0 {
		return
	}
	for _, line := range lines {
		s.markRaised(digest("joined", line))
	}
	config, answer := s.Config.WithNewVersionLines(lines), *s.Answer
	if c, ok := correctionOf(s.Corrections, string(workflow.VersionRole)); ok {
		c.Values = config.Conventions.ReleaseBranches
		s.Corrections = withCorrections(s.Corrections, c)
	}
	answer.Config.Conventions.ReleaseBranches = config.Conventions.ReleaseBranches
	s.Answer, s.Config = &answer, &config
	s.Given = appendBounded(s.Given, editionID(config), keptDigests)
}
