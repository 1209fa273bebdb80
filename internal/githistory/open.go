package githistory

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/config"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	format "github.com/go-git/go-git/v5/plumbing/format/config"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"
	"github.com/go-git/go-git/v5/storage/memory"

	"github.com/branchwise/branchwise/internal/githistory/gitdir"
)

// ErrNotARepository means that neither a folder nor any above it holds Git history.
var ErrNotARepository = gitdir.ErrNotARepository

// Open opens the repository that holds path, for reading. Unlike git.PlainOpen it copes
// with subfolders of bare repositories, borrowed objects, sparse checkouts and partial clones.
func Open(path string) (*git.Repository, error) {
	dir, err := gitdir.Open(path)
	if err != nil {
		return nil, err
	}
	files := dotgit.NewRepositoryFilesystem(osfs.New(dir.Private), osfs.New(dir.Common))
	var worktree billy.Filesystem
	if dir.Worktree != "" {
		worktree = osfs.New(dir.Worktree)
	}
	s := &storage{filesystem.NewStorage(files, cache.NewObjectLRUDefault()), dir}
	if !dir.Reftable() {
		return git.Open(s, worktree)
	}
	listed, err := gitdir.ReftableRefs(dir.Private)
	if err != nil {
		return nil, err
	}
	refs := memory.ReferenceStorage{}
	for name, target := range listed {
		refs[plumbing.ReferenceName(name)] = plumbing.NewReferenceFromStrings(name, target)
	}
	return git.Open(reftableStorage{s, refs}, worktree)
}

// reftableStorage has its refs in memory, since go-git cannot read them from a reftable.
type reftableStorage struct {
	*storage
	memory.ReferenceStorage
}

// storage is go-git's, with objects read through gitdir.
type storage struct {
	*filesystem.Storage
	dir *gitdir.Dir
}

// Config leaves out what git accepts and go-git does not: extensions and negative refspecs.
func (s *storage) Config() (*config.Config, error) {
	plain := format.New()
	for _, section := range s.dir.Config().Sections {
		if section.IsName("extensions") {
			continue
		}
		plain.Section(section.Name).Options = section.Options
		for _, sub := range section.Subsections {
			plain.Section(section.Name).Subsection(sub.Name).Options = slices.DeleteFunc(slices.Clone(sub.Options), func(o *format.Option) bool {
				return o.IsKey("fetch") && strings.HasPrefix(o.Value, "^")
			})
		}
	}
	var text bytes.Buffer
	if err := format.NewEncoder(&text).Encode(plain); err != nil {
		return nil, err
	}
	return config.ReadConfig(&text)
}

func (s *storage) EncodedObject(want plumbing.ObjectType, hash plumbing.Hash) (plumbing.EncodedObject, error) {
	object, err := s.dir.Object(hash.String())
	if errors.Is(err, plumbing.ErrObjectNotFound) || err == nil && want != plumbing.AnyObject && want != object.Type() {
		return nil, plumbing.ErrObjectNotFound // go-git compares with ==
	}
	return object, err
}
