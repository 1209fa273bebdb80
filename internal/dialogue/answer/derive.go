package answer

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/dialogue/immutable"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// RoleKeys name the branches that cannot be the work branch too.
var RoleKeys = []string{vcsconfig.ProductionBranchKey, vcsconfig.EnvironmentsKey, vcsconfig.ReleaseBranchesKey}

// Dependents lists, for a convention, the detected ones that only make sense beside its detected value.
var Dependents = map[string][]string{
	vcsconfig.HotfixBaseKey:      {vcsconfig.HotfixNameKey},
	vcsconfig.ReleaseBranchesKey: {vcsconfig.BackportMethodKey, vcsconfig.BackportLabelKey},
	vcsconfig.BackportMethodKey:  {vcsconfig.BackportLabelKey},
	vcsconfig.TicketPatternKey:   {vcsconfig.TicketInKey},
	vcsconfig.CommitStyleKey:     {vcsconfig.CommitTypesKey},
	vcsconfig.ChangelogKey:       {vcsconfig.ChangelogPathKey, vcsconfig.ChangelogNameKey},
}

// SetAside is a correction that an answer has no place for. It is kept for an answer that has.
type SetAside struct {
	Correction
	Reason string // the end of a sentence
	Advice string // a sentence on how to make room for it
}

// Derive works out the config from an answer and people's corrections.
// It depends on no order of events, so undoing a correction restores what was there.
func (a Answer) Derive(corrections Corrections) vcsconfig.Config {
	config := a.Config
	fitting, _ := a.SplitByFit(corrections)
	config.Conventions = Corrected(a.Uncorrected, fitting)
	if a.Textbook {
		config.Conventions = Corrected(config.WithTextbookDefaults().Conventions, fitting)
	}
	if config.Conventions.CommitStyle != a.Config.Conventions.CommitStyle {
		config.Adaptations.CommitStyle = vcsconfig.AdaptationsFor(config).CommitStyle
	}
	config.Details, config.Notes, config.Corrected = "", nil, nil
	config.Uncertain = slices.Collect(maps.Keys(a.CloseCalls))
	for _, c := range fitting {
		switch {
		case !c.IsStated():
		case c.Key == WordsKey:
			config.Details = strings.Join(c.Values, " ")
		case IsText(c.Key):
			config.Notes = append(config.Notes, c.Values...)
		default:
			config.Corrected = append(config.Corrected, c.Key)
			config.Uncertain = immutable.Except(config.Uncertain, c.Key)
		}
		if c.Doubt == MayBeOutdated {
			config.Uncertain = append(config.Uncertain, c.Key)
		}
		if c.At.After(a.Moment.At) && c.At.After(config.ConfirmedAt) {
			config.ConfirmedBy, config.ConfirmedAt = c.By, c.At
		}
	}
	changed := len(Differences(a.Uncorrected, config.Conventions)) > 0 || config.Details != ""
	if config.DetectionMethod = a.Method; changed && a.Method == vcsconfig.AutoDetected {
		config.DetectionMethod = vcsconfig.Hybrid
	}
	return AsInFile(config)
}

// SplitByFit tells the corrections that fit an answer from those that would make it contradict itself.
func (a Answer) SplitByFit(corrections Corrections) (fitting Corrections, aside []SetAside) {
	corrections = immutable.Without(corrections, func(c Correction) bool {
		return c.InferredUnder != "" && c.InferredUnder != a.Config.Workflow && IsBranchRule(c.Key)
	})
	work, _ := corrections.Of(vcsconfig.WorkBranchKey)
	for _, c := range corrections {
		objection := a.Objection(c, work.Values...)
		if objection.Reason == "" {
			fitting = append(fitting, c)
			continue
		}
		aside = append(aside, objection)
		// The rest of a list that names the work branch still holds.
		if c.Values = immutable.Except(c.Values, work.Values...); a.Objection(c).Reason == "" {
			fitting = append(fitting, c)
		}
	}
	return fitting, aside
}

