package publish

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/google/go-github/v93/github"

	"github.com/branchwise/branchwise/internal/agents/guidance"
	"github.com/branchwise/branchwise/internal/github/failure"
	"github.com/branchwise/branchwise/internal/handover"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// pull is a pull request of ours.
type pull struct {
	handover.Pull
	head, base  string
	title, body string
	// tip and holds are read only for an open one.
	tip   *commit
	holds holding
}

// closedNote starts the body of a pull request that we closed, which tells it from one that a person declined.
const closedNote = "**Closed: "

func (p *pull) wasClosedByUs() bool { return strings.HasPrefix(p.body, closedNote) }

// findPulls looks at those that changed lately, and asks by number for an open one that is not among them.
// Listing every open pull request would cost a call for each hundred.
func (p *Publisher) findPulls(ctx context.Context) error {
	if !p.in.EverAsked {
		return nil
	}
	latest := github.PullRequestListOptions{State: "all", Sort: "updated", Direction: "desc"}
	if err := p.listPulls(ctx, latest); err != nil {
		return err
	}
	for _, known := range p.knownPulls() {
		if slices.ContainsFunc(p.pulls, func(listed *pull) bool { return listed.Number == known.Number }) {
			continue
		}
		if known.State != handover.Open {
			p.add(known)
			continue
		}
		found, _, err := p.in.REST.PullRequests.Get(ctx, p.in.Owner, p.in.Name, known.Number)
		if err != nil && failure.KindOf(err) != failure.Gone {
			return err
		}
		p.addIfOurs(found)
	}
	return nil
}

func (p *Publisher) knownPulls() (known []*pull) {
	if number, err := strconv.Atoi(path.Base(p.in.FormerURL)); err == nil && p.in.Known.Answer == "" {
		known = append(known, &pull{Pull: handover.Pull{Number: number, State: handover.Open}})
	}
	for _, branch := range p.in.Known.Branches {
		if branch.Pull != nil {
			known = append(known, &pull{Pull: *branch.Pull, base: branch.Name})
		}
	}
	return known
}

func (p *Publisher) listPulls(ctx context.Context, options github.PullRequestListOptions) error {
	listed, _, err := p.in.REST.PullRequests.List(ctx, p.in.Owner, p.in.Name, &options)
	for _, found := range listed {
		p.addIfOurs(found)
	}
	return err
}

func (p *Publisher) addIfOurs(found *github.PullRequest) {
	head, base := found.GetHead(), found.GetBase()
	if head.GetRepo().GetID() != base.GetRepo().GetID() || found.GetUser().GetType() != "Bot" ||
		!strings.Contains(head.GetRef(), handover.BranchStem) || p.isLongLived(head.GetRef()) {
		return
	}
	state := handover.PullState(found.GetState())
	if found.MergedAt != nil {
		state = handover.Merged
	}
	p.add(&pull{
		Pull: handover.Pull{Number: found.GetNumber(), URL: found.GetHTMLURL(), State: state},
		head: head.GetRef(), base: base.GetRef(), title: found.GetTitle(), body: found.GetBody(),
	})
}

func (p *Publisher) add(added *pull) {
	p.pulls = append(p.pulls, added)
	slices.SortFunc(p.pulls, func(a, b *pull) int { return b.Number - a.Number })
}

func (p *Publisher) inspectPull(ctx context.Context, t *target, pull *pull, tip *commit) (err error) {
	if pull.tip = tip; tip == nil { // GitHub is about to close it.
		pull.State = handover.Closed
		return nil
	}
	pull.BaseDigest = t.holds.digest()
	for _, known := range p.knownPulls() {
		if known.Number == pull.Number && known.base == t.Name {
			pull.BaseDigest = cmp.Or(known.BaseDigest, pull.BaseDigest)
		}
	}
	pull.holds, err = p.inspect(ctx, tip, t.Required)
	pull.Outdated = pull.holds.problem != "" || pull.holds.lacks(t.Branch)
	return err
}

func (p *Publisher) openPulls(t *target) []*pull {
	return slices.DeleteFunc(slices.Clone(p.pulls), func(p *pull) bool {
		return p.base != t.Name || p.State != handover.Open
	})
}

// currentPull is the open pull request into a branch, or else the last that a person merged or closed.
func (p *Publisher) currentPull(t *target) *pull {
	for _, pull := range append(p.openPulls(t), p.pulls...) {
		if pull.base == t.Name && (pull.State != handover.Closed || !pull.wasClosedByUs()) {
			return pull
		}
	}
	return nil
}

func (p *Publisher) open(ctx context.Context, t *target) error {
	head, err := p.claimBranch(ctx, t)
	if err != nil {
		return err
	}
	opened, _, err := p.in.REST.PullRequests.Create(ctx, p.in.Owner, p.in.Name, github.CreatePullRequest{
		Title: new(p.subject()), Body: new(p.body(t)), Head: head, Base: t.Name,
	})
	if failure.Status(err) == http.StatusUnprocessableEntity { // The list may not have shown it.
		same := github.PullRequestListOptions{State: "open", Head: p.in.Owner + ":" + head, Base: t.Name}
		if before := len(p.pulls); p.listPulls(ctx, same) == nil && len(p.pulls) > before {
			err = nil
		}
	} else if err == nil {
		p.addIfOurs(opened)
	}
	for _, pull := range p.openPulls(t) {
		pull.BaseDigest = cmp.Or(pull.BaseDigest, t.holds.digest())
	}
	return err
}

