package dialogue

import (
	"fmt"
	"slices"
	"strings"

	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

// roleKeys name the branches that cannot be the work branch too.
var roleKeys = []string{vcsconfig.ProductionBranchKey, vcsconfig.EnvironmentsKey, vcsconfig.ReleaseBranchesKey}

// dependents lists, for a convention, the detected ones that only make sense beside its detected value.
var dependents = map[string][]string{
	vcsconfig.HotfixBaseKey:      {vcsconfig.HotfixNameKey},
	vcsconfig.ReleaseBranchesKey: {vcsconfig.BackportMethodKey, vcsconfig.BackportLabelKey},
	vcsconfig.BackportMethodKey:  {vcsconfig.BackportLabelKey},
	vcsconfig.TicketPatternKey:   {vcsconfig.TicketInKey},
	vcsconfig.CommitStyleKey:     {vcsconfig.CommitTypesKey},
	vcsconfig.ChangelogKey:       {vcsconfig.ChangelogPathKey, vcsconfig.ChangelogNameKey},
}

// misfit is a correction that an answer has no place for. It is kept for an answer that has.
type misfit struct {
	correction
	reason string // the end of a sentence
	advice string // a sentence on how to make room for it
}

// derive works out the config from a whole answer and people's corrections.
// It depends on no order of events, so undoing a correction restores what was there.
func derive(answer wholeAnswer, corrections []correction) (vcsconfig.Config, []misfit) {
	later := func(c correction) bool { return c.At.After(answer.Moment.At) }
	isNew := func(c correction) bool { return later(c) || !c.holdsIn(answer.Config) }
	if answer.Finished && !slices.ContainsFunc(corrections, isNew) {
		return answer.Config, nil
	}
	corrections = without(corrections, func(c correction) bool {
		stale := c.InferredUnder != "" && c.InferredUnder != answer.Config.Workflow && dependsOnWorkflow(c.Key)
		return stale || c.TakenBack && !later(c)
	})
	config := answer.Config
	fitting, misfits := splitByFit(config, corrections)
	detected := config.Conventions
	for _, c := range fitting {
		if c.TakenBack { // It counts as detected, and so gives way like anything detected.
			_ = config.Conventions.Put(c.Key, c.Values...)
		}
	}
	config.Details = detailsFrom(config.Details, fitting)
	if words, ok := correctionOf(fitting, wordsKey); ok && !answer.Finished {
		config.Conventions = withoutRulesMentioned(config.Conventions, strings.Join(words.Values, " "))
	}
	config.Conventions = corrected(config.Conventions, fitting)
	if answer.Textbook {
		config.Conventions = corrected(config.WithTextbookDefaults().Conventions, fitting)
	}

	if config.Conventions.CommitStyle != detected.CommitStyle {
		config.Adaptations.CommitStyle = vcsconfig.AdaptationsFor(config).CommitStyle
	}
	changed := digest(config.Conventions) != digest(detected) || config.Details != answer.Config.Details
	if changed && config.DetectionMethod == vcsconfig.AutoDetected {
		config.DetectionMethod = vcsconfig.Hybrid
	}
	config.Corrected = nil
	for _, c := range fitting {
		if isConvention(c.Key) && !c.TakenBack && c.InferredUnder == "" && c.NamedFor == "" {
			config.Corrected = append(config.Corrected, c.Key)
		}
		if later(c) && c.At.After(config.ConfirmedAt) {
			config.ConfirmedBy, config.ConfirmedAt = c.By, c.At
		}
	}
	return asInFile(config), misfits
}

// splitByFit tells the corrections that fit a config from those that would make it contradict itself.
func splitByFit(config vcsconfig.Config, corrections []correction) (fitting []correction, misfits []misfit) {
	work, _ := correctionOf(corrections, vcsconfig.WorkBranchKey)
	workIsForAnother := work.NamedFor != "" && work.NamedFor != config.Workflow &&
		config.Workflow != workflow.Custom && work.Values[0] != config.Base()
	if workIsForAnother {
		work.Values = nil
	}
	for _, c := range corrections {
		m, isRole := misfit{correction: c}, slices.Contains(roleKeys, c.Key)
		switch {
		case c.Key == wordsKey:
			if c.System != config.Type && len(c.Values) > 0 {
				m.reason = "those words were about " + c.System.Title()
			}
		case config.Type != vcsconfig.Git:
			m.reason, m.advice = "Git is not in use", "Comment `/workflow` to choose a Git workflow first."
		case len(c.Values) == 0 || !isConvention(c.Key):
		case c.Key == vcsconfig.WorkBranchKey && workIsForAnother:
			m.reason = "it was named for " + c.NamedFor.Title()
		case needsOtherBranches(config, c.Key):
			role := workflow.VersionRole
			if isRole {
				role = workflow.BranchRole(c.Key)
			}
			m.reason = config.Workflow.Title() + " has only one long-lived branch"
			m.advice = fmt.Sprintf("Comment `/workflow %s` or `/workflow custom YOUR OWN WORDS` first, then set `%s`.",
				workflow.WithRole(role), c.Key)
		case isRole && len(work.Values) > 0 && slices.Contains(c.Values, work.Values[0]):
			// The rest of a list still holds.
			m.reason, m.advice = isWorkBranch(work.Values[0])
			c.Values = without(c.Values, func(branch string) bool { return branch == work.Values[0] })
			fitting = append(fitting, c)
		}
		if m.reason == "" {
			fitting = append(fitting, c)
		} else {
			misfits = append(misfits, m)
		}
	}
	return fitting, misfits
}

// needsOtherBranches reports whether a key is about long-lived branches that a config has no place for.
func needsOtherBranches(config vcsconfig.Config, key string) bool {
	if conventionOf(key).Topic == vcsconfig.VersionsTopic { // History can show versions under any workflow.
		return config.Workflow.OneBranch() && len(config.Conventions.ReleaseBranches) == 0
	}
	return config.Workflow.OneBranch() && slices.Contains(roleKeys, key)
}

func isWorkBranch(branch string) (reason, advice string) {
	return echo(branch) + " is the work branch", "Change that first with `/workflow set work_branch BRANCH`."
}

func detailsFrom(details string, corrections []correction) string {
	server, note, words := splitDetails(details)
	for _, c := range corrections {
		switch c.Key {
		case serverKey:
			server = strings.Join(c.Values, " ")
		case wordsKey:
			words = strings.Join(c.Values, " ")
		}
	}
	return strings.Join(without([]string{server, note, words}, func(part string) bool { return part == "" }), " ")
}

// corrected applies corrections to detected conventions, and lets the other detected ones give way.
func corrected(detected vcsconfig.Conventions, corrections []correction) vcsconfig.Conventions {
	now, isSaid := detected, map[string]bool{}
	for _, c := range corrections {
		if isConvention(c.Key) && !c.TakenBack {
			_ = now.Put(c.Key, c.Values...) // they were checked when they were given
			isSaid[c.Key] = true
		}
	}
	giveWay := func(key string, values ...string) {
		if !isSaid[key] {
			_ = now.Put(key, without(values, func(value string) bool { return value == "" })...)
		}
	}
	isWork := func(branch string) bool { return branch == now.WorkBranch }
	for _, key := range roleKeys {
		switch branches := now.Get(key); {
		case !slices.ContainsFunc(branches, isWork):
		case isSaid[key]:
			giveWay(vcsconfig.WorkBranchKey)
		case isSaid[vcsconfig.WorkBranchKey]:
			giveWay(key, without(branches, isWork)...)
		}
	}
	switch detected.HotfixBase {
	case "":
	case detected.ProductionBranch:
		giveWay(vcsconfig.HotfixBaseKey, now.ProductionBranch)
	case detected.WorkBranch:
		giveWay(vcsconfig.HotfixBaseKey, now.WorkBranch)
	}
	if hasOtherBranches(detected) && !hasOtherBranches(now) {
		giveWay(vcsconfig.PromotionMethodKey)
	}
	for key, keys := range dependents {
		was, is := detected.Get(key), now.Get(key)
		replaced := len(conventionOf(key).Choices()) > 0 && !slices.Equal(was, is)
		if len(was) > 0 && (len(is) == 0 || replaced) {
			for _, dependent := range keys {
				giveWay(dependent)
			}
		}
	}
	return now
}

func hasRole(c vcsconfig.Conventions, branch string) bool {
	return slices.ContainsFunc(roleKeys, func(key string) bool { return slices.Contains(c.Get(key), branch) })
}

// hasOtherBranches reports whether there is a long-lived branch to merge the work branch with.
func hasOtherBranches(c vcsconfig.Conventions) bool {
	return slices.ContainsFunc(roleKeys, func(key string) bool { return len(c.Get(key)) > 0 })
}
