// Package publish finds out what a repository's long-lived branches hold of a config, and proposes
// what they lack: one pull request for each branch.
package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/google/go-github/v93/github"

	"github.com/branchwise/branchwise/internal/github/graphql"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/handover"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// Input names a repository and its answer.
type Input struct {
	REST          *github.Client
	GraphQL       graphql.Repository
	Owner, Name   string
	DefaultBranch string

	Config  vcsconfig.Config
	Earlier []vcsconfig.Config // their branches may still hold them
	Known   handover.Facts     // as last stored
	// EverAsked says that a maintainer has asked for a pull request. Without it none is looked for.
	EverAsked bool
	// FormerURL is the pull request that was stored before there were Facts.
	FormerURL string
}

// Publisher holds one reading of a repository. Only one at a time may write to that repository.
type Publisher struct {
	in      Input
	answer  string // the config's fingerprint
	targets []*target
	pulls   []*pull // ours, newest first

	proposed, problem string // as in handover.Facts

	blobs map[string][]byte // by id
	// fileConfig is the answer as a branch already words it, with who confirmed it and when. Writing
	// the same words everywhere keeps one long-lived branch from conflicting with another.
	fileConfig       vcsconfig.Config
	fileConfigIsHeld bool

	author person // our name on commits, once one has shown it
}

// target is a long-lived branch.
type target struct {
	handover.Branch
	tip       *commit
	holds     holding
	replacing bool // We have closed its last pull request, for a new one to take its place.
}

// Problem is an error that retrying will not cure. Its text tells a maintainer what will.
type Problem string

func (p Problem) Error() string { return string(p) }

// Read compares the repository with the answer. It needs only read access.
func Read(ctx context.Context, in Input) (*Publisher, error) {
	in.Config = in.Config.Normal()
	p := &Publisher{
		in: in, answer: handover.Fingerprint(in.Config), proposed: in.Known.Proposed, fileConfig: in.Config,
		blobs: map[string][]byte{},
	}
	if err := p.findPulls(ctx); err != nil {
		return nil, fmt.Errorf("list the pull requests: %w", err)
	}
	if err := p.readBranches(ctx); err != nil {
		return nil, fmt.Errorf("read the long-lived branches: %w", err)
	}
	if p.proposed == p.answer {
		p.keepProblems()
	}
	return p, nil
}

func (p *Publisher) workBranch() string { return cmp.Or(p.in.Config.Base(), p.in.DefaultBranch) }

// namedBranches lists the branches that this answer or an earlier one made long-lived.
func (p *Publisher) namedBranches() []string {
	names := append([]string{p.workBranch(), p.in.DefaultBranch}, p.in.Config.Conventions.Branches()...)
	for _, branch := range p.in.Known.Branches {
		names = append(names, branch.Name)
	}
	for _, config := range p.in.Earlier {
		names = append(names, config.Conventions.Branches()...)
	}
	return names
}

func (p *Publisher) readBranches(ctx context.Context) error {
	named := p.namedBranches()
	withFiles := slices.Clone(named)
	for _, pull := range p.pulls {
		if pull.State == handover.Open {
			withFiles = append(withFiles, pull.head)
		}
	}
	tips, err := p.readTips(ctx, withFiles, gitnames.WellKnownBranches())
	if err != nil {
		return err
	}
	for _, name := range append(named, gitnames.WellKnownBranches()...) {
		if tips[name] != nil && p.target(name) == nil {
			required := name == p.workBranch() || name == p.in.DefaultBranch
			branch := handover.Branch{Name: name, Required: required}
			p.targets = append(p.targets, &target{Branch: branch, tip: tips[name]})
		}
	}
	for _, t := range p.targets {
		if t.holds, err = p.inspect(ctx, t.tip, t.Required); err != nil {
			return err
		}
		t.File, t.Block = t.holds.file, t.holds.block
		if t.NeedsChange() {
			t.Problem = string(t.obstacle())
		}
		for _, pull := range p.openPulls(t) {
			if err := p.inspectPull(ctx, t, pull, tips[pull.head]); err != nil {
				return err
			}
		}
	}
	return nil
}

