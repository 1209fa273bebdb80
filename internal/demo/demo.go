// Package demo runs the real server against the sandbox, behind a page that plays GitHub's part.
package demo

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/branchwise/branchwise/internal/githistory"
	"github.com/branchwise/branchwise/internal/github/ghapp"
	"github.com/branchwise/branchwise/internal/sandbox"
	"github.com/branchwise/branchwise/internal/sandbox/gitdata"
	"github.com/branchwise/branchwise/internal/sandbox/sample"
	"github.com/branchwise/branchwise/internal/server"
	"github.com/branchwise/branchwise/internal/server/worker"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/webhook"
	"github.com/branchwise/branchwise/internal/workflow"
)

const owner = "octocat"

// Options say what to show.
type Options struct {
	Path        string        // a local clone, which is only read
	Sample      workflow.Name // the built-in history to use when there is no Path
	WriteAccess bool          // let the App open pull requests
	Port        int           // 0: any free one
	Log         *slog.Logger
}

// Demo is running until Close.
type Demo struct {
	URL string

	cleanUps []func()
}

// Start installs the App on one repository. Everything listens on loopback only.
func Start(ctx context.Context, options Options) (*Demo, error) {
	d := &Demo{}
	if err := d.start(ctx, options); err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

// Close stops the demo and erases what it stored.
func (d *Demo) Close() {
	for _, cleanUp := range slices.Backward(d.cleanUps) {
		cleanUp()
	}
	d.cleanUps = nil
}

func (d *Demo) atClose(cleanUp func()) { d.cleanUps = append(d.cleanUps, cleanUp) }

func (d *Demo) start(ctx context.Context, options Options) error {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(options.Port)))
	if err != nil {
		return fmt.Errorf("%w; choose another port with --port", err)
	}
	d.atClose(func() { listener.Close() })
	scratch, err := os.MkdirTemp("", "branchwise-demo-")
	if err != nil {
		return err
	}
	d.atClose(func() { os.RemoveAll(scratch) })
	shown, err := openHistory(options)
	if err != nil {
		return err
	}

	settings := sandbox.Options{Limits: sandbox.NoLimits}
	settings.Permissions = sandbox.Permissions{"pull_requests": "write"} // for the check's button
	if options.WriteAccess {
		settings.Permissions = sandbox.PublishPermissions
	}
	github := sandbox.Start(settings)
	d.atClose(github.Close)
	appURL, err := d.startApp(ctx, github, server.Options{
		DatabaseURL: filepath.Join(scratch, "demo.db"), Log: options.Log, ReadHistory: shown.read,
	})
	if err != nil {
		return err
	}
	github.DeliverTo(appURL + webhook.Path)
	// Private, because the stand-in shows a public repository's files to anyone who finds its port.
	repo := github.AddRepo(owner+"/"+shown.name, shown.git, sandbox.Private)
	repo.Grant(maintainer, sandbox.Write)
	repo.Grant(visitor, sandbox.Read)
	github.Install(owner, repo)

	p := &page{
		github: github, repo: repo, source: shown.source,
		configURL: appURL + "/api/v1/repos/" + repo.FullName() + "/config", token: repo.ActionsToken(),
	}
	pages := &httptest.Server{
		Listener: listener,
		Config:   &http.Server{Handler: p.handler(), ReadHeaderTimeout: 10 * time.Second},
	}
	pages.Start()
	d.atClose(pages.Close)
	d.URL = pages.URL
	return nil
}

func (d *Demo) startApp(ctx context.Context, github *sandbox.GitHub, options server.Options) (url string, err error) {
	app := github.App()
	options.Credentials = ghapp.Credentials{AppID: app.ID, PrivateKey: app.PrivateKey, WebhookSecret: app.WebhookSecret}
	options.Host = github.Host()
	options.WriteGap = time.Millisecond // the stand-in need not be spared
	running, err := server.Start(ctx, options)
	if err != nil {
		return "", err
	}
	d.atClose(func() { running.Close() })
	front := httptest.NewServer(running)
	d.atClose(front.Close)
	return front.URL, nil
}

type history struct {
	git    *gitdata.Repo
	name   string
	source string
	read   worker.HistoryReader // nil: through the API
}

var notInRepositoryNames = regexp.MustCompile(`[^\w-]+`)

func openHistory(options Options) (history, error) {
	if options.Path == "" {
		built, err := sample.Of(options.Sample, time.Now())
		if err != nil {
			return history{}, err
		}
		return history{git: built.Repo(), name: "shop", source: "a sample history"}, nil
	}
	git, openErr := gitdata.Open(options.Path)
	absolute, err := filepath.Abs(options.Path)
	if err := errors.Join(openErr, err); err != nil {
		return history{}, err
	}
	folder := filepath.Base(strings.TrimSuffix(absolute, ".git"))
	clone := history{git: git, name: notInRepositoryNames.ReplaceAllString(folder, "-"), source: "your clone"}
	if len(git.Pulls()) == 0 {
		// Through the API, whatever a clone lacks (pull requests, old commits, other branches) would pass for absent.
		clone.read = func(ctx context.Context, _ *http.Client, _, _, _ string) (*snapshot.Snapshot, error) {
			return githistory.Read(ctx, options.Path)
		}
	}
	return clone, nil
}
