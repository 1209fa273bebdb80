package dialogue_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/dialogue"
	"github.com/branchwise/branchwise/internal/dialogue/answer"
	"github.com/branchwise/branchwise/internal/dialogue/command"
	dt "github.com/branchwise/branchwise/internal/dialogue/dialoguetest"
	"github.com/branchwise/branchwise/internal/dialogue/screen"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

var (
	anyHistory = rapid.SampledFrom([]detect.Result{
		asGitFlow, asGitHubFlow, dt.OneBranch(), dt.Result(workflow.GitLabFlow, 0.9), asVersions, asMergeUp,
		dt.Result(workflow.TrunkBased, 0.5), dt.Fresh(), dt.Migrating(), withCloseCalls(),
	})
	anySetting = rapid.SampledFrom([]string{
		"merge_method rebase", "merge_method none", "sign_off true", "commit_style conventional", "work_branch main",
		"work_branch develop", "work_branch next", "production_branch stable", "production_branch main",
		"environments qa, next", "release_branches 1.x", "hotfix_base stable", "backport_method bot", "fix_branch 1.x",
		"details Keep your work branch short-lived.", "details Rebase before review. We don't do hotfixes.",
	})
	anyPick = rapid.SampledFrom([]string{
		"gitflow", "github", "trunk", "gitlab-flow", "release-branches", "svn",
		"custom We commit straight to main. Never squash.", "gitflow Never squash.", "trunk: docs are exempt",
		"release-branches: Only maintainers may create release branches",
	})
	anyRemark = rapid.SampledFrom(remarks)
)

// action is one thing that happened in a random dialogue.
type action struct {
	before  dt.Driver
	command *dialogue.Command
	option  *screen.Option
}

// randomDialogues plays a maintainer who does anything, and calls a check after each action.
func randomDialogues(t *testing.T, newCheck func() func(*rapid.T, action, *dt.Driver)) {
	rapid.Check(t, func(t *rapid.T) {
		d, check := dt.Proposed(anyHistory.Draw(t, "history")), newCheck()
		say := func(t *rapid.T, text string) {
			done, typed := action{before: *d}, d.Typed(text)
			done.command = &typed.Command
			check(t, done, d.Deliver(typed))
		}
		happens := func(event func(*rapid.T)) func(*rapid.T) {
			return func(t *rapid.T) {
				done := action{before: *d}
				event(t)
				check(t, done, d)
			}
		}
		tick := func(t *rapid.T) {
			option := d.View().Options[rapid.IntRange(0, len(d.View().Options)-1).Draw(t, "box")]
			done := action{before: *d, option: &option}
			t.Log("tick", done.option.ID)
			check(t, done, d.Tick(done.option.ID))
		}
		detects := happens(func(t *rapid.T) { d.Detect(anyHistory.Draw(t, "history")) })
		t.Repeat(map[string]func(*rapid.T){
			"tick":     tick,
			"ticks":    func(t *rapid.T) { tick(t); tick(t); tick(t) },
			"set":      func(t *rapid.T) { say(t, "/workflow set "+anySetting.Draw(t, "setting")) },
			"pick":     func(t *rapid.T) { say(t, "/workflow "+anyPick.Draw(t, "pick")) },
			"remark":   func(t *rapid.T) { say(t, "/workflow "+anyRemark.Draw(t, "remark")) },
			"redetect": func(t *rapid.T) { say(t, "/redetect"); detects(t) },
			"detect":   detects,
			"delete": happens(func(t *rapid.T) {
				gone := rapid.SampledFrom([]string{"develop", "1.x", "stable", "other"}).Draw(t, "branch")
				d.Deliver(dialogue.BranchesChecked{Missing: []string{gone}})
			}),
			"close and reopen": happens(func(*rapid.T) { d.Close().Reopen() }),
			"restart": happens(func(t *rapid.T) {
				var loaded dialogue.State
				require.NoError(t, json.Unmarshal([]byte(encoded(t, d.State)), &loaded))
				d.State = loaded
			}),
		})
	})
}

