// Package ghhistory fills a snapshot through GitHub's GraphQL API, with no clone.
//
// A read goes in rounds, and the requests of a round run at once. The first round finds
// the branches, the pull requests and the default branch's history. The next ones spend
// what is left of the budget on the branches that turned out to matter, while the files are read beside them.
package ghhistory

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/branchwise/branchwise/internal/github/graphql"
	"github.com/branchwise/branchwise/internal/snapshot"
)

// Retries after a timeout come on top of these. So do the two requests for files.
const (
	historyRequests = 6
	// extraPullPages may be spent on getting past old pull requests that were updated lately.
	extraPullPages = 6
	laterRounds    = 2
)

// reachesFarEnough says when a run of recent changes needs no further page: it shows people
// throughout the window, or reaches so far back that more would be about other times.
func reachesFarEnough(span time.Duration, byPeople int) bool {
	return span >= snapshot.Window && byPeople >= 40 || span >= 4*snapshot.Window
}

// reader holds a read in progress. The steps of one round write to different fields.
type reader struct {
	api graphql.Repository
	snapshot.Snapshot
	spent    int
	branches branchList
	pulls    pullList
	main     history
	work     *history // main, if work lands on the default branch
	workName string
	others   otherBranches
	listing  listing
	top      []snapshot.Entry // the entries near the root
}

type step func(context.Context) error

// Read reads a repository. The client carries the authorisation, and the errors of its transport stay reachable.
// What GitHub would not give is left unknown, and named in the snapshot's Gaps where it matters.
// Any other failure is an error, which failure.KindOf can classify.
func Read(ctx context.Context, authorised *http.Client, graphQLURL, owner, name string) (*snapshot.Snapshot, error) {
	r := &reader{api: graphql.Repository{Client: graphql.Client{HTTP: authorised, URL: graphQLURL}}}
	r.api.Owner, r.api.Name = owner, name
	r.branches.found, r.pulls.found, r.work = map[string]snapshot.Branch{}, map[int]snapshot.Pull{}, &r.main
	if err := r.read(ctx); err != nil {
		return nil, fmt.Errorf("read %s/%s: %w", owner, name, err)
	}
	return new(r.Snapshot), nil
}

func (r *reader) read(ctx context.Context) error {
	if err := r.round(ctx, r.readOverview, r.readPulls, r.historyStep(&r.main)); err != nil {
		return err
	}
	if r.DefaultBranch == "" {
		if r.branches.total > 0 {
			return errors.New("its default branch does not exist; choose another in its settings")
		}
		return nil
	}
	if r.main.tip == "" && !r.main.cutShort || r.Branch(r.DefaultBranch) == nil {
		return graphql.ErrIncomplete
	}
	if !r.branches.complete() {
		if err := r.round(ctx, unlessTimeout(r.searchBranches, &r.branches.cutShort)); err != nil {
			return err
		}
	}

	steps := r.focus()
	files := r.newFileReader()
	var both errgroup.Group
	both.Go(func() error { return files.read(ctx) })
	both.Go(func() error { return r.readLaterRounds(ctx, steps) })
	if err := both.Wait(); err != nil {
		return err
	}
	r.noteGaps()
	files.addTo(&r.Snapshot)
	return nil
}

func (r *reader) readLaterRounds(ctx context.Context, steps []step) error {
	for range laterRounds {
		if r.work.needsMore() {
			steps = append(steps, r.historyStep(r.work))
		}
		if r.pulls.needsMore() {
			steps = append(steps, r.readPulls)
		}
		if err := r.round(ctx, steps[:min(len(steps), historyRequests-r.spent)]...); err != nil {
			return err
		}
		steps = nil
	}
	return nil
}

// round runs steps at once, and brings the snapshot up to date with what they found.
func (r *reader) round(ctx context.Context, steps ...step) error {
	r.spent += len(steps)
	var group errgroup.Group // one failing cancels no other, whose reply may announce a rate limit
	for _, s := range steps {
		group.Go(func() error { return s(ctx) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	r.assemble()
	return nil
}

// focus chooses the work branch, and gives the step that reads the others, if there are any.
func (r *reader) focus() []step {
	if r.workName = r.LikelyWorkBranch(); r.workName != r.DefaultBranch {
		r.work = &history{tip: r.Branch(r.workName).Tip}
	}
	var others []snapshot.Branch
	for _, name := range r.Focus()[1:] {
		others = append(others, *r.Branch(name))
	}
	if len(others) == 0 {
		return nil
	}
	readOthers := func(ctx context.Context) error { return r.readOthers(ctx, others, r.workName) }
	return []step{unlessTimeout(readOthers, &r.others.failed)}
}

func (r *reader) historyStep(h *history) step {
	return func(ctx context.Context) error { return r.moreHistory(ctx, h) }
}

// readPulls reads a page, and further ones while most of what came was merged long ago.
func (r *reader) readPulls(ctx context.Context) error {
	l := &r.pulls
	wanted := l.recentCount() + fullPage/2
	for {
		if err := r.morePulls(ctx); err != nil || !l.open() || l.recentCount() >= wanted {
			return err
		}
		if l.tooManyOld = l.extraPages == extraPullPages; l.tooManyOld {
			return nil
		}
		l.extraPages++
	}
}

// unlessTimeout lets the read go on without a step that keeps timing out.
func unlessTimeout(s step, timedOut *bool) step {
	return func(ctx context.Context) error {
		err := s(ctx)
		if *timedOut = errors.Is(err, graphql.ErrTimeout); *timedOut {
			return nil
		}
		return err
	}
}
