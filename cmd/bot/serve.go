package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/branchwise/branchwise/internal/github/ghapp"
	"github.com/branchwise/branchwise/internal/operator/setup"
	"github.com/branchwise/branchwise/internal/server"
	"github.com/branchwise/branchwise/internal/server/rollout"
)

type serveCommand struct {
	credentialFlags
	databaseFlags
	hostFlags

	Host      string `env:"HOST" default:"localhost" help:"The address to listen on; 0.0.0.0 for all."`
	Port      int    `env:"PORT" default:"3000" help:"The port to listen on."`
	PublicURL string `env:"PUBLIC_URL" placeholder:"URL" help:"Where GitHub and people reach this server."`

	MetricsAddr string `env:"METRICS_ADDR" placeholder:"HOST:PORT" help:"A separate address for Prometheus /metrics."`

	IssuesPerDay int `env:"ISSUES_PER_DAY" default:"25" help:"Unprompted issues a day for an account; 0 for none."`

	Include []string `env:"INCLUDE_REPOSITORIES" placeholder:"acme/web-*" help:"Ask unprompted only in these."`
	Exclude []string `env:"EXCLUDE_REPOSITORIES" placeholder:"acme/old-*" help:"Never ask unprompted in these."`
	Pack    string   `env:"RULE_PACK" default:"default" help:"The rule pack: default, classic, or a file."`

	LogLevel slog.Level `env:"LOG_LEVEL" default:"info" help:"debug, info, warn or error."`
}

func (c *serveCommand) Run(ctx context.Context) error {
	options, err := c.options()
	if err != nil {
		return err
	}
	slog.SetDefault(options.Log)
	// Listening comes first, so that redeliveries asked for at start-up find the port open.
	listener, err := net.Listen("tcp", net.JoinHostPort(c.Host, strconv.Itoa(c.Port)))
	if err != nil {
		return fmt.Errorf("%w: choose another HOST or PORT", err)
	}
	defer listener.Close()

	front, err := c.start(ctx, options, listener.Addr().(*net.TCPAddr).Port)
	if err != nil {
		return err
	}
	options.Log.Info("listening", "address", listener.Addr().String())
	err = c.serve(ctx, listener, front)
	if registration, offered := front.Setup.(*setup.Setup); offered {
		registration.Finish()
	}
	err = errors.Join(err, front.Close())
	options.Log.Info("stopped")
	return err
}

func (c *serveCommand) options() (options server.Options, err error) {
	options = server.Options{
		DatabaseURL: c.DatabaseURL,
		Log:         slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: c.LogLevel})),
		Rollout:     &rollout.Policy{IssuesPerDay: c.IssuesPerDay, Include: c.Include, Exclude: c.Exclude},
	}
	var hostErr, packErr, addressErr error
	options.Host, hostErr = c.host()
	options.Pack, packErr = loadPack(c.Pack)
	if strings.TrimSpace(c.PublicURL) != "" {
		options.PublicURL, addressErr = setup.ParsePublicURL(options.Host, c.PublicURL)
	}
	if errors.Is(addressErr, setup.ErrNotPublic) { // A relay may bring the deliveries.
		options.Log.Warn("PUBLIC_URL: " + addressErr.Error())
		addressErr = nil
	} else if addressErr != nil {
		addressErr = fmt.Errorf("PUBLIC_URL: %w", addressErr)
	}
	return options, errors.Join(hostErr, packErr, addressErr, options.Rollout.Validate())
}

// start takes the App live with the credentials in the settings, or leaves that to the set-up.
func (c *serveCommand) start(ctx context.Context, options server.Options, port int) (_ *server.Front, err error) {
	front := &server.Front{Setup: setup.Running()}
	activate := func(credentials ghapp.Credentials, publicURL string) error {
		options.Credentials, options.PublicURL = credentials, publicURL
		return front.Start(ctx, options)
	}
	if c.areGiven() {
		credentials, err := c.credentials()
		if err != nil {
			return nil, err
		}
		return front, activate(credentials, options.PublicURL)
	}
	front.Setup, err = setup.Start(ctx, setup.Options{
		Host: options.Host, PublicURL: options.PublicURL, Port: port,
		CredentialsPath: c.CredentialsPath, Terminal: os.Stdout, Activate: activate,
	})
	return front, err
}

func (c *serveCommand) serve(ctx context.Context, listener net.Listener, front *server.Front) error {
	servers, ctx := errgroup.WithContext(ctx)
	if c.MetricsAddr != "" {
		private, err := net.Listen("tcp", c.MetricsAddr)
		if err != nil {
			return fmt.Errorf("METRICS_ADDR: %w", err)
		}
		servers.Go(func() error { return server.Serve(ctx, private, http.HandlerFunc(front.ServeMetrics)) })
	}
	servers.Go(func() error { return server.Serve(ctx, listener, front) })
	return servers.Wait()
}
