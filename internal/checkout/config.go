package checkout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/branchwise/branchwise/internal/configapi"
	"github.com/branchwise/branchwise/internal/snapshot"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// ErrNoConfig means that nobody has confirmed a workflow.
var ErrNoConfig = errors.New("no workflow has been confirmed here: run `bot init`, or name your Branchwise server with --server")

// Server is a Branchwise server to ask. The zero value is none.
type Server struct {
	URL, Token string
	Repository string // owner/name, for a folder with no remote to tell it
}

// Config finds the confirmed config. A server is asked first, because it has the newer of its record and the file.
func (c *Checkout) Config(ctx context.Context, server Server) (vcsconfig.Config, error) {
	missing := ErrNoConfig
	if server.URL != "" {
		config, err := c.served(ctx, server)
		if !errors.Is(err, configapi.ErrNotFound) {
			return config, err
		}
		missing = noConfig{err}
	}
	config, err := vcsconfig.Load(c.path)
	if errors.Is(err, fs.ErrNotExist) {
		config, err = c.committed()
	}
	if errors.Is(err, fs.ErrNotExist) {
		return config, missing
	}
	return config.WithDefaultBranch(c.defaultBranch()), err
}

type noConfig struct{ error }

func (noConfig) Is(target error) bool { return target == ErrNoConfig }

func (c *Checkout) defaultBranch() string {
	if c.refs.DefaultGuessed && (c.refs.Branches["main"] == "") == (c.refs.Branches["master"] == "") {
		return ""
	}
	if !snapshot.KindOf(c.refs.Default).LongLived() && len(c.refs.Branches) == 1 { // A shallow clone of a topic branch.
		return ""
	}
	return c.refs.Default
}

func (c *Checkout) served(ctx context.Context, server Server) (vcsconfig.Config, error) {
	repository := cmp.Or(c.hostedName(), server.Repository)
	if repository == "" {
		return vcsconfig.Config{}, errors.New("this folder has no GitHub remote, so the server cannot be asked: set GITHUB_REPOSITORY to owner/name")
	}
	return configapi.Fetch(ctx, server.URL, server.Token, repository)
}

// committed reads the file from a shared branch. A branch that was cut before the file was
// added lacks it, as does production until the next release: just where a wrong base happens.
func (c *Checkout) committed() (vcsconfig.Config, error) {
	for _, branch := range slices.Concat([]string{c.refs.Default}, snapshot.WellKnownBranches()) {
		tip := c.refs.Branches[branch]
		if tip == "" {
			continue
		}
		commit, err := c.repository.CommitObject(plumbing.NewHash(tip))
		if err != nil {
			continue
		}
		file, err := commit.File(vcsconfig.Path)
		if err != nil { // It is absent, or a partial clone has not fetched it.
			continue
		}
		content, err := file.Contents()
		if err != nil {
			return vcsconfig.Config{}, err
		}
		config, err := vcsconfig.Parse([]byte(content))
		if err != nil {
			return config, fmt.Errorf("%s on %s: %w", vcsconfig.Path, vcsconfig.OneLine(branch, 100), err)
		}
		return config, nil
	}
	return vcsconfig.Config{}, fs.ErrNotExist
}
