package gitdir

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

const baseCacheSize = 8 * cache.MiByte

var errDamaged = errors.New("it is damaged; run `git fsck`")

// objectStore is a repository's object folder and those it borrows from.
type objectStore struct {
	mu      sync.Mutex // a go-git pack has one read position
	folders []string
	packs   []*packfile.Packfile
	bases   cache.Object
}

func openObjects(folder string) (*objectStore, error) {
	s := &objectStore{bases: cache.NewObjectLRU(baseCacheSize)}
	return s, s.add(folder)
}

func (s *objectStore) add(folder string) error {
	if slices.Contains(s.folders, folder) {
		return nil
	}
	s.folders = append(s.folders, folder)
	entries, err := os.ReadDir(filepath.Join(folder, "pack"))
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".idx"); ok {
			// One that has vanished is being repacked.
			if err := s.addPack(filepath.Join(folder, "pack", name)); err != nil && !errors.Is(err, os.ErrNotExist) {
				return err
			}
		}
	}
	for line := range strings.Lines(readText(filepath.Join(folder, "info", "alternates"))) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			if err := s.add(resolve(folder, line)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *objectStore) addPack(path string) error {
	index, err := openIndex(path + ".idx")
	if err != nil {
		return err
	}
	file, err := osfs.Default.Open(path + ".pack")
	if err == nil {
		s.packs = append(s.packs, packfile.NewPackfileWithCache(index, nil, file, s.bases, 0))
	}
	return err
}

// Object reads any object. The error wraps plumbing.ErrObjectNotFound if it is absent.
func (d *Dir) Object(id string) (plumbing.EncodedObject, error) {
	object, err := d.objects.read(plumbing.NewHash(id))
	if err != nil && !errors.Is(err, plumbing.ErrObjectNotFound) {
		err = fmt.Errorf("%w (%w)", errDamaged, err)
	}
	if err != nil {
		return nil, fmt.Errorf("read Git object %s: %w", id, err)
	}
	return object, nil
}

func (s *objectStore) read(hash plumbing.Hash) (plumbing.EncodedObject, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, pack := range s.packs {
		if object, err := pack.Get(hash); !errors.Is(err, plumbing.ErrObjectNotFound) {
			return object, err
		}
	}
	for _, folder := range s.folders {
		name := hash.String()
		if object, err := readLoose(filepath.Join(folder, name[:2], name[2:])); !errors.Is(err, os.ErrNotExist) {
			return object, err
		}
	}
	return nil, plumbing.ErrObjectNotFound
}

func readLoose(path string) (plumbing.EncodedObject, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := objfile.NewReader(file)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	kind, _, err := content.Header()
	if err != nil {
		return nil, err
	}
	object := &plumbing.MemoryObject{}
	object.SetType(kind)
	_, err = io.Copy(object, content)
	return object, err
}
