package gitdir

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"sort"
	"sync"

	"github.com/edsrzf/mmap-go"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	gitbinary "github.com/go-git/go-git/v5/utils/binary"
	"github.com/klauspost/compress/flate"
)

var (
	errDamaged  = errors.New("it is damaged; run `git fsck`")
	errTooLarge = fmt.Errorf("it is over the limit of %d MB", maxObjectSize>>20)
)

// The layout of a version 2 index, from gitformat-pack(5).
const (
	indexMagic    = "\xfftOc\x00\x00\x00\x02"
	fanoutStart   = len(indexMagic)
	hashesStart   = fanoutStart + 256*4
	largeOffset   = 1 << 31
	maxDeltaDepth = 4095
)

// pack is a pack file and its index, both mapped so that only the pages in use are read.
type pack struct {
	index, data []byte
	hashSize    int
	count       int
	bases       [256]cachedBase
}

// cachedBase keeps an object that deltas build on, since neighbours share their bases.
type cachedBase struct {
	sync.Mutex
	offset uint64
	kind   plumbing.ObjectType
	data   []byte
}

func openPack(path string, hashSize int) (*pack, error) {
	p := &pack{hashSize: hashSize}
	var err error
	if p.index, err = p.mapFile(path + ".idx"); err != nil {
		return nil, err
	}
	if p.data, err = p.mapFile(path + ".pack"); err != nil {
		return nil, err
	}
	if len(p.index) >= hashesStart && string(p.index[:fanoutStart]) == indexMagic {
		p.count = p.fanout(255)
		if len(p.index) >= hashesStart+p.count*(hashSize+8) {
			return p, nil
		}
	}
	return nil, fmt.Errorf("read %s.idx: %w", path, errDamaged)
}

// mapFile maps a file for as long as p is reachable.
func (p *pack) mapFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	mapped, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	runtime.AddCleanup(p, func(m mmap.MMap) { _ = m.Unmap() }, mapped)
	return mapped, nil
}

// fanout counts the hashes whose first byte is at most first.
func (p *pack) fanout(first int) int {
	if first < 0 {
		return 0
	}
	return int(binary.BigEndian.Uint32(p.index[fanoutStart+4*first:]))
}

func (p *pack) read(hash []byte) (plumbing.ObjectType, []byte, error) {
	defer runtime.KeepAlive(p)
	offset, ok := p.find(hash)
	if !ok {
		return 0, nil, plumbing.ErrObjectNotFound
	}
	return p.readAt(offset, 0)
}

func (p *pack) find(hash []byte) (offset uint64, ok bool) {
	low, high := p.fanout(int(hash[0])-1), min(p.fanout(int(hash[0])), p.count)
	i, ok := sort.Find(high-low, func(i int) int {
		return bytes.Compare(hash, p.index[hashesStart+(low+i)*p.hashSize:][:p.hashSize])
	})
	if !ok {
		return 0, false
	}
	offsets := p.index[hashesStart+p.count*(p.hashSize+4):]
	offset = uint64(binary.BigEndian.Uint32(offsets[4*(low+i):]))
	if offset < largeOffset {
		return offset, true
	}
	at := 4*uint64(p.count) + 8*(offset-largeOffset)
	if at+8 > uint64(len(offsets)) {
		return 0, false
	}
	return binary.BigEndian.Uint64(offsets[at:]), true
}

func (p *pack) readAt(offset uint64, depth int) (plumbing.ObjectType, []byte, error) {
	if offset >= uint64(len(p.data)) || depth > maxDeltaDepth {
		return 0, nil, errDamaged
	}
	entry := bytes.NewReader(p.data[offset+1:])
	first := p.data[offset]
	kind, size := plumbing.ObjectType(first>>4&7), uint64(first&15)
	if first&0x80 != 0 {
		rest, err := binary.ReadUvarint(entry)
		if err != nil {
			return 0, nil, errDamaged
		}
		size |= rest << 4
	}
	if !kind.IsDelta() {
		data, err := inflate(entry, size)
		return kind, data, err
	}
	baseOffset, ok := p.baseOffset(kind, offset, entry)
	if !ok {
		return 0, nil, errDamaged
	}
	delta, err := inflate(entry, size)
	if err != nil {
		return 0, nil, err
	}
	kind, base, err := p.readBase(baseOffset, depth+1)
	if err != nil {
		return 0, nil, err
	}
	data, err := packfile.PatchDelta(base, delta)
	if err != nil {
		return 0, nil, errDamaged
	}
	return kind, data, nil
}

func (p *pack) baseOffset(kind plumbing.ObjectType, offset uint64, entry *bytes.Reader) (uint64, bool) {
	if kind == plumbing.OFSDeltaObject {
		back, err := gitbinary.ReadVariableWidthInt(entry)
		return offset - uint64(back), err == nil
	}
	hash := make([]byte, p.hashSize)
	if _, err := io.ReadFull(entry, hash); err != nil {
		return 0, false
	}
	return p.find(hash)
}

func (p *pack) readBase(offset uint64, depth int) (plumbing.ObjectType, []byte, error) {
	slot := &p.bases[offset%uint64(len(p.bases))]
	slot.Lock()
	kind, data, hit := slot.kind, slot.data, slot.data != nil && slot.offset == offset
	slot.Unlock()
	if hit {
		return kind, data, nil
	}
	kind, data, err := p.readAt(offset, depth)
	if err == nil && len(data) < 64<<10 {
		slot.Lock()
		slot.offset, slot.kind, slot.data = offset, kind, data
		slot.Unlock()
	}
	return kind, data, err
}

var inflaters = sync.Pool{New: func() any { return flate.NewReader(nil) }}

func inflate(entry *bytes.Reader, size uint64) ([]byte, error) {
	if size > maxObjectSize {
		return nil, errTooLarge
	}
	const zlibHeader = 2
	_, _ = entry.Seek(zlibHeader, io.SeekCurrent)
	inflater := inflaters.Get().(io.Reader)
	defer inflaters.Put(inflater)
	_ = inflater.(flate.Resetter).Reset(entry, nil)
	data := make([]byte, size)
	if _, err := io.ReadFull(inflater, data); err != nil {
		return nil, errDamaged
	}
	return data, nil
}
