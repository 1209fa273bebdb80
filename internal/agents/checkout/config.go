package checkout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/branchwise/branchwise/internal/agents/configclient"
	"github.com/branchwise/branchwise/internal/githistory/gitdir"
	"github.com/branchwise/branchwise/internal/gitnames"
	"github.com/branchwise/branchwise/internal/phrase"
	"github.com/branchwise/branchwise/internal/projectfile"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// ErrNoConfig means that nobody has confirmed a workflow.
var ErrNoConfig = errors.New("no workflow has been confirmed here: " +
	"run `bot init`, or name your Branchwise server with --server")

// Server is a Branchwise server to ask. The zero value is none.
type Server struct {
	URL, Token string
	Repository string // owner/name, for a folder with no remote to tell it
}

// Config finds the confirmed config, as it holds for today's branches.
func (c *Checkout) Config(ctx context.Context, server Server) (vcsconfig.Config, error) {
	return c.configWith(ctx, server, c.fileConfig)
}

// ConfigOfBase is Config for a pull request, whose own files must not change the rules that it is held to.
// They serve only where no long-lived branch has a config that can be read, and fromHead says so.
func (c *Checkout) ConfigOfBase(
	ctx context.Context, server Server, base string,
) (config vcsconfig.Config, fromHead bool, err error) {
	if c.dir != nil {
		if committed, _, err := c.CommittedConfig(base); err == nil {
			config, err = c.configWith(ctx, server, func() (vcsconfig.Config, error) { return committed, nil })
			return config, false, err
		}
	}
	config, err = c.configWith(ctx, server, func() (vcsconfig.Config, error) {
		fromHead = true
		return c.fileConfig()
	})
	return config, fromHead, err
}

// configWith asks a server first, because it has the newer of its record and the file.
func (c *Checkout) configWith(
	ctx context.Context, server Server, file func() (vcsconfig.Config, error),
) (vcsconfig.Config, error) {
	var missing error
	if server.URL != "" {
		config, err := c.served(ctx, server)
		if config.InheritedFrom != "" {
			// A file that the server has not seen yet wins, unless it was written for another repository's branches.
			if own, err := c.configWith(ctx, Server{}, file); !errors.Is(err, ErrNoConfig) && own.GoneNotice() == "" {
				return own, err
			}
		}
		if !errors.Is(err, configclient.ErrNotFound) {
			return config, err
		}
		missing = noConfig{err}
	}
	config, err := file()
	if errors.Is(err, fs.ErrNotExist) {
		return config, cmp.Or(missing, c.misplaced())
	}
	return c.current(config), err
}

func (c *Checkout) fileConfig() (vcsconfig.Config, error) {
	config, err := vcsconfig.Load(c.path)
	if errors.Is(err, fs.ErrNotExist) && c.dir != nil {
		config, _, err = c.CommittedConfig()
	} else if errors.Is(err, fs.ErrNotExist) {
		config, err = c.configInParents()
	}
	return config, err
}

type noConfig struct{ error }

func (noConfig) Is(target error) bool { return target == ErrNoConfig }

func (c *Checkout) served(ctx context.Context, server Server) (vcsconfig.Config, error) {
	repository := cmp.Or(c.hostedName(), server.Repository)
	if repository == "" {
		return vcsconfig.Config{}, errors.New("this folder has no GitHub remote, so the server cannot be asked: " +
			"set GITHUB_REPOSITORY to owner/name")
	}
	return configclient.Fetch(ctx, server.URL, server.Token, repository)
}

// CommittedConfig reads the file from a shared branch. A branch that was cut before the file was added lacks it,
// as does production until the next release: just where a wrong base happens. So does a sparse checkout.
// The branches given are tried first. If there is none, the error is fs.ErrNotExist.
func (c *Checkout) CommittedConfig(first ...string) (config vcsconfig.Config, content []byte, err error) {
	missing, branches := fs.ErrNotExist, slices.Concat(first, []string{c.refs.Default}, gitnames.WellKnownBranches())
	if c.isSparse() && len(first) == 0 {
		branches = slices.Insert(branches, 0, "HEAD")
	}
	for _, branch := range branches {
		tip := c.refs.Branches[branch]
		if branch == "HEAD" {
			tip = c.dir.Head.Commit
		}
		if tip == "" {
			continue
		}
		switch content, err := c.dir.File(tip, vcsconfig.Path, projectfile.MaxSize); {
		case errors.Is(err, gitdir.ErrNotFetched):
			missing = fmt.Errorf("this partial clone has not fetched the config: run `git show %.10s:%s`, which does",
				tip, vcsconfig.Path)
		case !errors.Is(err, fs.ErrNotExist):
			if err == nil {
				config, err = vcsconfig.Parse(content)
			}
			if err != nil {
				err = fmt.Errorf("%s on %s: %w", vcsconfig.Path, phrase.OneLine(branch, 100), err)
			}
			return config, content, err
		}
	}
	return config, nil, missing
}

// misplaced points out a file that looks like the config, and that is not read.
func (c *Checkout) misplaced() error {
	if c.dir == nil || c.dir.Worktree == "" {
		return ErrNoConfig
	}
	for _, name := range []string{".github/vcs-config.yaml", "vcs-config.yml", "vcs-config.yaml"} {
		if _, exists, _ := projectfile.Read(c.dir.Worktree, name); exists {
			return noConfig{fmt.Errorf("%s is not read: move it to %s", name, vcsconfig.Path)}
		}
	}
	return ErrNoConfig
}

// configInParents looks in the parent folders, for a project with nothing to mark its top.
func (c *Checkout) configInParents() (vcsconfig.Config, error) {
	dir, system, err := vcsconfig.Root(c.path)
	if err != nil {
		return vcsconfig.Config{}, err
	}
	for system == vcsconfig.NoSystem && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
		if config, err := vcsconfig.Load(dir); !errors.Is(err, fs.ErrNotExist) {
			return config, err
		}
	}
	return vcsconfig.Config{}, fs.ErrNotExist
}
