package dialogue_test

import (
	"encoding/json"
	"flag"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/dialogue"
	"github.com/branchwise/branchwise/internal/dialogue/command"
	dt "github.com/branchwise/branchwise/internal/dialogue/dialoguetest"
	"github.com/branchwise/branchwise/internal/dialogue/screen"
	"github.com/branchwise/branchwise/internal/vcsconfig"
	"github.com/branchwise/branchwise/internal/workflow"
)

var (
	anyResult = rapid.SampledFrom([]detect.Result{
		asGitFlow,
		asGitHubFlow,
		dt.Result(workflow.TrunkBased, 0.5),
		dt.Result(workflow.GitLabFlow, 0.3),
		dt.Fresh(),
		dt.Migrating(),
	})
	anyCommand = rapid.SampledFrom([]string{
		"/redetect",
		"/workflow",
		"/workflow gitflow",
		"/workflow trunk",
		"/workflow custom",
		"/workflow custom by email",
		"/workflow svn",
		"/workflow nonsense",
		"/workflow set merge_method rebase",
		"/workflow set work_branch main",
		"/workflow set work_branch missing",
		"/workflow set production_branch stable",
	})
)

// world is maintainers acting on whichever screens they have loaded, and a
// network that delivers their events late, twice and out of order.
type world struct {
	dt.Driver
	loaded    []screen.View
	inFlight  []dialogue.Event
	delivered []dialogue.Event
	last      *vcsconfig.Config // the whole answer with the latest time so far
}

func (w *world) tick(t *rapid.T) {
	view := w.loaded[max(0, len(w.loaded)-1-rapid.IntRange(0, 3).Draw(t, "screens behind"))]
	chose := dialogue.Chose{Stamp: w.Stamp(), Screen: view.Screen}
	chose.By = chose.ID // a repeat by the same person is no new answer
	for range rapid.SampledFrom([]int{1, 1, 1, 1, 1, 0, 2}).Draw(t, "boxes") {
		chose.Options = append(chose.Options, rapid.SampledFrom(view.Options).Draw(t, "option").ID)
	}
	w.inFlight = append(w.inFlight, chose)
}

func (w *world) deliver(t *rapid.T, event dialogue.Event) {
	before, text := w.State, encoded(t, w.State)
	w.Deliver(event)
	require.Equal(t, text, encoded(t, before), "Apply changed its receiver")
	w.delivered = append(w.delivered, event)
	w.loaded = append(w.loaded, w.View())

	given := w.Outcome.Answer
	if given == nil {
		require.Equal(t, before.Config, w.Config, "stored without an answer")
		return
	}
	typed, isCommand := event.(dialogue.Commanded)
	if chose, isTick := event.(dialogue.Chose); !isCommand {
		require.True(t, isTick, "%T gave an answer", event)
		require.True(t, !w.givesWholeAnswer(chose) || len(slices.Compact(slices.Clone(chose.Options))) == 1)
	}
	whole := typed.Command.Verb == command.Choose || !isCommand && w.givesWholeAnswer(event.(dialogue.Chose))
	if whole && (w.last == nil || given.Config.ConfirmedAt.After(w.last.ConfirmedAt)) {
		w.last = &given.Config
	}
	require.Equal(
		t,
		[]any{w.last.Type, w.last.Workflow},
		[]any{w.Config.Type, w.Config.Workflow},
		"the last answer wins",
	)
	_, err := vcsconfig.Parse(w.Config.YAML())
	require.NoError(t, err)
}

// givesWholeAnswer tells a tick that names a workflow from one that corrects a rule.
func (*world) givesWholeAnswer(chose dialogue.Chose) bool {
	return !regexp.MustCompile(`\.(rule|position|done|review|earlier|close-call)\.`).MatchString(chose.Screen)
}

func (w *world) deliverAny(t *rapid.T) {
	if len(w.inFlight) == 0 {
		t.Skip()
	}
	i := rapid.IntRange(0, len(w.inFlight)-1).Draw(t, "which")
	event := w.inFlight[i]
	w.inFlight = slices.Delete(w.inFlight, i, i+1)
	w.deliver(t, event)
}

func (w *world) redeliver(t *rapid.T) {
	again, outcome := w.Apply(w.delivered[rapid.IntRange(0, len(w.delivered)-1).Draw(t, "which")])
	require.Equal(t, encoded(t, w.State), encoded(t, again))
	require.Zero(t, outcome)
}

func (w *world) restart(t *rapid.T) {
	var loaded dialogue.State
	require.NoError(t, json.Unmarshal([]byte(encoded(t, w.State)), &loaded))
	require.Equal(t, w.View().Screen, loaded.View().Screen)
	require.Equal(t, w.View().Sheet, loaded.View().Sheet)
	w.State = loaded
}

