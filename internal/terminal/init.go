// Package terminal is the dialogue's face in a terminal: `bot init`.
package terminal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/branchwise/branchwise/internal/dialogue"
	"github.com/branchwise/branchwise/internal/dialogue/command"
	"github.com/branchwise/branchwise/internal/dialogue/screen"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// Options are those of `bot init`.
type Options struct {
	Dir           string
	SkipDetection bool
	Force         string // an answer, as typed after /workflow
	Agents        bool   // edit AGENTS.md without asking
	CacheDir      string // empty for no cache
	Now           func() time.Time
}

var (
	// ErrNoTerminal means that there is nobody to ask.
	ErrNoTerminal = errors.New(
		"there is no terminal to ask questions on, so nothing was stored; give the answer with --force-workflow NAME",
	)
	// ErrCancelled means that the person left before the end.
	ErrCancelled = errors.New("cancelled; nothing was written")
)

// Init holds the dialogue about a local project and writes the answer into it.
// Nothing is written until every question has been answered.
func Init(ctx context.Context, console Console, options Options) error {
	project, err := openProject(options)
	if err != nil {
		return err
	}
	s := session{Console: console, project: project, options: options}
	if s.committed, s.known, err = project.readConfig(); err != nil {
		return err
	}
	switch {
	case options.Force != "":
		err = s.force(ctx)
	case console.Asker == nil:
		err = ErrNoTerminal
	default:
		err = s.converse(ctx)
	}
	if err != nil {
		return err
	}
	if !s.answered {
		s.say("Nothing was changed.")
		return nil
	}
	return s.store(ctx, s.withUsualBranches(*s.state.Config))
}

type session struct {
	Console
	project   project
	options   Options
	known     *vcsconfig.Config // what the file said
	committed []byte            // its text, if it is in Git and not in the working tree
	state     dialogue.State
	answered  bool // the person has given or corrected an answer
}

func (s *session) stamp() dialogue.Stamp {
	return dialogue.Stamp{By: s.project.person, At: s.options.Now()}
}

func (s *session) apply(event dialogue.Event) (outcome dialogue.Outcome) {
	s.state, outcome = s.state.Apply(event)
	return outcome
}

// applyFromPerson returns the reply to a mistake, if any.
func (s *session) applyFromPerson(event dialogue.Event) (reply string) {
	outcome := s.apply(event)
	s.answered = s.answered || outcome.Answer != nil
	return outcome.Reply
}

// begin tells the dialogue what the folder's history shows, and what its file says.
func (s *session) begin(ctx context.Context) error {
	err := s.readHistory(ctx)
	if err == nil && s.known != nil {
		s.apply(dialogue.FileRead{Config: *s.known, Inherited: s.project.checkout().CameWithTemplate(*s.known)})
	}
	return err
}

func (s *session) readHistory(ctx context.Context) error {
	switch {
	case s.project.system == vcsconfig.NoSystem:
		s.apply(dialogue.FoundNoHistory{})
	case s.project.system != vcsconfig.Git:
		s.apply(dialogue.FoundNoHistory{Hint: s.project.system})
	case !s.options.SkipDetection:
		found, ok := s.project.cached(s.options.Now())
		if !ok {
			return s.detect(ctx)
		}
		s.say(fmt.Sprintf("Going by the detection of %s. `--no-cache` looks again.", found.At.Format(time.DateOnly)))
		s.apply(dialogue.Detected{Stamp: dialogue.Stamp{At: found.At}, Result: found.Result})
	}
	return nil
}

func (s *session) detect(ctx context.Context) error {
	found, err := s.project.detect(ctx, s.options.Now())
	if err != nil {
		return fmt.Errorf("reading the history: %w (--skip-detection goes on without it)", err)
	}
	s.apply(dialogue.Detected{Stamp: dialogue.Stamp{At: found.At}, Result: found.Result})
	return nil
}

