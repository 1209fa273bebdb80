package gitdir

import (
	"bytes"
	"compress/zlib"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// maxObjectSize is far above any commit, tree or text file that is worth reading.
const maxObjectSize = 128 << 20

// objectStore is a repository's object folder and those it borrows from.
type objectStore struct {
	hashSize int
	folders  []string
	packs    []*pack
}

func openObjects(folder string, hashSize int) (*objectStore, error) {
	s := &objectStore{hashSize: hashSize}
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
		name, ok := strings.CutSuffix(entry.Name(), ".idx")
		if !ok {
			continue
		}
		p, err := openPack(filepath.Join(folder, "pack", name), s.hashSize)
		if errors.Is(err, os.ErrNotExist) {
			continue // git is repacking
		} else if err != nil {
			return err
		}
		s.packs = append(s.packs, p)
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

// Object reads any object. The error wraps plumbing.ErrObjectNotFound if it is absent.
// Callers must not change the bytes.
func (d *Dir) Object(id string) (plumbing.ObjectType, []byte, error) {
	kind, data, err := d.objects.read(id)
	if err != nil {
		return 0, nil, fmt.Errorf("read Git object %s: %w", id, err)
	}
	return kind, data, nil
}

func (s *objectStore) read(id string) (plumbing.ObjectType, []byte, error) {
	hash, err := hex.DecodeString(id)
	if err != nil || len(hash) != s.hashSize {
		return 0, nil, plumbing.ErrObjectNotFound
	}
	for _, p := range s.packs {
		if kind, data, err := p.read(hash); !errors.Is(err, plumbing.ErrObjectNotFound) {
			return kind, data, err
		}
	}
	for _, folder := range s.folders {
		if packed, err := os.ReadFile(filepath.Join(folder, id[:2], id[2:])); err == nil {
			return decodeLoose(packed)
		} else if !errors.Is(err, os.ErrNotExist) {
			return 0, nil, err
		}
	}
	return 0, nil, plumbing.ErrObjectNotFound
}

func decodeLoose(packed []byte) (plumbing.ObjectType, []byte, error) {
	reader, err := zlib.NewReader(bytes.NewReader(packed))
	if err != nil {
		return 0, nil, errDamaged
	}
	whole, err := io.ReadAll(io.LimitReader(reader, maxObjectSize))
	if len(whole) == maxObjectSize {
		return 0, nil, errTooLarge
	}
	header, data, _ := bytes.Cut(whole, []byte{0})
	name, _, _ := strings.Cut(string(header), " ")
	kind, kindErr := plumbing.ParseObjectType(name)
	if err != nil || kindErr != nil {
		return 0, nil, errDamaged
	}
	return kind, data, nil
}