// Objection says why a correction has no place in the answer beside that work branch. Its Reason is empty if it has.
func (a Answer) Objection(c Correction, workBranch ...string) SetAside {
	isRole := slices.Contains(RoleKeys, c.Key)
	switch {
	case c.Key == WordsKey && c.System != a.Config.Type && len(c.Values) > 0:
		return SetAside{c, "those words were about " + c.System.Title(), ""}
	case c.Key == WordsKey, c.Key == NoteKey, c.TakenBack, IsText(c.Key) && len(c.Values) == 0:
	case a.Config.Type != vcsconfig.Git:
		return SetAside{c, "Git is not in use", "Comment `/workflow` to choose a Git workflow first."}
	case len(c.Values) > 0 && !a.HasPlaceFor(c.Key):
		role := workflow.VersionRole
		if isRole {
			role = workflow.BranchRole(c.Key)
		}
		return SetAside{c, a.Config.Workflow.Title() + " has only one long-lived branch", fmt.Sprintf(
			"Comment `/workflow %s` or `/workflow custom YOUR OWN WORDS` first, then set `%s`.",
			workflow.WithRole(role), c.Key)}
	case isRole && len(workBranch) > 0 && slices.Contains(c.Values, workBranch[0]):
		return SetAside{
			c, phrase.Echo(workBranch[0]) + " is the work branch",
			"Change that first with `/workflow set work_branch BRANCH`.",
		}
	}
	return SetAside{}
}

// HasPlaceFor is false for a key about other long-lived branches, under a workflow that has only one.
func (a Answer) HasPlaceFor(key string) bool {
	if vcsconfig.Describe(key).Topic == vcsconfig.VersionsTopic { // History can show versions under any workflow.
		return !a.Config.Workflow.OneBranch() || len(a.Uncorrected.ReleaseBranches) > 0
	}
	return !a.Config.Workflow.OneBranch() || !slices.Contains(RoleKeys, key)
}

// Corrected applies corrections to detected conventions, and adjusts the other detected ones to agree with them.
func Corrected(detected vcsconfig.Conventions, corrections Corrections) vcsconfig.Conventions {
	now, isSaid := detected, map[string]bool{}
	for _, c := range corrections {
		if !IsText(c.Key) && !c.TakenBack {
			_ = now.Put(c.Key, c.Values...) // they were checked when they were given
			isSaid[c.Key] = true
		}
	}
	adjust := func(key string, values ...string) {
		if !isSaid[key] {
			_ = now.Put(key, immutable.Except(values, "")...)
		}
	}
	for _, key := range RoleKeys {
		switch branches := now.Get(key); {
		case !slices.Contains(branches, now.WorkBranch):
		case isSaid[key]:
			adjust(vcsconfig.WorkBranchKey)
		case isSaid[vcsconfig.WorkBranchKey]:
			adjust(key, immutable.Except(branches, now.WorkBranch)...)
		}
	}
	switch detected.HotfixBase {
	case "":
	case detected.ProductionBranch:
		adjust(vcsconfig.HotfixBaseKey, now.ProductionBranch)
	case detected.WorkBranch:
		adjust(vcsconfig.HotfixBaseKey, now.WorkBranch)
	}
	if len(RoleBranches(detected)) > 0 && len(RoleBranches(now)) == 0 {
		adjust(vcsconfig.PromotionMethodKey)
	}
	for key, dependents := range Dependents {
		was, is := detected.Get(key), now.Get(key)
		replaced := len(vcsconfig.Describe(key).Choices()) > 0 && !slices.Equal(was, is)
		if len(was) > 0 && (len(is) == 0 || replaced) {
			for _, dependent := range dependents {
				adjust(dependent)
			}
		}
	}
	return now
}

// RoleBranches lists the production, environment and version branches.
func RoleBranches(c vcsconfig.Conventions) []string {
	return slices.Concat(c.Get(vcsconfig.ProductionBranchKey), c.Environments, c.ReleaseBranches)
}