func (s *session) force(ctx context.Context) error {
	typed, _ := command.Parse("/workflow " + s.options.Force)
	name := strings.TrimSuffix(strings.TrimPrefix(typed.Opening(), "/workflow "), ":")
	switch {
	case typed.Verb != command.Choose || typed.Workflow == "" && typed.System == "":
		return fmt.Errorf("--force-workflow: %q is not a known answer; use %s", s.options.Force, ForceNames)
	case typed.Unclear:
		return fmt.Errorf(`--force-workflow: %q may not be an answer, so nothing was stored; `+
			`if it is one, write it as "%s: YOUR OWN WORDS"`, s.options.Force, name)
	}
	if err := s.begin(ctx); err != nil {
		return err
	}
	if s.state.ForeignFile {
		s.say("`" + vcsconfig.Path + "` seems to come from a template, so its rules are not kept.")
	}
	if reply := s.applyFromPerson(dialogue.Commanded{Stamp: s.stamp(), Command: typed}); reply != "" {
		return errors.New("--force-workflow: " + plain(reply))
	}
	if !s.answered {
		return fmt.Errorf(`--force-workflow: describe it too, as in --force-workflow "%s YOUR OWN WORDS"`, name)
	}
	return nil
}

// ForceNames lists what Options.Force takes.
const ForceNames = "github, gitflow, trunk, release-branches, gitlab, svn, perforce, mercurial, tfs, none, " +
	`or "custom YOUR OWN WORDS"`

func (s *session) converse(ctx context.Context) error {
	if err := s.begin(ctx); err != nil {
		return err
	}
	if s.options.SkipDetection && !s.state.NoHistory {
		s.apply(dialogue.Commanded{Stamp: s.stamp(), Command: dialogue.Command{Verb: command.ShowMenu}})
	} else {
		if s.known != nil && !s.state.ForeignFile {
			s.apply(dialogue.BranchesChecked{Missing: s.project.missing(s.known.Conventions.Branches())})
		}
		s.apply(dialogue.Reopened{Stamp: s.stamp()})
	}
	for {
		if s.state.WantsDetection {
			if err := s.detect(ctx); err != nil {
				return err
			}
		}
		view := s.state.View()
		if !s.state.Open {
			if view = leftOutRules(view); len(view.Options) == 1 {
				return nil
			}
		}
		event, err := s.ask(ctx, view)
		if event == nil {
			return err
		}
		s.say(s.applyFromPerson(event))
	}
}

// The options that only the terminal has.
const (
	optionFinish = "finish"
	optionType   = "type"
)

// leftOutRules is the part of the summary that stores something: the detected rules that can be added.
func leftOutRules(summary screen.View) screen.View {
	return screen.View{
		Screen:   summary.Screen,
		Question: "**Agents are not told these detected rules. Does any hold beside your words?**",
		Options: slices.Concat([]screen.Option{{ID: optionFinish, Label: "No, that's all"}},
			slices.DeleteFunc(summary.Options, func(o screen.Option) bool { return !o.Stores() })),
	}
}

// ask shows a screen and returns what the person did, or nil if they have finished.
func (s *session) ask(ctx context.Context, view screen.View) (dialogue.Event, error) {
	s.background(view)
	chosen := optionType
	if view.Prompt == nil || view.Prompt.Optional {
		if view.Prompt != nil { // It goes before the way back.
			typed := screen.Option{ID: optionType, Label: "Something else", Hint: "type it"}
			view.Options = slices.Insert(view.Options, len(view.Options)-1, typed)
		}
		var err error
		if chosen, err = s.choose(ctx, view); err != nil || chosen == optionFinish {
			return nil, err
		}
	}
	if chosen == optionType {
		words, err := s.write(ctx, view)
		if err != nil {
			return nil, err
		}
		if typed := view.Prompt.Command; words != "" {
			typed.Text = words
			return dialogue.Commanded{Stamp: s.stamp(), Command: typed, Branches: s.project.existing()}, nil
		}
		chosen = screen.OptionBack
	}
	return dialogue.Chose{Stamp: s.stamp(), Screen: view.Screen, Options: []string{chosen}}, nil
}
