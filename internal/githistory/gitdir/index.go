package gitdir

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"runtime"
	"sort"

	"github.com/edsrzf/mmap-go"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
)

// The layout of a version 2 index, from gitformat-pack(5).
const (
	indexMagic  = "\xfftOc\x00\x00\x00\x02"
	hashesStart = len(indexMagic) + 256*4
	hashSize    = len(plumbing.ZeroHash)
	largeOffset = 1 << 31
)

// packIndex gives go-git's pack reader an index that is searched in place.
// go-git's own loads and inverts the whole file first, which for a long
// history costs far more than the few thousand objects that we read.
type packIndex struct {
	idxfile.Index // the rest is for listing a pack, which we never do

	data  []byte
	count int
	found map[int64]plumbing.Hash
}

func openIndex(path string) (*packIndex, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	index := &packIndex{data: data, found: map[int64]plumbing.Hash{}}
	runtime.AddCleanup(index, func(m mmap.MMap) { _ = m.Unmap() }, data)
	if len(data) >= hashesStart && bytes.HasPrefix(data, []byte(indexMagic)) {
		index.count = int(binary.BigEndian.Uint32(data[hashesStart-4:]))
		if len(data) >= hashesStart+index.count*(hashSize+8) {
			return index, nil
		}
	}
	return nil, fmt.Errorf("read %s: %w", path, errDamaged)
}

func (x *packIndex) FindOffset(hash plumbing.Hash) (int64, error) {
	defer runtime.KeepAlive(x)
	i, ok := sort.Find(x.count, func(i int) int { return bytes.Compare(hash[:], x.data[hashesStart+i*hashSize:][:hashSize]) })
	if !ok {
		return 0, plumbing.ErrObjectNotFound
	}
	offsets := x.data[hashesStart+x.count*(hashSize+4):]
	offset := int64(binary.BigEndian.Uint32(offsets[4*i:]))
	if offset >= largeOffset {
		at := 4*int64(x.count) + 8*(offset-largeOffset)
		if at+8 > int64(len(offsets)) {
			return 0, errDamaged
		}
		offset = int64(binary.BigEndian.Uint64(offsets[at:]))
	}
	x.found[offset] = hash
	return offset, nil
}

// FindHash serves only go-git's cache of delta bases. An unknown hash is a miss there.
func (x *packIndex) FindHash(offset int64) (plumbing.Hash, error) { return x.found[offset], nil }