func encoded(t require.TestingT, s dialogue.State) string {
	text, err := json.Marshal(s)
	require.NoError(t, err)
	return string(text)
}

func TestAnyTrafficKeepsThePromises(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := new(world)
		detected := func(t *rapid.T) {
			w.deliver(t, dialogue.Detected{Stamp: w.Stamp(), Result: anyResult.Draw(t, "result")})
		}
		detected(t)
		t.Repeat(map[string]func(*rapid.T){
			"tick":         w.tick,
			"tick, prompt": func(t *rapid.T) { w.tick(t); w.deliverAny(t) },
			"command": func(t *rapid.T) {
				w.inFlight = append(w.inFlight, w.Typed(anyCommand.Draw(t, "command")))
			},
			"close":     func(*rapid.T) { w.inFlight = append(w.inFlight, dialogue.Closed{Stamp: w.Stamp()}) },
			"reopen":    func(*rapid.T) { w.inFlight = append(w.inFlight, dialogue.Reopened{Stamp: w.Stamp()}) },
			"detect":    detected,
			"deliver":   w.deliverAny,
			"redeliver": w.redeliver,
			"restart":   w.restart,
			"": func(t *rapid.T) {
				require.Equal(t, w.Config != nil && !w.Open, w.View().Step == screen.Done)
			},
		})
		for len(w.inFlight) > 0 {
			w.deliverAny(t)
		}
		require.True(t, reachesAnswer(w.Driver, 5), "%s is a dead end", w.View().Step)
	})
}

func TestOrderOfDeliveryDoesNotChangeTheConfig(t *testing.T) {
	answers := rapid.SampledFrom([]string{
		"workflow-gitflow",
		"workflow-trunk-based",
		"/workflow gitlab",
		"/workflow custom by email",
		"/workflow set sign_off yes",
		"/workflow set merge_method rebase",
		"/workflow set merge_method none",
		"/workflow set work_branch next",
		"/workflow",
		"back",
	})
	rapid.Check(t, func(t *rapid.T) {
		inOrder := gitflow().Tick("confirm").Say("/workflow")
		var events []dialogue.Event
		for _, answer := range rapid.SliceOfN(answers, 1, 8).Draw(t, "answers") {
			if answer[0] == '/' {
				events = append(events, inOrder.Typed(answer))
				continue
			}
			tick := inOrder.Ticked(answer)
			tick.By = tick.ID
			events = append(events, tick)
		}
		shuffled := *inOrder
		inOrder.Deliver(events...)
		shuffled.Deliver(rapid.Permutation(slices.Concat(events, events)).Draw(t, "order")...)
		// Whether something is in doubt depends on what stood before, so only those questions may differ.
		want, got := *inOrder.Config, *shuffled.Config
		want.Uncertain, got.Uncertain = nil, nil
		require.Equal(t, want, got)
		require.Equal(t, inOrder.View().Step == screen.Menu, shuffled.View().Step == screen.Menu)
	})
}

// reachesAnswer reports whether ticks alone lead to a new answer.
func reachesAnswer(d dt.Driver, ticks int) bool {
	for within := 1; within <= ticks; within++ {
		if answersWithin(d, within) {
			return true
		}
	}
	return false
}

func answersWithin(d dt.Driver, ticks int) bool {
	return ticks > 0 && slices.ContainsFunc(d.Offered(), func(id string) bool {
		next := d
		return next.Tick(id).Outcome.Answer != nil || answersWithin(next, ticks-1)
	})
}

func TestEveryScreenHasAWayBackAndOut(t *testing.T) {
	seen := map[screen.Step]bool{}
	var walk func(d dt.Driver, path []screen.Step)
	walk = func(d dt.Driver, path []screen.Step) {
		step := d.View().Step
		seen[step] = true
		require.True(t, reachesAnswer(d, 5), "%v", path)
		for _, id := range d.Offered() {
			next := d
			to := next.Tick(id).View().Step
			if id == "back" || to == screen.Done || seen[to] {
				continue
			}
			back := next
			require.Equal(t, step, back.Tick("back").View().Step, "back from %s", to)
			walk(next, append(path, to))
		}
	}
	walk(*gitflow().Tick("confirm", "change"), nil)
	require.Len(t, seen, 22, "all but those that a command, a detection or a checkout leads to, and the summary")
}

func TestStateStaysSmall(t *testing.T) {
	d := gitflow()
	for range 300 {
		d.Say("/redetect").
			Detect(asGitFlow).
			Tick("other", "workflow-trunk-based").
			Say("/workflow set sign_off true").
			Detect(asGitHubFlow)
	}
	require.Less(t, len(encoded(t, d.State)), 48<<10)
}

// TestMain fixes the seed, so that a failure is never luck. -rapid.seed=0 tries new cases.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	m.Run()
}