func TestWhatAPersonSaidLasts(t *testing.T) {
	randomDialogues(t, func() func(*rapid.T, action, *dt.Driver) {
		said, words := map[string][]string{}, ""
		return func(t *rapid.T, done action, d *dt.Driver) {
			step := done.before.View().Step
			switch typed, option := done.command, done.option; {
			case typed != nil && typed.Verb == command.Set && typed.Key != "details" && d.Outcome.Reply == "":
				setting, _ := vcsconfig.ParseSetting(typed.Key, typed.Text)
				said[setting.Key] = setting.Values
			case typed != nil && !typed.Unclear && typed.Text != "" && (typed.Key == "" || typed.Key == "details"):
				words = typed.Text
			case option == nil || !option.Stores():
			case option.Corrects != nil:
				for _, c := range option.Corrects(vcsconfig.Conventions{}) {
					if delete(said, c.Key); c.Key == "details" && len(c.Values) == 0 {
						words = ""
					}
				}
			case step == screen.Clarify:
				words = ""
			case option.ID == "confirm" && (step == screen.Drift || step == screen.Update):
				// The screen named the branch rules that this tick replaces.
				maps.DeleteFunc(said, func(key string, _ []string) bool { return answer.IsBranchRule(key) })
			}
			if d.Config == nil {
				return
			}
			notices := strings.Join(d.Notices(), "\n")
			for key, values := range said {
				got := d.Config.Conventions.Get(key)
				if key == "release_branches" && len(got) > len(values) && len(values) > 0 {
					got = got[len(got)-len(values):] // new lines join
				}
				if !slices.Equal(values, got) {
					require.Contains(t, notices, "**Set aside:** `"+key, "it is %v, with no word of %v", got, values)
				}
			}
			if !strings.Contains(d.Config.Details, words) {
				require.Contains(t, notices, words)
			}
			requireUndoRestores(t, *d)
		}
	})
}

func requireUndoRestores(t *rapid.T, d dt.Driver) {
	before := d.Config.Conventions
	if before.WorkBranch == "" || d.Open {
		return
	}
	d.Say("/workflow set work_branch " + rapid.SampledFrom([]string{"main", "stable", "1.x", "qa"}).Draw(t, "slip"))
	require.Equal(t, before, d.Say("/workflow set work_branch "+before.WorkBranch).Config.Conventions)
}

func TestWhatIsStoredIsCoherent(t *testing.T) {
	randomDialogues(t, func() func(*rapid.T, action, *dt.Driver) {
		return func(t *rapid.T, done action, d *dt.Driver) {
			was := done.before.View().Step
			if done.command != nil && done.command.Verb == command.Set && done.before.Open &&
				!slices.Contains(
					[]screen.Step{
						screen.Rules, screen.MoreRules, screen.Rule, screen.Position, screen.Update,
						screen.CloseCall, screen.Review, screen.Earlier,
					},
					was,
				) {
				require.True(t, d.Open, "a correction answered the question")
				require.Equal(t, was, d.View().Step)
			}
			config := d.Config
			if config == nil || config.Type != vcsconfig.Git {
				return
			}
			c := config.Conventions
			others := slices.Concat(c.Get("production_branch"), c.Environments, c.ReleaseBranches)
			require.NotContains(t, others, c.WorkBranch)
			if config.Workflow.OneBranch() {
				require.Empty(t, others)
				require.Empty(t, c.BackportMethod)
			}
			if config.Workflow == workflow.GitFlow && !slices.Contains(config.Corrected, "work_branch") {
				require.NotEqual(t, "main", c.WorkBranch)
			}
			if config.Base() == "" && !d.Open {
				require.Contains(t, d.Offered(), "rule-work_branch")
			}
			if config.Workflow == workflow.Custom && !slices.Contains(config.Corrected, "branch_prefixes") {
				require.Empty(t, c.BranchPrefixes, "a detected rule that nobody kept")
			}
			rules := guidance.Rules(*config, guidance.Developer)
			if config.Details != "" {
				require.Contains(t, rules[0], config.Details)
			}
			read, err := vcsconfig.Parse(config.YAML())
			require.NoError(t, err)
			require.Equal(t, config.Normal(), read.Normal())
		}
	})
}

