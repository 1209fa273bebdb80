package detect

import (
	"github.com/branchwise/branchwise/internal/basecheck"
	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// fit holds people's latest pull requests to a proposal, with the check that would judge the next ones.
func (l *layout) fit(proposal vcsconfig.Config) (fit Fit) {
	const latest = 40
	within := history.Year
	if l.migration != nil {
		within = history.Lately
	}
	for _, landing := range l.Landings {
		// A squash leaves no head in a clone, and without that a release looks like a mistake.
		if landing.Pull.Number == 0 || landing.ByBot || landing.Head == "" && landing.Branch != l.Work ||
			l.Age(landing.At) > within || fit.Total == latest {
			continue
		}
		pull := landing.Pull
		pull.Base = landing.Branch
		if fit.Total++; basecheck.JudgeMerged(proposal, l.Snapshot, pull).Fails {
			fit.Stopped = append(fit.Stopped, pull.Number)
		}
	}
	fit.Count = fit.Total - len(fit.Stopped)
	return fit
}

// isPoor reports whether the check would have stopped so much that the rules must be wrong.
func (f Fit) isPoor() bool { return len(f.Stopped) >= fewestChanges && 4*len(f.Stopped) > f.Total }
