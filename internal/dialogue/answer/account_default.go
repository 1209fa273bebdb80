package answer

import (
	"maps"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// AccountDefault is the answer that an account gives for its repositories.
type AccountDefault struct {
	Config     vcsconfig.Config `json:"config"`
	Repository string           `json:"repository"` // the owner/name that holds it
	// Private keeps all that it says, beyond what a repository shows for itself, out of that repository.
	Private bool `json:"private,omitempty"`
}

// CanBeInherited is false for an answer that no history can agree with.
func (d AccountDefault) CanBeInherited() bool {
	return d.Config.Type == vcsconfig.Git && slices.Contains(workflow.Standard, d.Config.Workflow)
}

// AppliedTo is the default as it holds for one repository, whose history must agree with it.
func (d AccountDefault) AppliedTo(seen Proposal) Answer {
	r := seen.Result
	config := vcsconfig.New(d.Config.Workflow, d.conventionsFor(r))
	config.DetectionMethod, config.Cache = vcsconfig.Hybrid, seen.cache()
	config.ConfidenceScore, config.DetectionEvidence = r.Confidence, r.Evidence
	if config.InheritedFrom, _, _ = strings.Cut(d.Repository, "/"); !d.Private {
		config.InheritedFrom, config.Details, config.Notes = d.Repository, d.Config.Details, d.Config.Notes
		config.ConfirmedBy, config.ConfirmedAt = d.Config.ConfirmedBy, d.Config.ConfirmedAt
	}
	config.Uncertain = slices.Collect(maps.Keys(seen.closeCalls()))
	inherited := Of(AsInFile(config))
	inherited.Reading, inherited.CloseCalls = r.Reading, seen.closeCalls()
	return inherited
}

// AgreesWith reports whether a detection shows the default's workflow, and contradicts none of its rules.
func (d AccountDefault) AgreesWith(r detect.Result) bool {
	shown := vcsconfig.New(r.Best(), r.Conventions)
	if !d.CanBeInherited() || r.Best() != d.Config.Workflow || r.Fresh || r.Partial || MissingBranches(shown) != "" {
		return false
	}
	// The guard would fail pull requests to such a branch, although history shows it in use.
	unexplained := func(branch string) bool {
		return gitnames.IsUsualBase(branch) && !slices.Contains(r.Conventions.Branches(), branch)
	}
	disputed := func(f detect.Finding) bool {
		return IsBranchRule(f.Key) || slices.Contains(d.Config.Conventions.Get(f.Key), f.Written)
	}
	contradicted := func(convention vcsconfig.Convention) bool {
		return contradicts(convention, d.Config.Conventions.Get(convention.Key), r.Conventions.Get(convention.Key))
	}
	return !slices.ContainsFunc(r.LiveBranches, unexplained) && !slices.ContainsFunc(r.Findings, disputed) &&
		!slices.ContainsFunc(vcsconfig.AllConventions, contradicted)
}

// contradicts compares what a default says of one convention with what a repository shows.
func contradicts(convention vcsconfig.Convention, stated, shown []string) bool {
	differs := !slices.Equal(stated, shown)
	switch convention.Key {
	case vcsconfig.DefaultBranchKey, string(workflow.VersionRole): // Every repository has its own.
		return false
	case vcsconfig.FixBranchKey, vcsconfig.BreakingBranchKey:
		// A second base for everyday changes needs a person's word.
		return differs
	case vcsconfig.WorkBranchKey, vcsconfig.ProductionBranchKey, vcsconfig.EnvironmentsKey:
		return len(stated) > 0 && differs
	}
	// Names and patterns can differ and still mean the same, so there the repository's own are used.
	exact := convention.Key == vcsconfig.HotfixBaseKey || len(convention.Choices()) > 0 && !convention.IsList()
	return exact && len(stated) > 0 && len(shown) > 0 && differs
}

// conventionsFor takes every rule about branches from the repository, so that the guard fails nothing
// on the default's word alone. A habit that neither the default nor the repository's files state is left out.
func (d AccountDefault) conventionsFor(r detect.Result) (c vcsconfig.Conventions) {
	for _, convention := range vcsconfig.AllConventions {
		key := convention.Key
		values, stated := r.Conventions.Get(key), d.Config.Conventions.Get(key)
		_, written := r.Sources[key]
		switch {
		case IsBranchRule(key), key == vcsconfig.DefaultBranchKey:
		case len(stated) == 0 && !written:
			values = nil
		case len(values) == 0 && !d.Private && convention.Topic != vcsconfig.ChangelogTopic:
			values = stated
		}
		_ = c.Put(key, values...) // both sources have been checked
	}
	for key, keys := range Dependents {
		for _, dependent := range keys {
			if len(c.Get(key)) == 0 && !IsBranchRule(key) {
				_ = c.Put(dependent)
			} else if len(c.Get(dependent)) == 0 {
				_ = c.Put(dependent, r.Conventions.Get(dependent)...)
			}
		}
	}
	c.Guard = d.Config.Conventions.Guard // It is about the App, and no history shows it.
	return c
}
