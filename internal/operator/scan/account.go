package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/branchwise/branchwise/internal/attention"
	"github.com/branchwise/branchwise/internal/ghhistory"
	"github.com/branchwise/branchwise/internal/github/failure"
	"github.com/branchwise/branchwise/internal/github/ghhost"
	"github.com/branchwise/branchwise/internal/github/pacing"
	"github.com/branchwise/branchwise/internal/operator/report"
	"github.com/branchwise/branchwise/internal/server/rollout"
	"github.com/branchwise/branchwise/internal/snapshot"
)

const (
	// readsAtOnce bounds memory too: only these repositories' histories are held.
	readsAtOnce = 12
	// fewestReads is filled up with repositories in which a glance showed only one long-lived branch.
	fewestReads = 100
)

// Why a repository was only glanced at.
const (
	plainNote  = "no sign of a second long-lived branch"
	budgetNote = "the token's budget for this hour ran low; scan again later"
)

// Account says where an account is, and as whom to read it.
type Account struct {
	Host         ghhost.Host
	Token, Owner string
	Cache        Cache
	// Network carries the requests. Nil is the usual one.
	Network http.RoundTripper
}

// repository is one of an account's, and what has been learnt of it.
type repository struct {
	snapshot.Listed
	learnt
}

// accountScan is a scan of an account in progress.
type accountScan struct {
	*Scan
	Account
	paced  *pacedClient
	client *http.Client
}

// OfAccount lists an account, glances at its active repositories, and reads the most promising ones in full.
// It fails only where no repository could be read any more. What it had learnt by then is in the cache.
func (s *Scan) OfAccount(ctx context.Context, account Account) ([]report.Entry, error) {
	a := &accountScan{Scan: s, Account: account}
	a.paced = newPacedClient(account, func(why string) { s.tell(func(p *Progress) { p.Waiting = why }) })
	a.client = a.paced.client()
	defer a.paced.network.CloseIdleConnections()

	s.begin("Listing", 0)
	a.paced.measureNetwork(ctx, account.Host.API)
	all, active, err := a.list(ctx)
	if err == nil {
		err = a.glanceAt(ctx, active)
	}
	if err == nil {
		err = a.readInFull(ctx, a.worthReading(active))
	}
	if failure.Status(err) == http.StatusUnauthorized {
		return nil, fmt.Errorf("GitHub does not accept the token: %w", err)
	} else if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	entries := make([]report.Entry, len(all))
	for i, r := range all {
		entries[i] = r.Entry
	}
	slices.SortFunc(entries, report.ByAttention)
	return entries, nil
}

// list gives the repositories that the patterns leave, and those of them that are not skipped.
func (a *accountScan) list(ctx context.Context) (all, active []*repository, err error) {
	listed, err := ghhistory.List(ctx, a.client, a.Host.GraphQL, a.Owner)
	if err != nil {
		return nil, nil, err
	}
	now := time.Now()
	for _, l := range listed {
		skipReason, _ := a.Policy.Judge(rollout.Repository{
			FullName: l.FullName, Archived: l.Archived, Fork: l.Fork, PushedAt: l.PushedAt, HasIssues: true,
		}, now)
		if skipReason == rollout.Excluded {
			continue
		}
		r := &repository{Listed: l}
		switch all = append(all, r); {
		case l.Empty:
			r.Entry.Status, r.Entry.Note = Skipped, rollout.Empty
		case skipReason != "" && !a.All:
			r.Entry.Status, r.Entry.Note = Skipped, skipReason
		default:
			r.learnt, active = a.Cache.load(l), append(active, r)
		}
		r.Entry.Repository, r.Entry.URL = l.FullName, a.Host.Web+"/"+l.FullName
	}
	if len(all) == 0 {
		return nil, nil, a.nothingIn("of "+a.Owner+" that the token can see", len(listed))
	}
	a.Cache.prune()
	return all, active, nil
}

func (a *accountScan) glanceAt(ctx context.Context, active []*repository) error {
	unseen := slices.DeleteFunc(slices.Clone(active), func(r *repository) bool { return r.Entry.Status != "" })
	a.begin("Glancing", len(unseen))
	return inParallel(ctx, a.paced, slices.Collect(slices.Chunk(unseen, ghhistory.GlancesPerQuery)),
		func(ctx context.Context, group []*repository) error {
			var names []string
			for _, r := range group {
				names = append(names, r.FullName)
			}
			glances, err := ghhistory.Glance(ctx, a.client, a.Host.GraphQL, names)
			if endsScan(ctx, err) {
				return err
			}
			for i, r := range group {
				if err != nil || glances[i].Err != nil {
					r.Estimate = 1 // a full read may work, and otherwise it gives the reason
					continue
				}
				r.Estimate, r.ConfigFile = attention.Estimate(&glances[i]), glances[i].ConfigFile
				r.Entry.Status, r.Entry.Note = Glanced, plainNote
				a.Cache.save(r.Listed, r.learnt)
			}
			a.advance(len(group))
			return nil
		})
}

// worthReading ranks the repositories that are still to be read. What the cache holds has
// no say in the choice, so a scan that was interrupted ends as it would have.
func (a *accountScan) worthReading(active []*repository) []*repository {
	slices.SortStableFunc(active, func(a, b *repository) int {
		return cmp.Or(b.Estimate-a.Estimate, b.PushedAt.Compare(a.PushedAt))
	})
	firstPlain := slices.IndexFunc(active, func(r *repository) bool { return r.Estimate == 0 })
	if firstPlain >= 0 && !a.All {
		active = active[:min(len(active), max(firstPlain, fewestReads))]
	}
	return slices.DeleteFunc(active, func(r *repository) bool { return r.Entry.Status == Read })
}

func (a *accountScan) readInFull(ctx context.Context, ranked []*repository) error {
	a.begin("Reading", len(ranked))
	return inParallel(ctx, a.paced, ranked, func(ctx context.Context, r *repository) error {
		if !a.All && a.paced.budgetIsLow() {
			r.Entry.Status, r.Entry.Note = cmp.Or(r.Entry.Status, Failed), budgetNote
			a.advance(1)
			return nil
		}
		owner, name, _ := strings.Cut(r.FullName, "/")
		read, err := ghhistory.Read(ctx, a.client, a.Host.GraphQL, owner, name)
		switch {
		case endsScan(ctx, err):
			return err
		case err != nil:
			r.Entry.Status, r.Entry.Note = Failed, cmp.Or(errors.Unwrap(err), err).Error()
		default:
			wasGlanced := r.Entry.Status == Glanced
			a.describe(&r.Entry, read, r.ConfigFile)
			// What GitHub failed to give this time is asked for again by the next scan.
			blinded := slices.ContainsFunc(read.Gaps, func(gap snapshot.Gap) bool { return gap.Blinding })
			if wasGlanced && read.PullsRead && !read.FilesMissed && !blinded {
				a.Cache.save(r.Listed, r.learnt)
			}
		}
		a.advance(1)
		return nil
	})
}

// endsScan tells the failures that every other repository would meet too.
func endsScan(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || failure.NeverSent(err) ||
		failure.Status(err) == http.StatusUnauthorized || pacing.IsWait(err))
}

// inParallel starts the work in order, and stops at the first error.
func inParallel[T any](ctx context.Context, p *pacedClient, items []T, work func(context.Context, T) error) error {
	p.minute.ExpectOtherQueries()
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(readsAtOnce)
	for _, item := range items {
		if groupCtx.Err() == nil {
			group.Go(func() error { return work(groupCtx, item) })
		}
	}
	return cmp.Or(group.Wait(), ctx.Err())
}