// keepProblems remembers why the last attempt failed, for as long as something is left to do.
func (p *Publisher) keepProblems() {
	for _, known := range p.in.Known.Branches {
		if t := p.target(known.Name); t != nil && t.NeedsChange() && known.File != handover.Unknown &&
			known.File == t.File && known.Block == t.Block {
			t.Problem = cmp.Or(t.Problem, known.Problem)
		}
	}
	if len(p.Facts().Pending()) > 0 {
		p.problem = p.in.Known.Problem
	}
}

func (p *Publisher) target(name string) *target {
	if i := slices.IndexFunc(p.targets, func(t *target) bool { return t.Name == name }); i >= 0 {
		return p.targets[i]
	}
	return nil
}

// Facts is what was read, and what Propose has changed since.
func (p *Publisher) Facts() handover.Facts {
	facts := handover.Facts{Answer: p.answer, Proposed: p.proposed, Problem: p.problem}
	for _, t := range p.targets {
		branch := t.Branch
		if pull := p.currentPull(t); pull != nil {
			branch.Pull = new(pull.Pull)
		}
		if t.Required || t.File != handover.Missing || t.Block != handover.Missing || branch.Pull != nil {
			facts.Branches = append(facts.Branches, branch)
		}
	}
	return facts
}

// Propose makes the pull requests follow the answer. ticked says that a maintainer has just asked for
// them. After an error, Read again.
func (p *Publisher) Propose(ctx context.Context, ticked bool) error {
	due := ticked || p.proposed != p.answer
	if p.target(p.workBranch()) == nil {
		if due {
			p.proposed, p.problem = "", p.noWorkBranch() // It stays due, so creating the branch is enough.
		}
		return nil
	}
	for _, t := range p.targets {
		var err error
		if !t.NeedsChange() {
			err = p.closeNeedless(ctx, t, due)
		} else if err = p.replaceConflicting(ctx, t); err == nil && due {
			t.Problem = ""
			err = p.bringUpToDate(ctx, t, ticked || p.mayOpenUnasked(t))
		}
		if incurable, ok := errors.AsType[Problem](err); ok {
			t.Problem = string(incurable)
		} else if err != nil {
			return err
		}
	}
	if due {
		p.proposed, p.problem = p.answer, ""
	}
	return nil
}

// GiveUp records why Propose cannot work. It is not tried again until a tick or a new answer.
func (p *Publisher) GiveUp(reason string) { p.proposed, p.problem = p.answer, reason }

func (p *Publisher) noWorkBranch() string {
	if len(p.targets) == 0 {
		return "the repository is empty: push a first commit"
	}
	return fmt.Sprintf("the work branch %s does not exist: create it, or comment `/workflow set work_branch BRANCH`",
		phrase.Code(p.workBranch()))
}

// mayOpenUnasked takes a closed pull request as a no: for its branch, and for any that has had none yet.
func (p *Publisher) mayOpenUnasked(t *target) bool {
	if p.in.Known.Answer == "" && len(p.pulls) > 0 {
		return false // With nothing stored, we cannot tell that the answer has changed since those.
	}
	if last := p.currentPull(t); last != nil {
		return last.State != handover.Closed
	}
	return !slices.ContainsFunc(p.Facts().Branches, func(b handover.Branch) bool { return b.HasPull(handover.Closed) })
}

func (p *Publisher) bringUpToDate(ctx context.Context, t *target, mayOpen bool) error {
	if obstacle := t.obstacle(); obstacle != "" {
		return obstacle
	}
	for _, pull := range p.openPulls(t) {
		if err := p.update(ctx, t, pull); err != nil {
			return err
		}
	}
	if len(p.openPulls(t)) == 0 && (mayOpen || t.replacing) {
		return p.open(ctx, t)
	}
	return nil
}
