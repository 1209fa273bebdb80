package audit

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/snapshot"
)

// Source is one way to read the labelled repositories.
type Source struct {
	Name string
	Read func(ctx context.Context, repo string) (*snapshot.Snapshot, error)
}

// Case is one labelled repository as a pack saw it.
type Case struct {
	Label
	Result detect.Result
	// Tied means that only the pack's priority put the first candidate before the second.
	Tied bool

	measured detect.Measurements
}

// Run is what one pack made of the repositories that one source could read.
type Run struct {
	Pack, Source string
	Cases        []Case
}

// Unread is a repository that a source could not read.
type Unread struct {
	Repo   string `json:"repo"`
	Source string `json:"source"`
	Error  string `json:"error"`
}

// readEach reads each repository once, and keeps what study makes of those that could be read, in the labels' order.
// It calls progress after each repository.
func readEach[T any](
	ctx context.Context, s Source, labels []Label, progress func(), study func(Label, *snapshot.Snapshot) T,
) (studied []T, unread []Unread, err error) {
	all, failures := make([]T, len(labels)), make([]error, len(labels))
	var group errgroup.Group
	group.SetLimit(min(4, runtime.GOMAXPROCS(0))) // GitHub asks for few requests at a time
	for i, label := range labels {
		group.Go(func() error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			defer progress()
			var read *snapshot.Snapshot
			if read, failures[i] = s.Read(ctx, label.Repo); failures[i] == nil {
				all[i] = study(label, read)
			}
			return ctx.Err()
		})
	}
	err = group.Wait()
	for i, label := range labels {
		if failures[i] != nil {
			unread = append(unread, Unread{label.Repo, s.Name, failures[i].Error()})
		} else {
			studied = append(studied, all[i])
		}
	}
	return studied, unread, err
}

// runOf is what a pack makes of cases that have been measured.
func runOf(pack *detect.Pack, source string, cases []Case) Run {
	run := Run{Pack: pack.Name, Source: source}
	for _, c := range cases {
		run.Cases = append(run.Cases, caseOf(c.Label, pack, c.measured))
	}
	return run
}

func caseOf(label Label, pack *detect.Pack, measured detect.Measurements) Case {
	result := pack.Weigh(measured)
	ranked := pack.Rank(result.Signals)
	return Case{Label: label, Result: result, Tied: !result.Fresh &&
		ranked[0].Confidence == ranked[1].Confidence, measured: measured}
}
