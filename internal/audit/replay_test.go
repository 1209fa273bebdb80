package audit_test

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/branchwise/branchwise/internal/audit"
	"github.com/branchwise/branchwise/internal/audit/source"
	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/detect/convention"
	"github.com/branchwise/branchwise/internal/detect/history"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/sandbox/gitdata"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// eachWeek lists a history as it stood each week of its last six months, except where nothing was pushed.
func eachWeek(git *gitdata.Repo) (states []*gitdata.Repo) {
	const weeks, week = 26, 7 * history.Day
	var tips map[string]string
	for ago := weeks; ago >= 0; ago-- {
		then := git.Until(git.PushedAt().Add(-time.Duration(ago) * week))
		if _, born := then.Branch(then.DefaultBranch()); born && !maps.Equal(tips, then.Branches()) {
			states, tips = append(states, then), then.Branches()
		}
	}
	return states
}

// driftsOnReplay confirms the first detection with enough history, and says whether any later week would raise drift.
// Reading is slow and detections change gradually, so it strides over the weeks while the verdict holds firm.
func driftsOnReplay(ctx context.Context, pack *detect.Pack, repo string, git *gitdata.Repo) (bool, error) {
	const stride = 6
	states, confirmed := eachWeek(git), detect.Result{Fresh: true}
	for week := 0; week < len(states); week++ {
		read, err := source.Serve(ctx, repo, states[week])
		if err != nil {
			return false, err
		}
		now := pack.Detect(read)
		if confirmed.Fresh {
			confirmed = now
		} else if detect.Drifted(confirmed, now) {
			return true, nil
		}
		sameBranch := now.Conventions.WorkBranch == confirmed.Conventions.WorkBranch
		if sameBranch && now.Workflow == confirmed.Best() {
			week = max(week, min(week+stride, len(states)-1)-1) // The last week is always read.
		}
	}
	return false, nil
}

// conventionsOnReplay derives a repository's conventions with its last 20 pull requests hidden, and counts how
// often people's pull requests among those, or the tags made since, followed each one that was stated.
func conventionsOnReplay(ctx context.Context, pack *detect.Pack, repo string,
	git *gitdata.Repo) (map[string]audit.Rate, error) {
	const hidden = 20
	pulls := slices.SortedFunc(slices.Values(git.Pulls()), func(a, b *gitdata.Pull) int {
		return b.MergedAt.Compare(a.MergedAt)
	})
	if len(pulls) <= hidden {
		return nil, nil
	}
	cut := pulls[hidden-1].MergedAt.Add(-time.Second)
	before, err := source.Serve(ctx, repo, git.Until(cut))
	if err != nil {
		return nil, err
	}
	after, err := source.Serve(ctx, repo, git)
	if err != nil {
		return nil, err
	}
	result := pack.Detect(before)
	if result.Fresh {
		return nil, nil
	}
	// A merge method is held to the recorded one, not to what the detector infers.
	methods := map[int64]string{}
	for _, pull := range pulls[:hidden] {
		methods[pull.MergedAt.Unix()] = pull.Method
	}
	return followed(result, history.Of(after).WorkingOn(result.Conventions.WorkBranch), cut, methods), nil
}

func followed(result detect.Result, h *history.History, since time.Time,
	methods map[int64]string) map[string]audit.Rate {
	c := result.Conventions
	var everyday, onWork []history.Landing
	for _, change := range h.Changes {
		method, hidden := methods[change.At.Unix()]
		if change.Method = method; !hidden || change.Route != history.PullRequest {
			continue
		}
		// Backports and pull requests stacked on a topic branch have other bases by design.
		if role := h.Role(change.Branch); change.Branch == c.WorkBranch ||
			role != history.Topic && role != history.Versioned {
			everyday = append(everyday, change)
		}
		if change.Branch == c.WorkBranch {
			onWork = append(onWork, change)
		}
	}
	rates := map[string]audit.Rate{
		"work_branch": convention.Rule(func(change history.Landing) (bool, bool) {
			return change.Branch == c.WorkBranch, true
		}).Count(everyday),
	}
	if len(c.BranchPrefixes) > 0 {
		rates["branch_prefixes"] = convention.Rule(func(change history.Landing) (bool, bool) {
			starts := func(prefix string) bool { return strings.HasPrefix(change.Head, prefix) }
			return slices.ContainsFunc(c.BranchPrefixes, starts), convention.NamedByTeam(change)
		}).Count(onWork)
	}
	if c.TicketPattern != "" {
		rates["ticket_pattern"] = ticketFits(c).Count(onWork)
	}
	if c.MergeMethod != "" {
		rates["merge_method"] = convention.MergedBy(c.MergeMethod).Count(onWork)
	}
	if c.CommitStyle != "" {
		rates["commit_style"] = convention.WrittenIn(c.CommitStyle).Count(onWork)
	}
	if c.SignOff {
		rates["sign_off"] = convention.SignedOff.Count(onWork)
	}
	count := func(key string, stated, kept bool) {
		if rate := rates[key]; stated {
			rate.Add(kept)
			rates[key] = rate
		}
	}
	for _, release := range h.Releases {
		count("tag_pattern", c.TagPattern != "" && release.Suffix == "" &&
			release.CommittedAt.After(since), convention.Shape(release) == c.TagPattern)
	}
	return rates
}

// ticketFits is the rule as it is told: if a change has a ticket, it matches the pattern and is where it is asked for.
func ticketFits(c vcsconfig.Conventions) convention.Rule {
	ticket := regexp.MustCompile(c.TicketPattern)
	return func(change history.Landing) (fits, hasTicket bool) {
		texts := map[string]string{vcsconfig.InBranch: change.Head, vcsconfig.InTitle: change.Title}
		for _, commit := range change.Commits {
			texts[vcsconfig.InCommit] += gitnames.Subject(commit.Message) + "\n"
		}
		for place, text := range texts {
			fits = fits || c.TicketGoesIn(place) && ticket.MatchString(text)
			for key := range gitnames.Tickets(text) {
				hasTicket = hasTicket || key == strings.ToUpper(key)
			}
		}
		return fits, fits || hasTicket
	}
}
