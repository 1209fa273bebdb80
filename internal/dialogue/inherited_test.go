package dialogue_test

import (
	"encoding/json"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/dialogue"
	"github.com/branchwise/branchwise/internal/dialogue/dialoguetest"
	"github.com/branchwise/branchwise/internal/dialogue/screen"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

func accountDefault(t *testing.T, yaml string) dialogue.DefaultOffered {
	config, err := vcsconfig.Parse([]byte("default_for_account: true\n" + yaml))
	require.NoError(t, err)
	require.True(t, config.DefaultForAccount)
	return dialogue.DefaultOffered{Default: &dialogue.AccountDefault{Config: config, Repository: "acme/.github"}}
}

func TestOnlyAHistoryThatAgreesInherits(t *testing.T) {
	const plain = "workflow: github-flow\n"
	for name, c := range map[string]struct {
		yaml     string
		change   func(*detect.Result)
		inherits bool
	}{
		"the workflow alone":       {plain, nil, true},
		"the same rules":           {plain + "conventions: {work_branch: main, merge_method: squash}", nil, true},
		"another default branch":   {plain + "conventions: {default_branch: trunk}", nil, true},
		"another workflow":         {"workflow: trunk-based", nil, false},
		"a custom workflow":        {"workflow: custom", nil, false},
		"another work branch":      {plain + "conventions: {work_branch: master}", nil, false},
		"another merge method":     {plain + "conventions: {merge_method: rebase}", nil, false},
		"a base that it lacks":     {plain + "conventions: {breaking_branch: next}", nil, false},
		"a base the default lacks": {plain, func(r *detect.Result) { r.Conventions.FixBranch = "1.x" }, false},
		"another base is in use":   {plain, func(r *detect.Result) { r.LiveBranches = []string{"develop"} }, false},
		"an unsure detection":      {plain, func(r *detect.Result) { r.Confidence = 0.6 }, false},
		"a reading with gaps":      {plain, func(r *detect.Result) { r.Partial = true }, false},
		"docs that name other base": {plain, func(r *detect.Result) {
			r.Findings = []detect.Finding{{Key: "work_branch", Written: "develop"}}
		}, false},
	} {
		result := dialoguetest.OneBranch()
		if c.change != nil {
			c.change(&result)
		}
		d := dialoguetest.Proposed(result).Deliver(accountDefault(t, c.yaml))
		assert.Equal(t, c.inherits, d.Inherits(), name)
		assert.Equal(t, !c.inherits, d.Open, name)
		assert.Nil(t, d.Outcome.Answer, name)
	}
}

func TestWhatIsInheritedFromAPublicAndFromAPrivateDefault(t *testing.T) {
	offer := accountDefault(t, `workflow: github-flow
details: Ask the falcon team.
confirmed_by: someone
conventions: {hotfix_base: live, release_branches: [9.x], ticket_pattern: "FALCON-[0-9]+", merge_method: squash,
  changelog: edit, guard: move}`)
	d := dialoguetest.Proposed(dialoguetest.OneBranch()).Deliver(offer)
	want := vcsconfig.Conventions{
		WorkBranch: "main", DefaultBranch: "main", MergeMethod: "squash", TicketPattern: "FALCON-[0-9]+", Guard: "move",
	}
	assert.Equal(t, want, d.Config.Conventions)
	assert.Equal(t, "Ask the falcon team.", d.Config.Details)
	assert.Contains(t, d.Text(), "inherited from the default of `acme/.github`")

	offer.Default.Private, want.TicketPattern = true, ""
	d.Deliver(offer)
	assert.Equal(t, want, d.Config.Conventions)
	assert.Equal(t, "acme", d.Config.InheritedFrom)
	stored, err := json.Marshal(d.State)
	require.NoError(t, err)
	assert.NotRegexp(t, `(?i)falcon|someone|\.github`, string(stored))
}

func TestWhateverAPersonSaysOutlastsTheDefault(t *testing.T) {
	for name, give := range map[string]func(*dialoguetest.Driver){
		"a correction":   func(d *dialoguetest.Driver) { d.Say("/workflow set guard off") },
		"a workflow":     func(d *dialoguetest.Driver) { d.Say("/workflow trunk") },
		"still right":    func(d *dialoguetest.Driver) { d.Reopen().Tick("confirm") },
		"a new proposal": func(d *dialoguetest.Driver) { d.Say("/redetect").Detect(*d.Latest()).Tick("confirm") },
		"a pull request": func(d *dialoguetest.Driver) { d.Tick(screen.OptionPullRequest) },
		"a copied file": func(d *dialoguetest.Driver) {
			d.Deliver(dialogue.FileRead{Stamp: d.Stamp(), Config: *d.Config})
		},
	} {
		offer := accountDefault(t, "workflow: github-flow")
		d := dialoguetest.Proposed(dialoguetest.OneBranch()).Deliver(offer)
		give(d)
		own := *d.Config
		assert.Empty(t, own.InheritedFrom, name)
		d.Deliver(offer, dialogue.DefaultOffered{})
		assert.Equal(t, &own, d.Config, name)
		assert.False(t, d.Open, name)
	}
}

func TestAnInheritanceEndsWithoutNagging(t *testing.T) {
	offer, none := accountDefault(t, "workflow: github-flow"), dialogue.DefaultOffered{}
	d := dialoguetest.Proposed(dialoguetest.OneBranch()).Deliver(offer)
	gaps := dialoguetest.Result(workflow.TrunkBased, 0.3)
	gaps.Partial = true
	assert.True(t, d.Detect(dialoguetest.Result(workflow.GitHubFlow, 0.6)).Deliver(offer).Inherits())
	assert.True(t, d.Detect(gaps).Deliver(offer).Inherits())
	d.Detect(dialoguetest.Result(workflow.GitFlow, 0.9)).Deliver(offer)
	assert.Nil(t, d.Config)
	assert.True(t, d.Open)
	assert.Equal(t, screen.Proposal, d.View().Step)

	dismissed := dialoguetest.Proposed(dialoguetest.OneBranch()).Close().Deliver(offer)
	assert.True(t, dismissed.Inherits())
	assert.False(t, dismissed.Deliver(none).Open)

	assert.False(t, dialoguetest.Proposed(dialoguetest.OneBranch()).Tick("other").Deliver(offer).Inherits())
}

// Ticks arrive late, on screens that spoke of an answer which has since gone.
func TestNoOrderOfDefaultsAndTicksLosesAnAnswer(t *testing.T) {
	offers := []dialogue.DefaultOffered{
		{}, accountDefault(t, "workflow: github-flow"), accountDefault(t, "workflow: gitflow"),
	}
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 0))
		d := dialoguetest.Proposed(dialoguetest.OneBranch())
		var late []dialogue.Event
		for range 20 {
			hadOwn := d.Config != nil && !d.Inherits()
			switch offered := d.Offered(); random.IntN(7) {
			case 0, 1:
				d.Deliver(offers[random.IntN(len(offers))])
			case 2:
				d.Detect(dialoguetest.Result(workflow.Standard[random.IntN(2)], 0.9)).Deliver(offers[1])
			case 3:
				d.Reopen()
			case 4:
				if len(late) > 0 {
					d.Deliver(late[random.IntN(len(late))])
				}
			default:
				if len(offered) > 0 {
					late = append(late, d.Ticked(offered[random.IntN(len(offered))]))
				}
			}
			if hadOwn || d.Outcome.Answer != nil {
				require.NotNil(t, d.Config, seed)
				require.False(t, d.Inherits(), seed)
			}
		}
	}
}
