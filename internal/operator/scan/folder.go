package scan

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/branchwise/branchwise/internal/agents/checkout"
	"github.com/branchwise/branchwise/internal/githistory"
	"github.com/branchwise/branchwise/internal/operator/report"
	"github.com/branchwise/branchwise/internal/projectfile"
	"github.com/branchwise/branchwise/internal/server/rollout"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

// deepestClone allows for host/owner/name.
const deepestClone = 3

// OfFolder reads each clone in a folder in full, with no network.
func (s *Scan) OfFolder(ctx context.Context, dir string) ([]report.Entry, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if _, err := os.ReadDir(dir); err != nil {
		return nil, err
	}
	clones := clonesIn(dir, deepestClone)
	if len(clones) == 0 && isClone(dir) {
		clones = []string{dir}
	}
	found := len(clones)
	// Patterns take the folder that holds a clone for its owner.
	clones = slices.DeleteFunc(clones, func(clone string) bool {
		name := path.Join(filepath.Base(filepath.Dir(clone)), strings.TrimSuffix(filepath.Base(clone), ".git"))
		reason, _ := s.Policy.Judge(rollout.Repository{FullName: name}, time.Time{})
		return reason == rollout.Excluded
	})
	if len(clones) == 0 {
		return nil, s.nothingIn("in the folder "+dir, found)
	}

	s.begin("Reading", len(clones))
	entries := make([]report.Entry, len(clones))
	var readers errgroup.Group
	readers.SetLimit(min(runtime.GOMAXPROCS(0), readsAtOnce))
	for i, clone := range clones {
		readers.Go(func() error {
			if ctx.Err() == nil {
				entries[i] = s.readClone(ctx, dir, clone)
				s.advance(1)
			}
			return ctx.Err()
		})
	}
	if err := readers.Wait(); err != nil {
		return nil, err
	}
	slices.SortFunc(entries, report.ByAttention)
	return entries, nil
}

func (s *Scan) readClone(ctx context.Context, dir, clone string) report.Entry {
	name, _ := filepath.Rel(dir, clone)
	if clone == dir {
		name = filepath.Base(dir)
	}
	entry := report.Entry{Repository: strings.TrimSuffix(filepath.ToSlash(name), ".git"), Status: Failed}
	read, err := githistory.Read(ctx, clone)
	if err != nil {
		// The report is for sending on, so it names no folder outside the one that was scanned.
		entry.Note = strings.ReplaceAll(err.Error(), dir+string(filepath.Separator), "")
		return entry
	}
	configFile, err := configFileOf(clone)
	if s.describe(&entry, read, string(configFile)); err != nil {
		entry.Note = "its vcs-config.yml cannot be read"
	}
	return entry
}

// configFileOf prefers the work tree's file, as `bot config` does. A clone may have only a committed one.
func configFileOf(clone string) ([]byte, error) {
	content, exists, err := projectfile.Read(clone, vcsconfig.Path)
	if exists || err != nil {
		return content, err
	}
	project, err := checkout.Open(clone)
	if err == nil {
		_, content, _ = project.CommittedConfig() // describe says what is wrong with it
	}
	return content, err
}

// clonesIn follows links, and looks neither into clones nor into hidden folders.
func clonesIn(dir string, depth int) (clones []string) {
	entries, _ := os.ReadDir(dir) // a file, or a folder that may not be read, holds none
	for _, entry := range entries {
		switch inner := filepath.Join(dir, entry.Name()); {
		case entry.Name() == ".git":
		case isClone(inner):
			clones = append(clones, inner)
		case depth > 1 && !strings.HasPrefix(entry.Name(), "."):
			clones = append(clones, clonesIn(inner, depth-1)...)
		}
	}
	return clones
}

func isClone(dir string) bool {
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	return has(".git") || has("HEAD") && has("objects")
}
