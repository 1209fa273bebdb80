// Package server puts the App together: routes in front, the queue and its workers behind.
package server

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/branchwise/branchwise/db"
	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/ghhistory"
	"github.com/branchwise/branchwise/internal/github/ghapp"
	"github.com/branchwise/branchwise/internal/github/ghhost"
	"github.com/branchwise/branchwise/internal/github/pacing"
	"github.com/branchwise/branchwise/internal/server/access"
	"github.com/branchwise/branchwise/internal/server/configapi"
	"github.com/branchwise/branchwise/internal/server/guard"
	"github.com/branchwise/branchwise/internal/server/metrics"
	"github.com/branchwise/branchwise/internal/server/queue"
	"github.com/branchwise/branchwise/internal/server/rollout"
	"github.com/branchwise/branchwise/internal/server/worker"
	"github.com/branchwise/branchwise/internal/webhook"
)

// Options configure a server. Those after DatabaseURL have defaults.
type Options struct {
	Credentials ghapp.Credentials
	Host        ghhost.Host
	DatabaseURL string

	PublicURL string
	Log       *slog.Logger
	Pack      *detect.Pack
	Rollout   *rollout.Policy
	WriteGap  time.Duration // between an installation's writes; GraphQL time is scaled with it
	Timing    worker.Timing

	ReadHistory worker.HistoryReader
}

// Server is the running App.
type Server struct {
	http.Handler
	// Metrics is kept off the public routes, for a listener of its own.
	Metrics http.Handler

	store   *db.Store
	closers []func() error
}

// Start opens the database and begins working. It needs no answer from GitHub.
func Start(ctx context.Context, options Options) (*Server, error) {
	s := &Server{}
	if err := s.start(ctx, options); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Server) start(ctx context.Context, options Options) (err error) {
	w := &worker.Worker{
		Log:       cmp.Or(options.Log, slog.Default()),
		Pack:      cmp.Or(options.Pack, detect.Default()),
		Rollout:   *cmp.Or(options.Rollout, &rollout.Policy{IssuesPerDay: rollout.DefaultIssuesPerDay}),
		Timing:    cmp.Or(options.Timing, worker.DefaultTiming),
		PublicURL: strings.TrimRight(options.PublicURL, "/"),
	}
	if w.ReadHistory = options.ReadHistory; w.ReadHistory == nil {
		w.ReadHistory = ghhistory.Read
	}
	var counts *metrics.Metrics
	count := func(outcome webhook.Outcome) { counts.CountDelivery(outcome) }
	deliveries, err := webhook.NewHandler(options.Credentials.WebhookSecret, w.Accept, count, w.Log)
	if err := errors.Join(err, w.Rollout.Validate()); err != nil {
		return err
	}

	if s.store, err = db.Open(ctx, options.DatabaseURL); err != nil {
		return err
	}
	w.Store, s.closers = s.store, append(s.closers, s.store.Close)
	if w.Locks, err = s.store.Locks(); err != nil {
		return err
	}
	s.closers = append(s.closers, w.Locks.Close)

	w.Pacer = pacing.New(s.store, cmp.Or(options.WriteGap, pacing.WriteGap))
	if w.App, err = ghapp.New(options.Credentials, options.Host, w.Pacer.Guard); err != nil {
		return err
	}
	w.Access = access.Gate{Store: s.store, Locks: w.Locks, Log: w.Log}
	w.Guard = &guard.Guard{
		Store: s.store, Access: w.Access, App: w.App, Log: w.Log,
		HeadLag: w.Timing.HeadLag, FirstRetry: w.Timing.FirstRetry,
	}
	workers, periodic := w.Jobs()
	if w.Queue, err = queue.New(s.store, w.Locks, workers, periodic, w.Timing.FirstRetry, w.Log); err != nil {
		return err
	}
	w.Guard.Queue = w.Queue
	counts = metrics.New(s.store, w.Queue, w.Pacer)
	w.OnDetection, s.Metrics = counts.CountProposal, counts.Handler()
	s.closers = append(s.closers, w.Queue.Stop)
	if err := w.Queue.Start(ctx); err != nil {
		return err
	}

	routes := http.NewServeMux()
	routes.Handle("POST "+webhook.Path, deliveries)
	routes.Handle("/api/v1/", configapi.Handler(options.Host, s.store.Config))
	routes.HandleFunc("GET /healthz", alive)
	routes.HandleFunc("GET /readyz", s.ready)
	s.Handler = routes
	return w.CatchUp(ctx)
}

// Close stops the workers and closes the database. Unfinished jobs stay queued.
func (s *Server) Close() (err error) {
	for len(s.closers) > 0 {
		last := len(s.closers) - 1
		err, s.closers = errors.Join(err, s.closers[last]()), s.closers[:last]
	}
	return err
}

// alive answers a health check: the process is up, whatever GitHub and the database are doing.
func alive(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("ok\n")) }

// ready says whether a delivery could be stored. GitHub being down doesn't change that.
func (s *Server) ready(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), 3*time.Second)
	defer cancel()
	if _, err := db.Optional(s.store.Pause(ctx, 0)); err != nil {
		http.Error(w, "the database does not answer", http.StatusServiceUnavailable)
		return
	}
	alive(w, r)
}