func TestOnlyAnAnswerCountsAsOne(t *testing.T) {
	randomDialogues(t, func() func(*rapid.T, action, *dt.Driver) {
		return func(t *rapid.T, done action, d *dt.Driver) {
			typed, option := done.command, done.option
			answers := option != nil && option.Stores() ||
				typed != nil && (typed.Verb == command.Set || typed.Verb == command.Choose && !typed.Unclear)
			if before, now := done.before.Config, d.Config; !answers && before != nil {
				unjoined := *now
				unjoined.Conventions.ReleaseBranches = before.Conventions.ReleaseBranches
				require.Equal(t, *before, unjoined)
			} else if !answers {
				require.Nil(t, now)
			}
			if typed != nil && typed.Unclear {
				require.Contains(t, d.Text(), typed.Text, "the words are kept")
			}
			if option == nil {
				return
			}
			if back := slices.Index(d.Offered(), screen.OptionBack); back >= 0 {
				require.Len(t, d.Offered(), back+1, "the way back is last")
			}
			if done.before.View().Step == screen.Proposal && option.ID == "other" {
				asked := *d
				asked.Tick("not-sure", "skip", "skip", "skip", "skip")
				rejected, _, _ := strings.Cut(done.before.View().Question, "**, but")
				best := strings.TrimSuffix(
					strings.TrimPrefix(asked.View().Question, "**The best fit is "),
					".** Store it?",
				)
				require.NotContains(t, rejected, best)
			}
		}
	})
}

// rulesIn is what agents are told, apart from the team's words and our notes.
func rulesIn(d dt.Driver) []vcsconfig.Sentence {
	if d.Config == nil {
		return nil
	}
	return d.Config.Sentences()
}

func TestNoRuleChangesWithoutATickOrACommandThatNamesIt(t *testing.T) {
	randomDialogues(t, func() func(*rapid.T, action, *dt.Driver) {
		return func(t *rapid.T, done action, d *dt.Driver) {
			var named []string
			switch typed, option := done.command, done.option; {
			case typed != nil && typed.Verb == command.Choose && !typed.Unclear:
				bare := done.before
				event := bare.Typed("/workflow")
				event.Command = *typed
				event.Command.Text = "Other words."
				require.Equal(t, rulesIn(*bare.Deliver(event)), rulesIn(*d), "the words made a difference")
				return
			case done.before.Config == nil, option != nil && option.Offer != nil && !option.Offer.Renews:
				return
			case typed != nil && typed.Verb == command.Set:
				named = []string{typed.Key}
			case option != nil && option.Corrects != nil:
				for _, c := range option.Corrects(vcsconfig.Conventions{}) {
					named = append(named, c.Key)
				}
			case option == nil && typed == nil:
				named = []string{vcsconfig.ReleaseBranchesKey} // New lines join, as their rule says.
			}
			if named = slices.DeleteFunc(named, answer.IsText); len(named) == 0 {
				require.Equal(t, rulesIn(done.before), rulesIn(*d))
			}
			for _, changed := range answer.Differences(done.before.Config.Conventions, d.Config.Conventions) {
				require.True(t, slices.ContainsFunc(named, func(key string) bool {
					// One branch cannot have two jobs, so the rules about branches adjust to each other.
					return key == changed.Key || slices.Contains(answer.Dependents[key], changed.Key) ||
						answer.IsBranchRule(key) && answer.IsBranchRule(changed.Key)
				}), "%s changed with %v", changed.Key, named)
			}
		}
	})
}

func TestWordsOutliveTheirAnswerOnlyIfAPersonKeptThem(t *testing.T) {
	randomDialogues(t, func() func(*rapid.T, action, *dt.Driver) {
		outlived := false
		return func(t *rapid.T, done action, d *dt.Driver) {
			typed, option, before := done.command, done.option, done.before.Config
			switch {
			case d.Config == nil || before == nil:
				return
			case typed != nil && !typed.Unclear && typed.Text != "" && (typed.Key == "" || typed.Key == "details"),
				option != nil && option.ID == "keep-details",
				option != nil && option.Stores() && done.before.View().Step == screen.Clarify:
				outlived = false
			case typed != nil && typed.Verb == command.Choose, option != nil && option.Offer != nil:
				outlived = outlived || before.Workflow != d.Config.Workflow ||
					!assert.ObjectsAreEqual(before.Conventions, d.Config.Conventions)
				if outlived && d.Config.Details != "" && d.Outcome.Answer != nil {
					require.Equal(t, screen.Earlier, d.View().Step)
				}
			}
			if closed := *d; outlived && d.Config.Details != "" {
				require.Contains(t, closed.Close().Offered(), "earlier", "the question stays until it is answered")
			}
		}
	})
}
