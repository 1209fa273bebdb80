package sample

import (
	"bytes"
	"compress/zlib"
	"crypto/sha1"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"

	"github.com/branchwise/branchwise/internal/githistory/gitdir"
	"github.com/branchwise/branchwise/internal/sandbox/gitdata"
)

// Write stores the history in dir as a bare repository with pulls.json.
func (b *Builder) Write(dir string) error {
	for _, folder := range []string{"objects/pack", "refs/heads", "refs/tags"} {
		if err := os.MkdirAll(filepath.Join(dir, folder), 0o755); err != nil {
			return err
		}
	}
	var refs []byte
	for _, name := range slices.Sorted(maps.Keys(b.branches)) {
		refs = fmt.Appendf(refs, "%s refs/heads/%s\n", b.branches[name].id, name)
	}
	for _, name := range slices.Sorted(maps.Keys(b.tags)) {
		refs = fmt.Appendf(refs, "%s refs/tags/%s\n", b.tags[name], name)
	}
	pulls, err := json.Marshal(append([]gitdata.Pull{}, b.pulls...))
	if err != nil {
		return err
	}
	files, err := b.objects.pack()
	if err != nil {
		return err
	}
	files["HEAD"] = []byte("ref: refs/heads/" + b.defaultBranch + "\n")
	files["config"] = []byte("[core]\n\trepositoryformatversion = 0\n\tbare = true\n")
	files["packed-refs"], files[gitdata.PullsFile] = refs, pulls
	for name, content := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), content, 0o644))
	}
	return err
}

// Repo gives the history to the sandbox, from memory. Unlike gitdata.Open, it needs no git program.
func (b *Builder) Repo() *gitdata.Repo {
	refs := gitdir.Refs{Default: b.defaultBranch, Branches: map[string]string{}, Tags: maps.Clone(b.tags)}
	for name, tip := range b.branches {
		refs.Branches[name] = tip.id
	}
	var pulls []*gitdata.Pull
	for _, p := range b.pulls {
		pulls = append(pulls, &p)
	}
	return gitdata.New(&gitdir.Objects{Source: b.objects}, refs, pulls)
}

// objects are those that a Builder has made.
type objects map[plumbing.Hash]object

type object struct {
	kind plumbing.ObjectType
	data []byte
}

func (o objects) add(kind plumbing.ObjectType, data []byte) plumbing.Hash {
	hash := plumbing.Hash(sha1.Sum(append(fmt.Appendf(nil, "%s %d\x00", kind, len(data)), data...)))
	o[hash] = object{kind, data}
	return hash
}

// Object makes the objects a gitdir.Source.
func (o objects) Object(id string, _ int64) (kind string, content []byte, err error) {
	if found, ok := o[plumbing.NewHash(id)]; ok {
		return found.kind.String(), found.data, nil
	}
	return "", nil, gitdir.ErrNotFetched
}

type tree struct {
	hash  plumbing.Hash
	files map[string]file
}

type file struct {
	content string
	mode    filemode.FileMode
}

func (o objects) addTree(files map[string]file) plumbing.Hash {
	// Git sorts a folder as if its name ended in a slash.
	children := map[string]map[string]file{}
	for path, content := range files {
		name, rest, isFolder := strings.Cut(path, "/")
		if isFolder {
			name += "/"
		}
		if children[name] == nil {
			children[name] = map[string]file{}
		}
		children[name][rest] = content
	}
	var data []byte
	for _, name := range slices.Sorted(maps.Keys(children)) {
		if folder, ok := strings.CutSuffix(name, "/"); ok {
			hash := o.addTree(children[name])
			data = fmt.Appendf(data, "40000 %s\x00%s", folder, hash[:])
		} else {
			hash := o.add(plumbing.BlobObject, []byte(files[name].content))
			data = fmt.Appendf(data, "%o %s\x00%s", uint32(files[name].mode), name, hash[:])
		}
	}
	return o.add(plumbing.TreeObject, data)
}

// pack gives a pack and its index, by their paths in a repository. go-git's encoder compresses the objects and
// then reads them back to index them, which takes most of the time of a test on a huge history.
func (o objects) pack() (map[string][]byte, error) {
	if len(o) == 0 {
		return map[string][]byte{}, nil
	}
	pack := bytes.NewBuffer(binary.BigEndian.AppendUint32([]byte("PACK\x00\x00\x00\x02"), uint32(len(o))))
	deflater, _ := zlib.NewWriterLevel(nil, zlib.NoCompression)
	var indexer idxfile.Writer
	_ = indexer.OnHeader(uint32(len(o)))
	for hash, object := range o {
		start, size := pack.Len(), len(object.data)
		pack.Write(binary.AppendUvarint([]byte{0x80 | byte(object.kind)<<4 | byte(size&15)}, uint64(size>>4)))
		deflater.Reset(pack)
		_, _ = deflater.Write(object.data) // a bytes.Buffer takes everything
		_ = deflater.Close()
		indexer.Add(hash, uint64(start), crc32.ChecksumIEEE(pack.Bytes()[start:]))
	}
	checksum := plumbing.Hash(sha1.Sum(pack.Bytes()))
	_ = indexer.OnFooter(checksum) // Index gives the same error
	index, err := indexer.Index()
	if err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	_, err = idxfile.NewEncoder(&encoded).Encode(index)
	name := "objects/pack/pack-" + checksum.String()
	return map[string][]byte{name + ".pack": append(pack.Bytes(), checksum[:]...), name + ".idx": encoded.Bytes()}, err
}
