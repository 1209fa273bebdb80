package terminal

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"time"

	"github.com/moby/sys/atomicwriter"

	"github.com/branchwise/branchwise/internal/agents/checkout"
	"github.com/branchwise/branchwise/internal/detect"
	"github.com/branchwise/branchwise/internal/dialogue"
	"github.com/branchwise/branchwise/internal/githistory"
	"github.com/branchwise/branchwise/internal/githistory/gitdir"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// project is the folder that the dialogue is about.
type project struct {
	root      string
	system    vcsconfig.System // whose checkout it is
	person    string
	clone     *gitdir.Dir // nil if there is none, or it cannot be read
	cacheFile string      // empty for no cache
}

func openProject(options Options) (project, error) {
	root, system, err := vcsconfig.Root(options.Dir)
	if err != nil {
		return project{}, err
	}
	p := project{root: root, system: system}
	if account, err := user.Current(); err == nil {
		p.person = account.Username
	}
	if options.CacheDir != "" {
		p.cacheFile = filepath.Join(
			options.CacheDir,
			fmt.Sprintf("%x-v%d.json", sha256.Sum256([]byte(root)), cacheFormat),
		)
	}
	repository, err := gitdir.Open(root)
	if err != nil {
		return p, nil //nolint:nilerr // a repository that cannot be read is for detection to report
	}
	if system == vcsconfig.NoSystem {
		return p, errors.New(root + " is a bare repository, with no files to add to: run `bot init` in a clone of it")
	}
	p.person = cmp.Or(repository.Config.Get("user.name"), p.person)
	p.clone = repository
	return p, nil
}

func (p project) checkout() *checkout.Checkout { return checkout.Of(p.root, p.clone) }

// readConfig gives what the file says, or nil for none. Where this branch or a sparse checkout lacks the file, it
// reads the committed one, which a new file would otherwise replace, and gives its text too.
func (p project) readConfig() (committed []byte, _ *vcsconfig.Config, err error) {
	config, err := vcsconfig.Load(p.root)
	if errors.Is(err, fs.ErrNotExist) && p.clone != nil && !p.checkout().DeletedConfig() {
		if config, committed, err = p.checkout().CommittedConfig(); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, nil, err
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	} else if err != nil { // Whatever else the file says would be lost.
		return nil, nil, fmt.Errorf("%w\nFix the file or delete it, then run `bot init` again", err)
	}
	return committed, &config, nil
}

// existing gives the branches that the clone has, its own and its remote's.
func (p project) existing() map[string]bool {
	exists := map[string]bool{}
	if p.clone != nil {
		for name := range p.clone.Local {
			exists[name] = true
		}
		for name := range p.clone.Refs.Branches {
			exists[name] = true
		}
	}
	return exists
}

// missing picks the branches that are known not to exist, which only a clone with every branch can tell.
func (p project) missing(branches []string) []string {
	return slices.DeleteFunc(branches, func(name string) bool {
		return p.clone == nil || !p.clone.IsAbsent(name) || p.clone.Local[name] != ""
	})
}

// cacheFormat goes up when detections mean something new, so that older ones are not used.
const cacheFormat = 3

// detection is what the cache holds.
type detection struct {
	At     time.Time     `json:"detected_at"`
	Result detect.Result `json:"result"`
}

func (p project) cached(now time.Time) (found detection, ok bool) {
	content, err := os.ReadFile(p.cacheFile)
	if err != nil || json.Unmarshal(content, &found) != nil {
		return detection{}, false
	}
	age := now.Sub(found.At)
	return found, age >= 0 && age < dialogue.Validity && len(found.Result.Candidates) > 0
}

func (p project) detect(ctx context.Context, now time.Time) (detection, error) {
	facts, err := githistory.Read(ctx, p.root)
	if err != nil {
		return detection{}, err
	}
	found := detection{At: now, Result: detect.Default().Detect(facts)}
	// A new or shallow clone is about to grow, and should be read again when it has.
	if p.cacheFile != "" && !found.Result.Fresh && !found.Result.Partial {
		_ = p.keep(found) // without a cache, the next run only takes a moment longer
	}
	return found, nil
}

func (p project) keep(found detection) error {
	content, err := json.Marshal(found)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(p.cacheFile), 0o700); err != nil {
		return err
	}
	return atomicwriter.WriteFile(p.cacheFile, content, 0o600)
}