// replaceConflicting starts afresh when the base has got another file or block since a pull request was
// opened, as with a release. It could no longer be merged. One that people have added to is left to them.
func (p *Publisher) replaceConflicting(ctx context.Context, t *target) error {
	isFresh := func(pull *pull) bool { return pull.BaseDigest == t.holds.digest() }
	for _, pull := range p.openPulls(t) {
		if isFresh(pull) || pull.tip == nil || t.obstacle() != "" {
			continue
		}
		if ours, behind, err := p.compare(ctx, t.tip, pull.tip); err != nil {
			return err
		} else if !ours || !behind {
			pull.BaseDigest = t.holds.digest()
			continue
		}
		// The new one comes first, so that a failure in between does not leave the branch with none.
		if !slices.ContainsFunc(p.openPulls(t), isFresh) {
			if err := p.open(ctx, t); err != nil {
				return err
			}
		}
		reason := "these files have changed on " + phrase.Code(t.Name) + ", so a new pull request takes its place"
		if err := p.close(ctx, pull, reason); err != nil {
			return err
		}
	}
	return nil
}

// update adds a commit to an open pull request. One with the wrong style of commit would need
// its history rewritten, so it gives way to a new one, unless people have added to it.
func (p *Publisher) update(ctx context.Context, t *target, pull *pull) error {
	if pull.tip == nil {
		return nil // We have just opened or updated it.
	}
	if !p.inStyle(pull.tip) {
		if ours, _, err := p.compare(ctx, t.tip, pull.tip); err != nil {
			return err
		} else if ours {
			t.replacing = true
			return p.close(ctx, pull, "the rules for commits have changed, so a new pull request takes its place")
		}
	}
	if pull.Outdated {
		if err := p.extend(ctx, t, pull.head, pull.tip, pull.holds); err != nil {
			return err
		}
		pull.Outdated = false
	}
	var change github.PullRequest
	if pull.title != p.subject() && (pull.title == plainSubject || pull.title == conventionalSubject) {
		change.Title = new(p.subject()) // A title that someone has reworded is theirs.
	}
	if pull.wasClosedByUs() { // Someone reopened it.
		change.Body = new(p.body(t))
	}
	if change.Title != nil || change.Body != nil {
		if _, _, err := p.in.REST.PullRequests.Edit(ctx, p.in.Owner, p.in.Name, pull.Number, &change); err != nil {
			return err
		}
	}
	pull.tip = nil
	return nil
}

// closeNeedless closes what is open against a branch that needs nothing. Merging it could bring back an
// older answer. One that a person has reopened stays open until the answer changes.
func (p *Publisher) closeNeedless(ctx context.Context, t *target, due bool) error {
	reason := "the answer has changed, and " + phrase.Code(t.Name) + " no longer needs these files"
	if t.File == handover.Current && t.Block == handover.Current {
		reason = phrase.Code(t.Name) + " already holds the confirmed answer"
	}
	for _, pull := range p.openPulls(t) {
		if due || !pull.wasClosedByUs() {
			if err := p.close(ctx, pull, reason); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *Publisher) close(ctx context.Context, pull *pull, reason string) error {
	change := &github.PullRequest{State: new("closed"), Body: new(closedNote + reason + ".**\n\n" + pull.body)}
	_, _, err := p.in.REST.PullRequests.Edit(ctx, p.in.Owner, p.in.Name, pull.Number, change)
	if err == nil {
		pull.State, pull.body = handover.Closed, change.GetBody()
	}
	return err
}

const (
	plainSubject        = "Record how we branch, merge and release"
	conventionalSubject = "chore: record how we branch, merge and release"
)

func (p *Publisher) subject() string {
	if p.in.Config.Adaptations.CommitStyle == vcsconfig.ConventionalCommits {
		return conventionalSubject
	}
	return plainSubject
}

func (p *Publisher) body(t *target) string {
	name, why := phrase.Code(t.Name), ""
	switch {
	case !t.Required:
		why = fmt.Sprintf(" %s holds an older answer, which agents that work there would follow.", name)
	case t.Name != p.workBranch():
		why = fmt.Sprintf(" Agents start on the default branch, %s, so it does not wait for a release.", name)
	case t.Name != p.in.DefaultBranch:
		why = fmt.Sprintf(" Work starts from %s, so agents need it there as well as on the default branch, %s.",
			name, phrase.Code(p.in.DefaultBranch))
	}
	var warnings string
	if list := t.holds.update.Warnings; len(list) > 0 {
		warnings = "\n**To see to by hand:**\n\n- " + strings.Join(list, "\n- ") + "\n"
	}
	return fmt.Sprintf("This records the workflow that a maintainer confirmed.%s\n\n"+
		"- `%s` holds it for tools such as `bot check`.\n"+
		"- The marked block in `%s` tells coding agents. The files of agents that read another are pointed at it.\n\n"+
		"Branchwise updates this pull request when the answer changes, and keeps any commits that you add. "+
		"If you close it, Branchwise opens no other unless you ask in its issue.\n",
		why, vcsconfig.Path, guidance.AgentsFile) + warnings
}
